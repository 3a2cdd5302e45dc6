"""A trap is precise: all that is older has happened, and nothing that is younger."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from generators.cases.script import COMPUTED, NOTHING, STD, SYS
from generators.common import Case, Value, Vector, ram
from generators.isa.syntax import assemble

from .control import FAMILY
from .effects import EFFECTS, IN_BLOCK, OLD, PUSHES, QUEUE, RESERVED, SHOW, UNREACHABLE, WATCHING
from .loop import SCRATCH, State, idle, repeated, vector
from .operands import BRANCH, PATHS

VECTORED = f"{SYS}; ssrset x2, 0xf01"
TRAPS = {"a misaligned load": "ldi [x0, 0], ->a7", "a misaligned store": "sdi s1, [x0, 0]",
         "EBREAK": "ebreak 3", "an illegal word": "0x00007027", "an odd JR": "jr x0, 0",
         "an empty queue entry": "addi u#4, 0, ->a7"}
ASTRAY: State = {**WATCHING, "x0": ram(SCRATCH + 1), "x2": "<there>"}
# It counts in x3, repairs the address in x0, and writes both queues for ACRE to restore.
REPAIRING = f"""there: {SYS}; addi x3, 1, ->x3; addi zero, 0, ->t; addi zero, 0, ->u
    subi x0, 1, ->x0; acre 0; _start: {VECTORED}"""
# It counts in a4, and goes on after the word that trapped.
SKIPPING = f"""there: {SYS}; addi a4, 1, ->a4; ssrget 0xf43, ->t; addi t#1, 4, ->t
    ssrset t#1, 0xf43; acre 0; _start: {VECTORED}"""


def suspending(case: Case) -> Case:
    """For a trap in a block that branches, which the handler's own start would commit."""
    return replace(case, needs=("trap-suspends-block",), is_settled=False)


def abandoned(name: str, prepare: str, text: str, observe: str) -> Case:
    """The handler does not return, but goes on with the loop."""
    return repeated(name, f"{STD}; {prepare}; {SYS}; {text}; there: {STD}; {observe}", ASTRAY, 3,
                    VECTORED)


def younger() -> Iterator[Case]:
    for (trap, text), effect, slot in product(TRAPS.items(), [*EFFECTS, *UNREACHABLE], (1, 2, 3)):
        if slot == 1 or trap in ("a misaligned load", "EBREAK"):
            yield abandoned(f"{effect.name} in slot {slot} after {trap}", effect.prepare,
                            f"{text}; {idle(slot - 1)}; {effect.text}", effect.observe)


def younger_in_a_block() -> Iterator[Case]:
    """The handler skips the word that trapped and the next, which stands in a block of its kind."""
    for (start, effect), trap in product(IN_BLOCK, ("a misaligned store", "an illegal word")):
        case = repeated(f"{effect.name} in the block of {trap}", f"""{SYS}; {effect.prepare}
            {start}; {TRAPS[trap]}; {effect.text}; past: {effect.observe}; {PATHS}""",
                        {**ASTRAY, "a3": "<past>", "a5": "<wrong>", "a6": "<right>"}, 3,
                        f"there: {SYS}; ssrset a3, 0xf43; acre 0; _start: {VECTORED}")
        yield case if start in (STD, SYS) else suspending(case)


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


def own_effects() -> Iterator[Case]:
    """x0 is odd, and lies in the line of s2."""
    reserve, word = "lr.d [s2], ->a7", "ldi [s2, 0], ->a4"
    for name, prepare, text, observe in (
            ("LR.D reserves nothing", "", "lr.d [x0], ->a7", RESERVED),
            ("LR.D keeps an older reservation", reserve, "lr.d [a0], ->a7", RESERVED),
            ("LR.D writes nothing", OLD, "lr.d [x0], ->a7", SHOW),
            ("SDI keeps a reservation", reserve, "sdi s1, [x0, 0]", RESERVED),
            ("SHI stores nothing", "", "shi s1, [x0, 0]", word),
            ("SC.D stores nothing", reserve, "sc.d s1, [x0], ->a7", word),
            ("SC.D writes nothing", f"{reserve}; {OLD}", "sc.d s1, [x0], ->a7", SHOW),
            ("SC.D of an empty entry keeps its reservation", reserve, "sc.d u#4, [s2], ->a7",
             RESERVED),
            ("LDI pushes nothing", PUSHES.format("t"), "ldi [x0, 0], ->t", QUEUE.format("t")),
            ("LDI leaves a quotient to land", "divu a0, s1, ->a7", "ldi [x0, 0], ->a7", SHOW),
            ("DIVU writes nothing", OLD, "divu a0, u#4, ->a7", f"{idle(12)}; {SHOW}"),
            ("SSRGET writes nothing", OLD, "ssrget 0x7ff, ->a7", SHOW),
            ("SSRSET writes nothing", "ssrset s1, 0", "ssrset u#4, 0", f"{SYS}; ssrget 0, ->a4"),
            ("FENTRY with too small a frame moves no sp", "", "FENTRY [a0 ~ a2], sp!, 16",
             "addi sp, 0, ->a4")):
        yield repeated(name, f"{SYS}; {prepare}; {text}; there: {STD}; {observe}", ASTRAY, 3,
                       VECTORED)


def late_operands() -> Iterator[Case]:
    """Whether it traps rests on the newest value of the operand, and not on the one before."""
    writers = {"ADDI": "addi a5, 0", "LDI": "ldi [s2, 8]", "DIVU": "divu a5, a3"}
    good, odd = ram(SCRATCH), ram(SCRATCH + 1)
    users: dict[str, tuple[str, Value, Value]] = {
        "LDI": ("ldi [a7, 0], ->a6", good, odd), "SDI": ("sdi s1, [a7, 0]", good, odd),
        "ASSERT": ("assert a7", 1, 0), "JR": ("jr a7, 0", "<there>", odd),
        "a block's end": (f"{STD}; setc.tgt a7; BSTART.STD IND", "<there>", odd)}
    for (user, (text, right, wrong)), writer, distance, traps in product(
            users.items(), writers, (1, 2), (False, True)):
        yield repeated(
            f"{writer} makes {user} {'trap' if traps else 'legal'} at distance {distance}",
            f"""{SYS}; sdi a5, [s2, 8]; addi a1, 0, ->a7; ssrset zero, 0xf03; ssrset zero, 0xf02
            {writers[writer]}, ->a7; {idle(distance - 1)}; {text}
            there: {SYS}; ssrget 0xf02, ->a4; ssrget 0xf03, ->a6""",
            {**ASTRAY, "a3": 1, "a1": right if traps else wrong, "a5": wrong if traps else right},
            2, VECTORED, expected={"a6": COMPUTED})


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
            ("SKIPPED BY A TRAP", "What a handler skips leaves its block and the system alone.",
             younger_in_a_block),
            ("BEFORE A TRAP", "What is in flight when a later instruction traps is done.", older),
            ("TWO TRAPS", "The handler is told of the oldest fault.", reports),
            ("TRAPPED", "An instruction that traps has none of its own effects.", own_effects),
            ("LATE OPERANDS", "An operand that is in flight decides whether there is a trap.",
             late_operands),
            ("RESUMED", "After ACRE, nothing has been skipped or done twice.", resumed),
            ("REFUSED", "An instruction that traps leaves its block as it was.", replaced)):
        yield vector(FAMILY, name, summary, cases())
