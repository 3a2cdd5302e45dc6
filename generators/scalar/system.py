"""The SYS forms, but for SETC.TGT and LSRGET."""

from collections.abc import Iterator
from dataclasses import replace

from generators.cases.reasons import CONTROL, ILLEGAL
from generators.cases.script import STD, STOP, SYS
from generators.common import Case, Vector
from generators.isa.forms import A6, A7, QUEUE_SOURCES, Form, family
from generators.isa.system_registers import GLOBAL_PTR, REGISTERS, THREAD_PTR, TIME

from . import amo, operands, transfers, traps
from .block_target import destination_points
from .bru import misplaced
from .commands import CONDITIONAL_BLOCK, block_start
from .points import Subject
from .program import Ram
from .setup import UNTOUCHED, Setup, cases_of
from .transfers import in_ring

IN_SYSTEM_BLOCKS = [form for form in family("SYS") if form.operation not in ("SETC.TGT", "LSRGET")]
BREAKPOINT = "software-breakpoint"
LINE_DATA = {0x440: 0x0123456789ABCDEF, 0x478: UNTOUCHED}


def is_transfer(form: Form) -> bool:
    return form.group == "SSR"


def sample(form: Form) -> Setup:
    if is_transfer(form):
        return transfers.stored(form)
    setup = Setup("plain", form, {}, opening=[SYS])
    if form.operation == "ACRC":
        return replace(in_ring(setup.varied("request 2", imm=2), 2), fault=traps.SERVICE)
    if form.operation in ("ACRE", "EBREAK"):
        return replace(setup, fault=traps.BAD_CONTEXT if form.operation == "ACRE" else BREAKPOINT)
    if form.group == "FENCE":
        return replace(setup, registers={A6: Ram(amo.SPARE_LINE), A7: UNTOUCHED},
                       opening=[amo.RESERVE, SYS], closing=[STD, amo.TEST_RESERVATION])
    if not form.sources:
        return setup
    if form.by_address:
        return setup.varied("plain", left=Ram(0x440))
    return setup.varied("plain", left=0x1240)


def words(form: Form) -> list[Setup]:
    setups = [sample(form)] * 2
    if is_transfer(form):
        addresses = {2: (0, 1), 4: (0xFB6, 0xF49), 6: (0x5FB6, 0xAF49)}[form.length]
        setups = [transfers.stored(form, address) for address in addresses]
    elif form.operation != "ACRC":
        numbers = [name for name in form.pieces if name not in form.sources]
        setups = [setup.varied("", **{name: which if form.operation == "ACRE" else
                                      form.patterns(name)[which] for name in numbers})
                  for which, setup in enumerate(setups)]
    else:
        setups[1] = setups[1].varied("", imm=1)
    return [replace(setup, name=name) for setup, name in zip(setups, ("first word", "second word"))]


def placement(setup: Setup) -> Iterator[Case]:
    yield from misplaced(replace(setup, registers={}), {
        "outside a block": [], "in a standard block": [CONDITIONAL_BLOCK],
        "in an FP block": [block_start("FP")], "after the block has ended": [SYS, STOP]})
    if setup.form.mnemonic in ("ACRE", "C.SSRGET"):
        yield replace(setup.varied("placement comes before a reserved value", imm=2), opening=(),
                      fault=CONTROL).case()


def operand_limits(form: Form) -> Iterator[Setup]:
    """What a maintenance operation or a request takes, and what it refuses."""
    setup, fault = sample(form), None
    good, bad = [0, 1, 1 << 63, -1], []
    if form.operation == "TLB.IA":
        good, bad, fault = [0, 0xFFFF], [0x10000, 1 << 32, 1 << 63, -1], ILLEGAL
    elif form.group == "TLB":
        good = [0, (1 << 47) - 1, -1 << 47, -1]
        bad, fault = [1 << 47, 1 << 48, (-1 << 47) - 1, 1 << 63, (1 << 63) - 1], "data-page"
    elif form.operation == "ASSERT":
        good, bad, fault = [1, 1 << 32, 1 << 63, -1], [0], "assert"
    for operand in good + bad if form.sources else ():
        yield replace(setup.varied(f"operand {operand:#x}", left=operand),
                      fault=fault if operand in bad else None)


def rings(form: Form) -> Iterator[Setup]:
    fault = ILLEGAL if form.group == "TLB" else None
    for ring in (1, 2, 15):
        yield replace(in_ring(sample(form), ring), fault=fault)
    if fault and form.sources:
        yield replace(in_ring(sample(form).varied("a bad operand", left=1 << 63), 1), fault=fault)


def quiet_effects(form: Form) -> Iterator[Case]:
    """The form retires, and changes nothing that software can see."""
    setup = replace(sample(form), memory=LINE_DATA)
    yield setup.attempt(before=operands.MARK_QUEUES, after=operands.READ_NEWEST).watching(
        range(1, 24)).case("no register, queue or memory changes")
    yield replace(setup, name="a reservation stays", registers={A6: Ram(0x440), A7: UNTOUCHED},
                  opening=[amo.RESERVE, SYS], closing=[STD, amo.TEST_RESERVATION]).case()
    yield from cases_of(limit for limit in operand_limits(form) if not limit.fault)
    if form.group != "TLB":
        yield from cases_of(rings(form))


def fences(form: Form, masks: list[tuple[int, int]]) -> list[Case]:
    return cases_of(sample(form).varied(f"masks {before} and {after}", before=before, after=after)
                    for before, after in masks)


