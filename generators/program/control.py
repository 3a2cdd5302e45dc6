"""Loops, the ways from one block into the next, and the path not taken."""

from collections.abc import Iterator
from itertools import product

from generators.cases.script import STD, SYS
from generators.common import Case, Vector, ram

from .effects import EFFECTS, IN_BLOCK, UNREACHABLE, WATCHING
from .loop import STACK, State, idle, repeated, vector
from .operands import PATHS

FAMILY = "control"
# One bit to a pass, from the lowest. Each run is long enough to train a predictor.
PATTERN = 0b0101_0000_1111_0001
NEXT_BIT = f"{STD}; andi s8, 1, ->x1; srli s8, 1, ->s8"
STOPS = {"BSTOP": "BSTOP", "C.BSTOP": "C.BSTOP", "L.BSTOP": "L.BSTOP", "a start": STD,
         "a short start": "C.BSTART.STD FALL"}
# How each kind of block, or jump, goes to `there`, whose address is in x2. x1 decides a COND.
TRANSFERS = {
    "DIRECT": "BSTART.STD DIRECT, <there>", "a short DIRECT": "C.BSTART DIRECT, <there>",
    "COND": "BSTART.STD COND, <there>; setc.ne x1, zero",
    "a short COND": "C.BSTART COND, <there>; setc.eq x1, zero",
    "a new target": "BSTART.STD DIRECT, <tally>; setc.tgt x2", "IND": "setc.tgt x2; BSTART.STD IND",
    "ICALL": "setc.tgt x2; BSTART.ICALL 4, ->ra", "RET": "setret <there>, ->ra; BSTART.STD RET"}
JUMPS = {"J": "j <there>", "JR": "jr x2, 0", "FRET.STK": """setret <there>, ->ra
    FENTRY [ra ~ ra], sp!, 8; FRET.STK [ra ~ ra], sp!, 8"""}
COMMON_WAYS = ("DIRECT", "COND", "a new target", "IND", "RET", "J", "JR")
GOING: State = {"s8": PATTERN, "x2": "<there>", "sp": ram(STACK)}


def mark(number: int) -> str:
    """Each place has a hex digit of a4 that counts its visits."""
    return f"addi a4, {1 << 4 * number}, ->a4"


def loops() -> Iterator[Case]:
    for count, (name, stop) in product((1, 2, 3, 4, 5, 9, 17, 33), STOPS.items()):
        yield repeated(f"{count} rounds that end by {name}", f"""{STD}; addi zero, {count}, ->a0
            round: BSTART.STD COND, <round>; add a4, a0, ->a4; subi a0, 1, ->a0; setc.ne a0, zero
            {stop}""", {}, passes=3)
    yield repeated("rounds that grow fewer", f"""{STD}; addi s1, 0, ->a0
        round: BSTART.STD COND, <round>; add a4, a0, ->a4; subi a0, 1, ->a0; setc.ne a0, zero""",
                   {}, 12)
    yield repeated("an exit from the middle", f"""{STD}; addi s1, 0, ->a0
        round: BSTART.STD COND, <tally>; {mark(0)}; subi a0, 1, ->a0; setc.eq a0, zero
        BSTART.STD DIRECT, <round>; {mark(2)}""", {}, 8)
    yield repeated("a loop of J in one block", f"""{STD}; addi s1, 0, ->a0
        round: {mark(0)}; subi a0, 1, ->a0; cmp.ltu zero, a0, ->t; sub a2, t#1<<2, ->t
        jr t#1, 0; j <round>""", {"a2": "<tally>"}, 8)
    for name, bits in {"never": 0, "always": 0xFFFFFF, "in turn": 0x555555, "in pairs": 0x333333,
                       "all but once": 0xFFDFFF, "once": 0x002000, "at random": 0x6B8B45}.items():
        for count in (1, 2, 3):
            branches = ";".join(f"""BSTART.STD COND, <past{place}>
                setc.{("ne", "eq")[place % 2]} x1, zero; {STD}; {mark(place)}; past{place}:"""
                                for place in range(count))
            yield repeated(f"{count} branches taken {name}",
                           f"{NEXT_BIT}; addi zero, 0, ->a4; {branches} {STD}", {"s8": bits}, 24)


def junctions() -> Iterator[Case]:
    beginnings = {
        "STD": f"{STD}; {mark(1)}", "a short STD": f"C.BSTART.STD FALL; {mark(1)}",
        "SYS": f"{SYS}; ssrget 0, ->t; {mark(1)}", "a header": f"{STD}; B.CATR {{aq}}; {mark(1)}",
        "an empty DIRECT": "BSTART.STD DIRECT, <tally>",
        "an empty COND": "BSTART.STD COND, <tally>",
        "COND": "BSTART.STD COND, <tally>; setc.ne s8, zero",
        "a short COND": "C.BSTART COND, <tally>; setc.ne s8, zero", "J": "j <tally>",
        "no start": mark(1), "a frame": "FENTRY [s8 ~ s8], sp!, 8; FEXIT [s8 ~ s8], sp!, 8"}
    ends = {f"{transfer} by {name}": f"{text}; {stop}; {mark(0)}"
            for (transfer, text), (name, stop) in product(TRANSFERS.items(), STOPS.items())}
    ends |= {f"FALL by {name}": stop for name, stop in STOPS.items()}
    ends |= {name: f"{text}; {mark(0)}" for name, text in JUMPS.items()}
    for (end, text), (beginning, first) in product(ends.items(), beginnings.items()):
        yield repeated(f"{end} into {beginning}", f"""{NEXT_BIT}; {text}
            there: {first}; {STD}; {mark(2)}""", {**GOING, "s8": 0b01011}, 5)


