"""The SYS forms, and the system registers."""

from collections.abc import Sequence

from generators.isa.forms import Fields, Form
from generators.isa.system_registers import (ARGUMENT_VALID, CLOCKS, EOIEI, IPENDING, REGISTERS,
                                             TIMER_TIMECMP, TOPEI, TRAPNO, TRAPNO_BITS)

from .arithmetic import signed
from .blocks import has_target, kind_of, require
from .state import ACQUIRE, ATOMIC, DR, FAR, KINDS, RELEASE, TRANSFERS, Block, State, Trap
from .traps import resume

ILLEGAL = "illegal-instruction"


def read_register(machine: State, address: int) -> int:
    """Time counts steps, as in the ASL."""
    register, bank = REGISTERS[address], address & 0xF000
    if register.index in (IPENDING, TOPEI):
        timer = 3 if bank else 1
        is_due = 0 < machine.system.get(bank | TIMER_TIMECMP, 0) <= machine.time
        return is_due << timer if register.index == IPENDING else is_due * timer
    return machine.time if register.index in CLOCKS else machine.system.get(address,
                                                                            register.at_reset)


def write_register(machine: State, address: int, value: int) -> None:
    if address & 0xFFF == EOIEI:
        status = address & 0xF000 | TRAPNO
        machine.system[status] = machine.system.get(status, 0) % ARGUMENT_VALID
    else:
        machine.system[address] = value & TRAPNO_BITS if address & 0xFFF == TRAPNO else value


def transfer_register(machine: State, address: int, reads: bool, value: int | None) -> int:
    register = REGISTERS.get(address)
    require(register and (register.index < 0xF00 or not machine.ring)
            and register.readable >= reads and register.writable >= (value is not None), ILLEGAL)
    old = read_register(machine, address)
    if value is not None:
        write_register(machine, address, value)
    return old


def block_word(machine: State, block: Block, identifier: int) -> int:
    if identifier == 0:
        return block.start
    branches = has_target(machine, block)
    require(identifier == 2 or identifier == 1 and branches)
    if identifier == 1:
        return block.known_target
    control = KINDS[kind_of(machine, block)] | branches * (
        TRANSFERS.index(block.transfer) << 4 | block.taken << 7)
    return control + sum(1 << place for place, attribute in enumerate(
        (ATOMIC, ACQUIRE, RELEASE, FAR, DR), 8) if (block.header.catr or 0) & attribute)


def permitted_requests(ring: int) -> tuple[int, ...]:
    return () if ring == 0 else (0, 2) if ring == 1 else (0, 1, 2)


def request_service(machine: State, block: Block, request: int) -> None:
    require(request in permitted_requests(machine.ring), ILLEGAL)
    block.is_closed = True
    raise Trap("service-request", cause=request, ring=request % 2, resumes_at=machine.next_tpc)


def system_operation(form: Form, fields: Fields, machine: State) -> Sequence[int]:
    """Cache maintenance, BSE and the waits do nothing that one core can see."""
    name, value, block = form.operation, machine.registers[fields.get("left", 0)], machine.block
    assert block, "placement is checked first"
    if form.group == "SSR":
        return [transfer_register(machine, fields["imm"], name != "SSRSET",
                                  value if "left" in fields else None)]
    if name == "LSRGET":
        return [block_word(machine, block, fields["imm"])]
    if name == "ACRC":
        request_service(machine, block, fields["imm"])
    elif name == "ACRE":
        resume(machine)
    elif form.group == "FENCE":
        machine.reserved_line = None
    elif name == "EBREAK":
        raise Trap("software-breakpoint", cause=fields["imm"])
    elif name == "ASSERT":
        require(value, "assert")
    elif form.group == "TLB":
        require(not machine.ring and not (name == "TLB.IA" and value >> 16), ILLEGAL)
        if signed(value, 48) != signed(value):
            raise Trap("data-page", value)
    return []
