"""Turns the generators' own assembly into that of the vector files."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from generators.common import Case, Omitted, Step, Vector

from .listing import LABEL


def spelled_steps(steps: Sequence[Step]) -> list[Step]:
    return [{**step, "run": LABEL.sub(r"\1", cast(str, step["run"]))} if "run" in step else step
            for step in steps]


def spelled_case(case: Case) -> Case:
    return replace(case, steps=spelled_steps(case.steps), outcomes=[
        replace(outcome, steps=outcome.steps and spelled_steps(outcome.steps))
        for outcome in case.outcomes])


def spelled(item: Vector | Omitted) -> Vector | Omitted:
    return item if isinstance(item, Omitted) else replace(
        item, cases=list(map(spelled_case, item.cases)))
