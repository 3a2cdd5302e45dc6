"""A trap is precise: all that is older has happened, and nothing that is younger."""

from collections.abc import Iterator
from itertools import product

from generators.cases.script import COMPUTED, NOTHING
from generators.common import Case, Vector, ram
from generators.isa.syntax import assemble

from .control import FAMILY
from .effects import EFFECTS, UNREACHABLE, WATCHING
from .loop import SCRATCH, State, idle, repeated, vector
from .operands import BRANCH, PATHS, STD, SYS

VECTORED = f"{SYS}; ssrset x2, 0xf01"
TRAPS = {"a misaligned load": "ldi [x0, 0], ->a7", "a misaligned store": "sdi s1, [x0, 0]",
         "EBREAK": "ebreak 3", "an illegal word": "0x00007027", "an odd JR": "jr x0, 0",
         "an empty queue entry": "addi u#4, 0, ->a7"}
ASTRAY: State = {**WATCHING, "x0": ram(SCRATCH + 1), "x2": "<there>"}
# It counts in x3, repairs the address in x0, and writes both queues for ACRE to restore.
REPAIRING = f"""there: {SYS}; addi x3, 1, ->x3; addi zero, 0, ->t; addi zero, 0, ->u
    subi x0, 1, ->x0; acre 0; _start: {VECTORED}"""


def abandoned(name: str, prepare: str, text: str, observe: str) -> Case:
    """The handler does not return, but goes on with the loop."""
    return repeated(name, f"{STD}; {prepare}; {SYS}; {text}; there: {STD}; {observe}", ASTRAY, 3,
                    VECTORED)


def younger() -> Iterator[Case]:
    for (trap, text), effect, slot in product(TRAPS.items(), [*EFFECTS, *UNREACHABLE], (1, 2, 3)):
        if slot == 1 or trap in ("a misaligned load", "EBREAK"):
            yield abandoned(f"{effect.name} in slot {slot} after {trap}", effect.prepare,
                            f"{text}; {idle(slot - 1)}; {effect.text}", effect.observe)


def older() -> Iterator[Case]:
    straight = [effect for effect in EFFECTS if effect.name not in ("J", "a DIRECT start")]
    for trap, effect, distance in product(("a misaligned load", "an illegal word"), straight,
                                          (1, 2)):
        yield abandoned(f"{effect.name}, and {trap} at distance {distance}", effect.prepare,
                        f"{effect.text}; {idle(distance - 1)}; {TRAPS[trap]}", effect.observe)


def reports() -> Iterator[Case]:
    """A younger instruction may find its fault sooner, as an illegal word does."""
    report = f"{SYS}; ssrget 0xf02, ->a4; ssrget 0xf03, ->a5; sdi a5, [s0, 128]"
    for first, second, distance in product(TRAPS, TRAPS, (1, 2)):
        yield abandoned(f"{first}, and {second} at distance {distance}", "",
                        f"{TRAPS[first]}; {idle(distance - 1)}; {TRAPS[second]}", report)
    for trap, producer in product(list(TRAPS)[:2], ("addi s2, 2, ->x0",
                                                    "mul a1, s2, ->x0; addi x0, 4, ->x0")):
        yield abandoned(f"{trap} whose address comes from {producer.split()[0]}",
                        "addi s2, 0, ->x0; addi zero, 1, ->a1", f"{producer}; {TRAPS[trap]}",
                        report)


def resumed() -> Iterator[Case]:
    """Each effect happens once, on whichever side of the trap it stands."""
    for trap, effect, slot in product(list(TRAPS)[:2], EFFECTS, (-2, -1, 1, 2)):
        parts = [TRAPS[trap].replace("a7", "a6"), idle(abs(slot) - 1), effect.text]
        if (slot > 0 or effect.name not in ("J", "a DIRECT start")) and (
                abs(slot) == 1 or "load" in trap):
            yield repeated(f"{effect.name} in slot {slot} of {trap}", f"""{STD}
                addi s2, 0x81, ->x0; {effect.prepare}; {";".join(parts[::1 if slot > 0 else -1])}
                {STD}; {effect.observe}""", ASTRAY, 3, REPAIRING, expected={"x3": 3})
    for name, block in {
            "its condition is set later": "BSTART.STD COND, <tally>; {}; setc.ne x1, zero",
            "its target is set first": "BSTART.STD COND, <again>; setc.tgt a5; {}; "
            "setc.ne x1, zero",
            "it traps twice": f"{STD}; {{0}}; addi x0, 1, ->x0; {{0}}",
            "it traps at its first word": f"{STD}; {{}}", "no block is open": "BSTOP; {}"}.items():
        yield repeated(f"a block goes on where {name}", f"""{STD}; addi s2, 1, ->x0
            andi s1, 2, ->x1
            {block.format("ldi [x0, 0], ->a4")}; {STD}; addi a4, 1, ->a4""",
                       {**ASTRAY, "a5": "<tally>"}, 6, REPAIRING, expected={"x3": COMPUTED})


def replaced() -> Iterator[Case]:
    """The handler overwrites the word that trapped, to show what is left of its block."""
    patching = f"""there: {SYS}; shi a0, [a5, 0]; shi a1, [a5, 2]; fence.i; acre 0
        _start: {VECTORED}"""
    for name, (before, refused, after) in {
            "a refused SETC does not use up its block's": (BRANCH, "setc.eq u#4, zero",
                                                           "setc.eq zero, zero"),
            "a second SETC leaves the first": (f"{BRANCH}; setc.ne zero, zero",
                                               "setc.eq zero, zero", ""),
            "a refused C.SETC.TGT does not use up its block's": (BRANCH,
                                                                 "c.setc.tgt u#4; c.movi 0, ->t",
                                                                 "c.setc.tgt a6; "
                                                                 "setc.eq zero, zero"),
            "a second C.SETC.TGT leaves the first": (f"{BRANCH}; c.setc.tgt a6", "c.setc.tgt a5; "
                                                     "c.movi 0, ->t", "setc.eq zero, zero"),
            "a refused SETC.TGT leaves the target": (BRANCH, "setc.tgt u#4", "setc.eq zero, zero"),
            "a second B.CATR leaves the first": (f"{STD}; B.CATR {{aq}}", "B.CATR {rl}",
                                                 "lsrget 2, ->a4")}.items():
        word = assemble(NOTHING)[0]
        yield repeated(name, f"{before}; refused: {refused}; {after}; {PATHS}",
                       {"a0": word, "a1": word >> 16, "a5": "<refused>", "a6": "<tally>",
                        "x2": "<there>"}, 2, patching)


def vectors() -> Iterator[Vector]:
    for name, summary, cases in (
            ("AFTER A TRAP", "What follows an instruction that traps has no effect.", younger),
            ("BEFORE A TRAP", "What is in flight when a later instruction traps is done.", older),
            ("TWO TRAPS", "The handler is told of the oldest fault.", reports),
            ("RESUMED", "After ACRE, nothing has been skipped or done twice.", resumed),
            ("REFUSED", "An instruction that traps leaves its block as it was.", replaced)):
        yield vector(FAMILY, name, summary, cases())
