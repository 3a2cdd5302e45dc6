"""Dependences through state that no field names: the block's, ra and the system registers."""

from collections.abc import Iterator
from itertools import product

from generators.cases.script import STD, SYS
from generators.common import Case, Vector, ram

from .dependences import DISTANCES, FAMILY
from .loop import SCRATCH, STACK, TABLE, State, idle, repeated, vector
from .operands import BRANCH, DATA, JUMP, PATHS, TARGET


def block_state() -> Iterator[Case]:
    endings = {"BSTOP": "BSTOP", "C.BSTOP": "C.BSTOP", "L.BSTOP": "L.BSTOP", "the next start": ""}
    both: State = {**TARGET, "sp": ram(STACK)}
    pick = f"{STD}; andi s1, 2, ->x1; add a5, x1<<2, ->a7"  # wrong, or 8 bytes on
    for distance in range(1, 6):
        gap, at = idle(distance - 1), f"at distance {distance}"
        for ending, word in endings.items():
            for name, block in (("SETC.NE", f"{BRANCH}; setc.ne x1, zero"),
                                ("SETC.TGT", f"{JUMP}; setc.tgt a7"),
                                ("C.SETC.TGT", f"{JUMP}; c.setc.tgt a7")):
                yield repeated(f"{name} into {ending} {at}", f"{pick}; {block}; {gap}; {word}; "
                               f"{PATHS}",
                               both, passes=8)
        for name, text in {
                "SETC.NE into LSRGET": f"{BRANCH}; setc.ne x1, zero; {gap}; lsrget 2, ->a4; "
                f"{PATHS}",
                "SETC.TGT into LSRGET": f"setc.tgt a7; {gap}; lsrget 1, ->a4; j <tally>; {PATHS}",
                "SETC.TGT into an IND start": f"setc.tgt a7; {gap}; BSTART.STD IND; {PATHS}",
                "SETC.TGT into BSTART.ICALL": f"setc.tgt a7; {gap}; BSTART.ICALL 8, ->ra; {PATHS}",
                "SETC.TGT into SETC.TGT": f"{JUMP}; setc.tgt a5; {gap}; setc.tgt a7; {PATHS}",
                "a start into LSRGET": f"{JUMP}; {gap}; lsrget 0, ->a4; {PATHS}",
                "SETRET into a RET start": f"""setret <wrong>, ->ra; setret <right>, ->ra; {gap}
                    BSTART.STD RET; {PATHS}""",
                "SETRET into FRET.RA": f"""setret <wrong>, ->ra; subi sp, 8, ->sp
                    setret <right>, ->ra; {gap}; FRET.RA [s4 ~ s4], sp!, 8; {PATHS}""",
                "SETRET into ADDI": f"addi a5, 0, ->ra; setret <right>, ->ra; {gap}; "
                f"addi ra, 0, ->a4; {PATHS}",
                "BSTART.ICALL into ADDI": f"""addi a5, 0, ->ra; setc.tgt a7; BSTART.ICALL 8, ->ra
                    {gap}; addi ra, 0, ->a4; {PATHS}""",
                "FEXIT into a RET start": f"""FENTRY [a7 ~ a7], sp!, 8; FEXIT [ra ~ ra], sp!, 8
                    {gap}
                    BSTART.STD RET; {PATHS}""",
                "SDI into FRET.STK": f"""subi sp, 8, ->sp; sdi a7, [sp, 0]; {gap}
                    FRET.STK [ra ~ ra], sp!, 8; {PATHS}""",
                "FENTRY into LDI": f"FENTRY [a7 ~ ra], sp!, 16; {gap}; ldi [sp, 8], ->a4; {PATHS}",
                "SSRSET into SSRGET": f"{SYS}; ssrset a7, 0; {gap}; ssrget 0, ->a4; {PATHS}",
                "SSRSET into a trap": f"{SYS}; ssrset a7, 0xf01; {gap}; ebreak 0; {PATHS}"}.items():
            yield repeated(f"{name} {at}", f"{pick}; {text}", both, passes=6)


