"""The forms that write and read the block's own words: SETC.TGT, C.SETC.TGT and LSRGET."""

from collections.abc import Iterator
from dataclasses import replace

from generators.cases.reasons import CONTEXT_LAYOUT, CONTROL, ILLEGAL
from generators.cases.script import STD, STOP, SYS, Action
from generators.common import Case, Vector
from generators.isa.forms import (A0, A1, A6, A7, DISCARDS, FORMS, QUEUE_SOURCES, S0, T1, T2, TO_T,
                                  U4, X3, ZERO, Form, move, op)
from generators.isa.system_registers import EBARG_TPC

from . import operands
from .agu import RESUME
from .bru import misplaced
from .commands import CONDITIONAL_BLOCK, DIRECT_BLOCK, block_start, control_attributes
from .points import Subject
from .program import Program, Ram
from .setup import Setup, cases_of

TARGET = Ram(0x1A40)
READ_TARGET = op("LSRGET", imm=1, dst=A7)


def sample(form: Form) -> Setup:
    if form.operation == "LSRGET":
        return Setup("plain", form, {"imm": 0}, opening=[DIRECT_BLOCK])
    return Setup("plain", form, {"left": TARGET}, opening=[DIRECT_BLOCK], closing=[STD])


def words(form: Form) -> list[Setup]:
    fields = [{"imm": 1}, {"imm": 2}] if form.operation == "LSRGET" else [{}, {}]
    return [sample(form).varied("first word", **fields[0]),
            sample(form).varied("second word", **fields[1])]


def retargets(form: Form, kind: str) -> list[Setup]:
    condition = block_start(kind, "COND", 0x300)
    openings: dict[str, list[Action]] = {
        "DIRECT": [block_start(kind, "DIRECT", 0x300)], "FALL": [block_start(kind)],
        "COND not taken": [condition], "COND taken": [condition, op("C.SETC.EQ")]}
    return [replace(sample(form), name=f"{kind} {name}", opening=opening,
                    closing=[move(ZERO, A0), READ_TARGET, STOP])
            for name, opening in openings.items()]


def target_placement(form: Form) -> Iterator[Case]:
    return misplaced(sample(form), {"outside a block": [], "in a SYS block": [SYS],
                                    "after the block has ended": [block_start("STD"), STOP]})


def odd_targets(form: Form) -> Iterator[Case]:
    odd = sample(form).varied("", left=TARGET + 1)
    yield odd.program().do(DIRECT_BLOCK, odd.instruction(), READ_TARGET).trap(
        STOP, "instruction-pc").case("the commit traps")
    yield replace(odd, name="a commit that does not take it", opening=[CONDITIONAL_BLOCK]).case()


def in_sequence(first: str, second: str, fault: str | None, source: int = A1) -> Program:
    program = Program({A0: TARGET, A1: TARGET + 0x20}).do(DIRECT_BLOCK, op(first, left=A0))
    return program.trap(op(second, left=source), fault)


def compressed_points(subject: Subject) -> None:
    form, setup, name = subject.form, subject.sample, subject.form.mnemonic
    subject.point("ABS", "execution", "copies a register to the block's target, there and then",
                  cases_of(retargets(form, "STD") + retargets(form, "FP")))
    later_push = setup.attempt({"left": T1}, [move(A6, TO_T)],
                               [op("C.MOVI", imm=4, dst=TO_T), move(T2, S0)])
    later_push.registers[A6] = TARGET
    subject.point("REL", "execution", "copies a queue entry and leaves it in place",
                  operands.queue_sources(setup, QUEUE_SOURCES), [later_push.case("a later push")])
    subject.point("TARGET", "fault", "takes an odd target, which traps only at the commit",
                  odd_targets(form))
    kept = setup.program().handled().do(DIRECT_BLOCK, setup.instruction())
    subject.point("DUP", "fault", "is allowed once in a block", [
        in_sequence(name, name, CONTROL).case("a second one"),
        in_sequence(name, name, CONTROL, U4).case("a second one with a missing source"),
        in_sequence("SETC.TGT", name, None).do(STOP).case("SETC.TGT does not count"),
        in_sequence(name, "SETC.TGT", None).do(STOP).case("SETC.TGT may follow"),
        setup.program().do(block_start("STD"), setup.instruction(), STOP, DIRECT_BLOCK,
                           setup.instruction(), STOP).case("once in each block"),
        kept.trap(op(name, left=ZERO), CONTROL).do(STD).case(
            "the first target stands")])
    skipped = setup.program().handled().do(DIRECT_BLOCK)
    skipped.trap(op(name, left=T1), ILLEGAL).do(
        SYS, op("SSRGET", imm=EBARG_TPC, dst=X3), op("ADDI", left=X3, imm=2, dst=X3),
        op("SSRSET", left=X3, imm=EBARG_TPC), RESUME[1], move(A0, TO_T), op(name, left=T1), STOP)
    subject.point("READY", "fault", "with a missing source traps, and the block still takes one",
                  operands.missing_sources(setup, QUEUE_SOURCES),
                  [skipped.bounded(CONTEXT_LAYOUT).case("after the handler skips it")])


