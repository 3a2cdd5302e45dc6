"""Instructions to put where they must not run, each with what shows that it did."""

from dataclasses import dataclass

from generators.cases.script import STD, SYS, memory
from generators.common import ram

from .loop import SCRATCH, SECOND, STACK, STALE, State
from .operands import BRANCH, JUMP


@dataclass(frozen=True)
class Effect:
    """`prepare` runs in each pass before the branch or trap, and `observe` after it, into a4."""

    name: str
    text: str
    prepare: str = ""
    observe: str = ""


WATCHING: State = {"a0": SECOND, "s2": ram(SCRATCH), "sp": ram(STACK), memory(64, SCRATCH): STALE}
OLD, SHOW = "addi s1, 0, ->a7", "addi a7, 0, ->a4"
PUSHES = "addi s1, 0, ->{0}; addi s1, 16, ->{0}"
QUEUE = "mul {0}#1, a0, ->a4; add a4, {0}#2, ->a4"
RESERVED = "sc.d zero, [s2], ->a4"
EFFECTS = [
    Effect("ADD", "add a7, a0, ->a7", OLD, SHOW), Effect("MUL", "mul a7, a0, ->a7", OLD, SHOW),
    Effect("DIVU", "divu a0, a7, ->a7", OLD, SHOW), Effect("LDI", "ldi [s2, 0], ->a7", OLD, SHOW),
    Effect("DIVU before another", "divu a0, a7, ->a6", "addi s1, 6, ->a7", "divu a0, s1, ->a4"),
    Effect("DIVU before its REMU", "divu a0, a7, ->a6", OLD, "remu a0, s1, ->a4"),
    *(Effect(f"{name} to {queue.upper()}", f"{text}, ->{queue}", PUSHES.format(queue),
             QUEUE.format(queue))
      for queue, name, text in (("t", "ADDI", "addi a0, 0"), ("u", "ADDI", "addi a0, 0"),
                                ("t", "DIVU", "divu a0, s1"), ("u", "LDI", "ldi [s2, 0]"))),
    Effect("three pushes", "addi zero, 1, ->t; addi zero, 2, ->u; addi zero, 3, ->t",
           PUSHES.format("t"), QUEUE.format("t")),
    Effect("SDI", "sdi s1, [s2, 0]", "", "ldi [s2, 0], ->a4"),
    Effect("SDI over a reservation", "sdi s1, [s2, 8]", "lr.d [s2], ->a7", RESERVED),
    Effect("LR.D", "lr.d [s2], ->a7", "", RESERVED),
    Effect("SC.D", "sc.d s1, [s2], ->a7", "lr.d [s2], ->a7", RESERVED),
    Effect("LD.ADD", "ld.add [s2], s1, ->a7", "", "ldi [s2, 0], ->a4"),
    Effect("FENTRY", "FENTRY [s0 ~ s1], sp!, 16", "", "addi sp, 0, ->a4"),
    Effect("SETRET", "setret <tally>, ->ra", "", "addi ra, 0, ->a4"),
    Effect("SSRSET", f"{SYS}; ssrset s1, 0", "", f"{SYS}; ssrget 0, ->a4"),
    Effect("FENCE.I", f"{SYS}; fence.i", "lr.d [s2], ->a7", RESERVED),
    Effect("J", "j <tally>", "", "addi a4, 1, ->a4"),
    Effect("a DIRECT start", "BSTART.STD DIRECT, <tally>", "", "addi a4, 1, ->a4"),
    Effect("FDIV", "fdiv.fd a0, zero, ->a7", f"{SYS}; ssrset zero, 0x20; {STD}",
           f"{SYS}; ssrget 0x20, ->a4; srli a4, 32, ->a4; andi a4, 31, ->a4")]
# These would trap, or would make the next block trap or go astray.
COUNT = "addi a4, 1, ->a4"
UNREACHABLE = [
    Effect("an illegal word", "0x00007027", "", COUNT), Effect("EBREAK", "ebreak 0", "", COUNT),
    Effect("a misaligned load", "ldi [a0, 0], ->a7", "", COUNT),
    Effect("a misaligned store", "sdi a0, [a0, 0]", "", COUNT),
    Effect("an empty queue entry", "addi u#4, 0, ->a7", "", COUNT),
    Effect("BSTOP", "BSTOP", "", COUNT), Effect("B.CATR", "B.CATR {trap}", "", COUNT),
    Effect("SETC.EQ", "setc.eq zero, zero", "", f"BSTART.STD COND, <tally>; {STD}; {COUNT}"),
    Effect("SETC.TGT", "setc.tgt a0", "", f"BSTART.STD DIRECT, <tally>; {COUNT}"),
    Effect("BSTART.ICALL", "setc.tgt x2; BSTART.ICALL 4, ->ra", "", "addi ra, 0, ->a4"),
    Effect("the return address", "setret <there>, ->ra", "setret <tally>, ->ra",
           f"{COUNT}; BSTART.STD RET")]
# With the start of the block that each needs. What observes it goes on in that block.
TO_RIGHT = "BSTART.STD DIRECT, <right>"
IN_BLOCK = [
    (SYS, Effect("SSRSET", "ssrset s1, 0", "ssrset a0, 0", "ssrget 0, ->a4")),
    (SYS, Effect("HL.SSRSET", "hl.ssrset s1, 0xf05", "ssrset a0, 0xf05", "ssrget 0xf05, ->a4")),
    (SYS, Effect("SSRGET", "ssrget 0, ->a7", f"ssrset a0, 0; {OLD}", SHOW)),
    (SYS, Effect("FENCE.I", "fence.i", "lr.d [s2], ->a7", RESERVED)),
    (SYS, Effect("FENCE.D", "fence.d 3, 3", "lr.d [s2], ->a7", RESERVED)),
    *((SYS, Effect(text.split()[0].upper(), text, "ssrset a0, 0xf03", "ssrget 0xf03, ->a4"))
      for text in ("ebreak 0", "assert zero", "acrc 0", "acre 0")),
    (BRANCH, Effect("a true SETC", "setc.eq zero, zero")),
    (BRANCH, Effect("a first SETC", "setc.ne zero, zero", "", "setc.eq zero, zero")),
    (f"{BRANCH}; setc.eq zero, zero", Effect("a second SETC", "setc.ne zero, zero")),
    (TO_RIGHT, Effect("SETC.TGT", "setc.tgt a5")),
    (JUMP, Effect("C.SETC.TGT", "c.setc.tgt a5", "", "c.setc.tgt a6")),
    (TO_RIGHT, Effect("BSTOP", "BSTOP")), (TO_RIGHT, Effect("a start", STD)),
    (STD, Effect("a DIRECT start", TO_RIGHT)),
    (STD, Effect("BSTART.CALL", "BSTART.CALL <right>, 4, ->ra", "addi s1, 0, ->ra",
                 "addi ra, 0, ->a4")),
    (TO_RIGHT, Effect("FEXIT", "FEXIT [a7 ~ a7], sp!, 8", OLD, SHOW))]
