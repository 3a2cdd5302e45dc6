"""The builder of tile cases, by the name that this area has for it."""

from generators.cases.script import NOTHING, STD, STOP
from generators.tile.builder import Program as Script

__all__ = ["Script", "in_body", "outside_a_header"]


def in_body(start: str = STD) -> Script:
    return Script().do(start, NOTHING)


def outside_a_header(start: str = STD) -> dict[str, Script]:
    """The places where a header command does not belong."""
    return {"with no block": Script(), "in a body": in_body(start),
            "after BSTOP": Script().do(STD, STOP)}
