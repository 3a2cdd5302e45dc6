"""Registers, queues and tiles: their state after reset, and how instructions reach them."""

from dataclasses import replace

from generators.block import bindings, commits, matrices, queues, shared, transfers
from generators.block.points import Cases, Points
from generators.block.product import staged
from generators.block.script import Script
from generators.cases.reasons import (ADDRESS_ZERO, ALLOCATION, CONTROL, IDENTITY, ILLEGAL,
                                      SLOW_CLOCK, TILE_FILE)
from generators.cases.script import STOP, SYS, memory, read, write
from generators.common import ram
from generators.isa.system_registers import (ARGUMENT_VALID, CLOCKS, CORE_STATE, ECONFIG, EOIEI,
                                             IDENTITY_VALUES, IPENDING, REGISTERS, TIMER_TIMECMP,
                                             TOPEI, TRAPNO, SystemRegister)
from generators.machine.tile.block import Block, Local, Shared
from generators.tile.hand_points import full_hand
from generators.tile.values import sample

from .traps import UNASSIGNED

point = Points("SSRGET", "arch", "STATE")


def storing(script: Script, source: str, data_type: str = "U16") -> Block:
    return Block("TSTORE", data_type, bindings=[Local([source])],
                 registers=[script.register(ram(script.filled(8)))])


def after_reset(register: SystemRegister) -> Cases:
    name, address = register.catalog_name, register.address
    if not register.readable:
        yield Script().do(SYS).trap(read(address, "a0"), ILLEGAL).case(
            f"{register.name} is write-only")
    elif register.index not in CLOCKS:
        script = Script(a0=-1).do(SYS, read(address, "a0"))
        if name in IDENTITY_VALUES:
            script.bounded(IDENTITY)
        yield script.want(a0=register.at_reset).case(
            f"{register.name} resets")
    if not register.writable:
        yield Script().do(SYS).trap(write("a0", address), ILLEGAL).case(
            f"{register.name} is read-only")
    elif register.readable:
        value = {CORE_STATE: 0x30, TIMER_TIMECMP: -1}.get(register.index, 0x25)
        yield Script(a0=value).do(SYS, write("a0", address), read(
            address, "a1")).want(a1=value).case(f"{register.name} keeps a value")


@point("SYSREG-RESET-ACCESS-001", "state-transition",
       "The system registers of rings 0, 1 and 15 have their reset values and their access.")
def sysreg_reset_access() -> Cases:
    for register in REGISTERS.values():
        if register.address >> 12 in (0, 1, 15):
            for case in after_reset(register):
                yield case


def dirty() -> Script:
    """A target that runs cases in order must forget all this before the next one."""
    script = queues.Session().manage("i", 2).push(1).given({"sp": 0x55, "x3": 0x66})
    script.want({memory(64, 0x800): [16, 1]}).load(transfers.CUBE)
    script.load_shared(shared.PAIR, 1)
    return script.do("addi zero, 1, ->t", "addi zero, 2, ->u", "lr.d [a0], ->a4", SYS, write(
        "sp", 0), write("sp", 0xF05), "BSTART DIRECT, 0x80", "B.DIM zero, 1, ->LB0")


@point("CONCRETE-RESET-EXEC-007", "execution",
       "Reset clears what an earlier case left in each kind of state.")
def reset() -> Cases:
    yield dirty().case("a case leaves state behind")
    yield Script().do("addi zero, 0, ->zero").want({f"r{number}": 0 for number in range(24)}).want(
        {memory(64, 0x100): 0, memory(64, 0x800): 0}).case("registers and memory are zero")
    for queue in "tu":
        yield Script().trap(f"addi {queue}#1, 0, ->a0", ILLEGAL).case(f"{queue.upper()} is empty")
    yield Script().trap(STOP, CONTROL).case("no block is open")
    yield Script(a0=ram(0x100)).do("sc.d a0, [a0], ->a1").want(a1=1).case("nothing is reserved")
    yield Script(a0=-1, a1=-1,
                 a2=-1).do(SYS, read(0, "a0"), read(0xF05, "a1"), read(CORE_STATE, "a2")).want(
                     a0=0, a1=0, a2=0).case("the ring and system registers are zero")
    yield Script().do(SYS).trap("acre 0", "execution-state").case("no context is saved")
    script = Script()
    yield script.refuse(storing(script, "T#1", "FP16")).case("no tile exists")
    yield shared.still_free(Script()).case("no Shared tile exists")


