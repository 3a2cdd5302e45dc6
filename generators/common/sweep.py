"""Folds cases that differ only in names, values and operands into one case with a table."""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import cast

from .vector import Case, Step, Value

OPERAND = re.compile(r"([\w#.+-]*\w)")


def shape(case: Case) -> Hashable:
    """Equal for cases that can share a table."""
    def of_step(step: Step) -> Hashable:
        return tuple((verb, len(value) if isinstance(value, Mapping) else
                      str(value).count("\n") if verb == "run" else None)
                     for verb, value in step.items())

    outcomes = tuple((*outcome.readings, outcome.unspecified, *map(of_step, outcome.steps or ()))
                     for outcome in case.outcomes)
    return (tuple(map(of_step, case.steps)), outcomes, str(case.source), case.bound,
            case.tolerance, tuple(case.needs))


def code_of(case: Case) -> tuple[str, ...]:
    return tuple(line for step in case.steps for verb in ("exec", "run") if verb in step
                 for line in str(step[verb]).split("\n"))


def places_of(case: Case) -> Hashable:
    return tuple(place for step in case.steps for state in step.values()
                 if isinstance(state, Mapping) for place in state)


# Each is equal for cases whose table lacks some kind of column.
LIKENESSES: Sequence[Callable[[Case], Hashable]] = (
    places_of, lambda case: tuple(line.split()[0] for line in code_of(case)), code_of,
    lambda case: repr(case.steps[0]), lambda case: repr(case.steps[-1]))


class Table:
    """Collects a column for each place where the cases differ."""

    def __init__(self) -> None:
        self.columns: dict[str, Sequence[Value]] = {}
        self.names: dict[str, str] = {}

    def variable(self, cells: Sequence[Value], hint: str) -> str:
        content = repr(cells)
        if content not in self.names:
            name = stem = re.sub(r"\W", "_", hint.partition("@")[0]).strip("_")
            number = 1
            while name in self.columns:
                number += 1
                name = f"{stem}_{number}"
            self.names[content] = name
            self.columns[name] = cells
        return self.names[content]

    def instruction(self, texts: Sequence[str]) -> str:
        """Keeps the mnemonic and punctuation in the step where only operands differ."""
        split = [OPERAND.split(text) for text in texts]
        if any(parts[::2] != split[0][::2] for parts in split):
            return "$" + self.variable(texts, "instruction")
        template = ""
        for place, cells in enumerate(zip(*split)):
            if len(set(cells)) == 1:
                template += cells[0]
            else:
                template += "$" + self.variable(list(cells), "operand" if place > 1 else "op")
        return template

    def line(self, texts: Sequence[str]) -> str:
        return texts[0] if len(set(texts)) == 1 else self.instruction(texts)

    def merge(self, values: Sequence[Value], hint: str) -> Value:
        """One value that stands for each of `values` in its row."""
        first = values[0]
        if all(value == first for value in values):
            return first
        if hint == "exec":
            return self.instruction(cast(Sequence[str], values))
        if hint == "run":
            return "\n".join(self.line(cells) for cells in zip(*(str(text).split("\n")
                                                                 for text in values)))
        if isinstance(first, Mapping) and all(
                isinstance(value, Mapping) and len(value) == len(first) for value in values):
            mappings = cast(Sequence[Mapping[str, Value]], values)
            if hint in ("set", "expect", "probe") or all(
                    list(mapping) == list(first) for mapping in mappings):
                return self.merge_members(mappings, hint)
        return "$" + self.variable(values, hint)

    def merge_steps(self, rows: Sequence[Sequence[Step]]) -> list[Step]:
        return [cast(Step, self.merge(list(column), "step")) for column in zip(*rows)]

    def merge_members(self, mappings: Sequence[Mapping[str, Value]], parent: str) -> Value:
        prefix = "want_" if parent in ("expect", "probe") else ""
        merged: dict[str, Value] = {}
        for members in zip(*(mapping.items() for mapping in mappings)):
            keys, values = zip(*members)
            if len(set(keys)) == 1:
                key, hint = keys[0], prefix + keys[0]
            else:
                hint = self.variable(list(keys), prefix + "place")
                key, hint = "$" + hint, hint.replace("place", "value")
            merged[key] = self.merge(list(values), hint)
        return merged


def fold(cases: Sequence[Case]) -> Case:
    """The one case whose sweep expands to `cases`, which have the same shape."""
    table = Table()
    name = "$" + table.variable([case.name for case in cases], "name")
    steps = table.merge_steps([case.steps for case in cases])
    outcomes = [replace(alike[0], steps=alike[0].steps and table.merge_steps(
        [outcome.steps or () for outcome in alike])) for alike in zip(*(c.outcomes for c in cases))]
    columns = list(table.columns.values())
    rows: Value = columns[0] if len(columns) == 1 else list(zip(*columns))
    return replace(cases[0], name=name, steps=steps, outcomes=outcomes,
                   sweep={", ".join(table.columns): rows})
