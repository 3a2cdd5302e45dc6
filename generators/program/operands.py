"""The classes of instruction that give a register its value, and the operands that take one.

A producer writes {to} and a consumer reads {of}. The consumer chooses the value, which is in a0 and
moves by a1 in each pass, and a stale one in a5 that would give another result."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from generators.cases.script import SYS, memory
from generators.common import Value, ram

from .loop import FIRST, PASSES, SCRATCH, SECOND, STACK, STALE, STEP, TABLE, State

FRAME = "no block"  # a frame command may end the block that it stands in


@dataclass(frozen=True)
class Producer:
    """It owns a2, a3 and s2. `prepare` makes its operands from a0, so that none is the result."""

    name: str
    text: str
    prepare: str = ""
    state: State = field(default_factory=dict)
    block: str | None = None
    gives_a0: bool = True
    reaches_queues: bool = True


@dataclass(frozen=True)
class Consumer:
    """It owns a6 and s3, and leaves its result in a4 or in memory once `finish` has run."""

    name: str
    text: str
    state: State
    prepare: str = ""
    finish: str = ""
    block: str | None = None
    takes_any_value: bool = False
    reaches_queues: bool = True
    register: str = "a7"


def table(address: int, values: Sequence[Value]) -> State:
    return {memory(64, address): list(values)}


IN_MEMORY = "sdi a0, [s2, 0]"
AT_SCRATCH: State = {"s2": ram(SCRATCH)}
MAIN_PRODUCERS = [
    Producer("ADD", "add a2, a3, ->{to}", "sub a0, a3, ->a2", {"a3": SECOND}),
    Producer("MUL", "mul a2, a3, ->{to}", "sub zero, a0, ->a2", {"a3": -1}),
    Producer("DIVU", "divu a2, a3, ->{to}", "slli a0, 2, ->a2", {"a3": 4}),
    Producer("LDI", "ldi [s2, 0], ->{to}", f"{IN_MEMORY}; sdi zero, [s2, 8]", AT_SCRATCH),
    Producer("SSRGET", "ssrget 0, ->{to}", "ssrset a0, 0", block=SYS)]
OTHER_PRODUCERS = [
    Producer("CSEL", "csel a3, a2, a3, ->{to}", "addi a0, 0, ->a2", {"a3": SECOND}),
    Producer("C.MOVR", "c.movr a2, ->{to}", "addi a0, 0, ->a2"),
    Producer("REMU", "remu a2, a3, ->{to}", "add a0, a3, ->a2", {"a3": 3 << 61}),
    Producer("LD", "ld [s2, a3<<3], ->{to}", "sdi a0, [s2, 16]", {**AT_SCRATCH, "a3": 2}),
    Producer("LR.D", "lr.d [s2], ->{to}", IN_MEMORY, AT_SCRATCH),
    Producer("HL.SSRGET", "hl.ssrget 1, ->{to}", "ssrset a0, 1", block=SYS),
    Producer("FEXIT", "FEXIT [{to} ~ {to}], sp!, 8", f"{IN_MEMORY}; addi s2, 0, ->sp", AT_SCRATCH,
             FRAME, reaches_queues=False),
    Producer("HL.LDIP first", "hl.ldip [s2, 0], ->{to}, a2", IN_MEMORY, AT_SCRATCH),
    Producer("HL.LDIP second", "hl.ldip [s2, -8], ->a2, {to}", IN_MEMORY, AT_SCRATCH),
    Producer("HL.REMU second", "hl.remu a2, a3, ->a2, {to}", "slli a0, 2, ->a2", {"a3": 4}),
    Producer("SWAPD", "swapd [s2], a3, ->{to}", IN_MEMORY, {**AT_SCRATCH, "a3": SECOND}),
    *(Producer(name, text, prepare, AT_SCRATCH, gives_a0=False) for name, text, prepare in (
        ("LUI", "lui -0x12345, ->{to}", ""), ("C.MOVI", "c.movi -7, ->{to}", ""),
        ("ADDW", "addw a0, a0, ->{to}", ""), ("CMP.LTU", "cmp.ltu zero, a0, ->{to}", ""),
        ("LBI", "lbi [s2, 1], ->{to}", IN_MEMORY),
        ("LHI", "lhi [s2, 2], ->{to}", IN_MEMORY),
        ("LWUI", "lwui [s2, 4], ->{to}", IN_MEMORY),
        ("SC.D", "sc.d a0, [s2], ->{to}", "lr.d [s2], ->a2"),
        ("LSRGET", "lsrget 2, ->{to}", ""), ("FDIV", "fdiv.fd a0, a1, ->{to}", ""),
        ("FADD", "fadd.fd a0, a1, ->{to}", "")))]
QUEUE_PRODUCER = Producer("HL.QPOP", "hl.qpop s2, ->{to}, a2",
                          "hl.qmt.i s2, a3, ->a2; hl.qpush s2, a0, ->a2", {**AT_SCRATCH, "a3": 2})
# These give an address.
ADDRESS_PRODUCERS = [
    Producer("ADDTPC", "addtpc 1, ->{to}", gives_a0=False),
    Producer("HL.LDI.PO base", "hl.ldi.po [s2, 24], ->a2, {to}", "", AT_SCRATCH, gives_a0=False),
    Producer("HL.SDI.PR base", "hl.sdi.pr a0, [s2, 24], ->{to}", "", AT_SCRATCH, gives_a0=False)]

DATA: State = {"a0": FIRST, "a1": STEP, "a5": STALE, "a6": SECOND}
ENTRIES = table(TABLE, [FIRST + STEP * entry for entry in range(PASSES + 2)])
ADDRESS: State = {"a0": ram(TABLE), "a1": 8, "a5": ram(TABLE), "a6": SECOND, **ENTRIES}
INDEX: State = {"a0": 0, "a1": 1, "a5": 0, "a6": SECOND, "s3": ram(TABLE), **ENTRIES}
TARGET: State = {"a0": "<right>", "a1": 0, "a5": "<wrong>"}
KEPT: State = {**DATA, "s3": ram(TABLE)}
BRANCH, JUMP = "BSTART.STD COND, <right>", "BSTART.STD DIRECT, <wrong>"
PATHS = "wrong: BSTART.STD FALL; addi a4, 0x100, ->a4; right: BSTART.STD FALL; addi a4, 1, ->a4"
READ_BACK, NEXT_ENTRY = "ldi [s3, 0], ->a4", "addi s3, 8, ->s3"


def computing(name: str, text: str, **state: Value) -> Consumer:
    return Consumer(name, f"{text}, ->a4", {**DATA, **state}, takes_any_value=not state)


def storing(name: str, text: str, prepare: str = "") -> Consumer:
    return Consumer(name, text, KEPT, f"{NEXT_ENTRY}; {prepare}", takes_any_value=True)


MAIN_CONSUMERS = [
    computing("SUB left", "sub {of}, a6"), computing("SUB right", "sub a6, {of}"),
    computing("MUL left", "mul {of}, a6"), storing("SDI data", "sdi {of}, [s3, 0]"),
    Consumer("LDI base", "ldi [{of}, 0], ->a4", ADDRESS),
    Consumer("SDI base", "sdi a6, [{of}, 0]", ADDRESS),
    Consumer("SETC.EQ left", "setc.eq {of}, a0", DATA, finish=PATHS, block=BRANCH),
    Consumer("JR", "jr {of}, 0", TARGET, finish=PATHS)]
OTHER_CONSUMERS = [
    computing("ADDI", "addi {of}, 5"), computing("SLLI", "slli {of}, 3"),
    computing("C.MOVR", "c.movr {of}"), computing("ADD both", "add {of}, {of}"),
    computing("MUL right", "mul a6, {of}"), computing("DIVU left", "divu {of}, a6", a6=3),
    computing("DIVU right", "divu a6, {of}", a6=-1),
    computing("REMU right", "remu a6, {of}"), computing("CMP.LTU left", "cmp.ltu {of}, a5"),
    computing("CMP.LTU right", "cmp.ltu a6, {of}", a5=0, a6=1),
    computing("CSEL predicate", "csel {of}, a0, a6", a5=0),
    computing("CSEL left", "csel a6, {of}, a6"), computing("CSEL right", "csel zero, a6, {of}"),
    Consumer("LD base", "ld [{of}, zero], ->a4", ADDRESS),
    Consumer("LD index", "ld [s3, {of}<<3], ->a4", INDEX),
    Consumer("SD base", "sd a6, [{of}, zero<<3]", ADDRESS),
    Consumer("SD index", "sd a6, [s3, {of}<<3]", INDEX),
    storing("SD data", "sd {of}, [s3, zero<<3]"), storing("SBI data", "sbi {of}, [s3, 3]"),
    Consumer("LR.D base", "lr.d [{of}], ->a4", ADDRESS),
    storing("SC.D data", "sc.d {of}, [s3], ->a4", "lr.d [s3], ->a4"),
    Consumer("SC.D base", "sc.d a6, [{of}], ->a4", ADDRESS, "lr.d [a0], ->a4"),
    Consumer("SETC.NE right", "setc.ne a0, {of}", DATA, finish=PATHS, block=BRANCH),
    Consumer("SETC.LTU left", "setc.ltu {of}, a5", DATA, finish=PATHS, block=BRANCH),
    Consumer("SETC.TGT", "setc.tgt {of}", TARGET, finish=PATHS, block=JUMP),
    Consumer("C.SETC.TGT", "c.setc.tgt {of}", TARGET, finish=PATHS, block=JUMP),
    Consumer("SSRSET", "ssrset {of}, 0xf05", DATA, finish="ssrget 0xf05, ->a4", block=SYS),
    Consumer("FENTRY saved", "FENTRY [{of} ~ {of}], sp!, 8", {**DATA, "sp": ram(STACK)},
             reaches_queues=False),
    Consumer("FENTRY sp", "FENTRY [a6 ~ a6], sp!, 8", ADDRESS, reaches_queues=False, register="sp"),
    Consumer("FEXIT sp", "FEXIT [a4 ~ a4], sp!, 8", ADDRESS, reaches_queues=False, register="sp")]
COPY: State = {**ADDRESS, "a6": 8, "s3": ram(TABLE + 8 * PASSES + 8)}
LENGTH: State = {**INDEX, "a6": ram(TABLE + 16)}
FILL: State = {**KEPT, "a6": 5}
FURTHER_CONSUMERS = [
    computing("MADD addend", "madd a6, a6, {of}"), computing("FADD left", "fadd.fd {of}, a1"),
    computing("FMADD addend", "fmadd.fd a1, a6, {of}"),
    storing("HL.SDIP first", "hl.sdip {of}, a6, [s3, 0]", NEXT_ENTRY),
    storing("HL.SDIP second", "hl.sdip a6, {of}, [s3, 0]", NEXT_ENTRY),
    Consumer("HL.LDI.PO base", "hl.ldi.po [{of}, 8], ->a4, s3", ADDRESS),
    storing("LD.ADD data", "ld.add [s3], {of}, ->a4"),
    Consumer("LD.ADD base", "ld.add [{of}], a6, ->a4", ADDRESS),
    storing("CASD compare", "casd [s3], {of}, a6, ->a4", "sdi a0, [s3, 0]"),
    storing("CASD data", "casd [s3], zero, {of}, ->a4"),
    Consumer("HL.QPUSH", "hl.qpush s3, {of}, ->a4", {**KEPT, "a6": 2}, "hl.qmt.i s3, a6, ->a4",
             "hl.qpop s3, ->a4, zero"),
    *(Consumer(name, text, state, finish=READ_BACK, reaches_queues=False) for name, text, state in (
        ("MCOPY target", "MCOPY [{of}, s3, a6]", COPY), ("MCOPY source", "MCOPY [s3, {of}, a6]",
                                                         COPY),
        ("MCOPY length", "MCOPY [s3, a6, {of}]", LENGTH),
        ("MSET value", "MSET [s3, {of}, a6]", FILL)))]
