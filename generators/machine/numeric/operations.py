"""Every numeric operation of the hardware profile, on raw bits."""

from dataclasses import replace
from fractions import Fraction
from math import inf

import gmpy2  # type: ignore[import]

from .formats import INTEGERS, Value, decode, finite
from .rounding import DZ, NV, Result, round_float, round_to

# Rounding a signaling NaN raises NV, which is what an invalid operation needs.
INVALID = Value("snan")


def convert(to: str, source: str, bits: int, mode: str = "RNE", saturate: bool = False) -> Result:
    value = decode(source, bits)
    if to in INTEGERS and source in INTEGERS:
        integer = INTEGERS[to]
        return Result((integer.clamp if saturate else integer.wrap)(int(value.number)))
    return round_to(to, value, mode, saturate)


def _nan_of(*values: Value) -> Value | None:
    return next((value for kind in ("snan", "qnan") for value in values if value.kind == kind),
                None)


def negated(value: Value) -> Value:
    return replace(value, negative=not value.negative)


def exact_sum(a: Value, b: Value, mode: str) -> Value:
    if nan := _nan_of(a, b):
        return nan
    if a.kind == "infinity":
        return INVALID if b == negated(a) else a
    if b.kind == "infinity":
        return b
    if total := a.number + b.number:
        return finite(total)
    return Value("finite", a.negative if a.negative == b.negative else mode == "RTM")


def exact_product(a: Value, b: Value) -> Value:
    if nan := _nan_of(a, b):
        return nan
    if "infinity" in (a.kind, b.kind):
        return INVALID if a.is_zero or b.is_zero else Value("infinity", a.negative != b.negative)
    return Value("finite", a.negative != b.negative, a.magnitude * b.magnitude)


def _inverse(value: Value) -> Value:
    if value.is_nan:
        return value
    if value.is_zero:
        return Value("infinity", value.negative)
    return Value("finite", value.negative,
                 1 / value.magnitude if value.kind == "finite" else Fraction(0))


def add(name: str, a: int, b: int, mode: str = "RNE") -> Result:
    return round_float(name, exact_sum(decode(name, a), decode(name, b), mode), mode)


def subtract(name: str, a: int, b: int, mode: str = "RNE") -> Result:
    return round_float(name, exact_sum(decode(name, a), negated(decode(name, b)), mode), mode)


def multiply(name: str, a: int, b: int, mode: str = "RNE") -> Result:
    return round_float(name, exact_product(decode(name, a), decode(name, b)), mode)


def fused_multiply_add(name: str, a: int, b: int, c: int, mode: str = "RNE") -> Result:
    """a * b + c."""
    product = exact_product(decode(name, a), decode(name, b))
    return round_float(name, exact_sum(product, decode(name, c), mode), mode)


def _divide(name: str, a: Value, b: Value, mode: str) -> Result:
    bits, flags = round_float(name, exact_product(a, _inverse(b)), mode)
    return Result(bits, DZ if b.is_zero and a.magnitude else flags)


def divide(name: str, a: int, b: int, mode: str = "RNE") -> Result:
    return _divide(name, decode(name, a), decode(name, b), mode)


def reciprocal(name: str, a: int, mode: str = "RNE") -> Result:
    return _divide(name, finite(1), decode(name, a), mode)


def modulo(name: str, a: int, b: int, mode: str = "RNE") -> Result:
    """By floor division. The sign of a zero and an infinite divisor are the project's choice."""
    x, y = decode(name, a), decode(name, b)
    if nan := _nan_of(x, y):
        rest = nan
    elif x.kind == "infinity" or y.is_zero:
        rest = INVALID
    elif y.kind == "infinity":
        rest = replace(x, negative=y.negative) if x.is_zero or x.negative == y.negative else y
    else:
        rest = Value("finite", y.negative, abs(x.number % y.number))
    return round_float(name, rest, mode)


def _by_mpfr(function: str, number: Fraction) -> Value:
    """Exact, or so near that no format can tell: the middle of two bounds 2,400 bits long."""
    bounds = []
    for direction in (gmpy2.RoundDown, gmpy2.RoundUp):
        with gmpy2.local_context(precision=2400, round=direction):
            operand = gmpy2.mpfr(gmpy2.mpq(number.numerator, number.denominator))
            bounds.append(Fraction(*map(int, getattr(gmpy2, function)(operand).as_integer_ratio())))
    return finite((bounds[0] + bounds[1]) / 2)


def _on_positive(name: str, a: int, mode: str, function: str, at_infinity: Value) -> Result:
    x = decode(name, a)
    if x.is_nan or x.negative:
        return round_float(name, x if x.is_nan else INVALID)
    return round_float(name, _by_mpfr(function, x.number) if x.kind == "finite" else at_infinity,
                       mode)


def sqrt(name: str, a: int, mode: str = "RNE") -> Result:
    if decode(name, a).is_zero:
        return Result(a)
    return _on_positive(name, a, mode, "sqrt", Value("infinity"))


def rsqrt(name: str, a: int, mode: str = "RNE") -> Result:
    if decode(name, a).is_zero:
        return reciprocal(name, a)
    return _on_positive(name, a, mode, "rec_sqrt", finite(0))


def log(name: str, a: int, mode: str = "RNE") -> Result:
    if decode(name, a).is_zero:
        return Result(round_float(name, Value("infinity", True)).bits, DZ)
    return _on_positive(name, a, mode, "log", Value("infinity"))


def exp(name: str, a: int, mode: str = "RNE") -> Result:
    x = decode(name, a)
    if x.kind == "finite":
        # Past 1,000 every format has overflowed or underflowed.
        x = _by_mpfr("exp", max(min(x.number, Fraction(1000)), Fraction(-1000)))
    elif x == Value("infinity", True):
        x = finite(0)
    return round_float(name, x, mode)


def _order_key(value: Value) -> Fraction | float:
    return value.number if value.kind == "finite" else -inf if value.negative else inf


def compare(name: str, a: int, b: int) -> tuple[str, int]:
    """The order, "<", "=", ">" or "?", and the flags of a quiet comparison."""
    x, y = decode(name, a), decode(name, b)
    if nan := _nan_of(x, y):
        return "?", NV * (nan.kind == "snan")
    left, right = _order_key(x), _order_key(y)
    return "<" if left < right else ">" if left > right else "=", 0


def _extreme(name: str, a: int, b: int, index: int) -> Result:
    numbers = [value for value in (decode(name, a), decode(name, b)) if not value.is_nan]
    numbers.sort(key=lambda value: (_order_key(value), not value.negative))
    bits, _ = round_float(name, numbers[index] if numbers else INVALID)
    return Result(bits, compare(name, a, b)[1])


def minimum(name: str, a: int, b: int) -> Result:
    return _extreme(name, a, b, 0)


def maximum(name: str, a: int, b: int) -> Result:
    return _extreme(name, a, b, -1)
