"""Upstream points about B.FPATR, and each of its modes through a matrix block."""

from collections.abc import Iterator
from dataclasses import replace

from generators.cases.reasons import ALLOCATION, LEGALITY
from generators.common import Case, Vector
from generators.isa.tile_operations import TILE
from generators.machine.numeric.rounding import MODES as ROUNDINGS
from generators.machine.tile.block import Attributes, Block, PostProcess
from generators.machine.tile.data import Tile
from generators.machine.tile.post_process import GROUP_COLUMNS, MODES, SCALE_SHIFT

from .builder import Program
from .call import Call, refused, succeeds
from .matrix import sized
from .matrix_points import NAMES, of_type
from .points import own, point
from .postprocess import fp19, parameter, passing, processed
from .values import Shape, operand, tile

VALUES = {
    "S32": tile("S32",
                "0 1 -1 5 -5 7 100 -100; 1000 -1000 70001 -70001 0x7fffffff 0x80000000 255 -256"),
    "FP32": tile("FP32",
                 "0 1 -1 2.5 -2.5 0.3 100.7 -100.7; 1000 -1000 70000 -70000 1e30 -1e30 0.1 17")}
SCALES = ("0.5", "1.5", "3", "0.25")
SLOPES = [fp19(text) for text in ("0.25", "0", "2")]
SUBJECT = "TMATMUL_ACC"


def words(code: int) -> list[int]:
    return [parameter(code, scale, offset, shift)
            for scale, offset, shift in zip(SCALES, (3, -4, 0, -16), (2, 1, 16, 9))]


def in_mode(code: int, relu: int = 0, values: Tile | None = None,
            attributes: Attributes | None = None) -> Call:
    return processed(passing(values or VALUES[MODES[code].source]), PostProcess(code, relu),
                     words(code), SLOPES, attributes)


def _modes() -> Iterator[Case]:
    for code, mode in MODES.items():
        yield succeeds(f"mode {code}", in_mode(code).with_flags())
        for relu in (1, 2, 3):
            yield succeeds(f"mode {code} with ReluMode {relu}", in_mode(code, relu))
        if mode.rounding != "shift":
            yield succeeds(f"mode {code} with Sat",
                           in_mode(code, attributes=Attributes(saturate=1)))
        if not mode.rounding:
            values = tile(mode.source, "16777217 -16777217 0x3f800001 7")
            for rounding in ROUNDINGS:
                yield succeeds(f"mode {code} with {rounding}",
                               processed(passing(values), PostProcess(code),
                                         [parameter(code, "0.3")],
                                         attributes=Attributes(rounding=rounding)))
        other = "FP32" if mode.source == "S32" else "S32"
        yield refused(f"mode {code} of {other}", _of_other_class(code, other))


def _of_other_class(code: int, data_type: str) -> Call:
    good = in_mode(code, values=tile(MODES[code].source, "1 2"))
    other = passing(tile(data_type, "1 2")).call()
    return replace(good, type=other.type, sources=[*other.sources, *good.sources[3:]])


def _controls() -> Iterator[Case]:
    halves = tile("S32", "1 3 5 -1 -3 -5 2 0")
    for rounding in ROUNDINGS:
        yield succeeds(
            rounding,
            in_mode(3, values=halves, attributes=Attributes(rounding=rounding)).with_flags())
    for data_type, values in (*VALUES.items(), ("U32", tile("U32", "0 5 0xffffffff 0x80000000"))):
        for relu in (1, 2, 3):
            given = replace(values, rows=values.rows[:1])
            yield succeeds(f"ReluMode {relu} alone on {data_type}",
                           processed(passing(given), PostProcess(relu=relu), slopes=SLOPES))
    special = tile("FP32", "inf -inf nan -0")
    for code in (1, 24, 25, 26, 27):
        for saturate in (0, 1):
            yield succeeds(f"special values in mode {code}, Sat {saturate}",
                           in_mode(code, values=special,
                                   attributes=Attributes(saturate=saturate)).with_flags())
    yield succeeds("ReLU of special values", in_mode(1, 1, special))
    yield succeeds("a fixed mode ignores RMode",
                   in_mode(1, attributes=Attributes(rounding="RTZ")))
    yield refused("a quantizing mode of U32", _of_other_class(3, "U32"))


def _with_word(code: int, word: int, relu: int = 0) -> Call:
    """A call whose last parameter is `word`."""
    call = in_mode(code, relu, tile(MODES[code].source, "1 -2"))
    last = call.sources[-1]
    if isinstance(last, Tile) and last.type == "U64":
        return call.with_source(len(call.sources) - 1, Tile("U64", [[last.rows[0][0], word]]))
    return replace(call, scalars=[*call.scalars[:-1], word])


