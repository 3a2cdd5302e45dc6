"""One execution of a form, with all that it needs but its choice of registers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from generators.cases.script import Action
from generators.common import Case
from generators.isa.forms import (A0, A1, A2, A3, A4, A5, S7, SOURCE_FIELDS, T1, TO_T, Form,
                                  Instruction, move)

from .program import CODE, Program, Ram, Word

USUAL_REGISTERS = {"left": A0, "base": A0, "right": A1, "index": A1, "compare": A1, "target": A1,
                   "addend": A2, "predicate": A2, "data": A2, "data2": A3, "dst": A4, "dst2": A5}
UNTOUCHED = 0x5A5A5A5A5A5A5A5A
OWN_ADDRESS = Ram(CODE)


@dataclass(frozen=True)
class Setup:
    """`operands` holds the value of each source, and of each field that selects no register.

    `opening` and `closing` give the form its block and show its effect. They keep to sp, a6, a7
    and x3, which `registers` sets."""

    name: str
    form: Form
    operands: Mapping[str, Word]
    memory: Mapping[int, Word] = field(default_factory=dict)
    registers: Mapping[int, Word] = field(default_factory=dict)
    opening: Sequence[Action] = ()
    closing: Sequence[Action] = ()
    address: Word = OWN_ADDRESS
    fault: str | None = None
    bound: str | None = None

    def varied(self, name: str, **operands: Word) -> "Setup":
        return replace(self, name=name, operands={**self.operands, **operands})

    def selectors(self, chosen: Mapping[str, int]) -> dict[str, int]:
        usual = {name: USUAL_REGISTERS[name] for name in self.form.sources + self.form.destinations}
        return {**usual, **chosen}

    def instruction(self, chosen: Mapping[str, int] | None = None,
                    raw: bool = False) -> Instruction:
        fields = {name: value for name, value in self.operands.items()
                  if name not in SOURCE_FIELDS and isinstance(value, int)}
        return Instruction(
            self.form, {**self.form.unmodified, **fields, **self.selectors(chosen or {})}, raw)

    def program(self, chosen: Mapping[str, int] | None = None) -> Program:
        """The state before the first step. A source that shares a register takes its value."""
        selectors = {**{name: USUAL_REGISTERS[name] for name in self.operands
                        if name in SOURCE_FIELDS}, **self.selectors(chosen or {})}
        registers = dict(self.registers)
        for name in SOURCE_FIELDS + ("dst", "dst2"):
            if 0 < selectors.get(name, 0) < T1:
                registers.setdefault(selectors[name], self.operands.get(name, UNTOUCHED))
        return Program(registers, self.memory)

    @property
    def implied_push(self) -> list[Action]:
        """Puts a source that is always t#1 there."""
        return [move(USUAL_REGISTERS[name], TO_T) for name, selector in self.form.implied.items()
                if selector == T1]

    def attempt(self, chosen: Mapping[str, int] | None = None, before: Sequence[Action] = (),
                after: Sequence[Action] | None = None, raw: bool = False) -> Program:
        """`before` and `after` stand next to the instruction. By default `after` reads a result
        that always goes to T."""
        program = self.program(chosen).do(*self.opening, *before, *self.implied_push)
        program.arrive_at(self.address).trap(self.instruction(chosen, raw), self.fault)
        if after is None:
            after = [move(T1, S7)] if self.form.implied.get("dst") == TO_T else []
        return program if self.fault else program.do(*after, *self.closing)

    def case(self) -> Case:
        return self.attempt().bounded(self.bound).case(self.name)


def cases_of(setups: Iterable[Setup]) -> list[Case]:
    return [setup.case() for setup in setups]
