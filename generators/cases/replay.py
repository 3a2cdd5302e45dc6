"""Runs the steps of a case on the machine."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import cast

from generators.common import Step, Value, ram
from generators.isa.forms import T1
from generators.isa.readings import Readings
from generators.machine import Machine, names
from generators.machine.arithmetic import signed, unsigned

from .listing import lay_out

OTHER_BASE = 0x35A5_8765_0000
MOST_INSTRUCTIONS = 1_000_000
Members = Mapping[str, Value]


@cache
def parts_of(name: str) -> tuple[str, int, str]:
    """A state name's stem, its size in bytes if it is memory, and its index."""
    stem, _, index = name.partition("@")
    return stem, int(stem[3:]) // 8 if stem[3:].isdigit() and stem[:3] == "mem" else 0, index or "0"


def is_tile(name: str) -> bool:
    return name.startswith(("tile", "shared"))


def elements(value: Value) -> list[Value]:
    """Of memory. The other members of a mapping hold for each element of its list."""
    if isinstance(value, Mapping) and isinstance(value.get("value"), list):
        return [None if element is None else {**value, "value": element}
                for element in cast(list[Value], value["value"])]
    return list(value) if isinstance(value, (list, tuple)) else [value]


def relocatable(low: int, high: int) -> Value:
    """A value, given what it is at base zero and at OTHER_BASE."""
    if low == high:
        return signed(low) if -1 << 32 <= signed(low) < 0 else low
    if unsigned(high - low) != OTHER_BASE:
        raise ValueError(f"{low:#x} depends on the base of RAM in a way that ram+ cannot say")
    return ram(signed(low))


class Replay:
    def __init__(self, readings: Readings, base: int = 0) -> None:
        self.machine, self.base = Machine(readings), base

    def number(self, value: Value, bits: int = 64) -> int:
        if isinstance(value, str):
            value = sum(self.base if term == "ram" else int(term, 0)
                        for term in re.findall(r"-?\w+", value))
        return cast(int, value) & (1 << bits) - 1

    def set(self, name: str, value: Value) -> None:
        stem, size, index = parts_of(name)
        if is_tile(stem):
            self.machine.tiles.set(name, value)
        elif size:
            for address, element in self.addressed(name, value):
                self.machine.memory.store(address, size, self.number(element))
        else:
            names.write(self.machine, stem, self.number(index), self.number(value))

    def addressed(self, name: str, value: Value) -> Iterator[tuple[int, Value]]:
        _, size, index = parts_of(name)
        start = self.number(index)
        return ((start + place * size, element) for place, element in enumerate(elements(value))
                if element is not None)

    def get(self, name: str, element: int = 0) -> int:
        stem, size, index = parts_of(name)
        if size:
            return self.machine.memory.load(self.number(index) + element * size, size)
        return names.read(self.machine, stem, self.number(index))

    def accepts(self, stated: Value, actual: int, bits: int = 64) -> bool:
        if not isinstance(stated, Mapping):
            return stated is None or self.number(stated, bits) == actual
        if "any" in stated:
            return any(self.accepts(one, actual, bits) for one in elements(stated["any"]))
        wanted = self.number(stated["value"], bits)
        if "ulp" in stated:
            return abs(wanted - actual) <= self.number(stated["ulp"])
        return (wanted ^ actual) & self.number(stated.get("mask", -1)) == 0

    def accepts_tile(self, stated: Value, actual: Value) -> bool:
        if stated is None or stated == actual:
            return True
        if isinstance(stated, Mapping) and isinstance(actual, Mapping):
            return all(self.accepts_tile(value, actual.get(key)) for key, value in stated.items()
                       if key != "ulp" and not (key == "data" and "ulp" in stated))
        if isinstance(stated, (list, tuple)) and isinstance(actual, (list, tuple)):
            return len(stated) <= len(actual) and all(map(self.accepts_tile, stated, actual))
        return isinstance(actual, int) and self.accepts(stated, actual)

    def holds(self, name: str, stated: Value) -> bool:
        stem, size, _ = parts_of(name)
        if is_tile(stem):
            return self.accepts_tile(stated, self.machine.tiles.get(name))
        if not size:
            return self.accepts(stated, self.get(name))
        memory = self.machine.memory
        return all(address in memory.open or self.accepts(element, memory.load(address, size),
                                                          8 * size)
                   for address, element in self.addressed(name, stated))

    def execute(self, step: Step) -> tuple[str | None, bool]:
        """The step's fault, and whether it then had effects that the step must declare."""
        machine = self.machine
        before = machine.registers[:T1], machine.stores
        fault = machine.step(cast(str, step["exec"]))
        return fault, (fault not in (None, "bundle-post-commit")
                       and before != (machine.registers[:T1], machine.stores))

    def run(self, source: str) -> int:
        layout, machine = lay_out(source), self.machine
        for address, word, length in layout.words:
            machine.memory.store(self.base + address, length, word)
        machine.tpc = self.base + layout.labels["_start"]
        count = machine.run(self.base + layout.labels["_end"], MOST_INSTRUCTIONS)
        if machine.block and machine.block.transfer != "FALL":
            raise ValueError("the program ends in a block that may branch")
        return count

    def objection(self, step: Step) -> str | None:
        """Takes a step, and says how the machine disagrees with it, if it does."""
        if "exec" in step:
            fault, has_effects = self.execute(step)
            if fault != step.get("fault") or has_effects and not step.get("effects"):
                return f"{step['exec']} gives {fault or 'no trap'}{' with effects' * has_effects}"
            return None
        if "run" in step:
            count = self.run(cast(str, step["run"]))
            return None if count == step["instructions"] else f"it runs {count} instructions"
        (verb, members), = cast(Mapping[str, Members], step).items()
        for name, value in members.items():
            if verb == "set":
                self.set(name, value)
            elif not self.holds(name, value):
                actual = self.machine.tiles.get(name) if is_tile(name) else [
                    hex(self.get(name, place)) for place in range(len(elements(value)))]
                return f"{name} is {actual}, not {value}"
        return None

    def first_objection(self, steps: Sequence[Step]) -> str | None:
        return next(filter(None, map(self.objection, steps)), None)


class Relocated:
    """Two replays, at two bases of RAM. A result must be the same in both, or have moved with the
    base: that tells where to write ram+, and refuses a case that holds at one base only."""

    def __init__(self, readings: Readings, steps: Sequence[Step] = ()) -> None:
        self.low, self.high = Replay(readings), Replay(readings, OTHER_BASE)
        for replay in (self.low, self.high):
            if objection := replay.first_objection(steps):
                raise ValueError(objection)

    def run(self, source: str) -> int:
        count = self.low.run(source)
        if self.high.run(source) != count:
            raise ValueError("the program's path depends on the base of RAM")
        return count

    def get(self, name: str, element: int = 0) -> Value:
        return relocatable(self.low.get(name, element), self.high.get(name, element))
