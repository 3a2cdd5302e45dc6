"""What a front end remembers and guesses: lines of code, and the targets of branches."""

from collections.abc import Iterator
from itertools import product

from generators.cases.script import COMPUTED, NOTHING, STD, SYS
from generators.common import Case, Vector, ram
from generators.isa.syntax import assemble

from .control import FAMILY, NEXT_BIT, mark
from .loop import SCRATCH, SECOND, SPACE, STACK, State, idle, program, repeated, vector

FAR = 0x80000


def call(register: str, back: str) -> str:
    return f"setret <{back}>, ->ra; jr {register}, 0; {back}: {STD}"


def near_misses(bits: range, first: int) -> Iterator[Case]:
    """A transfer learns one target, and then goes to another that differs in one bit."""
    transfers = {"JR": "jr t#1, 0", "IND": "setc.tgt t#1; BSTART.STD IND; BSTOP",
                 "FRET.STK": "sdi t#1, [s2, 0]; addi s2, 0, ->sp; FRET.STK [ra ~ ra], sp!, 8"}
    for bit, (name, text) in product(bits, transfers.items()):
        yield repeated(
            f"{name} to two targets that differ in bit {bit}",
            f"""{NEXT_BIT}; sub zero, x1, ->t; and t#1, a0, ->t; sub a1, t#1, ->t; {text}
            one: {STD}; {mark(0)}; two: {STD}; {mark(1)}""",
            {"a0": 1 << bit, "a1": "<far>", "a2": "<one>", "a3": "<two>", "s2": ram(SCRATCH),
             "s8": 0b1000111}, 7, after=f""".org ram+{first:#x}; near: jr a2, 0
            .org ram+{first + (1 << bit):#x}; far: jr a3, 0""")


def false_branches() -> Iterator[Case]:
    """A word lies where a predictor with a short tag has learnt a jump. It starts so many bytes
    before that place."""
    words = {"LDI": (0, "ldi [s2, 0], ->a5"), "SDI": (0, "sdi s1, [s2, 0]"),
             "DIVU": (0, "divu a6, s1, ->a5"), "a push": (0, "addi s1, 0, ->t"),
             "C.MOVR": (0, "c.movr s1, ->a5"), "BSTOP": (0, "BSTOP"), "a start": (0, STD),
             "FENTRY": (0, "FENTRY [a5 ~ a6], sp!, 16"), "FEXIT": (0, "FEXIT [a5 ~ a6], sp!, 16"),
             "the middle of ADDI": (2, "addi s1, 0x123, ->a5")}
    state: State = {"a0": "<near>", "a1": "<far>", "a6": SECOND, "s2": ram(SCRATCH),
                    "sp": ram(STACK)}
    for bit, (name, (before, word)) in product((8, 10, 12, 14, 16, 18), words.items()):
        yield repeated(f"{name} and a jump, where bit {bit} differs", f"""{STD}
            addi zero, 0, ->t; {call("a0", "once")}; {call("a0", "twice")}; {call("a1", "last")}
            add a4, a5, ->a4; add a4, t#1, ->a4; ldi [s2, 0], ->t; add a4, t#1, ->a4""", state, 2,
                       after=f""".org ram+{FAR:#x}; near: j <on>; {mark(2)}; on: {mark(0)}; jr ra, 0
            .org ram+{FAR + (1 << bit) - before:#x}; far: {word}; {mark(1)}; jr ra, 0""",
                       expected={"a4": COMPUTED, "sp": COMPUTED}, watches_memory=False)


def abandoned_lines() -> Iterator[Case]:
    """A jump leaves while the next line is on its way, for a line of the same set."""
    for bit, words in product(range(8, 17, 2), range(4)):
        yield repeated(f"a jump {words} words before a line, to where bit {bit} differs",
                       f"{STD}; {call('a0', 'back')}; {call('a2', 'last')}",
                       {"a0": "<leaves>", "a1": "<far>", "a2": "<next>"}, 3, after=f"""
            .org ram+{FAR - 4 * words - 8:#x}; leaves: {STD}; jr a1, 0; .rept {words}; {mark(2)}
            .endr; next: {STD}; {mark(0)}; jr ra, 0
            .org ram+{FAR + (1 << bit):#x}; far: {STD}; {mark(1)}; jr ra, 0""")


def rewritten_lines() -> Iterator[Case]:
    """Runs, rewrites and runs again a word in each line of a page. The loop evicts the lines that
    share its sets, so it stands in two places."""
    for lead in (0, 40):
        yield program(f"each line of a page, from a loop at word {lead}", f"""{STD}
            .rept {lead}; {NOTHING}; .endr; again: {STD}; {call("s2", "old")}
            {SYS}; swi a0, [s2, 0]; fence.i; {call("s2", "new")}
            BSTART.STD COND, <again>; addi s2, 28, ->s2; subi s1, 1, ->s1; setc.ne s1, zero; {STD}
            .org ram+{SPACE:#x}; .rept 150; {mark(0)}; jr ra, 0; {idle(5)}; .endr""",
                      {"a0": assemble(mark(2))[0], "s1": 150, "s2": ram(SPACE)},
                      {"a4": 150 * 0x101})


def vectors() -> Iterator[Vector]:
    for name, summary, cases in (
            ("NEAR MISSES", "A guessed target is checked in every bit.",
             near_misses(range(2, 19), FAR)),
            ("FALSE BRANCHES", "A word that is taken for a branch still does just its own work.",
             false_branches()),
            ("ABANDONED LINES", "A line that was fetched in vain is not taken for another.",
             abandoned_lines())):
        yield vector(FAMILY, name, summary, cases)
    yield vector("memory", "REWRITTEN LINES", "FENCE.I reaches every line of a cache.",
                 rewritten_lines())
