"""The 25 data types: which number each encoding stands for."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Literal


@dataclass(frozen=True)
class Value:
    kind: Literal["finite", "infinity", "qnan", "snan"]
    negative: bool = False
    magnitude: Fraction = Fraction(0)

    @property
    def is_nan(self) -> bool:
        return self.kind in ("qnan", "snan")

    @property
    def is_zero(self) -> bool:
        return self.kind == "finite" and not self.magnitude

    @property
    def number(self) -> Fraction:
        assert self.kind == "finite"
        return -self.magnitude if self.negative else self.magnitude


def finite(number: Fraction | int) -> Value:
    return Value("finite", number < 0, abs(Fraction(number)))


def power(exponent: int) -> Fraction:
    return Fraction(1 << exponent) if exponent >= 0 else Fraction(1, 1 << -exponent)


def floor_log2(magnitude: Fraction) -> int:
    exponent = magnitude.numerator.bit_length() - magnitude.denominator.bit_length()
    return exponent - (magnitude < power(exponent))


@dataclass(frozen=True)
class Float:
    """For HiF8, fraction_bits and bias describe the smallest normal values."""

    width: int
    exponent_bits: int
    fraction_bits: int
    bias: int
    largest: int
    infinity: int | None = None
    nan: int | None = None
    padding: int = 0

    @property
    def sign(self) -> int:
        return 1 << self.exponent_bits + self.fraction_bits + self.padding

    @property
    def smallest_normal(self) -> Fraction:
        return power(1 - self.bias)


FLOATS = {
    "FP64": Float(64, 11, 52, 1023, 0x7FEFFFFFFFFFFFFF, 0x7FF << 52, 0x7FF8 << 48),
    "FP32": Float(32, 8, 23, 127, 0x7F7FFFFF, 0x7F800000, 0x7FC00000),
    "TF32": Float(32, 8, 10, 127, 0x7F7FE000, 0x7F800000, 0x7FC00000, padding=13),
    "HF32": Float(32, 8, 11, 127, 0x7F7FF000, 0x7F800000, 0x7FC00000, padding=12),
    "FP16": Float(16, 5, 10, 15, 0x7BFF, 0x7C00, 0x7E00),
    "BF16": Float(16, 8, 7, 127, 0x7F7F, 0x7F80, 0x7FC0),
    "HiF8": Float(8, 6, 1, 16, 0x6E, 0x6F, 0x80),
    "E4M3": Float(8, 4, 3, 7, 0x7E, None, 0x7F),
    "E5M2": Float(8, 5, 2, 15, 0x7B, 0x7C, 0x7E),
    "E3M2": Float(8, 3, 2, 3, 0x1F),
    "E2M3": Float(8, 2, 3, 1, 0x1F),
    "E2M1X2": Float(4, 2, 1, 1, 7),
    "E1M2X2": Float(4, 1, 2, 1, 7),
    "E8M0": Float(8, 8, 0, 127, 0xFE, None, 0xFF),
    "HiF4X2": Float(4, 1, 2, 1, 7),
}


@dataclass(frozen=True)
class Integer:
    width: int
    signed: bool

    @property
    def minimum(self) -> int:
        return -(1 << self.width - 1) if self.signed else 0

    @property
    def maximum(self) -> int:
        return self.minimum + (1 << self.width) - 1

    def wrap(self, number: int) -> int:
        return number % (1 << self.width)

    def clamp(self, number: int) -> int:
        return self.wrap(min(max(number, self.minimum), self.maximum))


INTEGERS = {
    f"{letter}{width}{'X2' if width == 4 else ''}": Integer(width, letter == "S")
    for letter in "SU" for width in (64, 32, 16, 8, 4)
}

TYPES = [*FLOATS, *INTEGERS]


def width_of(name: str) -> int:
    return (FLOATS.get(name) or INTEGERS[name]).width


def is_valid(name: str, bits: int) -> bool:
    """Whether the bits that must be zero are."""
    form = FLOATS.get(name)
    return form is None or (bits < 2 * form.sign and bits % (1 << form.padding) == 0)


def _decode_hif8(bits: int) -> Value:
    negative, body = bits > 0x7F, f"{bits & 0x7F:07b}"
    if bits == 0x80:
        return Value("qnan")
    if bits & 0x7F == 0x6F:
        return Value("infinity", negative)
    for digits, prefix in enumerate(("0001", "001", "01", "10", "11")):
        if body.startswith(prefix):
            rest = body.removeprefix(prefix)
            exponent = int("1" + rest[1:digits], 2) * (-1) ** int(rest[0]) if digits else 0
            fraction = rest[digits:]
            return Value("finite", negative,
                         int("1" + fraction, 2) * power(exponent - len(fraction)))
    return Value("finite", negative, power(int(body, 2) - 23) if bits else Fraction(0))


@cache
def decode(name: str, bits: int) -> Value:
    if name in INTEGERS:
        integer = INTEGERS[name]
        return finite(integer.wrap(bits - integer.minimum) + integer.minimum)
    if name == "HiF8":
        return _decode_hif8(bits)
    if name == "E8M0":
        return Value("qnan") if bits == 0xFF else finite(power(bits - 127))
    form = FLOATS[name]
    negative, body = bool(bits & form.sign), bits % form.sign
    if body == form.infinity:
        return Value("infinity", negative)
    field, fraction = divmod(body >> form.padding, 1 << form.fraction_bits)
    if body > form.largest:
        return Value("qnan" if fraction >> form.fraction_bits - 1 else "snan", negative)
    significand = fraction * power(-form.fraction_bits) + (field > 0)
    return Value("finite", negative, significand * power(max(field, 1) - form.bias))
