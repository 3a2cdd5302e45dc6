"""What an operation makes of one element."""

import operator
from collections.abc import Callable, Sequence
from functools import cache, reduce
from typing import NamedTuple

from generators.common import Value
from generators.machine.numeric import operations
from generators.machine.numeric.formats import FLOATS, decode
from generators.machine.numeric.rounding import DZ, NV, NX, Result, round_to
from generators.machine.numeric.tolerance import TOLERANCE, ULP

from .data import BITS, Rows, Tile, integer, is_integer, is_signed, wrap
from .type_sets import ARITHMETIC

OPEN_RESULT = "Ours. The profile leaves this result open, so each usual answer passes."


class Lane(NamedTuple):
    """`allowed` takes the place of `bits` where the profile fixes no one result."""

    bits: int
    flags: int = 0
    allowed: Value = None
    tolerance: str | None = None


Grid = Sequence[Sequence[Lane]]
UNKNOWN = Lane(0, 0, {"value": 0, "mask": 0})


def _quotient(left: int, right: int) -> int:
    return abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1)


def _not_below_zero(value: int) -> int:
    return max(value, 0)


def _multiply_add(left: int, right: int, addend: int) -> int:
    return left * right + addend


ON_INTEGERS: dict[str, Callable[..., int]] = {
    "ADD": operator.add, "SUB": operator.sub, "MUL": operator.mul, "DIV": _quotient,
    "REM": operator.mod, "AND": operator.and_, "OR": operator.or_, "XOR": operator.xor,
    "SHL": operator.lshift, "SHR": operator.rshift, "MAX": max, "MIN": min, "ABS": abs,
    "NOT": operator.invert, "NEG": operator.neg, "RELU": _not_below_zero, "FMA": _multiply_add}


def _rectify(data_type: str, bits: int) -> Result:
    value = decode(data_type, bits)
    return round_to(data_type, value) if value.is_nan else Result(0 if value.negative else bits)


ON_FLOATS: dict[str, Callable[..., Result]] = {
    "ADD": operations.add, "SUB": operations.subtract, "MUL": operations.multiply,
    "DIV": operations.divide, "REM": operations.modulo, "MAX": operations.maximum,
    "MIN": operations.minimum, "FMA": operations.fused_multiply_add, "EXP": operations.exp,
    "LOG": operations.log, "RECIP": operations.reciprocal, "SQRT": operations.sqrt,
    "RSQRT": operations.rsqrt, "RELU": _rectify,
    "ABS": lambda name, bits: Result(bits & ~FLOATS[name].sign),
    "NEG": lambda name, bits: Result(bits ^ FLOATS[name].sign)}

RELATIONS = {"EQ": "=", "NE": "<>?", "LT": "<", "GT": ">", "LE": "<=", "GE": ">="}


def _other_remainders(data_type: str, bits: int, divisor: int) -> set[int]:
    """The floor rule leaves open the sign of a zero, and an infinite result."""
    result = decode(data_type, bits)
    if result.kind == "infinity" and decode(data_type, divisor).kind == "infinity":
        return {FLOATS[data_type].nan or 0}
    return {bits ^ FLOATS[data_type].sign} if result.is_zero else set()


@cache
def lane(kernel: str, data_type: str, *operands: int) -> Lane:
    """Zero where the operation is refused, since such a result is never looked at."""
    if kernel == "EXPDIF":
        difference = lane("SUB", data_type, *operands)
        power = lane("EXP", data_type, difference.bits)
        return power._replace(flags=power.flags | difference.flags)
    if data_type not in ARITHMETIC:
        return Lane(0)
    if is_integer(data_type):
        numbers = [integer(data_type, bits) for bits in operands]
        if kernel not in ON_INTEGERS or kernel in ("DIV", "REM") and not numbers[1]:
            return Lane(0)
        if kernel in ("SHL", "SHR"):
            numbers[1] %= BITS[data_type]
        return Lane(wrap(data_type, ON_INTEGERS[kernel](*numbers)))
    if kernel not in ON_FLOATS:
        return Lane(0)
    bits, flags = ON_FLOATS[kernel](data_type, *operands)
    if kernel in ("EXP", "LOG", "RSQRT") and decode(data_type, bits).kind == "finite":
        source = decode(data_type, operands[0])
        if source.magnitude and (kernel != "LOG" or bits):
            return Lane(bits, flags | NX, {"value": bits, "type": data_type, "ulp": ULP}, TOLERANCE)
    others = _other_remainders(data_type, bits, operands[1]) if kernel == "REM" else set()
    if kernel == "DIV" and data_type == "E4M3" and flags == DZ:
        others = {FLOATS["E4M3"].largest | (operands[0] ^ operands[1]) & FLOATS["E4M3"].sign}
    if others:
        return Lane(bits, flags, {"any": [bits, *sorted(others)]}, OPEN_RESULT)
    return Lane(bits, flags)


def compared(relation: str, data_type: str, left: int, right: int) -> Lane:
    found, flags = operations.compare(data_type, left, right)
    return Lane(int(found in RELATIONS[relation]), flags)


def signals(data_type: str, bits: int) -> int:
    return NV * (decode(data_type, bits).kind == "snan")


def pad_value(pad: str, data_type: str) -> int:
    """Only the arithmetic types have true extremes. The others get all ones, and zero."""
    if pad == "Zero" or data_type not in ARITHMETIC:
        return wrap(data_type, -(pad == "Max"))
    if is_integer(data_type):
        return wrap(data_type, (is_signed(data_type) << BITS[data_type] - 1) - (pad == "Max"))
    return FLOATS[data_type].largest | FLOATS[data_type].sign * (pad == "Min")


def each(like: Tile, element: Callable[[int, int], Lane]) -> Grid:
    return [[element(row, column) for column in range(like.width)] for row in range(like.height)]


def bits_of(lanes: Grid) -> Rows:
    return [[element.bits for element in row] for row in lanes]


def flags_of(*grids: Grid) -> int:
    return reduce(operator.or_, (element.flags for lanes in grids for row in lanes
                                 for element in row), 0)
