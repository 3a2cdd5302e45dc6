"""Tiles that are longer or taller than a datapath, a burst or a buffer is likely to be."""

from collections.abc import Iterator
from dataclasses import replace

from generators.cases.script import COMPUTED
from generators.common import Case, Vector, ram
from generators.machine.tile.block import NO_DIMENSIONS, Block, bind
from generators.machine.tile.data import row_bytes

from .loop import FIRST, SPACE, STEP, program, vector
from .tile_extremes import filled, hashed
from .tile_text import Tiles, shared_number, text

PAGE = 0x1000


def over_data(name: str, blocks: str, stride: int, result_stride: int = 0, pages: int = 1) -> Case:
    """The blocks read at s2 and a3, and write at s3, over data of which the rest must stay."""
    size = pages * PAGE
    return program(name, f"{filled(2 * size)}; {blocks}; {hashed()}", {
        "a0": FIRST, "a2": STEP, "a1": stride, "a5": result_stride or stride, "s2": ram(SPACE),
        "a3": ram(SPACE + 0x48), "s3": ram(SPACE + size), "s6": size}, {"a4": COMPUTED}, False)


def _stride(tiles: Tiles) -> int:
    return row_bytes(tiles.type, tiles.width) + 8 & -8


def transfers() -> Iterator[Case]:
    for data_type, height, width in (
            ("U4X2", 3, 2051), ("U4X2", 1, 4102), ("S4X2", 70, 5), ("E2M1X2", 9, 1),
            ("U8", 3, 1027), ("U8", 1, 3073), ("U16", 3, 515), ("U32", 3, 259), ("U64", 3, 131)):
        tiles, name = Tiles(data_type, height, width), f"{height} by {width} of {data_type}"
        yield over_data(name, tiles("TLOAD s2 a1 ->T", "TSTORE T#1 s3 a1"), _stride(tiles))
    for data_type, width in (("U4X2", 4096), ("U16", 1024)):
        tiles, number = Tiles(data_type, 1, width), shared_number(data_type)
        yield over_data(f"a Shared row of {width} of {data_type}", "; ".join((
            tiles.shared("TLOAD s2 a1", number), tiles.shared("TSTORE s3 a1", number))), 0)


def elements() -> Iterator[Case]:
    for data_type, line in (
            ("U8", "TSUB T#1 U#1"), ("S16", "TMAX T#1 U#1"), ("U32", "TXOR T#1 U#1"),
            ("S16", "TMULS T#1 a2"), ("S8", "TNOT T#1"), ("FP16", "TFMA T#1 U#1 T#1"),
            ("BF16", "TMUL T#1 U#1"), ("FP32", "TADD T#1 U#1"), ("FP16", "TDIV T#1 U#1"),
            ("FP32", "TSQRT T#1")):
        for height, width in ((3, 301), (19, 32)):
            tiles = Tiles(data_type, height, width)
            yield over_data(f"{line.split()[0]} of {height} by {width} of {data_type}", tiles(
                "TLOAD s2 a1 ->T", "TLOAD a3 a1 ->U", f"{line} ->M", "TSTORE M#1 s3 a1"),
                _stride(tiles))


def lines() -> Iterator[Case]:
    for kernel, data_type in (("SUM", "U8"), ("MAX", "FP16"), ("MIN", "S32"), ("ARGMAX", "S16"),
                              ("ARGMIN", "U8")):
        for axis, height, width in (("ROW", 67, 11), ("ROW", 3, 301), ("COL", 3, 301),
                                    ("COL", 259, 2)):
            tiles = Tiles(data_type, height, width)
            result = replace(tiles, type="U32" if kernel in ("ARGMAX", "ARGMIN") else data_type)
            yield over_data(f"T{axis}{kernel} of {height} by {width}", "; ".join((
                tiles("TLOAD s2 a1 ->T", f"T{axis}{kernel} T#1 ->U"),
                result("TSTORE U#1 s3 a5"))), _stride(tiles), 4, 2)


def longest_merge() -> Case:
    """With one PE, as for the other largest tiles."""
    half = Tiles("FP16", 1, 16384, mask="1000")
    merge = Block("TMRGSORT", "FP16", NO_DIMENSIONS,
                  bind(["T#1", "U#1"], [("M", 2 * half.capacity)], half.mask))
    return program("TMRGSORT into 32,768 columns", "; ".join((
        half("TEXPANDS a0 ->T", "TEXPANDS a1 ->U"), text(merge), half("TSTORE M#1 s2"), hashed())),
        {"a0": 0x4400, "a1": 0x3C00, "a2": STEP, "s2": ram(SPACE), "s3": ram(SPACE + 0x7FC0),
         "s6": 0x80}, {"a4": COMPUTED}, False)


def vectors() -> Iterator[Vector]:
    yield vector("scale", "LONG ROWS", "A transfer moves each element of a long row, and leaves "
                 "what lies between the rows.", transfers())
    yield vector("scale", "MANY ELEMENTS", "An operation reaches each element of a tile that takes "
                 "many beats.", elements())
    yield vector("scale", "MANY LINES", "A reduction takes each element of many lines, and of long "
                 "ones.", lines())
    yield vector("scale", "LONGEST MERGE", "A merge may fill the widest tile.", [longest_merge()])
