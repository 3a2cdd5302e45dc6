"""Operations that move, make, count or sort elements. `_example` functions choose the sources."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from generators.machine.tile.block import Attributes
from generators.machine.tile.data import BITS, Tile, blank, grid
from generators.machine.tile.kernels import BYTE_IDS, Operands, sorted_places
from generators.machine.tile.operations import RULES

from .call import Call, Source, computed, filled
from .elementwise import example_scalar, mapped
from .values import Shape, operand, ordinary


def moved(operation: str, sources: Sequence[Source], result: Tile) -> Call:
    """These operations take a missing dimension from the source, so all three are given."""
    return Call(operation, result.type, sources, [result],
                (result.width, result.height, result.physical_columns))


def _made(operation: str, sources: Sequence[Tile], height: int, width: int) -> Call:
    return computed(moved(operation, sources, Tile(sources[0].type, blank(height, width))))


def copy_example(operation: str, data_type: str, shape: Shape) -> Call:
    """TMOV, GMOV and TIMG2COL, which no block can complete."""
    source = operand(data_type, shape)
    if operation == "GMOV":
        return Call(operation, data_type, [source], [source], scalars=["zero"])
    return moved(operation, [source], source)


def concatenate(left: Tile, right: Tile) -> Call:
    return _made("TCONCAT", [left, right], left.height, left.width + right.width)


def concatenate_example(_operation: str, data_type: str, shape: Shape) -> Call:
    return concatenate(operand(data_type, shape), operand(data_type, Shape(shape.height, 2), 1))


def transpose(source: Tile) -> Call:
    return _made("TTRANS", [source], source.width, source.height)


def transpose_example(_operation: str, data_type: str, shape: Shape) -> Call:
    return transpose(operand(data_type, shape))


def extract(source: Tile, height: int, width: int) -> Call:
    """In the ASL, LB0 is the width and the row offset, and LB1 the height and the column one."""
    return _made("TEXTRACT", [source], height, width)


def by_registers(call: Call, top: int, left: int) -> Call:
    """A TEXTRACT or TINSERT that has its offsets in GPRs, as its contract says."""
    use = Operands(call.operation, cast(Sequence[Tile], call.sources), call.results[0], [top, left],
                   takes=lambda _: True)
    return filled(replace(call, scalars=[top, left]), RULES[call.operation].kernel(use))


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
    return computed(Call("TINSERT", old.type, [old, source], [old],
                         (top or None, left or None, None)))


def insert_example(_operation: str, data_type: str, shape: Shape) -> Call:
    window = replace(shape, height=max(1, shape.height - 1), width=max(1, shape.width - 1), size=0)
    return insert(operand(data_type, replace(shape, boundaries=False), 1),
                  operand(data_type, window))


def fill_padding(source: Tile, height: int, width: int, scalar: int | None) -> Call:
    result = Tile(source.type, blank(height, width), source.physical_columns, 2 * source.capacity)
    return computed(replace(moved("TFILLPAD", [source], result),
                            scalars=() if scalar is None else [scalar]))


def fill_padding_example(_operation: str, data_type: str, shape: Shape) -> Call:
    source = operand(data_type, shape)
    return fill_padding(source, shape.height + 1, min(shape.width + 1, source.physical_columns),
                        example_scalar(data_type, shape))


def gather(source: Tile, indices: Tile) -> Call:
    return _made("TGATHER", [source, indices], indices.height, indices.width)


def scatter(source: Tile, indices: Tile, height: int) -> Call:
    return _made("TSCATTER", [source, indices], height, source.width)


def indexed_example(operation: str, data_type: str, shape: Shape) -> Call:
    source = operand(data_type, shape)
    height = shape.height + (operation == "TSCATTER")
    indices = Tile("S32", grid(shape.height, shape.width,
                               lambda row, column: (column + 1 - row) % height))
    return gather(source, indices) if operation == "TGATHER" else scatter(source, indices, height)


def sequence(like: Tile, start: int | None = None, descending: int = 0) -> Call:
    return mapped("TCI", () if start is None else [start, descending], like)


def sequence_example(_operation: str, data_type: str, shape: Shape) -> Call:
    start = (1 << BITS[data_type] - 1) - 3 if shape.boundaries else 5
    return sequence(operand(data_type, replace(shape, height=1)), start)


def triangle(like: Tile, diagonal: int | None = None, upper: int = 0) -> Call:
    return mapped("TTRI", () if diagonal is None else [diagonal, upper], like)


def triangle_example(_operation: str, data_type: str, shape: Shape) -> Call:
    return triangle(operand(data_type, shape), 2 if shape.boundaries else 0, int(shape.boundaries))


def histogram(source: Tile, prefix: Tile, byte: int) -> Call:
    return computed(Call("THISTOGRAM", source.type, [source, prefix],
                         [Tile("U32", blank(source.height, 256))],
                         attributes=Attributes(type="U32", pad=BYTE_IDS[byte])))


def histogram_example(_operation: str, data_type: str, shape: Shape) -> Call:
    """One row, since each row of the result takes a kilobyte."""
    line = replace(shape, height=1, width=shape.height * shape.width if shape.boundaries
                   else shape.width)
    return histogram(operand(data_type, line), Tile("U8", [[0], [0], [0]]), 0)


def sort(source: Tile, group: int | None = None, descending: int | None = None) -> Call:
    indices = replace(source, type="U32", size=max(128, source.capacity * 32 // BITS[source.type]))
    return computed(Call("TSORT", source.type, [source], [source, indices], (group, None, None),
                         () if descending is None else [descending]))


def sort_example(_operation: str, data_type: str, shape: Shape) -> Call:
    if shape.boundaries:
        shape = replace(shape, height=1, width=shape.height * shape.width)
    return sort(operand(data_type, shape), descending=0)


def in_order(source: Tile, descending: int | None) -> Tile:
    values = [bits for row in source.rows for bits in row]
    return replace(source, rows=[[values[place] for place
                                  in sorted_places(source.type, values, descending)]])


def merge(left: Tile, right: Tile, descending: int | None = None) -> Call:
    return computed(Call("TMRGSORT", left.type, [left, right],
                         [Tile(left.type, blank(1, left.width + right.width))],
                         scalars=() if descending is None else [descending]))


def merge_example(_operation: str, data_type: str, shape: Shape) -> Call:
    shape = shape if shape.boundaries else replace(shape, height=1)
    left, right = (in_order(operand(data_type, shape, place), 0) for place in (0, 1))
    return merge(left, right, 0)
