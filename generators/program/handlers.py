"""The way into a handler and back: what a trap saves, what ACRE restores, and how soon."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from generators.cases.script import COMPUTED, NOTHING, STD, SYS
from generators.common import Case, Vector
from generators.isa.system_registers import (CORE_STATE, EBARG0, EBARG_BPC, EBARG_T, EBARG_TARGET,
                                             EBARG_TPC, EBARG_U, ECSTATE, TRAPARG0, TRAPNO)
from generators.machine.traps import TAKEN

from .control import FAMILY, mark
from .effects import EFFECTS, UNREACHABLE
from .loop import State, idle, repeated, vector
from .operands import BRANCH, JUMP, PATHS
from .traps import ASTRAY, SKIPPING, TRAPS, VECTORED, suspending

ENTRIES = {f"{queue}#{age + 1}": first + age for queue, first in (("t", EBARG_T), ("u", EBARG_U))
           for age in range(4)}
FILL = ";".join(f"addi s1, {16 * place * place}, ->{'tu'[place % 2]}" for place in range(8))
ASKEW, REPAIR, LOAD = "addi s2, 0x81, ->x0", "subi x0, 1, ->x0", "ldi [x0, 0], ->a6"
STRAIGHT = [effect for effect in EFFECTS if effect.name not in ("J", "a DIRECT start", "FENTRY")]


def handler(body: str, after: str = "") -> str:
    return f"there: {SYS}; {body}; acre 0; {after}; _start: {VECTORED}"


def saved_state() -> Iterator[Case]:
    """The handler's first instruction reads what the trap has only just saved."""
    writers = {"ADD": "add a0, s1", "LDI": "ldi [s2, 0]", "DIVU": "divu a0, s1"}
    for (entry, address), writer in product(ENTRIES.items(), writers):
        yield repeated(f"the saved {entry}, after {writer} to its queue", f"""{STD}; {FILL}
            {writers[writer]}, ->{entry[0]}; {LOAD}; there: {SYS}; ssrget {address:#x}, ->a4""",
                       ASTRAY, 2, VECTORED)
    for (name, address), trap in product(
            {"TRAPNO": TRAPNO, "TRAPARG0": TRAPARG0, "EBARG0": EBARG0, "EBARG_TPC": EBARG_TPC,
             "EBARG_BPC_CUR": EBARG_BPC}.items(), ("a misaligned load", "EBREAK")):
        yield repeated(f"{name} of {trap}, just after SSRSET of it", f"""{SYS}
            ssrset zero, {address:#x}; {TRAPS[trap]}; there: {SYS}; ssrget {address:#x}, ->a4""",
                       ASTRAY, 2, VECTORED)


def edited_state() -> Iterator[Case]:
    """Nothing else is in flight, so ACRE has no other reason to wait for the edit."""
    state: State = {**ASTRAY, "a5": "<right>", "a3": TAKEN}
    for distance in (1, 2, 3):
        def editing(source: str, address: int, prepare: str = "", gap: int = distance - 1) -> str:
            return handler(f"""{REPAIR}; {prepare}; {f"{NOTHING};" * 3}
                ssrset {source}, {address:#x}; {f"{NOTHING};" * gap}""")

        at = f"at distance {distance}"
        yield repeated(f"a new TPC into ACRE {at}", f"{STD}; {ASKEW}; {LOAD}; {PATHS}", state, 3,
                       editing("a5", EBARG_TPC))
        for entry, address in ENTRIES.items():
            yield repeated(f"a new {entry} into ACRE {at}", f"""{STD}; {ASKEW}; {FILL}
                sdi {entry}, [x0, 0]; ldi [x0, 0], ->a4""", ASTRAY, 2, editing("s1", address))
        yield repeated(f"a new start into ACRE {at}", f"{STD}; {ASKEW}; {LOAD}; lsrget 0, ->a4",
                       {**ASTRAY, "a5": "<tally>"}, 2, editing("a5", EBARG_BPC))
        yield suspending(repeated(f"a new target into ACRE {at}",
                                  f"{JUMP}; {ASKEW}; {LOAD}; {PATHS}", state, 3,
                                  editing("a5", EBARG_TARGET)))
        yield suspending(repeated(f"a new condition into ACRE {at}", f"""{BRANCH}; {ASKEW}
            andi s1, 2, ->x1; setc.ne x1, zero; {LOAD}; {PATHS}""", state, 4,
                                  editing("t#1", EBARG0, f"ssrget {EBARG0:#x}, ->t; "
                                          "and t#1, a3, ->u; or t#1, a3, ->t; sub t#1, u#1, ->t")))


