"""Loops, calls, the ways from one block into the next, and the path not taken."""

from collections.abc import Iterator
from itertools import product

from generators.cases.script import COMPUTED, memory
from generators.common import Case, Vector, ram

from .effects import EFFECTS, IN_BLOCK, UNREACHABLE, WATCHING
from .loop import STACK, TABLE, State, idle, repeated, vector
from .operands import PATHS, STD, SYS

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
    ways = {**{f"COND by {name}": f"{TRANSFERS['COND']}; {STOPS[name]}"
               for name in ("BSTOP", "a start")},
            "a late COND": f"BSTART.STD COND, <there>; divu x1, x3, ->x0; setc.ne x0, zero; {STD}",
            "DIRECT": f"{TRANSFERS['DIRECT']}; C.BSTOP", "RET": f"{TRANSFERS['RET']}; {STD}",
            "IND": f"{TRANSFERS['IND']}; BSTOP", "J": JUMPS["J"], "JR": JUMPS["JR"]}
    for (way, text), effect, slot in product(ways.items(), [*EFFECTS, *UNREACHABLE], (1, 2, 3)):
        may_run = effect in EFFECTS and "COND" in way
        if (slot < 3 or way == "COND by BSTOP") and not (way == "RET" and "RET" in effect.observe):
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


CALLS = {"SETRET": "BSTART.STD DIRECT, <{0}>; setret <{1}>, ->ra; {1}:",
         "BSTART.ICALL": f"{STD}; setc.tgt a6; BSTART.ICALL <{{1}}>, ->ra; {{1}}:",
         "BSTART.CALL": "BSTART.CALL <{0}>, <{1}>, ->ra; {1}:"}
RETURNS = {"FRET.STK": "FRET.STK [ra ~ ra], sp!, 16",
           "RET": "FEXIT [ra ~ ra], sp!, 16; BSTART.STD RET; C.BSTOP",
           "FRET.RA": "FEXIT [ra ~ ra], sp!, 16; FENTRY [a4 ~ a4], sp!, 8; "
           "FRET.RA [a4 ~ a4], sp!, 8",
           "JR": f"FEXIT [ra ~ ra], sp!, 16; {STD}; jr ra, 0"}


# For a core that has no frame commands.
PUSH, POP = f"{STD}; subi sp, 16, ->sp; sdi ra, [sp, 8]", "ldi [sp, 8], ->a7; addi sp, 16, ->sp"
PLAIN_RETURNS = {"JR": f"{POP}; jr a7, 0", "IND": f"{POP}; setc.tgt a7; BSTART.STD IND; C.BSTOP"}


def recursion(name: str, depth: int, call: str, leave: str, passes: int = 2,
              enter: str = "FENTRY [ra ~ ra], sp!, 16") -> Case:
    """Two call sites take turns, so that each return has its own address."""
    top = ram(STACK if 16 * depth < STACK - TABLE else 0x80000)
    return repeated(name, f"""{STD}; addi a1, 0, ->a0; {call.format("down", "done")} {STD}""",
                    {"a1": depth, "a6": "<down>", "sp": top}, passes, f"""
        down: {enter}
        BSTART.STD COND, <up>; subi a0, 1, ->a0; setc.eq a0, zero
        BSTART.STD COND, <odd>; andi a0, 1, ->t; setc.ne t#1, zero
        {call.format("down", "even")} BSTART.STD DIRECT, <up>; add a4, a4, ->a4
        odd: {call.format("down", "back")} {STD}; addi a4, 3, ->a4
        up: {STD}; {leave}; _start:""", expected={"sp": top, "a4": COMPUTED}, watches_memory=False)


