"""Loads, stores and prefetches."""

from collections.abc import Iterator
from dataclasses import replace

from generators.cases.reasons import ILLEGAL
from generators.cases.script import SYS
from generators.common import Case, Vector
from generators.isa.forms import (A0, A2, FORMS, PREFETCH_LEVELS, S2, S7, T1, TO_T, TO_U, Form,
                                  family, move, op)
from generators.machine.arithmetic import second_operand, unsigned

from . import operands
from .points import Subject
from .program import CODE, DATA_END, Ram, Word
from .setup import Setup, cases_of

DATA = 0x440
# The ASL's memory ends here too, so that it can confirm the page faults.
LIMIT = Ram(DATA_END)
# For a case that lifts its limit, and then uses the memory past it.
LOW_LIMIT = Ram(0x800)
# No two bytes are alike. Every element of the first has its sign bit set, and none of the second.
NEGATIVE = (0xA7A6A5A4A3A2A1A0, 0x8F9E8D9C8B9A8998, 0xB7C6B5C4B3C2B1C0, 0xD7E6D5E4D3E2D1E0)
POSITIVE = tuple(doubleword & 0x7F7F7F7F7F7F7F7F for doubleword in NEGATIVE)
STORED = {"data": 0x08F97A6B5C4D3E2F, "data2": 0xF8097162534435FE}
RESUME = (SYS, op("ACRE"))


