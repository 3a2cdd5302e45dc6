"""Data types, and tiles as a case describes them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from generators.machine.numeric.formats import INTEGERS, TYPES, width_of

CUBE_SIDES = {"CUBE_M16": 16, "CUBE_M32": 32, "CUBE_N8": 8}
BITS = {name: width_of(name) for name in TYPES}
CELL_BYTES = 128
FRACTAL_ROWS, FRACTAL_BITS = 16, 256

Rows = Sequence[Sequence[int]]


def is_integer(data_type: str) -> bool:
    return data_type in INTEGERS


def is_signed(data_type: str) -> bool:
    return is_integer(data_type) and INTEGERS[data_type].signed


def wrap(data_type: str, value: int) -> int:
    return value & (1 << BITS[data_type]) - 1


def integer(data_type: str, bits: int) -> int:
    """The number that an integer type's bits stand for."""
    bits = wrap(data_type, bits)
    negative = is_signed(data_type) and bits >> BITS[data_type] - 1
    return bits - (1 << BITS[data_type]) if negative else bits


def power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()


def ceiling(amount: int, unit: int) -> int:
    """How many units hold an amount."""
    return -(-amount // unit)


def grid(height: int, width: int, element: Callable[[int, int], int]) -> Rows:
    return [[element(row, column) for column in range(width)] for row in range(height)]


def transposed(rows: Rows) -> Rows:
    return [list(column) for column in zip(*rows)]


def row_bytes(data_type: str, columns: int) -> int:
    return ceiling(columns * BITS[data_type], 8)


def cube_cell(layout: str, data_type: str) -> tuple[int, int]:
    """The rows and columns of one 128-byte cell."""
    elements = 8 * CELL_BYTES // BITS[data_type]
    side = CUBE_SIDES[layout]
    return (elements // side, side) if layout == "CUBE_N8" else (side, max(1, elements // side))


@dataclass(frozen=True)
class Tile:
    """`rows` is the valid region, in bits. A zero `columns` or `size` is the least that fits."""

    type: str
    rows: Rows
    columns: int = 0
    size: int = 0
    layout: str = "RowMajor"

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def is_cube(self) -> bool:
        return self.layout in CUBE_SIDES

    @property
    def physical_columns(self) -> int:
        return self.columns or power_of_two(self.width)

    @property
    def capacity(self) -> int:
        if self.size:
            return self.size
        if self.is_cube:
            height, width = cube_cell(self.layout, self.type)
            cells = ceiling(self.height, height) * ceiling(self.width, width)
            return CELL_BYTES * power_of_two(cells)
        bits = self.height * self.physical_columns * BITS[self.type]
        return max(CELL_BYTES, power_of_two(ceiling(bits, 8)))

    @property
    def physical_rows(self) -> int:
        return 8 * self.capacity // (self.physical_columns * BITS[self.type])

    @property
    def is_indexable(self) -> bool:
        """Only the CUBE forms take a CUBE tile, and a ZN or NZ tile must be whole fractals."""
        if self.layout in ("ZN", "NZ"):
            return not (self.physical_rows % FRACTAL_ROWS
                        or self.physical_columns * BITS[self.type] % FRACTAL_BITS)
        return not self.is_cube

    def quarter(self, row: int, column: int) -> int:
        """The PE in whose part of a Shared tile an element lies."""
        rows, columns = self.physical_rows, self.physical_columns
        inner = FRACTAL_BITS // BITS[self.type]
        place = {"RowMajor": row * columns + column, "ColumnMajor": column * rows + row,
                 "ZN": (row // FRACTAL_ROWS * columns + column) * FRACTAL_ROWS + row % FRACTAL_ROWS,
                 "NZ": (column // inner * rows + row) * inner + column % inner}[self.layout]
        return 4 * place // (rows * columns)

    @property
    def row_bytes(self) -> int:
        return row_bytes(self.type, self.width)

    @property
    def memory_bits(self) -> int:
        return max(8, BITS[self.type])

    def in_memory(self) -> list[int]:
        """The rows end to end, in units of `memory_bits`. Each row starts on a byte."""
        if BITS[self.type] > 4:
            return [wrap(self.type, element) for row in self.rows for element in row]
        return [low & 15 | (high & 15) << 4
                for row in self.rows for low, high in zip(row[::2], [*row[1::2], 0])]


def places(tile: Tile) -> Iterator[tuple[int, int]]:
    """The row and column of each valid element, row after row."""
    return product(range(tile.height), range(tile.width))


def blank(height: int, width: int) -> Rows:
    return [[0] * width] * height
