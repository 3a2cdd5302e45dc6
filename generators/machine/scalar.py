"""The scalar forms. A unit decodes one once, into an operation from state to results."""

from collections.abc import Callable, Sequence
from functools import partial

from generators.isa.forms import SOURCE_FIELDS, T1, Fields, Form, Instruction

from .arithmetic import (ONES, alu_operation, atomic_update, comparison, second_operand, signed,
                         unsigned, view)
from .blocks import check_target, has_target, require
from .floating import floating_operation
from .state import EMPTY, LINE, Block, Routine, State, Trap
from .system import system_operation

Operation = Callable[[State], Sequence[int]]


def arithmetic_unit(form: Form, fields: Fields) -> Operation:
    compute, left = alu_operation(form, fields), fields.get("left", 0)
    right, third = fields.get("right", 0), fields.get("addend", fields.get("predicate", 0))

    def operation(machine: State) -> Sequence[int]:
        registers = machine.registers
        return compute(registers[left], registers[right], registers[third])

    return operation


def address_unit(form: Form, fields: Fields) -> Operation:
    """The results are the loaded values and then the moved base."""
    steps, stores = second_operand(form, fields), form.operation == "STORE"
    size, index = form.size, fields.get("index", 0)
    extended = view(not form.unsigned, 8 * size)
    sources = [fields[name] for name in ("data", "data2") if name in fields]

    def operation(machine: State) -> Sequence[int]:
        registers = machine.registers
        base = machine.tpc & -4 if form.pc_relative else registers[fields["base"]]
        moved = base + (steps(registers[index]) << form.scale) & ONES
        first = base if form.post_index else moved
        addresses = (first, first + size & ONES)[:form.elements]
        for address in addresses:
            machine.check_access(address, size, size)
        if not stores:
            return [extended(machine.memory.load(address, size)) for address in addresses] + [moved]
        for address, source in zip(addresses, sources):
            machine.store(address, size, registers[source])
        return (moved,)

    return operation


def copy_line(machine: State, source: int, target: int) -> None:
    machine.check_access(source, LINE, 1)
    machine.check_access(target, LINE, 1)
    for place, byte in enumerate(machine.memory.read(source, LINE)):
        machine.store(target + place, 1, byte)


def atomic_operation(form: Form, fields: Fields, machine: State) -> Sequence[int]:
    operation, size = form.operation, form.size
    address, data, compare, target = (machine.registers[fields.get(name, 0)]
                                      for name in ("base", "data", "compare", "target"))
    if operation == "DMA":
        copy_line(machine, address, target)
        return []
    if operation == "SC":
        line, machine.reserved_line = machine.reserved_line, None
        if line != address // LINE:
            return [1]
    machine.check_access(address, size, size)
    old = machine.memory.load(address, size)
    if operation == "LR":
        machine.reserved_line = address // LINE
    elif operation not in ("SC", "CAS"):
        machine.store(address, size, atomic_update(form, old, data))
    elif operation == "SC" or old == unsigned(compare, 8 * size):
        machine.store(address, size, data)
    return [0 if operation == "SC" else signed(old, 32) if size == 4 else old]


def comparison_unit(form: Form, fields: Fields) -> Operation:
    holds, left, right = comparison(form, fields), fields["left"], fields.get("right", 0)
    is_setter = form.operation == "SETC"

    def operation(machine: State) -> Sequence[int]:
        truth = holds(max(machine.registers[left], 0), machine.registers[right])
        if is_setter and machine.block:
            machine.block.taken, machine.block.has_condition = truth, True
        return (int(truth),)

    return operation


def branch_operation(form: Form, fields: Fields, machine: State) -> Sequence[int]:
    origin = machine.registers[fields["left"]] if "left" in fields else machine.tpc
    if form.operation == "ADDTPC":
        return [origin + 4096 * fields["imm"]]
    target = origin + 2 * fields.get("imm", 0) & ONES
    if form.operation == "SETRET":
        machine.link(target)
    elif form.operation == "SETC.TGT" and machine.block:
        machine.block.target = target
        machine.block.has_short_target |= form.length == 2
    else:
        check_target(target)
        machine.next_tpc = target
    return [target]


def operation_of(form: Form, fields: Fields) -> Operation:
    if form.relation:
        return comparison_unit(form, fields)
    family = "BRU" if form.operation in ("SETRET", "SETC.TGT") else form.family
    if family in ("ALU", "AGU"):
        return (arithmetic_unit if family == "ALU" else address_unit)(form, fields)
    return partial({"AMO": atomic_operation, "BRU": branch_operation, "FSU": floating_operation,
                    "SYS": system_operation}[family], form, fields)


def placement_of(form: Form) -> Callable[[State, Block], bool] | None:
    """What a form asks of its block, if it needs one."""
    if form.operation == "SETC":
        return lambda _, block: block.transfer == "COND" and not block.has_condition
    if form.operation == "SETC.TGT":
        return lambda machine, block: has_target(machine, block) and not (
            form.length == 2 and block.has_short_target)
    if form.family != "SYS":
        return None
    compiled = form.operation in ("ACRC", "SSRGET", "SSRSET")
    return lambda machine, block: block.kind == "SYS" or form.operation == "LSRGET" or (
        compiled and block.kind == "STD" and machine.takes("system-runs-in-std"))


def scalar_routine(instruction: Instruction) -> Routine:
    form, fields, is_reserved = instruction.form, instruction.operands, instruction.is_reserved
    is_placed, operation = placement_of(form), operation_of(form, fields)
    entries = [fields[name] for name in SOURCE_FIELDS if fields.get(name, 0) >= T1]
    first, second = fields.get("dst"), fields.get("dst2")

    def routine(machine: State) -> None:
        block = machine.block
        if block:
            block.in_body = True
            if block.is_closed:
                raise Trap("bundle-control")
        if is_placed and not (block and is_placed(machine, block)):
            raise Trap("bundle-control")
        if is_reserved:
            raise Trap("illegal-instruction")
        for entry in entries:
            if machine.registers[entry] == EMPTY:
                require(form.may_read_empty and machine.takes("empty-compare-reads-zero"),
                        "illegal-instruction")
        results = operation(machine)
        if first:
            machine.write(first, results[0])
        if second:
            machine.write(second, results[1])

    return routine
