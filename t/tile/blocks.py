"""A tile block with the state that it starts from, and the pipe requests that run it."""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))
from generators.isa.tile_operations import TILE  # noqa: E402

TRAITS = TILE
OPERATIONS = {
    name: (family, int(selector, 16)) for name, family, selector in re.findall(
        r"^OPERATION\((\w+), (\w+), (\w+),", (ROOT / "isa/tile_operations.def").read_text(), re.M)}
SHARED_FORMS = {"TMOV.INSERT": 9, "TMOV.PUBLISH": 10, "TMOV.BROADCAST": 11, "TMOV.EXTRACT": 12,
                "TSTORE.SPART": 14}
START = {"TEPL": 0x19181, "TLSU": 0x11181, "CUBE": 0x31181}

(FP64, FP32, TF32, HF32, FP16, BF16, HIF8, E4M3, E5M2,
 E3M2, E2M3, E2M1, E1M2, E8M0, HIF4) = range(15)
S64, S32, S16, S8, S4 = range(16, 21)
U64, U32, U16, U8, U4 = range(24, 29)
NONE = 31
BITS = dict(zip([*range(15), *range(16, 21), *range(24, 29), NONE],
                [64, 32, 32, 32, 16, 16, 8, 8, 8, 8, 8, 4, 4, 8, 4, *[64, 32, 16, 8, 4] * 2, 1]))
ND, DN, ZN, NZ, M16, M32, N8 = range(7)
PE_MASKS = [0, 8, 4, 2, 1, 12, 14, 15]
MEMBERS = ["type", "layout", "capacity", "columns", "valid_rows", "valid_columns", "pe_mask"]
MEMORY = range(0x100, 0x300, 8)


@dataclass
class Tile:
    type: int
    data: list
    columns: int
    capacity: int = 128
    layout: int = ND
    pe_mask: int = 15

    @property
    def valid_rows(self):
        return len(self.data)

    @property
    def valid_columns(self):
        return len(self.data[0])

    def requests(self, kind, number):
        for member in MEMBERS:
            yield "set", f"{kind}.{member}", number, getattr(self, member)
        yield "set", f"{kind}.allocated", number, 1
        for row, values in enumerate(self.data):
            for column, value in enumerate(values):
                if value is not None:
                    yield "set", f"{kind}.element", number << 32 | row << 16 | column, value


@dataclass
class Block:
    """`sources` are Local tiles 0 on, and `shared` holds (tile or None, size code) for S0 on."""
    name: str
    type: int
    dimensions: list = field(default_factory=lambda: [None] * 3)
    sources: list = field(default_factory=list)
    results: list = field(default_factory=list)  # of [hand, capacity]
    scalars: list = None
    attributes: dict = None
    post_process: dict = None
    shared: list = field(default_factory=list)
    mode: int = 7
    shared_mode: int = None
    grouping: tuple = ()  # the sources on the first B.IOTs, if not two
    results_first: bool = False
    terminated: bool = True
    others: dict = field(default_factory=dict)  # more tiles, by number
    registers: dict = field(default_factory=dict)  # by (PE, number)
    memory: list = field(default_factory=list)
    before: list = field(default_factory=list)  # blocks to run first, on the same state
    numbers: list = None  # the tiles to bind, if they are not those of `sources`

    def bindings(self):
        numbers, groups = self.numbers or list(range(len(self.sources))), []
        for width in [*self.grouping, *[2] * len(numbers)]:
            if numbers:
                groups.append(numbers[:width])
                numbers = numbers[width:]
        results = [None] * (0 if self.results_first else len(groups) - 1) + self.results
        count = max(len(groups), len(self.results) and len(results))
        for i in range(count):
            sources = groups[i] if i < len(groups) else []
            word = 0x6013 - 0x1000 * len(sources) | self.mode << 9
            word |= sum(number << at for number, at in zip(sources, (20, 26)))
            if i < len(results) and results[i]:
                word |= results[i][0] << 7 | results[i][1].bit_length() - 7 << 15
            yield word | (self.terminated and i == count - 1) << 19

    def words(self):
        family, selector = OPERATIONS.get(self.name) or ("TLSU", SHARED_FORMS[self.name])
        yield START[family] | selector << 20 | self.type << 27
        if self.attributes is not None:
            at = dict(layout=7, rounding=15, type=20, canonicalize=25, saturate=26, pad=27,
                      compare=29)
            yield 0x1023 | sum(value << at[key] for key, value in self.attributes.items())
        if self.post_process is not None:
            at = dict(transpose_a=7, transpose_b=8, max_abs=15, row_init=16, group_max=17,
                      row_max=18, group=19, relu=23, mode=26)
            yield 0x2023 | sum(value << at[key] for key, value in self.post_process.items())
        for i, size in enumerate(self.dimensions):
            if size is not None:
                yield 0x43 | i << 12 | (size & 0xfff) << 20 | size >> 12 << 7
        if self.scalars is not None:
            yield 0x13 | sum(2 + i << (15, 20, 27)[i] for i in range(len(self.scalars)))
        mode = self.mode if self.shared_mode is None else self.shared_mode
        for number, (_, size_code) in enumerate(self.shared):
            yield 0x1013 | number << 20 | size_code << 15 | mode << 9
        yield from self.bindings()

    def setup(self):
        yield "reset", "-", 0, 0
        yield "set", "memory.limit", 0, 0x1000
        for address, value in zip(MEMORY, self.memory):
            yield "set", "mem64", address, value
        for pe, name in enumerate(["gpr", "pe1.gpr", "pe2.gpr", "pe3.gpr"]):
            for number, value in enumerate(self.scalars or [], 2):
                yield "set", name, number, self.registers.get((pe, number), value) % 2**64
        for number, tile in [*enumerate(self.sources), *self.others.items()]:
            if tile:
                yield from tile.requests("tile", number)
        for number, (tile, _) in enumerate(self.shared):
            if tile:
                yield from tile.requests("shared", number)

    def steps(self):
        for block in [*self.before, self]:
            for word in [*block.words(), 1]:
                yield "step", "-", 4, word
