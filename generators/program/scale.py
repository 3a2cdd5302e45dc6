"""Data and code far apart. Those past the first MiB need a profile with more RAM."""

from collections.abc import Iterator
from itertools import product

from generators.cases.script import COMPUTED, STD, SYS, memory
from generators.common import Case, Vector, ram

from .control import aliased_code, mark
from .fetch import near_misses
from .loop import FIRST, SECOND, SPACE, STEP, State, program, repeated, vector
from .memory import FRESH, VALUES, aliases, strided
from .traps import VECTORED, suspending

FAMILY = "scale"
MIB = 1 << 20
TOP = 64 * MIB
PLACES = (0x4000, 0xFF00, 0x50000, MIB - 0x100, MIB, 16 * MIB, TOP - 0x100)


def far_data() -> Iterator[Case]:
    for place in PLACES:
        state: State = {**VALUES, "s2": ram(place), "s3": ram(0x800), "a3": place - 0x800}
        for name, text in {
                "by its base": "sdi a0, [s2, 0]; sbi a1, [s2, 9]; ldi [s2, 0], ->a4",
                "by an index": "sdi a0, [s2, 0]; ld [s3, a3], ->a4",
                "by a negative index": "sdi a0, [s3, 0]; sub zero, a3, ->t; ld [s2, t#1], ->a4",
                "as a stack": "addi s2, 16, ->sp; FENTRY [a0 ~ a1], sp!, 16; "
                "FEXIT [a4 ~ a5], sp!, 16",
                "reserved": "lr.d [s2], ->a5; sc.d a0, [s2], ->a4"}.items():
            yield repeated(f"{place:#x} {name}", f"{FRESH}; {text}", state, 2)
    for bit in (12, 13, 14, 15, *range(19, 26)):
        state = {**VALUES, "s2": ram((1 << bit) + 0x4000 * (bit == 12) - 8)}
        yield repeated(f"an offset carries into bit {bit}", f"""{FRESH}; sdi a0, [s2, 8]
            sdi a1, [s2, 0]; addi s2, 16, ->t; ldi [t#1, -8], ->a4""", state, 2)


def far_code() -> Iterator[Case]:
    transfers = {"DIRECT": (16 * MIB, "BSTART DIRECT, <{}>; BSTOP"),
                 "COND": (16 * MIB, "BSTART COND, <{}>; setc.ne s1, zero; BSTART.STD FALL"),
                 "a near DIRECT": (0x1FF00, "BSTART.STD DIRECT, <{}>; BSTOP"),
                 "J": (2 * MIB, "j <{}>"), "JR": (TOP, "jr {1}, 0"),
                 "IND": (TOP, f"{STD}; setc.tgt {{1}}; BSTART.STD IND; BSTOP"),
                 "a return": (TOP, "sdi {1}, [sp, 0]; FRET.STK [ra ~ ra], sp!, 8"),
                 "a trap": (TOP, f"{SYS}; ssrset {{1}}, 0xf01; ebreak 0")}
    for name, (reach, text) in transfers.items():
        for place in (place for place in PLACES if place <= reach):
            yield repeated(
                f"{name} to {place:#x} and back", f"{STD}; {text.format('far', 'a0')}",
                {"a0": "<far>", "a1": "<tally>", "sp": ram(0x800)}, 3,
                after=f""".org ram+{place:#x}; far: {STD}; addtpc 0, ->a4; {mark(0)}
                {text.format("tally", "a1")}""")


def far_boundaries() -> Iterator[Case]:
    for boundary, inside in product((MIB, 32 * MIB), (0, 2, 4, 6)):
        yield repeated(f"a call with {inside} bytes below {boundary:#x}", f"{STD}; jr a0, 0",
                       {"a0": "<far>", "a1": "<tally>"}, 3, after=f"""
            .org ram+{boundary - inside - 4:#x}; far: {mark(0)}; BSTART.STD DIRECT, <routine>
            setret <back>, ->ra; back: {STD}; {mark(1)}; jr a1, 0
            routine: BSTART.STD RET; {mark(2)}; BSTOP""")


def far_traps() -> Iterator[Case]:
    """Each address that a trap saves is high, and is used again after ACRE."""
    for place in (MIB - 0x100, TOP - 0x100):
        yield suspending(repeated(f"a block at {place:#x} traps and goes on", f"{STD}; jr a0, 0", {
            "a0": "<far>", "a1": "<tally>", "x0": ram(place - 7), "x2": "<there>"}, 2, VECTORED,
            f""".org ram+{place:#x}; far: BSTART.STD DIRECT, <routine>; setret <back>, ->ra
            ldi [x0, 0], ->a7; lsrget 0, ->a2; back: {STD}; {mark(0)}; jr a1, 0
            routine: BSTART.STD RET; ldi [x0, 0], ->a7; lsrget 1, ->a3; BSTOP
            there: {SYS}; ssrget 0xf03, ->a5; ssrget 0xf41, ->a6; ssrget 0xf43, ->t
            addi t#1, 4, ->t; ssrset t#1, 0xf43; acre 0""",
            dict.fromkeys(("a2", "a3", "a5", "a6"), COMPUTED)))


def long_copies() -> Iterator[Case]:
    for length, target in ((4099, SPACE + 0x2001), (66001, SPACE + 0x20000)):
        last = target + length & -8
        yield program(f"MCOPY of {length} bytes", f"""
            fill: BSTART.STD COND, <fill>; add a0, a1, ->a0; sdi a0, [a5, 0]; addi a5, 1000, ->a5
            setc.ltu a5, a6; {STD}; sdi a0, [a6, -8]; MCOPY [s3, s2, a3]""",
                      {"a0": FIRST, "a1": STEP, "a3": length, "a5": ram(SPACE), "s2": ram(SPACE),
                       "a6": ram(SPACE + length & -8), "s3": ram(target),
                       memory(64, last): [SECOND, SECOND]},
                      {**{memory(64, target + offset & -8): COMPUTED
                          for offset in range(0, length - 1000, length // 4000 * 1000)},
                       memory(64, last - 8): [COMPUTED] * 3}, False)


def vectors() -> Iterator[Vector]:
    for name, summary, cases in (
            ("FAR DATA", "Each way to form an address reaches all of RAM.", far_data()),
            ("FAR CODE", "Each transfer reaches as far as its field allows.",
             [*far_code(), *far_boundaries(), *far_traps()]),
            ("DATA ALIASES", "High address bits tell data apart.", aliases(range(20, 26))),
            ("CODE ALIASES", "High address bits tell code apart.",
             aliased_code(range(19, 26), 0x50000)),
            ("NEAR MISSES", "A guessed target is checked in its high bits.",
             near_misses(range(19, 26), 0x50000)),
            ("STRIDES", "Data that is spread over RAM is all kept.",
             [strided(stride, count) for stride, count in (
                 (0x1008, 170), (0x10000, 11), (-0x10008, 11), (0x10040, 1000), (MIB, 63))]),
            ("LONG COPIES", "MCOPY moves more bytes than 12 or 16 bits can count.", long_copies())):
        yield vector(FAMILY, name, summary, cases)
