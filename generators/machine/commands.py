"""The frame, bulk-memory and general-queue commands, and the way to every other command."""

from functools import partial

from generators.isa.forms import A0, DISCARDS, RA, SP, Fields, Form, Instruction

from . import blocks
from .arithmetic import ONES
from .blocks import check_target, require
from .state import GeneralQueue, Progress, Routine, State, Trap

ILLEGAL = "illegal-instruction"
BUSY, MISSING = 1 << 62, 2 << 62


def frame_registers(begin: int, end: int) -> list[int]:
    """R2 follows R23."""
    return [A0 + (begin - A0 + step) % 22 for step in range((end - begin) % 22 + 1)]


def begin_frame(form: Form, fields: Fields, machine: State) -> Progress | None:
    """Moves the stack pointer. The operands are the top of the frame, where FRET.RA goes, and then
    a register and its old value in turn."""
    registers, size = frame_registers(fields["begin"], fields["end"]), 8 * fields["frame"]
    require(size >= 8 * len(registers), ILLEGAL)
    target = machine.return_target() if form.name == "FRET.RA" else 0
    check_target(target)
    if machine.block and machine.takes("frames-commit-block") and not blocks.stays_on_path(machine):
        return None
    pointer = SP if machine.takes("frames-use-r1") else A0
    old = machine.registers[pointer]
    values = [part for number in registers for part in (number, machine.registers[number])]
    machine.write(pointer, old - size if form.name == "FENTRY" else old + size)
    top = old if form.name == "FENTRY" else old + size
    return Progress(form.name, machine.tpc, (top, target, *values))


def resumed(form: Form, machine: State) -> Progress | None:
    """What a trap stopped can go on only at its own address."""
    progress = machine.unfinished.get(form.family)
    require(not progress or (progress.mnemonic, progress.address) == (form.name, machine.tpc),
            ILLEGAL)
    return progress


def frame(form: Form, fields: Fields, machine: State) -> None:
    progress = resumed(form, machine) or begin_frame(form, fields, machine)
    if not progress:
        return
    machine.unfinished[form.family] = progress
    top, target, *values = progress.operands
    for register, value in list(zip(values[::2], values[1::2]))[progress.done:]:
        address = top - 8 * progress.done - 8 & ONES
        machine.check_access(address, 8, 8)
        if form.name == "FENTRY":
            machine.store(address, 8, value)
        else:
            restore(machine, register, machine.memory.load(address, 8), form.name == "FRET.STK")
        progress.done += 1
    del machine.unfinished[form.family]
    if form.returns:
        machine.next_tpc = target if form.name == "FRET.RA" else machine.return_address


def restore(machine: State, register: int, value: int, returns_there: bool) -> None:
    if register == RA:
        check_target(value * returns_there)
        machine.link(value)
    machine.write(register, value)


def copy_memory(form: Form, machine: State, operands: tuple[int, ...]) -> None:
    progress = resumed(form, machine) or Progress(form.name, machine.tpc, operands)
    target, source, length = progress.operands
    require(max(target, source) + length <= ONES and abs(target - source) >= length, ILLEGAL)
    machine.unfinished[form.family] = progress
    while (done := progress.done) < length:
        size = min(8, 1 << (length - done).bit_length() - 1)
        machine.check_access(source + done, size, 1)
        machine.check_access(target + done, size, 1)
        machine.store(target + done, size, machine.memory.load(source + done, size))
        progress.done += size
    del machine.unfinished[form.family]


def bulk(form: Form, fields: Fields, machine: State) -> None:
    target, value, length = (machine.registers[fields[name]] for name in form.pieces)
    if form.name == "MCOPY":
        copy_memory(form, machine, (target, value, length))
    elif length:
        require(length < 64, ILLEGAL)
        machine.check_access(target, length, 1)
        for address in range(target, target + length):
            machine.store(address, 1, value)


def manage_queue(fields: Fields, machine: State, address: int) -> list[int]:
    if fields["initialize"]:
        machine.general_queues[address] = GeneralQueue(machine.read(fields["right"]) & 0x3FF)
    queue = machine.general_queues.get(address)
    if not queue:
        return [BUSY]
    if fields["suspend"] or fields["restore"]:
        queue.is_suspended = bool(fields["suspend"])
    return [8 * queue.capacity if fields["initialize"] else queue.capacity - len(queue.entries)]


def push(fields: Fields, machine: State, address: int) -> list[int]:
    value, queue = machine.read(fields["right"]), machine.general_queues.get(address)
    if not queue:
        return [MISSING]
    room = queue.capacity - len(queue.entries)
    if queue.is_suspended or not room:
        return [BUSY | room]
    queue.entries.insert(0 if fields["head"] else len(queue.entries), value)
    return [room - 1]


def pop(fields: Fields, machine: State, address: int) -> list[int]:
    queue = machine.general_queues.get(address)
    if not queue or not queue.entries:
        return [0, BUSY if queue else MISSING]
    return [queue.entries.pop(0), len(queue.entries)]


def general_queue(form: Form, fields: Fields, machine: State) -> None:
    destinations = [fields[name] for name in form.destinations]
    require(not (fields.get("suspend") and fields["restore"]), ILLEGAL)
    require(set(destinations).isdisjoint(DISCARDS) or machine.takes("queue-result-discarded"),
            ILLEGAL)
    action = {"QMT": manage_queue, "QPUSH": push, "QPOP": pop}[form.operation]
    for selector, value in zip(destinations, action(fields, machine, machine.read(fields["left"]))):
        machine.write(selector, value)


def illegal(machine: State) -> None:
    raise Trap(ILLEGAL)


def effect_of(form: Form, fields: Fields) -> Routine:
    decoding = {"START": blocks.start, "TILE": blocks.tile_start, "HEADER": blocks.header_command}
    if form.family in decoding:
        return decoding[form.family](form, fields)
    if form.family in ("STOP", "RESERVED"):
        return blocks.stop if form.family == "STOP" else illegal
    effect = {"FRAME": frame, "BULK": bulk, "QUEUE": general_queue}[form.family]
    return partial(effect, form, fields)


def command_routine(instruction: Instruction) -> Routine:
    form = instruction.form
    effect = illegal if instruction.is_reserved else effect_of(form, instruction.operands)
    if form.family in ("START", "TILE", "STOP") and form.variant != "TRACE":
        return effect

    def routine(machine: State) -> None:
        if machine.block and machine.block.is_closed:
            require(form.family == "RESERVED" and machine.takes("illegal-first")
                    or form.family == "FRAME" and machine.takes("frames-commit-block"))
        effect(machine)

    return routine
