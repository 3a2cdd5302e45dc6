"""Calls, returns and frames, and transfers through a table."""

from collections.abc import Iterator
from itertools import product

from generators.cases.script import COMPUTED, STD, memory
from generators.common import Case, Vector, ram

from .control import FAMILY, NEXT_BIT, PATTERN, mark
from .loop import STACK, TABLE, State, repeated, vector
from .operands import PATHS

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


def vectors() -> Iterator[Vector]:
    yield vector(FAMILY, "CALLS", "Each return goes to its own caller, with that caller's frame.",
                 calls())
    yield vector(FAMILY, "JUMP TABLES", "One indirect transfer follows a target that changes.",
                 jump_tables())
