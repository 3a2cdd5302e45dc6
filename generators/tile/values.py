"""Operand values: boundaries, and ordinary ones drawn from a seed."""

import random
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from generators.machine.numeric.formats import FLOATS
from generators.machine.numeric.rounding import round_to
from generators.machine.tile.data import BITS, Rows, Tile, grid, is_integer, is_signed, wrap


@dataclass(frozen=True)
class Shape:
    """What an example is asked for. With `boundaries` its values are those of `boundary_rows`."""

    height: int = 2
    width: int = 3
    columns: int = 0
    size: int = 0
    boundaries: bool = False


SMALL = Shape()
BOUNDARIES = Shape(4, 7, boundaries=True)


@cache
def number(data_type: str, value: str | int | Fraction) -> int:
    """The bits nearest to a number. Also takes max, tiny, normal, inf, nan and snan, and -0."""
    if is_integer(data_type):
        return wrap(data_type, int(value))
    form = FLOATS[data_type]
    text = str(value)
    if text.startswith("-"):
        return number(data_type, text[1:]) | form.sign & (1 << form.width) - 1
    step = 1 << form.padding
    nan = form.nan or form.largest
    named = {"max": form.largest, "tiny": step, "normal": step << form.fraction_bits,
             "inf": form.infinity or form.largest, "nan": nan | step * (data_type != "HiF8"),
             "snan": form.infinity + step if form.infinity else nan}
    return named[text] if text in named else round_to(data_type, Fraction(text), saturate=True).bits


def tile(data_type: str, text: str, columns: int = 0, size: int = 0) -> Tile:
    """Numbers, with a semicolon between rows. One that starts with 0x gives raw bits."""
    return Tile(data_type, [[int(word, 16) if word.startswith("0x") else number(data_type, word)
                             for word in row.split()] for row in text.split(";")], columns, size)


def _integer_triples(data_type: str) -> list[tuple[int, ...]]:
    bits = BITS[data_type]
    top, stripes = 1 << bits - 1, (1 << bits) // 3
    draw = random.Random(data_type)
    pairs = [(0, 1), (1, -1), (-1, 1), (-1, -1), (top, -1), (top, 1), (top - 1, 1), (top - 1, top),
             (top, top - 1), (top, top), (top - 1, top - 1), (7, 3), (-7, 3), (7, -3), (-7, -3),
             (6, -3), (5, 5), (1, bits - 1), (top, bits - 1), (-2, bits), (stripes, bits + 1),
             (stripes, ~stripes), (3, 0), (0, 0), (0, top)]
    pairs += [(draw.getrandbits(bits), draw.getrandbits(bits >> n or 1)) for n in (0, 0, 1)]
    return [tuple(wrap(data_type, value) for value in (*pair, pairs[place - 3][0]))
            for place, pair in enumerate(pairs)]


def _float_triples(data_type: str) -> list[tuple[int, ...]]:
    step = Fraction(1, 1 << FLOATS[data_type].fraction_bits)
    # The last three rows show ties to even, and that a fused sum rounds once.
    rows = f"""0 -0 -0; -0 0 0; -0 -0 -0; 1 -1 1; inf -inf inf; inf inf -inf; -inf 1 1; nan 1 1;
        1 nan 1; snan 2 1; nan -snan 0; max max -max; -max 2 max; tiny tiny 0; normal 0.5 -tiny;
        tiny -normal tiny; 1 0 nan; -3 -0 snan; 0 inf 1; 2 3 0.25; -7.5 2 1; 5 -1.5 -inf;
        0.3 0.3 0.1; 9 4 -2; -0.7 -1.3 5; 1 {step / 2} {step / 2};
        {1 + step} {step / 2} 1; {1 + step} {1 - step} -1"""
    return [tuple(row) for row in tile(data_type, rows).rows]


@cache
def boundary_rows(data_type: str) -> list[tuple[int, ...]]:
    """Twenty-eight triples of first, second and third operands."""
    return _integer_triples(data_type) if is_integer(data_type) else _float_triples(data_type)


def ordinary(data_type: str, height: int, width: int, seed: int) -> Rows:
    """Finite values that are not zero. Later seeds give smaller integers, which suit a divisor."""
    draw = random.Random(f"{data_type} {seed}")
    limit = min((1 << BITS[data_type] - 1) - 1, 13 if seed else 120)

    def element(_row: int, _column: int) -> int:
        if not is_integer(data_type):
            return number(data_type, Fraction(draw.randint(8, 90), 16))
        negative = is_signed(data_type) and draw.random() < 0.25
        return wrap(data_type, draw.randint(1, limit) * (-1 if negative else 1))

    return grid(height, width, element)


def operand(data_type: str, shape: Shape, place: int = 0) -> Tile:
    """The first, second or third source of an example."""
    if shape.boundaries:
        triples = boundary_rows(data_type)
        rows = grid(shape.height, shape.width,
                    lambda row, column: triples[(row * shape.width + column) % len(triples)][place])
    else:
        rows = ordinary(data_type, shape.height, shape.width, place)
    return Tile(data_type, rows, shape.columns, shape.size)


def sample(data_type: str, height: int = 1, width: int = 2, seed: int = 0) -> Tile:
    """A tile whose neighbouring elements differ, in every byte."""
    def element(row: int, column: int) -> int:
        number = seed + row * width + column
        return wrap(data_type, 0x1122334455667781 + number * 0x0101010101010103)

    return Tile(data_type, grid(height, width, element))
