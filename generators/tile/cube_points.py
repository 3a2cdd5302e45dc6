"""Transfers between memory and tiles in a CUBE layout."""

from collections.abc import Iterator
from dataclasses import replace

from generators.cases.reasons import ALLOCATION, MISALIGNED
from generators.common import Case, Vector
from generators.machine.tile.block import Attributes, bind, dimensions_of, layout_change
from generators.machine.tile.data import BITS, Tile, cube_cell
from generators.machine.tile.lanes import pad_value
from generators.machine.tile.type_sets import ALL

from .builder import Program
from .call import Call, Pointer, Stage, refused, succeeds
from .operations import example
from .points import own, point
from .transfer import load, store
from .values import BOUNDARIES, Shape, operand

CUBE_LAYOUTS = ("CUBE_M16", "CUBE_M32", "CUBE_N8")


def cube(data_type: str, layout: str, height: int, width: int) -> Tile:
    return replace(operand(data_type, Shape(height, width)), layout=layout)


def cube_load(given: Tile, pad: str = "Zero") -> Call:
    return replace(load(given),
                   attributes=Attributes(layout_change("RowMajor", given.layout), "DTYPE_NONE",
                                         pad))


def cube_store(given: Tile, pad: str = "Zero") -> Call:
    return replace(store(given), dimensions=dimensions_of(given),
                   attributes=Attributes(layout_change(given.layout, "RowMajor"), "DTYPE_NONE",
                                         pad))


def _cells() -> Iterator[Case]:
    for layout in CUBE_LAYOUTS:
        for data_type in ("FP32", "FP16", "U8", "U4X2"):
            height, width = cube_cell(layout, data_type)
            name = f"{layout} {data_type}"
            for side, fits, past in (("row", (height, 1), (height + 1, 1)),
                                     ("column", (1, width), (1, width + 1))):
                yield succeeds(f"{name}, to the last {side}",
                               cube_load(cube(data_type, layout, *fits)))
                yield refused(f"{name}, one {side} more",
                              cube_load(cube(data_type, layout, *past)).with_size(128), ALLOCATION)


def _unsuited_types() -> Iterator[Case]:
    for data_type in ("HiF4X2", "FP64", "S64", "U64"):
        yield refused(data_type, replace(cube_load(cube("FP32", "CUBE_N8", 1, 2)), type=data_type))


def _cube_headers(call: Call) -> Iterator[Case]:
    given = call.attributes
    assert given
    other_way = "M162ND" if call.results else "ND2M16"
    for wrong in (replace(given, type="S16"), replace(given, compare="NE"),
                  replace(given, rounding="RNE"), replace(given, saturate=1),
                  replace(given, canonicalize=1), replace(given, layout=other_way)):
        yield refused(str(wrong), replace(call, attributes=wrong))
    yield refused("a GPR too many", replace(call, scalars=[*call.scalars, "sp"]))
    yield refused("an operand too many",
                  replace(call, stream=lambda tiles, hands, mask: bind(["T#1"], [("N", 128)])))
    yield refused("misaligned", replace(call, scalars=[Pointer(), 9]), MISALIGNED, 9)
    if call.results:
        for name in ("TMOV", "TPREFETCH", "MGATHER", "GMOV"):
            yield refused(f"on {name}", replace(call, operation=name))
        yield refused("on TADD", replace(example("TADD"), attributes=given))
        yield refused("on TADDS", replace(example("TADDS"), attributes=given),
                      "illegal-instruction")
        return
    for name, varied in (("type", replace(call, type="U16")), ("width", call.with_dimension(0, 2)),
                         ("height", call.with_dimension(1, 1)),
                         ("layout", replace(call, attributes=replace(given, layout="M322ND"))),
                         ("kind", call.with_source(0, Tile("S16", call.first.rows)))):
        yield refused(f"a source of another {name}", varied)
    program = Program()
    program.refuse(Stage(program).block(call, [program.load(call.first, mask="1100")], ""),
                   "tile-legality")
    yield program.case("a source that some PEs lack")


