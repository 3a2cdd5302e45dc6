"""The result of each VEC and SFU operation, and of a copy, whether or not its block is legal."""

from collections.abc import Callable, Sequence
from functools import cmp_to_key
from itertools import accumulate
from typing import NamedTuple

from generators.isa.tile_operations import TILE, TileOperation
from generators.machine.numeric.formats import FLOATS, decode, finite
from generators.machine.numeric.operations import compare, convert
from generators.machine.numeric.rounding import round_post_processed, round_to
from generators.machine.numeric.tolerance import allowed_conversion

from .block import NO_ATTRIBUTES, NO_DIMENSIONS, Attributes, Dimensions
from .data import Tile, integer, is_integer, places, transposed, wrap
from .lanes import UNKNOWN, Grid, Lane, compared, each, lane, signals

ONE = 0x3f800000
BYTE_IDS = ("Zero", "Max", "Min", "Null")


class Operands(NamedTuple):
    """`result` gives only a type and a shape. `takes` is asked of readings other than defaults."""

    operation: str
    sources: Sequence[Tile]
    result: Tile
    scalars: Sequence[int] = ()
    attributes: Attributes = NO_ATTRIBUTES
    dimensions: Dimensions = NO_DIMENSIONS
    takes: Callable[[str], bool] = lambda _: False

    @property
    def row(self) -> TileOperation:
        return TILE[self.operation]

    def scalar(self, place: int = 0, omitted: int = 0) -> int:
        return self.scalars[place] if place < len(self.scalars) else omitted

    def at(self, row: int, column: int) -> list[int]:
        """Each source's element, and then the scalar if the operation has one."""
        elements = [source.rows[row][column] for source in self.sources]
        if self.row.takes_scalar:
            elements.append(wrap((self.sources or [self.result])[-1].type, self.scalar()))
        return elements

    def each(self, element: Callable[[int, int], Lane]) -> list[Grid]:
        return [each(self.result, element)]

    def moved(self, bits: Callable[[int, int], int]) -> list[Grid]:
        return self.each(lambda row, column: Lane(bits(row, column)))

    def offsets(self) -> tuple[int, int]:
        """The row and column at which the window of TEXTRACT or TINSERT starts."""
        by_dimensions = self.dimensions[0] or 0, self.dimensions[1] or 0
        by_registers = self.scalar(0), self.scalar(1)
        differ = by_dimensions != by_registers
        return by_registers if differ and self.takes("offsets-from-gprs") else by_dimensions


Kernel = Callable[[Operands], Sequence[Grid]]


def by_element(use: Operands) -> list[Grid]:
    name = use.row.kernel
    return use.each(lambda *place: lane(name, use.sources[0].type, *use.at(*place)))


def comparison(use: Operands) -> list[Grid]:
    return use.each(lambda *place: compared(use.attributes.compare, use.sources[0].type,
                                            *use.at(*place)))


def selection(use: Operands) -> list[Grid]:
    def chosen(row: int, column: int) -> int:
        bit, if_set, if_clear = use.at(row, column)
        return if_set if bit else if_clear

    return use.moved(chosen)


def copy(use: Operands) -> list[Grid]:
    """Of the one source, or in TEXPANDS of the scalar."""
    return use.moved(lambda *place: use.at(*place)[0])


def broadcast(use: Operands) -> list[Grid]:
    """EXPDIF widens its operands to the type of its result."""
    name, by_row = use.row.kernel, use.row.by_row
    source, line, wide = use.sources[0], use.sources[-1], use.result.type

    def element(row: int, column: int) -> Lane:
        spread = line.rows[row * by_row][column * (not by_row)]
        if not name:
            return Lane(spread)
        pair = [source.rows[row][column], spread]
        if wide != source.type:
            pair = [convert(wide, source.type, bits).bits for bits in pair]
        return lane(name, wide, *pair)

    return use.each(element)


def _fold(operation: TileOperation, data_type: str, line: Sequence[int]) -> Lane:
    start = {"ADD": [0], "MUL": [round_to(data_type, 1).bits]}.get(operation.kernel, [])
    total, *rest = *start, *line
    flags = winner = 0
    for place, bits in enumerate(rest, 1):
        step = lane(operation.kernel, data_type, total, bits)
        if step.bits == bits != total:
            winner = place
        total, flags = step.bits, flags | step.flags
    return Lane(winner if operation.gives_index else total, flags)


def reduction(use: Operands) -> list[Grid]:
    source, = use.sources
    lines = source.rows if use.row.by_row else transposed(source.rows)
    return use.each(lambda row, column: _fold(use.row, source.type, lines[row + column]))


def partial(use: Operands) -> list[Grid]:
    def element(row: int, column: int) -> Lane:
        present = [source.rows[row][column] for source in use.sources
                   if row < source.height and column < source.width]
        return Lane(present[0]) if len(present) == 1 else lane(
            use.row.kernel, use.result.type, *present)

    return use.each(element)


