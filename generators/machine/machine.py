"""The machine that expectations come from. It executes words, given or fetched."""

from collections.abc import Iterable
from functools import cache

from generators.isa.forms import FORMS, decode, fetched_length
from generators.isa.readings import DEFAULT, Readings
from generators.isa.syntax import assemble
from generators.isa.system_registers import EVBASE
from generators.machine.tile.unit import TileUnit

from .arithmetic import ONES
from .commands import command_routine, illegal
from .scalar import scalar_routine
from .state import Routine, State, Trap
from .traps import enter_trap

FUSED_CALL = FORMS["BSTART.CALL"]


@cache
def routine_of(word: int, length: int) -> Routine:
    instruction = decode(word, length)
    if not instruction:
        return illegal
    return (scalar_routine if instruction.form.is_scalar else command_routine)(instruction)


class Machine(State):
    def __init__(self, readings: Readings = DEFAULT) -> None:
        super().__init__(readings, TileUnit())

    def execute(self, routine: Routine, length: int) -> str | None:
        self.time += 1
        self.next_tpc = self.tpc + length & ONES
        fault = None
        try:
            routine(self)
        except Trap as trap:
            enter_trap(self, trap)
            fault = trap.fault
        self.tpc = self.next_tpc
        return fault

    def step(self, instruction: str) -> str | None:
        """Executes assembly or a raw word as if it stood at TPC, and gives its fault."""
        word, length = assemble(instruction)
        return self.execute(routine_of(word, length), length)

    def place(self, address: int, instructions: Iterable[str]) -> int:
        """Assembles into memory, and gives the address after the last instruction."""
        for word, length in map(assemble, instructions):
            self.store(address, length, word)
            address += length
        return address

    def fetch(self, address: int) -> tuple[Routine, int]:
        first = self.memory.load(address, 4)
        is_call = first & FUSED_CALL.mask == FUSED_CALL.match and self.takes("call-fetched-whole")
        length = 4 if is_call else fetched_length(first)
        self.decoded_doublewords.update((address & -8, address + 7 & -8))
        self.decoded[address] = routine_of(self.memory.load(address, length), length), length
        return self.decoded[address]

    def run(self, end: int, limit: int = 10_000_000) -> int:
        """Fetches and executes until TPC is `end`, and gives the number of instructions."""
        for count in range(limit + 1):
            address = self.tpc
            if address == end:
                return count
            fault = self.execute(*(self.decoded.get(address) or self.fetch(address)))
            if fault and not self.system.get(self.ring << 12 | EVBASE):
                raise ValueError(f"{fault} at {address:#x}, with no handler")
        raise ValueError(f"the program has not reached {end:#x} after {limit:,} instructions")
