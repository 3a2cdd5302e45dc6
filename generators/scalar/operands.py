"""Cases that any form with register operands needs, each made from one setup of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from generators.cases.reasons import ILLEGAL
from generators.cases.script import SYS, Action
from generators.common import Case, raw_word
from generators.isa.forms import (A0, A1, A4, DISCARDS, QUEUE_SOURCES, S0, S1, S2, S3, S4, S5, S6,
                                  S7, S8, SOURCE_NAMES, T1, T2, T4, TO_T, TO_U, U1, U2, U4, X0, X3,
                                  ZERO, Form, form_of, move, op)
from generators.isa.system_registers import EVBASE

from .program import Program, Ram
from .setup import USUAL_REGISTERS, Setup

QUEUES = {"t": TO_T, "u": TO_U}
STRIDE = 16
# Each entry of the two queues gets its own multiple of STRIDE added to s8.
FILL_QUEUES = [op("ADDI", left=S8, imm=STRIDE * (selector - T1),
                  dst=TO_T if selector < U1 else TO_U) for selector in reversed(QUEUE_SOURCES)]
MARK_QUEUES = [op("C.MOVI", imm=5, dst=TO_T), op("C.MOVI", imm=7, dst=TO_U)]
READ_NEWEST = [move(T1, S0), move(U1, S1)]


def some(choices: Sequence[int], count: int, form: Form, salt: int = 0) -> list[int]:
    """Evenly spaced choices. Neighbouring forms and fields get different ones."""
    stride = len(choices) // count
    return list(choices[(sum(form.mnemonic.encode()) + salt) % stride::stride])


def from_queue(setup: Setup, source: str, selector: int, **chosen: int) -> Program:
    """With both queues full. Their oldest entries then show that nothing was consumed."""
    pushes = setup.form.implied.get("dst") == TO_T
    after = [move(T4, S0), move(U4, S1), *([move(T1, S7)] if pushes else [])]
    entry = selector - T1 - (selector < U1 and bool(setup.implied_push))
    program = setup.attempt({source: selector, **chosen}, FILL_QUEUES, after)
    program.registers[S8] = setup.operands[source] + -STRIDE * entry
    return program


def queue_sources(setup: Setup, selectors: Sequence[int] | None = None,
                  per_source: int = 4) -> Iterator[Case]:
    for number, source in enumerate(setup.form.sources):
        for selector in selectors or some(QUEUE_SOURCES, per_source, setup.form, number):
            if selector != T1 or not setup.implied_push:
                yield from_queue(setup, source, selector).case(
                    f"{source} from {SOURCE_NAMES[selector]}")


def queue_destinations(setup: Setup, queues: str = "tu") -> Iterator[Case]:
    for destination in setup.form.destinations:
        for queue in queues:
            after = [*READ_NEWEST, move(T2 if queue == "t" else U2, S2)]
            yield setup.attempt({destination: QUEUES[queue]}, MARK_QUEUES, after).case(
                f"{destination} to {queue}")


def discards(setup: Setup, codes: Sequence[int] | None = None) -> Iterator[Case]:
    for number, destination in enumerate(setup.form.destinations):
        for code in [ZERO, *(codes or some(DISCARDS, 2, setup.form, number))]:
            # A careless decoder would drop one of the code's two high bits.
            program = setup.attempt({destination: code}, MARK_QUEUES, READ_NEWEST)
            yield program.watching([ZERO, *range(8, 14), *range(16, 22)]).case(
                f"{destination} discarded by code {code}")


def shared_registers(setup: Setup) -> Iterator[Case]:
    form = setup.form
    for destination in form.destinations:
        for source in form.sources:
            yield setup.attempt({destination: USUAL_REGISTERS[source]}).case(
                f"{destination} over {source}")
    data = [name for name in form.sources if not isinstance(setup.operands[name], Ram)]
    for first, second in combinations(data, 2):
        yield setup.attempt({second: USUAL_REGISTERS[first]}).case(f"{second} is {first}")
    for source in data:
        zero = replace(setup, fault="assert") if form.mnemonic == "ASSERT" else setup
        yield zero.attempt({source: ZERO}).case(f"{source} from zero")


def results_over_sources(setup: Setup) -> Iterator[Case]:
    if len(setup.form.destinations) == 2:
        yield setup.attempt({"dst": A0, "dst2": A1}).case("both results over the sources")


def destination_order(setup: Setup) -> Iterator[Case]:
    """The second of two results is written last."""
    if len(setup.form.destinations) == 2:
        yield setup.attempt({"dst2": A4}).case("both results to one register")
        for queue, after in (("t", (T1, T2)), ("u", (U1, U2))):
            both = dict.fromkeys(setup.form.destinations, QUEUES[queue])
            yield setup.attempt(both, after=[move(after[0], S0), move(after[1], S1)]).case(
                f"both results to {queue}")


def through_queues(setup: Setup, results: str = "u") -> Case:
    """Every source comes from a queue, and each result goes to the queue that `results` names."""
    form = setup.form
    entries = {"t": len(setup.implied_push), "u": 0}
    chosen: dict[str, int] = {}
    before: list[Action] = []
    for number, source in enumerate(form.sources):
        queue = "u" if setup.implied_push else "tu"[number % 2]
        chosen[source] = (T1 if queue == "t" else U1) + entries[queue]
        before.insert(0, move(USUAL_REGISTERS[source], QUEUES[queue]))
        entries[queue] += 1
    for destination, queue in zip(form.destinations, results * 2):
        chosen[destination] = QUEUES[queue]
        entries[queue] += 1
    entries["t"] += form.implied.get("dst") == TO_T
    live = [*range(T1, U1)[:entries["t"]], *QUEUE_SOURCES[4:][:entries["u"]]]
    program = setup.attempt(chosen, before, list(map(move, live, range(S0, S8))))
    program.registers.update({USUAL_REGISTERS[name]: setup.operands[name] for name in form.sources})
    return program.case(f"{setup.name} through queues" + f" to {results}" * bool(form.destinations))


def aliasing(setup: Setup, per_source: int = 4) -> Iterator[Case]:
    yield from shared_registers(setup)
    yield from destination_order(setup)
    yield from queue_sources(setup, per_source=per_source)
    yield from queue_destinations(setup)
    yield from discards(setup)
    if setup.form.sources or setup.implied_push:
        yield through_queues(setup, "t")


def missing_sources(setup: Setup, selectors: Sequence[int] | None = None) -> Iterator[Case]:
    """Each source names the first entry past the end of a queue."""
    form, failing = setup.form, replace(setup, fault=ILLEGAL)
    for number, source in enumerate(form.sources):
        for selector in selectors or some(QUEUE_SOURCES, 2, form, 3 * number):
            own, other = (TO_T, TO_U) if selector < U1 else (TO_U, TO_T)
            depth = (selector - T1) % 4 - (own == TO_T and bool(setup.implied_push))
            pushes = [op("C.MOVI", imm=8, dst=own if push < depth else other) for push in range(4)]
            if depth >= 0:
                yield failing.attempt({source: selector}, pushes).case(
                    f"{source} from an empty {SOURCE_NAMES[selector]}")
    if setup.implied_push:
        program = setup.program().do(*setup.opening, op("C.MOVI", imm=8, dst=TO_U))
        if form.family != "BRU":
            yield program.trap(setup.instruction(), ILLEGAL).case("empty t#1")
        else:
            program.do(setup.varied("", imm=0).instruction(), move(T1, S7))
            yield program.case("empty t#1")


def trap_keeps_queues(setup: Setup) -> Iterator[Case]:
    """A handler sees that an instruction with a missing source pushed nothing."""
    form = setup.form
    chosen = {**dict.fromkeys(form.sources[-1:], U2), **dict.fromkeys(form.destinations, TO_T)}
    marks = MARK_QUEUES if form.sources else MARK_QUEUES[1:]
    program = setup.program(chosen).handled().do(*marks)
    program.trap(setup.instruction(chosen), ILLEGAL)
    if form.sources:
        yield program.do(*READ_NEWEST).case("the queues are unchanged")
    else:
        program.registers[X3] = Ram(0x2800)
        program.do(SYS, op("SSRSET", left=X3, imm=EVBASE))
        yield program.trap(move(T1, S0), ILLEGAL).case("T stays empty")


def encodings(setups: Sequence[Setup]) -> Iterator[Case]:
    """Two raw words, which between them show each bit of a register field as 0 and as 1."""
    assignments = ((S0, S3, S8, 7, S2, S7), (X0, S6, S1, S5, S7, S2))
    for setup, registers in zip(setups, assignments, strict=True):
        form = setup.form
        chosen = dict([*zip(form.sources, registers), *zip(form.destinations, registers[4:])])
        after = [move(T1, S4)] if form.implied.get("dst") == TO_T else []
        yield setup.attempt(chosen, after=after, raw=True).bounded(setup.bound).case(setup.name)
    if not form.destinations and (form.family == "SYS" or form.operation == "PREFETCH"):
        yield from refused_words(setups[0])


def refused_words(setup: Setup) -> Iterator[Case]:
    """Only its traps tell a form that has no effect from a word that a core skips."""
    for source in setup.form.sources:
        yield replace(setup, fault=ILLEGAL).attempt({source: U4}, raw=True).case(
            f"the {source} field names an empty entry")
    if not setup.form.sources:
        yield replace(setup, opening=(), fault="bundle-control").attempt(raw=True).case(
            "the word outside a block")


def reserved_values(setup: Setup) -> Iterator[Case]:
    for name, assigned in setup.form.assigned.items():
        for value in setup.form.values(name):
            if value not in assigned:
                yield replace(setup.varied(f"reserved {name} {value}", **{name: value}),
                              fault=ILLEGAL).case()


def wrong_fixed_bits(setup: Setup) -> Iterator[Case]:
    """Each fixed bit above the major opcode whose inversion gives no other form."""
    form, word = setup.form, setup.instruction().word
    places = {2: range(6, 16), 4: range(7, 32), 6: [*range(4, 16), *range(23, 48)]}[form.length]
    for place in places:
        wrong = word ^ 1 << place
        if form.mask >> place & 1 and not form_of(wrong, form.length):
            program = setup.program().do(*setup.opening, *setup.implied_push)
            yield program.trap(raw_word(wrong, form.length), ILLEGAL).case(
                f"bit {place} inverted")
