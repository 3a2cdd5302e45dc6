"""Reads survivors.txt, whose head explains it."""

from pathlib import Path

from strength.build import Problem

LIST = Path(__file__).with_name("survivors.txt")

UNSEEN = ("equivalent", "inner", "host")
KINDS = (*UNSEEN, "open", "gap")


def read_kinds(path: Path = LIST) -> dict[str, str]:
    """The kind of reason that each listed key has."""
    kinds: dict[str, str] = {}
    kind = ""
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        if line.startswith("    ") and kind and line.strip() not in kinds:
            kinds[line.strip()] = kind
        elif line and not line.startswith("#"):
            kind, _, reason = line.partition(": ")
            if kind not in KINDS or not reason:
                raise Problem(f"{path}:{number}: expected KIND: REASON, or a new key below one")
    return kinds
