"""What each form does, written from the specification. It shares nothing with the model."""

from collections.abc import Callable

from .arithmetic import Operands, alu_results, atomic_update, holds, modified, signed, unsigned
from .forms import SOURCE_FIELDS, Form, Instruction
from .machine import LINE, Block, Machine, Trap
from .system_registers import (CLOCKS, CORE_STATE, EBARG_TPC, EOIEI, IPENDING, REGISTERS,
                               TIMER_TIMECMP, TOPEI, TRAPNO, TRAPNO_BITS)
from .traits import access_of, assigned_values, atomic_of, condition_of, sets_condition


def offset_of(form: Form, operands: Operands) -> int:
    """An AGU form's distance from its base, in bytes."""
    steps = modified(form, operands["index"], operands) if "index" in operands else operands["imm"]
    return steps << access_of(form).scale


def address_unit(machine: Machine, form: Form, operands: Operands) -> list[int]:
    access = access_of(form)
    base = machine.tpc & -4 if access.pc_relative else operands["base"]
    moved = unsigned(base + offset_of(form, operands))
    first = base if access.post_index else moved
    addresses = [first + element * access.size for element in range(access.elements)]
    for address in addresses:
        machine.check_access(address, access.size, access.size)
    if access.stores:
        for address, source in zip(addresses, ("data", "data2")):
            machine.store(address, access.size, operands[source])
        return [moved]
    view = signed if access.signed else unsigned
    return [view(machine.load(address, access.size), 8 * access.size)
            for address in addresses] + [moved]


def copy_line(machine: Machine, source: int, target: int) -> None:
    machine.check_access(source, LINE, 1)
    machine.check_access(target, LINE, 1)
    for place, byte in enumerate([machine.load(source + place, 1) for place in range(LINE)]):
        machine.store(target + place, 1, byte)


def atomic_unit(machine: Machine, form: Form, operands: Operands) -> list[int]:
    (operation, size), address = atomic_of(form), operands["base"]
    if operation == "DMA":
        copy_line(machine, address, operands["target"])
        return []
    if operation == "SC":
        line, machine.reserved_line = machine.reserved_line, None
        if line != address // LINE:
            return [1]
    machine.check_access(address, size, size)
    old = machine.load(address, size)
    if operation == "LR":
        machine.reserved_line = address // LINE
    elif operation not in ("SC", "CAS"):
        machine.store(address, size, atomic_update(operation, 8 * size, old, operands["data"]))
    elif operation == "SC" or old == unsigned(operands["compare"], 8 * size):
        machine.store(address, size, operands["data"])
    return [0 if operation == "SC" else signed(old, 32) if size == 4 else old]


def block_of(machine: Machine) -> Block:
    assert machine.block, "placement is checked first"
    return machine.block


def branch_unit(machine: Machine, form: Form, operands: Operands) -> list[int]:
    if sets_condition(form):
        block_of(machine).taken, block_of(machine).has_condition = holds(form, operands), True
    elif condition_of(form):
        return [holds(form, operands)]
    elif form.stem == "SETC.TGT":
        block_of(machine).target = operands["left"]
        block_of(machine).has_target |= form.length == 2
    elif form.stem == "ADDTPC":
        return [machine.tpc + 4096 * operands["imm"]]
    elif form.stem == "SETRET":
        machine.return_address = unsigned(machine.tpc + 2 * operands["imm"])
        return [machine.return_address]
    else:
        target = unsigned(operands.get("left", machine.tpc) + 2 * operands["imm"])
        if target % 2:
            raise Trap("instruction-pc", target)
        machine.next_tpc = target
    return []


def transfer_register(machine: Machine, address: int, reads: bool, value: int | None) -> int:
    """Time counts steps here. Cases only compare times, and set deadlines far off or past."""
    register = REGISTERS.get(address)
    if (not register or register.index >= 0xF00 and machine.ring or reads and not register.readable
            or value is not None and not register.writable):
        raise Trap("illegal-instruction")
    bank = address & 0xF000
    timer = 3 if bank else 1
    expired = 0 < machine.system[bank | TIMER_TIMECMP] <= machine.time
    derived = {IPENDING: expired << timer, TOPEI: expired * timer,
               **dict.fromkeys(CLOCKS, machine.time)}
    old = derived.get(register.index, machine.system[address])
    if value is not None and register.index == EOIEI:
        machine.system[bank | TRAPNO] %= 1 << 62
    elif value is not None:
        machine.system[address] = value & TRAPNO_BITS if register.index == TRAPNO else value
    return old


