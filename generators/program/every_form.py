"""Each operand of each scalar form takes a value that is still in flight, and so does the reader of
its result. A core decodes, form by form, which fields it has to watch."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from generators.cases.script import COMPUTED, STD, memory
from generators.common import Case, Value, Vector, ram
from generators.isa.forms import (A0, A1, A2, A3, A4, A7, REGISTER_NAMES, T1, TO_T, X0, X1, Fields,
                                  Form, Instruction, family)
from generators.isa.syntax import assembly
from generators.machine import Machine

from .dependences import FAMILY
from .loop import SCRATCH, STEP, TABLE, State, idle, repeated, vector
from .memory import VALUES

NEGATIVE, POSITIVE = 0xF1E2D3C4B5A69788, 0x19283746556473FA
INTEGERS = (NEGATIVE, POSITIVE, 0, 3, 0x1D)
DOUBLES = (0x4009_21FB_5444_2D18, 0x41A5_BF0A_8B14_5769, 0x3FF6_A09E_667F_3BCD)
MANY_BITS = 16
CONSTANTS = {"imm": 3, "first": 8, "size": 31, "last": 23}
# The operand takes its two values in turn, so the stale one is always the other.
# A use of the form has its producer, the distance from that, and that to the result's reader.
SPACINGS = (("addi a0, 0", 1, 1), ("addi a1, 0", 2, 2), ("addi a0, 0", 3, 3), ("addi a1, 0", 4, 1),
            ("ldi [s3, 0]", 2, 1), ("ldi [s3, 8]", 1, 1))
QUOTIENTS = (("divu a0, s8", 1, 1), ("divu a1, s8", 2, 1))
Spacings = Sequence[tuple[str, int, int]]
# What memory must hold for any operand to change it, as a word or as a doubleword. By operation,
# and by whether it is unsigned.
NEUTRAL = {("MIN", False): 0x7FFFFFFF7FFFFFFF, ("MAX", False): 0x8000000080000000,
           ("MIN", True): -1, ("MAX", True): 0}
STIR = "add a4, a4<<5, ->a4"


def operands_of(form: Form) -> list[str]:
    return [name for name, selector in form.implied.items() if selector == T1] + form.sources


def instruction(form: Form, registers: Fields) -> Instruction:
    fields = {**CONSTANTS, **form.unmodified, "dst": X0, "dst2": X1, **registers}
    if form.family == "AGU" or form.relation == "OR":
        fields["imm"] = 0
    return Instruction(form, {name: fields[name] for name in form.pieces if name in fields})


def written(form: Form, tested: str, spacings: Spacings, registers: Fields, start: str,
            show: str) -> str:
    """`start` and `show` may hold {0}, the number of the use."""
    text = assembly(instruction(form, {**registers, tested: A7}))
    target = "t" if tested in form.implied else "a7"
    return ";".join(f"""{start.format(number)}; {producer}, ->{target}; {idle(distance - 1)}; {text}
        {idle(reader - 1)}; {show.format(number)}; {STIR}"""
                    for number, (producer, distance, reader) in enumerate(spacings))


def case(form: Form, tested: str, spacings: Spacings, body: str, state: State) -> Case:
    name = f"the {tested} of {form.mnemonic}" + " from DIVU" * (spacings is QUOTIENTS)
    return repeated(name, f"{STD}; {body}", {"a4": STEP, "s3": ram(TABLE), "s8": 1, **state}, 2,
                    f"{STD}; sdi a0, [s3, 0]; sdi a1, [s3, 8]", expected={"a4": COMPUTED},
                    watches_memory=False)


def results_of(form: Form) -> list[str]:
    return ["t#1"] * (form.implied.get("dst") == TO_T) + ["x0", "x1"][:len(form.destinations)]


def sums(form: Form) -> str:
    return ";".join(f"add a4, {result}, ->a4" for result in results_of(form))


def outcome(form: Form, values: Fields) -> int:
    machine, registers = Machine(), dict(zip(values, (A1, A2, A3)))
    machine.step("BSTART.STD COND, 4")
    for name, value in values.items():
        machine.write(TO_T if name in form.implied else registers[name], value)
    if machine.step(assembly(instruction(form, registers))) or not machine.block:
        raise ValueError(f"{form.name} traps")
    if form.operation == "SETC":
        return machine.block.taken
    return machine.registers[X0] + machine.registers[X1] if form.destinations else (
        machine.registers[T1])


def computing(form: Form, tested: str, spacings: Spacings) -> Case:
    """Takes values whose two results differ in many bits, and of those the largest."""
    pool = DOUBLES if form.family == "FSU" and not form.from_integer else INTEGERS
    others = [name for name in operands_of(form) if name != tested]
    choices = []
    for rest in product(pool, repeat=len(others)):
        results = {value: outcome(form, {**dict(zip(others, rest)), tested: value})
                   for value in pool}
        choices += [(min((results[one] ^ results[other]).bit_count(), MANY_BITS),
                     sum(map(int.bit_length, (one, other, *rest))), one, other, *rest)
                    for one, other in combinations(pool, 2)]
    difference, _, *values = max(choices)
    if not difference:
        raise ValueError(f"no value of its {tested} matters to {form.name}")
    start, show = ("BSTART.STD COND, <past{0}>", f"{STD}; addi a4, 1, ->a4; past{{0}}: {STD}") if (
        form.operation == "SETC") else ("", sums(form))
    body = written(form, tested, spacings, dict(zip(others, (A2, A3))), start, show)
    return case(form, tested, spacings, body, dict(zip(REGISTER_NAMES[A0:], values)))


def accessing(form: Form, tested: str, spacings: Spacings) -> Case:
    """Each use leaves a new value at a2, so one that goes astray is missed there."""
    values: dict[str, list[Value]] = {"base": [ram(SCRATCH + 8), ram(SCRATCH)], "index": [8, 0]}
    operation = form.operation if form.family == "AMO" else ""
    writes = form.operation == "STORE" or operation not in ("", "LR")
    show = sums(form) + f"; ldi [a2, 0], ->u; {STIR}; add a4, u#1, ->a4" * writes
    neutral = NEUTRAL.get((operation, form.unsigned))
    start = (f"sdi {'a4' if neutral is None else 'a5'}, [a2, 0];" * bool(operation)
             + "lr.d [a2], ->zero" * (operation == "SC"))
    if "data" in form.implied and tested != "data":
        start = "addi a4, 0, ->t"
    registers = {"base": A2, "index": 0, "compare": A4, "data": A3 if operation else A4}
    first, second = values.get(tested, [NEGATIVE, POSITIVE])
    return case(form, tested, spacings, written(form, tested, spacings, registers, start, show), {
        "a0": first, "a1": second, "a2": ram(SCRATCH), "a3": VALUES["a2"],
        "a5": neutral or 0, memory(64, SCRATCH): [NEGATIVE, POSITIVE, *[STEP] * 7]})


def is_tested(form: Form) -> bool:
    """The classes of operands.py stand for the rest. FEXP has no one result."""
    is_long_access = form.family in ("AGU", "AMO") and form.length > 4
    return not (is_long_access or form.operation in ("JR", "SETC.TGT", "DMA", "FEXP")
                or form.family == "AGU" and (form.pc_relative or not form.elements))


def cases(unit: str, spacings: Spacings) -> Iterator[Case]:
    build = accessing if unit in ("AGU", "AMO") else computing
    return (build(form, name, spacings) for form in family(unit) if is_tested(form)
            for name in operands_of(form) if name != "compare")


def vectors() -> Iterator[Vector]:
    for unit in ("ALU", "BRU", "FSU", "AGU", "AMO"):
        yield vector(FAMILY, f"EVERY {unit} FORM",
                     f"Each operand of each {unit} form is forwarded, and so is its result.",
                     [*cases(unit, SPACINGS), *cases(unit, QUOTIENTS)])