def conversion(use: Operands) -> list[Grid]:
    source, target, given = use.sources[0].type, use.result.type, use.attributes
    default = "RTZ" if is_integer(target) and not is_integer(source) else "RNE"
    setting = given.rounding.replace("Default", default), bool(given.saturate)

    def element(row: int, column: int) -> Lane:
        bits, = use.at(row, column)
        if given.canonicalize and decode(source, bits).is_nan:
            bits = FLOATS[source].nan or 0
        result = Lane(*convert(target, source, bits, *setting))
        choices = allowed_conversion(target, source, bits, *setting).bits
        if choices and len(choices) == 1:
            return result
        return result._replace(allowed={"any": list(choices)} if choices else UNKNOWN.allowed)

    return use.each(element)


def affine(use: Operands) -> list[Grid]:
    """TQUANT to an integer type, and TDEQUANT to any other."""
    target, saturate = use.result.type, bool(use.attributes.saturate)
    mode = use.attributes.rounding.replace("Default", "RNE")
    factor, zero = decode("FP32", wrap("FP32", use.scalar(0, ONE))).magnitude, integer(
        "S64", use.scalar(1))

    def element(row: int, column: int) -> Lane:
        value = decode(use.sources[0].type, *use.at(row, column))
        if value.kind != "finite":
            return Lane(*round_to(target, value, mode, saturate or use.takes("tquant-clamps")))
        if not is_integer(target):
            return Lane(*round_to(target, (value.number - zero) * factor, mode))
        return Lane(*round_post_processed(target, finite(value.number * factor + zero), mode,
                                          saturate))

    return use.each(element)


def concatenation(use: Operands) -> list[Grid]:
    rows = [[*left, *right] for left, right in zip(use.sources[0].rows, use.sources[1].rows)]
    return use.moved(lambda row, column: rows[row][column])


def transposition(use: Operands) -> list[Grid]:
    return use.moved(lambda row, column: use.sources[0].rows[column][row])


def extraction(use: Operands) -> list[Grid]:
    top, left = use.offsets()
    return use.moved(lambda row, column: use.sources[0].rows[top + row][left + column])


def insertion(use: Operands) -> list[Grid]:
    (old, window), (top, left) = use.sources, use.offsets()
    return use.moved(lambda row, column: window.rows[row - top][column - left]
                     if 0 <= row - top < window.height and 0 <= column - left < window.width
                     else old.rows[row][column])


def pad_filling(use: Operands) -> list[Grid]:
    source, = use.sources
    return use.moved(lambda row, column: source.rows[row][column] if row < source.height
                     and column < source.width else wrap(source.type, use.scalar()))


def row_gather(use: Operands) -> list[Grid]:
    source, indices = use.sources
    return use.moved(lambda row, column: source.rows[indices.rows[row][column]][column])


def row_scatter(use: Operands) -> list[Grid]:
    source, indices = use.sources
    sent = {(indices.rows[row][column], column): source.rows[row][column]
            for row, column in places(source)}
    return use.moved(lambda row, column: sent.get((row, column), 0))


def sequence(use: Operands) -> list[Grid]:
    step = -1 if use.scalar(1) else 1
    return use.moved(lambda _, column: wrap(use.result.type, use.scalar() + step * column))


def triangle(use: Operands) -> list[Grid]:
    one, side = round_to(use.result.type, 1).bits, 1 if use.scalar(1) else -1
    diagonal = integer("S64", use.scalar())
    return use.moved(lambda row, column: one * (side * (column - row - diagonal) >= 0))


def filter_rows(source: Tile, byte: int, row: int) -> range:
    """The rows of THISTOGRAM's filter that hold the bytes above the counted one."""
    return range(row, row + 1 - byte) if source.type == "U16" else range(3 - byte)


def histogram(use: Operands) -> list[Grid]:
    (source, prefix), byte = use.sources, BYTE_IDS.index(use.attributes.pad)
    sums = []
    for row, values in enumerate(source.rows):
        wanted = bytes(prefix.rows[place][0] for place in filter_rows(source, byte, row))
        counts = [0] * 256
        for bits in values:
            counts[bits >> 8 * byte & 255] += bits >> 8 * byte + 8 == int.from_bytes(wanted, "big")
        sums.append(list(accumulate(counts)))
    return use.moved(lambda row, column: sums[row][column])


def sorted_places(data_type: str, values: Sequence[int], descending: int | None) -> list[int]:
    """Stable, with NaNs last in either direction."""
    def before(one: int, other: int) -> int:
        relation = compare(data_type, values[one], values[other])[0]
        if relation == "?":
            return decode(data_type, values[one]).is_nan - decode(data_type, values[other]).is_nan
        return ("<=>".index(relation) - 1) * (-1 if descending else 1)

    return sorted(range(len(values)), key=cmp_to_key(before))


def _observed(data_type: str, bits: int) -> Lane:
    return Lane(bits, signals(data_type, bits))


def sorting(use: Operands) -> list[Grid]:
    source, width = use.sources[0], use.dimensions[0] or 32
    order = [[place for start in range(0, source.width, width)
              for place in sorted_places(source.type, row[start:start + width], use.scalar())]
             for row in source.rows]
    values = use.each(lambda row, column: _observed(
        source.type, source.rows[row][column - column % width + order[row][column]]))
    return values + use.moved(lambda row, column: order[row][column])


def merging(use: Operands) -> list[Grid]:
    values = [bits for source in use.sources for bits in source.rows[0]]
    order = sorted_places(use.result.type, values, use.scalar())
    return use.each(lambda _, column: _observed(use.result.type, values[order[column]]))