def near_targets() -> Iterator[Case]:
    """A core may take a target for the next word, or for one that it has already fetched."""
    for (name, text), gap in product({**TRANSFERS, **JUMPS}.items(), range(4)):
        for stop in ("", "C.BSTOP") if name in TRANSFERS else ("",):
            if stop or not gap or name in JUMPS:
                title = f"{name} over {gap} halfwords{' after C.BSTOP' * bool(stop)}"
                way = f"{NEXT_BIT}; {text}; {stop}"
                yield repeated(f"{title}, to LSRGET past C.MOVI" if gap else f"{title}, to LSRGET",
                               f"""{way}; {"c.movi 0, ->a4;" * gap}; there: {STD}; lsrget 0, ->t
                               sub t#1, x2, ->t; add a4, t#1, ->a4; {mark(0)}""", GOING, 8)
                if name in COMMON_WAYS:
                    yield repeated(title, f"""{way}; {f"{mark(1)};" * (gap // 2)}
                        {"C.BSTART.SYS FALL" * (gap % 2)}; there: {STD}; {mark(0)}""", GOING, 6)


def paths_not_taken() -> Iterator[Case]:
    conditional = {
        **{f"COND by {name}": f"{TRANSFERS['COND']}; {STOPS[name]}"
           for name in ("BSTOP", "a start")},
        "a late COND": f"BSTART.STD COND, <there>; divu x1, x3, ->x0; setc.ne x0, zero; {STD}"}
    ways = {**conditional,
            "DIRECT": f"{TRANSFERS['DIRECT']}; C.BSTOP", "RET": f"{TRANSFERS['RET']}; {STD}",
            "IND": f"{TRANSFERS['IND']}; BSTOP", "J": JUMPS["J"], "JR": JUMPS["JR"]}
    for (way, text), effect, slot in product(ways.items(), [*EFFECTS, *UNREACHABLE], (1, 2, 3)):
        may_run = effect in EFFECTS and way in conditional
        shares_ra = way == "RET" and effect.name == "the return address"
        if (slot < 3 or way == "COND by BSTOP") and not shares_ra:
            yield repeated(
                f"{effect.name} in slot {slot} after {way}",
                f"""{NEXT_BIT}; {effect.prepare}; {text}; {idle(slot - 1)}; {effect.text}
                there: {STD}; {effect.observe}""",
                {**WATCHING, **GOING, "x3": 1, "s8": 0b110011 if may_run else 0b111},
                6 if may_run else 3)


def behind_other_transfers() -> Iterator[Case]:
    """What follows a return is dropped. What follows FENCE.I is fetched again, and runs once."""
    ways = {"FRET.STK": "sdi x2, [sp, 0]; FRET.STK [ra ~ ra], sp!, 8",
            "FRET.RA": "setret <there>, ->ra; FRET.RA [s4 ~ s4], sp!, 8",
            "FENCE.I": f"{SYS}; fence.i"}
    for (way, text), effect in product(ways.items(), [*EFFECTS, *UNREACHABLE[:4]]):
        if way != "FENCE.I" or effect in EFFECTS:
            yield repeated(f"{effect.name} just after {way}", f"""{STD}; {effect.prepare}; {text}
                {effect.text}; there: {STD}; {effect.observe}""", {**WATCHING, "x2": "<there>"}, 2)


def skipped_in_a_block() -> Iterator[Case]:
    """What may stand only in a block of its kind, with no start between it and the jump."""
    for (way, text), (start, effect), slot in product(
            {"J": JUMPS["J"], "JR": JUMPS["JR"]}.items(), IN_BLOCK, (1, 2, 3)):
        yield repeated(f"{effect.name} in slot {slot} after {way}", f"""{SYS}; {effect.prepare}
            {start}; {text}; {idle(slot - 1)}; {effect.text}; there: {effect.observe}; {PATHS}""",
                       {**WATCHING, "x2": "<there>", "a5": "<wrong>", "a6": "<right>"}, 3)


