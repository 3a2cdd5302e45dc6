"""TCVT, TQUANT and TDEQUANT. generators/numeric sweeps their types and roundings."""

from dataclasses import replace

from generators.machine.tile.block import Attributes
from generators.machine.tile.data import BITS, CELL_BYTES, Tile, is_integer

from .call import Call
from .elementwise import mapped
from .values import Shape, number, operand, tile


def conversion(source: Tile, attributes: Attributes | None, layout: str = "RowMajor") -> Call:
    """The source grows until both tiles can have the same number of rows."""
    given = attributes or Attributes(type="DTYPE_NONE")
    target = source.type if given.type == "DTYPE_NONE" else given.type
    size = max(source.capacity, CELL_BYTES * BITS[source.type] // BITS[target])
    source = replace(source, size=size)
    like = replace(source, type=target, size=size * BITS[target] // BITS[source.type],
                   layout=layout)
    return replace(mapped("TCVT", [source], like, attributes), type=source.type)


def conversion_example(_operation: str, data_type: str, shape: Shape) -> Call:
    source = operand(data_type, replace(shape, boundaries=False))
    return conversion(source, Attributes(type="S64" if is_integer(data_type) else "FP64"))


def affine(source: Tile, attributes: Attributes, scale: int | None = None, zero: int = 0) -> Call:
    """TQUANT to an integer type, and TDEQUANT to any other. Without a scale there is no B.IOR."""
    call = mapped("TQUANT" if is_integer(attributes.type) else "TDEQUANT",
                  [source] if scale is None else [source, scale, zero],
                  replace(source, type=attributes.type, size=0), attributes)
    return replace(call, type=source.type)


def affine_example(operation: str, data_type: str, shape: Shape) -> Call:
    source = operand(data_type, shape)
    if operation == "TDEQUANT":
        return affine(source, Attributes(type="FP32"), number("FP32", "0.3"), 5)
    if shape.boundaries:
        source = tile(data_type, "0 -0 tiny -tiny 1 -1 0.2; 0.6 -0.2 48.8 49 49.2 -53.2 -53.4;"
                                 "-53.6 100 -100 1000 -1000 3 5")
    return affine(source, Attributes(type="S8"), number("FP32", "2.5"), 5)