def reaching(form: Form, name: str, address: int = DATA, /, **offset: int) -> Setup:
    """A setup whose base, or own address, makes it access `address` with the given offset."""
    if not offset:
        offset = {"index": 16} if "index" in form.pieces else {"imm": 8}
        offset = {"imm": (address - CODE) // 4} if form.pc_relative else offset
    distance = 0 if form.post_index else second_operand(form, {**form.unmodified, **offset})(
        unsigned(offset.get("index", 0))) << form.scale
    origin = Ram(address - distance)
    sources: dict[str, Word] = {} if form.pc_relative else {"base": origin}
    if form.operation == "STORE":
        sources.update(list(STORED.items())[:form.elements])
    start = (address & -8) - 8
    memory = dict(zip(range(start, start + 32, 8), NEGATIVE[:2 + max(form.elements, 1)]))
    setup = Setup(name, form, {**sources, **offset}, memory)
    return replace(setup, address=origin) if form.pc_relative else setup


def sample(form: Form) -> Setup:
    return reaching(form, "plain")


def results(form: Form) -> Iterator[Setup]:
    size = form.size
    yield sample(form)
    yield replace(sample(form), name="sign bits clear",
                  memory=dict(zip(sample(form).memory, POSITIVE)))
    if size < 8 and not form.pc_relative:
        yield reaching(form, "last element of a doubleword", DATA + 8 - size)
    elif size < 8:
        yield reaching(form, "upper half of a doubleword", DATA + 4)


def index_limits(form: Form) -> Iterator[Setup]:
    shift = {"shift": 1} if "shift" in form.pieces else {}
    for code, modifier in enumerate(form.modifiers):
        yield reaching(form, f"index{modifier} with bit 31 set", index=0x12345678_9ABCDEF3,
                       modifier=code, **shift)
    yield reaching(form, "index.sw with bit 31 clear", index=0xFEDCBA98_76543210, modifier=1)
    yield reaching(form, "the sum wraps", index=-1 << 63 | 0x1FFF_FFFF_FFFF_FFF8)
    if shift:
        yield reaching(form, "shift 31", index=0x1_8000_0005, shift=31)


def displacement_limits(form: Form) -> Iterator[Setup]:
    """Memory holds code too, so TPC stays within 512 KiB. fault_addresses has the extremes."""
    farthest = max(form.values("imm")[0], -0x1FE00)
    yield reaching(form, "far behind", imm=farthest)
    yield reaching(form, "irregular distance", imm=-0x1555)
    yield reaching(form, "ahead", imm=0xD0)  # the one place where code lies below its data
    plain = sample(form)
    yield replace(plain, name="TPC is rounded down", address=plain.address + 2)


def limits(form: Form) -> Iterator[Setup]:
    if form.pc_relative:
        yield from displacement_limits(form)
    elif "index" in form.pieces:
        yield from index_limits(form)
    else:
        values = form.values("imm")
        for name, value in (("lowest", values[0]), ("highest", values[-1]), ("zero", 0),
                            ("wrapping", -1)):
            yield reaching(form, f"{name} immediate", imm=value)
    if not form.elements:
        yield sample(form).varied("no memory at the address", base=0xFFFF_0000_DEAD_BEE1)
    for level, name in enumerate(PREFETCH_LEVELS if "level" in form.pieces else ()):
        yield sample(form).varied(f"level {name[-1]}", level=level)


def fault_addresses(form: Form) -> Iterator[Case]:
    """The limits of a PC-relative displacement, as the address that a trap reports."""
    for name, value in (("lowest", form.values("imm")[0]), ("highest", form.values("imm")[-1])):
        odd_word = Ram(CODE + 4 * (1 - value % 2))
        setup = Setup(name, form, {**sample(form).operands, "imm": value}, address=odd_word)
        if form.size == 8:
            yield replace(setup, name=f"{name} displacement", fault="data-alignment").case()
        else:
            yield limited(replace(setup, name=f"{name} displacement", fault="data-page",
                                  address=Ram(CODE - 4 * min(value, 0))))


def limited(setup: Setup) -> Case:
    program = setup.program().limit_memory(LIMIT).do(*setup.opening, *setup.implied_push)
    program.arrive_at(setup.address).trap(setup.instruction(), setup.fault)
    return program.case(setup.name)


def misaligned(form: Form, distance: int, address: int = DATA) -> Setup:
    return replace(reaching(form, f"misaligned by {distance}", address + distance),
                   fault="data-alignment")


def misalignments(form: Form) -> list[int]:
    return [distance for distance in ((4,) if form.pc_relative else (1, 2, 4))
            if distance < form.size]


def repaired_base(setup: Setup, distance: int) -> Case:
    """The handler looks at the queues, corrects the base, does the access and returns."""
    form = setup.form
    chosen = dict(zip(form.destinations, (TO_T, TO_U)))
    program = setup.program(chosen).handled().do(*operands.MARK_QUEUES, *setup.implied_push)
    program.arrive_at(setup.address).trap(setup.instruction(chosen), setup.fault)
    program.do(*operands.READ_NEWEST)
    if "base" in form.sources:
        program.do(op("SUBI", left=A0, imm=distance, dst=A0), setup.instruction(chosen),
                   move(T1, S2))
    return program.do(*RESUME).case("a handler finds no effect and returns to it")


def reissued(setup: Setup) -> Case:
    """An access to DATA, at first sent past the end by its base. One without a base is at
    LOW_LIMIT. The handler repairs it, and it runs again at its own address."""
    has_base, excess = "base" in setup.operands, LIMIT.offset - DATA
    program = setup.program().limit_memory(LIMIT if has_base else LOW_LIMIT).handled()
    program.do(*setup.implied_push).arrive_at(setup.address)
    program.trap(setup.instruction(), "data-page")
    if has_base:
        program.registers[A0] += excess
        program.do(op("SUBI", left=A0, imm=excess, dst=A0))
    else:
        program.limit_memory(0)
    program.do(*RESUME, setup.instruction())
    if setup.form.implied.get("dst") == TO_T:
        program.do(move(T1, S7))
    return program.case("reissued after a page fault")


def access_faults(form: Form) -> Iterator[Case]:
    distances = misalignments(form)
    yield from cases_of(misaligned(form, distance) for distance in distances)
    if distances:
        yield repaired_base(misaligned(form, distances[0]), distances[0])
        yield limited(replace(misaligned(form, distances[0], LIMIT.offset),
                              name="alignment comes before the page"))
    outside = reaching(form, "past the end of memory", LIMIT.offset)
    yield limited(replace(outside, fault="data-page"))
    if form.elements == 2:
        yield limited(replace(reaching(form, "second element past the end",
                                       LIMIT.offset - form.size), fault="data-page"))
    yield reissued(reaching(form, "", LOW_LIMIT.offset if form.pc_relative else DATA))


def source_before_address(form: Form) -> Iterator[Case]:
    distances = misalignments(form)
    if distances and "data" in form.sources:
        setup = replace(misaligned(form, distances[0]), fault=ILLEGAL)
        yield setup.attempt({"data": T1}).case("a missing source comes before alignment")


def prefetch_faults(form: Form) -> Iterator[Case]:
    yield reaching(form, "no alignment fault", DATA + 1).case()
    yield limited(reaching(form, "no page fault", LIMIT.offset))
    yield from operands.reserved_values(sample(form))


def special_aliases(form: Form) -> Iterator[Case]:
    setup = sample(form)
    if "ignored" in form.pieces:
        for code in (A2, TO_U, TO_T):
            program = setup.varied("", ignored=code).attempt(
                before=operands.MARK_QUEUES, after=operands.READ_NEWEST)
            yield program.watching([A2]).case(f"destination field {code} writes nothing")
    # A word of an address would depend on the base of RAM.
    if {"base", "data"} <= set(form.sources) and form.size != 4:
        yield setup.attempt({"data": A0}).case("data is base")


def words(form: Form) -> list[Setup]:
    if form.pc_relative:
        offsets = [{"imm": -0x1A97}, {"imm": -0x56A}]
    elif "index" in form.pieces:
        offsets = [{"index": 0x1_8000_0007, "modifier": code} for code in (1, 2)]
    else:
        offsets = [{"imm": value} for value in form.patterns()]
    for name, values in (("shift", (11, 20)), ("level", (1, 2))):
        if name in form.pieces:
            offsets = [{**offset, name: value} for offset, value in zip(offsets, values)]
    return [reaching(form, name, DATA, **offset)
            for name, offset in zip(("first word", "second word"), offsets)]


def vectors_of(form: Form) -> Iterator[Vector]:
    subject = Subject(form, sample(form), words(form))
    effect = ("changes no memory" if not form.elements else
              "stores only its own bytes" if form.operation == "STORE"
              else "loads and extends its data")
    subject.point("EXEC", "execution", f"forms its address and {effect}", cases_of(results(form)),
                  group="AGU")
    subject.point("BOUND", "boundary", "takes the limits of its address fields, modulo 2^64",
                  cases_of(limits(form)), fault_addresses(form) if form.pc_relative else (),
                  group="AGU")
    subject.point("ALIAS", "execution", "reads its sources first, whichever registers or queue "
                  "entries its operands name", operands.aliasing(subject.sample),
                  special_aliases(form), group="AGU")
    if form.elements:
        subject.point("FAULT", "fault", "traps with no partial effect, and can be issued again",
                      access_faults(form), source_before_address(form),
                      operands.missing_sources(subject.sample), group="AGU")
    else:
        subject.point("FAULT", "fault", "traps on its operands but never on its address",
                      prefetch_faults(form), operands.missing_sources(subject.sample), group="AGU")
    if form.mnemonic == "PRF":
        shown = [replace(setup, name=f"HL.PRF.A {setup.name}")
                 for setup in index_limits(FORMS["HL.PRF.A"])]
        subject.point("MODIFIER", "boundary", "takes all four address modifiers; HL.PRF.A shows "
                      "the addresses that they form", cases_of([*index_limits(form), *shown]))
    return subject.finished()


def vectors() -> Iterator[Vector]:
    for form in family("AGU"):
        yield from vectors_of(form)
