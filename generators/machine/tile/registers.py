"""The Local and Shared tile registers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from generators.common import Value

from .block import ALL_PES, HANDS, HAND_SIZE, Local, source_code
from .data import Tile, ceiling, cube_cell
from .lanes import Grid, Lane, bits_of, each

FILE_BYTES = 1 << 18
Place = tuple[int, int]


@dataclass(frozen=True)
class Held(Tile):
    """A tile in a register. A predicate's elements are 0 and 1."""

    mask: str = ALL_PES
    predicate_rows: int = 0  # physical; zero in a numeric tile
    pad: int | None = None  # each element outside the valid region, if they are defined
    allowed: Mapping[Place, Value] = field(default_factory=dict)  # where a core may differ
    defined: bool = True
    undefined: frozenset[Place] = frozenset()
    published: bool = False

    @property
    def physical_rows(self) -> int:
        return self.predicate_rows or super().physical_rows

    @property
    def charge(self) -> int:
        return self.capacity * self.mask.count("1")

    @property
    def geometry(self) -> tuple[int, int, int, int, str]:
        return self.height, self.width, self.physical_rows, self.physical_columns, self.layout

    def lane(self, row: int, column: int) -> Lane:
        return Lane(self.rows[row][column], 0, self.allowed.get((row, column)))

    def holding(self, lanes: Grid) -> "Held":
        allowed = {(row, column): element.allowed for row, line in enumerate(lanes)
                   for column, element in enumerate(line) if element.allowed}
        return replace(self, rows=bits_of(lanes), allowed=allowed)

    def as_bytes(self) -> "Held":
        """A predicate as the ASL reads it: element N is byte N of its packed bits."""
        def byte(row: int, column: int) -> Lane:
            first = 8 * (row * self.physical_columns + column)
            inside = {bit: divmod(first + bit, self.physical_columns) for bit in range(8)}
            known = {bit: self.rows[down][across] for bit, (down, across) in inside.items()
                     if down < self.height and across < self.width}
            bits, mask = (sum(value << bit for bit, value in known.items()),
                          sum(1 << bit for bit in known))
            return Lane(bits, 0, {"value": bits, "mask": mask} if mask < 0xff else None)

        return self.holding(each(self, byte))

    def members(self) -> dict[str, Value]:
        """As a vector writes a tile."""
        columns = self.physical_columns
        if self.is_cube:
            cell = cube_cell(self.layout, self.type)[1]
            columns = cell * ceiling(self.width, cell)
        return {"type": self.type, "layout": self.layout, "capacity": self.capacity,
                "columns": columns, "valid_rows": self.height, "valid_columns": self.width,
                "pe_mask": int(self.mask, 2), "data": self.rows}


# What an empty position gives: no check of a source accepts its layout.
ABSENT = Held("U8", [[0]], layout="CUBE_absent", defined=False)


class TileFile:
    """`hands` has the register numbers of each hand, newest first."""

    def __init__(self) -> None:
        self.local: dict[int, Held] = {}
        self.shared: dict[int, Held] = {}
        self.hands: dict[str, list[int]] = {hand: [] for hand in HANDS}
        self.disputed: set[str] = set()  # the operations that asked about erratum 10 or 16

    def source(self, name: str, takes: Callable[[str], bool]) -> Held:
        numbers, position = self.hands[name[0]], int(name[2:]) - 1
        if position >= len(numbers):
            return ABSENT
        if numbers[position] != source_code(name) and takes("absolute-tile-sources"):
            return self.local.get(source_code(name), ABSENT)
        return self.local[numbers[position]]

    def has_room(self, wanted: Sequence[Local], takes: Callable[[str], bool]) -> bool:
        overfull = any(len(self.hands[hand]) + sum(each.hand == hand for each in wanted) > HAND_SIZE
                       for hand in HANDS)
        return not (overfull and takes("full-hand-traps")) and self.holds(
            sum(each.capacity * each.mask.count("1") for each in wanted), takes)

    def holds(self, more: int, takes: Callable[[str], bool]) -> bool:
        used = sum(tile.charge for tile in (*self.local.values(), *self.shared.values()))
        return used + more <= FILE_BYTES or not takes("tile-file-is-bounded")

    def push(self, hand: str, tile: Held) -> None:
        numbers = self.hands[hand]
        full = len(numbers) == HAND_SIZE
        numbers.insert(0, numbers.pop() if full else HAND_SIZE * HANDS.index(hand) + len(numbers))
        self.local[numbers[0]] = tile
