"""A case as a short program. Running it gives the expectations.

It runs at two bases of RAM. A result must be the same at both, or have moved with the base: that
tells which results to write with ram+, and refuses a case that holds at one base only."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from generators.common import Case, Step, Value, execute, expect, ram, set_state

from .arithmetic import signed, unsigned
from .commands import STOP, SYSTEM_BLOCK, Command
from .forms import REGISTER_NAMES, X0, X1, X2, Instruction, op
from .machine import Machine
from .semantics import perform
from .syntax import assembly
from .system_registers import CORE_STATE, EVBASE

OTHER_BASE = 0x35A5_8765_0000
CODE = 0x1100
DATA_END = 0x1000
HANDLERS = (0x2000, 0x3000)
PAGE_FAULTS = "Where memory ends is the target's choice; memory.limit stands in for it."


@dataclass(frozen=True)
class Ram:
    offset: int

    def __add__(self, distance: int) -> "Ram":
        return Ram(self.offset + distance)


Word = int | Ram
Action = Instruction | Command


def at_base(word: Word, base: int) -> int:
    return unsigned(base + word.offset if isinstance(word, Ram) else word)


def written(low: int, high: int) -> Value:
    """A value, given what it is at base zero and at the other base."""
    if low == high:
        return signed(low) if -1 << 32 <= signed(low) < 0 else low
    if unsigned(high - low) != OTHER_BASE:
        raise ValueError(f"{low:#x} depends on the base of RAM in a way that ram+ cannot say")
    return ram(signed(low))


class Program:
    def __init__(self, registers: Mapping[int, Word] | None = None,
                 memory: Mapping[int, Word] | None = None) -> None:
        """`memory` gives doublewords by offset in RAM. Those past the data area are left out."""
        self.registers = dict(registers or {})
        self.memory = {offset: word for offset, word in (memory or {}).items() if offset < DATA_END}
        self.start: Word = Ram(CODE)
        self.script: list[tuple[Action | Word, str | None]] = []

    def run(self, *actions: Action) -> "Program":
        self.script += [(action, None) for action in actions]
        return self

    def trap(self, action: Action, fault: str | None) -> "Program":
        """An instruction that must raise `fault`, or nothing if that is None."""
        self.script.append((action, fault))
        return self

    def limit_memory(self, limit: Word) -> "Program":
        self.script.append((limit, None))
        return self

    def arrive_at(self, address: Word) -> "Program":
        """Moves the straight code so far, so that the next instruction is at `address`."""
        self.start = address + -sum(action.length for action, _ in self.script
                                    if isinstance(action, (Instruction, Command)))
        return self

    def handle_traps(self, ring: int = 0) -> "Program":
        """Gives rings 0 and 1 their handlers, and goes on in `ring`. It takes x0 to x2."""
        self.registers[X0] = Ram(HANDLERS[0])
        self.run(SYSTEM_BLOCK, op("SSRSET", left=X0, imm=EVBASE))
        if ring:
            self.registers.update({X1: Ram(HANDLERS[1]), X2: ring})
            self.run(op("HL.SSRSET", left=X1, imm=1 << 12 | EVBASE),
                     op("SSRSET", left=X2, imm=CORE_STATE))
        return self.run(STOP)

    def loaded(self, base: int) -> Machine:
        machine = Machine()
        machine.tpc = at_base(self.start, base)
        machine.gpr = {number: at_base(word, base) for number, word in self.registers.items()}
        machine.doublewords = {base + offset: at_base(word, base)
                               for offset, word in self.memory.items()}
        return machine

    def play(self, machine: Machine, base: int) -> None:
        for action, fault in self.script:
            if isinstance(action, (int, Ram)):
                machine.memory_limit = at_base(action, base)
                continue
            if isinstance(action, Command):
                raised = machine.attempt(action.length, action.effect)
            else:
                raised = machine.attempt(action.length, partial(perform, action))
            if raised != fault:
                raise ValueError(f"{text_of(action)} raises {raised}, not {fault}")

    def case(self, name: str, also_check: Iterable[int] = (), disputed: str | None = None,
             bound: str | None = None) -> Case:
        """Checks each register and doubleword that was set or written, at the end."""
        low, high = self.loaded(0), self.loaded(OTHER_BASE)
        steps = [set_state({"tpc": written(low.tpc, high.tpc),
                            **state_of(low, high, sorted(low.gpr))})]
        self.play(low, 0)
        self.play(high, OTHER_BASE)
        for action, fault in self.script:
            steps.append(step_of(action, fault))
            bound = bound or (PAGE_FAULTS if isinstance(action, Ram) else None)
        final = state_of(low, high, sorted({*low.gpr, *also_check}))
        if any(fault for _, fault in self.script):
            final["trap.argument"] = written(low.trap_argument, high.trap_argument)
        # Without a handler, where a last trap goes is left to whatever runs the case as a program.
        if not self.script[-1][1] or low.system[EVBASE]:
            final["tpc"] = written(low.tpc, high.tpc)
        return Case(name, [*steps, expect(final)], disputed=disputed, bound=bound)


def text_of(action: Action) -> str:
    return action.text if isinstance(action, Command) else assembly(action)


def step_of(action: Action | Word, fault: str | None) -> Step:
    if isinstance(action, (int, Ram)):
        return set_state({"memory.limit": ram(action.offset) if isinstance(action, Ram) else 0})
    return execute(text_of(action), fault)


def state_of(low: Machine, high: Machine, registers: Sequence[int]) -> dict[str, Value]:
    state = {REGISTER_NAMES[number]: written(low.read(number), high.read(number))
             for number in registers}
    run: list[Value] = []
    for offset in sorted(low.doublewords):
        if not 0 <= offset < DATA_END:
            raise ValueError(f"data at ram+{offset:#x} is outside the data area")
        if offset - 8 not in low.doublewords:
            run = state[f"mem64@{ram(offset)}"] = []
        run.append(written(low.doublewords[offset], high.doublewords[OTHER_BASE + offset]))
    return state
