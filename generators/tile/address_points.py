"""Every bit of a base, a stride and an offset, and the values at their edges."""

from collections.abc import Iterator
from dataclasses import replace

from generators.cases.reasons import MISALIGNED
from generators.cases.script import memory
from generators.common import Case, Vector, ram
from generators.common.identifiers import dashed
from generators.isa.tile_operations import TILE
from generators.machine.tile.block import Attributes, Block, Local, Shared, bind
from generators.machine.tile.data import Tile, integer, wrap

from .builder import Program
from .call import Pointer, Stage, succeeds
from .indexed_points import INDEXED, lanes_at
from .points import own

FAR = 0x80100  # clear of the memory that an image keeps for itself
RAM_BITS = 26
ROWS = Tile("U32", [[0x11223344, 0x55667788], [0x99aabbcc, 0xddeeff01]])
KINDS = ("Local", "CUBE", "Shared")


def _transfer(program: Program, operation: str, kind: str, tile: Tile, base: str,
              stride: int) -> Block:
    """A TLOAD or TSTORE of the tile at the given rows. For a store, the tile is loaded first."""
    tile = replace(tile, layout="CUBE_N8") if kind == "CUBE" else tile
    loading = program.loading_shared(tile, 1) if kind == "Shared" else replace(
        program.loading(tile), bindings=bind([], [(program.hand(), tile.capacity)]))
    registers = [program.register(base), program.register(stride)]
    if operation == "TLOAD":
        return replace(loading, registers=registers)
    program.commit(loading)
    source: Local | Shared = Shared(1) if kind == "Shared" else Local(["T#1"])
    return Block("TSTORE", tile.type, loading.dimensions, [source], registers,
                 Attributes("N82ND", "DTYPE_NONE") if tile.is_cube else None)


def strided(name: str, operation: str, kind: str, base: int, stride: int,
            tile: Tile = ROWS) -> Case:
    program = Program()
    block = _transfer(program, operation, kind, tile, ram(base), stride)
    rows = {memory(32, base + place * stride): list(row) for place, row in enumerate(tile.rows)}
    program.commit(block)
    if operation == "TSTORE":
        program.want(rows)
    elif kind == "Shared":
        program.given(rows).shared_holds(1, tile)
    else:
        program.given(rows).holds("T#1", replace(tile, layout="CUBE_N8") if kind == "CUBE"
                                  else tile)
    return program.case(f"{kind}, {name}")


def _faulting(operation: str, kind: str, name: str, base: int, stride: int, at: int) -> Case:
    """An address that no RAM has shows in the argument of its alignment fault."""
    program = Program()
    block = _transfer(program, operation, kind, ROWS, ram(base), stride)
    return program.refuse(block, MISALIGNED, at).case(f"{kind}, {name}")


def _rows(operation: str) -> Iterator[Case]:
    for kind in KINDS:
        for bit in range(3, RAM_BITS):
            step = 1 << bit
            yield strided(f"a stride of bit {bit}", operation, kind, FAR, step + 0x40 * (bit > 6))
            yield strided(f"a negative stride of bit {bit}", operation, kind, FAR + step, -step)
        yield strided("every bit of a stride", operation, kind, FAR, 0x1fffffc)
        yield strided("a stride that the row number carries past 16 MiB", operation, kind, FAR,
                      0x7ffffc, Tile("U32", [[row + 1] for row in range(7)]))
        yield strided("rows across a page", operation, kind, FAR + 0xefc, 0x1000)
        yield strided("a stride of zero", operation, kind, FAR, 0, Tile("U32", [ROWS.rows[0]] * 3))
        for bit in range(RAM_BITS, 64):
            odd = integer("S64", 1 << bit) + 1
            yield _faulting(operation, kind, f"bit {bit} of a stride", 0x800, odd, 0x800 + odd)
            if kind == "Local":
                yield _faulting(operation, kind, f"bit {bit} of a base", 0x800 + odd, 8,
                                0x800 + odd)


def _offset_by(operation: str, name: str, index_type: str, shift: int) -> Case:
    """The base makes up for what is added to each offset."""
    call, place = lanes_at(operation, "0 4 8"), int(TILE[operation].scatters)
    offsets = Tile(index_type, [[wrap(index_type, shift + offset) for offset in (0, 4, 8)]])
    return succeeds(f"{index_type} {name}",
                    replace(call.with_source(place, offsets), scalars=[Pointer(8 - shift)]))


def _absolute(operation: str) -> Case:
    """With a base of zero, the offsets are addresses."""
    call, stage = lanes_at(operation, "0 4 8", "U64"), Stage()
    stage.show(call, stage.perform(replace(call, scalars=["zero"])))
    name, = (name for name in stage.program.state if name.startswith("mem64"))
    return stage.program.given({name: [ram(stage.table + 8 + offset)
                                       for offset in (0, 4, 8)]}).case(
        "a base of zero")


def _offsets(operation: str) -> Iterator[Case]:
    for bit in range(4, 63):
        index_type = ("S32", "U32", "S64", "U64")[bit % 2 + 2 * (bit > 30)]
        yield _offset_by(operation, f"with bit {bit}", index_type, 1 << bit)
    for index_type, shift in (("S32", -1 << 31), ("S32", (1 << 31) - 9), ("U32", (1 << 32) - 9),
                              ("S64", (1 << 63) - 9), ("S64", 16 - (1 << 63)), ("U64", -9)):
        yield _offset_by(operation, f"from {shift:#x}", index_type, shift)
    yield _absolute(operation)


def generate() -> Iterator[Vector]:
    for operation in ("TLOAD", "TSTORE"):
        yield own(f"{operation}-ADDRESS-BITS", "b", f"{operation} uses every bit of its base and "
                  "its stride, for each kind of tile.", *_rows(operation))
    for operation in INDEXED:
        yield own(f"{dashed(operation)}-OFFSET-BITS", "b",
                  f"{operation} adds every bit of an offset "
                  "to every bit of its base.", *_offsets(operation), of=operation)
