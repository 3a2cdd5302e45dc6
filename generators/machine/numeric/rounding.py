"""From an exact value to an encoding, by choosing between its two neighbours."""

from bisect import bisect_right
from fractions import Fraction
from functools import cache
from math import floor
from typing import NamedTuple

from .formats import FLOATS, INTEGERS, Integer, Value, decode, finite, floor_log2, power

NV, DZ, OF, UF, NX = 1, 2, 4, 8, 16

# In the order of B.DATR's codes 1 to 7.
MODES = ("RNE", "RTZ", "RTM", "RTP", "RNA", "RTO", "RHB")


class Result(NamedTuple):
    bits: int
    flags: int = 0


def round_integer(number: Fraction, mode: str) -> int:
    below = floor(number)
    if below == number:
        return below
    above = below + 1
    inward, outward = (above, below) if number < 0 else (below, above)
    even, odd = (above, below) if below % 2 else (below, above)
    directed = {"RTZ": inward, "RTM": below, "RTP": above, "RTO": odd}
    if mode in directed:
        return directed[mode]
    if 2 * number != below + above:
        return below if 2 * number < below + above else above
    return {"RNE": even, "RNA": outward, "RHB": above}[mode]


@cache
def _hif8_ladder() -> tuple[list[Fraction], list[int]]:
    """Magnitudes and their codes in ascending order. Infinity stands where 1.5 * 2^15 would."""
    steps = sorted((Fraction(49152) if code == 0x6F else decode("HiF8", code).magnitude, code)
                   for code in range(128))
    return [magnitude for magnitude, _ in steps], [code for _, code in steps]


def position(name: str, magnitude: Fraction) -> Fraction:
    """Where a magnitude lies among those of a float type: 0 at zero, and 1 more at each."""
    if name == "HiF8":
        ladder = _hif8_ladder()[0]
        below = min(bisect_right(ladder, magnitude) - 1, 126)
        return below + (magnitude - ladder[below]) / (ladder[below + 1] - ladder[below])
    form = FLOATS[name]
    exponent = floor_log2(max(magnitude, form.smallest_normal))
    return (magnitude / power(exponent) + exponent + form.bias - 1) * (1 << form.fraction_bits)


def last_position(name: str) -> int:
    return 126 if name == "HiF8" else FLOATS[name].largest >> FLOATS[name].padding


def encoding_at(name: str, place: int, negative: bool = False) -> int:
    form = FLOATS[name]
    if name == "HiF8":
        return _hif8_ladder()[1][place] + form.sign * (negative and place > 0)
    return (place << form.padding) + form.sign * negative


def _unbounded(name: str, negative: bool, clamp: bool) -> int:
    form = FLOATS[name]
    if clamp or form.nan is None:
        return form.largest + form.sign * negative
    return form.nan if form.infinity is None else form.infinity + form.sign * negative


def round_float(name: str, value: Value, mode: str = "RNE", saturate: bool = False) -> Result:
    """The result of arithmetic, in any float type but E8M0."""
    form = FLOATS[name]
    if value.is_nan:
        return Result(form.nan or 0, NV if value.kind == "snan" or form.nan is None else 0)
    if value.kind == "infinity":
        return Result(_unbounded(name, value.negative, saturate))
    exact = position(name, value.magnitude)
    place = abs(round_integer(-exact if value.negative else exact, mode))
    if place > last_position(name):
        inward = mode in ("RTZ", "RTO", "RTP" if value.negative else "RTM")
        return Result(_unbounded(name, value.negative, saturate or inward), OF | NX)
    flags = 0
    if place != exact:
        step = power(floor_log2(value.magnitude) - form.fraction_bits)
        tiny = abs(round_integer(value.number / step, mode)) * step < form.smallest_normal
        flags = NX | UF * tiny
    return Result(encoding_at(name, place, value.negative), flags)


def round_to_integer(integer: Integer, value: Value, mode: str, saturate: bool = False) -> Result:
    """From a float: a result out of range is invalid, and does not wrap."""
    if value.kind == "finite":
        rounded = round_integer(value.number, mode)
        if integer.minimum <= rounded <= integer.maximum:
            return Result(integer.wrap(rounded), NX * (rounded != value.number))
    if not saturate:
        return Result(integer.wrap(integer.minimum if integer.signed else integer.maximum), NV)
    if value.is_nan:
        return Result(0, NV)
    return Result(integer.wrap(integer.minimum if value.negative else integer.maximum), OF | NX)


def _round_e8m0(value: Value, mode: str, saturate: bool) -> Result:
    if value.is_nan or value.negative or value.is_zero:
        return Result(0xFF, NV)
    if value.kind == "infinity" or value.magnitude > power(127):
        return Result(0xFE if saturate else 0xFF, OF | NX)
    if value.magnitude < power(-127):
        return Result(0 if saturate else 0xFF, UF | NX)
    below = floor_log2(value.magnitude)
    if value.magnitude == power(below):
        return Result(below + 127)
    past_middle = value.magnitude ** 2 > power(2 * below + 1)
    return Result(round_integer(below + Fraction(3 if past_middle else 1, 4), mode) + 127, NX)


def round_to(name: str, value: Value | Fraction | int, mode: str = "RNE",
             saturate: bool = False) -> Result:
    """A value converted to any type, as from a float."""
    if not isinstance(value, Value):
        value = finite(value)
    if name in INTEGERS:
        return round_to_integer(INTEGERS[name], value, mode, saturate)
    if name == "E8M0":
        return _round_e8m0(value, mode, saturate)
    bits, flags = round_float(name, value, mode, saturate)
    if value.kind == "infinity" and (saturate or FLOATS[name].infinity is None):
        flags = OF | NX
    return Result(0 if saturate and value.is_nan else bits, flags)


def encode(name: str, number: Fraction | int | str) -> int:
    """The bits of a number that the type holds exactly."""
    bits, flags = round_to(name, Fraction(number))
    assert not flags, f"{name} does not hold {number}"
    return bits


def round_post_processed(name: str, value: Value, mode: str, saturate: bool) -> Result:
    """The last step of B.FPATR, where it departs from IEEE 754 as its bit-exact ASL does."""
    if value.kind != "finite" or value.is_zero:
        return round_to(name, value, mode, saturate)
    if name in INTEGERS:
        integer, rounded = INTEGERS[name], round_integer(value.number, mode)
        if integer.minimum <= rounded <= integer.maximum:
            return round_to(name, value, mode)
        return Result((integer.clamp if saturate else integer.wrap)(rounded), OF | NX)
    form = FLOATS[name]
    bits, flags = round_float(name, value, mode)
    if flags & OF or form.width == 8 and position(name, value.magnitude) > last_position(name):
        return Result(_unbounded(name, value.negative, saturate), OF | NX)
    if flags and value.magnitude < form.smallest_normal:
        flags |= UF
    return Result(0 if form.width == 8 and bits == form.sign else bits, flags)
