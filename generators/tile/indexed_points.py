"""Gathers from memory, and scatters to it."""

from collections.abc import Iterator
from dataclasses import replace

from generators.cases.reasons import MISALIGNED
from generators.common import Case, Vector
from generators.common.identifiers import dashed
from generators.isa.tile_operations import TILE
from generators.machine.tile.block import Attributes
from generators.machine.tile.data import BITS, Tile, is_signed
from generators.machine.tile.type_sets import ALL, INTEGERS

from .call import Call, Pointer, refused, succeeds
from .points import own, point
from .transfer import indexed
from .values import Shape, operand, tile

INDEXED = ("MGATHER", "MGATHER_MASK", "MGATHER_CAS", "MSCATTER", "MSCATTER_MASK")


def lanes_at(name: str, offsets: str, index_type: str = "S32", enabled: str = "1 1 1") -> Call:
    """Three U32 lanes, from a base at the third of six elements."""
    data = [tile("U32", "11 13 99"), tile("U32", "71 72 73")][
        2 - (TILE[name].scatters + 2 * TILE[name].swaps):]
    return indexed(name, tile("U32", "10 11 12 13 14 15"), 8, tile(index_type, offsets), data,
                   tile("U8", enabled).rows if TILE[name].masked else None,
                   "Max" if name == "MGATHER_MASK" else None)


def misaligned_lanes(name: str) -> Iterator[Case]:
    for place, offsets, at in (("first", "-3 4 8", -3), ("middle", "-4 6 8", 6),
                               ("last", "-4 4 9", 9), ("first of two", "-4 10 5", 10)):
        yield refused(f"{name}, the {place} lane", lanes_at(name, offsets), MISALIGNED, 8 + at)


def _index_type(name: str, index_type: str) -> Case:
    """The top bit of an unsigned index is set, and the base makes up for it."""
    bits = BITS[index_type]
    if is_signed(index_type):
        call = lanes_at(name, "-4 4 -8", index_type)
    else:
        top = 1 << bits - 1 if bits < 64 else 1 << 40
        call = lanes_at(name, "-4 4 0")
        place = int(TILE[name].scatters)
        call = replace(call.with_source(place, Tile(index_type, [[top - 4, top + 4, top]])),
                       scalars=[Pointer(8 - top)])
    return succeeds(f"{index_type} indices", call)


def generate() -> Iterator[Vector]:
    table, two = tile("U8", "10 11 12 13 14"), tile("U32", "3 0", columns=4)
    yield point("MGATHER-BYTES", "e",
                "MGATHER adds each index to the base as bytes, and pads the rest.",
                succeeds("U8",
                         replace(indexed("MGATHER", table, 0, two, pad="Max"),
                                 padding=[(1, 0, 255), (0, 2, 255)])),
                succeeds("U32", lanes_at("MGATHER", "4 -8 4")))
    yield point("MSCATTER-BYTES", "e",
                "MSCATTER adds each index to the base as bytes, and keeps its sources.",
                succeeds("U8", indexed("MSCATTER", table, 0, two, [tile("U8", "71 72")]),
                         keeps_sources=True),
                succeeds("U32", lanes_at("MSCATTER", "4 -8 12")))
    yield point("MGATHER-CAS-RMW", "a",
                "MGATHER_CAS gives each old value, and replaces those that match.",
                succeeds("two match and one does not", lanes_at("MGATHER_CAS", "-4 4 8"),
                         keeps_sources=True),
                succeeds("bits decide, not numbers",
                         indexed("MGATHER_CAS", tile("FP32", "0 nan"), 0, tile("U32", "0 4"),
                                 [tile("FP32", "-0 nan"), tile("FP32", "1 2")])))
    for name, says in (("MGATHER_MASK", "pads a lane that is off"),
                       ("MSCATTER_MASK", "leaves memory alone for a lane that is off")):
        yield point(f"{dashed(name)}-LANES", "e",
                    f"{name} {says}, and never looks at its address.",
                    *(succeeds(f"lanes {enabled}", lanes_at(name, offsets, enabled=enabled))
                      for offsets, enabled in (("-4 4 8", "1 0 1"), ("-4 1 0x7fffffff", "1 0 0"),
                                               ("1 2 3", "0 0 0"))))
    yield own("MGATHER-MASK-PAD", "e", "A lane that is off shows the pad value of each type.",
              *(succeeds(f"{pad} of {data_type}",
                         indexed("MGATHER_MASK", operand(data_type, Shape(1, 1)), 0,
                                 tile("S32", "0 0"), (), [[0, 1]], pad))
                for pad in ("Max", "Min") for data_type in ALL
                if data_type in INTEGERS or BITS[data_type] > 8 or data_type in ("E4M3", "E5M2")))
    for name in INDEXED:
        call = lanes_at(name, "-4 4 8")
        yield own(f"{dashed(name)}-ADDRESSES", "f",
                  f"{name} extends an index by its own sign, and "
                  "faults on the first misaligned lane with no effect.",
                  *(_index_type(name, index_type) for index_type in (*INTEGERS, "S4X2", "U4X2")),
                  *misaligned_lanes(name), refused("no B.IOR", replace(call, scalars=[])),
                  refused("a stray field comes before an address",
                          replace(lanes_at(name, "1 4 8"), attributes=Attributes(saturate=1))))
    yield own("MSCATTER-DUPLICATES", "e", "Of two lanes with one address, either may win.",
              *(succeeds(name,
                         replace(lanes_at(name, "4 0 4"),
                                 table_after=[10, 11, 72, {"any": [71, 73]}, 14, 15]))
                for name in ("MSCATTER", "MSCATTER_MASK")),
              of="MSCATTER MSCATTER_MASK")
