"""More of each thing than a counter, a tag or a ring can hold."""

from collections.abc import Iterator

from generators.cases.script import COMPUTED, STD, SYS
from generators.common import Case, Value, Vector, ram
from generators.isa.syntax import assemble
from generators.isa.system_registers import ARGUMENT_VALID
from generators.machine.traps import TRAP_NUMBERS

from .calls import CALLS, PLAIN_RETURNS, PUSH, RETURNS, recursion
from .loop import FIRST, SCRATCH, SPACE, STACK, STEP, State, program, vector
from .traps import REPAIRING, SKIPPING, VECTORED

FAMILY = "endurance"
# Past 8, 12 and 16 bits. The smaller ones tell roughly where a core gives up.
SHORT, MEDIUM, LONG = 300, 4200, 66000
SOME = 1100  # past 10 bits, for what takes many instructions each time
LOOP, ONE, OTHER = "BSTART.STD COND, <again>", "addi a4, 1, ->a4", "addi a4, 0x100, ->a4"
REPORTING = SKIPPING.replace("addi a4, 1, ->a4", """ssrget 0xf02, ->t; ssrget 0xf03, ->t
    sub t#1, s2, ->t; add a4, t#1, ->a4; add a4, t#3, ->a4""")


def counted(name: str, count: int, body: str, before: str = "", after: str = "",
            **state: Value) -> Case:
    """`body` may start blocks of its own, if its last is the loop's."""
    handler: State = {"x2": "<there>"} if "there:" in before else {}
    return program(f"{count} {name}", f"""{before}
        again: {LOOP * (LOOP not in body)}; {body}; subi s1, 1, ->s1; setc.ne s1, zero; {STD}
        {after}""", {"s1": count, "s2": ram(SCRATCH), "a0": FIRST, "a1": STEP, **state, **handler},
                   {"a4": COMPUTED, "s1": 0})


def long_blocks() -> Iterator[Case]:
    for count in (SHORT, MEDIUM, LONG):
        for name, step in (("pushes to T", "addi t#1, 3, ->t"), ("pushes to U", "addi u#1, 5, ->u"),
                           ("sums", "addi a4, 7, ->a4"))[:1 if count == LONG else 3]:
            yield program(f"one block of {count} {name}", f"""{STD}; j <long>; back: {STD}
                .org ram+{SPACE:#x}; out: j <back>; long: BSTART.STD COND, <out>; setc.eq zero, zero
                addi zero, 1, ->t; addi zero, 2, ->u; .rept {count}; {step}; .endr
                add t#1, u#1, ->a5; BSTOP""", {"a4": 0}, dict.fromkeys(("a4", "a5"), COMPUTED))
    for count in (SHORT, MEDIUM):
        yield program(f"LSRGET and a far BSTART in one block of {count} sums", f"""{STD}; j <long>
            back: {STD}; .org ram+{SPACE:#x}; long: BSTART COND, <back>; setc.eq zero, zero
            .rept {count}; addi a4, 7, ->a4; .endr; lsrget 0, ->a6; BSTOP""", {"a4": 0},
                      dict.fromkeys(("a4", "a6"), COMPUTED))


