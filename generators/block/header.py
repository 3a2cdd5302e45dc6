"""B.DIM, C.B.DIMI and B.HINT, and what a commit leaves of a header."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from generators.cases.reasons import ALLOCATION, CONTROL, ILLEGAL, LEGALITY, SELF_TRAP
from generators.cases.script import NOTHING, STD, STOP
from generators.common import Value, ram
from generators.isa.syntax import raw
from generators.machine.tile.block import Block, Local, bind
from generators.machine.tile.data import Tile
from generators.tile.values import sample

from .points import Cases, Points
from .script import Script, outside_a_header

point = Points("B.DIM")
LOAD, HINT = "BSTART.TLOAD U8", "B.HINT {BR.likely, TEMP.hot, 64}"
SHAPE = replace(sample("U8", 2, 3), columns=4)
SHAPE_VALUES = (3, 2, 4)
ONE_OF_EACH = {
    "B.CATR": "B.CATR {atomic}", "B.DATR": "B.DATR {NORM, S8, Zero, EQ, Default, 0, 0}",
    "B.FPATR": "B.FPATR 0, 0, 0, 0, 0, 0, 0, 0, 0", "B.HINT": HINT,
    **{f"B.DIM to LB{number}": f"B.DIM zero, 1, ->LB{number}" for number in range(3)},
    "C.B.DIMI": "C.B.DIMI 1, ->LB0", "B.IOR": "B.IOR a0", "B.IOS": "B.IOS S1, mask=1111",
    "B.IOT": "B.IOT T#1, mask=1111, last"}


def loading(script: Script, tile: Tile) -> Block:
    """A TLOAD of the tile that has no dimensions yet."""
    address = script.place(tile.memory_bits, tile.in_memory())
    return Block("TLOAD", tile.type, bindings=bind([], [(script.hand(), tile.capacity)]),
                 registers=script.pointer(address, tile))


def shaped(commands: Sequence[str], tile: Tile = SHAPE, **registers: Value) -> Script:
    """The commands give a TLOAD the tile's shape, which a TSTORE then shows."""
    script = Script(**registers)
    script.commit(loading(script, tile), commands).holds("T#1", tile)
    return script.peek({"tile@0": {"columns": tile.physical_columns}})


def with_dimension(number: int, command: str, **registers: Value) -> Script:
    return shaped([command if place == number else f"B.DIM zero, {value}, ->LB{place}"
                   for place, value in enumerate(SHAPE_VALUES)], SHAPE, **registers)


def counts_nothing(command: str, **registers: Value) -> Script:
    """The command writes zero to LB0, which TPREFETCH refuses although it needs no LB0."""
    return Script(**registers).do("BSTART.TPREFETCH U8", command).trap(STOP, LEGALITY)


def misplaced(commands: Sequence[str], absent: str) -> Cases:
    for command in commands:
        for place, script in outside_a_header(LOAD).items():
            yield script.trap(command, CONTROL).peek({absent: 0}).case(f"{command} {place}")


def written_twice(first: str, second: str) -> Cases:
    """`first` and `second` are commands that lack their value and their LB."""
    for number, value in enumerate(SHAPE_VALUES):
        for kept in (value, 0):
            script = Script().do(LOAD, first.format(kept, number))
            script.trap(second.format(8, number), CONTROL).peek({f"dim.value@{number}": kept})
            yield script.case(f"{second.format(8, number)} after {first.format(kept, number)}")


LONG, SHORT = "B.DIM zero, {}, ->LB{}", "C.B.DIMI {}, ->LB{}"
point.add("B-DIM-PLACEMENT-001", "fault", "B.DIM stands only in a header.",
          misplaced([LONG.format(1, number) for number in range(3)], "dim.present@0"))
point.add("C-B-DIMI-PLACE-001", "fault", "C.B.DIMI stands only in a header.",
          misplaced([SHORT.format(1, number) for number in range(3)], "dim.present@0"), "C.B.DIMI")


@point("C-B-DIMI-DUP-001", "fault", "C.B.DIMI and B.DIM together write each LB once.", "C.B.DIMI")
def c_b_dimi_dup() -> Cases:
    yield from written_twice(SHORT, SHORT)
    yield from written_twice(SHORT, LONG)
    yield from written_twice(LONG, SHORT)


point.add("B-HINT-PLACEMENT-001", "fault", "An ordinary B.HINT stands only in a header.",
          misplaced([HINT], "hint.present"), "B.HINT")


