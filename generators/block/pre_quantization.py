"""Products whose D shows one conversion of B.FPATR, with results that are worked out by hand."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from generators.machine.tile.block import PostProcess
from generators.machine.tile.data import Tile
from generators.machine.tile.post_process import MODES
from generators.tile.call import Call
from generators.tile.postprocess import fp19, parameter

from .product import Number, through, tile_of

HALF, NAN, INFINITY, SIGN = Fraction(1, 2), 0x7FC00000, 0x7F800000, 0x80000000
REQUANTIZE, QUANTIZE = 3, 24


def word(code: int, scale: Number, offset: int = 0) -> int:
    """A shift mode divides by `scale`."""
    return parameter(code, str(scale), offset, int(scale).bit_length() - 1)


def slope(value: Number) -> int:
    return fp19(str(value))


def applied(code: int, values: Tile, results: Sequence[int], words: Sequence[int] = (0,),
            relu: int = 0, slopes: Sequence[int] = (0,)) -> Call:
    """`results` are raw. `words` and `slopes` repeat to fill a row."""
    call = through(values, PostProcess(code, relu), words=words, slopes=slopes)
    return replace(call, results=[replace(call.results[0], rows=[results])])


def on(code: int, values: Sequence[Number], results: Sequence[Number], words: Sequence[int] = (0,),
       relu: int = 0, slopes: Sequence[int] = (0,), source: str = "") -> Call:
    output = MODES[code].result if code else source
    return applied(code, tile_of(source or MODES[code].source, [values]),
                   tile_of(output, [results]).rows[0], words, relu, slopes)


def exact(code: int) -> Call:
    """Each column has its own scale where the mode has a tile of them."""
    mode = MODES[code]
    scales = {"": [1, 1], "scalar": [2, 2], "vector": [2, 4]}[mode.parameter]
    offset, shifts = 3 if mode.offset_bits else 0, mode.rounding == "shift"
    values = [40, -16] if shifts else [1, -2]
    results = [value // scale if shifts else value * scale + offset
               for value, scale in zip(values, scales)]
    return on(code, values, results, [word(code, scale, offset) for scale in scales])
