"""Where a trap goes, what it records, and what ACRE brings back."""

from collections.abc import Sequence
from dataclasses import replace

from generators.block import matrices
from generators.block.points import Cases, Points
from generators.block.product import staged
from generators.block.script import Script
from generators.block.shared import PAIR
from generators.block.starts import FAR, Start
from generators.cases.reasons import (CONTEXT_LAYOUT, CONTROL, ILLEGAL, LEGALITY, MISALIGNED,
                                      ODD_TARGET, PAGE)
from generators.cases.script import HANDLER, MANAGER, STD, STOP, SYS, read, write
from generators.common import Value, ram
from generators.isa.syntax import mnemonic_in
from generators.isa.system_registers import (ARGUMENT_VALID, CORE_STATE, EBARG0, EBARG_BPC,
                                             EBARG_LRA, EBARG_T, EBARG_TARGET, EBARG_TPC, EBARG_U,
                                             EVBASE, TRAPARG0, TRAPNO)
from generators.machine.tile.block import Attributes, Block, Local, PostProcess, Shared
from generators.machine.tile.data import Tile
from generators.tile.values import sample

point = Points("ACRE", "arch", "TRAPS")
block_point = Points("ACRE", "block", "BSTART")
UNASSIGNED = "0x00007027"

# What leads up to a fault, the faulting instruction, its class, its number, and its argument
# where that is not its own address. a0 is odd and a1 is zero.
FAULTS: dict[str, tuple[list[str], str, str, int, int | None]] = {
    "ACRE without a context": ([SYS], "acre 0", "execution-state", 0, None),
    "an illegal word": ([], UNASSIGNED, ILLEGAL, 4, None),
    "a misplaced command": ([], "B.IOR a0", CONTROL, 5, None),
    "a bad B.FPATR": (["BSTART.TMATMUL S8", "B.IOT mask=0000, last, ->T<1>"],
                      "B.FPATR 0, 0, 0, 0, 0, 1, 0, 0, 0", LEGALITY, 5, None),
    "an odd target": ([STD, "setc.tgt a0"], "BSTART.STD IND", ODD_TARGET, 32, 0x101),
    "a misaligned load": ([], "ldi [a0, 0], ->a2", MISALIGNED, 34, 0x101),
    "EBREAK": ([SYS], "ebreak 0", "software-breakpoint", 50, None),
    "ASSERT": ([SYS], "assert a1", "assert", 52, None)}


def ring_is(ring: int) -> Value:
    return {"value": ring, "mask": 15}


def in_ring(ring: int, **state: Value) -> Script:
    """Ring 0's traps go to HANDLER, and those of the others to MANAGER."""
    script = Script(**state, x2=ram(MANAGER), x3=ring).handled()
    script.handler = MANAGER if ring else HANDLER
    return script.do(SYS, write("x2", 0x1000 | EVBASE), write("x3", CORE_STATE), STOP)


def to_ring_zero(script: Script) -> Script:
    """From ring 1, by a service request."""
    script.handler = HANDLER
    return script.trap("acrc 0", "service-request").do(SYS)


def recorded(ring: int, name: str) -> Script:
    before, instruction, fault, number, argument = FAULTS[name]
    script = in_ring(ring, a0=ram(0x101)).do(*before)
    argument = argument or script.tpc
    script.trap(instruction, fault, argument).do(SYS, read(CORE_STATE, "a3"))
    bank = min(ring, 1) << 12
    if ring:
        to_ring_zero(script)
    return script.do(read(bank | TRAPNO, "a4"), read(bank | TRAPARG0, "a5")).want(
        a3=ring_is(min(ring, 1)), a4=ARGUMENT_VALID | number, a5=ram(argument))


@point("TESTCOMPLETETRAPENVELOPE-FAULT-001", "fault",
       "Each fault that an instruction can raise records its number and argument for its handler.")
def envelope() -> Cases:
    for ring in (0, 15):
        yield from (recorded(ring, name).case(f"{name} in ring {ring}") for name in FAULTS)
    script = in_ring(2).do(SYS)
    address = script.tpc
    to_ring_zero(script.trap("acrc 1", "service-request").do(SYS))
    yield script.do(read(0x1000 | TRAPNO, "a4"), read(0x1000 | TRAPARG0, "a5")).want(
        a4=ARGUMENT_VALID | 1 << 24 | 6, a5=ram(address)).case("a service request")
    script = Script(a0=ram(0x200)).handled().ending_at(0x200).trap("ldi [a0, 0], ->a2", PAGE, 0x200)
    yield script.do(SYS, read(TRAPNO, "a4")).want(a4=ARGUMENT_VALID | 35).case("a page fault")


@point("TESTTRAPROUTINGPOLICY-FAULT-001", "fault",
       "Ring 0 takes its own faults, and ring 1 takes those of every other ring.")
def routing() -> Cases:
    for ring in range(16):
        yield recorded(ring, "an illegal word").case(f"ring {ring}")


