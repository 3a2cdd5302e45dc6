"""What the ASL's own profile does where a platform may choose. Every case is `bound`."""

from collections.abc import Iterator

from generators.cases.reasons import CLOCK, WRAPS
from generators.cases.script import OLD, listed
from generators.common import Case, Vector, execute, ram
from generators.isa.system_registers import CLOCKS


def _clocks() -> Iterator[Case]:
    for address in CLOCKS:
        for between in (0, 3):
            yield listed(f"{address:#x} across {between} instructions", {},
                         ["BSTART.SYS FALL", f"ssrget {address:#x}, ->a0",
                          *["addi a3, 1, ->a3"] * between, f"ssrget {address:#x}, ->a1",
                          "sub a1, a0, ->a2"], {"a2": between + 1})


def _wrapping() -> Iterator[Case]:
    data = f"mem64@{ram(0x100)}"
    for name, text, size in (("a DMA's source", "dma [a0], a1", 64),
                             ("a DMA's destination", "dma [a1], a0", 64),
                             ("MSET", "MSET [a0, a3, a2]", 8)):
        for inside in (1, size - 1):
            yield listed(f"{name}, with {inside} of {size} bytes below 2^64",
                         {"a0": -inside, "a1": ram(0x100), "a2": size, "a3": 0x77, data: OLD},
                         ["BSTART.STD FALL", execute(text, "data-page")],
                         {"trap.argument": -inside, data: OLD})


def generate() -> Iterator[Vector]:
    yield Vector("KIT-ARCH-CLOCK-RATE", "Each clock advances with the instructions.", "arch",
                 "SSRGET", "state-transition", list(_clocks()), bound=CLOCK, folder="STATE")
    yield Vector("KIT-ARCH-ACCESS-WRAPS", "A bulk access does not wrap to address 0.", "arch",
                 ["DMA", "MSET"], "fault", list(_wrapping()), bound=WRAPS, folder="STATE")