def many_blocks() -> Iterator[Case]:
    for count in (SHORT, MEDIUM):
        yield counted("rounds of a sum", count, "add a4, s1, ->a4")
        yield counted("multiplies and divides", count // 2, "mul a0, s1, ->t; divu t#1, s1, ->t; "
                      "sub t#1, a4, ->a4")
        yield counted("reservations", count // 2, "lr.d [s2], ->t; addi t#1, 1, ->t; "
                      "sc.d t#1, [s2], ->a4")
    for count in (SHORT, SOME):
        yield counted("frames", count, f"""{STD}; add a4, s1, ->a4
            FENTRY [a4 ~ a5], sp!, 16; {STD}; addi zero, 0, ->a4; FEXIT [a4 ~ a5], sp!, 16
            {LOOP}""", sp=ram(STACK))
        yield counted("branches that go each way in turn", count, f"""
            BSTART.STD COND, <even>; andi s1, 1, ->t; setc.eq t#1, zero; {STD}; add a4, s1, ->a4
            even: {LOOP}""")
        yield counted("writes of code and of a system register", count, f"""{SYS}
            sub a3, a2, ->a2; swi a2, [a5, 0]; fence.i; patch: {ONE}; ssrset a4, 0
            ssrget 0, ->a4; {LOOP}""", a2=assemble(ONE)[0],
                      a3=assemble(ONE)[0] + assemble(OTHER)[0], a5="<patch>")
    yield counted("rounds between LR.D and SC.D", SOME, "", "lr.d [s2], ->a5",
                  "sc.d a0, [s2], ->a4")
    # A new value is handed along 25 doublewords, so one that is lost leaves the last lap's there.
    lap = ";".join(f"""BSTART.STD DIRECT, 18; ldi [s2, {8 * place}], ->u
        sdi u#1, [s2, {8 * place + 8}]; C.BSTOP; sdi zero, [s2, {8 * place + 8}]"""
                   for place in range(24))
    yield counted("rounds of 100 branches, loads, stores and pushes to U", LONG // 100, f"""
        .rept 4; {lap}; BSTART.STD DIRECT, 22; ldi [s2, 192], ->u; add u#1, s1, ->a4
        sdi a4, [s2, 0]; C.BSTOP; sdi zero, [s2, 0]; .endr; {LOOP}""")
    # With ADDI it would fall to a bare header unit, such as the RTL example, and overflow its RAM.
    yield program(f"{MEDIUM} blocks that each run once", f"""{STD}; .rept {MEDIUM}
        BSTART.STD DIRECT, 10; add a4, a0, ->a4; C.BSTOP; .endr""", {"a0": 1, "a4": 0},
                  {"a4": MEDIUM})
    for depth in (SHORT, SOME):
        yield recursion(f"calls {depth} deep in frames", depth, CALLS["SETRET"],
                        RETURNS["FRET.STK"], 1)
    yield recursion(f"calls {SHORT} deep", SHORT, CALLS["SETRET"], PLAIN_RETURNS["JR"], 1, PUSH)


def many_traps() -> Iterator[Case]:
    for count in (5, SHORT, MEDIUM):
        yield counted("traps that return", count,
                      "addi s2, 1, ->x0; ldi [x0, 0], ->t; addi x3, 0, ->a4", REPAIRING)
    for count in (SHORT, SOME):
        yield counted("traps of two kinds, with all that they report", count, f"""{SYS}
            addi s1, 0, ->u; ebreak 5; add s2, s1<<1, ->x0; ldi [x0, 8], ->a7
            add a4, u#1, ->a4; {LOOP}""", REPORTING, s2=ram(SCRATCH + 1))
    # The handler's own load is misaligned until the trap numbers have brought a4 to zero.
    total = LONG * (ARGUMENT_VALID | TRAP_NUMBERS["data-alignment"])
    yield program(f"{LONG} traps", f"""{VECTORED}; addi s2, 1, ->t; ldi [t#1, 0], ->a5
        there: {SYS}; ssrget 0xf02, ->t; add a4, t#1, ->a4; cmp.ltu zero, a4, ->t
        add t#1, s2, ->t; ldi [t#1, 0], ->a5""",
                  {"a4": -total % 2**64, "s2": ram(SCRATCH), "x2": "<there>"}, {"a4": 0})


def vectors() -> Iterator[Vector]:
    for name, summary, cases in (
            ("LONG BLOCKS", "A block keeps its state over any number of instructions.",
             long_blocks),
            ("MANY BLOCKS", "A core runs any number of blocks, accesses and calls.", many_blocks),
            ("MANY TRAPS", "A core takes any number of traps.", many_traps)):
        yield vector(FAMILY, name, summary, cases())
