"""TPREFETCH, which shows only in where it faults."""

from dataclasses import replace

from generators.cases.reasons import ADDRESS_ZERO, MISALIGNED, PAGE
from generators.cases.script import STOP
from generators.common import ram
from generators.machine.tile.block import Block, Local, Shared
from generators.tile.call import Pointer, succeeds
from generators.tile.operations import example

from .points import Cases, Points
from .script import Script
from .shared import for_each_pe
from .transfers import changing

point = Points("BSTART.TPREFETCH")


def prefetch(script: Script, bases: list[int], strides: list[int], data_type: str = "U16",
             width: int = 2) -> Block:
    """Two rows for each PE that is given."""
    script.given(for_each_pe(22, [ram(base) for base in bases])).given(for_each_pe(23, strides))
    return Block("TPREFETCH", data_type, (width, 2, None), registers=["x2", "x3"])


def prefetched() -> Script:
    script = Script().bounded(ADDRESS_ZERO)
    return script.commit(prefetch(script, [script.filled(8)], [2])).copies()


def footprint(name: str, stride: int, last: int, data_type: str = "U16", width: int = 2) -> Cases:
    """The PE's last element starts `last` bytes from its base, and no other PE gets so far."""
    size = 2 if data_type == "U16" else 1
    for pe in range(4):
        bases = [0x400 if other == pe else 0x100 for other in range(4)]
        strides = [stride if other == pe else 1 for other in range(4)]
        script = Script().ending_at(0x400 + last + size)
        yield script.commit(prefetch(script, bases, strides, data_type, width)).case(
            f"{name} of PE{pe} fits")
        script = Script().ending_at(0x400 + last)
        yield script.refuse(prefetch(script, bases, strides, data_type, width), PAGE,
                            0x400 + last).case(f"{name} of PE{pe} faults")


@point("TPREFETCH-FOOTPRINT-001", "execution",
       "TPREFETCH touches each PE's rows, by its own base and its stride in elements.")
def tprefetch_footprint() -> Cases:
    yield prefetched().case("no tile or byte changes")
    for data_type, base in (("U16", 0x101), ("FP32", 0x102)):
        script = Script()
        yield script.refuse(prefetch(script, [base], [2], data_type), MISALIGNED, base).case(
            f"it begins at PE0's base, in elements of {data_type}")
    yield from footprint("the last element", 8, 18)


point.add("TPREFETCH-PACKED-001", "execution",
          "A four-bit TPREFETCH touches a byte for two elements.",
          [*footprint("the last byte", 8, 5, "U4X2", 4),
           succeeds("no byte is misaligned",
                    replace(example("TPREFETCH", "U4X2"), scalars=[Pointer(1), 3]))])


@point("TPREFETCH-FAULT-001", "fault", "A fault of any PE traps the whole TPREFETCH.")
def prefetch_faults() -> Cases:
    for pe in range(4):
        script = Script()
        yield script.refuse(prefetch(script, [0x100] * pe + [0x201], [2]), MISALIGNED, 0x201).case(
            f"PE{pe} is misaligned")
    script = Script().handled().ending_at(0x300)
    script.refuse(prefetch(script, [0x100, 0x100, 0x300, 0x100], [2]), PAGE, 0x300)
    script.steps.append({"set": {"memory.limit": 0}})
    yield script.do(STOP).case("PE2 faults, and the block runs again")


@point("TPREFETCH-DEFAULTS-001", "boundary",
       "Without B.IOR, TPREFETCH steps by LB2 from address 0. A zero stride repeats the row.")
def prefetch_defaults() -> Cases:
    yield Script().bounded(ADDRESS_ZERO).commit(Block("TPREFETCH", "U16")).case("an empty header")
    yield Script(a0=ram(0x101)).refuse(Block("TPREFETCH", "U16", registers=["a0"]), MISALIGNED,
                                       0x101).case("without dimensions it touches an element")
    block = Block("TPREFETCH", "U16", (1, 2, 8))
    yield Script().bounded(ADDRESS_ZERO).given({"memory.limit": 18}).commit(block).case("LB2 fits")
    script = Script().bounded(ADDRESS_ZERO).given({"memory.limit": 16}).refuse(block, PAGE)
    yield script.want({"trap.argument": 16}).case("LB2 faults")
    yield Script().bounded(ADDRESS_ZERO).given({"memory.limit": 2}).commit(
        replace(block, registers=["zero", "zero"])).case("a zero stride")


@point("TPREFETCH-SCHEMA-001", "boundary", "TPREFETCH takes no tile, and no dimension of zero.")
def prefetch_schema() -> Cases:
    yield prefetched().case("no binding")
    changes = {f"{binding}": changing(bindings=[binding])
               for binding in (Local([], "T"), Local(["T#1"]), Shared(1), Shared(1, 128))}
    changes |= {f"dimensions {dimensions}": changing(dimensions=dimensions)
                for dimensions in ((0, 1, 1), (1, 0, 1), (1, 1, 0), (3, 1, None), (4, 1, 2))}
    for name, change in changes.items():
        script = Script()
        yield script.refuse(change(prefetch(script, [0x100], [2]))).case(name)