def leftovers() -> Iterator[Case]:
    """The first block sets something, and the second must not find it."""
    pairs = {
        "a condition": ("BSTART.STD COND, <next>; setc.eq zero, zero", "BSTART.STD COND, <right>"),
        "its one SETC": ("BSTART.STD COND, <next>; setc.ne zero, zero",
                         "BSTART.STD COND, <right>; setc.eq zero, zero"),
        "a false condition": ("BSTART.STD COND, <next>; setc.ne zero, zero",
                              "BSTART.STD DIRECT, <right>"),
        "a target": (f"{STD}; setc.tgt a5", "BSTART.STD DIRECT, <right>"),
        "its one C.SETC.TGT": (f"{STD}; c.setc.tgt a5", "BSTART.STD DIRECT, <wrong>; "
                               "c.setc.tgt a0"),
        "a transfer": ("BSTART.STD DIRECT, <next>", f"{STD}; setc.tgt a0"),
        "its kind": (SYS, "BSTART.STD DIRECT, <wrong>; setc.tgt a0"),
        "its body": (f"{STD}; {mark(1)}", f"{STD}; B.CATR {{rl}}; lsrget 2, ->a4"),
        "attributes": (f"{STD}; B.CATR {{aqrl, far}}", f"{STD}; lsrget 2, ->a4"),
        "its one B.CATR": (f"{STD}; B.CATR {{aq}}", f"{STD}; B.CATR {{rl}}; lsrget 2, ->a4"),
        "its address": (STD, "C.BSTART.STD FALL; lsrget 0, ->a4")}
    for (name, (first, second)), stop in product(pairs.items(), ("", "BSTOP", "C.BSTOP")):
        yield repeated(f"{name}, after {stop or 'no stop'}",
                       f"{first}; {stop}; next: {second}; {PATHS}", {"a0": "<right>",
                                                                     "a5": "<wrong>"})
    for queue, stop in product("tu", ("BSTOP", STD)):
        yield repeated(f"{queue.upper()} outlives {stop}", f"""BSTART.STD DIRECT, <next>
            addi s1, 1, ->{queue}; addi s1, 9, ->{queue}; {stop}; addi zero, 0, ->{queue}
            next: {STD}; mul {queue}#1, {queue}#2, ->a4""", {})


def aliased_code(bits: range, first: int) -> Iterator[Case]:
    """Two pieces whose addresses differ in one bit, so that a cache or predictor may mix them."""
    for bit, (name, other) in product(bits, (("another branch", "BSTART.STD DIRECT, <two>; "
                                              f"{mark(1)}"),
                                             ("no branch", f"{STD}; {mark(1)}"))):
        def piece(address: int, label: str, block: str, tail: str) -> str:
            return f""".org ram+{address:#x}; {label}: {block}; BSTOP; {mark(2)}
                {tail}: jr ra, 0"""

        pieces = [piece(first, "near", f"BSTART.STD DIRECT, <one>; {mark(0)}", f"{mark(0)}; one"),
                  piece(first + (1 << bit), "far", other, "two")]
        yield repeated(f"a branch and {name}, where bit {bit} differs", f"""{STD}
            setret <second>, ->ra; jr a0, 0; second: {STD}; setret <tally>, ->ra; jr a1, 0""",
                       {"a0": "<near>", "a1": "<far>"}, after=";".join(pieces))


def straddling(*boundaries: int) -> Iterator[Case]:
    words = {"ADDI": (4, "addi a4, 0x123, ->a4"), "HL.SSRGET": (6, "hl.ssrget 1, ->a4"),
             "L.BSTOP": (8, "L.BSTOP"), "a start": (4, "BSTART.STD DIRECT, <on>"),
             "J": (4, "j <on>"),
             "C.MOVI": (2, "c.movi 9, ->a4"), "C.BSTOP": (2, "C.BSTOP"),
             "BSTART.CALL": (4, "BSTART.CALL <on>, 4, ->ra")}
    for (name, (length, word)), boundary in product(words.items(), boundaries):
        for inside, entry in product(range(0, length + 1, 2), ("word", "lead")):
            yield repeated(
                f"{name} with {inside} bytes below {boundary:#x}, "
                + ("as a target" if entry == "word" else "in sequence"),
                f"{SYS}; ssrset s1, 1; j <{entry}>", {}, 3, after=f"""
                .org ram+{boundary - inside - 12:#x}; lead: {idle(3)}
                word: {word}; {STD}; {mark(1)}; on: {STD}; {mark(2)}; j <tally>""")


def vectors() -> Iterator[Vector]:
    for name, summary, cases in (
            ("LOOPS", "Loops leave after their count, and branches follow any pattern.", loops()),
            ("JUNCTIONS", "Every way to end a block leads into every way to begin one.",
             junctions()),
            ("NEAR TARGETS", "A transfer to the next few halfwords goes just there.",
             near_targets()),
            ("NOT TAKEN", "What lies on the path not taken has no effect.",
             [*paths_not_taken(), *behind_other_transfers()]),
            ("SKIPPED", "What a jump skips leaves its block and the system as they were.",
             skipped_in_a_block()),
            ("LEFTOVERS", "A block finds the queues of the last one, and none of its other state.",
             leftovers()),
            ("ALIASES", "Code at addresses that differ in one bit is different code.",
             aliased_code(range(5, 19), 0x80000)),
            ("STRADDLING", "A word may lie across a line or a page.",
             straddling(0x2008, 0x2040, 0x3000, 0x80000))):
        yield vector(FAMILY, name, summary, cases)
