"""A script whose every expectation is computed: each register and doubleword set or written."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from generators.cases.replay import relocatable
from generators.cases.script import COMPUTED, STOP, Action, Script, computed, length_of, memory_runs
from generators.common import Value, ram, set_state
from generators.isa.forms import DESTINATION_FIELDS, REGISTER_NAMES, T1, Instruction
from generators.isa.system_registers import EVBASE
from generators.machine.arithmetic import signed, unsigned

CODE = 0x1100
DATA_END = 0x1000
PAGE_FAULTS = "Where memory ends is the target's choice; memory.limit stands in for it."


@dataclass(frozen=True)
class Ram:
    offset: int

    def __add__(self, distance: int) -> "Ram":
        return Ram(self.offset + distance)


Word = int | Ram


def value_of(word: Word) -> Value:
    if isinstance(word, Ram):
        return ram(signed(word.offset))
    return relocatable(unsigned(word), unsigned(word))


class Program(Script):
    def __init__(self, registers: Mapping[int, Word] | None = None,
                 data: Mapping[int, Word] | None = None) -> None:
        """`data` gives doublewords by offset in RAM. Those outside the data area are left out."""
        super().__init__()
        self.registers = dict(registers or {})
        self.data = {offset: word for offset, word in (data or {}).items()
                     if 0 <= offset < DATA_END}
        self.start: Word = Ram(CODE)
        self.length = 0
        self.watched: set[int] = set()

    def step(self, action: Action, fault: str | None = None, argument: int | None = None) -> None:
        super().step(action, fault, argument)
        self.length += length_of(action)
        if isinstance(action, Instruction) and not fault:
            self.watched.update(code for name in DESTINATION_FIELDS
                                if 0 < (code := action.operands.get(name, 0)) < T1)

    def watching(self, registers: Iterable[int]) -> Self:
        self.watched.update(registers)
        return self

    def limit_memory(self, limit: Word) -> Self:
        self.close(STOP)
        self.steps.append(set_state({"memory.limit": value_of(limit)}))
        return self.bounded(self.bound or PAGE_FAULTS)

    def arrive_at(self, address: Word) -> Self:
        """Moves the straight code so far, so that the next instruction is at `address`."""
        self.close(STOP)
        self.start = address + -self.length
        return self

    def starting_state(self) -> dict[str, Value]:
        state = {REGISTER_NAMES[number]: value_of(word) for number, word in self.registers.items()}
        state |= self.state
        return {"tpc": value_of(self.start),
                **{name: state[name] for name in REGISTER_NAMES if name in state},
                **memory_runs({offset: value_of(word) for offset, word in self.data.items()})}

    def expectations(self) -> dict[str, Value]:
        end, given = self.replayed(), self.starting_state()
        if any(not 0 <= offset < DATA_END for offset in end.low.machine.memory.doublewords):
            raise ValueError("a case has data outside the data area")
        self.is_settled = not end.low.machine.consulted
        wanted: dict[str, Value] = {name: COMPUTED for number, name in enumerate(REGISTER_NAMES)
                                    if number in self.watched or name in given}
        wanted |= memory_runs(dict.fromkeys(end.low.machine.memory.doublewords, COMPUTED))
        if "trap.argument" in self.expected:
            wanted["trap.argument"] = COMPUTED
        # Without a handler, where a last trap goes is left to whatever runs the case as a program.
        if "fault" not in self.steps[-1] or end.low.machine.system.get(EVBASE):
            wanted["tpc"] = COMPUTED
        return computed(end, wanted)