def return_addresses() -> Iterator[Case]:
    """Any result may be a return address, and a link replaces one that is still on its way."""
    writers = {"ADDI": "addi a0, 0", "LDI": "ldi [s2, 0]", "DIVU": "divu a0, a3"}
    returns = {"a RET start": "BSTART.STD RET", "FRET.RA": "FRET.RA [s4 ~ s4], sp!, 8"}
    links = {"SETRET": "setret <right>, ->ra", "BSTART.ICALL": "BSTART.ICALL <right>, ->ra"}
    state: State = {**TARGET, "a3": 1, "s2": ram(SCRATCH), "sp": ram(STACK)}
    for (writer, text), distance in product(writers.items(), (1, 2, 3)):
        first = f"""{STD}; setc.tgt a5; sdi a0, [s2, 0]; setret <wrong>, ->ra; {idle(2)}
            {text}, ->ra; {idle(distance - 1)}"""
        for name, leave in returns.items():
            yield repeated(f"{writer} into {name} at distance {distance}",
                           f"{first}; {leave}; {PATHS}", state)
        for name, link in links.items():
            yield repeated(f"{writer}, and {name} at distance {distance}",
                           f"{first}; {link}; {PATHS}; {idle(8)}; addi ra, 0, ->a4",
                           {**state, "a0": ram(TABLE)}, 3)


def system_registers() -> Iterator[Case]:
    """Addresses that nearly match, a read before a write, and two writes."""
    for (one, other), distance in product(((0, 1), (0xF05, 0xF06), (0xF05, 0x1F05), (1, 0x1F01),
                                           (0xF05, 0xF45), (0, 0), (0xF05, 0xF05)), (1, 2)):
        gap = idle(distance - 1)
        yield repeated(f"a write of {one:#x} among accesses to {other:#x}, {distance} apart",
                       f"""{SYS}; add a0, a1, ->a0; hl.ssrset s1, {other:#x}; {gap}
            hl.ssrset a0, {one:#x}; {gap}; hl.ssrget {other:#x}, ->a4; {gap}
            hl.ssrset a5, {other:#x}; hl.ssrget {one:#x}, ->a7; sub a4, a7, ->a4""", DATA, 3)


def float_status() -> Iterator[Case]:
    thirds = {"a0": 0x3FF0000000000000, "a1": 0x4008000000000000}
    for distance, name in product(DISTANCES, ("fdiv", "fadd")):
        gap, operation = idle(distance - 1), f"{name}.fd a0, a1"
        state = thirds if name == "fdiv" else {**thirds, "a1": 0x3C90000000000001}
        yield repeated(f"the rounding mode into {name.upper()} at distance {distance}", f"""{SYS}
            andi s1, 3, ->a2; slli a2, 37, ->a2; ssrset a2, 0x20; {gap}; {operation}, ->a4""",
                       state)
        yield repeated(f"the flags of {name.upper()} into SSRGET at distance {distance}", f"""{SYS}
            ssrset zero, 0x20; {operation}, ->a2; {gap}; ssrget 0x20, ->a4; srli a4, 32, ->a4
            andi a4, 31, ->a4""", state)
        yield repeated(f"SSRSET clears the flags of {name.upper()} at distance {distance}",
                       f"""{SYS}
            {operation}, ->a2; {gap}; ssrset zero, 0x20; addi a2, 0, ->a4; ssrget 0x20, ->a2
            srli a2, 32, ->a2; andi a2, 31, ->a2; add a4, a2, ->a4""", state)


def vectors() -> Iterator[Vector]:
    for name, summary, cases in (
            ("BLOCK STATE", "Conditions, targets, ra and system registers reach their readers.",
             block_state),
            ("RETURN ADDRESSES", "The newest write of ra wins, whatever makes it.",
             return_addresses),
            ("SYSTEM REGISTERS", "A system register has its own newest value.", system_registers),
            ("FLOAT STATUS", "The rounding mode and the flags keep program order.", float_status)):
        yield vector(FAMILY, name, summary, cases())
