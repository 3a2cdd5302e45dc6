"""What B.FPATR does to a matrix result."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from generators.machine.numeric.formats import INTEGERS, Integer, Value, decode, finite
from generators.machine.numeric.rounding import NV, NX, OF, round_integer, round_post_processed

from .block import Attributes, PostProcess
from .data import Tile, integer, wrap
from .lanes import Grid, Lane, each, lane


GROUP_COLUMNS = (0, 8, 16, 32, 48, 64, 80, 96, 112, 128)
SCALE_SHIFT, SHIFT_SHIFT, OFFSET_SHIFT = 13, 32, 37


class Mode(NamedTuple):
    source: str
    result: str
    parameter: str = ""  # "scalar" or "vector"
    offset_bits: int = 0
    rounding: str = ""  # where B.DATR cannot choose it


def _pair(scalar: int, vector: int, *rest: str, offset_bits: int = 0) -> dict[int, Mode]:
    source, result, *rounding = rest
    return {code: Mode(source, result, parameter, offset_bits, "".join(rounding))
            for code, parameter in ((scalar, "scalar"), (vector, "vector"))}


MODES = dict(sorted({
    1: Mode("FP32", "FP16", rounding="RNE"), 16: Mode("FP32", "BF16", rounding="RNE"),
    **_pair(3, 2, "S32", "S8", offset_bits=9), **_pair(5, 4, "S32", "FP16"),
    **_pair(13, 12, "S32", "S16", "shift"), **_pair(17, 18, "S32", "S4X2", offset_bits=5),
    **_pair(19, 20, "S32", "S16", offset_bits=17), **_pair(24, 23, "FP32", "S8", offset_bits=9),
    **_pair(25, 28, "FP32", "HiF8", "RHB"), **_pair(26, 37, "FP32", "E4M3", "RNE"),
    **_pair(27, 38, "FP32", "FP32"), **_pair(32, 33, "FP32", "FP16", "RNE"),
    **_pair(34, 36, "FP32", "BF16", "RNE"), **_pair(35, 39, "S32", "BF16")}.items()))


def is_legal_slope(word: int) -> bool:
    """An FP19 number, which has the fields of TF32: +0, or positive and normal."""
    return not word or 1 << 10 <= word < 0xff << 10


def is_legal_parameter(mode: Mode, word: int) -> bool:
    if mode.rounding == "shift":
        return not word & ~(0xf << SHIFT_SHIFT)
    scale = wrap("FP32", word) >> SCALE_SHIFT
    fields = scale << SCALE_SHIFT | word & (1 << mode.offset_bits) - 1 << OFFSET_SHIFT
    return word == fields and scale > 0 and is_legal_slope(scale)


def parameter_places(post: PostProcess) -> tuple[str, str]:
    """Where the parameter of the conversion is, and where the slope: "", "scalar" or "vector"."""
    mode = MODES.get(post.quantize)
    return mode.parameter if mode else "", ("", "", "scalar", "vector")[post.relu]


def _quantized(mode: Mode, exact: Fraction, word: int, rounding: str, saturate: bool) -> Lane:
    """The scaled value saturates at the width of the offset before the offset is added."""
    middle, form = Integer(mode.offset_bits, True), INTEGERS[mode.result]
    rounded = round_integer(exact, rounding)
    held = min(max(rounded, middle.minimum), middle.maximum)
    total = held + middle.wrap((word >> OFFSET_SHIFT) - middle.minimum) + middle.minimum
    overflows = held != rounded or not form.minimum <= total <= form.maximum
    return Lane((form.clamp if saturate else form.wrap)(total),
                OF | NX if overflows else NX * (rounded != exact))


def converted(mode: Mode, relu: int, bits: int, word: int, slope: int, given: Attributes) -> Lane:
    """A negative value takes the slope of the activation in place of the scale."""
    if mode.rounding == "shift":
        shifted = integer("S32", bits) >> (word >> SHIFT_SHIFT) + 1
        held = INTEGERS["S16"].clamp(shifted)
        return Lane(held, (OF | NX) * (integer("S16", held) != shifted))
    rounding = mode.rounding or given.rounding.replace("Default", "RNE")
    value, saturate = decode(mode.source, bits), bool(given.saturate)
    factor = decode("TF32", word & 0xffffffff).magnitude if mode.parameter else Fraction(1)
    if relu and value.negative and not value.is_nan:
        factor = decode("TF32", slope << SCALE_SHIFT).magnitude * (relu > 1)
    if not factor:
        value = finite(0)
    elif value.kind == "finite":
        value = Value("finite", value.negative, value.magnitude * factor)
    if value.kind == "finite" and mode.offset_bits:
        return _quantized(mode, value.number, word, rounding, saturate)
    return Lane(*round_post_processed(mode.result, value, rounding, saturate))


def largest(data_type: str, values: Sequence[int], absolute: int) -> Lane:
    def magnitude(bits: int) -> Lane:
        if data_type == "S32" and bits == 1 << 31:
            return Lane(bits - 1, OF)
        return lane("ABS", data_type, bits)

    def larger(one: Lane, other: Lane) -> Lane:
        step = lane("MAX", data_type, one.bits, other.bits)
        return Lane(step.bits, (step.flags & NV) | one.flags | other.flags)

    return reduce(larger, (magnitude(bits) if absolute else Lane(bits) for bits in values))


def post_processed(raw: Tile, post: PostProcess, attributes: Attributes, words: Sequence[int],
                   slopes: Sequence[int], row_input: Tile | None) -> list[Grid]:
    """D, and then the maxima that are enabled. Each column has a word and a slope."""
    mode = MODES.get(post.quantize, Mode(raw.type, raw.type))
    grids = [each(raw, lambda row, column: converted(
        mode, post.relu, raw.rows[row][column], words[column], slopes[column], attributes)
        if post.quantize or post.relu else Lane(raw.rows[row][column]))]
    if post.row_max:
        grids.append([[largest(raw.type, [*values, *(row_input.rows[row] if row_input else ())],
                               post.absolute)] for row, values in enumerate(raw.rows)])
    if post.group_max:
        step = GROUP_COLUMNS[post.group_code]
        grids.append([[largest(raw.type, values[start:start + step], post.absolute)
                       for start in range(0, raw.width, step)] for values in raw.rows])
    return grids
