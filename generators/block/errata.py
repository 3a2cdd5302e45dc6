"""Cases that tell the readings of an erratum apart. Each is written for one reading, and gets the
outcomes of the others from the machine."""

from dataclasses import replace
from itertools import product

from generators.cases.reasons import CONTROL, ILLEGAL, MISALIGNED, ODD_TARGET, SELF_TRAP
from generators.cases.script import (CODE, COMPUTED, FILLER, NEW, NOTHING, OLD, STD, STOP, SYS,
                                     Script, memory, read, write)
from generators.common import Outcome, execute, expect, ram
from generators.isa.system_registers import TRAPNO

from .frames import MNEMONICS, STACKED, TOP, Frame
from .points import Cases, Points
from .starts import EVERY_START, FAR, OLD_RA, Start

point = Points("BSTART", folder="ERRATA")
AWAY = 0x1400
DATA = memory(64, 0x100)
TILE_STARTS = ("BSTART.TLOAD U8", "BSTART.VEC TADD, U32", "BSTART.TMATMUL S8", "B.HINT TRACE.begin")


def leaving(script: Script) -> Script:
    """Opens a block that goes to AWAY."""
    return script.do(f"BSTART.STD DIRECT, {AWAY - script.tpc:#x}")


@point("KIT-ERRATUM-5", "execution",
       "The next start takes a block's branch, as upstream ruled, and then has no effect.")
def next_start() -> Cases:
    script = leaving(Script()).ruling_out("start-drops-branch")
    yield script.jump(STD, AWAY).case("the ruling")
    for start in EVERY_START:
        script = start.prepared()
        target = start.open(script)
        if start.transfer == "COND":
            script.do("setc.eq zero, zero")
        ended = script.do(STD) if start.transfer == "FALL" else script.jump(STD, target)
        yield ended.case(f"{start} ends at the next start")
    for text in (*map(str, EVERY_START), *TILE_STARTS):
        script = leaving(Script(ra=OLD_RA).returning_to(FAR)).jump(text, AWAY)
        yield script.want(ra=ram(FAR)).trap(STOP, CONTROL).case(f"{text} is not reached")
    yield Script().do("BSTART DIRECT, 4", "BSTART.FP FALL", "lsrget 0, ->a0").want(
        a0=ram(CODE + 4)).case("a branch to the next start")
    yield Script().do("BSTART DIRECT, 8", STD).trap(STOP, CONTROL).case("a branch just past it")
    yield leaving(Script()).trap("BSTART.TLOAD 15", ILLEGAL).case("a start is checked first")
    script = leaving(Script(a0=ram(FAR + 1))).do("setc.tgt a0")
    yield script.trap("BSTART.STD IND", ODD_TARGET, FAR + 1).case("and so is its target")
    script = leaving(Script()).do("B.CATR {trap}")
    yield script.trap(STD, "bundle-post-commit", AWAY).case("a trap after the commit")


@point("KIT-ERRATUM-13", "execution", "Frame commands use R1, as upstream ruled.", "FENTRY")
def stack_pointer() -> Cases:
    script = Script(sp=ram(TOP), a0=ram(0x400), s0=NEW).ruling_out("frames-use-r2")
    yield script.do("FENTRY [s0 ~ s0], sp!, 16").want(
        {memory(64, TOP - 8): NEW}, sp=ram(TOP - 16), a0=ram(0x400)).case("the ruling")


@point("KIT-ERRATUM-3", "fault", "B.DATR after an operand is latched, or is misplaced.", "B.DATR")
def late_attributes() -> Cases:
    attributes = "B.DATR {NORM, U8, Zero, EQ, Default, 0, 0}"
    for operand in ("B.IOR a0", "B.IOT mask=1111, last, ->T<1>", "B.IOS mask=1111, ->S1<1>"):
        yield Script().do("BSTART.TLOAD U8", operand, attributes).trap(attributes, CONTROL).case(
            f"after {operand}")


@point("KIT-ERRATUM-11", "fault",
       "A handler starts with no block open, or inside the block that trapped.", "ACRE")