@point("GQM-RESET-001", "state-transition", "Reset forgets every general queue.", "HL.QMT")
def queue_reset() -> Cases:
    session = queues.Session()
    for number in range(4):
        session.manage("i", 2, number).push(5, number=number)
    yield session.case("a case leaves four queues")
    session = queues.Session()
    for number in range(4):
        session.manage(number=number).pop(number=number)
    yield session.case("the next one finds none")


@point("CUBE-RESET-001", "state-transition", "Reset leaves nothing of a CUBE tile.", "BSTART.TLOAD")
def cube_reset() -> Cases:
    yield transfers.round_trip(transfers.CUBE).case("a case leaves one")
    script = Script()
    block = transfers.store(Script(), transfers.CUBE)
    yield script.refuse(replace(block, bindings=[Local(["T#1"])],
                                registers=storing(script, "T#1").registers)).peek(
        {"tile.allocated@0": 0}).case("the next one cannot store it")
    yield Script().copies().peek({"tile@0": {"layout": "RowMajor"}}).case("its register takes rows")


@point("PROGRAM-COUNTER-STATE-001", "state-transition",
       "R0 stays zero, the other GPRs keep a value, and TPC steps by each instruction's length.",
       "ADDI")
def scalar_state() -> Cases:
    script = Script().do(*(f"addi zero, {100 + number}, ->r{number}" for number in range(24)))
    yield script.want({f"r{number}": 100 + number if number else 0 for number in range(24)}).case(
        "GPRs")
    yield Script().do("c.movi 1, ->a0", "hl.addi a0, 1, ->a0", "addi a0, 1, ->a0",
                      "addtpc 0, ->a1").want(a0=3, a1=ram(0x100C)).case("TPC")


def pushes(queue: str, values: range) -> list[str]:
    return [f"addi zero, {value}, ->{queue}" for value in values]


@point("TEMPORARY-QUEUE-VALIDITY-001", "state-transition",
       "Each push makes one more entry of its own queue readable.", "ADDI")
def validity() -> Cases:
    for queue, other in (("t", "u"), ("u", "t")):
        for count in range(4):
            script = Script().do(*pushes(other, range(4)), *pushes(queue, range(1, count + 1)))
            if count:
                script.do(f"addi {queue}#{count}, 0, ->a0").want(a0=1)
            yield script.trap(f"addi {queue}#{count + 1}, 0, ->a1", ILLEGAL).case(
                f"{count} in {queue.upper()}")


@point("TESTSCALARTEMPORARYQUEUES-EXECUTION-001", "execution",
       "T and U keep their four newest values apart, and the other destination codes discard.",
       "ADDI")
def queue_order() -> Cases:
    reads = [f"addi {queue}#{depth}, 0, ->a{4 * number + depth - 1}"
             for number, queue in enumerate("tu") for depth in (1, 2, 3, 4)]
    for name, codes in (("pushes", range(0)), ("discards", range(24, 30))):
        discards = [f"addi zero, 99, ->{code}" for code in codes]
        script = Script().do(*pushes("t", range(10, 15)), *pushes("u", range(20, 26)), *discards,
                             *reads)
        yield script.want(dict(zip((f"a{n}" for n in range(8)),
                                   (14, 13, 12, 11, 25, 24, 23, 22)))).case(name)


@point("TESTSCALARQUEUEDISPATCH-EXECUTION-001", "execution",
       "A compressed form pushes to T, and a later source reads it.", "C.ADD")
def queue_dispatch() -> Cases:
    yield Script(a0=10, a1=20).do("c.add a0, a1, ->t", "addi zero, 7, ->t", "add t#1, a1, ->a3",
                                  "sub t#2, t#1, ->a4").want(a3=27, a4=23).case("through T")


@point("PROGRAMMING-MODEL-PE-GPR-STATE-001", "state-transition",
       "One register number is a different register in each PE.", "B.IOR")
def private_registers() -> Cases:
    script = shared.published().given({"x2": ram(0x101), "x3": 32}).bounded(ADDRESS_ZERO)
    script.commit(
        Block("TSTORE.SPART", "U64", bindings=[Shared(1, mask="0100")], registers=["x2", "x3"]))
    yield script.want({"mem64@0": shared.WHOLE.rows[1]}).case("PE1's registers are still zero")
    yield shared.loaded_by_each_pe("1111").case("four bases and strides")
    yield Script().given({"pe1.r5": 7}).do("addi zero, 9, ->r5").want({
        "r5": 9, "pe1.r5": 7, "pe2.r5": 0}).case("a scalar write reaches PE0 alone")


