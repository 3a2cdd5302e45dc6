"""Tile blocks as the text of a program."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from generators.cases.script import STD
from generators.common import Case
from generators.isa.tile_operations import TILE
from generators.machine.tile.block import (ALL_PES, Attributes, Block, Dimensions, PostProcess,
                                           Shared, bind, layout_change)
from generators.machine.tile.data import Tile, blank, power_of_two

FREEING = "full-hand-frees-oldest"


def text(block: Block) -> str:
    return "; ".join(block.header())


@dataclass(frozen=True)
class Tiles:
    """Writes blocks for tiles of one type and shape."""

    type: str
    height: int
    width: int
    size: int = 0
    mask: str = ALL_PES

    @property
    def capacity(self) -> int:
        return Tile(self.type, blank(self.height, self.width), size=self.size).capacity

    @property
    def dimensions(self) -> Dimensions:
        columns = power_of_two(self.width)
        return (self.width, self.height if self.height > 1 else None,
                columns if columns > self.width else None)

    def block(self, line: str) -> Block:
        """`line` is such as "TADDS T#1 a0 ->U": tiles, then GPRs, then the result's hand."""
        operation, *operands = line.split()
        sources = [name for name in operands if "#" in name]
        hands = [name[2:] for name in operands if name.startswith("->")]
        return Block(operation, self.type,
                     (None, None, None) if operation == "TSTORE" else self.dimensions,
                     bind(sources, [(hand, self.capacity) for hand in hands], self.mask),
                     [name for name in operands if re.fullmatch(r"[a-z]\w+", name)])

    def __call__(self, *lines: str) -> str:
        return "; ".join(text(self.block(line)) for line in lines)

    def converted(self, line: str, data_type: str, capacity: int) -> str:
        return text(replace(replace(self, size=capacity).block(f"TCVT {line}"),
                            attributes=Attributes(type=data_type)))

    def cube(self, line: str, layout: str) -> str:
        """A TLOAD into a CUBE layout, or a TSTORE from it."""
        block = replace(self, size=self.cube_capacity(layout)).block(line)
        ends = ("RowMajor", layout) if block.operation == "TLOAD" else (layout, "RowMajor")
        return text(replace(block, dimensions=(self.width, self.height, None),
                            attributes=Attributes(layout_change(*ends), "DTYPE_NONE")))

    def cube_capacity(self, layout: str) -> int:
        return Tile(self.type, blank(self.height, self.width), layout=layout).capacity

    def shared(self, line: str, number: int) -> str:
        """A transfer whose other end is a Shared tile. That of a TLOAD is four times the size, so
        that it lies in the quarter of PE0."""
        block = self.block(line)
        loads = block.operation == "TLOAD"
        size = 4 * self.capacity if loads else self.capacity * TILE[block.operation].to_shared
        return text(replace(block, bindings=[Shared(number, size), *block.bindings], dimensions=(
            (self.width, self.height, self.width) if loads else (None, None, None))))


@dataclass(frozen=True)
class Products:
    """Writes blocks that multiply M by K and K by N."""

    type: str
    total: str
    m: int
    n: int
    k: int

    @property
    def layout(self) -> str:
        return "CUBE_M16" if self.m <= 16 else "CUBE_M32"

    def load_left(self, operands: str) -> str:
        return Tiles(self.type, self.m, self.k).cube(f"TLOAD {operands}", self.layout)

    def load_right(self, operands: str) -> str:
        return Tiles(self.type, self.k, self.n).cube(f"TLOAD {operands}", "CUBE_N8")

    def move_sums(self, line: str) -> str:
        return Tiles(self.total, self.m, self.n).cube(line, self.layout)

    def __call__(self, line: str, shared: int | None = None) -> str:
        size = Tiles(self.total, self.m, self.n).cube_capacity(self.layout)
        block = Tiles(self.type, 1, 1, size).block(line)
        right = [] if shared is None else [Shared(shared)]
        return text(replace(block, dimensions=(self.m, self.n, self.k), post=PostProcess(),
                            bindings=[*right, *block.bindings]))


def shared_number(name: str) -> int:
    """Cases can share an image only if their Shared tiles differ."""
    return zlib.crc32(name.encode()) % 256


def scalar(*instructions: str) -> str:
    return "; ".join((STD, *instructions))


def freeing(case: Case) -> Case:
    """For a program that writes more than sixteen tiles to a hand."""
    return replace(case, needs=(FREEING,))


def scattered(count: int, bits: int, seed: int = 0) -> Sequence[int]:
    """Odd numbers in no order."""
    return [zlib.crc32(f"{seed} {place}".encode()) >> 32 - bits | 1 for place in range(count)]
