"""What the ALU forms, comparisons and atomics compute, in unbounded integers.

A function of a form and its fields does the decoding once, and gives a function of values."""

import operator
from collections.abc import Callable, Sequence

from generators.isa.forms import Fields, Form

ONES = (1 << 64) - 1
Unary = Callable[[int], int]
Binary = Callable[[int, int], int]
Ternary = Callable[[int, int, int], Sequence[int]]


def unsigned(value: int, bits: int = 64) -> int:
    return value % (1 << bits)


def signed(value: int, bits: int = 64) -> int:
    half = 1 << bits - 1
    return (value + half) % (2 * half) - half


def view(is_signed: bool, bits: int = 64) -> Unary:
    mask, half = (1 << bits) - 1, is_signed << bits - 1
    return lambda value: (value + half & mask) - half


MODIFIERS: dict[str, Unary] = {"": int, ".sw": view(True, 32), ".uw": view(False, 32),
                               ".neg": operator.neg, ".not": operator.invert}


def second_operand(form: Form, fields: Fields) -> Unary:
    """From the right or index register to its value after modifier and shift, or to the immediate
    in a form that has no such register."""
    shift = fields.get("shift", 0)
    if not form.pieces.keys() & {"right", "index"}:
        constant = unsigned(fields["imm"] << shift)
        return lambda _: constant
    modify = MODIFIERS[form.modifiers[fields["modifier"]] if "modifier" in fields else ""]
    return lambda value: modify(value) << shift & ONES


def quotient(dividend: int, divisor: int) -> int:
    """Truncates, and gives zero for a zero divisor."""
    if divisor == 0:
        return 0
    return abs(dividend) // abs(divisor) * (-1 if (dividend < 0) != (divisor < 0) else 1)


def remainder(dividend: int, divisor: int) -> int:
    return dividend - quotient(dividend, divisor) * divisor


BINARY: dict[str, Binary] = {
    "ADD": operator.add, "SUB": operator.sub, "AND": operator.and_, "OR": operator.or_,
    "XOR": operator.xor, "MUL": operator.mul, "DIV": quotient, "REM": remainder, "MIN": min,
    "MAX": max}
RELATIONS: dict[str, Binary] = {
    "EQ": operator.eq, "NE": operator.ne, "LT": operator.lt, "GE": operator.ge,
    "AND": operator.and_, "OR": operator.or_}


def comparison(form: Form, fields: Fields) -> Callable[[int, int], bool]:
    number, second = view(not form.unsigned), second_operand(form, fields)
    relation = RELATIONS[form.relation]
    return lambda left, right: bool(relation(number(left), number(second(right))))


def atomic_update(form: Form, old: int, operand: int) -> int:
    if form.operation == "SWAP":
        return operand
    number = view(not form.unsigned, 8 * form.size)
    return BINARY[form.operation](number(old), number(operand))


def rotated(value: int, places: int) -> int:
    """To the left. A bit field wraps from bit 63 to bit 0."""
    return (value << places % 64 | value >> -places % 64) & ONES


def bit_field(name: str, first: int, size: int) -> Unary:
    ones = (1 << size) - 1
    mask = rotated(ones, first)
    if name in ("BIC", "BIS"):
        return lambda value: value & ~mask | mask * (name == "BIS")
    of_field: dict[str, Unary] = {
        "BXU": int, "BXS": view(True, size), "BCNT": int.bit_count,
        "CLZ": lambda field: size - field.bit_length(),
        "CTZ": lambda field: (~field & field - 1 & ones).bit_length(),
        "REV": lambda field: 0 if size % 8 else int.from_bytes(field.to_bytes(size // 8), "little")}
    finish = of_field[name]
    return lambda value: finish(rotated(value, -first) & ones)


def inserted(value: int, source: int, first: int, last: int) -> int:
    mask = rotated((2 << (last - first) % 64) - 1, first)
    return value & ~mask | rotated(source, first) & mask


def one_operand(form: Form, fields: Fields) -> Unary:
    if "size" in fields:
        return bit_field(form.operation, fields["first"], fields["size"] + 1)
    if form.operation == "EXTEND":
        return view(not form.unsigned, 8 * form.size)
    shift = {"LUI": 12, "HL.LUI": 32}.get(form.mnemonic, 0)
    return lambda value: fields.get("imm", value) << shift


def two_operands(form: Form, fields: Fields) -> Ternary:
    name, bits, second = form.operation, 8 * form.size, second_operand(form, fields)
    number, result = view(not form.unsigned, bits), view(True, bits)
    shifts: dict[str, Binary] = {
        "SLL": lambda left, right: left << right % bits,
        **dict.fromkeys(("SRL", "SRA"), lambda left, right: left >> right % bits),
        "CCAT": lambda left, right: (left << bits | right) >> fields["imm"]}
    operation = {**BINARY, **shifts, "MADD": operator.mul}[name]
    if "dst2" not in fields:
        return lambda left, right, addend: (
            result(operation(number(left), number(second(right))) + addend),)

    def both(left: int, right: int, addend: int) -> Sequence[int]:
        left, right = number(left), number(right)
        whole = operation(left, right) + number(addend)
        other = {"DIV": remainder, "REM": quotient}.get(name)
        return result(whole), result(other(left, right) if other else whole >> bits)

    return both


def alu_operation(form: Form, fields: Fields) -> Ternary:
    """From the left, right and third source, each zero if the form lacks it, to the results."""
    name = form.operation
    if name == "BFI":
        return lambda left, right, _: (inserted(left, right, fields["first"], fields["last"]),)
    if name == "CSEL":
        second = second_operand(form, fields)
        return lambda left, right, predicate: (left if predicate else second(right),)
    if name in ("MIADD", "MISUB"):
        factor = fields["imm"] if name == "MIADD" else -fields["imm"]
        return lambda left, right, _: (left + right * factor,)
    if "left" in fields and fields.keys() & {"right", "imm"}:
        return two_operands(form, fields)
    compute = one_operand(form, fields)
    return lambda left, _, __: (compute(left),)