def generate() -> Iterator[Vector]:
    wide, tails = cube("FP16", "CUBE_N8", 13, 19), cube("FP16", "CUBE_N8", 9, 9)
    yield point("TLOAD-CUBE", "e",
                "TLOAD brings strided rows into a CUBE_N8 tile of several cells.",
                succeeds("nine by nine", cube_load(tails)))
    yield point("TSTORE-CUBE-002", "e",
                "TSTORE writes the valid elements of a CUBE tile, and nothing between rows.",
                succeeds("nine by nine", cube_store(tails, "Max"), keeps_sources=True))
    yield point(
        "TLOAD-CUBE-WIDTHS-003", "b", "A CUBE tile holds raw values of each type up to 32 bits.",
        *(succeeds(f"{data_type} in {CUBE_LAYOUTS[place % 3]}",
                   cube_load(replace(operand(data_type, BOUNDARIES),
                                     layout=CUBE_LAYOUTS[place % 3])))
          for place, data_type in enumerate(ALL) if BITS[data_type] < 64 and data_type != "HiF4X2"))
    for name, pads, given, corner in (("TLOAD-CUBE-PAD-004", ("Zero", "Max", "Min"),
                                       cube("FP16", "CUBE_M16", 3, 3), (15, 3)),
                                      ("CUBE-PADDING", ("Max",), tails, (15, 15))):
        yield point(name, "s", "TLOAD pads the rest of each CUBE cell as B.DATR says.",
                    *(succeeds(pad,
                               replace(cube_load(given, pad),
                                       padding=[(*place, pad_value(pad, "FP16"))
                                                for place in (
                                                    (given.height, 0), (0, given.width), corner)]),
                               inner=True)
                      for pad in pads),
                    *(succeeds(f"{pad} is not stored", cube_load(given, pad)) for pad in pads),
                    of="TLOAD")
    yield point("CUBE-CELL-WIDTH", "b",
                "A cell of 128 bytes has fixed rows and columns for each layout and width.",
                *_cells(), *_unsuited_types(), of="TLOAD")
    odd = [wide, cube("FP32", "CUBE_M16", 3, 5), cube("FP16", "CUBE_M32", 13, 19)]
    yield point("CUBE-CELL-TAIL-004", "b",
                "A CUBE tile may have any valid shape, and takes whole cells for it.",
                *(case
                  for given in odd
                  for case in (succeeds(given.layout, cube_load(given)),
                               refused(f"{given.layout} in half the size",
                                       cube_load(given).with_size(given.capacity // 2),
                                       ALLOCATION))),
                of="TLOAD")
    exact = cube_load(cube("FP16", "CUBE_N8", 9, 2))
    yield point("CUBE-CELL-CAPACITY-005", "f",
                "A CUBE tile needs room, dimensions that are not zero, and a type that suits.",
                succeeds("two cells in 256 bytes", exact),
                refused("in 128 bytes", exact.with_size(128), ALLOCATION),
                *(refused(f"LB{place} of {value}", exact.with_dimension(place, value))
                  for place, value in ((0, 0), (1, 0), (0, None), (1, None), (2, 2))),
                *(refused(f"{height} rows in {layout}",
                          cube_load(cube("U8", layout, height, 1)).with_size(1024), ALLOCATION)
                  for layout, height in (("CUBE_M16", 17), ("CUBE_M32", 33))),
                *_unsuited_types(), of="TLOAD")
    program = Program()
    program.load(wide)
    program.expected["tile@0"] = {"layout": "CUBE_N8", "columns": 24, "valid_rows": 13,
                                  "valid_columns": 19}
    yield point("CUBE-ALLOCATE", "s",
                "A new CUBE tile keeps its valid shape, and has whole cells of columns.",
                program.case("13 by 19"), succeeds("its valid shape", cube_load(wide)),
                refused("six cells in 512 bytes", cube_load(wide).with_size(512), ALLOCATION),
                of="TLOAD")
    dense = cube("FP16", "CUBE_M16", 16, 4)
    yield point("CUBE-GENERIC", "f", "Only the CUBE forms take a CUBE tile, even one with no tail.",
                *(refused(name,
                          replace(example(name, "FP16", Shape(16, 4)), sources=[dense] * count))
                  for name, count in (("TADD", 2), ("TMOV", 1), ("TSTORE", 1), ("TCVT", 1))),
                of="TADD TMOV TSTORE TCVT")
    small = cube("S16", "CUBE_M16", 2, 3)
    for name, call in (("TLOAD", cube_load(small)), ("TSTORE", cube_store(small))):
        yield own(f"{name}-CUBE-HEADER", "f",
                  f"The CUBE form of {name} takes one header and no other.", *_cube_headers(call))
