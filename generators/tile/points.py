"""Names a vector: an upstream point, or one of the kit's own."""

from collections.abc import Iterable, Sequence

from generators.common import Case, Vector
from generators.common.identifiers import dashed, numbered

from .operations import OPERATIONS

KINDS = {"b": "boundary", "e": "execution", "f": "fault", "s": "state-transition", "o": "ordering",
         "a": "atomicity", "i": "static-invariant"}


def _vector(identifier: str, kind: str, summary: str, cases: Iterable[Case],
            operations: Sequence[str], inner: str | None) -> Vector:
    listed = list(cases)
    rounded = any(case.tolerance and "exp" in case.tolerance for case in listed)
    return Vector(identifier, summary, "tile",
                  operations[0] if len(operations) == 1 else operations, KINDS[kind], listed,
                  ["contract", "mpfr"] if rounded else "contract",
                  [f"PTO-INST-TILE-{dashed(name)}" for name in operations], inner)


def _subjects(name: str, operations: str) -> list[str]:
    """The operations that are given, or else the one with which the name begins."""
    return operations.split() or [
        max((operation for operation in OPERATIONS if name.startswith(dashed(operation) + "-")),
            key=len)]


def point(name: str, kind: str, summary: str, *cases: Case, of: str = "",
          inner: str | None = None) -> Vector:
    return _vector(numbered(f"PTO-AVS-TILE-{name}"), kind, summary, cases, _subjects(name, of),
                   inner)


def own(name: str, kind: str, summary: str, *cases: Case, of: str = "",
        inner: str | None = None) -> Vector:
    return _vector(f"KIT-TILE-{name}", kind, summary, cases, _subjects(name, of), inner)
