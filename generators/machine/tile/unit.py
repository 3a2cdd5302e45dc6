"""The tile unit as the machine sees it."""

from dataclasses import replace
from typing import Any, cast

from generators.common import Value
from generators.isa.forms import MASKS, Fields
from generators.isa.syntax import NAMES
from generators.isa.tile_names import PRODUCTS, TRANSFERS
from generators.isa.tile_operations import TILE
from generators.machine.state import Header, State

from . import matrix, operations, transfers
from .block import HANDS, HAND_SIZE, Attributes, Block, Local, PostProcess, Shared
from .commit import Commit, need
from .data import CUBE_SIDES, places
from .registers import Held, TileFile

TRANSFERS_OF_THEIR_OWN = {
    "TPREFETCH": transfers.prefetch, "GMOV": transfers.peer_move,
    **{name: transfers.indexed for name in TRANSFERS if TILE[name].gathers or TILE[name].scatters}}
LOCAL_TRANSFERS = {"TLOAD": transfers.load, "TSTORE": transfers.store}


def _bytes(fields: Fields) -> int:
    return 64 << fields["size_code"] if fields.get("size_code") else 0


def _block_of(header: Header) -> Block:
    """The header in names, where the machine has its raw fields."""
    assert header.operation
    local = [Local([NAMES["tile"][fields[name]] for name in ("tile", "tile2") if name in fields],
                   HANDS[fields["hand"]] if "hand" in fields else None, _bytes(fields),
                   bool(fields["final"]), MASKS[fields["mask"]]) for fields in header.local]
    shared = [Shared(fields["shared"], _bytes(fields), MASKS[fields["mask"]])
              for fields in header.shared]
    datr, fpatr, (lb0, lb1, lb2) = header.datr, header.fpatr, header.dimensions
    attributes = Attributes(
        NAMES["layout"][datr["layout"]], NAMES["type"][datr["type"]], NAMES["pad"][datr["pad"]],
        NAMES["cmode"][datr["cmode"]], NAMES["rmode"][datr["rmode"]], datr["sat"],
        datr["canonicalize"]) if datr else None
    return Block(header.operation, NAMES["type"][header.type], (lb0, lb1, lb2),
                 [*shared, *local], (), attributes,
                 PostProcess(*fpatr.values()) if fpatr else None)


class TileUnit(TileFile):
    def commit(self, machine: State, header: Header) -> None:
        if header.has_idle_binding and not header.local and not header.shared:
            return
        registers = [header.ior.get(name, 0) for name in ("gpr", "gpr2", "gpr3", "gpr_dst")
                     ] if header.ior else []
        block = Commit(machine, self, _block_of(header), registers)
        if block.layout in CUBE_SIDES or block.source_layout in CUBE_SIDES:
            transfers.cube_transfer(block)
        elif block.operation in PRODUCTS:
            matrix.execute(block)
        elif block.operation in TRANSFERS_OF_THEIR_OWN:
            TRANSFERS_OF_THEIR_OWN[block.operation](block)
        elif block.operation in TRANSFERS and (block.shared or block.row.variant_of):
            transfers.shared_transfer(block)
        else:
            need(not block.shared)
            LOCAL_TRANSFERS.get(block.operation, operations.execute)(block)

    def get(self, name: str) -> Value:
        """`tile@N`, `tile.allocated@N` or `tile.element@N`, or the twin of one for Shared tiles."""
        kind, _, index = name.partition("@")
        tiles, number = self.shared if kind.startswith("shared") else self.local, int(index, 0)
        if kind.endswith(".allocated"):
            return int(number in tiles)
        if not kind.endswith(".element"):
            return tiles[number].members() if number in tiles else None
        tile, row, column = tiles[number >> 32], number >> 16 & 0xffff, number & 0xffff
        return tile.rows[row][column] if row < tile.height and column < tile.width else tile.pad

    def set(self, name: str, value: Value) -> None:
        """Register N takes position N of its hand. An element of None is undefined."""
        (kind, _, index), given = name.partition("@"), cast(dict[str, Any], value)
        number, data = int(index, 0), given["data"]
        tile = Held(given.get("type", "U8"), [[bits or 0 for bits in row] for row in data],
                    given.get("columns", 0), given["capacity"], given.get("layout", "RowMajor"),
                    f"{given.get('pe_mask', 15):04b}", 0 if "type" in given else len(data))
        missing = frozenset((row, column) for row, column in places(tile)
                            if data[row][column] is None)
        tile = replace(tile, defined=not missing, undefined=missing, published=kind == "shared")
        (self.shared if kind == "shared" else self.local)[number] = tile
        if kind == "tile":
            position = number % HAND_SIZE
            self.hands[HANDS[number // HAND_SIZE]][position:position + 1] = [number]
