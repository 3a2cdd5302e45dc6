"""Names a vector: an upstream point, or one of the kit's own."""

from collections.abc import Iterable, Sequence

from generators.common import Case, Vector

from .operations import OPERATIONS

KINDS = {"b": "boundary", "e": "execution", "f": "fault", "s": "state-transition", "o": "ordering",
         "a": "atomicity", "i": "static-invariant"}


def dashed(operation: str) -> str:
    return operation.replace("_", "-")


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
    """`name` follows PTO-AVS-TILE-, with -001 unless it ends in a number of three digits."""
    numbered = name if name[-4] == "-" and name[-3:].isdigit() else name + "-001"
    return _vector(f"PTO-AVS-TILE-{numbered}", kind, summary, cases, _subjects(name, of), inner)


def own(name: str, kind: str, summary: str, *cases: Case, of: str = "",
        inner: str | None = None) -> Vector:
    return _vector(f"KIT-TILE-{name}", kind, summary, cases, _subjects(name, of), inner)
