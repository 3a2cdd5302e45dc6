"""Compares what an area generates with the vectors folder, and brings the folder up to date."""

from collections.abc import Iterable
from pathlib import Path

from .vector import Omitted, Vector
from .writer import banner, render


def files_of(area: str, items: Iterable[Vector | Omitted], folder: Path) -> dict[Path, str]:
    files: dict[Path, str] = {}
    seen: set[str] = set()
    omitted: list[Omitted] = []
    for item in items:
        if item.id in seen:
            raise ValueError(f"generators/{area} gives {item.id} twice")
        seen.add(item.id)
        if isinstance(item, Omitted):
            omitted.append(item)
        else:
            files[folder / item.path] = render(item, area)
    for point in sorted(omitted, key=lambda point: point.id):
        path = folder / "omitted" / f"{point.area}.tsv"
        files[path] = files.get(path, "id\treason\n") + f"{point.id}\t{point.reason}\n"
    return files


def changes(area: str, files: dict[Path, str], folder: Path) -> dict[Path, str | None]:
    """The new text of each file that is out of date, or None if the area no longer gives it."""
    found: dict[Path, str | None] = {
        path: text for path, text in files.items()
        if not path.exists() or path.read_bytes() != text.encode()}
    mark = banner(area).encode()
    for path in folder.rglob("*.yaml"):
        if path not in files:
            with path.open("rb") as file:
                if file.readline() == mark:
                    found[path] = None
    return found


def apply(found: dict[Path, str | None]) -> None:
    for path, text in found.items():
        if text is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
        else:
            path.unlink()
            if not any(path.parent.iterdir()):
                path.parent.rmdir()