def around_acre() -> Iterator[Case]:
    """A push in the handler is undone, however late its value comes."""
    def returning(name: str, prepare: str, observe: str, before: str) -> Case:
        return repeated(name, f"{STD}; {ASKEW}; {prepare}; {LOAD}; {STD}; {observe}", ASTRAY, 3,
                        before)

    for effect, distance in product(STRAIGHT, (1, 2)):
        yield returning(f"{effect.name}, and ACRE at distance {distance}", effect.prepare,
                        effect.observe, handler(f"{REPAIR}; {effect.text}; {idle(distance - 1)}"))
    for effect, slot in product([*EFFECTS, *UNREACHABLE[:-1]], (1, 2)):
        yield returning(f"{effect.name} in slot {slot} after ACRE", effect.prepare, effect.observe,
                        handler(REPAIR, f"{idle(slot - 1)}; {effect.text}"))


def restored_queues() -> Iterator[Case]:
    """Each pass makes five pushes to a queue, so the traps find a ring at each of its places."""
    reads = ";".join(f"sub {entry}, a4, ->a4" for entry in ENTRIES)
    for count in (0, 1, 2, 3, 4, 5, 8, 9):
        yield repeated(f"after {count} pushes to each", f"""{STD}; {ASKEW}; addi a0, 0, ->t
            addi a0, 1, ->u; {FILL}; {LOAD}; {reads}; add a4, a4<<5, ->a4""", ASTRAY, 8, handler(
            f"{REPAIR}; .rept {count}; addi a0, 2, ->t; addi a0, 3, ->u; .endr"),
            expected={"a4": COMPUTED}, watches_memory=False)


def empty_entries() -> Iterator[Case]:
    """A push that is undone, or never was, fills no entry: to read that one still traps."""
    for queue, depth in product("tu", (0, 3)):
        push = f"addi a0, 0, ->{queue}"
        for name, text in {"in a handler": LOAD, "that traps": f"ldi [x0, 0], ->{queue}",
                           "on the path not taken": f"j 8; {push}"}.items():
            yield repeated(f"a push {name}, to a {queue.upper()} that holds {depth}",
                           f"{STD}; {text}; addi {queue}#{depth + 1}, 0, ->a4", ASTRAY, 2,
                           SKIPPING.replace("acre", f"{push}; acre") + f"; {push}" * depth)


def suspended_blocks() -> Iterator[Case]:
    blocks = {
        "a true condition": (f"{BRANCH}; setc.eq zero, zero", ""),
        "a condition that varies": (f"{BRANCH}; andi s1, 2, ->x1; setc.ne x1, zero", ""),
        "its one SETC": (f"{BRANCH}; setc.ne zero, zero", "setc.eq zero, zero"),
        "no SETC yet": (BRANCH, "setc.eq zero, zero"),
        "a DIRECT target": ("BSTART.STD DIRECT, <right>", ""),
        "a new target": (f"{JUMP}; setc.tgt a5", ""),
        "its one C.SETC.TGT": (f"{JUMP}; c.setc.tgt a5", "c.setc.tgt a3; c.movi 0, ->t"),
        "no C.SETC.TGT yet": (JUMP, "c.setc.tgt a5"),
        "an IND target": (f"{STD}; setc.tgt a5; BSTART.STD IND", ""),
        "a return address": ("setret <right>, ->ra; BSTART.STD RET", ""),
        "its address": (JUMP, "lsrget 0, ->t; sub t#1, a5, ->t; add a4, t#1, ->a4")}
    for (name, (before, after)), stop in product(blocks.items(), ("", "BSTOP")):
        setter = "c.setc.tgt" if name in ("its one C.SETC.TGT", "no C.SETC.TGT yet") else "setc.tgt"
        busy = f"""there: BSTART.STD COND, <own>; setret <own>, ->ra; {setter} a6
            setc.eq x1, zero; {STD}; {mark(1)}; own:"""
        yield suspending(repeated(
            f"a block with {name} goes on to {stop or 'a start'}",
            f"{STD}; {before}; ldi [x0, 0], ->a7; {after}; {stop}; {PATHS}",
            {**ASTRAY, "a3": "<wrong>", "a5": "<right>", "a6": "<own>"}, 4,
            SKIPPING.replace("there:", busy)))


