"""The builder, with what the cases of tile blocks need."""

from collections.abc import Sequence
from typing import Self

from generators.cases.reasons import LEGALITY
from generators.cases.script import FILLER, NOTHING, STD, STOP, SYS
from generators.machine.tile.block import Block, Local
from generators.machine.tile.data import Tile, grid, wrap
from generators.tile.builder import Program

__all__ = ["FILLER", "NOTHING", "STD", "STOP", "SYS", "Script", "outside_a_header", "sample"]


def sample(data_type: str, height: int = 1, width: int = 2, seed: int = 0) -> Tile:
    """A tile whose neighbouring elements differ, in every byte."""
    def element(row: int, column: int) -> int:
        number = seed + row * width + column
        return wrap(data_type, 0x1122334455667781 + number * 0x0101010101010103)

    return Tile(data_type, grid(height, width, element))


class Script(Program):
    checks_tpc = True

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


def in_body(start: str = STD) -> Script:
    return Script().do(start, NOTHING)


def outside_a_header(start: str = STD) -> dict[str, Script]:
    """The places where a header command does not belong."""
    return {"with no block": Script(), "in a body": in_body(start),
            "after BSTOP": Script().do(STD, STOP)}
