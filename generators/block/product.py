"""Products whose every sum is exact."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from generators.isa.tile_operations import TILE
from generators.machine.tile.block import Block, PostProcess
from generators.machine.tile.data import Tile, grid, is_integer, is_signed
from generators.machine.tile.matrix import accumulator_type, needs_scale
from generators.machine.tile.post_process import parameter_places
from generators.tile.call import Call, Stage
from generators.tile.matrix import Product
from generators.tile.postprocess import passing, processed
from generators.tile.values import number

from .script import Script

Number = int | Fraction
Numbers = Sequence[Sequence[Number]]
M16, M32, N8 = "CUBE_M16", "CUBE_M32", "CUBE_N8"


def staged(call: Call, script: Script) -> Block:
    return Stage(script).staged(call)


def tile_of(data_type: str, numbers: Numbers, layout: str = "RowMajor") -> Tile:
    return Tile(data_type, [[number(data_type, value) for value in row] for row in numbers],
                layout=layout)


def small(data_type: str, height: int, width: int, seed: int) -> Tile:
    """Integers up to 3, which every type but the four-bit floats holds."""
    def element(row: int, column: int) -> int:
        if data_type in ("E2M1X2", "E1M2X2"):
            return int((row, column) != (0, 1))
        size = (row * row + 2 * column + row * column + seed) % 3 + 1
        negative = (is_signed(data_type) or not is_integer(data_type)) and data_type != "S4X2"
        return -size if negative and (row + 2 * column + seed) % 4 == 1 else size

    return tile_of(data_type, grid(height, width, element))


def with_every_dimension(call: Call) -> Call:
    m, n, k = (size or 1 for size in call.dimensions)
    return replace(call, dimensions=(m, n, k))


def product(operation: str = "TMATMUL", types: str = "S8", shape: tuple[int, int, int] = (2, 2, 2),
            shared: str = "", layout: str = M16, post: PostProcess = PostProcess(),
            **parameters: Any) -> Call:
    """`types` is one type or two, and `shape` is M, N and K. `shared` names the Shared factors."""
    (m, n, k), left, right = shape, types.split()[0], types.split()[-1]
    name, addend_rows = TILE[operation].name, m if TILE[operation].accumulates else 1
    extra = tile_of(accumulator_type(left), grid(addend_rows, n, lambda row, column:
                                                 50 + 20 * row + column))
    return with_every_dimension(processed(Product(
        name, small(left, m, k, 0), small(right, k, n, 1),
        extra if TILE[name].has_addend else None,
        Tile("E8M0", [[128]] * m) if needs_scale(name, left) else None,
        Tile("E8M0", [[129] * n]) if needs_scale(name, right) else None,
        {"": "", "B": "right", "AB": "both"}[shared], layout), post, **parameters))


def through(accumulator: Tile, post: PostProcess, **parameters: Any) -> Call:
    """Hands `accumulator` to the post-processing, by adding a product of zero, or of -0."""
    crowded = "vector" in parameter_places(post) or post.row_max or post.group_max
    base = passing(accumulator, shared="both" if crowded else "")
    ones = tile_of(base.right.type, [[1] * accumulator.width])
    return with_every_dimension(processed(replace(base, right=ones), post, **parameters))
