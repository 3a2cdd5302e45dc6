"""The twelve matrix operations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from generators.isa.tile_operations import TILE
from generators.machine.tile.block import Attributes, PostProcess
from generators.machine.tile.data import BITS, Tile, ceiling, grid, transposed
from generators.machine.tile.lanes import bits_of
from generators.machine.tile.matrix import (SCALE_BLOCK, Factor, accumulator_type, multiplied,
                                            needs_scale)

from .call import Call, InShared, Source
from .values import Shape, boundary_rows, operand, ordinary


@dataclass(frozen=True)
class Product:
    """Logical operands, all row-major. `shared` is "", "right" or "both"."""

    operation: str
    left: Tile
    right: Tile
    extra: Tile | None = None  # the accumulator or the bias
    left_scale: Tile | None = None
    right_scale: Tile | None = None
    shared: str = ""
    layout: str = "CUBE_M16"
    post: PostProcess = PostProcess()

    def group(self, primary: Tile, scale: Tile | None, layout: str, shared: bool,
              transpose: int) -> Sequence[Source]:
        scales = [scale] if scale else []
        if not shared:
            return [replace(primary, layout=layout), *scales]
        stored = replace(primary, rows=transposed(primary.rows)) if transpose else primary
        return [InShared(tile) for tile in (stored, *scales)]

    def call(self) -> Call:
        height, width = self.left.height, self.right.width
        sources = [
            *self.group(self.left, self.left_scale, self.layout, self.shared == "both",
                        self.post.transpose_left),
            *self.group(self.right, self.right_scale, "CUBE_N8", bool(self.shared),
                        self.post.transpose_right)]
        if self.extra and TILE[self.operation].accumulates:
            sources.insert(0, replace(self.extra, layout=self.layout))
        elif self.extra:
            sources.append(self.extra)
        total, accumulates = accumulator_type(self.left.type), TILE[self.operation].accumulates
        sums = multiplied(total, Factor(self.left, self.left_scale),
                          Factor(self.right, self.right_scale), self.extra if accumulates else None,
                          None if accumulates else self.extra)
        result = Tile(total, bits_of(sums), layout=self.layout)
        m, n, k = (size if size > 1 else None for size in (height, width, self.left.width))
        mixed = self.left.type != self.right.type
        return Call(self.operation, self.left.type, sources, [result], (m, n, k), post=self.post,
                    attributes=Attributes(type=self.right.type) if mixed else None)


def scale_tile(height: int, width: int, seed: int) -> Tile:
    return Tile("E8M0", grid(height, width, lambda row, column:
                             124 + (seed + 3 * row + 2 * column) % 7))


def agreed_signs(tile: Tile) -> Tile:
    """Without the negative S4X2 lanes, on which the ASL and the profile differ."""
    if tile.type != "S4X2":
        return tile
    return replace(tile, rows=[[bits & 7 for bits in row] for row in tile.rows])


def product(operation: str, left: Tile, right: Tile, shared: str = "") -> Product:
    """With ordinary values for the scales, accumulator or bias that the operation takes."""
    blocks = ceiling(left.width, SCALE_BLOCK)
    scaled = [needs_scale(operation, tile.type) for tile in (left, right)]
    extra = None
    if TILE[operation].has_addend:
        data_type = accumulator_type(left.type)
        height = left.height if TILE[operation].accumulates else 1
        extra = Tile(data_type, ordinary(data_type, height, right.width, 2))
    return Product(operation, agreed_signs(left), agreed_signs(right), extra,
                   scale_tile(left.height, blocks, 0) if scaled[0] else None,
                   scale_tile(blocks, right.width, 1) if scaled[1] else None, shared,
                   "CUBE_M16" if left.height <= 16 else "CUBE_M32")


def sized(operation: str, types: Sequence[str], m: int, n: int, k: int,
          shared: str = "") -> Product:
    return product(operation, operand(types[0], Shape(m, k)), operand(types[1], Shape(k, n), 1),
                   shared)


def matrix_example(operation: str, data_type: str, shape: Shape) -> Call:
    vector = TILE[operation].one_row
    if BITS[data_type] == 64 or data_type == "HiF4X2":
        # No CUBE tile has these types.
        return replace(matrix_example(operation, "FP16", shape), type=data_type)
    if not shape.boundaries:
        return sized(operation, (data_type, data_type), 1 if vector else shape.height, shape.width,
                     1 if shape.width < 3 else 5).call()
    firsts = [row[0] for row in boundary_rows(data_type)]
    seconds = [row[1] for row in boundary_rows(data_type)]
    left = [firsts[19:21]] if vector else [firsts[place:place + 2]
                                           for place in (0, 3, 11, 13, 19, 21, 25, 26)]
    right = transposed([seconds[place:place + 2] for place in (0, 3, 8, 11, 13, 19, 24, 26)])
    return product(operation, Tile(data_type, left), Tile(data_type, right)).call()
