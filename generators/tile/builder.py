"""The builder of cases, with tile blocks. Data goes in by TLOAD and out by TSTORE.

    program = Program()
    left, right = program.load(Tile("U8", [[1, 2]])), program.load(Tile("U8", [[3, 4]]))
    total = program.result(Block("TADD", "U8", (2, None, None)), [left, right], 128)
    case = program.holds(total, Tile("U8", [[4, 6]])).case("sum")

A tile is named by its hand and its turn there: T@2 is the second that the case writes to T. Each
B.IOT gets the position that the tile has by then, such as T#1.
"""

import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Self, cast

from generators.cases.reasons import LEGALITY
from generators.cases.script import STOP, SYS, Action, Script, memory, read
from generators.common import Case, Step, Value, ram
from generators.isa.syntax import mnemonic_in
from generators.isa.system_registers import CORE_STATE, FLAGS_SHIFT
from generators.machine.tile.block import (ALL_PES, HANDS, Attributes, Block, Local, Shared, bind,
                                           dimensions_of, layout_change, source_code)
from generators.machine.tile.data import Tile

from .values import sample


SENTINEL = 0xa5a5a5a5a5a5a5a5
EMPTY = "N@0"  # the position just past the oldest tile of N
SHARED_NUMBER = re.compile(r"(B\.IOS (?:.*->)?S|shared[.a-z]*@)(\d+)")


def shared_size(tile: Tile) -> int:
    return tile.size or 4 * tile.capacity


def share(source: str, tile: Tile, mode: str = "PUBLISH", mask: str = ALL_PES,
          number: int = 1) -> Block:
    return Block(f"TMOV.L2S.{mode}", tile.type,
                 bindings=[Shared(number, tile.capacity, mask), *bind([source], mask=mask)])


def fetch(tile: Tile, hand: str, mode: str = "BROADCAST", mask: str = ALL_PES,
          number: int = 1) -> Block:
    return Block(f"TMOV.S2L.{mode}", tile.type,
                 bindings=[Shared(number, mask=mask), *bind([], [(hand, tile.capacity)], mask)])


