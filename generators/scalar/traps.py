"""Instructions that enter and leave traps, seen by real handlers."""

from collections.abc import Iterable, Iterator

from generators.cases.reasons import CONTEXT_LAYOUT, CONTROL, ILLEGAL
from generators.cases.script import STOP, SYS, Action
from generators.common import Case
from generators.isa.forms import (A6, A7, FORMS, S2, S3, S4, S5, T1, TO_T, TO_U, X3, Instruction,
                                  move, op)
from generators.isa.system_registers import CORE_STATE, EBARG_TPC, EVBASE, TRAPARG0, TRAPNO
from generators.machine.system import permitted_requests

from . import operands
from .agu import RESUME
from .commands import block_start, control_attributes
from .program import Program, Ram
from .setup import Setup
from .transfers import read, write

SERVICE, BAD_CONTEXT = "service-request", "execution-state"
ACRE = FORMS["ACRE"]


def read_status(ring: int = 0) -> list[Instruction]:
    return [read(ring << 12 | TRAPNO, S2), read(ring << 12 | TRAPARG0, S3)]


def read_ring(register: int) -> list[Instruction]:
    """What ACRE leaves in the other bits of CORE_STATE depends on the profile."""
    return [read(CORE_STATE, register), op("ANDI", left=register, imm=15, dst=register)]


def reported(setup: Setup) -> Case:
    """Ring 0's handler reads the trap's status and returns to the instruction."""
    program = setup.program().handled().do(SYS)
    program.trap(setup.instruction(), setup.fault)
    return program.do(SYS, *read_status(), RESUME[1]).case(setup.name)


def requesting(ring: int, request: int) -> Program:
    fault = SERVICE if request in permitted_requests(ring) else ILLEGAL
    return Program().handled(ring).do(SYS).trap(op("ACRC", imm=request), fault)


def requests(rings: Iterable[int], codes: Iterable[int] = range(16)) -> Iterator[Case]:
    """Which handler runs, and in which ring."""
    for ring in rings:
        for request in codes:
            yield requesting(ring, request).do(SYS, *read_ring(S4)).case(
                f"request {request} from ring {ring}")


def served() -> Iterator[Case]:
    for ring, request in ((1, 0), (1, 2), (2, 0), (2, 2), (15, 2), (2, 1), (15, 1)):
        program = requesting(ring, request).do(SYS, *read_ring(S4))
        if request != 1:
            program.do(*read_status())
        program.do(RESUME[1], STOP, SYS, *read_ring(S5))
        yield program.case(f"request {request} from ring {ring} is served")
    # Only ring 0 can read what ring 1 was told.
    program = requesting(2, 1).do(SYS).trap(op("ACRC", imm=0), SERVICE)
    yield program.do(SYS, *read_status(1)).case("ring 1's status of request 1")


def after_request() -> Iterator[Case]:
    def returned() -> Program:
        return requesting(2, 1).do(*RESUME)

    refused: dict[str, Action] = {
        "ACRC": op("ACRC", imm=1), "an ALU form": op("C.MOVI", imm=1, dst=A7),
        "a header command": control_attributes("atomic")}
    for name, action in refused.items():
        yield returned().trap(action, CONTROL).case(f"{name} traps")
    for name, ending in (("BSTOP", STOP), ("BSTART", block_start("STD"))):
        yield returned().do(ending, op("C.MOVI", imm=1, dst=A7)).case(f"{name} ends the block")


def recovered(code: int, raw: bool = False) -> Program:
    """The handler disturbs the queues; ACRE brings them back."""
    program = Program().handled(2).do(SYS, *operands.MARK_QUEUES)
    program.trap(op("ACRC", imm=0), SERVICE).do(
        SYS, op("C.MOVI", imm=1, dst=TO_T), op("C.MOVI", imm=2, dst=TO_U),
        Instruction(ACRE, {"imm": code}, raw), STOP)
    return program.do(*operands.READ_NEWEST, SYS, *read_ring(S4))


def recoveries(codes: Iterable[int]) -> Iterator[Case]:
    for code in codes:
        yield recovered(code).case(f"type {code} restores ring and queues")
        program = requesting(1, 0).do(SYS, op("C.MOVI", imm=1, dst=TO_T),
                                      op("ACRE", imm=code), STOP)
        yield program.trap(move(T1, A7), ILLEGAL).case(f"type {code} restores an empty T")


def in_handler() -> Program:
    return Program().handled().do(SYS).trap(
        op("EBREAK", imm=3), "software-breakpoint").do(SYS)


def missing_contexts() -> Iterator[Case]:
    for code in (0, 1):
        yield reported(Setup(f"type {code}", ACRE, {"imm": code}, fault=BAD_CONTEXT))
    program = requesting(2, 0).do(*RESUME, SYS)
    yield program.trap(op("ACRE"), BAD_CONTEXT).case("the ring has had no trap")
    program = Program().handled(2).do(SYS).trap(op("ACRC", imm=0), SERVICE)
    program.do(*RESUME, SYS, write(0, CORE_STATE))
    yield program.trap(op("ACRE"), BAD_CONTEXT).case("a context serves once")


def odd_contexts() -> Iterator[Case]:
    for code in (0, 1):
        program = in_handler().do(write(A6, EBARG_TPC))
        program.registers[A6] = Ram(0x1801)
        yield program.trap(op("ACRE", imm=code), BAD_CONTEXT).bounded(CONTEXT_LAYOUT).case(
            f"type {code} with an odd saved TPC")


def failed_commits() -> Iterator[Case]:
    program = in_handler().do(write(X3, EVBASE), SYS, control_attributes("dr"))
    program.registers[X3] = Ram(0x2800)
    yield program.trap(op("ACRE"), CONTROL).case("its block cannot commit")
