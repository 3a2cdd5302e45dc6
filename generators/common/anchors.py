"""Writes a list of values that recurs in a file once, under a YAML anchor."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import cast

from .vector import Case, Step, Value
from .yaml_text import Verbatim, flow

# A shorter list is as easy to read in place, and a longer one needs several lines.
LENGTHS = range(36, 120)
FEWEST_USES = 3
Change = Callable[[Sequence[Value]], Value]


def changed_value(value: Value, change: Change) -> Value:
    if isinstance(value, Mapping):
        return {key: changed_value(member, change) for key, member in value.items()}
    return change(value) if isinstance(value, list) and len(flow(value)) in LENGTHS else value


def changed_case(case: Case, change: Change) -> Case:
    """Meets the lists in the order in which the writer puts them down."""
    def of_steps(steps: Sequence[Step]) -> list[Step]:
        return [cast(Step, changed_value(step, change)) for step in steps]

    sweep = case.sweep and {
        names: [tuple(changed_value(cell, change) for cell in row) if isinstance(row, tuple)
                else row for row in rows] if isinstance(rows, list) else rows
        for names, rows in case.sweep.items()}
    return replace(case, sweep=sweep, steps=of_steps(case.steps), outcomes=[
        replace(outcome, steps=outcome.steps and of_steps(outcome.steps))
        for outcome in case.outcomes])


def with_anchors(cases: Sequence[Case]) -> list[Case]:
    uses: Counter[str] = Counter()
    for case in cases:
        changed_case(case, lambda run: uses.update([flow(run)]))
    names: dict[str, str] = {}

    def named(run: Sequence[Value]) -> Value:
        text = flow(run)
        if uses[text] < FEWEST_USES:
            return run
        if text in names:
            return Verbatim(f"*{names[text]}")
        names[text] = f"data{len(names) + 1}"
        return Verbatim(f"&{names[text]} {text}")

    return [changed_case(case, named) for case in cases]
