"""Entering a trap, and leaving it by ACRE."""

from copy import copy
from dataclasses import replace

from generators.isa.forms import T1
from generators.isa.system_registers import (ARGUMENT_VALID, CORE_STATE, EBARG0, EBARG_BPC,
                                             EBARG_LB, EBARG_LC, EBARG_LRA, EBARG_T, EBARG_TARGET,
                                             EBARG_TPC, ECSTATE, EVBASE, TRAPARG0, TRAPNO)

from .blocks import commit
from .state import EMPTY, KINDS, TRANSFERS, Block, Context, State, Trap, Unspecified

TRAP_NUMBERS = {
    "execution-state": 0, "illegal-instruction": 4, "bundle-control": 5, "bundle-post-commit": 5,
    "tile-legality": 5, "tile-allocation": 5, "service-request": 6, "instruction-pc": 32,
    "data-alignment": 34, "data-page": 35, "software-breakpoint": 50, "assert": 52}
# The fields of EBARG0, above the ring.
VALID, ACTIVE, IN_BODY, KIND, TRANSFER, TAKEN = (1 << bit for bit in (4, 5, 6, 7, 11, 14))
ECSTATE_IN_BODY = 1 << 4
KIND_NAMES = {code: name for name, code in KINDS.items()}


def roll_back(machine: State) -> bool:
    """Undoes what an atomic block has written, under the reading that asks for it."""
    if not machine.block or not machine.block.checkpoint:
        return False
    registers, system, doublewords = machine.block.checkpoint
    changed = {address for address, value in machine.memory.doublewords.items()
               if value != doublewords.get(address, 0)}
    has_written = changed or (registers, system) != (machine.registers, machine.system)
    if not has_written or not machine.takes("atomic-rolls-back"):
        return False
    machine.registers[:] = registers
    machine.system.clear()
    machine.system.update(system)
    for address in changed:
        machine.store(address, 8, doublewords.get(address, 0))
    return True


def context_registers(machine: State, resumes_at: int) -> dict[int, int]:
    block, control = machine.block, VALID | machine.ring
    if block:
        control |= (ACTIVE | block.in_body * IN_BODY | KINDS[block.kind] * KIND
                    | TRANSFERS.index(block.transfer) * TRANSFER | block.taken * TAKEN)
    in_body = ECSTATE_IN_BODY * bool(control & IN_BODY)
    return {ECSTATE: machine.system[CORE_STATE] & ~ECSTATE_IN_BODY | in_body, EBARG0: control,
            EBARG_BPC: block.start if block else 0, EBARG_TARGET: block and block.target or 0,
            EBARG_TPC: resumes_at, EBARG_LRA: machine.return_address, EBARG_LB: 0, EBARG_LC: 0,
            **{EBARG_T + place: max(entry, 0)
               for place, entry in enumerate(machine.registers[T1:])}}


def enter_trap(machine: State, trap: Trap) -> None:
    source, is_rolled_back = machine.ring, roll_back(machine)
    ring = min(source, 1) if trap.ring is None else trap.ring
    machine.trap_argument = machine.tpc if trap.argument is None else trap.argument
    saved = context_registers(machine, machine.tpc if trap.resumes_at is None else trap.resumes_at)
    saved[TRAPNO] = ARGUMENT_VALID | trap.cause << 24 | TRAP_NUMBERS[trap.fault]
    saved[TRAPARG0] = machine.trap_argument
    machine.system.update({ring << 12 | index: value for index, value in saved.items()})
    if not (trap.keeps_context and ring == source and ring in machine.contexts):
        machine.contexts[ring] = Context(
            copy(machine.block), machine.registers[T1:],
            {family: copy(progress) for family, progress in machine.unfinished.items()},
            is_rolled_back)
    if machine.block and machine.takes("trap-suspends-block"):
        machine.block = None
    if "FRAME" in machine.unfinished and machine.takes("trap-suspends-frame"):
        del machine.unfinished["FRAME"]
    machine.system[CORE_STATE] += ring - source
    machine.next_tpc = machine.system.get(ring << 12 | EVBASE) or machine.trap_argument


def is_recoverable(saved: dict[int, int]) -> bool:
    control = saved[EBARG0]
    return bool(control & VALID and control < 2 * TAKEN and control // KIND % 16 in KIND_NAMES
                and control // TRANSFER % 8 < len(TRANSFERS)
                and control & (ACTIVE | IN_BODY) != IN_BODY and (control ^ saved[ECSTATE]) & 15 == 0
                and (saved[EBARG_BPC] | saved[EBARG_TPC]) & 1 == 0)


def restored_block(hidden: Block | None, saved: dict[int, int]) -> Block | None:
    """The handler may have edited the part of it that the EBARG registers show."""
    control = saved[EBARG0]
    if not control & ACTIVE:
        return None
    block = hidden or Block("STD", "FALL", 0, 0, 0, False)
    return replace(block, kind=KIND_NAMES[control // KIND % 16], start=saved[EBARG_BPC],
                   transfer=TRANSFERS[control // TRANSFER % 8], taken=bool(control & TAKEN),
                   target=saved[EBARG_TARGET] or block.target and 0,
                   in_body=bool(control & IN_BODY))


def resume(machine: State) -> None:
    ring = machine.ring
    saved = {index: machine.system.get(ring << 12 | index, 0)
             for index in (ECSTATE, *range(EBARG0, EBARG_LB))}
    try:
        if ring not in machine.contexts or not is_recoverable(saved):
            raise Trap("execution-state")
        commit(machine, machine.block.following if machine.block else 0)
    except Trap as trap:
        raise replace(trap, keeps_context=True)
    context = machine.contexts.pop(ring)
    if context.is_rolled_back:
        raise Unspecified("Nothing says where a block goes on once its writes are undone.")
    machine.block, machine.unfinished = restored_block(context.block, saved), context.unfinished
    machine.registers[T1:] = [EMPTY if entry == EMPTY else saved[EBARG_T + place]
                              for place, entry in enumerate(context.queue_entries)]
    machine.system[CORE_STATE], machine.return_address = saved[ECSTATE], saved[EBARG_LRA]
    machine.system[ring << 12 | EBARG0] &= ~VALID
    machine.next_tpc = saved[EBARG_TPC]