@block_point("TESTTRAPCONTEXTROUTEANDRECOVER-FAULT-001", "fault",
             "Ring 1 takes a body's fault, and returns to that ring, block and queues.")
def round_trip() -> Cases:
    for ring in (1, 2, 15):
        script = in_ring(ring).do("addi zero, 0x11, ->t", "addi zero, 0x22, ->u")
        script.do("BSTART COND, 0x200", "B.CATR {aq}")
        start = script.tpc - 8
        script.interrupted(read(CORE_STATE, "a0"), "addi zero, 1, ->t", "addi zero, 2, ->u")
        script.do("addi t#1, 0, ->a1", "addi u#1, 0, ->a2", "lsrget 2, ->a3", "setc.eq zero, zero")
        script.jump(STOP, start + 0x200).do(SYS, read(CORE_STATE, "a4"))
        yield script.want(a0=ring_is(1), a1=0x11, a2=0x22, a3=0x220, a4=ring_is(ring)).case(
            f"ring {ring}")


@point("TRAP-CONTROL-FAULT-001", "fault",
       "ACRE brings back the block's address, kind, transfer, target and condition.")
def control_state() -> Cases:
    for start in (Start("BSTART.FP", "DIRECT"), Start("BSTART.STD", "COND"),
                  Start("BSTART.FP", "IND"), Start("BSTART.CALL", "CALL"), Start(
                      "BSTART.STD", "RET"), Start("BSTART.SYS", "FALL")):
        script = start.prepared(Script().handled())
        target = start.open(script)
        reads = [text for step in script.steps
                 if mnemonic_in(text := str(step["exec"])) == "lsrget"]
        script.interrupted(*(f"addi zero, 0, ->a{number}"
                             for number in (1, 2, 3))).do(*reads)
        if start.transfer in ("COND", "FALL"):
            yield script.do(STOP).case(start.assembly)
        else:
            yield script.jump(STOP, target).case(start.assembly)
    script = Script().handled()
    target = script.tpc + 0x80
    script.do("BSTART COND, 0x80", "setc.eq zero, zero").interrupted()
    yield script.jump(STOP, target).case("a condition that was set")


@point("TRAP-PORTABLE-FAULT-004", "fault",
       "ACRE brings back the return address, and that the block's target and condition were set.")
def return_state() -> Cases:
    script = Script().handled()
    script.returning_to(FAR).interrupted("setret 0x40, ->ra")
    yield script.do("BSTART.STD RET").jump(STOP, FAR).case("the return address")
    script = Script(a0=ram(FAR)).handled().do("BSTART COND, 0x80", "setc.tgt a0").interrupted()
    yield script.do("setc.eq zero, zero").jump(STOP, FAR).case("a target from SETC.TGT")
    script = Script().handled().do("BSTART COND, 0x80", "setc.ne zero, zero").interrupted()
    yield script.trap("setc.eq zero, zero", CONTROL).case("a block sets its condition once")


@point("QUEUE-READINESS-RECOVERY-001", "fault",
       "ACRE brings back which queue entries hold a value.")
def queue_readiness() -> Cases:
    for queue in "tu":
        for depth in range(5):
            script = Script().handled().do(*(f"addi zero, {n + 1}, ->{queue}"
                                             for n in range(depth)))
            script.interrupted(*[f"addi zero, 9, ->{queue}"] * 4)
            for entry in range(depth):
                script.do(f"addi {queue}#{entry + 1}, 0, ->a{entry}").want({
                    f"a{entry}":
                    depth - entry})
            if depth < 4:
                script.trap(f"addi {queue}#{depth + 1}, 0, ->a7", ILLEGAL)
            yield script.case(f"{depth} in {queue.upper()}")


def stored_after_trap(script: Script, block: Block, tile: Tile, also: Sequence[str] = ()) -> Script:
    """A store whose base the handler moves: only a commit after ACRE can write at the new one."""
    base, *stride = script.output(tile)
    script.given({"x2": ram(script.reserve(64))})
    start, *header = replace(block, registers=["x2", *stride]).header()
    return script.do(start, *also, *header).interrupted(f"addi {base}, 0, ->x2")


@point("TRAP-BINDINGS-FAULT-002", "fault",
       "A tile block commits by the operation, dimensions and bindings that ACRE brings back.")
def bindings() -> Cases:
    tile = sample("U16", 2, 3)
    script = Script().handled()
    block = Block("TSTORE", tile.type, bindings=[Local([script.load(tile, "M")])])
    yield stored_after_trap(script, block, tile).do(STOP).case("a Local source")
    script = Script().handled()
    script.load_shared(tile, 200)
    block = Block("TSTORE.SPART", tile.type, (2, 1, None), [Shared(200, mask="1100")])
    yield stored_after_trap(script, block, Tile(tile.type, [tile.rows[0][:2]])).do(STOP).case(
        "a part of a Shared source")


