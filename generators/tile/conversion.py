"""TCVT, TQUANT and TDEQUANT. generators/numeric sweeps their types and roundings."""

from dataclasses import replace

from generators.machine.numeric.formats import INTEGERS, decode
from generators.machine.numeric.operations import convert
from generators.machine.numeric.rounding import NX, round_integer, round_to
from generators.machine.tile.block import Attributes
from generators.machine.tile.data import BITS, CELL_BYTES, Tile, is_integer
from generators.machine.tile.lanes import Lane

from .call import Call
from .elementwise import mapped
from .values import Shape, number, operand, tile

ONE = number("FP32", 1)


def conversion(source: Tile, attributes: Attributes | None, layout: str = "RowMajor") -> Call:
    """The source grows until both tiles can have the same number of rows."""
    given = attributes or Attributes(type="DTYPE_NONE")
    target = source.type if given.type == "DTYPE_NONE" else given.type
    default = "RTZ" if is_integer(target) and not is_integer(source.type) else "RNE"
    mode = default if given.rounding == "Default" else given.rounding
    size = max(source.capacity, CELL_BYTES * BITS[source.type] // BITS[target])
    source = replace(source, size=size)
    like = replace(source, type=target, size=size * BITS[target] // BITS[source.type],
                   layout=layout)
    call = mapped("TCVT", [source], like, lambda row, column: Lane(*convert(
        target, source.type, source.rows[row][column], mode, bool(given.saturate))))
    return replace(call, type=source.type, attributes=attributes)


def conversion_example(_operation: str, data_type: str, shape: Shape) -> Call:
    source = operand(data_type, replace(shape, boundaries=False))
    return conversion(source, Attributes(type="S64" if is_integer(data_type) else "FP64"))


def affine(source: Tile, attributes: Attributes, scale: int | None = None, zero: int = 0) -> Call:
    """TQUANT to an integer type, and TDEQUANT to any other. Without a scale there is no B.IOR."""
    target = attributes.type
    mode = attributes.rounding.replace("Default", "RNE")
    factor = decode("FP32", scale or ONE).magnitude

    def element(row: int, column: int) -> Lane:
        value = decode(source.type, source.rows[row][column]).number
        if not is_integer(target):
            return Lane(*round_to(target, (value - zero) * factor, mode))
        exact = value * factor + zero
        rounded, form = round_integer(exact, mode), INTEGERS[target]
        return Lane((form.clamp if attributes.saturate else form.wrap)(rounded),
                    NX * (rounded != exact))

    call = mapped("TQUANT" if is_integer(target) else "TDEQUANT", [source],
                  replace(source, type=target, size=0), element)
    return replace(call, type=source.type, attributes=attributes,
                   scalars=() if scale is None else [scale, zero])


def affine_example(operation: str, data_type: str, shape: Shape) -> Call:
    source = operand(data_type, shape)
    if operation == "TDEQUANT":
        return affine(source, Attributes(type="FP32"), number("FP32", "0.3"), 5)
    if shape.boundaries:
        source = tile(data_type, "0 -0 tiny -tiny 1 -1 0.2; 0.6 -0.2 48.8 49 49.2 -53.2 -53.4;"
                                 "-53.6 100 -100 1000 -1000 3 5")
    return affine(source, Attributes(type="S8"), number("FP32", "2.5"), 5)
