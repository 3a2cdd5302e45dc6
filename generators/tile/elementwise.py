"""Operations that compute each element from its peers: by element, by scalar, broadcast, fold.

A function named after a family makes the call from its sources. Its `_example` chooses them."""

from collections.abc import Sequence
from dataclasses import replace

from generators.isa.tile_operations import TILE
from generators.machine.numeric.formats import decode
from generators.machine.tile.block import Attributes, dimensions_of
from generators.machine.tile.data import BITS, Rows, Tile, blank, grid, is_integer, transposed
from generators.machine.tile.operations import RULES

from .call import Call, Source, computed, maskable, predicate, predicate_size
from .values import Shape, boundary_rows, number, operand, ordinary


def mapped(operation: str, operands: Sequence[Source | int | None], like: Tile,
           attributes: Attributes | None = None) -> Call:
    """A call whose result has the type and geometry of `like`. None is a scalar that is omitted."""
    sources = [each for each in operands if each is not None and not isinstance(each, int)]
    return computed(Call(operation, like.type, sources, [like], dimensions_of(like),
                         [each for each in operands if isinstance(each, int)], attributes))


def divisor(operation: str, tile: Tile) -> Tile:
    """Without the integer zeros for which a division is refused."""
    if not is_integer(tile.type) or not TILE[operation].divides:
        return tile
    return replace(tile, rows=[[bits or 2 for bits in row] for row in tile.rows])


def with_junk(data_type: str, bits: int) -> int:
    """A scalar operand whose bits above the element must be ignored."""
    return (0x5a5a5a5a5a5a5a5a << BITS[data_type] | bits) & (1 << 64) - 1


def by_element(operation: str, *sources: Tile) -> Call:
    return mapped(operation, sources, sources[0])


def by_element_example(operation: str, data_type: str, shape: Shape) -> Call:
    first, *rest = (operand(data_type, shape, place) for place in range(RULES[operation].sources))
    return by_element(operation, first, *(divisor(operation, source) for source in rest))


def by_scalar(operation: str, source: Tile, scalar: int | None) -> Call:
    return mapped(operation, [source, scalar], source)


def example_scalar(data_type: str, shape: Shape) -> int:
    if shape.boundaries:
        return with_junk(data_type, number(data_type, -3 if is_integer(data_type) else "1.5"))
    return number(data_type, 3)


def by_scalar_example(operation: str, data_type: str, shape: Shape) -> Call:
    return by_scalar(operation, operand(data_type, shape), example_scalar(data_type, shape))


def compare(left: Tile, right: Tile | int | None, relation: str | None = None) -> Call:
    """TCMP with a tile and TCMPS with a scalar. Without a relation there is no B.DATR."""
    left, right = maskable(left), maskable(right) if isinstance(right, Tile) else right
    call = mapped("TCMP" if isinstance(right, Tile) else "TCMPS", [left, right], left,
                  Attributes(compare=relation) if relation else None)
    return replace(call.with_size(predicate_size(left)), gives_predicate=True)


def compare_example(operation: str, data_type: str, shape: Shape) -> Call:
    left = operand(data_type, shape)
    if shape.boundaries:
        scalar = with_junk(data_type, number(data_type, 1))
        return compare(left, operand(data_type, shape, 1) if operation == "TCMP" else scalar, "LE")
    other = operand(data_type, shape, 1).rows
    alike = grid(left.height, left.width,
                 lambda row, column: (other if (row + column) % 2 else left.rows)[row][column])
    return compare(left, replace(left, rows=alike) if operation == "TCMP" else left.rows[0][0])


def pattern(height: int, width: int) -> Rows:
    """Predicate bits with no period of a byte or a row."""
    return grid(height, width, lambda row, column: 0x6c9a53e5 >> (row * width + column) % 31 & 1)


def select(bits: Rows, chosen: Tile, other: Tile | int | None) -> Call:
    """TSEL with a tile and TSELS with a scalar."""
    chosen, other = maskable(chosen), maskable(other) if isinstance(other, Tile) else other
    return mapped("TSEL" if isinstance(other, Tile) else "TSELS",
                  [predicate(bits, chosen), chosen, other], chosen)