def wrong_scales(code: int) -> Iterator[Case]:
    for text in ("tiny", "0", "-1", "inf", "nan"):
        yield refused(f"mode {code}, scale {text}", _with_word(code, fp19(text) << SCALE_SHIFT))


def _extreme_parameters() -> Iterator[Case]:
    """The least and the largest normal FP19 value, as a scale and as a slope."""
    for name, values in (("normal", "1e30 -1e30"), ("max", "1e-30 -1e-30")):
        product = passing(tile("FP32", values))
        yield succeeds(f"scale {name}", processed(product, PostProcess(27), [parameter(27, name)]))
        yield succeeds(f"slope {name}",
                       processed(product, PostProcess(relu=2), slopes=[fp19(name)]))


def stray_bits(code: int) -> Iterator[Case]:
    mode = MODES[code]
    bits = (0, 31, 36, 63) if mode.rounding == "shift" else (
        0, 12, 32, 36, 37 + mode.offset_bits, 63)
    for bit in bits:
        yield refused(f"mode {code}, bit {bit}", _with_word(code, words(code)[0] | 1 << bit))


def wrong_slopes(relu: int) -> Iterator[Case]:
    for name, word in (*((text, fp19(text)) for text in ("tiny", "-0", "-1", "inf", "nan")),
                       ("with bit 19", fp19("1") | 1 << 19)):
        yield refused(f"ReluMode {relu}, slope {name}", _with_word(1, word, relu))


def wrong_vectors(call: Call) -> Iterator[Case]:
    place, good = len(call.sources) - 1, call.sources[-1]
    assert isinstance(good, Tile)
    for name, wrong in (
            ("another type", replace(good, type="S64" if good.type == "U64" else "U32")),
            ("a row more", replace(good, rows=[*good.rows, good.rows[0]])),
            ("a column more", replace(good, rows=[[*row, row[0]] for row in good.rows])),
            ("another layout", replace(good, layout="ColumnMajor"))):
        yield refused(f"a tile of {name}", call.with_source(place, wrong))
    yield refused("no tile", replace(call, sources=call.sources[:-1]))


def maxima(values: Tile, row: int = 1, group: int = 0, absolute: int = 0,
           row_input: Tile | None = None) -> Call:
    return processed(passing(values),
                     PostProcess(0, 0, group, row, int(group > 0), int(bool(row_input)), absolute),
                     row_input=row_input)


def _of_product(m: int, n: int, post: PostProcess, data_type: str = "U8") -> Call:
    return processed(sized("TMATMUL", (data_type, data_type), m, n, 1), post)


def _maxima() -> Iterator[Case]:
    rows = {"S32": "3 -9 7 0; -5 -2 -8 -3; 1 0x80000000 2 3; 4 4 4 5",
            "U32": "3 0x80000000 7 0; 9 2 8 3",
            "FP32": "3 -9 7 0; -5 -2 -inf -3; nan 1 -2 nan; -0 -0 -0 -0"}
    for data_type, text in rows.items():
        for absolute in (0, 1):
            yield succeeds(f"{data_type}, MaxAbs {absolute}",
                           maxima(tile(data_type, text), 1, 1, absolute).with_flags())
    yield succeeds("the input counts by its magnitude",
                   maxima(tile("S32", "3 -9; 5 2"), 1, 0, 1, tile("S32", "4; -6")))
    for code, columns in enumerate(GROUP_COLUMNS[1:], 1):
        rising = Tile("U8", [list(range(1, columns + 2))])
        product = replace(sized("TMATMUL", ("U8", "U8"), 1, columns + 1, 1), left=Tile("U8", [[1]]),
                          right=rising)
        yield succeeds(f"groups of {columns}",
                       processed(product, PostProcess(group_code=code, group_max=1)))
    yield succeeds("maxima are taken before the conversion", processed(
        passing(tile("S32", "-300 -7; 900 2")), PostProcess(3, 1, 0, 1), words(3)))
    yield refused("three groups are no power of two",
                  _of_product(1, 17, PostProcess(group_code=1, group_max=1)), ALLOCATION)
    call = maxima(tile("S32", "1 2"))
    yield refused("no destination for the row maxima", replace(call, results=call.results[:1]))