def set_target_points(subject: Subject) -> None:
    form, setup = subject.form, subject.sample
    twice = in_sequence("SETC.TGT", "SETC.TGT", None).do(STOP).case("the last one wins")
    kept = setup.program().handled().do(DIRECT_BLOCK).trap(
        op("SETC.TGT", left=T1), ILLEGAL).do(STD)
    for name, kind, summary, cases in (
            ("EXEC", "execution", "replaces the target of a standard block",
             [*cases_of(retargets(form, "STD")), twice, *odd_targets(form)]),
            ("FLOAT", "execution", "replaces the target of an FP block",
             cases_of(retargets(form, "FP"))),
            ("PLACE", "fault", "needs a standard or FP block", list(target_placement(form))),
            ("SYSTEM", "fault", "traps in a SYS block, which has no target",
             [replace(setup, opening=[SYS], fault=CONTROL).case()]),
            ("SOURCE", "fault", "traps on an empty queue entry and leaves the target alone",
             [*operands.missing_sources(setup, QUEUE_SOURCES),
              kept.case("the target stands")]),
            ("TSRC", "execution", "reads T and leaves it in place",
             list(operands.queue_sources(setup, QUEUE_SOURCES[:4]))),
            ("USRC", "execution", "reads U and leaves it in place",
             list(operands.queue_sources(setup, QUEUE_SOURCES[4:])))):
        subject.point(name, kind, summary, cases, group="SYS")


def block_reads(identifier: int, with_system: bool = True) -> Iterator[Setup]:
    setup = sample(FORMS["LSRGET"]).varied("", imm=identifier)
    for kind in ("STD", "FP"):
        for transfer, distance in (("FALL", 0), ("DIRECT", 0x300), ("COND", 0x5A4)):
            yield replace(setup, name=f"{kind} {transfer}",
                          opening=[block_start(kind, transfer, distance)])
    yield replace(setup, name="STD RET",
                  opening=[op("SETRET", imm=0x90), block_start("STD", "RET")])
    if with_system:
        yield replace(setup, name="SYS", opening=[SYS])


def destination_points(subject: Subject) -> None:
    setup = subject.sample
    subject.point("TDST", "execution", "pushes to T", operands.queue_destinations(setup, "t"),
                  group="SYS")
    subject.point("UDST", "execution", "pushes to U", operands.queue_destinations(setup, "u"),
                  group="SYS")
    subject.point("DISCARD", "execution", "writes nothing on destinations 0 and 24 to 29",
                  operands.discards(setup, DISCARDS), group="SYS")


def local_read_points(subject: Subject) -> None:
    setup = subject.sample
    control = setup.varied("", imm=2)
    headers = [replace(control, name=" ".join(names), opening=[
        CONDITIONAL_BLOCK, control_attributes(*names), op("C.SETC.EQ")],
        closing=[STD] * ("atomic" in names))
        for names in (["atomic"], ["aq"], ["rl"], ["far"], ["dr"], ["atomic", "aqrl", "far"])]
    refused = replace(setup, fault=CONTROL)
    for name, kind, summary, setups in (
            ("EXEC", "execution", "0 gives the address of the block's start", block_reads(0)),
            ("BPCN", "execution", "1 gives the block's target", block_reads(1, with_system=False)),
            ("CONTROL", "execution", "2 gives the block's kind, transfer, condition and attributes",
             [*block_reads(2), *headers]),
            ("APPLICABLE", "fault", "1 traps in a SYS block, which has no target",
             [replace(refused.varied("in a SYS block", imm=1), opening=[SYS])]),
            ("RSVD", "fault", "traps on an identifier above 2",
             [refused.varied(f"identifier {imm}", imm=imm)
              for imm in (3, *(1 << bit for bit in range(2, 12)), 0xFFF)])):
        subject.point(name, kind, summary, cases_of(setups), group="SYS")
    subject.point("PLACE", "fault", "traps outside a block", misplaced(setup, {
        "outside a block": [], "after the block has ended": [SYS, STOP]}), group="SYS")
    destination_points(subject)


def vectors() -> Iterator[Vector]:
    for name, add_points in (("C.SETC.TGT", compressed_points), ("SETC.TGT", set_target_points),
                             ("LSRGET", local_read_points)):
        form = FORMS[name]
        subject = Subject(form, sample(form), words(form))
        add_points(subject)
        yield from subject.finished(faults=() if name == "LSRGET" else target_placement(form))
