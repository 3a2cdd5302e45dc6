"""What B.FPATR does to a matrix result."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from generators.machine.numeric.formats import INTEGERS, Integer, Value, decode, finite
from generators.machine.numeric.rounding import NV, NX, OF, round_integer, round_post_processed
from generators.machine.tile.block import Attributes, PostProcess
from generators.machine.tile.data import Tile, grid, integer, wrap
from generators.machine.tile.lanes import Lane, lane

from .call import Call, Source
from .matrix import Product
from .values import number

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


def fp19(value: str) -> int:
    """FP19 has the fields of TF32."""
    return number("TF32", value) >> SCALE_SHIFT


def parameter(code: int, scale: str, offset: int = 0, shift: int = 1) -> int:
    mode = MODES[code]
    if mode.rounding == "shift":
        return shift - 1 << SHIFT_SHIFT
    return fp19(scale) << SCALE_SHIFT | offset % (1 << mode.offset_bits) << OFFSET_SHIFT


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
    factor = decode("TF32", word & 0xffffffff).number if mode.parameter else Fraction(1)
    if relu and value.negative and not value.is_nan:
        factor = decode("TF32", slope << SCALE_SHIFT).number if relu > 1 else Fraction(0)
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


def processed(product: Product, post: PostProcess, words: Sequence[int] = (0,),
              slopes: Sequence[int] = (0,), attributes: Attributes | None = None,
              row_input: Tile | None = None) -> Call:
    """`words` and `slopes` repeat along the columns; a scalar mode takes the first of each."""
    call = replace(product, post=post).call()
    raw = call.results[0]
    mode = MODES.get(post.quantize, Mode(raw.type, raw.type))
    sources: list[Source] = [*call.sources, *([row_input] if row_input else [])]
    scalars: list[int] = []
    by_column = []
    for kind, given in ((mode.parameter, words), (("", "", "scalar", "vector")[post.relu], slopes)):
        by_column.append([given[column % len(given) * (kind == "vector")]
                          for column in range(raw.width)])
        if kind == "vector":
            sources.append(Tile("U64", [by_column[-1]]))
        scalars += given[:1] if kind == "scalar" else []
    lanes = [converted(mode, post.relu, bits, word, slope, attributes or Attributes())
             if post.quantize or post.relu else Lane(bits)
             for row in raw.rows for bits, word, slope in zip(row, *by_column)]
    results = [replace(raw, type=mode.result, rows=grid(
        raw.height, raw.width, lambda row, column: wrap(mode.result,
                                                        lanes[row * raw.width + column].bits)))]
    spans = [[[[*row, *(row_input.rows[place] if row_input else [])]]
              for place, row in enumerate(raw.rows)]] * post.row_max
    if post.group_max:
        step = GROUP_COLUMNS[post.group_code]
        spans.append([[list(row[start:start + step]) for start in range(0, raw.width, step)]
                      for row in raw.rows])
    flags = 0
    for span in spans:
        maxima = [[largest(raw.type, values, post.absolute) for values in row] for row in span]
        results.append(Tile(raw.type, [[found.bits for found in row] for row in maxima]))
        flags = reduce(int.__or__, (found.flags for row in maxima for found in row), flags)
    return replace(
        call, sources=sources, results=results, scalars=scalars, lanes=lanes, flags=flags,
        attributes=replace(attributes, type=product.right.type) if attributes else call.attributes)


def passing(values: Tile, operation: str = "TMATMUL_ACC", shared: str = "both") -> Product:
    """A product that adds nothing to its accumulator, not even to the sign of a zero."""
    data_type = {"FP32": "FP16", "S32": "S8", "U32": "U8"}[values.type]
    zero = 0x8000 if data_type == "FP16" else 0
    return Product(operation, Tile(data_type, [[zero]] * values.height),
                   Tile(data_type, [[0] * values.width]), values, shared=shared)