class Program(Script):
    def __init__(self, **state: Value) -> None:
        super().__init__(**state)
        self.written = dict.fromkeys(HANDS, 0)
        self.bound_hands = self.pushed_hands = ""
        self.names_shared_tiles = False

    def hand(self, wanted: str | None = None, avoiding: str = "") -> str:
        """The hand for a new destination: by default the one that has been written least."""
        hand = wanted or min(HANDS.replace(avoiding, ""), key=self.written.__getitem__)
        self.written[hand] += 1
        return hand

    def newest(self, hand: str) -> str:
        return f"{hand}@{self.written[hand]}"

    def position(self, text: str) -> str:
        return re.sub(r"([TUMN])@(\d+)", lambda name: (
            f"{name[1]}#{self.pushed_hands.count(name[1]) - int(name[2]) + 1}"), text)

    @staticmethod
    def number(register: str) -> int:
        """The N of `tile@N`, until the hand is full."""
        return source_code(register)

    def step(self, action: Action, fault: str | None = None, argument: int | None = None) -> None:
        if isinstance(action, str) and mnemonic_in(action) == "B.IOT":
            action = self.position(action)
            if "mask=0000" not in action:
                self.bound_hands += "".join(re.findall(r"->(\w)<", action))
                self.pushed_hands = self.bound_hands if "last" in action else self.pushed_hands
        super().step(action, fault, argument)

    def commit(self, block: Block, also: Sequence[str] = ()) -> Self:
        """A whole block, with more header commands after its BSTART."""
        start, *header = block.header()
        return self.do(start, *also, *header).end_block()

    def refuse(self, block: Block, fault: str | None = LEGALITY, argument: int | None = None,
               ending: str = STOP) -> Self:
        """A block whose commit traps, and so allocates none of its destinations."""
        made = [register for register in self.destinations(block)
                if int(register[2:]) > self.pushed_hands.count(register[0])]
        self.do(*block.header()).step(ending, fault, argument)
        return self.peek({f"tile.allocated@{self.number(register)}": 0 for register in made})

    def destinations(self, block: Block) -> list[str]:
        """The tiles that the block writes, if its hands were the last that `hand` gave."""
        hands = [binding.hand for binding in block.bindings
                 if isinstance(binding, Local) and binding.hand]
        return [f"{hand}@{self.written[hand] - hands[place + 1:].count(hand)}"
                for place, hand in enumerate(hands) if self.written[hand]]

    def result(self, block: Block, sources: Sequence[str], size: int, mask: str = ALL_PES,
               hand: str | None = None) -> str:
        """Commits a block with these sources and one destination, and names that."""
        hand = self.hand(hand)
        stream = bind(sources, [(hand, size)], mask)
        self.commit(replace(block, bindings=[*block.bindings, *stream]))
        return self.newest(hand)

    def pointer(self, address: int, tile: Tile) -> list[str]:
        """The B.IOR operands for rows that lie end to end."""
        stride = [self.register(tile.row_bytes)] if tile.height > 1 else []
        return [self.register(ram(address)), *stride]

    def loading(self, tile: Tile) -> Block:
        """Places a tile in memory, and gives a TLOAD of it that has no binding yet."""
        layout = layout_change("RowMajor", tile.layout)
        address = self.place(tile.memory_bits, tile.in_memory())
        return Block("TLOAD", tile.type, dimensions_of(tile), (), self.pointer(address, tile),
                     None if layout == "NORM" else Attributes(layout, "DTYPE_NONE"))

    def load(self, tile: Tile, hand: str | None = None, mask: str = ALL_PES) -> str:
        return self.result(self.loading(tile), [], tile.capacity, mask, hand)

    def convert(self, source: str, tile: Tile, layout: str) -> str:
        return self.result(Block("TCVT", tile.type, dimensions_of(tile),
                                 attributes=Attributes(layout, tile.type)), [source], tile.capacity)

    def loading_shared(self, tile: Tile, number: int, mask: str = ALL_PES) -> Block:
        """By default the valid region lies in the first quarter, because only the GPRs of PE0 are
        core state."""
        return replace(self.loading(tile), bindings=[Shared(number, shared_size(tile), mask)],
                       dimensions=(tile.width, tile.height, tile.physical_columns))

    def load_shared(self, tile: Tile, number: int, mask: str = ALL_PES) -> int:
        """Gives the size of the Shared tile."""
        self.commit(self.loading_shared(tile, number, mask))
        return shared_size(tile)

    def output(self, tile: Tile, accept: Callable[[list[int]], Value] = list) -> list[str]:
        """Expects a tile in memory, before a sentinel, and gives the B.IOR operands to store it.
        `accept` can wrap the values in a tolerance."""
        values, bits = tile.in_memory(), tile.memory_bits
        address = self.reserve((len(values) + 1) * bits // 8)
        guard = memory(bits, address + len(values) * bits // 8)
        self.expected[memory(bits, address)] = accept(values)
        self.state[guard] = self.expected[guard] = SENTINEL >> 64 - bits
        return self.pointer(address, tile)

    def holds(self, source: str, tile: Tile, mask: str = ALL_PES,
              accept: Callable[[list[int]], Value] = list) -> Self:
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
        return self.commit(block)

    def shared_holds(self, number: int, tile: Tile, mask: str = ALL_PES) -> Self:
        return self.commit(Block("TSTORE" if mask == ALL_PES else "TSTORE.SPART", tile.type,
                                 bindings=[Shared(number, mask=mask)], registers=self.output(tile)))

    def copies(self) -> Self:
        """Loads a tile and stores it: no header is left over, and the next hand is still unused."""
        tile = sample("U16", seed=40)
        return self.holds(self.load(tile), tile)

    def expect_flags(self, flags: int) -> Self:
        """Reads the sticky numeric flags out of CORE_STATE: NV is 1, then DZ, OF, UF and NX."""
        register = self.free_registers.pop()
        self.expected[register] = {"value": flags << FLAGS_SHIFT, "mask": 0x1f << FLAGS_SHIFT}
        return self.do(SYS, read(CORE_STATE, register)).end_block()

    def keeping_numbers(self) -> Self:
        """For a case whose subject is the number of a Shared tile."""
        self.names_shared_tiles = True
        return self

    def case(self, name: str, tolerance: str | None = None) -> Case:
        """No instruction frees a Shared tile, so cases that are to share an image need different
        ones. Their numbers move by an amount that depends on the case."""
        case = super().case(name, tolerance)
        if self.names_shared_tiles or not any(mnemonic_in(str(step.get("exec"))) == "B.IOS"
                                              for step in case.steps):
            return case
        shift = zlib.crc32(f"{name} {case.steps}".encode())

        def moved(text: str) -> str:
            return SHARED_NUMBER.sub(lambda old: f"{old[1]}{(int(old[2]) + shift) % 256}", text)

        return replace(case, steps=[
            {**step, "exec": moved(str(step["exec"]))} if "exec" in step else
            {verb: {moved(key): value for key, value in cast(Step, state).items()}
             for verb, state in step.items()} for step in case.steps])