def select_example(operation: str, data_type: str, shape: Shape) -> Call:
    other: Tile | int = (operand(data_type, shape, 1) if operation == "TSEL"
                         else example_scalar(data_type, shape))
    return select(pattern(shape.height, shape.width), operand(data_type, shape), other)


def fill(like: Tile, scalar: int | None) -> Call:
    return mapped("TEXPANDS", [scalar], like)


def fill_example(_operation: str, data_type: str, shape: Shape) -> Call:
    return fill(operand(data_type, shape), example_scalar(data_type, shape))


def expand(operation: str, source: Tile, broadcast: Tile, wider: str | None = None) -> Call:
    """TROWEXPAND and TCOLEXPAND take only the shape of `source`. EXPDIF may widen its operands."""
    like = replace(source, type=wider or source.type,
                   size=source.capacity * BITS[wider or source.type] // BITS[source.type])
    call = mapped(operation, [source, broadcast][-RULES[operation].sources:], like,
                  Attributes(type=wider) if wider else None)
    return replace(call, type=source.type)


def expand_example(operation: str, data_type: str, shape: Shape) -> Call:
    """Its boundary form has two lines across the broadcast: boundary values, then ordinary ones."""
    if shape.boundaries:
        triples = boundary_rows(data_type)
        lines: Rows = [[first, third] for first, _, third in triples]
        spread = [second for _, second, _ in triples]
        shape = Shape()
    else:
        lines = operand(data_type, shape).rows
        lines = lines if TILE[operation].by_row else transposed(lines)
        spread = list(ordinary(data_type, 1, len(lines), 1)[0])
    if TILE[operation].by_row:
        source = Tile(data_type, lines, shape.columns, shape.size)
        broadcast = Tile(data_type, transposed([spread]))
    else:
        source = Tile(data_type, transposed(lines), shape.columns, shape.size)
        broadcast = Tile(data_type, [spread], source.physical_columns)
    return expand(operation, source, divisor(operation, broadcast))


def fold(operation: str, source: Tile) -> Call:
    data_type = "U32" if TILE[operation].gives_index else source.type
    result = (Tile(data_type, blank(source.height, 1)) if TILE[operation].by_row
              else Tile(data_type, blank(1, source.width), source.physical_columns))
    return computed(Call(operation, source.type, [source], [result], dimensions_of(source)))


def has_clear_winner(data_type: str, line: Sequence[int]) -> bool:
    """Which of two zeros or of several NaNs has the lowest winning index is not agreed."""
    values = [decode(data_type, bits) for bits in line]
    return (len({value.negative for value in values if value.is_zero}) < 2
            and sum(value.is_nan for value in values) < 2)


def fold_example(operation: str, data_type: str, shape: Shape) -> Call:
    if not shape.boundaries:
        return fold(operation, operand(data_type, shape))
    lines = [line for line in boundary_rows(data_type)
             if not TILE[operation].gives_index or has_clear_winner(data_type, line)]
    return fold(operation, Tile(data_type, lines if TILE[operation].by_row else transposed(lines)))


def partial(operation: str, left: Tile, right: Tile) -> Call:
    whole = max(left, right, key=lambda source: source.height * source.width)
    call = mapped(operation, [left, right], whole)
    # Without LB2 the ASL takes the physical columns of the left source, and the contract LB0.
    return call if whole is left else call.with_dimension(2, whole.physical_columns)


def partial_example(operation: str, data_type: str, shape: Shape) -> Call:
    """The right source lacks the last column, and its last row too unless that is asked about."""
    if shape.boundaries:
        left = operand(data_type, replace(shape, height=shape.height + 1))
        return partial(operation, left, operand(data_type, shape, 1))
    smaller = Shape(max(1, shape.height - 1), max(1, shape.width - 1))
    return partial(operation, operand(data_type, shape), operand(data_type, smaller, 1))
