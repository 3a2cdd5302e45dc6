"""The PreQuantModes of B.FPATR, as products whose D shows one conversion."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from generators.machine.tile.block import PostProcess
from generators.machine.tile.data import Tile

from .product import Number, Product, bits_of, passing

HALF, NAN, INFINITY, SIGN = Fraction(1, 2), 0x7FC00000, 0x7F800000, 0x80000000


@dataclass(frozen=True)
class Mode:
    """A PreQuantMode. Its parameter is in a GPR (s), in a tile (v), or absent (-)."""

    code: int
    source: str
    output: str
    parameter: str

    @property
    def shifts(self) -> bool:
        return self.code in (12, 13)

    @property
    def offset_bits(self) -> int:
        return 0 if self.shifts else {"S4X2": 5, "S8": 9, "S16": 17}.get(self.output, 0)

    def word(self, scale: Number, offset: int = 0) -> int:
        """A shift mode divides by `scale`."""
        if self.shifts:
            return int(scale).bit_length() - 2 << 32
        return bits_of("FP32", scale) | offset % (1 << self.offset_bits) << 37

    def applied(self, values: Sequence[int], results: Sequence[int], words: Sequence[int] = (),
                relu: int = 0, slopes: Sequence[int] = ()) -> Product:
        """Raw accumulators to raw results. `words` and `slopes` repeat to fill a row."""
        scalars, tiles = [], []
        for place, given in ((self.parameter, words), ("--sv"[relu], slopes)):
            if place == "s":
                scalars.append(given[0])
            elif place == "v":
                tiles.append(Tile("U64", [[given[n % len(given)] for n in range(len(values))]]))
        return passing(Tile(self.source, [values]), Tile(self.output, [results]),
                       PostProcess(self.code, relu), scalars, tiles)

    def on(self, values: Sequence[Number], results: Sequence[Number], words: Sequence[int] = (),
           relu: int = 0, slopes: Sequence[int] = ()) -> Product:
        return self.applied([bits_of(self.source, value) for value in values],
                            [bits_of(self.output, value) for value in results], words, relu, slopes)

    def exact(self) -> Product:
        """Each column has its own scale where the mode has a tile of them."""
        scales = {"-": [1, 1], "s": [2, 2], "v": [2, 4]}[self.parameter]
        offset = 3 if self.offset_bits else 0
        values = [40, -16] if self.shifts else [1, -2]
        results = [value // scale if self.shifts else value * scale + offset
                   for value, scale in zip(values, scales)]
        return self.on(values, results, [self.word(scale, offset) for scale in scales])


MODES = {
    int(code): Mode(int(code), source, output, parameter)
    for code, source, output, parameter in (entry.split(":") for entry in """
    1:FP32:FP16:- 2:S32:S8:v 3:S32:S8:s 4:S32:FP16:v 5:S32:FP16:s 12:S32:S16:v 13:S32:S16:s
    16:FP32:BF16:- 17:S32:S4X2:s 18:S32:S4X2:v 19:S32:S16:s 20:S32:S16:v 23:FP32:S8:v 24:FP32:S8:s
    25:FP32:HiF8:s 26:FP32:E4M3:s 27:FP32:FP32:s 28:FP32:HiF8:v 32:FP32:FP16:s 33:FP32:FP16:v
    34:FP32:BF16:s 35:S32:BF16:s 36:FP32:BF16:v 37:FP32:E4M3:v 38:FP32:FP32:v 39:S32:BF16:v
    """.split())}
REQUANTIZE, QUANTIZE, ONE = MODES[3], MODES[24], bits_of("FP32", 1)


def slope(value: Number) -> int:
    return bits_of("FP32", value) >> 13
