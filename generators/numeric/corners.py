"""Operands for each way in which a floating result can meet the edges of its format."""

from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from functools import cache
from math import floor
from random import Random
from typing import Any

from generators.machine.numeric.formats import FLOATS, decode, power
from generators.machine.numeric.rounding import encoding_at, last_position, position

from .samples import HALF, QUARTER, magnitude_at, nearest, specials

Operands = tuple[int, ...]
DRAWS = 400
ZERO = Fraction(0)
# A result, and the last operand that would give it with the others.
SOLVED: dict[str, tuple[int, Callable[..., Any], Callable[..., Any]]] = {
    "ADD": (2, lambda a, b: a + b, lambda result, a: result - a),
    "SUB": (2, lambda a, b: a - b, lambda result, a: a - result),
    "MUL": (2, lambda a, b: a * b, lambda result, a: result / a),
    "DIV": (2, lambda a, b: a / b, lambda result, a: a / result),
    "REM": (2, lambda a, b: a % b, lambda result, a: result),
    "RECIP": (1, lambda a: 1 / a, lambda result: 1 / result),
    "FMA": (3, lambda a, b, c: a * b + c, lambda result, a, b: result - a * b)}


def _drawn(name: str, draw: Random) -> int:
    """Not zero. Runs of ones and of zeros make long carries, ties and exact results."""
    form = FLOATS[name]
    bits, top = form.fraction_bits, last_position(name) >> form.fraction_bits
    field = draw.choice((0, 1, top, form.bias // 2, form.bias, form.bias - 1,
                         draw.randint(0, top), draw.randint(0, top)))
    one, other = (1 << draw.randint(0, bits) for _ in range(2))
    fraction = draw.choice((0, one, one - other, one + 1, draw.getrandbits(bits))) % (1 << bits)
    place = min(max(field << bits | fraction, 1), last_position(name))
    return encoding_at(name, place, draw.random() < 0.5)


def _aim(name: str, draw: Random, near: int) -> Fraction:
    """A result at an edge of the range, or next to an operand."""
    own = position(name, decode(name, near).magnitude)
    edges = map(Fraction, (1, 1 << FLOATS[name].fraction_bits, last_position(name)))
    place = draw.choice((*edges, own, own))
    offset = draw.choice((ZERO, HALF, HALF, QUARTER, power(-draw.randint(3, 70))))
    return magnitude_at(name, place + draw.choice((-1, 1)) * offset) * draw.choice((-1, 1, 1))


def _kind(name: str, result: Fraction) -> tuple[Hashable, Hashable]:
    """Which part of the range a result is in, and what rounding takes off it."""
    place, normal = position(name, abs(result)), 1 << FLOATS[name].fraction_bits
    last, rest = last_position(name), place % 1
    edges = [normal - QUARTER, *map(Fraction, (0, 1, normal - 1, normal, 4 * normal * normal,
                                               last - normal, last, last + 1))]
    faint = power(-30)
    return (sum(place > edge for edge in edges),
            (sum(rest > at for at in (ZERO, faint, HALF - faint, HALF, HALF + faint, 1 - faint)),
             rest == HALF and 1 + floor(place) % 2))


@cache
def rounding_corners(kernel: str, name: str) -> list[Operands]:
    """The first operands that are drawn for each kind of result."""
    count, exact, solve = SOLVED[kernel]
    draw, found = Random(kernel + name), dict[Hashable, Operands]()
    for _ in range(DRAWS):
        *others, last = (_drawn(name, draw) for _ in range(count))
        numbers = [decode(name, bits).number for bits in others]
        if draw.random() < 0.7:
            last = nearest(name, solve(_aim(name, draw, (*others, last)[0]), *numbers))
        if not decode(name, last).is_zero:
            result = exact(*numbers, decode(name, last).number)
            found.setdefault(_kind(name, result), (*others, last))
    return list(found.values())


def special_corners(name: str, count: int) -> Iterator[Operands]:
    """Each class of value in each place, beside ordinary ones; and the classes that interact."""
    values = {**specials(name), "2": nearest(name, 2), "-0.25": nearest(name, "-0.25")}
    lines = [[*["2", "-0.25"][:place], label, *["-0.25", "2"][:count - place - 1]]
             for place in range(count) for label in values]
    pairs = ("+0 -0; -0 +0; -0 -0; +0 +0; +inf -inf; +inf +inf; -inf +0; -0 +inf; qNaN sNaN;"
             "qNaN +inf; +least -least; +least +least; -max -max; +max +least; -least +max")
    lines += [[*pair.split(), third][:count] for pair in pairs.split(";") if count > 1
              for third in ("-0", "+least", "-inf")]
    yield from dict.fromkeys(tuple(values[label] for label in line) for line in lines
                             if set(line) <= set(values))
