"""Starting a block, filling its header, and committing it."""

from dataclasses import replace

from generators.isa.forms import Fields, Form
from generators.isa.syntax import NAMES
from generators.isa.tile_operations import TILE

from .arithmetic import ONES
from .state import ATOMIC, DR, TRAP, Block, Header, Routine, State, Trap

NO_HEADER, TRACE_HEADER = Header(), Header(has_hint=True)


def check_target(target: int) -> None:
    if target & 1:
        raise Trap("instruction-pc", target)


def commit(machine: State, following: int) -> int:
    """Ends the open block, and gives the address that it goes on at."""
    block = machine.block
    if not block:
        raise Trap("bundle-control")
    target = block.known_target if block.taken and block.transfer != "FALL" else following & ONES
    check_target(target)
    attributes = block.header.catr or 0
    if attributes & DR and kind_of(machine, block) not in ("VEC", "TLSU"):
        raise Trap("bundle-control")
    if block.header.operation:
        machine.tiles.commit(machine, block.header)
    machine.block = None
    if attributes & TRAP:
        raise Trap("bundle-post-commit", target, resumes_at=target)
    return target


def kind_of(machine: State, block: Block) -> str:
    is_move = block.header.operation and TILE[block.header.operation].moves
    return "TLSU" if is_move and machine.takes("moves-are-tlsu") else block.kind


def has_target(machine: State, block: Block) -> bool:
    return block.kind in ("STD", "FP") and kind_of(machine, block) != "TLSU"


def stays_on_path(machine: State) -> bool:
    """Commits the open block, if there is one, and tells whether it falls to this instruction."""
    target = commit(machine, machine.tpc) if machine.block else machine.tpc
    if target == machine.tpc:
        return True
    machine.next_tpc = target
    return False


def open_block(machine: State, block: Block) -> bool:
    if not stays_on_path(machine) and machine.takes("start-takes-branch"):
        return False
    machine.block, machine.next_tpc = block, block.following
    return True


def inherited_target(machine: State) -> int | None:
    if machine.block and has_target(machine, machine.block):
        return machine.block.target
    if not machine.takes("indirect-starts-alone"):
        raise Trap("bundle-control")
    return None


def start(form: Form, fields: Fields) -> Routine:
    kind = form.kind
    header = TRACE_HEADER if form.variant == "TRACE" else NO_HEADER
    transfer = NAMES["transfer"][fields["transfer"]] if "transfer" in fields else form.transfer
    distance = 2 * fields["imm"] if "imm" in fields else form.length
    taken = transfer != "COND" and kind != "SYS"

    def routine(machine: State) -> None:
        address = machine.tpc
        target: int | None = address + distance & ONES
        if transfer == "RET":
            target = machine.return_target()
        elif transfer in ("IND", "ICALL"):
            target = inherited_target(machine)
        check_target(target or 0)
        block = Block(kind, transfer, address, machine.next_tpc, 0 if kind == "SYS" else target,
                      taken, header)
        if open_block(machine, block) and "link" in fields:
            machine.link(address + 2 + 2 * fields["link"])

    return routine


def tile_start(form: Form, fields: Fields) -> Routine:
    """The kinds of GMOV and TMOV are the ASL's. kind_of has the other reading."""
    operation = (NAMES["selector"].get(fields["selector"]) if "selector" in fields
                 else form.operation)
    header = Header(operation, fields.get("selector", form.match >> 20), fields["type"])

    def routine(machine: State) -> None:
        if not operation:
            raise Trap("illegal-instruction")
        following = machine.next_tpc
        open_block(machine,
                   Block(form.kind, "FALL", machine.tpc, following, following, True, header))

    return routine


def stop(machine: State) -> None:
    machine.next_tpc = commit(machine, machine.next_tpc)


def require(is_legal: object, fault: str = "bundle-control") -> None:
    if not is_legal:
        raise Trap(fault)


def control_attributes(machine: State, block: Block, fields: Fields) -> Header:
    require(block.header.catr is None)
    if fields["attributes"] & ATOMIC:
        block.checkpoint = (list(machine.registers), dict(machine.system),
                            dict(machine.memory.doublewords))
    return replace(block.header, catr=fields["attributes"] | fields["dr"] * DR)


def has_operands(header: Header) -> bool:
    return bool(header.ior or header.local or header.shared)


def data_attributes(machine: State, block: Block, fields: Fields) -> Header:
    require(not block.header.datr)
    require(not has_operands(block.header) or machine.takes("late-datr-accepted"))
    return replace(block.header, datr=fields)


def post_processing(machine: State, block: Block, fields: Fields) -> Header:
    require(block.kind == "CUBE" and not block.header.fpatr and not has_operands(block.header))
    row, group = fields["row_max"], fields["group_max"]
    require(row >= fields["row_max_init"] and group == bool(fields["group_n"])
            and row + group >= fields["max_abs"], "tile-legality")
    return replace(block.header, fpatr=fields)


def dimension(machine: State, block: Block, fields: Fields) -> Header:
    values = list(block.header.dimensions)
    require(values[fields["dimension"]] is None)
    values[fields["dimension"]] = machine.registers[fields.get("gpr", 0)] + fields["imm"] & 0xFFFF
    return replace(block.header, dimensions=tuple(values))


def hint(machine: State, block: Block, fields: Fields) -> Header:
    require(not block.header.has_hint)
    return replace(block.header, has_hint=True)


def scalar_binding(machine: State, block: Block, fields: Fields) -> Header:
    require(not block.header.ior)
    return replace(block.header, ior=fields)


def shared_binding(machine: State, block: Block, fields: Fields) -> Header:
    earlier = block.header.shared
    require(all(other["mask"] == fields["mask"] for other in (*block.header.local, *earlier)),
            "tile-legality")
    require(len(earlier) < 4 and all(other["shared"] != fields["shared"] for other in earlier))
    return replace(block.header, shared=(*earlier, fields))


def local_binding(machine: State, block: Block, fields: Fields) -> Header:
    earlier, operation = block.header.local, block.header.operation
    require(not any(other["final"] for other in earlier))
    require(all(other["mask"] == fields["mask"] for other in earlier)
            and not ("hand" in fields and operation and TILE[operation].to_shared)
            and (len(earlier) < 4 or len(earlier) < 16 and machine.takes("sixteen-bindings")),
            "tile-legality")
    return replace(block.header, local=(*earlier, fields))


LATCHES = {"B.CATR": control_attributes, "B.DATR": data_attributes, "B.FPATR": post_processing,
           "B.DIM": dimension, "B.HINT": hint, "B.IOR": scalar_binding,
           "B.IOS": shared_binding, "B.IOT": local_binding}


def header_command(form: Form, fields: Fields) -> Routine:
    latch, is_idle = LATCHES[form.operation], fields.get("mask") == 0
    operands = {**fields, "dimension": int(form.variant)} if form.mnemonic == "B.DIM" else fields

    def routine(machine: State) -> None:
        block = machine.block
        if not block or block.in_body:
            require(is_idle)
        elif is_idle:
            block.header = replace(block.header, has_idle_binding=True)
        else:
            block.header = latch(machine, block, operands)

    return routine