def handler_block() -> Cases:
    def trapped(*block: str) -> Script:
        return Script(a0=ram(1)).handled().do(*block).trap("ldi [a0, 0], ->zero", MISALIGNED, 1)

    def reported(*block: str) -> Script:
        return trapped(*block).do(SYS, read(TRAPNO, "a1")).want(a1=COMPUTED)

    yield reported("BSTART DIRECT, 0x200").case("a block that branches")
    yield reported("BSTART COND, 0x200", "setc.eq zero, zero").case("a condition that was set")
    for name, script in (("the handler begins with BSTOP", trapped(STD).trap(STOP, CONTROL)),
                         ("a block that cannot commit", reported(STD, "B.CATR {dr}")),
                         ("a block that traps after its commit", reported(STD, "B.CATR {trap}"))):
        yield script.bounded(SELF_TRAP).case(name)


@point("KIT-ERRATUM-12", "execution",
       "The bytes of BSTART.CALL are one instruction, or are C.BSTART and C.SETRET.", "BSTART.CALL")
def fetched_call() -> Cases:
    """Steps give their own lengths, so only a core that fetches can fail either outcome."""
    def outcome(reading: str, words: list[str], control: int) -> Outcome:
        return Outcome([reading], [*map(execute, (*words, "lsrget 2, ->a0", STOP)), expect(
            {"a0": control, "ra": ram(CODE + 12), "tpc": ram(CODE + 0x80)})])

    start = Script().case("its transfer")
    yield replace(start, steps=start.steps[:1], outcomes=[
        outcome("call-fetched-whole", ["BSTART.CALL 0x80, 12, ->ra"], 0xB0),
        outcome("call-fetched-in-halves", ["C.BSTART DIRECT, 0x80", "c.setret 10, ->ra"], 0x90)])


@point("KIT-ERRATUM-28", "execution",
       "A return goes to ra, or to a copy that only calls, SETRET and frame loads write.")
def return_address() -> Cases:
    def overwritten() -> Script:
        script = Script(a0=ram(AWAY), sp=ram(TOP), s0=OLD)
        return script.returning_to(FAR).do("addi a0, 0, ->ra")

    yield overwritten().do("BSTART.STD RET").jump(STD, FAR).case("a RET block")
    yield overwritten().jump("FRET.RA [s0 ~ s0], sp!, 8", FAR).case("FRET.RA")


@point("KIT-ERRATUM-38", "execution",
       "A frame command commits the open block as a start does, or leaves it open.", "FENTRY")
def frame_boundary() -> Cases:
    for name in MNEMONICS:
        frame = Frame(name)
        script = leaving(frame.prepared().given({memory(64, TOP - 8): ram(STACKED)}))
        yield script.jump(str(frame), AWAY).want(sp=frame.pointers[0]).case(
            f"{name} after a block that branches")
        for start in (STD, SYS, "BSTART COND, 0x80"):
            yield frame.finish(frame.loaded().do(start, NOTHING)).trap(STOP, CONTROL).case(
                f"{name} after {start}")
        script = frame.loaded().do(STD, "B.CATR {dr}")
        script.expected.clear()
        yield script.trap(str(frame), CONTROL).case(f"{name} after a block that cannot commit")
    script = Script(sp=ram(TOP)).given({memory(64,
                                               TOP): ram(STACKED)}).do("BSTART.CALL 0x400, 4, ->ra")
    yield script.jump("FRET.STK [ra ~ ra], sp!, 8", AWAY).want(
        sp=ram(TOP), ra=ram(CODE + 4)).case("a call just before a return")


@point("KIT-ERRATUM-39", "execution",
       "An indirect block sets its own target, or needs a block before it that has one.")
def indirect_alone() -> Cases:
    indirect = [start for start in EVERY_START if start.transfer in ("IND", "ICALL")]
    for start, name in product(indirect, ("no block", "a SYS block")):
        script = Script(a0=ram(FAR), ra=OLD_RA).do(*[SYS] * (name == "a SYS block"), str(start))
        yield script.do("setc.tgt a0").jump(STD, FAR).want(ra=COMPUTED).case(
            f"{start} after {name}")
    script = leaving(Script(a0=ram(FAR))).jump(STD, AWAY)
    yield script.do(str(Start("BSTART.ICALL", "ICALL")), "c.setc.tgt a0").jump(STD, FAR).want(
        ra=COMPUTED).case("a call at the target of a branch")