def breakpoints(form: Form, tags: range) -> list[Case]:
    return [traps.reported(sample(form).varied(f"cause {tag}", imm=tag)) for tag in tags]


def transfer_points(subject: Subject) -> list[tuple[str, str, str, list[Case]]]:
    form = subject.form
    if form.length == 2:
        return [
            ("EXEC", "execution", "0 pushes THREAD_PTR",
             [transfers.pushed_after(form, THREAD_PTR)]),
            ("GLOBAL", "execution", "1 pushes GLOBAL_PTR",
             [transfers.pushed_after(form, GLOBAL_PTR)]),
            ("TIME", "execution", "16 pushes a time that never runs backwards",
             [transfers.open_value(form, REGISTERS[TIME])]),
            ("RSVD", "fault", "traps on any identifier but 0, 1 and 16",
             list(operands.reserved_values(subject.sample)))]
    if transfers.reads(form):
        destination_points(subject)
    addresses = [0, 1, 0x25, 0xF05] + [0x1F10, 0xFF06] * (form.length == 6)
    return [
        ("EXEC", "execution", "moves all 64 bits of a system register",
         cases_of(transfers.stored(form, address) for address in addresses)),
        ("ACCESS", "fault", "traps on a register that does not allow the access",
         list(transfers.wrong_direction(form))),
        ("UNKNOWN", "fault", "traps on an address that names no register",
         list(transfers.unknown(form))),
        ("RING", "fault", "reaches the context registers from ring 0 only",
         [*transfers.outer_rings(form), *transfers.refused_transfers(form)])]


def own_points(subject: Subject) -> list[tuple[str, str, str, list[Case]]]:
    form, name = subject.form, subject.form.operation
    if is_transfer(form):
        return transfer_points(subject)
    if name == "ACRC":
        return [
            ("EXEC", "execution", "enters the handler that its request selects, and resumes after "
             "itself", list(traps.served())),
            ("REQUEST", "fault", "traps as illegal on a request above 2",
             list(traps.requests([2], range(3, 16)))),
            ("RING0", "fault", "is illegal in ring 0", list(traps.requests([0]))),
            ("RING1", "fault", "takes only requests 0 and 2 in ring 1", list(traps.requests([1]))),
            ("TERMINAL", "state-transition", "is the last instruction of its block",
             list(traps.after_request()))]
    if name == "ACRE":
        return [
            ("EXEC", "execution", "0 restores the saved context", list(traps.recoveries([0]))),
            ("ALIAS", "execution", "1 does what ACRE 0 does", list(traps.recoveries([1]))),
            ("MISSING", "fault", "traps without a saved context", list(traps.missing_contexts())),
            ("CONTEXT", "fault", "traps on a malformed context", list(traps.odd_contexts())),
            ("COMMIT", "fault", "restores nothing if its block cannot commit",
             list(traps.failed_commits())),
            ("RSVD", "fault", "traps as illegal on a type above 1, before it looks for a context",
             list(operands.reserved_values(subject.sample)))]
    if name == "EBREAK":
        return [("EXEC", "execution", "traps with its immediate as the cause",
                 breakpoints(form, form.values("imm")[1:])),
                ("ZERO", "boundary", "0 traps too, with cause 0", breakpoints(form, range(1)))]
    if name == "FENCE.I":
        return [("EXEC", "execution", "ends a reservation", [subject.sample.case()])]
    if name == "FENCE.D":
        return [("EXEC", "execution", "ends a reservation", fences(form, [(3, 3), (2, 1), (7, 5)])),
                ("ZERO", "boundary", "is a fence with empty masks too",
                 fences(form, [(0, 0), (0, 1), (1, 0)]))]
    points = [("EXEC", "execution", "retires in a SYS block and changes nothing that software sees",
               list(quiet_effects(form)))]
    refused = [setup for setup in operand_limits(form) if setup.fault]
    if name == "ASSERT":
        points.append(("ZERO", "fault", "traps on zero", [traps.reported(refused[0])]))
    if form.group == "TLB":
        points.append(("RING", "fault", "is illegal outside ring 0", cases_of(rings(form))))
        if refused:
            points.append(("OPERAND", "fault", "traps on an operand out of its range",
                           cases_of(refused)))
    return points


def queue_source(setup: Setup, selectors: range) -> Iterator[Case]:
    yield from operands.queue_sources(setup, selectors)
    yield from operands.missing_sources(setup, selectors)
    refused = [limit for limit in operand_limits(setup.form) if limit.fault]
    for limit in refused[:1]:
        for case in operands.queue_sources(limit, selectors):
            yield replace(case, name=f"refused {case.name}")


def vectors_of(form: Form) -> Iterator[Vector]:
    setup = sample(form)
    subject = Subject(form, setup, words(form))
    for name, kind, summary, cases in own_points(subject):
        subject.point(name, kind, summary, cases, group="SYS")
    subject.point("PLACE", "fault", "traps outside a SYS block", placement(setup), group="SYS")
    for queue, selectors in (("T", QUEUE_SOURCES[:4]), ("U", QUEUE_SOURCES[4:])):
        if form.sources:
            subject.point(f"{queue}SRC", "execution", f"reads {queue} and leaves it in place, and "
                          "traps on an empty entry", queue_source(setup, selectors), group="SYS")
    return subject.finished()


def vectors() -> Iterator[Vector]:
    for form in IN_SYSTEM_BLOCKS:
        yield from vectors_of(form)
