"""A matrix block with its operands and results. The numbers are small, so every sum is exact."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from generators.cases.reasons import LEGALITY
from generators.common import Case
from generators.machine.numeric.rounding import round_to
from generators.machine.tile.block import ALL_PES, Attributes, Block, PostProcess, Shared, bind
from generators.machine.tile.data import Tile, grid, is_integer, is_signed, transposed, wrap
from generators.tile.matrix import accumulator_type

from .script import Script

Number = int | Fraction
Numbers = Sequence[Sequence[Number]]
M16, M32, N8 = "CUBE_M16", "CUBE_M32", "CUBE_N8"
UNSCALED = ("FP16", "BF16")


def bits_of(data_type: str, number: Number) -> int:
    if is_integer(data_type):
        return wrap(data_type, int(number))
    return round_to(data_type, Fraction(number), "RNE").bits


def tile_of(data_type: str, numbers: Numbers, layout: str = "RowMajor") -> Tile:
    return Tile(data_type, [[bits_of(data_type, number) for number in row] for row in numbers],
                layout=layout)


@dataclass(frozen=True)
class Product:
    """`shared` names the Shared factors. `results` are D and then the maxima."""

    operation: str
    left: Sequence[Tile]  # the factor, and then its scale if it has one
    right: Sequence[Tile]
    results: Sequence[Tile]
    addend: Tile | None = None
    shared: str = ""
    post: PostProcess = PostProcess()
    parameters: Sequence[Tile] = ()
    scalars: Sequence[int] = ()
    attributes: Attributes | None = None
    mask: str = ALL_PES

    def with_result(self, **changes: object) -> "Product":
        return replace(self, results=[replace(self.results[0], **changes), *self.results[1:]])

    def block(self, script: Script) -> Block:
        """Loads the operands."""
        local = [self.addend] if self.addend and self.operation.endswith("ACC") else []
        shared: list[Tile] = []
        for side, (factor, *scale), turned in (("A", self.left, self.post.transpose_left),
                                               ("B", self.right, self.post.transpose_right)):
            if side in self.shared:
                rows = transposed(factor.rows) if turned else factor.rows
                shared += [Tile(factor.type, rows), *scale]
            else:
                local += [factor, *scale]
        if self.addend and self.operation.endswith("BIAS"):
            local.append(self.addend)
        for number, tile in enumerate(shared):
            script.load_shared(tile, number + 1)
        sources = [script.load(tile) for tile in (*local, *self.parameters)]
        # T comes last, because a D in that hand traps beside a C in T#1.
        hands = sorted((script.hand() for _ in self.results), key="UMNT".index)
        destinations = [(hand, tile.capacity) for hand, tile in zip(hands, self.results)]
        left, right = self.left[0], self.right[0]
        attributes = self.attributes or (None if left.type == right.type else Attributes())
        return Block(self.operation, left.type, (left.height, right.width, left.width),
                     [*(Shared(number + 1, mask=self.mask) for number in range(len(shared))),
                      *bind(sources, destinations, self.mask)],
                     [script.register(value) for value in self.scalars],
                     attributes and replace(attributes, type=right.type), self.post)

    def run(self, **changes: object) -> Script:
        script = Script()
        block = self.block(script)
        script.commit(replace(block, **changes))
        for register, tile in zip(script.destinations(block), self.results):
            script.holds(register, tile, self.mask)
        return script

    def case(self, name: str) -> Case:
        return self.run().case(name)

    def refused(self, name: str, fault: str = LEGALITY, **changes: object) -> Case:
        script = Script()
        return script.refuse(replace(self.block(script), **changes), fault).case(name)


def numbers(data_type: str, height: int, width: int, seed: int) -> Numbers:
    """Integers up to 3, which every type but the four-bit floats holds."""
    def element(row: int, column: int) -> int:
        size = (row * row + 2 * column + row * column + seed) % 3 + 1
        negative = (is_signed(data_type) or not is_integer(data_type)) and data_type != "S4X2"
        return -size if negative and (row + 2 * column + seed) % 4 == 1 else size

    if data_type in ("E2M1X2", "E1M2X2"):
        return grid(height, width, lambda row, column: int((row, column) != (0, 1)))
    return grid(height, width, element)


def sums(left: Numbers, right: Numbers, addend: Numbers | None = None) -> Numbers:
    return [[sum((a * b for a, b in zip(row, column)), addend[m % len(addend)][n] if addend else 0)
             for n, column in enumerate(zip(*right))] for m, row in enumerate(left)]


def product(operation: str = "TMATMUL", types: str = "S8", shape: tuple[int, int, int] = (2, 2, 2),
            shared: str = "", layout: str = M16, output: str | None = None) -> Product:
    """`types` is one type or two, and `shape` is M, N and K. An MX scale doubles its side."""
    (m, n, k), left_type, right_type = shape, types.split()[0], types.split()[-1]
    a, b = numbers(left_type, m, k, 0), numbers(right_type, k, n, 1)
    left, right = [tile_of(left_type, a, layout)], [tile_of(right_type, b, N8)]
    gain = 1
    for side, (height, width), doublings in ((left, (m, 1), 1), (right, (1, n), 2)):
        if "MX" in operation and side[0].type not in UNSCALED:
            side.append(Tile("E8M0", [[127 + doublings] * width] * height))
            gain <<= doublings
    wide, extra, addend = accumulator_type(left_type), None, None
    if "." in operation:
        extra = grid(m if "ACC" in operation else 1, n, lambda row, column: 50 + 20 * row + column)
        addend = tile_of(wide, extra, layout if "ACC" in operation else "RowMajor")
    total = sums([[gain * value for value in row] for row in a], b, extra)
    return Product(operation, left, right, [tile_of(output or wide, total, layout)], addend, shared)


def passing(accumulator: Tile, result: Tile, post: PostProcess, scalars: Sequence[int] = (),
            parameters: Sequence[Tile] = (), maxima: Sequence[Tile] = ()) -> Product:
    """Hands `accumulator` to the post-processing, by adding a product of zero, or of -0. Shared
    factors leave hands free for parameter tiles and maxima."""
    factor = {"FP32": "FP16", "S32": "S8", "U32": "U8"}[accumulator.type]
    left = Tile(factor, [[0x8000 * (factor == "FP16")]] * accumulator.height, layout=M16)
    return Product("TMATMUL.ACC", [left], [tile_of(factor, [[1] * accumulator.width], N8)],
                   [replace(result, layout=M16), *maxima], replace(accumulator, layout=M16),
                   "AB" if parameters or maxima else "", post, parameters, scalars)
