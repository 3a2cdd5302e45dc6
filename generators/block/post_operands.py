"""The operands that B.FPATR adds to a product: parameters, and the row and group maxima."""

from dataclasses import replace

from generators.cases.reasons import ALLOCATION
from generators.machine.tile.block import PostProcess
from generators.machine.tile.data import Tile
from generators.machine.tile.kernels import ONE
from generators.machine.tile.post_process import GROUP_COLUMNS, MODES
from generators.tile.call import refused, succeeds

from .matrices import ACC, MX
from .points import Cases, Points
from .post_process import encoded
from .pre_quantization import HALF, INFINITY, NAN, REQUANTIZE, SIGN, exact, on, slope, word
from .product import M32, product, through, tile_of

point = Points("B.FPATR")
MATMUL = "BSTART.TMATMUL"
BOTH_MAXIMA = PostProcess(0, 0, 1, 1, 1)
EIGHT = [[3, -20, 9, 17, 0, 4, -1, 2]]
SIXTEEN = tile_of("S32", [[*EIGHT[0], 1, 30, -40, 5, 6, 7, 8, 2], [-n - 2 for n in range(16)]])


@point("TMATMUL-AUX-SHAPE-001", "execution",
       "RowMaxOut has one column, and GroupMaxOut one for each group.", MATMUL)
def aux_shape() -> Cases:
    for post in (BOTH_MAXIMA, PostProcess(row_max=1), PostProcess(0, 0, 1, 0, 1),
                 PostProcess(0, 0, 2, 0, 1), replace(BOTH_MAXIMA, absolute=1)):
        yield succeeds(str(post), through(SIXTEEN, post))


@point("MATRIX-DEST-SHAPE-001", "boundary", "D and each maximum get a shape of their own.", MATMUL)
def matrix_dest_shape() -> Cases:
    yield succeeds("1 by 8 gives two of 1 by 1", through(tile_of("S32", EIGHT), BOTH_MAXIMA))
    for code in (3, 5, 6, 7, 8, 9):
        yield succeeds(f"128 columns in groups of {GROUP_COLUMNS[code]}", through(
            Tile("S32", [[n * 37 % 101 for n in range(128)]]), PostProcess(0, 0, code, 0, 1)))


point.add("TMATMUL-ACC-REDUCE-025", "execution", "The maxima see the sums before their conversion.",
          [succeeds("2049 becomes 2048 in D alone", through(
              tile_of("FP32", [[3, 2049, *range(6)]]), replace(BOTH_MAXIMA, quantize=1)))], ACC)


@point("B-FPATR-DECODE-001", "decode-positive",
       "The word of B.FPATR gives each field its own effect.")
def decode() -> Cases:
    yield encoded(exact(35), "PreQuantMode 35")
    yield encoded(exact(28), "PreQuantMode 28")
    yield encoded(on(REQUANTIZE, [1, -8], [1, -4], [ONE], 3, [slope(HALF)]), "ReluMode")
    yield encoded(through(SIXTEEN, PostProcess(0, 0, 1, 0, 1, 0, 1)), "GroupMaxEn and MaxAbsEn")
    yield encoded(through(SIXTEEN, PostProcess(0, 0, 0, 1, 0, 1),
                          row_input=Tile("S32", [[2], [9]])), "RowMaxEn and RowMaxInit")


point.add("TMATMUL-ACC-ATOMIC-026", "fault",
          "If the last destination is too small, none is allocated.",
          [refused("GroupMaxOut needs 256 bytes", product(
              "TMATMUL.ACC", "S8", (32, 16, 1), "AB", M32, BOTH_MAXIMA).with_size(128, 2),
              ALLOCATION)], ACC)


@point("TMATMUL-MX-ROWMAX-001", "execution", "RowMaxIn follows the two unscaled factors.", MX)
def row_maximum_input() -> Cases:
    for name, shared in (("B is Shared", "B"), ("B is Local", "")):
        yield succeeds(name, product("TMATMULMX", "FP16", shared=shared,
                                     post=PostProcess(row_max=1, row_max_input=1),
                                     row_input=tile_of("FP32", [[90], [70]])))


@point("B-FPATR-OPERAND-ROUTING-EXECUTION-001", "execution",
       "Scalar parameters fill B.IOR in order, and tile parameters follow the factors in order.")
def routing() -> Cases:
    halved = [slope(HALF)]
    yield succeeds("a slope alone", on(0, [6, -8], [6, -4], relu=2, slopes=halved, source="S32"))
    for name, code in (("a slope beside a tile", 2), ("a scale and a slope", REQUANTIZE)):
        yield succeeds(name, on(code, [6, -8], [12, -4], [word(code, 2)], 2, halved))
    yield succeeds("eight sources and three destinations", product(
        "TMATMULMX.ACC", "E4M3", (1, 2, 1), post=PostProcess(38, 3, 1, 1, 1, 1),
        words=[word(38, 2), word(38, 4)], slopes=halved, row_input=tile_of("FP32", [[70]])))


@point("TMATMUL-SQUANT-BITS-001", "fault", "A scalar parameter has no bit outside its fields.",
       MATMUL)
def parameter_words() -> Cases:
    for code in (3, 17, 19, 5, 13):
        offset_bits = MODES[code].offset_bits
        spare = {0, 31} if code == 13 else {0, 12, 32, 37 + offset_bits if offset_bits else 32}
        for bit in sorted({*spare, 36, 63}):
            yield refused(f"bit {bit} in mode {code}",
                          replace(on(code, [1], [1]), scalars=[word(code, 2) | 1 << bit]))
    for name, bits in (("zero", 0), ("negative", SIGN | ONE), ("infinite", INFINITY), ("NaN", NAN)):
        yield refused(f"a scale that is {name}", on(REQUANTIZE, [1], [1], [bits]))


@point("TMATMUL-SLRELU-BITS-001", "fault", "A slope is one finite FP19 number in the low bits.",
       MATMUL)
def slrelu_bits() -> Cases:
    for relu in (2, 3):
        for bits in (slope(1) | 1 << 19, slope(1) | 1 << 63, NAN >> 13):
            yield refused(f"{bits:#x} in ReluMode {relu}",
                          on(REQUANTIZE, [1, 1], [1, 1], [ONE], relu, [bits]))


@point("TMATMUL-VQUANT-DESC-001", "fault", "A tile of parameters is one row of N legal U64 words.",
       MATMUL)
def vquant_desc() -> Cases:
    yield succeeds("it is", exact(2))
    tiles = {"S64": Tile("S64", [[ONE, ONE]]), "U32": Tile("U32", [[ONE, ONE]]),
             "too narrow": Tile("U64", [[ONE]]), "two rows": Tile("U64", [[ONE, ONE]] * 2),
             "by columns": Tile("U64", [[ONE, ONE]], layout="ColumnMajor"),
             "a bad second word": Tile("U64", [[ONE, ONE | 1]])}
    for name, tile in tiles.items():
        yield refused(name, exact(2).with_source(3, tile))
