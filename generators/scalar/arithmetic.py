"""What the ALU forms, comparisons and atomics compute, in unbounded integers."""

import operator
from collections.abc import Callable, Mapping

from .forms import Form
from .traits import condition_of, modifiers_of

ONES = (1 << 64) - 1
Operands = Mapping[str, int]


def unsigned(value: int, bits: int = 64) -> int:
    return value % (1 << bits)


def signed(value: int, bits: int = 64) -> int:
    half = 1 << bits - 1
    return (value + half) % (2 * half) - half


def modified(form: Form, value: int, operands: Operands) -> int:
    """A right operand or index after its modifier and shift."""
    if "modifier" in operands:
        value = {"": value, ".sw": signed(value, 32), ".uw": unsigned(value, 32), ".neg": -value,
                 ".not": ~value}[modifiers_of(form)[operands["modifier"]]]
    return unsigned(value << operands.get("shift", 0))


def right_operand(form: Form, operands: Operands) -> int:
    return modified(form, operands["right" if "right" in operands else "imm"], operands)


def quotient(dividend: int, divisor: int) -> int:
    """Truncates, and gives zero for a zero divisor."""
    if divisor == 0:
        return 0
    return abs(dividend) // abs(divisor) * (-1 if (dividend < 0) != (divisor < 0) else 1)


def remainder(dividend: int, divisor: int) -> int:
    return dividend - quotient(dividend, divisor) * divisor


# Each takes its operands as signed numbers, unless a U follows the name.
BINARY: dict[str, Callable[[int, int], int]] = {
    "ADD": operator.add, "SUB": operator.sub, "AND": operator.and_, "OR": operator.or_,
    "XOR": operator.xor, "MUL": operator.mul, "DIV": quotient, "REM": remainder, "MIN": min,
    "MAX": max}
RELATIONS: dict[str, Callable[[int, int], int]] = {
    "EQ": operator.eq, "NE": operator.ne, "LT": operator.lt, "GE": operator.ge,
    "AND": operator.and_, "OR": operator.or_}


def holds(form: Form, operands: Operands) -> bool:
    condition = condition_of(form) or ""
    view = unsigned if condition.endswith("U") else signed
    relation = RELATIONS[condition.removesuffix("U")]
    return bool(relation(view(operands["left"]), view(right_operand(form, operands))))


def atomic_update(operation: str, bits: int, old: int, operand: int) -> int:
    if operation == "SWAP":
        return operand
    view = unsigned if operation.startswith("U") else signed
    return BINARY[operation[-3:]](view(old, bits), view(operand, bits))


def field_positions(first: int, size: int) -> list[int]:
    """A field's bits from its lowest up. It wraps from bit 63 to bit 0."""
    return [(first + place) % 64 for place in range(size)]


def bit_field(name: str, value: int, first: int, size: int) -> int:
    positions = field_positions(first, size)
    digits = "".join(str(value >> position & 1) for position in reversed(positions))
    field, mask = int(digits, 2), sum(1 << position for position in positions)
    swapped = 0 if size % 8 else int.from_bytes(field.to_bytes(size // 8, "little"), "big")
    return {"BXU": field, "BXS": signed(field, size), "BCNT": digits.count("1"),
            "CLZ": size - len(digits.lstrip("0")), "CTZ": size - len(digits.rstrip("0")),
            "BIC": value & ~mask, "BIS": value | mask, "REV": swapped}[name]


def inserted(value: int, source: int, first: int, last: int) -> int:
    for place, position in enumerate(field_positions(first, (last - first) % 64 + 1)):
        value = value & ~(1 << position) | (source >> place & 1) << position
    return value


def one_operand(form: Form, value: int) -> int:
    if "EXT" in form.stem:
        view = signed if form.stem.startswith("S") else unsigned
        return view(value, 8 << "BHW".index(form.stem[-1]))
    return value << {"LUI": 12, "HL.LUI": 32}.get(form.mnemonic, 0)


def two_operands(form: Form, operands: Operands) -> list[int]:
    bits = 32 if form.stem.endswith("W") else 64
    name = form.stem.removesuffix("W").removesuffix("I")
    view = unsigned if name.endswith("U") or name in ("SRL", "CCAT") else signed
    name = name.removesuffix("U")
    left, right = view(operands["left"], bits), view(right_operand(form, operands), bits)
    if name in ("DIV", "REM"):
        results = [quotient(left, right), remainder(left, right)][::1 if name == "DIV" else -1]
    else:
        if name == "CCAT":
            whole = (left << bits | right) >> operands["imm"]
        elif name == "MADD":
            whole = left * right + view(operands["addend"], bits)
        elif name in ("SLL", "SRL", "SRA"):
            whole = left << right % bits if name == "SLL" else left >> right % bits
        else:
            whole = BINARY[name](left, right)
        results = [whole, whole >> bits]
    return [signed(result, bits) for result in results]


def alu_results(form: Form, operands: Operands) -> list[int]:
    """The results in the order of the destinations. A form with one takes the first."""
    left, name = operands.get("left", 0), form.stem
    if "size" in operands:
        return [bit_field(name, left, operands["first"], operands["size"] + 1)]
    if name == "BFI":
        return [inserted(left, operands["right"], operands["first"], operands["last"])]
    if name == "CSEL":
        return [left if operands["predicate"] else right_operand(form, operands)]
    if name in ("MIADD", "MISUB"):
        return [BINARY[name[2:]](left, operands["right"] * operands["imm"])]
    if "left" not in operands or not operands.keys() & {"right", "imm"}:
        return [one_operand(form, operands.get("imm", left))]
    return two_operands(form, operands)
