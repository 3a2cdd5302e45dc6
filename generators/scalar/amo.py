"""Atomics, reservations and DMA. Memory ordering bits are accepted; one core cannot show more."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from generators.cases.reasons import ILLEGAL
from generators.common import Case, Vector
from generators.isa.forms import A0, A6, A7, SP, TO_T, U4, X3, ZERO, Form, family, op
from generators.machine.arithmetic import unsigned
from generators.machine.state import LINE

from . import operands
from .agu import DATA, LIMIT, LOW_LIMIT, NEGATIVE, RESUME, STORED, limited, reissued
from .points import Subject
from .program import Ram, Word
from .setup import UNTOUCHED, Setup, cases_of

SPARE_LINE = 0x600
RESERVE = op("LR.B", base=A6, dst=ZERO)
# Leaves 0 in a7 if the line of a6 is still reserved, and 1 if it is not.
TEST_RESERVATION = op("SC.B", data=ZERO, base=A6, dst=A7)
NOISE = 0xC3D2E1F0_A5B4C6D7


def at(form: Form, name: str, address: int = DATA, old: int | None = None, **values: Word) -> Setup:
    """A setup that succeeds. `old` is the element in memory."""
    operation, size = form.operation, form.size
    if operation == "DMA":
        return copying(form, name, address, DATA + 0x100)
    start, shift = address & -8, 8 * (address % 8 & -size)
    memory: dict[int, Word] = dict(zip((start - 8, start, start + 8), NEGATIVE))
    present = unsigned(NEGATIVE[1] >> shift, 8 * size)
    if old is not None:
        memory[start] = NEGATIVE[1] ^ (present ^ unsigned(old, 8 * size)) << shift
        present = unsigned(old, 8 * size)
    usual: dict[str, Word] = {"base": Ram(address), "data": STORED["data"],
                              "compare": widened(present, size)}
    setup = Setup(name, form, {**{source: usual[source] for source in form.sources}, **values},
                  memory)
    if operation == "SC":
        return replace(setup, registers={X3: Ram(address)}, opening=[op("LR.B", base=X3, dst=ZERO)])
    return setup


def widened(element: int, size: int) -> int:
    """An element under upper bits that must be ignored."""
    return unsigned(NOISE << 8 * size) | unsigned(element, 8 * size)


def copying(form: Form, name: str, source: int, target: int) -> Setup:
    offsets = {offset for address in (source, target)
               for offset in range((address & -8) - 8, address + LINE + 8, 8)}
    memory = {offset: unsigned(offset * 0x9E3779B97F4A7C15) for offset in offsets}
    return Setup(name, form, {"base": Ram(source), "target": Ram(target)}, memory)


def sample(form: Form) -> Setup:
    setup = at(form, "plain")
    # The operand must win, or nothing shows which register it came from.
    winners = {("MIN", False): 1 << 8 * form.size - 1 | 0x2F, ("MAX", True): -0x1001}
    winner = winners.get((form.operation, form.unsigned))
    return setup.varied("plain", data=winner) if winner else setup


def with_reservation(setup: Setup, name: str, address: int) -> Setup:
    return replace(setup, name=name, registers={**setup.registers, A6: Ram(address), A7: UNTOUCHED},
                   opening=[RESERVE], closing=[TEST_RESERVATION])


def reservations(setup: Setup) -> list[Setup]:
    return [with_reservation(setup, f"with {name} reserved", address) for name, address in (
        ("the end of its line", DATA + LINE - 1), ("the line before", DATA - 1),
        ("the line after", DATA + LINE))]


def orderings(setup: Setup) -> Iterator[Setup]:
    names = [name for name in ("aq", "rl", "far") if name in setup.form.pieces]
    for bits in list(product((0, 1), repeat=len(names)))[1:]:
        chosen = dict(zip(names, bits))
        yield setup.varied(" ".join(name for name in names if chosen[name]), **chosen)


def values(form: Form) -> Iterator[Setup]:
    operation, size = form.operation, form.size
    lowest = 1 << 8 * size - 1
    edges = {"0": 0, "1": 1, "-1": -1, "min": lowest, "max": lowest - 1}
    yield sample(form)
    if size < 8:
        yield at(form, "last element of a doubleword", DATA + 8 - size)
    for row in ("0 -1, -1 1, 1 -1, max min, min max, max 1, 1 max, min -1, -1 min").split(", "):
        old, operand = row.split()
        if operation != "LR":
            yield at(form, f"{old} with {operand}", old=edges[old],
                     data=widened(edges[operand], size))
    for name in edges if operation == "LR" else ():
        yield at(form, name, old=edges[name])


def mismatches(form: Form) -> Iterator[Setup]:
    size, setup = form.size, sample(form)
    for bit in sorted({0, 4 * size, 8 * size - 1}):
        yield setup.varied(f"bit {bit} differs", compare=widened(NEGATIVE[1] ^ 1 << bit, size))


def misalignments(form: Form, address: int = DATA) -> list[Setup]:
    operation, size = form.operation, form.size
    return [replace(at(form, f"misaligned by {distance}", address + distance),
                    fault="data-alignment")
            for distance in (1, 2, 4) if distance < size and operation != "DMA"]


def handled(setup: Setup, limit: bool) -> Case:
    """A handler finds the queues as they were, tests the reservation and returns."""
    line = setup.operands["base"] if setup.form.operation == "SC" else Ram(SPARE_LINE)
    chosen = dict.fromkeys(setup.form.destinations, TO_T)
    program = setup.program(chosen)
    program.registers.update({A6: line, A7: UNTOUCHED})
    program.handled().do(RESERVE, *operands.MARK_QUEUES)
    if limit:
        program.limit_memory(LIMIT)
    program.trap(setup.instruction(chosen), setup.fault)
    program.do(*operands.READ_NEWEST, TEST_RESERVATION, *RESUME)
    return program.case(f"{setup.name} and handled")


def faults(form: Form) -> Iterator[Case]:
    operation = form.operation
    crooked = misalignments(form)
    yield from cases_of(crooked)
    if crooked:
        yield handled(crooked[0], limit=False)
        yield replace(crooked[0], fault=ILLEGAL).attempt({form.sources[-1]: U4}).case(
            "a missing source comes before alignment")
    outside = replace(at(form, "past the end of memory", LIMIT.offset), fault="data-page")
    if operation == "SC":
        # Memory must still be there when the line is reserved.
        low = at(form, "reissued after a page fault, it finds no reservation", LOW_LIMIT.offset)
        program = low.program().handled().do(*low.opening).limit_memory(LOW_LIMIT)
        program.trap(low.instruction(), "data-page").limit_memory(0)
        yield program.do(*RESUME, low.instruction()).case(low.name)
    else:
        yield handled(outside, limit=True)
        yield reissued(sample(form))
        for setup in misalignments(form, LIMIT.offset)[:1]:
            yield limited(replace(setup, name="alignment comes before the page"))
    if operation == "CAS":
        yield limited(outside.varied("a mismatch faults too", compare=1))
    if operation == "DMA":
        edge = LIMIT.offset - LINE
        for name, source, target in (("source", edge + 1, DATA), ("target", DATA, edge + 1),
                                     ("source first", edge + 8, edge + 16)):
            yield limited(replace(copying(form, f"{name} crosses the end", source, target),
                                  fault="data-page"))
        yield limited(copying(form, "target ends where memory does", DATA, edge))
    yield from operands.missing_sources(sample(form))


def conditional_store_points(subject: Subject) -> None:
    form, setup = subject.form, subject.sample
    again = [op(form.mnemonic, data=ZERO, base=A0, dst=A7)]
    successes = [replace(setup, name=f"after LR.{letter} at {distance}", closing=again,
                         registers={X3: Ram(DATA + distance)},
                         opening=[op(f"LR.{letter}", base=X3, dst=ZERO)])
                 for letter, distance in (("B", 63), ("H", 0), ("W", 32), ("D", 56))]
    subject.point("SUCCESS", "execution", "stores once after any LR in the same 64-byte line",
                  cases_of([*values(form), *successes, *orderings(setup)]))
    alone = replace(setup, name="no reservation", opening=(), registers={})
    misses = [alone, *reservations(alone)[1:], alone.varied("misaligned", base=Ram(DATA + 1)),
              with_reservation(alone.varied("", base=0xFFFF_0000_DEAD_BEE1), "no memory there",
                               SPARE_LINE)]
    subject.point("MISS", "boundary", "without its line gives 1, touches no memory and ends any "
                  "reservation", cases_of(misses), [operands.through_queues(alone)])


def load_reserved_points(subject: Subject) -> None:
    form, setup = subject.form, subject.sample
    lines = [replace(tested, name=tested.name.replace("with", "is"), opening=())
             for tested in reservations(setup)]
    moved = with_reservation(setup, "replaces an older reservation", SPARE_LINE)
    subject.point("RESERVE", "execution", "loads its value and reserves that 64-byte line only",
                  cases_of([*values(form), *orderings(setup), moved, *lines]))
    subject.point("ALIASES", "boundary", "ignores its second source field and takes queue operands",
                  cases_of(setup.varied(f"ignored field {code}", ignored=code)
                           for code in range(1, 32)),
                  operands.aliasing(setup), [operands.through_queues(lines[0])])


def dma_points(subject: Subject) -> None:
    form, setup = subject.form, subject.sample
    crooked = copying(form, "at any alignment", DATA + 3, DATA + 0x105)
    lines = [with_reservation(crooked, f"with line {line} reserved", DATA + LINE * line + 4)
             for line in (3, 4, 5, 6)]
    subject.point("COPY", "execution", "copies 64 bytes, and ends a reservation on any line that "
                  "it writes", cases_of([setup, crooked, *lines]))
    overlaps = [copying(form, f"target {distance:+}", DATA, DATA + distance)
                for distance in (1, 8, 63, 0, -1, -8, -63)]
    subject.point("OVERLAP", "boundary", "reads all 64 bytes before it writes any",
                  cases_of(overlaps), [operands.through_queues(
                      with_reservation(overlaps[1], "another line reserved", SPARE_LINE))])


def vectors_of(form: Form) -> Iterator[Vector]:
    operation, setup = form.operation, sample(form)
    flags = [{name: bit for name, bit in zip(("aq", "rl", "far"), bits) if name in form.pieces}
             for bits in ((1, 0, 1), (0, 1, 0))]
    subject = Subject(form, setup, [setup.varied("first word", **flags[0]),
                                    setup.varied("second word", **flags[1])])
    subject.point("PRECISE", "fault", "traps before it changes memory, a register or a queue",
                  faults(form))
    special = {"SC": conditional_store_points, "LR": load_reserved_points, "DMA": dma_points}
    if operation in special:
        special[operation](subject)
        return subject.finished()
    effects = cases_of([*values(form), *orderings(setup), *reservations(setup)])
    if operation == "CAS":
        subject.point("MATCH", "execution", "stores when the element matches and gives the old one",
                      effects)
        miss = next(mismatches(form))
        subject.point("MISMATCH", "boundary", "only reads when the element differs",
                      cases_of([*mismatches(form), reservations(miss)[0]]),
                      [operands.through_queues(miss)])
        return subject.finished()
    if form.destinations:
        subject.point("RESULT", "execution", "updates one element and gives its old value", effects)
    else:
        subject.point("STORE", "execution", "updates one element and writes no register", effects, [
            setup.attempt(before=operands.MARK_QUEUES, after=operands.READ_NEWEST).watching(
                range(SP, X3 + 1)).case("nothing is pushed")])
    subject.point("ALIASES" if operation == "SWAP" else "FORMS", "boundary",
                  "takes queue operands and leaves another line reserved", operands.aliasing(setup),
                  [operands.through_queues(reservations(setup)[2])])
    return subject.finished()


def vectors() -> Iterator[Vector]:
    for form in family("AMO"):
        yield from vectors_of(form)
