"""Operands for the ALU forms."""

from collections.abc import Iterator

from generators.isa.forms import Form
from generators.machine.arithmetic import ONES

from .setup import Setup

NAMED = {"max": ONES >> 1, "min": 1 << 63, "max32": 0x7FFFFFFF, "min32": -1 << 31, "2^31": 1 << 31,
         "2^32-1": 0xFFFFFFFF, "2^32": 1 << 32, "p": 0x12345678_9ABCDEF3, "q": 0xF1E2D3C4_35A69785,
         "r": 0x8765432F_80000035}
PAIRS = ("p q, q p, 0 0, p 0, 0 q, -1 1, 1 -1, -1 -1, max 1, min 1, min -1, max min, min max, "
         "min min, max32 1, min32 -1, 2^31 2^32-1, 2^32-1 2^32, 23 5, -23 5, 23 -5, -23 -5")
TRIPLES = ("p q r, r p q, 6 7 5, -1 -1 -1, max max max, min min -1, min 1 -1, -1 1 1, 0 p q, "
           "max32 max32 max32, min32 min32 min32, 2^31 1 2^32, max32 1 1, -3 5 0")
COUNTS = (0, 1, 31, 32, 33, 63, 64, 65, -1, -62)
FIELDS = ((0, 64), (0, 1), (63, 1), (0, 63), (4, 8), (8, 32), (31, 2), (5, 7), (16, 24), (1, 56))
WRAPPING_FIELDS = ((60, 8), (60, 16), (63, 2), (63, 64), (33, 40))


def value(name: str) -> int:
    return NAMED[name] if name in NAMED else int(name)


def listed(form: Form, table: str, *sources: str) -> Iterator[Setup]:
    for row in table.split(", "):
        yield Setup(row, form, dict(zip(sources, map(value, row.split()))))


def is_shift(form: Form) -> bool:
    return form.operation in ("SLL", "SRL", "SRA")


def shifts(form: Form, counts: tuple[int, ...]) -> Iterator[Setup]:
    operand = "right" if "right" in form.pieces else "imm"
    for count in counts:
        if operand == "right" or count in form.values("imm"):
            for left in ("p", "q"):
                yield Setup(f"{left} by {count}", form, {"left": value(left), operand: count})


def immediate_limits(form: Form) -> list[int]:
    values = form.values("imm")
    return [values[0], values[-1], -1 if form.signed else len(values) // 2]


def immediates(form: Form, lefts: str = "p q 0 -1 max32") -> Iterator[Setup]:
    for number, imm in enumerate([*immediate_limits(form), 1, *[0] * form.signed]):
        if "left" not in [*form.sources, *form.implied]:
            yield Setup(f"immediate {imm}", form, {"imm": imm})
            continue
        for left in lefts.split() if number < 4 else ["p"]:
            right = {"right": value("r")} if "right" in form.pieces else {}
            yield Setup(f"{left} and {imm}", form, {"left": value(left), "imm": imm, **right})


def modifiers(form: Form, codes: tuple[int, ...] = (0, 1, 2, 3)) -> Iterator[Setup]:
    for code in codes:
        for left, right, shift in (("q", "p", 0), ("p", "q", 3), ("q", "p", 31)):
            yield Setup(f"{left} {right}{form.modifiers[code]}<<{shift}", form, {
                "left": value(left), "right": value(right), "modifier": code, "shift": shift})


def bit_fields(form: Form, fields: tuple[tuple[int, int], ...], lefts: str) -> Iterator[Setup]:
    for first, size in fields:
        for left in lefts.split():
            extent = ({"size": size - 1} if "size" in form.pieces else
                      {"last": (first + size - 1) % 64, "right": ~value(left) ^ 0x4924924924924924})
            yield Setup(f"{size} bits of {left} from {first}", form,
                        {"left": value(left), "first": first, **extent})


def selections(form: Form, predicates: str = "0 1 min 2^32") -> Iterator[Setup]:
    for predicate in predicates.split():
        for code in range(4):
            yield Setup(f"predicate {predicate} with modifier {code}", form, {
                "left": value("q"), "right": value("p"), "predicate": value(predicate),
                "modifier": code})


def boundary_values(form: Form) -> Iterator[Setup]:
    """The first setup has ordinary operands."""
    if "first" in form.pieces:
        yield from bit_fields(form, ((4, 32),) + FIELDS + WRAPPING_FIELDS, "p q")
        yield from bit_fields(form, ((0, 64), (9, 40)), "0 -1 2^31")
    elif form.operation == "CSEL":
        yield from selections(form)
        yield Setup("min negated", form, {"left": 1, "right": 1 << 63, "predicate": 0,
                                          "modifier": 3})
    elif form.operation == "CCAT":
        for count in (4, 0, 1, 31, 32, 33, 63, 64, 65, 96, 127):
            for left, right in (("p", "q"), ("q", "p")):
                yield Setup(f"{left} {right} by {count}", form,
                            {"left": value(left), "right": value(right), "imm": count})
    elif is_shift(form):
        yield from shifts(form, (5, *COUNTS))
    elif "imm" in form.pieces:
        yield from immediates(form)
    elif "addend" in form.pieces:
        yield from listed(form, TRIPLES, "left", "right", "addend")
    elif "right" in form.pieces:
        yield from listed(form, "q 1000003, " + PAIRS, "left", "right")
        if "modifier" in form.pieces:
            yield from modifiers(form)
    else:
        yield from listed(form, "p, q, 0, -1, 127, 128, 32767, 32768, max32, 2^31, min", "left")


def sample(form: Form) -> Setup:
    setup = next(boundary_values(form))
    if "imm" in form.pieces and not is_shift(form) and form.operation != "CCAT":
        # Bits 4 to 6 tell queue entries apart, so a logical immediate must let them through.
        bits = {"AND": 0x475, "OR": 0x405}.get(form.operation, 0x4D3)
        return setup.varied("plain", imm=bits if bits in form.values("imm") else 11)
    if form.operation in ("DIV", "REM"):
        return setup.varied("plain", left=value("q"), right=37)
    return setup


def words(form: Form) -> list[Setup]:
    numbers = [name for name in form.pieces if name not in form.sources + form.destinations]
    setups = [sample(form).varied(name, **{field: form.patterns(field)[which] for field in numbers})
              for which, name in enumerate(("first word", "second word"))]
    if form.operation == "REV":
        return [setups[0].varied("first word", size=23), setups[1].varied("second word", size=47)]
    if form.operation == "CSEL":
        setups[1] = setups[1].varied("second word", predicate=1)
    return setups