def calls() -> Iterator[Case]:
    for call, leave, depth in product(CALLS, RETURNS, (1, 2, 3, 5, 10, 18, 35)):
        if call != "BSTART.CALL" or depth in (2, 10):
            yield recursion(f"{call} and {leave}, {depth} deep in frames", depth, CALLS[call],
                            RETURNS[leave])
    for (leave, text), depth in product(PLAIN_RETURNS.items(), (1, 2, 3, 5, 10, 18, 35)):
        yield recursion(f"SETRET and {leave}, {depth} deep", depth, CALLS["SETRET"], text, 2, PUSH)
    yield repeated("a routine changes where it returns by SETRET",
                   f"BSTART.STD DIRECT, <routine>; setret <wrong>, ->ra; {PATHS}", {},
                   before=f"routine: {STD}; setret <right>, ->ra; BSTART.STD RET; BSTOP; _start:")
    for name, text in {"SETRET": "setret <right>, ->ra; BSTART.STD RET; BSTOP",
                       "its stack slot": "sdi a0, [sp, 0]; FRET.STK [ra ~ ra], sp!, 8"}.items():
        yield repeated(f"a routine with a frame changes where it returns by {name}",
                       f"BSTART.STD DIRECT, <routine>; setret <wrong>, ->ra; {PATHS}",
                       {"a0": "<right>", "sp": ram(STACK)},
                       before=f"routine: FENTRY [ra ~ ra], sp!, 8; {STD}; {text}; _start:")
    for last, count in (("ra", 1), ("s0", 2), ("s8", 10), ("x3", 14), ("a7", 22)):
        saved = ["s4", "s8", "x3", "a7"][:(count >= 10) * 2 + (count >= 14) + (count == 22)]
        yield repeated(f"a frame of {count} registers, left at once and entered again", f"""{STD}
            {";".join(f"add {name}, s1, ->{name}" for name in saved)}; setret <tally>, ->ra
            FENTRY [ra ~ {last}], sp!, {8 * count}; FEXIT [ra ~ {last}], sp!, {8 * count}
            FENTRY [ra ~ {last}], sp!, {8 * count + 16}
            {";".join(f"addi zero, 0, ->{name}" for name in saved)}; setret 0x800, ->ra
            FRET.STK [ra ~ {last}], sp!, {8 * count + 16}""", {"sp": ram(STACK)}, 3)
    for name, start in (("branches", "BSTART.STD DIRECT, <tally>"),
                        ("may branch", "BSTART.STD COND, <tally>; setc.ne x1, zero")):
        yield repeated(f"a frame command ends a block that {name}",
                       f"{NEXT_BIT}; {start}; FENTRY [s1 ~ s1], sp!, 8; {STD}; {mark(0)}",
                       {"s8": PATTERN, "sp": ram(STACK)}, 8, expected={"sp": COMPUTED})


def jump_tables() -> Iterator[Case]:
    arms = ";".join(f"arm{arm}: BSTART.STD DIRECT, <tally>; addi zero, {arm + 1}, ->a4"
                    for arm in range(4))
    state: State = {"s2": ram(TABLE), "s8": 0xE4_1B_FA_05_00,
                    memory(64, TABLE): [f"<arm{arm}>" for arm in range(4)]}
    for name, text in {"JR": "jr t#1, 0", "IND": "setc.tgt t#1; BSTART.STD IND",
                       "a new target": "BSTART.STD DIRECT, <arm0>; setc.tgt t#1",
                       "C.SETC.TGT": "BSTART.STD DIRECT, <arm0>; c.setc.tgt t#1",
                       "ICALL": "setc.tgt t#1; BSTART.ICALL 4, ->ra"}.items():
        yield repeated(f"by {name}", f"""{STD}; andi s8, 3, ->t; srli s8, 2, ->s8
            add s2, t#1<<3, ->t; ldi [t#1, 0], ->t; {text}; {arms}""", state, 20)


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
            ("CALLS", "Each return goes to its own caller, with that caller's frame.", calls()),
            ("JUMP TABLES", "One indirect transfer follows a target that changes.", jump_tables()),
            ("ALIASES", "Code at addresses that differ in one bit is different code.",
             aliased_code(range(5, 19), 0x80000)),
            ("STRADDLING", "A word may lie across a line or a page.",
             straddling(0x2008, 0x2040, 0x3000, 0x80000))):
        yield vector(FAMILY, name, summary, cases)
