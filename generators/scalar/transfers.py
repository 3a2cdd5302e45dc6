"""Reading, writing and swapping system registers."""

from collections.abc import Iterator
from dataclasses import replace

from generators.cases.reasons import ILLEGAL, SLOW_CLOCK
from generators.cases.script import STD, SYS
from generators.common import Case
from generators.isa.forms import A6, A7, SP, T1, T2, TO_T, ZERO, Form, Instruction, move, op
from generators.isa.system_registers import (CLOCKS, CORE_STATE, ECONFIG, EOIEI, ETEMP, GLOBAL_PTR,
                                             IPENDING, REGISTERS, THREAD_PTR, TIMER_TIMECMP, TOPEI,
                                             TRAPNO, SystemRegister)

from . import operands
from .program import Program
from .setup import Setup

# Both keep ring 0 in CORE_STATE, and as deadlines both are far off.
OLD, NEW = 0x7E5D_3C1B_9A78_5630, 0xC1A2_C3E4_6587_A9C0
UNKNOWN = (0x2, 0x11, 0x1F, 0x28, 0x52, 0xBFF, 0xC01, 0xEFF, 0xF04, 0xF0B, 0xF10, 0xF16, 0xF22,
           0xF32, 0xF3F, 0xF52, 0xF81, 0xF8F, 0xF98, 0xFA2, 0xFAF, 0xFB8, 0xFFF, 0x1000, 0x1020,
           0x1C00, 0x1F0F, 0x1F17, 0x2F10, 0xFF16, 0x10000, 0x10F05, 0x11F10, 0x800F05, 0xFFFFFF)


def read(address: int, destination: int) -> Instruction:
    return op("SSRGET" if address < 0x1000 else "HL.SSRGET", imm=address, dst=destination)


def write(source: int, address: int) -> Instruction:
    return op("SSRSET" if address < 0x1000 else "HL.SSRSET", left=source, imm=address)


def reads(form: Form) -> bool:
    return form.operation != "SSRSET"


def writes(form: Form) -> bool:
    return form.operation != "SSRGET"


def in_ring(setup: Setup, ring: int) -> Setup:
    return replace(setup, name=f"{setup.name} in ring {ring}",
                   registers={**setup.registers, SP: ring},
                   opening=[*setup.opening, write(SP, CORE_STATE)])


def bare(form: Form, name: str, address: int, fault: str | None = None) -> Setup:
    return Setup(name, form, {"imm": address, **({"left": NEW} if writes(form) else {})},
                 opening=[SYS], fault=fault)


def stored(form: Form, address: int = THREAD_PTR) -> Setup:
    """The register holds a known value. Another ring's copy of it is written in between."""
    register = REGISTERS[address]
    other = address ^ 0x1000 << address % 4
    twin = other if other in REGISTERS else ETEMP
    setup = replace(bare(form, register.name, address), registers={A6: OLD},
                    opening=[SYS, write(A6, address)])
    if writes(form):
        return replace(setup, closing=[write(ZERO, twin), read(address, A7)])
    return replace(setup, opening=[*setup.opening, write(ZERO, twin)])


def open_value(form: Form, register: SystemRegister) -> Case:
    """A value that each target chooses: it is pushed, and a clock never runs backwards."""
    reading = op(form.mnemonic, imm=register.address, **dict.fromkeys(form.destinations, TO_T))
    relation = "CMP.GEU" if register.index in CLOCKS else "CMP.EQ"
    comparison = op(relation, left=T1, right=T2, dst=A7)
    return Program().do(SYS, reading, reading, comparison).case(register.name)


def pending(form: Form, register: SystemRegister) -> Case:
    """A deadline long past makes the ring's timer pending. Interrupts are masked first."""
    bank = register.address & 0xF000
    setup = bare(form, register.name, register.address)
    return replace(setup, registers={A6: 1}, bound=SLOW_CLOCK, opening=[
        SYS, write(ZERO, ECONFIG), write(ZERO, bank | ECONFIG),
        write(A6, bank | TIMER_TIMECMP)]).case()


def acknowledged(form: Form, register: SystemRegister) -> Case:
    status = register.address & 0xF000 | TRAPNO
    setup = bare(form, register.name, register.address).varied(register.name, left=7)
    return replace(setup, registers={A6: -1}, opening=[SYS, write(A6, status)],
                   closing=[read(status, A7)]).case()


def is_permitted(form: Form, register: SystemRegister) -> bool:
    return (register.readable or not reads(form)) and (register.writable or not writes(form))


def transfer(form: Form, register: SystemRegister) -> Case:
    if not is_permitted(form, register):
        return bare(form, register.name, register.address, ILLEGAL).case()
    if register.index in (IPENDING, TOPEI):
        return pending(form, register)
    if register.index == EOIEI:
        return acknowledged(form, register)
    if register.writable:
        return stored(form, register.address).case()
    return open_value(form, register)


def reachable(form: Form) -> list[SystemRegister]:
    return [register for register in REGISTERS.values() if register.address in form.values("imm")]


def wrong_direction(form: Form) -> Iterator[Case]:
    for register in reachable(form):
        if register.address < 0x2000 and not is_permitted(form, register):
            yield transfer(form, register)


def unknown(form: Form) -> Iterator[Case]:
    for address in UNKNOWN:
        if address in form.values("imm"):
            yield bare(form, f"address {address:#x}", address, ILLEGAL).case()


def outer_rings(form: Form) -> Iterator[Case]:
    addresses = [address for address in (0xF00, ETEMP, 0xFB7, 0x1F05, 0x1F10, 0x2F05)
                 if address in form.values("imm")]
    for ring in (1, 2, 15):
        for address in addresses:
            refused = bare(form, REGISTERS[address].name, address, ILLEGAL)
            yield in_ring(refused, ring).case()
        allowed = replace(bare(form, "GLOBAL_PTR", GLOBAL_PTR), registers={A6: OLD},
                          opening=[SYS, write(A6, GLOBAL_PTR)],
                          closing=[read(GLOBAL_PTR, A7), STD])
        yield in_ring(allowed, ring).case()


def refused_transfers(form: Form) -> Iterator[Case]:
    """Ring 1 is refused, and asks ring 0 to show that ETEMP and the queues are as they were."""
    setup = bare(form, "", ETEMP)
    chosen = dict.fromkeys(form.destinations, TO_T)
    program = setup.program(chosen).do(SYS, write(A6, ETEMP)).handled(1)
    program.registers[A6] = OLD
    program.do(SYS, *operands.MARK_QUEUES).trap(setup.instruction(chosen), ILLEGAL)
    program.do(SYS, *operands.READ_NEWEST).trap(op("ACRC"), "service-request")
    yield program.do(SYS, read(ETEMP, A7)).case("a refusal changes nothing")


def pushed_after(form: Form, address: int) -> Case:
    setup = stored(form, address)
    return setup.attempt(before=operands.MARK_QUEUES, after=[move(T1, A7), move(T2, SP)]).case(
        setup.name)
