"""Builds a case from instructions of any length, and follows TPC through jumps and traps."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Self

from generators.common import Case, Value, execute, ram
from generators.machine.tile.block import Block, Local
from generators.machine.tile.data import Tile, grid, wrap
from generators.tile.builder import Program, memory

from .reasons import LEGALITY, MEMORY_END, MISALIGNED

STD, SYS, STOP = "BSTART.STD FALL", "BSTART.SYS FALL", "BSTOP"
NOTHING = "addi zero, 0, ->zero"  # ends a header, and does no more
HANDLER, EVBASE = 0x2000, 0xF01
FILLER = 0xA5


def length_of(instruction: str) -> int:
    if instruction.startswith("0x"):
        return len(instruction) // 2 - 1
    return {"C": 2, "HL": 6, "L": 8}.get(instruction.upper().partition(".")[0], 4)


def sample(data_type: str, height: int = 1, width: int = 2, seed: int = 0) -> Tile:
    """A tile whose neighbouring elements differ, in every byte."""
    def element(row: int, column: int) -> int:
        number = seed + row * width + column
        return wrap(data_type, 0x1122334455667781 + number * 0x0101010101010103)

    return Tile(data_type, grid(height, width, element))


class Script(Program):
    """Each method that returns the script can be chained. x0 and x1 serve the trap handler."""

    def __init__(self, **state: Value) -> None:
        super().__init__()
        self.bound: str | None = None
        self.handler: int | None = None
        self.knows_tpc = True
        self.given(state)

    def given(self, state: Mapping[str, Value]) -> Self:
        self.state.update(state)
        self.free_registers = [name for name in self.free_registers if name not in state]
        return self

    def want(self, state: Mapping[str, Value] | None = None, **registers: Value) -> Self:
        self.expected.update(state or {})
        self.expected.update(registers)
        return self

    def peek(self, state: Mapping[str, Value]) -> Self:
        self.probed.update(state)
        return self

    def disputed(self, reason: str | None) -> Self:
        self.dispute(reason)
        return self

    def bounded(self, reason: str) -> Self:
        self.bound = reason
        return self

    def ending_at(self, limit: int) -> Self:
        """Makes every access from an offset on a page fault."""
        return self.given({"memory.limit": ram(limit)}).bounded(MEMORY_END)

    def filled(self, size: int) -> int:
        """Memory that holds FILLER, and must still hold it at the end unless `want` says more."""
        address = self.place(8, [FILLER] * size)
        self.expected[memory(8, address)] = [FILLER] * size
        return address

    def step(self, instruction: str, fault: str | None = None, argument: int | None = None) -> None:
        following = self.tpc + length_of(instruction)
        super().step(instruction, fault, argument)
        self.tpc = self.handler if fault and self.handler else following
        self.knows_tpc = not fault or bool(self.handler)

    def do(self, *instructions: str) -> Self:
        for instruction in instructions:
            self.step(instruction)
        return self

    def returning_to(self, target: int) -> Self:
        """Sets the return address."""
        return self.do(f"setret {(target - self.tpc) // 2:#x}, ->ra")

    def jump(self, instruction: str, target: int) -> Self:
        self.step(instruction)
        self.tpc = target
        return self

    def trap(self, instruction: str, fault: str, argument: int | None = None,
             effects: bool = False) -> Self:
        self.step(instruction, fault, argument)
        if effects:
            self.steps[-1] = execute(instruction, fault, effects)
        return self

    def commit(self, block: Block, also: Sequence[str] = ()) -> Self:
        """A whole block, with more header commands after its BSTART."""
        start, *header = block.header()
        return self.do(start, *also, *header, STOP)

    def refuse(self, block: Block, fault: str = LEGALITY, argument: int | None = None) -> Self:
        """A block whose commit traps, and so allocates none of its destinations."""
        self.run(block, fault, argument)
        return self.peek({f"tile.allocated@{self.number(register)}": 0
                          for register in self.destinations(block)})

    def destinations(self, block: Block) -> list[str]:
        """The registers that the block writes, if its hands were the last that `hand` gave."""
        return [self.newest(binding.hand) for binding in block.bindings
                if isinstance(binding, Local) and binding.hand and self.written[binding.hand]]

    def holds(self, register: str, tile: Tile, mask: str = "1111") -> Self:
        self.store(register, tile, mask=mask)
        return self

    def copies(self) -> Self:
        """Loads a tile and stores it: no header is left over, and the next hand is still unused."""
        tile = sample("U16", seed=40)
        return self.holds(self.load(tile), tile)

    def handled(self) -> Self:
        """Sends ring 0's traps to HANDLER."""
        self.handler = HANDLER
        return self.given({"x0": ram(HANDLER)}).do(SYS, f"ssrset x0, {EVBASE:#x}", STOP)

    def retry(self, instruction: str, fault: str, argument: int, repair: Sequence[str],
              effects: bool = False) -> Self:
        """Traps, runs `repair` in the handler's block, and returns to run the instruction again."""
        address = self.tpc
        self.trap(instruction, fault, argument, effects).do(SYS, *repair)
        return self.jump("acre 0", address).do(instruction)

    def interrupted(self, *handler: str) -> Self:
        """A misaligned load in the body, which the handler repairs after running `handler`."""
        return self.given({"x1": ram(1)}).retry("ldi [x1, 0], ->zero", MISALIGNED, 1,
                                                [*handler, "subi x1, 1, ->x1"])

    def case(self, name: str, tolerance: str | None = None) -> Case:
        if self.knows_tpc:
            self.expected["tpc"] = ram(self.tpc)
        return replace(super().case(name, tolerance), bound=self.bound)


def in_body(start: str = STD) -> Script:
    return Script().do(start, NOTHING)


def outside_a_header(start: str = STD) -> dict[str, Script]:
    """The places where a header command does not belong."""
    return {"with no block": Script(), "in a body": in_body(start),
            "after BSTOP": Script().do(STD, STOP)}
