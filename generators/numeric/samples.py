"""Inputs that tell a correct rounding from a wrong one."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from math import floor

from generators.machine.numeric.formats import FLOATS, INTEGERS, Integer, decode, floor_log2, power
from generators.machine.numeric.rounding import encoding_at, last_position, position, round_to

QUARTER, HALF = Fraction(1, 4), Fraction(1, 2)


def specials(name: str) -> dict[str, int]:
    """The classes of value that a float type has, but for E8M0."""
    form = FLOATS[name]
    normal = int(position(name, form.smallest_normal))
    magnitudes = {"0": 0, "least": encoding_at(name, 1),
                  "subnormal": encoding_at(name, normal - 1), "normal": encoding_at(name, normal),
                  "max": form.largest, "inf": form.infinity}
    values = {sign + label: bits + form.sign * (sign == "-")
              for label, bits in magnitudes.items() if bits is not None for sign in "+-"}
    if name == "HiF8":
        del values["-0"]
        values["qNaN"] = 0x80
    elif form.nan:
        # Neither is the canonical NaN, so a payload that is passed on shows.
        values["qNaN"] = 2 * form.sign - (1 << form.padding)
        if form.infinity:
            values["sNaN"] = form.infinity + (1 << form.padding)
    return values


def nearest(name: str, number: Fraction | int | str) -> int:
    """The encoding that is nearest to a number, however far off."""
    number = Fraction(number)
    return round_to(name, abs(number) if name == "E8M0" else number, saturate=True).bits


def values_of(name: str, text: str) -> list[int]:
    """Each word is a label of `specials`, or a number."""
    named = specials(name) if name in FLOATS else {}
    return [named.get(word) or nearest(name, word) for word in text.split()]


def beside(name: str, number: Fraction, side: int) -> int:
    """The first encoding further from zero (side 1) or nearer to it (side -1) than a number."""
    nudged = number * (1 + side * power(-80))
    return round_to(name, nudged, "RTP" if side * number > 0 else "RTM", saturate=True).bits


def magnitude_at(name: str, place: Fraction) -> Fraction:
    """The inverse of rounding.position."""
    below = min(floor(place), last_position(name) - 1)
    low, high = (decode(name, encoding_at(name, at)).magnitude for at in (below, below + 1))
    return low + (place - below) * (high - low)


def _distinct(values: Iterable[int]) -> list[int]:
    return list(dict.fromkeys(values))


def _largest(name: str) -> Fraction:
    if name in INTEGERS:
        return Fraction(INTEGERS[name].maximum)
    return decode(name, FLOATS[name].largest).magnitude


def _extremes(source: str) -> list[int]:
    if source in INTEGERS:
        integer = INTEGERS[source]
        return [integer.wrap(number) for number in (integer.minimum, integer.maximum, -1, 1, 0)]
    if source == "E8M0":
        return [0xFF, 0xFE, 0, 0x80]
    values = specials(source)
    order = "qNaN -inf -0 +least +max +inf sNaN -max -subnormal +0 -least +normal".split()
    return [values[label] for label in order if label in values]


def integer_edges(source: str, to: Integer) -> tuple[list[int], list[int]]:
    low, high = Fraction(to.minimum), Fraction(to.maximum)
    first = [5 * HALF, -3 * HALF, 3 * HALF, -HALF, 5 * QUARTER, -7 * QUARTER, high + 1, low - 1]
    rest = [high, low, high + HALF, low - HALF, high + QUARTER, low - QUARTER, HALF, -5 * HALF,
            3 * QUARTER, -QUARTER, Fraction(-1), high * 2 / 3, power(64), -power(64), power(123),
            power(125), -power(126), power(127), power(128)]
    near = [beside(source, number, side)
            for number in (HALF, 5 * HALF, -3 * HALF, high + 1, low - 1) for side in (1, -1)
            if source != "E8M0"]
    return [nearest(source, x) for x in first], [*(nearest(source, x) for x in rest), *near]


def _float_edges(source: str, to: str) -> tuple[list[int], list[int]]:
    # An integer has bits to lose only in the highest binade that both types reach.
    binade = floor_log2(min(_largest(source), _largest(to))) - 1 if source in INTEGERS else 0
    start, last = position(to, power(binade)), Fraction(last_position(to))
    normal = position(to, FLOATS[to].smallest_normal)

    def at(place: Fraction) -> Fraction:
        return magnitude_at(to, abs(place)) * (1 if place > 0 else -1)

    first = [start + HALF, -start - 3 * HALF, start + 3 * HALF, -start - HALF, start + QUARTER,
             -start - 3 * QUARTER, last + 1, -last - 1, 3 * HALF]
    rest = [last, last + QUARTER, last + HALF, -last - HALF, last - HALF, HALF, -HALF, QUARTER,
            -3 * QUARTER, 5 * HALF, normal - HALF, normal - QUARTER, QUARTER - normal,
            normal - QUARTER / 2, normal - 3 * QUARTER, normal + QUARTER, start - HALF, start]
    near = [beside(source, at(place), side)
            for place in (start + HALF, -start - 3 * HALF, start, HALF, last + HALF,
                          normal - QUARTER) for side in (1, -1) if source != "E8M0"]
    return ([nearest(source, at(place)) for place in first],
            [*(nearest(source, at(place)) for place in rest), *near])


def _scale_edges(source: str) -> tuple[list[int], list[int]]:
    root = Fraction("1.4142135623730950488016887")
    first = [beside(source, root * scale, side) for scale in map(power, (0, 1, -2))
             for side in (1, -1)]
    numbers = [power(-127), power(127), Fraction(-2), power(-128), Fraction(1), 3 * QUARTER, HALF]
    near = [beside(source, power(exponent), side) for exponent in (0, -127, 127)
            for side in (1, -1)]
    return [*first, *(nearest(source, number) for number in numbers[:3])], [
        *(nearest(source, number) for number in numbers[3:]), *near]


@cache
def conversion_inputs(source: str, to: str | Integer) -> list[int]:
    """Ties, overflow and special values first, and then the finer points."""
    if isinstance(to, Integer) or to in INTEGERS:
        first, rest = integer_edges(source, to if isinstance(to, Integer) else INTEGERS[to])
    else:
        first, rest = _scale_edges(source) if to == "E8M0" else _float_edges(source, to)
    extremes = _extremes(source)
    return _distinct([*first, *extremes[:5], *rest, *extremes[5:]])
