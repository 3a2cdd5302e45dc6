"""A header that a trap interrupts goes on after ACRE."""

from collections.abc import Iterator

from generators.cases.script import STD, SYS, memory
from generators.common import Case, Vector, ram
from generators.isa.syntax import assemble

from .loop import SCRATCH, TABLE, program, vector
from .tile_text import Tiles, scattered
from .traps import TRAPS, VECTORED, suspending

SQUARE, CELL = Tiles("U32", 2, 2), Tiles("U32", 1, 1)


def mended(place: int, handler: str = "") -> Case:
    """The handler writes a header's command over the illegal word that stands in its place."""
    header = list(SQUARE.block("TLOAD s2 a1 ->T").header())
    command, header[place] = header[place], f"patch: {TRAPS['an illegal word']}"
    word, length = assemble(command)
    assert length == 4
    return suspending(program(command + ", after a tile block in the handler" * bool(handler), f"""
        there: {handler or STD}; {SYS}; shi a0, [a2, 0]; srli a0, 16, ->t; shi t#1, [a2, 2]
        fence.i; acre 0
        _start: {VECTORED}; {"; ".join(header)}; {SQUARE("TSTORE T#1 s3 a1")}; {STD}""", {
        "x2": "<there>", "a2": "<patch>", "a0": word, "a1": 8, "s2": ram(TABLE),
        "s3": ram(SCRATCH), memory(32, TABLE): list(scattered(4, 32))}))


def vectors() -> Iterator[Vector]:
    yield vector("tiles", "RESUMED HEADERS", "ACRE brings back a header, which then takes the rest "
                 "of its commands.", (mended(place, handler) for place in range(1, 5)
                                      for handler in ("", CELL("TLOAD s3 ->U"))))