@point("B-DIM-DECODE-001", "decode-positive",
       "Each word of B.DIM adds its register and its split immediate into its own LB.")
def dimension_words() -> Cases:
    for number, value in enumerate(SHAPE_VALUES):
        for immediate in (0, 0xAAAA, 0x15555, 0x1FFFF):
            word = raw(f"B.DIM/{number}", 21, immediate)
            yield with_dimension(number, word, x1=value - immediate).case(word)


@point("B-DIM-DUPLICATE-001", "fault", "A header writes each LB once, and keeps the first value.")
def duplicate_dimensions() -> Cases:
    yield from written_twice(LONG, LONG)
    script = Script().handled()
    tile = sample("U8", 1, 2)
    start, *rest = loading(script, tile).header()
    script.do(start, LONG.format(2, 0)).trap(LONG.format(1, 0), CONTROL).do(*rest, STOP)
    yield script.holds("T#1", tile).bounded(SELF_TRAP).case("the block goes on with the first")


@point("B-DIM-GPR-BOUNDARY-001", "boundary", "B.DIM reads R0 to R23, and no queue entry.")
def dimension_registers() -> Cases:
    for register in ("sp", "ra", "s8", "x3"):
        yield with_dimension(0, f"B.DIM {register}, 1, ->LB0", **{register: 2}).case(register)
    for number, selector in product(range(3), range(24, 32)):
        script = Script().do("addi zero, 1, ->t", "addi zero, 1, ->u", LOAD)
        yield script.trap(raw(f"B.DIM/{number}", selector, 1), ILLEGAL).case(
            f"selector {selector} to LB{number}")
    yield Script().trap(raw("B.DIM/0", 24), ILLEGAL).case("the selector comes before placement")


@point("B-DIM-LOW16-001", "boundary", "B.DIM keeps the low 16 bits of its sum.")
def dimension_sums() -> Cases:
    for number, value in enumerate(SHAPE_VALUES):
        for base, immediate in ((0xFFFF, value + 1), (1 << 63 | 1 << 16, value), (value, 0x10000)):
            yield with_dimension(number, f"B.DIM x1, {immediate}, ->LB{number}", x1=base).case(
                f"{base:#x} + {immediate} to LB{number}")
    script = Script(x1=0x8000)
    start, *rest = loading(script, SHAPE).header()
    script.do(start, "B.DIM x1, 1, ->LB0", *rest).trap(STOP, ALLOCATION)
    yield script.peek({"dim.value@0": 0x8001}).case("bit 15 is kept")
    yield counts_nothing("B.DIM x1, 1, ->LB0", x1=0xFFFF).case("0xffff + 1 is zero")
    yield shaped(["B.DIM x1, 1, ->LB0"], sample("U8", 1, 1), x1=0xFFFF).case(
        "TLOAD takes that zero as one column")


@point("C-B-DIMI-DECODE-001", "decode-positive",
       "The word of C.B.DIMI gives a value and the LB that takes it.", "C.B.DIMI")
def short_words() -> Cases:
    for number, value in enumerate(SHAPE_VALUES):
        yield with_dimension(number, raw("C.B.DIMI", value, number)).case(f"LB{number}")


@point("C-B-DIMI-VALUES-001", "boundary", "C.B.DIMI zero-extends its eight bits into one LB.",
       "C.B.DIMI")
def short_values() -> Cases:
    for value in (1, 128, 255):
        yield shaped([SHORT.format(value, 0), LONG.format(256, 2)],
                     replace(sample("U8", 1, value), columns=256)).case(f"{value} columns")
        yield shaped([SHORT.format(value, 1)], sample("U8", value, 1)).case(f"{value} rows")
    yield shaped([SHORT.format(128, 2), SHORT.format(3, 0)],
                 replace(sample("U8", 1, 3), columns=128)).case("128 physical columns")
    yield counts_nothing(SHORT.format(0, 0)).case("zero is a value, not an omission")


@point("C-B-DIMI-RSVD-001", "fault", "C.B.DIMI has no LB3, wherever it stands.", "C.B.DIMI")
def short_reserved() -> Cases:
    for value in (0, 1, 255):
        for place, script in {**outside_a_header(), "in a header": Script().do(LOAD)}.items():
            yield script.trap(raw("C.B.DIMI", value, 3), ILLEGAL).case(f"{value} {place}")


@point("B-HINT-DECODE-001", "decode-positive",
       "One word of B.HINT fills the header's hint, and the other opens a block.", "B.HINT")
