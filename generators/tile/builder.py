"""Builds a case from tile blocks, with data going in by TLOAD and out by TSTORE.

    program = Program()
    left, right = program.load(Tile("U8", [[1, 2]])), program.load(Tile("U8", [[3, 4]]))
    total = Tile("U8", [[4, 6]])
    hand = program.hand()
    program.run(Block("TADD", "U8", dimensions_of(total), bind([left, right], [(hand, 128)])))
    program.store(program.newest(hand), total)
    case = program.case("sum")

The case needs core state only, sets it before the first instruction and checks it at the end.
"""

from collections.abc import Callable
from dataclasses import replace

from generators.cases.script import Script, memory
from generators.common import Value, ram
from generators.isa.system_registers import FLAGS_SHIFT
from generators.machine.tile.block import (ALL_PES, HANDS, Attributes, Block, Shared, bind,
                                           dimensions_of, layout_change, source_code)
from generators.machine.tile.data import Tile, power_of_two

from .disputes import HAND_TWICE

SENTINEL = 0xa5a5a5a5a5a5a5a5


class Program(Script):
    """A tile register is named as assembly names it: T#1."""

    checks_tpc = False

    def __init__(self, **state: Value) -> None:
        super().__init__(**state)
        self.written = dict.fromkeys(HANDS, 0)

    def hand(self, wanted: str | None = None) -> str:
        """The hand for a new destination: one not yet written, while there is one."""
        hand = wanted or min(HANDS, key=lambda name: self.written[name])
        if self.written[hand] and not wanted:
            self.dispute(HAND_TWICE)
        self.written[hand] += 1
        return hand

    def newest(self, hand: str) -> str:
        return f"{hand}#{self.written[hand]}"

    @staticmethod
    def number(register: str) -> int:
        """The N of `tile@N`."""
        return source_code(register)

    def run(self, block: Block, fault: str | None = None, argument: int | None = None) -> None:
        """A whole block, whose BSTOP raises `fault`."""
        for instruction in block.header():
            self.step(instruction)
        self.step("BSTOP", fault, argument)

    def pointer(self, address: int, tile: Tile) -> list[str]:
        """The B.IOR operands for rows that lie end to end."""
        stride = [self.register(tile.row_bytes)] if tile.height > 1 else []
        return [self.register(ram(address)), *stride]

    def load(self, tile: Tile, hand: str | None = None, mask: str = ALL_PES) -> str:
        """Brings a tile into a Local register. Only FP64 takes a layout without a TCVT."""
        layout = layout_change("RowMajor", tile.layout)
        attributes = None
        if tile.is_cube:
            attributes = Attributes(layout, "DTYPE_NONE")
        elif layout != "NORM" and tile.type == "FP64":
            attributes = Attributes(layout)
        elif layout != "NORM":
            return self.convert(self.load(replace(tile, layout="RowMajor")), tile, layout)
        address = self.place(tile.memory_bits, tile.in_memory())
        hand = self.hand(hand)
        self.run(Block("TLOAD", tile.type, dimensions_of(tile),
                       bind([], [(hand, tile.capacity)], mask), self.pointer(address, tile),
                       attributes))
        return self.newest(hand)

    def convert(self, source: str, tile: Tile, layout: str) -> str:
        hand = self.hand()
        self.run(Block("TCVT", tile.type, dimensions_of(tile),
                       bind([source], [(hand, tile.capacity)]), (), Attributes(layout, tile.type)))
        return self.newest(hand)

    def load_shared(self, tile: Tile, number: int, mask: str = ALL_PES) -> int:
        """Loads a Shared tile and gives its size. By default the valid region lies in the first
        quarter, because only the GPRs of PE0 are core state."""
        capacity = tile.size or 4 * power_of_two(tile.capacity)
        address = self.place(tile.memory_bits, tile.in_memory())
        self.run(Block("TLOAD", tile.type, (tile.width, tile.height, tile.physical_columns),
                       [Shared(number, capacity, mask)], self.pointer(address, tile)))
        return capacity

    def output(self, tile: Tile, accept: Callable[[list[int]], Value] = list) -> list[str]:
        """Expects a tile in memory, before a sentinel, and gives the B.IOR operands to store it.
        `accept` can wrap the values in a tolerance."""
        values, bits = tile.in_memory(), tile.memory_bits
        address = self.reserve((len(values) + 1) * bits // 8)
        guard = memory(bits, address + len(values) * bits // 8)
        self.expected[memory(bits, address)] = accept(values)
        self.state[guard] = self.expected[guard] = SENTINEL >> 64 - bits
        return self.pointer(address, tile)

    def store(self, source: str, tile: Tile, accept: Callable[[list[int]], Value] = list,
              mask: str = ALL_PES) -> None:
        """Stores a Local register, and expects it to hold `tile`."""
        address, values = self.free_address, tile.in_memory()
        block = Block("TSTORE", tile.type, bindings=bind([source], mask=mask),
                      registers=self.output(tile, accept))
        if not any(values):  # which RAM holds without any store
            filler = SENTINEL >> 64 - tile.memory_bits
            self.state[memory(tile.memory_bits, address)] = [filler] * len(values)
        if tile.is_cube:
            block = replace(block, dimensions=dimensions_of(tile), attributes=Attributes(
                layout_change(tile.layout, "RowMajor"), "DTYPE_NONE"))
        self.run(block)

    def store_shared(self, number: int, tile: Tile) -> None:
        self.run(Block("TSTORE", tile.type, bindings=[Shared(number)], registers=self.output(tile)))

    def expect_flags(self, flags: int, mask: int = 0x1f) -> None:
        """Reads the sticky numeric flags out of CORE_STATE: NV is 1, then DZ, OF, UF and NX."""
        register = self.free_registers.pop()
        for instruction in ("BSTART.SYS FALL", f"SSRGET 0x20, ->{register}", "BSTOP"):
            self.step(instruction)
        self.expected[register] = {"value": (flags & mask) << FLAGS_SHIFT,
                                   "mask": mask << FLAGS_SHIFT}
