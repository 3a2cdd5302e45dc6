"""A tile block and its assembly."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from generators.common import raw_word
from generators.isa.tile_operations import TILE

from .data import Tile

ALL_PES = "1111"
HANDS, HAND_SIZE = "TUMN", 16
Dimensions = tuple[int | None, int | None, int | None]
NO_DIMENSIONS: Dimensions = (None, None, None)

LAYOUT_NAMES = {"RowMajor": "ND", "ColumnMajor": "DN", "ZN": "ZN", "NZ": "NZ",
                "CUBE_M16": "M16", "CUBE_M32": "M32", "CUBE_N8": "N8"}


def layout_change(source: str, destination: str) -> str:
    """The Layout field of B.DATR."""
    if source == destination == "RowMajor":
        return "NORM"
    return f"{LAYOUT_NAMES[source]}2{LAYOUT_NAMES[destination]}"


LAYOUT_ENDS = {layout_change(*ends): ends for ends in product(LAYOUT_NAMES, repeat=2)}


def size_text(capacity: int) -> str:
    return f"<{capacity.bit_length() - 7}>"


@dataclass(frozen=True)
class Attributes:
    """B.DATR. An operation that takes no data type needs the code 0 there, which is FP64."""

    layout: str = "NORM"
    type: str = "FP64"
    pad: str = "Zero"
    compare: str = "EQ"
    rounding: str = "Default"
    saturate: int = 0
    canonicalize: int = 0

    def __str__(self) -> str:
        return "B.DATR {" + ", ".join(map(str, vars(self).values())) + "}"


NO_ATTRIBUTES = Attributes(type="DTYPE_NONE", pad="Null")  # what a header without B.DATR means


@dataclass(frozen=True)
class PostProcess:
    """B.FPATR."""

    quantize: int = 0
    relu: int = 0
    group_code: int = 0
    row_max: int = 0
    group_max: int = 0
    row_max_input: int = 0
    absolute: int = 0
    transpose_left: int = 0
    transpose_right: int = 0

    def __str__(self) -> str:
        return "B.FPATR " + ", ".join(map(str, vars(self).values()))


@dataclass(frozen=True)
class Local:
    """B.IOT: up to two sources, such as T#1, and a destination hand with its size in bytes."""

    sources: Sequence[str] = ()
    hand: str | None = None
    capacity: int = 128
    last: bool = True
    mask: str = ALL_PES

    def __str__(self) -> str:
        operands = [*self.sources, f"mask={self.mask}"]
        if self.last:
            operands.append("last")
        if self.hand:
            operands.append(f"->{self.hand}{size_text(self.capacity)}")
        return "B.IOT " + ", ".join(operands)


@dataclass(frozen=True)
class Shared:
    """B.IOS: a source, or with a size in bytes a destination."""

    number: int
    capacity: int = 0
    mask: str = ALL_PES

    def __str__(self) -> str:
        if self.capacity:
            return f"B.IOS mask={self.mask}, ->S{self.number}{size_text(self.capacity)}"
        return f"B.IOS S{self.number}, mask={self.mask}"


@dataclass(frozen=True)
class Block:
    """`operation` is a name or a spelling of tile_operations.txt."""

    operation: str
    type: str
    dimensions: Dimensions = NO_DIMENSIONS
    bindings: Sequence[Local | Shared] = ()
    registers: Sequence[str] = ()
    attributes: Attributes | None = None
    post: PostProcess | None = None
    word: int | None = None  # the BSTART, where its encoding is the subject

    def start(self) -> str:
        if self.word is not None:
            return raw_word(self.word, 4)
        row = TILE[self.operation]
        if row.has_selector:
            return f"BSTART.{row.engine} {row.name}, {self.type}"
        return f"BSTART.{row.spelling} {self.type}"

    def header(self) -> list[str]:
        """Every instruction before BSTOP. Each is four bytes long."""
        text = [self.start(), *(str(part) for part in (self.attributes, self.post) if part)]
        text += [f"B.DIM zero, {value}, ->LB{number}"
                 for number, value in enumerate(self.dimensions) if value is not None]
        text += map(str, self.bindings)
        if self.registers:
            text.append("B.IOR " + ", ".join(self.registers))
        return text


def dimensions_of(tile: Tile) -> Dimensions:
    """The fewest B.DIM that give a tile's shape."""
    if tile.is_cube:
        return tile.width, tile.height, None
    return (tile.width, tile.height if tile.height > 1 else None,
            tile.physical_columns if tile.physical_columns != tile.width else None)


def bind(sources: Sequence[str], destinations: Sequence[tuple[str, int]] = (),
         mask: str = ALL_PES) -> list[Local]:
    """The usual B.IOT stream: sources in pairs, with the first destination beside the last pair."""
    pairs = [sources[start:start + 2] for start in range(0, len(sources), 2)]
    count = max(len(pairs), len(destinations))
    stream = []
    for place in range(count):
        wanted = place - count + len(destinations)
        hand, capacity = destinations[wanted] if wanted >= 0 else (None, 0)
        stream.append(Local(pairs[place] if place < len(pairs) else (), hand, capacity,
                            place == count - 1, mask))
    return stream


def source_code(name: str) -> int:
    """The six bits that B.IOT has for a source such as U#2."""
    return HAND_SIZE * HANDS.index(name[0]) + int(name[2:]) - 1
