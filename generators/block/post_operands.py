"""The operands that B.FPATR adds to a product: parameters, and the row and group maxima."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from generators.cases.reasons import ALLOCATION
from generators.machine.tile.block import PostProcess
from generators.machine.tile.data import Tile

from .matrices import ACC, MX
from .points import Cases, Points
from .post_process import encoded
from .pre_quantization import HALF, INFINITY, MODES, NAN, ONE, REQUANTIZE, SIGN, Mode, slope
from .product import M16, M32, Number, Numbers, Product, passing, product, tile_of

point = Points("B.FPATR")
MATMUL = "BSTART.TMATMUL"
GROUPS = (0, 8, 16, 32, 48, 64, 80, 96, 112, 128)


def reducing(rows: Numbers, post: PostProcess, earlier: Numbers = (),
             source: str = "S32") -> Product:
    """The maxima are of the accumulators, and D is what `post` makes of them."""
    def most(values: Sequence[Number]) -> Number:
        return max(Fraction(-value if post.absolute and value < 0 else value) for value in values)

    size, maxima = GROUPS[post.group_code], []
    if post.row_max:
        maxima.append(tile_of(source, [[most([*row, *(earlier[m] if earlier else ())])]
                                       for m, row in enumerate(rows)]))
    if post.group_max:
        maxima.append(tile_of(source, [[most(row[n:n + size]) for n in range(0, len(row), size)]
                                       for row in rows]))
    output = MODES[post.quantize].output if post.quantize else source
    return passing(tile_of(source, rows), tile_of(output, rows), post, maxima=maxima,
                   parameters=[tile_of(source, earlier)] if earlier else [])


BOTH_MAXIMA = PostProcess(0, 0, 1, 1, 1)
EIGHT = [[3, -20, 9, 17, 0, 4, -1, 2]]
SIXTEEN = [[*EIGHT[0], 1, 30, -40, 5, 6, 7, 8, 2], [-n - 2 for n in range(16)]]


@point("TMATMUL-AUX-SHAPE-001", "execution",
       "RowMaxOut has one column, and GroupMaxOut one for each group.", MATMUL)
def aux_shape() -> Cases:
    for post in (BOTH_MAXIMA, PostProcess(row_max=1), PostProcess(0, 0, 1, 0, 1),
                 PostProcess(0, 0, 2, 0, 1), replace(BOTH_MAXIMA, absolute=1)):
        yield reducing(SIXTEEN, post).case(str(post))


@point("MATRIX-DEST-SHAPE-001", "boundary", "D and each maximum get a shape of their own.", MATMUL)
def matrix_dest_shape() -> Cases:
    yield reducing(EIGHT, BOTH_MAXIMA).case("1 by 8 gives two of 1 by 1")
    for code in (3, 5, 6, 7, 8, 9):
        yield reducing([[n * 37 % 101 for n in range(128)]], PostProcess(0, 0, code, 0, 1)).case(
            f"128 columns in groups of {GROUPS[code]}")


point.add("TMATMUL-ACC-REDUCE-025", "execution", "The maxima see the sums before their conversion.",
          [reducing([[3, 2049, *range(6)]], replace(BOTH_MAXIMA, quantize=1), source="FP32")
           .case("2049 becomes 2048 in D alone")], ACC)


@point("B-FPATR-DECODE-001", "decode-positive",
       "The word of B.FPATR gives each field its own effect.")
def decode() -> Cases:
    yield encoded(MODES[35].exact(), "PreQuantMode 35")
    yield encoded(MODES[28].exact(), "PreQuantMode 28")
    yield encoded(REQUANTIZE.on([1, -8], [1, -4], [ONE], 3, [slope(HALF)]), "ReluMode")
    yield encoded(reducing(SIXTEEN, PostProcess(0, 0, 1, 0, 1, 0, 1)), "GroupMaxEn and MaxAbsEn")
    yield encoded(reducing(SIXTEEN, PostProcess(0, 0, 0, 1, 0, 1), [[2], [9]]),
                  "RowMaxEn and RowMaxInit")


@point("TMATMUL-ACC-ATOMIC-026", "fault",
       "If the last destination is too small, none is allocated.", ACC)
def small_maximum() -> Cases:
    base, small = product("TMATMUL.ACC", shape=(32, 16, 1), shared="AB", layout=M32), Tile(
        "S32", [[0]])
    yield replace(base, post=BOTH_MAXIMA, results=[*base.results, small, small]).refused(
        "GroupMaxOut needs 256 bytes", ALLOCATION)


@point("TMATMUL-MX-ROWMAX-001", "execution", "RowMaxIn follows the two unscaled factors.", MX)
def row_maximum_input() -> Cases:
    base = product("TMATMULMX", "FP16", shared="B")
    earlier = tile_of("FP32", [[90], [70]])
    folded = replace(base, post=PostProcess(row_max=1, row_max_input=1), parameters=[earlier],
                     results=[*base.results, earlier])
    yield from (folded.case("B is Shared"), replace(folded, shared="").case("B is Local"))


@point("B-FPATR-OPERAND-ROUTING-EXECUTION-001", "execution",
       "Scalar parameters fill B.IOR in order, and tile parameters follow the factors in order.")
def routing() -> Cases:
    halved = [slope(HALF)]
    yield Mode(0, "S32", "S32", "-").on([6, -8], [6, -4], relu=2, slopes=halved).case(
        "a slope alone")
    yield MODES[2].on([6, -8], [12, -4], [MODES[2].word(2)], 2, halved).case(
        "a slope beside a tile")
    yield REQUANTIZE.on([6, -8], [12, -4], [REQUANTIZE.word(2)], 2, halved).case(
        "a scale and a slope")
    base = product("TMATMULMX.ACC", "E4M3", (1, 2, 1))
    total = [50 - 8 * 2, 51 + 8 * 1]
    assert base.results[0] == tile_of("FP32", [total], M16)
    yield replace(base, post=PostProcess(38, 3, 1, 1, 1, 1), parameters=[
        tile_of("FP32", [[70]]), Tile("U64", [[MODES[38].word(2), MODES[38].word(4)]]),
        Tile("U64", [halved * 2])], results=[
        tile_of("FP32", [[2 * total[0], 4 * total[1]]], M16), tile_of("FP32", [[70]]),
        tile_of("FP32", [[max(total)]])]).case("eight sources and three destinations")


def parameter_words() -> Cases:
    for code in (3, 17, 19, 5, 13):
        mode = MODES[code]
        lowest = 36 if mode.shifts else 37 + mode.offset_bits if mode.offset_bits else 32
        spare = {0, 31 if mode.shifts else 12, 36, lowest, 63
                 } | ({32} if mode.offset_bits else set())
        for bit in sorted(spare):
            yield mode.on([1], [1], [mode.word(2) | 1 << bit]).refused(f"bit {bit} in mode {code}")
    for name, word in (("zero", 0), ("negative", SIGN | ONE), ("infinite", INFINITY), ("NaN", NAN)):
        yield REQUANTIZE.on([1], [1], [word]).refused(f"a scale that is {name}")


point.add("TMATMUL-SQUANT-BITS-001", "fault", "A scalar parameter has no bit outside its fields.",
          parameter_words(), MATMUL)


@point("TMATMUL-SLRELU-BITS-001", "fault", "A slope is one finite FP19 number in the low bits.",
       MATMUL)
def slrelu_bits() -> Cases:
    for relu in (2, 3):
        for word in (slope(1) | 1 << 19, slope(1) | 1 << 63, NAN >> 13):
            yield REQUANTIZE.on([1, 1], [1, 1], [ONE], relu, [word]).refused(
                f"{word:#x} in ReluMode {relu}")


@point("TMATMUL-VQUANT-DESC-001", "fault", "A tile of parameters is one row of N legal U64 words.",
       MATMUL)
def vquant_desc() -> Cases:
    yield MODES[2].exact().case("it is")
    tiles = {"S64": Tile("S64", [[ONE, ONE]]), "U32": Tile("U32", [[ONE, ONE]]),
             "too narrow": Tile("U64", [[ONE]]), "two rows": Tile("U64", [[ONE, ONE]] * 2),
             "by columns": Tile("U64", [[ONE, ONE]], layout="ColumnMajor"),
             "a bad second word": Tile("U64", [[ONE, ONE | 1]])}
    for name, tile in tiles.items():
        yield replace(MODES[2].exact(), parameters=[tile]).refused(name)
