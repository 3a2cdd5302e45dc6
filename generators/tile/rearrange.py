"""Operations that move, make, count or sort elements. `_example` functions choose the sources."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cmp_to_key
from itertools import accumulate

from generators.machine.numeric.formats import decode
from generators.machine.tile.block import NO_DIMENSIONS, Attributes, dimensions_of
from generators.machine.tile.data import BITS, Rows, Tile, grid, transposed, wrap
from generators.machine.tile.lanes import order, signals

from .call import Call, Source
from .elementwise import example_scalar
from .values import Shape, number, operand, ordinary

BYTE_IDS = ("Zero", "Max", "Min", "Null")


def moved(operation: str, sources: Sequence[Source], result: Tile) -> Call:
    """These operations take a missing dimension from the source, so all three are given."""
    return Call(operation, result.type, sources, [result],
                (result.width, result.height, result.physical_columns))


def copy_example(operation: str, data_type: str, shape: Shape) -> Call:
    """TMOV, GMOV and TIMG2COL, which no block can complete."""
    source = operand(data_type, shape)
    if operation == "GMOV":
        return Call(operation, data_type, [source], [source], scalars=["zero"])
    return moved(operation, [source], source)


def concatenate(left: Tile, right: Tile) -> Call:
    return moved("TCONCAT", [left, right],
                 Tile(left.type, [[*one, *other] for one, other in zip(left.rows, right.rows)]))


def concatenate_example(_operation: str, data_type: str, shape: Shape) -> Call:
    return concatenate(operand(data_type, shape), operand(data_type, Shape(shape.height, 2), 1))


def transpose(source: Tile) -> Call:
    return moved("TTRANS", [source], Tile(source.type, transposed(source.rows)))


def transpose_example(_operation: str, data_type: str, shape: Shape) -> Call:
    return transpose(operand(data_type, shape))


def extract(source: Tile, height: int, width: int) -> Call:
    """In the ASL, LB0 is the width and the row offset, and LB1 the height and the column one."""
    return moved("TEXTRACT", [source], Tile(source.type, grid(
        height, width, lambda row, column: source.rows[width + row][height + column])))


def extract_example(_operation: str, data_type: str, shape: Shape) -> Call:
    """The window stands both at the ASL's offsets and at the contract's, which are zero."""
    if shape.boundaries or shape.width > 8:
        shape = replace(shape, height=min(shape.height, 5), width=min(shape.width, 5))
    window, side = operand(data_type, shape), shape.height + shape.width
    rows = [list(row) for row in ordinary(data_type, side, side, 1)]
    for top, left in ((0, 0), (shape.width, shape.height)):
        for row, values in enumerate(window.rows):
            rows[top + row][left:left + shape.width] = values
    return extract(Tile(data_type, rows), shape.height, shape.width)


def insert(old: Tile, source: Tile, top: int = 0, left: int = 0) -> Call:
    rows = [list(row) for row in old.rows]
    for row, values in enumerate(source.rows, top):
        rows[row][left:left + source.width] = values
    return Call("TINSERT", old.type, [old, source], [replace(old, rows=rows)],
                (top or None, left or None, None))


def insert_example(_operation: str, data_type: str, shape: Shape) -> Call:
    window = replace(shape, height=max(1, shape.height - 1), width=max(1, shape.width - 1), size=0)
    return insert(operand(data_type, replace(shape, boundaries=False), 1),
                  operand(data_type, window))


def fill_padding(source: Tile, height: int, width: int, scalar: int | None) -> Call:
    rows = grid(height, width,
                lambda row, column: source.rows[row][column] if row < source.height
                and column < source.width else wrap(source.type, scalar or 0))
    result = Tile(source.type, rows, source.physical_columns, 2 * source.capacity)
    return replace(moved("TFILLPAD", [source], result), scalars=() if scalar is None else [scalar])


def fill_padding_example(_operation: str, data_type: str, shape: Shape) -> Call:
    source = operand(data_type, shape)
    return fill_padding(source, shape.height + 1, min(shape.width + 1, source.physical_columns),
                        example_scalar(data_type, shape))


def gather(source: Tile, indices: Tile) -> Call:
    return moved("TGATHER", [source, indices], Tile(source.type, grid(
        indices.height, indices.width,
        lambda row, column: source.rows[indices.rows[row][column]][column])))


def scatter(source: Tile, indices: Tile, height: int) -> Call:
    rows = [[0] * source.width for _ in range(height)]
    for values, targets in zip(source.rows, indices.rows):
        for column, (bits, target) in enumerate(zip(values, targets)):
            rows[target][column] = bits
    return moved("TSCATTER", [source, indices], Tile(source.type, rows))


def indexed_example(operation: str, data_type: str, shape: Shape) -> Call:
    source = operand(data_type, shape)
    height = shape.height + (operation == "TSCATTER")
    indices = Tile("S32", grid(shape.height, shape.width,
                               lambda row, column: (column + 1 - row) % height))
    return gather(source, indices) if operation == "TGATHER" else scatter(source, indices, height)


def sequence(like: Tile, start: int | None = None, descending: int = 0) -> Call:
    rows = grid(1, like.width, lambda _, column: wrap(
        like.type, (start or 0) + (-column if descending else column)))
    result = replace(like, rows=rows)
    return Call("TCI", like.type, [], [result], dimensions_of(result),
                () if start is None else [start, descending])


def sequence_example(_operation: str, data_type: str, shape: Shape) -> Call:
    start = (1 << BITS[data_type] - 1) - 3 if shape.boundaries else 5
    return sequence(operand(data_type, replace(shape, height=1)), start)


def triangle(like: Tile, diagonal: int | None = None, upper: int = 0) -> Call:
    def element(row: int, column: int) -> int:
        past = column - row - (diagonal or 0)
        return number(like.type, 1) if (past >= 0 if upper else past <= 0) else 0

    return Call("TTRI", like.type, [], [replace(like, rows=grid(like.height, like.width, element))],
                dimensions_of(like), () if diagonal is None else [diagonal, upper])


def triangle_example(_operation: str, data_type: str, shape: Shape) -> Call:
    return triangle(operand(data_type, shape), 2 if shape.boundaries else 0, int(shape.boundaries))


def histogram(source: Tile, prefix: Tile, byte: int) -> Call:
    rows = []
    for row, values in enumerate(source.rows):
        if source.type == "U16":
            wanted = [] if byte else [prefix.rows[row][0]]
        else:
            wanted = [line[0] for line in prefix.rows[:3 - byte]]
        counts = [0] * 256
        for bits in values:
            if bits >> 8 * byte + 8 == int.from_bytes(bytes(wanted), "big"):
                counts[bits >> 8 * byte & 255] += 1
        rows.append(list(accumulate(counts)))
    return Call("THISTOGRAM", source.type, [source, prefix], [Tile("U32", rows)],
                attributes=Attributes(type="U32", pad=BYTE_IDS[byte]))


def histogram_example(_operation: str, data_type: str, shape: Shape) -> Call:
    """One row, since each row of the result takes a kilobyte."""
    line = replace(shape, height=1, width=shape.height * shape.width if shape.boundaries
                   else shape.width)
    return histogram(operand(data_type, line), Tile("U8", [[0], [0], [0]]), 0)


def sorted_places(data_type: str, values: Sequence[int], descending: int | None) -> list[int]:
    """Stable, with NaNs last in either direction."""
    def before(one: int, other: int) -> int:
        relation = order(data_type, values[one], values[other])[0]
        if relation == "?":
            return decode(data_type, values[one]).is_nan - decode(data_type, values[other]).is_nan
        return ("<=>".index(relation) - 1) * (-1 if descending else 1)

    return sorted(range(len(values)), key=cmp_to_key(before))


def _signals(data_type: str, rows: Rows) -> int:
    return max(signals(data_type, bits) for row in rows for bits in row)


def sort(source: Tile, group: int | None = None, descending: int | None = None) -> Call:
    width = group or 32
    places = [[place for start in range(0, source.width, width)
               for place in sorted_places(source.type, row[start:start + width], descending)]
              for row in source.rows]
    values = grid(source.height, source.width, lambda row, column:
                  source.rows[row][column - column % width + places[row][column]])
    indices = Tile("U32", places, source.columns,
                   max(128, source.capacity * 32 // BITS[source.type]))
    return Call("TSORT", source.type, [source], [replace(source, rows=values), indices],
                (group, None, None), () if descending is None else [descending],
                flags=_signals(source.type, source.rows))


def sort_example(_operation: str, data_type: str, shape: Shape) -> Call:
    if shape.boundaries:
        shape = replace(shape, height=1, width=shape.height * shape.width)
    return sort(operand(data_type, shape), descending=0)


def in_order(source: Tile, descending: int | None) -> Tile:
    values = [bits for row in source.rows for bits in row]
    return replace(source, rows=[[values[place] for place
                                  in sorted_places(source.type, values, descending)]])


def merge(left: Tile, right: Tile, descending: int | None = None) -> Call:
    both = [*left.rows, *right.rows]
    return Call("TMRGSORT", left.type, [left, right], [in_order(Tile(left.type, both), descending)],
                NO_DIMENSIONS, () if descending is None else [descending],
                flags=_signals(left.type, both))


def merge_example(_operation: str, data_type: str, shape: Shape) -> Call:
    shape = shape if shape.boundaries else replace(shape, height=1)
    left, right = (in_order(operand(data_type, shape, place), 0) for place in (0, 1))
    return merge(left, right, 0)
