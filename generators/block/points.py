"""Collects a module's vectors."""

from collections.abc import Callable, Iterable, Iterator

from generators.common import Case, Omitted, Vector

Cases = Iterator[Case]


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
                                   kind, list(cases), inner=inner, folder=self.folder))

    def __call__(self, point: str, kind: str, summary: str, mnemonic: str | None = None,
                 inner: str | None = None) -> Callable[[Callable[[], Cases]], Callable[[], Cases]]:
        """`add`, as a decorator of the function that yields the cases."""
        def register(cases: Callable[[], Cases]) -> Callable[[], Cases]:
            self.add(point, kind, summary, cases(), mnemonic, inner)
            return cases

        return register


def compile_checks(area: str, prefix: str, units: dict[str, str]) -> Iterator[Omitted]:
    """The points whose whole program is `assert TRUE`, by folder and unit."""
    for folder, names in units.items():
        for name in names.split():
            unit = "-".join(filter(None, (prefix, folder, name)))
            yield Omitted(area, f"PTO-AVS-{unit}-STATIC-001",
                          "It checks only that a unit of the ASL compiles.")
