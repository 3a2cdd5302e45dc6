"""Turns the generators' own assembly into that of the vector files."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

from generators.common import Case, Omitted, Step, Value, Vector, ram

from .listing import LABEL
from .reasons import LIFTED_BY
from .script import UNMAPPED

FAR_ADDRESS = re.compile(r"ram\+(0x[0-9a-f]{9,})")


def from_unmapped(value: Value) -> Value:
    """Names each far address by the unmapped page, which takes the place of memory.limit."""
    if isinstance(value, str):
        return FAR_ADDRESS.sub(lambda far: f"unmapped{int(far[1], 16) - UNMAPPED:+#x}", value)
    if isinstance(value, Mapping):
        return {str(from_unmapped(key)): from_unmapped(member) for key, member in value.items()
                if key != "memory.limit"}
    return list(map(from_unmapped, value)) if isinstance(value, Sequence) else value


def has_unmapped_page(case: Case) -> bool:
    state = case.steps[0].get("set") if case.steps else None
    return isinstance(state, Mapping) and state.get("memory.limit") == ram(UNMAPPED)


def spelled_steps(steps: Sequence[Step]) -> list[Step]:
    return [{**step, "run": LABEL.sub(r"\1", cast(str, step["run"]))} if "run" in step else step
            for step in steps]


def spelled_case(case: Case) -> Case:
    def written(steps: Sequence[Step]) -> list[Step]:
        return spelled_steps(cast(list[Step], from_unmapped(steps)) if has_unmapped_page(case)
                             else steps)

    return replace(case, steps=written(case.steps), unless=LIFTED_BY.get(case.bound or ""),
                   outcomes=[replace(outcome, steps=outcome.steps and written(outcome.steps))
                             for outcome in case.outcomes])


def spelled(item: Vector | Omitted) -> Vector | Omitted:
    return item if isinstance(item, Omitted) else replace(
        item, cases=list(map(spelled_case, item.cases)), unless=LIFTED_BY.get(item.bound or ""))
