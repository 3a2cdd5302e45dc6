"""More tiles than a counter or a ring can hold, and the largest tiles."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import cast

from generators.cases.script import COMPUTED, STD, memory
from generators.common import Case, Vector, expect, ram

from .endurance import LONG, MEDIUM, SHORT, SOME
from .loop import FIRST, SCRATCH, SPACE, STEP, State, program, vector
from .scale import MIB
from .tile_text import Products, Tiles, freeing, scalar, shared_number

# Each takes 1 KiB, so a core that never gets the room back soon has none.
WORD = Tiles("U32", 1, 1, 1024)
CELL = Tiles("U32", 1, 1)


def rounds(name: str, count: int, before: str, body: str, after: str,
           answer: Callable[[int], int]) -> Case:
    """The word at s2 ends as `answer` of the rounds. The machine is too slow to run them all, so
    it checks two short runs, whose lengths give that of the long one."""
    def case(passes: int) -> Case:
        return program(name, f"""{before}; again: {body}; BSTART.STD COND, <again>
            subi s1, 1, ->s1; setc.ne s1, zero; {after}; {STD}""", {**state, "s1": passes},
                       {memory(32, SCRATCH): COMPUTED}, False)

    state: State = {"s2": ram(SCRATCH), "a0": 3, "a1": ram(SCRATCH + 8), memory(8, SCRATCH + 8): 3}
    short, longer = case(20), case(21)
    assert longer.steps[2] == expect({memory(32, SCRATCH): answer(21)}), name
    length, more = (cast(int, each.steps[1]["instructions"]) for each in (short, longer))
    return replace(short, is_settled=True, steps=[
        {"set": {**state, "s1": count}},
        {**short.steps[1], "instructions": length + (count - 20) * (more - length)},
        expect({memory(32, SCRATCH): answer(count)})])


def many_tiles() -> Iterator[Case]:
    first = f"{CELL('TEXPANDS a0 ->N')}; {CELL('TEXPANDS ->T')}"
    last = CELL("TSTORE T#1 s2")
    for count in (SHORT, MEDIUM, LONG):
        yield freeing(rounds(f"{count} results to T", count // 20, first,
                             f".rept 20; {CELL('TADD T#1 N#1 ->T')}; .endr", last,
                             lambda passes: 60 * passes))
    cube = Products("U8", "U32", 1, 1, 1)
    factors = f"{cube.load_left('a1 ->U')}; {cube.load_right('a1 ->M')}"
    for count in (SHORT, SOME):
        yield freeing(rounds(f"{count} loads and stores", count, "", WORD(
            "TLOAD s2 ->U", "TADDS U#1 a0 ->M", "TSTORE M#1 s2"), "",
            lambda passes: 3 * passes))
        yield freeing(rounds(f"{count} products", count // 10,
                             f"{factors}; {cube.move_sums('TLOAD s2 ->N')}",
                             f".rept 10; {cube('TMATMUL_ACC N#1 U#1 M#1 ->N')}; .endr",
                             cube.move_sums("TSTORE N#1 s2"), lambda passes: 90 * passes))
        number = shared_number(str(count))
        yield rounds(f"{count} writes to a Shared tile", count, "", "; ".join((
            scalar("lwui [s2, 0], ->t", "add t#1, a0, ->t", "swi t#1, [a1, 0]"),
            CELL.shared("TLOAD a1", number), CELL.shared("TSTORE s2", number))), "",
            lambda passes: 3 * passes)


def filled(count: int) -> str:
    """Gives so many bytes at s2 values that do not repeat."""
    stores = "; ".join(f"madd a0, a2, a2, ->a0; sdi a0, [s4, {8 * place}]"
                       for place in range(32))
    return f"""{scalar("addi s2, 0, ->s4", f"lui {count >> 12}, ->t", "add s2, t#1, ->s5")}
        fill: BSTART.STD COND, <fill>; {stores}; addi s4, 256, ->s4; setc.ltu s4, s5"""


def hashed() -> str:
    """Leaves in a4 a hash of the s6 bytes at s3."""
    loads = "; ".join(f"ldi [s3, {8 * place}], ->t; madd a4, a2, t#1, ->a4"
                      for place in range(32))
    return f"""{scalar("add s3, s6, ->s5")}
        hash: BSTART.STD COND, <hash>; {loads}; addi s3, 256, ->s3; setc.ltu s3, s5; {STD}"""


def large(name: str, blocks: str, size: int, written: int, strides: tuple[int, int]) -> Case:
    return program(name, f"{filled(size)}; {blocks}; {hashed()}", {
        "a0": FIRST, "a2": STEP, "a1": strides[0], "a3": strides[1], "s2": ram(SPACE),
        "s3": ram(SPACE + 0x20000), "s6": written}, {"a4": COMPUTED}, False)


def large_tiles() -> Iterator[Case]:
    """With one PE, since a bounded tile file holds only one such tile for all four."""
    size = 1 << 16
    for data_type, height, width, line, written, strides in (
            ("U32", 128, 128, "TTRANS T#1", size, (512, 512)),
            ("U16", 1, 32768, "TMUL T#1 T#1", size, (0, 0)),
            ("U16", 32768, 1, "TADDS T#1 a2", size, (2, 2)),
            ("U32", 64, 256, "TROWSUM T#1", 256, (1024, 4)),
            ("U32", 256, 64, "TCOLSUM T#1", 256, (256, 0))):
        tiles = Tiles(data_type, height, width, mask="1000")
        yield large(f"{line.split()[0]} of {height} by {width}",
                    tiles("TLOAD s2 a1 ->T", f"{line} ->U", "TSTORE U#1 s3 a3"), size, written,
                    strides)
    cube = Products("S8", "S32", 32, 32, 128)
    yield large("a product of 32 by 128 by 32", "; ".join((
        cube.load_left("s2 a1 ->U"), cube.load_right("s2 a1 ->M"), cube("TMATMUL U#1 M#1 ->N"),
        cube.move_sums("TSTORE N#1 s3 a3"))), 0x4000, 0x1000, (128, 128))


def wide_strides() -> Iterator[Case]:
    for stride, height in ((0x1008, 64), (0x10000, 11), (-0x10008, 11), (MIB + 0x40, 32)):
        tiles = Tiles("U64", height, 1)
        base = (MIB if stride >= MIB else SPACE + 0x8000) - min(stride, 0) * height
        yield program(f"{height} rows, {stride:#x} apart", f"""
            fill: BSTART.STD COND, <fill>; madd a0, a2, a2, ->a0; sdi a0, [s4, 0]; add s4, a1, ->s4
            subi s1, 1, ->s1; setc.ne s1, zero
            {tiles("TLOAD s2 a1 ->T", "TSTORE T#1 s3 a1")}
            hash: BSTART.STD COND, <hash>; ldi [s3, 0], ->t; madd a4, a2, t#1, ->a4
            add s3, a1, ->s3; setc.ne s3, s5; {STD}""", {
                "a0": FIRST, "a1": stride, "a2": STEP, "s1": height, "s2": ram(base),
                "s4": ram(base), "s3": ram(base + 8), "s5": ram(base + 8 + stride * height)},
            {"a4": COMPUTED}, False)


def vectors() -> Iterator[Vector]:
    yield vector("endurance", "MANY TILES", "A core runs any number of tile blocks.", many_tiles())
    yield vector("scale", "LARGE TILES", "Every element of the largest tiles counts.",
                 large_tiles())
    yield vector("scale", "TILE STRIDES", "The rows of a tile may lie all over RAM.",
                 wide_strides())