point.add("GLOBAL-MEMORY-ACCESS-MASK-BOUNDARY-001", "boundary",
          "A whole Shared store takes all PEs or none, and a partial one any set.",
          shared.store_masks(), "BSTART.TSTORE")


@point("TESTTILEALLOCATIONSTATE-STATE-TRANSITION-001", "state-transition",
       "A tile is charged once for each PE, and a Shared tile's set of PEs cannot grow.", "B.IOS")
def allocation() -> Cases:
    for held, wanted, allowed in (("1100", "0100", True), ("1100", "1110", False)):
        script = Script()
        source = script.load(shared.PAIR)
        again = shared.sharing(source, 60, "INSERT", wanted)
        shared.to_shared(script, source, 60, "INSERT", held)
        yield (script.commit(again) if allowed else script.refuse(again)).case(
            f"{wanted} after {held}")
    for mask, rest in (("1000", "1110"), ("1100", "1100"), ("1110", "1000")):
        script = Script().bounded(TILE_FILE)
        script.commit(bindings.filling(script, 0x10000, mask, number=60))
        script.commit(bindings.filling(script, 0x10000, rest))
        yield script.refuse(bindings.filling(script, 128, "1000"), ALLOCATION).case(
            f"{mask} and {rest} fill the file")


@point("TESTTILEREGISTERMAPPING-STATE-TRANSITION-001", "state-transition",
       "There are four hands of sixteen tiles, and each type packs a size by its width.", "B.IOT")
def tile_registers() -> Cases:
    script, tiles = Script(), [sample("U8", seed=2 * n) for n in range(4)]
    for register, tile in [(script.load(tile), tile) for tile in tiles]:
        script.holds(register, tile)
    yield script.case("one tile in each hand")
    yield from (full_hand(hand, 17) for hand in "TN")
    for data_type, count in (("U4X2", 256), ("E4M3", 128), ("BF16", 64), ("TF32", 32), ("S64", 16)):
        for rows in (1, 2):
            script = Script()
            block = replace(transfers.load(script, sample(data_type)), dimensions=(2, rows, count))
            yield (script.commit(block) if rows == 1 else script.refuse(block, ALLOCATION)).case(
                f"{rows * count} of {data_type} in 128 bytes")


@point("TESTINTERRUPTREGISTERSTATE-STATE-TRANSITION-001", "state-transition",
       "A timer that is due shows in IPENDING and TOPEI until its comparison is cleared.")
def interrupts() -> Cases:
    for ring, number in ((0, 1), (1, 3), (15, 3)):
        bank = ring << 12
        pending = [read(bank | IPENDING, "a1"), read(bank | TOPEI, "a2")]

        def timer(comparison: int, *more: str) -> Script:
            """Interrupts are disabled, so that none is taken."""
            return Script(a0=comparison, a1=-1, a2=-1, a3=number).do(
                SYS, write("zero", bank | ECONFIG), write("a0", bank | TIMER_TIMECMP), *more,
                *pending)

        yield timer(-1).want(a1=0, a2=0).case(f"ring {ring} is not due")
        events: dict[str, list[str]] = {
            "is due": [], "is due again": [write("a3", bank | EOIEI)],
            "is cleared": [*pending, write("zero", bank | TIMER_TIMECMP)]}
        for name, more in events.items():
            due = name != "is cleared"
            yield timer(1, *more).want(a1=due << number, a2=due * number).bounded(SLOW_CLOCK).case(
                f"ring {ring} {name}")
    script = Script().handled().trap(UNASSIGNED, ILLEGAL)
    yield script.do(SYS, read(TRAPNO, "a0"), write("zero", EOIEI), read(TRAPNO, "a1")).want(
        a0=ARGUMENT_VALID | 4, a1=4).case("EOIEI clears the flags of TRAPNO")


@point("EXTENSION-FIRST-USE-DEFAULT-001", "execution",
       "The first vector or matrix block after reset raises no trap, in any ring.", "BSTART.VEC")
def first_use() -> Cases:
    examples = {"TADD": commits.ADD, "TMATMUL": matrices.PLAIN}
    for ring in (0, 2):
        for name, example in examples.items():
            script = Script(x3=ring).do(SYS, write("x3", CORE_STATE), STOP)
            block = staged(example, script)
            yield script.commit(block).holds("M#1", example.results[0]).case(
                f"{name} in ring {ring}")