@point("TRAP-ATTRIBUTES-FAULT-003", "fault",
       "ACRE brings back B.CATR, B.DATR, B.FPATR and both queues.")
def attributes() -> Cases:
    script = Script().handled().do(STD, "B.CATR {rl, far}", "addi zero, 3, ->t",
                                   "addi zero, 4, ->u")
    script.interrupted("addi zero, 0, ->t", "addi zero, 0, ->u")
    yield script.do("lsrget 2, ->a0", "sub t#1, u#1, ->a1").want(a0=0xC80, a1=-1).case(
        "B.CATR and queues")
    script, tile = Script().handled(), replace(PAIR, layout="CUBE_N8")
    block = Block("TSTORE", tile.type, (2, 1, None), [Local([script.load(tile)])],
                  attributes=Attributes("N82ND", "DTYPE_NONE"))
    yield stored_after_trap(script, block, tile).do(STOP).case("the layout of B.DATR")
    script, base = Script().handled(), replace(matrices.PAIR, post=PostProcess(relu=1))
    script.do(*staged(base, script).header()).interrupted().do(STOP)
    yield script.holds("T#1", base.results[0]).case("B.FPATR")


@point("TESTVISIBLETRAPCONTEXTREGISTERS-FAULT-001", "fault",
       "Each ring has its own EBARG registers, only ring 0 reaches them, and a trap fills them.")
def context_registers() -> Cases:
    script = Script(a0=0x40, a1=0x145, a2=0xF51).do(
        SYS, write("a0", EBARG0), write("a1", 0x1F45), write("a2", 0xFF51), read(EBARG0, "a3"),
        read(0x1F45, "a4"), read(0xFF51, "a5"), read(0x1F40, "a0"), read(EBARG_T, "a1"))
    yield script.want(a0=0, a1=0, a3=0x40, a4=0x145, a5=0xF51).case("the banks are apart")
    yield in_ring(1).do(SYS).trap(write("x2", 0x1F40), ILLEGAL).case("ring 1 cannot write its own")
    script = Script(a0=7).handled().do(SYS,
                                       *(write("a0", address) for address in range(0xF4D, 0xF52)))
    script.trap(UNASSIGNED, ILLEGAL).do(SYS, *(read(0xF4D + n, f"a{n + 1}") for n in range(5)))
    yield script.want(a1=0, a2=0, a3=7, a4=7, a5=7).bounded(CONTEXT_LAYOUT).case(
        "a trap clears LB and LC, and keeps the last three")
    script = Script().handled()
    script.returning_to(FAR)
    start = script.tpc
    script.do("BSTART.FP COND, 0x80", "addi zero, 5, ->t", "addi zero, 6, ->u",
              "setc.eq zero, zero")
    address = script.tpc
    script.trap(UNASSIGNED, ILLEGAL).do(SYS, *(read(register, f"a{n}") for n, register in enumerate(
        (EBARG0, EBARG_BPC, EBARG_TARGET, EBARG_TPC, EBARG_LRA, EBARG_T, EBARG_U))))
    yield script.want(a0=0x50F0, a1=ram(start), a2=ram(start + 0x80), a3=ram(address), a4=ram(FAR),
                      a5=5, a6=6).bounded(CONTEXT_LAYOUT).case("a trap saves the block")


@point("CONCRETE-ACCESS-EXEC-005", "execution",
       "Addresses are untranslated, context registers are ring 0's, and ACRE obeys a handler's "
       "edits.")
def access() -> Cases:
    script = in_ring(2, a0=ram(0xBF8), a1=-2).do("sdi a1, [a0, 0]", SYS, write("a1", 0),
                                                 read(0, "a2"))
    yield script.want({f"mem64@{ram(0xBF8)}": -2}, a2=-2).case("ring 2 has memory and THREAD_PTR")
    yield in_ring(2).do(SYS).trap(read(0xF00, "a0"), ILLEGAL).case("ring 2 has no context register")
    yield Script(a0=ram(0xC00), a1=9).do("sdi a1, [a0, 0]", SYS, write("a1", 0xF00),
                                         read(0xF00, "a2")).want({f"mem64@{ram(0xC00)}": 9},
                                                                 a2=9).case("ring 0 has both")
    script = Script(a0=ram(0x1610), a1=ram(0x1510), a2=0x22).handled().bounded(CONTEXT_LAYOUT)
    script.do(STD, "addi zero, 0x11, ->t").trap(UNASSIGNED, ILLEGAL)
    script.do(SYS, write("a0", EBARG_BPC), write("a1", EBARG_TPC), write("a2", EBARG_T))
    script.jump("acre 0", 0x1510).do("lsrget 0, ->a3", "addi t#1, 0, ->a4", SYS)
    yield script.want(a3=ram(0x1610), a4=0x22).trap("acre 1", "execution-state").case(
        "an edited context is restored once")
