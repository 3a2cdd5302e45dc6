"""Products with the operands and results that B.FPATR adds."""

from collections.abc import Sequence
from dataclasses import replace

from generators.machine.tile.block import NO_ATTRIBUTES, Attributes, PostProcess
from generators.machine.tile.data import Tile
from generators.machine.tile.lanes import bits_of
from generators.machine.tile.post_process import (MODES, OFFSET_SHIFT, SCALE_SHIFT, SHIFT_SHIFT,
                                                  parameter_places, post_processed)

from .call import Call, Source, filled
from .matrix import Product
from .values import number


def fp19(value: str) -> int:
    """FP19 has the fields of TF32."""
    return number("TF32", value) >> SCALE_SHIFT


def parameter(code: int, scale: str, offset: int = 0, shift: int = 1) -> int:
    mode = MODES[code]
    if mode.rounding == "shift":
        return shift - 1 << SHIFT_SHIFT
    return fp19(scale) << SCALE_SHIFT | offset % (1 << mode.offset_bits) << OFFSET_SHIFT


def processed(product: Product, post: PostProcess, words: Sequence[int] = (0,),
              slopes: Sequence[int] = (0,), attributes: Attributes | None = None,
              row_input: Tile | None = None) -> Call:
    """`words` and `slopes` repeat along the columns; a scalar mode takes the first of each."""
    call = replace(product, post=post).call()
    raw = call.results[0]
    sources: list[Source] = [*call.sources, *([row_input] if row_input else [])]
    scalars: list[int] = []
    by_column = []
    for kind, given in zip(parameter_places(post), (words, slopes)):
        by_column.append([given[column % len(given) * (kind == "vector")]
                          for column in range(raw.width)])
        if kind == "vector":
            sources.append(Tile("U64", [by_column[-1]]))
        scalars += given[:1] if kind == "scalar" else []
    grids = post_processed(raw, post, attributes or NO_ATTRIBUTES, by_column[0], by_column[1],
                           row_input)
    results = [replace(raw, type=MODES[post.quantize].result if post.quantize else raw.type),
               *(Tile(raw.type, bits_of(maxima)) for maxima in grids[1:])]
    return filled(replace(call, sources=sources, results=results, scalars=scalars, attributes=(
        replace(attributes, type=product.right.type) if attributes else call.attributes)), grids)


def passing(values: Tile, operation: str = "TMATMUL_ACC", shared: str = "both") -> Product:
    """A product that adds nothing to its accumulator, not even to the sign of a zero."""
    data_type = {"FP32": "FP16", "S32": "S8", "U32": "U8"}[values.type]
    zero = 0x8000 if data_type == "FP16" else 0
    return Product(operation, Tile(data_type, [[zero]] * values.height),
                   Tile(data_type, [[0] * values.width]), values, shared=shared)