def resumed_frames() -> Iterator[Case]:
    """FRET.STK finds an odd address, which the handler repairs. It moves sp only once."""
    for name, own in {"": "", ", past a frame of the handler's":
                      f"subi sp, 64, ->sp; FENTRY [a0 ~ a1], sp!, 16; FEXIT [a0 ~ a1], sp!, 16; "
                      f"{SYS}; addi sp, 64, ->sp"}.items():
        case = repeated(f"FRET.STK goes on{name}", f"""{STD}; addi a5, 1, ->ra; addi s1, 0, ->s4
            FENTRY [ra ~ s4], sp!, 48; {STD}; addi zero, 0, ->s4; FRET.STK [ra ~ s4], sp!, 48
            {PATHS}; add a4, s4, ->a4""", {**ASTRAY, "a5": "<right>"}, 3,
                        handler(f"sdi a5, [sp, -8]; {own}"), expected={"sp": COMPUTED})
        yield replace(case, needs=("trap-suspends-frame",) * bool(own))


def rings() -> Iterator[Case]:
    """The loop runs in ring 2. Its faults go to ring 1, and its requests to ring 0."""
    enter, leave = f"ssrset a3, {CORE_STATE:#x}", f"{SYS}; ssrset zero, {CORE_STATE:#x}"
    state: State = {**ASTRAY, "a3": 2}
    for effect in STRAIGHT:
        if effect.name != "FDIV":  # which clears CORE_STATE
            yield repeated(f"{effect.name}, and a system call", f"""{STD}; {effect.prepare}; {SYS}
                {effect.text}; acrc 0; {STD}; {effect.observe}""", state, 3,
                           f"{handler('addi x3, 1, ->x3')}; {enter}", leave, {"x3": 3})
    for distance in (1, 2, 3):
        yield repeated(f"a new ring into a privileged SSRSET at distance {distance}", f"""{SYS}
            {enter}; {idle(distance - 1)}; ssrset s1, 0xf05; {mark(0)}
            manager: {SYS}; acrc 0; BSTOP
            there: {SYS}; hl.ssrget 0x1f02, ->t; add a4, t#1, ->a4""",
                       {**state, "a5": "<manager>"}, 3, f"{VECTORED}; hl.ssrset a5, 0x1f01")
        yield repeated(f"a new ring into ACRE at distance {distance}, and a privileged SSRSET", f"""
            {VECTORED}; ebreak 0; there: {SYS}; ssrset a6, 0xf01; ssrset a7, {EBARG_TPC:#x}
            ssrget {EBARG0:#x}, ->t; add t#1, a3, ->t; ssrset t#1, {EBARG0:#x}; {NOTHING}
            ssrset a3, {ECSTATE:#x}; {f"{NOTHING};" * (distance - 1)} acre 0
            user: ssrset s1, 0xf05; {mark(0)}; manager: {SYS}; acrc 0; BSTOP
            back: {SYS}; hl.ssrget 0x1f02, ->t; add a4, t#1, ->a4; ssrget 0xf02, ->t
            add a4, t#1, ->a4""", {**state, "a5": "<manager>", "a6": "<back>", "a7": "<user>"}, 3,
                       f"{SYS}; hl.ssrset a5, 0x1f01")


def vectors() -> Iterator[Vector]:
    for name, summary, cases in (
            ("SAVED STATE", "A handler at once finds all that its trap saved.", saved_state),
            ("EDITED STATE", "ACRE restores what the handler has just written.", edited_state),
            ("AROUND ACRE", "What comes before ACRE is done, and what follows is not.",
             around_acre),
            ("RESTORED QUEUES", "ACRE undoes any number of pushes.", restored_queues),
            ("EMPTY ENTRIES", "A queue is as deep as the pushes that count.", empty_entries),
            ("SUSPENDED", "A block keeps its state while a handler runs others.", suspended_blocks),
            ("RESUMED FRAMES", "A frame command goes on where it trapped.", resumed_frames),
            ("RINGS", "A change of ring keeps its place in program order.", rings)):
        yield vector(FAMILY, name, summary, cases())
