"""Operations that compute each element from its peers: by element, by scalar, broadcast, fold.

A function named after a family makes the call from its sources. Its `_example` chooses them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from generators.machine.numeric.formats import decode
from generators.machine.numeric.operations import convert
from generators.machine.tile.block import Attributes, dimensions_of
from generators.machine.tile.data import BITS, Rows, Tile, grid, is_integer, transposed, wrap
from generators.machine.tile.lanes import Lane, compared, lane
from generators.machine.tile.type_sets import ARITHMETIC

from .call import Call, Predicate, Source, predicate, predicate_size
from .values import Shape, boundary_rows, number, operand, ordinary

UNARY = "TABS TNOT TNEG TRELU TEXP TLOG TRECIP TSQRT TRSQRT".split()
KERNEL_ALIASES = {"SUM": "ADD", "PROD": "MUL", "ARGMAX": "MAX", "ARGMIN": "MIN"}


def mapped(operation: str, sources: Sequence[Source], like: Tile,
           element: Callable[[int, int], Lane]) -> Call:
    """A call whose result has the type and geometry of `like`."""
    lanes = [element(row, column) for row in range(like.height) for column in range(like.width)]
    rows = grid(like.height, like.width, lambda row, column: lanes[row * like.width + column].bits)
    return Call(operation, like.type, sources, [replace(like, rows=rows)], dimensions_of(like),
                lanes=lanes)


def divisor(operation: str, tile: Tile) -> Tile:
    """Without the integer zeros for which a division is refused."""
    if not is_integer(tile.type) or "DIV" not in operation and "REM" not in operation:
        return tile
    return replace(tile, rows=[[bits or 2 for bits in row] for row in tile.rows])


def with_junk(data_type: str, bits: int) -> int:
    """A scalar operand whose bits above the element must be ignored."""
    return (0x5a5a5a5a5a5a5a5a << BITS[data_type] | bits) & (1 << 64) - 1


def by_element(operation: str, *sources: Tile) -> Call:
    return mapped(operation, sources, sources[0], lambda row, column: lane(
        operation[1:], sources[0].type, *(source.rows[row][column] for source in sources)))


def by_element_example(operation: str, data_type: str, shape: Shape) -> Call:
    count = 1 if operation in UNARY else 3 if operation == "TFMA" else 2
    first, *rest = (operand(data_type, shape, place) for place in range(count))
    return by_element(operation, first, *(divisor(operation, source) for source in rest))


def by_scalar(operation: str, source: Tile, scalar: int | None) -> Call:
    bits = wrap(source.type, scalar or 0)
    call = mapped(operation, [source], source, lambda row, column: lane(
        operation[1:-1], source.type, source.rows[row][column], bits))
    return replace(call, scalars=() if scalar is None else [scalar])


def example_scalar(data_type: str, shape: Shape) -> int:
    if shape.boundaries:
        return with_junk(data_type, number(data_type, -3 if is_integer(data_type) else "1.5"))
    return number(data_type, 3)


def by_scalar_example(operation: str, data_type: str, shape: Shape) -> Call:
    return by_scalar(operation, operand(data_type, shape), example_scalar(data_type, shape))


def compare(left: Tile, right: Tile | int | None, relation: str | None = None) -> Call:
    """TCMP with a tile and TCMPS with a scalar. Without a relation there is no B.DATR."""
    def element(row: int, column: int) -> Lane:
        other = right.rows[row][column] if isinstance(right, Tile) else wrap(left.type, right or 0)
        return compared(relation or "EQ", left.type, left.rows[row][column], other)

    if isinstance(right, Tile):
        call = mapped("TCMP", [left, right], left, element)
    else:
        call = replace(mapped("TCMPS", [left], left, element),
                       scalars=() if right is None else [right])
    return replace(call.with_size(predicate_size(left)), gives_predicate=True,
                   attributes=Attributes(compare=relation) if relation else None)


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
    def element(row: int, column: int) -> Lane:
        if bits[row][column]:
            return Lane(chosen.rows[row][column])
        return Lane(other.rows[row][column] if isinstance(other, Tile)
                    else wrap(chosen.type, other or 0))

    if not isinstance(other, Tile):
        call = mapped("TSELS", [predicate(bits, chosen), chosen], chosen, element)
        return replace(call, scalars=() if other is None else [other])
    if chosen.type not in ARITHMETIC:
        return mapped("TSEL", [predicate(bits, chosen), chosen, other], chosen, element)
    # To save a hand, the predicate is made from elements of `other` that are not selected.
    marker, rows = number(chosen.type, 96), other.rows
    marked = replace(other, rows=grid(other.height, other.width, lambda row, column:
                                      marker if bits[row][column] else rows[row][column]))
    return mapped("TSEL", [Predicate(marked, marker), chosen, marked], chosen, element)


def select_example(operation: str, data_type: str, shape: Shape) -> Call:
    other: Tile | int = (operand(data_type, shape, 1) if operation == "TSEL"
                         else example_scalar(data_type, shape))
    return select(pattern(shape.height, shape.width), operand(data_type, shape), other)


def fill(like: Tile, scalar: int | None) -> Call:
    call = mapped("TEXPANDS", [], like, lambda _row, _column: Lane(wrap(like.type, scalar or 0)))
    return replace(call, scalars=() if scalar is None else [scalar])


def fill_example(_operation: str, data_type: str, shape: Shape) -> Call:
    return fill(operand(data_type, shape), example_scalar(data_type, shape))


def expand(operation: str, source: Tile, broadcast: Tile, wider: str | None = None) -> Call:
    """TROWEXPAND and TCOLEXPAND take only the shape of `source`. EXPDIF may widen its operands."""
    kernel, by_row = operation[len("TROWEXPAND"):], operation.startswith("TROW")
    data_type = wider or source.type

    def element(row: int, column: int) -> Lane:
        pair = source.rows[row][column], broadcast.rows[row * by_row][column * (not by_row)]
        if not kernel:
            return Lane(pair[1])
        if data_type == source.type:
            return lane(kernel, data_type, *pair)
        return lane(kernel, data_type, *(convert(data_type, source.type, x).bits for x in pair))

    like = replace(source, type=data_type,
                   size=source.capacity * BITS[data_type] // BITS[source.type])
    call = mapped(operation, [source, broadcast] if kernel else [broadcast], like, element)
    return replace(call, type=source.type, attributes=Attributes(type=wider) if wider else None)


def expand_example(operation: str, data_type: str, shape: Shape) -> Call:
    """Its boundary form has two lines across the broadcast: boundary values, then ordinary ones."""
    if shape.boundaries:
        triples = boundary_rows(data_type)
        lines: Rows = [[first, third] for first, _, third in triples]
        spread = [second for _, second, _ in triples]
        shape = Shape()
    else:
        lines = operand(data_type, shape).rows
        lines = lines if operation.startswith("TROW") else transposed(lines)
        spread = list(ordinary(data_type, 1, len(lines), 1)[0])
    if operation.startswith("TROW"):
        source = Tile(data_type, lines, shape.columns, shape.size)
        broadcast = Tile(data_type, transposed([spread]))
    else:
        source = Tile(data_type, transposed(lines), shape.columns, shape.size)
        broadcast = Tile(data_type, [spread], source.physical_columns)
    return expand(operation, source, divisor(operation, broadcast))


def _fold(name: str, data_type: str, line: Sequence[int]) -> Lane:
    start = {"SUM": [0], "PROD": [number(data_type, 1)]}.get(name, [])
    total, *rest = *start, *line
    flags = winner = 0
    for place, bits in enumerate(rest, 1):
        step = lane(KERNEL_ALIASES.get(name, name), data_type, total, bits)
        if step.bits == bits != total:
            winner = place
        total, flags = step.bits, flags | step.flags
    return Lane(winner if name.startswith("ARG") else total, flags)


def fold(operation: str, source: Tile) -> Call:
    name = operation[len("TROW"):]
    data_type = "U32" if name.startswith("ARG") else source.type
    by_row = operation.startswith("TROW")
    lanes = [_fold(name, source.type, line)
             for line in (source.rows if by_row else transposed(source.rows))]
    line = [[result.bits for result in lanes]]
    result = (Tile(data_type, transposed(line)) if by_row
              else Tile(data_type, line, source.physical_columns))
    return Call(operation, source.type, [source], [result], dimensions_of(source), lanes=lanes)


def has_clear_winner(data_type: str, line: Sequence[int]) -> bool:
    """Which of two zeros or of several NaNs has the lowest winning index is not agreed."""
    values = [decode(data_type, bits) for bits in line]
    return (len({value.negative for value in values if value.is_zero}) < 2
            and sum(value.is_nan for value in values) < 2)


def fold_example(operation: str, data_type: str, shape: Shape) -> Call:
    if not shape.boundaries:
        return fold(operation, operand(data_type, shape))
    lines = [line for line in boundary_rows(data_type)
             if "ARG" not in operation or has_clear_winner(data_type, line)]
    return fold(operation, Tile(data_type, lines if "ROW" in operation else transposed(lines)))


def partial(operation: str, left: Tile, right: Tile) -> Call:
    def element(row: int, column: int) -> Lane:
        present = [source.rows[row][column] for source in (left, right)
                   if row < source.height and column < source.width]
        return Lane(present[0]) if len(present) == 1 else lane(
            operation[len("TPART"):], left.type, *present)

    whole = max(left, right, key=lambda source: source.height * source.width)
    call = mapped(operation, [left, right], whole, element)
    # Without LB2 the ASL takes the physical columns of the left source, and the contract LB0.
    return call if whole is left else call.with_dimension(2, whole.physical_columns)


def partial_example(operation: str, data_type: str, shape: Shape) -> Call:
    """The right source lacks the last column, and its last row too unless that is asked about."""
    if shape.boundaries:
        left = operand(data_type, replace(shape, height=shape.height + 1))
        return partial(operation, left, operand(data_type, shape, 1))
    smaller = Shape(max(1, shape.height - 1), max(1, shape.width - 1))
    return partial(operation, operand(data_type, shape), operand(data_type, smaller, 1))
