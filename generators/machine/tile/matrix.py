"""The CUBE: the twelve matrix operations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from generators.isa.tile_operations import TILE
from generators.machine.numeric.formats import Value, decode
from generators.machine.numeric.operations import exact_product, exact_sum
from generators.machine.numeric.rounding import round_float

from .block import ALL_PES, HANDS, PostProcess, Shared, source_code
from .commit import Commit, corner, need, usable, valid_shape
from .data import (CUBE_SIDES, Tile, blank, ceiling, is_integer, is_signed, power_of_two,
                   transposed, wrap)
from .lanes import Grid, Lane, bits_of, flags_of, lane
from .post_process import (GROUP_COLUMNS, MODES, is_legal_parameter, is_legal_slope,
                           parameter_places, post_processed)
from .registers import ABSENT, Held
from .type_sets import LEGAL, SCALED

SCALE_BLOCK = 32


def accumulator_type(data_type: str) -> str:
    return "FP32" if not is_integer(data_type) else "S32" if is_signed(data_type) else "U32"


def needs_scale(operation: str, data_type: str) -> bool:
    return TILE[operation].scaled and data_type in SCALED


class Factor(NamedTuple):
    """One side of a product. A scale covers 32 terms."""

    tile: Tile
    scale: Tile | None = None

    def lines(self, by_column: bool) -> list[list[Value]]:
        """The exact terms of each row, or of each column."""
        def along(tile: Tile) -> list[list[Value]]:
            return [[decode(tile.type, bits) for bits in line]
                    for line in (transposed(tile.rows) if by_column else tile.rows)]

        if not self.scale:
            return along(self.tile)
        return [[exact_product(term, scales[place // SCALE_BLOCK])
                 for place, term in enumerate(line)]
                for line, scales in zip(along(self.tile), along(self.scale))]


def _dot(data_type: str, start: int, left: Sequence[Value], right: Sequence[Value]) -> Lane:
    """One rounding for each term, in rising order."""
    if is_integer(data_type):
        return Lane(wrap(data_type, start + sum(int(one.number) * int(other.number)
                                                for one, other in zip(left, right))))
    total, flags = start, 0
    for pair in zip(left, right):
        total, raised = round_float("FP32", exact_sum(exact_product(*pair), decode("FP32", total),
                                                      "RNE"))
        flags |= raised
    return Lane(total, flags)


def multiplied(data_type: str, left: Factor, right: Factor, start: Tile | None,
               bias: Tile | None) -> Grid:
    """The accumulator comes first, and the bias last."""
    def biased(total: Lane, column: int) -> Lane:
        if not bias:
            return total
        added = lane("ADD", data_type, total.bits, bias.rows[0][column])
        return Lane(added.bits, added.flags | total.flags)

    columns = right.lines(True)
    return [[biased(_dot(data_type, start.rows[row][column] if start else 0, across, down), column)
             for column, down in enumerate(columns)]
            for row, across in enumerate(left.lines(False))]


def _local(sources: Iterator[Held], data_type: str, shape: tuple[int, int], *layouts: str) -> Held:
    tile = next(sources)
    need(tile.defined and not tile.predicate_rows and tile.layout in (layouts or ["RowMajor"])
         and (tile.type, valid_shape(tile)) == (data_type, shape))
    return tile


def _shared(block: Commit, binding: Shared, data_type: str, shape: tuple[int, int],
            transpose: int = 0) -> Held:
    height, width = shape[::-1] if transpose else shape
    tile = usable(block.file.shared.get(binding.number, ABSENT), data_type, "RowMajor")
    need(not binding.capacity and tile.published and tile.mask == ALL_PES)
    tile = corner(tile, (height, width, width))
    block.sources.append(tile)
    return replace(tile, rows=transposed(tile.rows)) if transpose else tile


def _factor(block: Commit, bindings: Sequence[Shared], sources: Iterator[Held], data_type: str,
            shape: tuple[int, int], is_right: bool) -> Factor:
    assert block.block.post
    transpose = block.block.post.transpose_right if is_right else block.block.post.transpose_left
    need(bindings or not transpose)
    blocks = ((ceiling(shape[0], SCALE_BLOCK), shape[1]) if is_right
              else (shape[0], ceiling(shape[1], SCALE_BLOCK)))
    tile = (_shared(block, bindings[0], data_type, shape, transpose) if bindings else _local(
        sources, data_type, shape, *(["CUBE_N8"] if is_right else ["CUBE_M16", "CUBE_M32"])))
    if (data_type == "S4X2" and any(bits > 7 for row in tile.rows for bits in row)
            and block.takes("s4-factors-unsigned")):
        tile = replace(tile, type="U4X2")
    if not needs_scale(block.operation, data_type):
        return Factor(tile)
    return Factor(tile, _shared(block, bindings[1], "E8M0", blocks) if bindings
                  else _local(sources, "E8M0", blocks))


def _check_header(block: Commit, post: PostProcess) -> tuple[Sequence[Shared], Sequence[Shared]]:
    """Gives the Shared bindings of each side. They stand for the right side, or for both."""
    types, shared = (block.type, block.result_type), block.shared
    need(set(types) <= set(LEGAL[block.operation]) and len(set(map(accumulator_type, types))) == 1)
    left, right = (1 + needs_scale(block.operation, data_type) for data_type in types)
    need(not shared or len(shared) in (right, left + right) and not block.row.one_row)
    kinds = parameter_places(post)
    block.check_operands(left + right - len(shared) + block.row.has_addend
                         + post.row_max_input + kinds.count("vector"),
                         1 + post.row_max + post.group_max, kinds.count("scalar"), "tile-legality")
    block.check_fields("type rounding saturate")
    need(len({binding.mask for binding in block.block.bindings}) == 1)
    fixed = MODES[post.quantize].rounding if post.quantize else "shift"
    if fixed and block.attributes.rounding != "Default" or (
            fixed == "shift" and block.attributes.saturate):
        need(not block.takes("matrix-controls-refused"))
    return shared[:-right], shared[-right:]


def _parameters(block: Commit, post: PostProcess, sources: Iterator[Held],
                width: int) -> Iterator[Sequence[int]]:
    """The word of each column, and then the slope of each. Without B.IOR a scalar is zero."""
    scalars = iter(block.scalars())
    for is_slope, kind in enumerate(parameter_places(post)):
        words = (_local(sources, "U64", (1, width)).rows[0] if kind == "vector"
                 else [next(scalars, 0) if kind else 0] * width)
        if kind == "vector" or kind and block.registers:
            need(all(is_legal_slope(word) if is_slope
                     else is_legal_parameter(MODES[post.quantize], word) for word in words))
        yield words


def _destinations(block: Commit, post: PostProcess, raw: Tile) -> list[Held]:
    output = MODES[post.quantize].result if post.quantize else raw.type
    widths = [1] * post.row_max
    if post.group_max:
        widths.append(ceiling(raw.width, GROUP_COLUMNS[post.group_code]))
    results = [block.allocate((raw.height, raw.width, 0), output, layout=raw.layout),
               *(block.allocate((raw.height, width, width), raw.type, place)
                 for place, width in enumerate(widths, 1))]
    return [replace(result, pad=None) for result in results]


def _layout(block: Commit, post: PostProcess, left: Tile, start: Held | None) -> str:
    """That of a Local left side, or else of the accumulator, or else the least that holds M."""
    layout = left.layout if left.is_cube else start.layout if start else (
        "CUBE_M16" if left.height <= 16 else "CUBE_M32")
    need(left.height <= CUBE_SIDES[layout])
    if start:
        result = block.destinations[0]
        need(start.layout == layout and (post.quantize or start.capacity == result.capacity))
        need(source_code(block.names[0]) != HANDS.index(result.hand or "")
             or block.takes("accumulator-hand-accepted"))
    return layout


def execute(block: Commit) -> None:
    post, total_type = block.block.post, accumulator_type(block.type)
    need(post, "bundle-control")
    assert post
    shared_left, shared_right = _check_header(block, post)
    m, n, k = sizes = [1 if size is None else size for size in block.block.dimensions]
    need(all(size and (not block.shared or size == power_of_two(size)) for size in sizes)
         and (m == 1 or not block.row.one_row)
         and (not post.quantize or MODES[post.quantize].source == total_type))
    sources = iter(block.sources[:])
    start = (_local(sources, total_type, (m, n), "CUBE_M16", "CUBE_M32")
             if block.row.accumulates else None)
    left = _factor(block, shared_left, sources, block.type, (m, k), False)
    right = _factor(block, shared_right, sources, block.result_type, (k, n), True)
    bias = _local(sources, total_type, (1, n)) if block.row.biased else None
    row_input = _local(sources, total_type, (m, 1)) if post.row_max_input else None
    words, slopes = _parameters(block, post, sources, n)
    raw = Tile(total_type, blank(m, n), layout=_layout(block, post, left.tile, start))
    results = _destinations(block, post, raw)
    sums = multiplied(total_type, left, right, start, bias)
    grids = post_processed(replace(raw, rows=bits_of(sums)), post, block.attributes, words, slopes,
                           row_input)
    recorded = [sums] if flags_of(sums) and block.takes("tile-flags-recorded") else []
    block.core.raise_flags(flags_of(*grids, *recorded))
    block.publish(results, grids)