def _inconsistent() -> Iterator[Case]:
    for post in (PostProcess(row_max_input=1), PostProcess(group_code=1), PostProcess(group_max=1),
                 PostProcess(absolute=1),
                 *(PostProcess(code) for code in range(1, 64) if code not in MODES),
                 *(PostProcess(relu=code) for code in range(4, 8)),
                 *(PostProcess(group_code=code, group_max=1) for code in range(10, 16))):
        reserved = post.quantize or post.relu or post.group_code > 9
        program = Program()
        start, last = Block("TMATMUL", "S8", post=post).header()
        program.step(start)
        program.step(last, "illegal-instruction" if reserved else LEGALITY)
        yield program.case(last)


def _each_operation() -> Iterator[Case]:
    for name in NAMES:
        code = 32 if TILE[name].scaled else 19
        yield succeeds(name,
                       processed(sized(name, of_type(name), 1, 3, 2), PostProcess(code, 2),
                                 words(code), SLOPES))


def generate() -> Iterator[Vector]:
    yield own("POST-MODES", "e",
              "Each PreQuantMode converts its own class of accumulator, and no other.", *_modes(),
              of=SUBJECT)
    yield own("POST-CONTROLS", "b",
              "Post-processing follows RMode, Sat and ReluMode, on special values too.",
              *_controls(), of=SUBJECT)
    yield own("POST-MAXIMA", "e", "Row and group maxima come from the accumulator.", *_maxima(),
              of=SUBJECT + " TMATMUL")
    yield own("POST-FIELDS", "f", "B.FPATR refuses reserved codes, and enables that do not agree.",
              *_inconsistent(), of="TMATMUL")
    yield own("POST-OPERATIONS", "e",
              "Every matrix operation post-processes, with its scale in the first GPR.",
              *_each_operation(), of=" ".join(NAMES))
    yield own("POST-SCALARS", "f",
              "A scalar parameter holds a legal FP19 value, and only the bits of its mode.",
              *_extreme_parameters(), *wrong_scales(3),
              *(case for code in (3, 5, 13, 17, 19) for case in stray_bits(code)), *wrong_slopes(2),
              of=SUBJECT)
    vector, sloped = in_mode(2, values=tile("S32", "1 -2")), in_mode(1, 3, tile("FP32", "-1 -2"))
    yield point("MATRIX-PARAMS-002", "b", "A vector parameter must hold normal FP19 values.",
                succeeds("normal", in_mode(2, 3, tile("S32", "9 -9"))), *wrong_scales(2),
                *wrong_slopes(3), of=SUBJECT)
    yield point("MATRIX-VQUANT-DESC", "b",
                "Vector quantization takes one row of U64, with only the bits of its mode.",
                succeeds("legal", vector), *stray_bits(2), *wrong_vectors(vector), of=SUBJECT)
    yield point("MATRIX-VPRELU-DESC", "b", "PReLU takes one slope of 19 bits for each column.",
                succeeds("legal", sloped), refused("bit 19", _with_word(1, 1 << 19, 3)),
                *wrong_vectors(sloped), of=SUBJECT)
    started = maxima(tile("S32", "3 9; 5 2"), row_input=tile("S32", "4; 6"))
    yield point("MATRIX-ROWMAX-DESC", "b",
                "The input of the row maxima is one column of the accumulator's type.",
                succeeds("legal", started),
                refused("a row too few", started.with_source(3, tile("S32", "4"))),
                *wrong_vectors(started), of=SUBJECT)
    both = PostProcess(group_code=1, row_max=1, group_max=1)
    yield point("MODEL-EXECUTION-POSTPROCESS-AUX-EXECUTION", "e",
                "One block gives its result, row maxima, and maxima of whole and partial groups.",
                succeeds("a partial group",
                         _of_product(2, 10, PostProcess(group_code=1, group_max=1))),
                succeeds("both kinds", maxima(operand("U32", Shape(2, 16)), 1, 1)),
                succeeds("with an input",
                         maxima(operand("U32", Shape(2, 4)), row_input=tile("U32", "1; 999"))),
                of=SUBJECT + " TMATMUL")
    yield point(
        "POSTPROCESS-GROUP-LARGE-004", "e", "A group wider than the result gives one maximum.",
        succeeds("three columns", _of_product(1, 3, PostProcess(group_code=1, group_max=1))),
        of="TMATMUL")
    yield point("POST-MAXABS-SINGLE-002", "e",
                "MaxAbs takes the magnitude of even a single element.",
                succeeds("S32", maxima(tile("S32", "-7"), 1, 1, 1)), of=SUBJECT)
    yield point("POSTPROCESS-ROLLBACK-003", "a",
                "If the last destination is too small, no destination is made.",
                refused("the group maxima", _of_product(32, 16, both).with_size(128, 2),
                        ALLOCATION),
                of="TMATMUL")