@point("KIT-ERRATUM-40", "execution",
       "ACRC, SSRGET and SSRSET run in a STD block, or need a SYS block.", "SSRGET")
def system_in_std() -> Cases:
    yield Script(a0=NEW).do(SYS, write("a0", 1), STD, read(1, "a1")).want(a1=NEW).case("SSRGET")
    yield Script(a0=NEW).do(STD, write("a0", 1), SYS, read(1, "a1")).want(a1=NEW).case("SSRSET")
    script = Script().handled(2).do(STD)
    following = script.tpc + 4
    script.trap("acrc 1", "service-request").do(SYS).jump("acre 0", following)
    yield script.do(STD).case("ACRC")


@point("KIT-B-CATR-ATOMIC", "atomicity",
       "When an atomic block traps before its commit, its writes all stay or are all undone.",
       "B.CATR")
def atomic_blocks() -> Cases:
    def writing(attributes: str, start: str = STD, handled: bool = False) -> Script:
        script = Script(a0=ram(0x100), a1=OLD, a2=NEW, a3=ram(FAR + 1)).given({DATA: [OLD, OLD]})
        if handled:
            script.handled()
        script.do("sdi a2, [a0, 8]", start, f"B.CATR {{{attributes}}}", "sdi a2, [a0, 0]",
                  "addi a2, 0, ->a1")
        return script.want({DATA: [NEW, NEW]}, a1=NEW)

    for attributes in ("atomic", "aqrl"):
        yield writing(attributes).trap("ldi [a3, 0], ->a4", MISALIGNED, FAR + 1).case(
            f"{attributes}, a fault in the body")
        yield writing(attributes).trap("B.CATR {}", CONTROL).case(
            f"{attributes}, a misplaced command")
        yield writing(f"{attributes}, dr").trap(STD, CONTROL).case(
            f"{attributes}, a refused commit")
        script = writing(attributes, "BSTART DIRECT, 0x80").do("setc.tgt a3")
        yield script.trap(STOP, ODD_TARGET, FAR + 1).case(f"{attributes}, an odd target")
    for text, length in {"MSET [a0, a1, a2]": 21, "MCOPY [a0, a1, a2]": 21,
                         "dma [a1], a0": 64}.items():
        target = memory(8, 0x201)
        script = Script(a0=ram(0x201), a1=ram(0x100), a2=length, a3=ram(FAR + 1))
        script.given({DATA: [NEW] * 8, target: [FILLER] * length})
        script.want({target: [COMPUTED] * length})
        script.do(STD, "B.CATR {atomic}", text).trap("ldi [a3, 0], ->a4", MISALIGNED, FAR + 1)
        yield script.case(f"a fault after {text.split()[0].upper()}")
    for text in ("MCOPY [a5, a6, a7]", "FENTRY [a2 ~ a2], sp!, 8"):
        script = writing("atomic", handled=True)
        script.given({"a5": ram(0x208), "a6": ram(0x108), "a7": 8, "sp": ram(0x210)})
        script.trap("ldi [a3, 0], ->a4", MISALIGNED, FAR + 1).do(STD, text)
        yield script.want({memory(64, 0x208): [NEW]}).case(f"{text.split()[0]} in the handler")
    script = Script(a1=OLD, a2=NEW, a3=ram(FAR + 1)).handled().do(SYS, write("a1", 0))
    script.do(SYS, "B.CATR {atomic}", write("a2", 0)).trap("ldi [a3, 0], ->a4", MISALIGNED, FAR + 1)
    yield script.do(SYS, read(0, "a5")).want(a5=NEW).case("a fault after SSRSET")
    for ending in (STOP, STD):
        yield writing("atomic").do(ending).trap("ldi [a3, 0], ->a4", MISALIGNED, FAR + 1).case(
            f"a fault after {ending} undoes nothing")
    yield writing("trap, atomic").trap(STD, "bundle-post-commit").case(
        "nor does the trap after the commit")