def block_word(block: Block, identifier: int) -> int:
    has_target = block.kind != "SYS"
    if identifier > 2 or identifier == 1 and not has_target:
        raise Trap("bundle-control")
    transfer = ["FALL", "DIRECT", "COND", "CALL", "RET"].index(block.transfer)
    control = ["STD", "FP", "SYS"].index(block.kind) | block.attributes
    control |= (transfer << 4 | block.taken << 7) if has_target else 0
    return (block.start, block.target, control)[identifier]


def permitted_requests(ring: int) -> tuple[int, ...]:
    return () if ring == 0 else (0, 2) if ring == 1 else (0, 1, 2)


def request_service(machine: Machine, request: int) -> None:
    if request not in permitted_requests(machine.ring):
        raise Trap("illegal-instruction")
    block_of(machine).closed = True
    raise Trap("service-request", cause=request, ring=request % 2)


def resume(machine: Machine) -> None:
    tpc = machine.system[machine.ring << 12 | EBARG_TPC]
    if machine.ring not in machine.contexts or tpc % 2:
        raise Trap("execution-state")
    machine.commit()
    saved = machine.contexts.pop(machine.ring)
    machine.block, machine.t, machine.u = saved.block, saved.t, saved.u
    machine.system[CORE_STATE], machine.return_address = saved.core_state, saved.return_address
    machine.next_tpc = tpc


def system_unit(machine: Machine, form: Form, operands: Operands) -> list[int]:
    name, value = form.stem, operands.get("left", 0)
    if name.startswith("SSR"):
        return [transfer_register(machine, operands["imm"], name != "SSRSET", operands.get("left"))]
    if name == "LSRGET":
        return [block_word(block_of(machine), operands["imm"])]
    if name == "ACRC":
        request_service(machine, operands["imm"])
    elif name == "ACRE":
        resume(machine)
    elif name.startswith("FENCE"):
        machine.reserved_line = None
    elif name == "EBREAK":
        raise Trap("software-breakpoint", cause=operands["imm"])
    elif name == "ASSERT" and not value:
        raise Trap("assert")
    elif name.startswith("TLB") and machine.ring or name == "TLB.IA" and value >> 16:
        raise Trap("illegal-instruction")
    elif name in ("TLB.IV", "TLB.IAV") and signed(value, 48) != signed(value):
        raise Trap("data-page", value)
    return []


def is_placed(form: Form, block: Block | None) -> bool:
    if block and block.closed:
        return False
    if sets_condition(form):
        return bool(block and block.transfer == "COND" and not block.has_condition)
    if form.stem == "SETC.TGT":
        return bool(block and block.kind != "SYS" and not (form.length == 2 and block.has_target))
    if form.family == "SYS":
        return bool(block and (block.kind == "SYS" or form.stem == "LSRGET"))
    return True


UNITS: dict[str, Callable[[Machine, Form, Operands], list[int]]] = {
    "AGU": address_unit, "AMO": atomic_unit, "BRU": branch_unit, "SYS": system_unit,
    "ALU": lambda machine, form, operands: alu_results(form, operands)}


def perform(instruction: Instruction, machine: Machine) -> None:
    form, selectors = instruction.form, instruction.operands
    if not is_placed(form, machine.block):
        raise Trap("bundle-control")
    limited = assigned_values(form)
    if limited and selectors[limited[0]] not in limited[1]:
        raise Trap("illegal-instruction")
    if form.mnemonic.startswith("C.CMP") and not machine.t:
        operands = {**selectors, "left": 0}  # the one source whose presence the ASL never checks
    else:
        operands = {name: machine.read(value) if name in SOURCE_FIELDS else value
                    for name, value in selectors.items()}
    unit = branch_unit if form.stem in ("SETRET", "SETC.TGT") else UNITS[form.family]
    for name, result in zip(("dst", "dst2"), unit(machine, form, operands)):
        if name in selectors:
            machine.write(selectors[name], result)
