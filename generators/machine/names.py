"""The machine's state by the names of docs/state.md, but for memory and tiles."""

from generators.isa.forms import MASKS, SOURCE_NAMES, T1, U1
from generators.isa.system_registers import CORE_STATE

from .blocks import kind_of
from .state import (ACQUIRE, ATOMIC, DR, EMPTY, FAR, KINDS, RELEASE, TRANSFERS, TRAP, Block, Header,
                    State)
from .system import read_register, write_register

SELECTORS = {**{name: number for number, name in enumerate(SOURCE_NAMES)},
             **{f"r{number}": number for number in range(T1)}}
ATTRIBUTES = {"trap": TRAP, "atomic": ATOMIC, "acquire": ACQUIRE, "release": RELEASE, "far": FAR,
              "dr": DR}


def header_state(header: Header, group: str, member: str, index: int) -> int:
    if group == "header":
        return {"selector": header.selector, "type": header.type}[member]
    if group == "dim":
        value = header.dimensions[index]
        return value is not None if member == "present" else value or 0
    if group in ("iot", "ios"):
        bindings = header.local if group == "iot" else header.shared
        return len(bindings) if member == "count" or not bindings else int(
            MASKS[bindings[0]["mask"]], 2)
    if group == "hint":
        return header.has_hint
    if group == "catr":
        return header.catr is not None if member == "present" else bool(
            (header.catr or 0) & ATTRIBUTES[member])
    fields = {"datr": header.datr, "fpatr": header.fpatr, "ior": header.ior}[group]
    if not fields or member == "present":
        return 3 if member == "pad" else bool(fields)
    return fields[{"source": ("gpr", "gpr2", "gpr3")[index], "destination": "gpr_dst"}.get(
        member, member)]


def block_state(machine: State, block: Block, member: str) -> int:
    if member == "kind":
        return KINDS[kind_of(machine, block)]
    return {"active": 1, "body": block.in_body, "transfer": TRANSFERS.index(block.transfer),
            "taken": block.taken, "start": block.start, "target": block.target or 0}[member]


def read(machine: State, name: str, index: int) -> int:
    if name in SELECTORS:
        return max(machine.registers[SELECTORS[name]], 0)
    if name == "sysreg":
        return read_register(machine, index)
    plain = {"tpc": machine.tpc, "trap.argument": machine.trap_argument, "acr": machine.ring,
             "return_address": machine.return_address,
             "reservation.valid": machine.reserved_line is not None}
    if name in plain:
        return plain[name]
    (group, _, member), block = name.partition("."), machine.block
    if group == "queue":
        return machine.registers[(T1 if member == "t.valid" else U1) + index] != EMPTY
    if group.startswith("pe"):
        return machine.gpr_of(int(group[2:]), SELECTORS[member])
    if group == "block":
        return block_state(machine, block, member) if block else 0
    return header_state(block.header if block else Header(), group, member, index)


def write(machine: State, name: str, index: int, value: int) -> None:
    if name in SELECTORS:
        machine.registers[SELECTORS[name]] = value if SELECTORS[name] else 0
    elif name == "tpc":
        machine.tpc = value
    elif name == "memory.limit":
        machine.memory_limit = value
    elif name == "sysreg":
        write_register(machine, index, value)
    elif name == "acr":
        machine.system[CORE_STATE] += value - machine.ring
    else:
        machine.other_gprs[int(name[2]), SELECTORS[name[4:]]] = value