def hint_words() -> Cases:
    for word in (raw("B.HINT"), raw("B.HINT", 1, 1, 3, 0xFFF), raw("B.HINT", 1, 0, 1, 0x555)):
        yield Script().do(STD, word).trap(HINT, CONTROL).case(word)
    for word in (raw("B.HINT/TRACE", 0), raw("B.HINT/TRACE", 1)):
        yield Script().do(word, STOP).case(word)


@point("B-HINT-DUPLICATE-001", "fault", "A header takes one B.HINT.", "B.HINT")
def duplicate_hints() -> Cases:
    for first in (HINT, "B.HINT {TEMP.none, 0}"):
        yield Script().do(STD, first).trap(HINT, CONTROL).case(f"after {first}")
    yield Script().do(STD, HINT, "B.CATR {}").trap(HINT, CONTROL).case("with a command between")
    yield Script().do(STD, HINT, STD, HINT, STOP).case("one in each block")


@point("KIT-B-HINT-FIELDS", "execution",
       "Every value of each B.HINT field is a hint: it is latched, and decides no branch.",
       "B.HINT")
def hint_fields() -> Cases:
    for branch, heat, size in zip(("", "BR.likely, ", "BR.unlikely, ") * 4,
                                  ("none", "cool", "warm", "hot") * 3, (0, 1, 0x800, 0xFFF) * 3):
        hint = f"B.HINT {{{branch}TEMP.{heat}, {size}}}"
        start = "BSTART COND, 0x80"
        yield Script().do(start, hint).trap(HINT, CONTROL).case(f"{hint} is latched")
        yield Script().do(start, hint, STOP).case(f"{hint}, not taken")
        yield Script().do(start, hint, "setc.eq zero, zero").jump(STOP, 0x1080).case(
            f"{hint}, taken")


@point("B-HINT-TRACE-LIFECYCLE-001", "state-transition",
       "B.HINT TRACE commits the open block, and opens an empty one that BSTOP ends.", "B.HINT")
def traces() -> Cases:
    for trace in ("B.HINT TRACE.begin", "B.HINT TRACE.end"):
        script = Script().do(trace, "lsrget 0, ->a0", "lsrget 2, ->a1", STOP)
        yield script.want(a0=ram(0x1000), a1=0x80).trap(STOP, CONTROL).case(
            f"{trace} opens a block")
        yield Script().do(trace).trap(HINT, CONTROL).case(f"{trace} is that block's hint")
        yield Script().do(STD, HINT, NOTHING, trace, "B.CATR {}", STOP).case(f"{trace} in a body")
        yield Script().do(STD, "B.CATR {dr}").trap(trace, CONTROL).case(
            f"{trace} after a block that cannot commit")
        script = Script()
        store = Block("TSTORE", "U8", bindings=[Local([script.load(SHAPE)])],
                      registers=script.output(SHAPE))
        yield script.do(*store.header(), trace).case(f"{trace} commits a store")


@point("BSTOP-CLEAR-001", "state-transition", "A commit empties every part of the header.", STOP)
def cleared() -> Cases:
    for name, command in ONE_OF_EACH.items():
        opening = ["BSTART.TMATMUL S8", "B.IOT mask=0000, last, ->T<1>"] if name == "B.FPATR" else [
            STD]
        script = Script().do(*opening, command, STOP).copies()
        yield script.do(*opening, command, STOP).case(f"{name} does not reach the next block")
    script = Script().do("BSTART.TLOAD U8", "B.IOT mask=0000, last, ->T<1>", STOP,
                         "BSTART.TLOAD U8")
    yield script.trap(STOP, CONTROL).case("nor does a binding that selects no PE")


@point("CMD-HEADER-001", "execution",
       "Every header command is latched, so that a second one of its kind traps.")
def latched() -> Cases:
    for name, command in ONE_OF_EACH.items():
        yield Script().do("BSTART.TMATMUL S8", command).trap(command, CONTROL).case(name)


@point("TESTBUNDLECONFIGURATIONSTATE-STATE-TRANSITION-001", "state-transition",
       "A header keeps its dimensions, scalar bindings and tile bindings until the commit.")
def configuration() -> Cases:
    tile = sample("U8", 40, 1)
    yield shaped(["B.DIM x1, 7, ->LB1"], tile, x1=33).case("a register plus an immediate")
    script = Script(x1=33)
    start, *rest = loading(script, tile).header()
    script.do(start, "B.DIM x1, 7, ->LB1", *rest, "addi zero, 1, ->x1", STOP)
    yield script.holds("T#1", tile).case("the body cannot change a dimension")
