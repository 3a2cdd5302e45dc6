"""An upstream point is claimed only if a certificate depends on it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import cast

from generators.common import Case, Omitted, Vector

from .replay import Members

CORE_STATE = re.compile(r"mem\d+@.*|tpc|trap\.argument|zero|sp|ra|[rasx]\d+")


def is_mandatory(case: Case) -> bool:
    steps = [*case.steps, *(step for outcome in case.outcomes for step in outcome.steps or ())]
    return not case.bound and all(CORE_STATE.fullmatch(name) for step in steps
                                  for verb in step.keys() & {"set", "expect"}
                                  for name in cast(Members, step[verb]))


def claimed(area: str, items: Iterable[Vector | Omitted]) -> Iterator[Vector | Omitted]:
    for item in items:
        if (isinstance(item, Omitted) or item.id.startswith("KIT-")
                or not item.bound and any(map(is_mandatory, item.cases))):
            yield item
        else:
            own = item.id.replace("PTO-AVS-", "KIT-")
            yield replace(item, id=own)
            yield Omitted(area, item.id, f"Only inner state or a bound of the ASL shows it: {own}.")
