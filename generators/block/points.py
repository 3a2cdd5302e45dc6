"""Collects a module's vectors."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import cast

from generators.cases.reasons import STAYS_ACTIVE
from generators.common import Case, Omitted, Value, Vector, probe

Cases = Iterator[Case]
LATCHES = ("block.", "header.", "dim.", "hint.", "catr.", "datr.", "fpatr.", "ior.", "iot.", "ios.")


def without_stopped_block(case: Case) -> Case:
    """The case, less its probes of what a block that trapped still holds."""
    *steps, last = case.steps
    if case.disputed or "probe" not in last or "fault" not in [s for s in steps if "exec" in s][-1]:
        return case
    kept = {name: value for name, value in cast(Mapping[str, Value], last["probe"]).items()
            if not (value and name.startswith(LATCHES))}
    return replace(case, steps=[*steps, probe(kept)] if kept else steps)


def split_at_erratum_11(cases: Iterable[Case]) -> list[Case]:
    """A core may drop a block when it traps. So one disputed case keeps the probes of it."""
    pairs = [(case, without_stopped_block(case)) for case in cases]
    disputed = [replace(case, name=f"{case.name}, and the block stays", disputed=STAYS_ACTIVE)
                for case, stripped in pairs if case != stripped]
    return [stripped for _, stripped in pairs] + disputed[:1]


class Points:
    """A point is named by its ID without PTO-AVS- and the surface. Our own begin with KIT-."""

    def __init__(self, mnemonic: str, surface: str = "block", folder: str | None = None) -> None:
        self.mnemonic, self.surface, self.folder = mnemonic, surface, folder
        self.vectors: list[Vector] = []

    def add(self, point: str, kind: str, summary: str, cases: Iterable[Case],
            mnemonic: str | None = None, inner: str | None = None) -> None:
        owner = "KIT" if point.startswith("KIT-") else "PTO-AVS"
        name = f"{owner}-{self.surface.upper()}-{point.removeprefix('KIT-')}"
        self.vectors.append(Vector(name, summary, self.surface, mnemonic or self.mnemonic,
                                   kind, split_at_erratum_11(cases), inner=inner,
                                   folder=self.folder))

    def __call__(self, point: str, kind: str, summary: str, mnemonic: str | None = None,
                 inner: str | None = None) -> Callable[[Callable[[], Cases]], Callable[[], Cases]]:
        """`add`, as a decorator of the function that yields the cases."""
        def register(cases: Callable[[], Cases]) -> Callable[[], Cases]:
            self.add(point, kind, summary, cases(), mnemonic, inner)
            return cases

        return register


def stem(mnemonic: str) -> str:
    """A mnemonic as it stands in an ID."""
    return mnemonic.replace(".", "-")


def compile_checks(area: str, prefix: str, units: dict[str, str]) -> Iterator[Omitted]:
    """The points whose whole program is `assert TRUE`, by folder and unit."""
    for folder, names in units.items():
        for name in names.split():
            unit = "-".join(filter(None, (prefix, folder, name)))
            yield Omitted(area, f"PTO-AVS-{unit}-STATIC-001",
                          "It checks only that a unit of the ASL compiles.")
