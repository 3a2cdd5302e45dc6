"""Refusals in which one check alone stands between the block and a result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from generators.cases.reasons import LEGALITY
from generators.common import Case, Vector
from generators.machine.tile.block import Attributes, Block, Local, Shared, bind
from generators.machine.tile.data import Tile

from .builder import Program
from .call import Call, Destinations, Predicate, Stage, Undefined, refused
from .conversion import conversion
from .matrix import sized
from .operations import example
from .points import own
from .rearrange import fill_padding, histogram, transpose
from .values import Shape, tile

ONE_COLUMN = Shape(2, 1)
LANES = "MGATHER MSCATTER TPARTADD TPARTMAX"


def _masks_differ() -> Iterator[Case]:
    """B.IOS comes first, and the B.IOT after it selects fewer PEs."""
    program, square = Program(), tile("S8", "1 2; 3 4")
    source = program.load(square)
    program.refuse(Block("TMOV.L2S.INSERT", "S8",
                         bindings=[Shared(1, 128), *bind([source], mask="1000")]), LEGALITY)
    yield program.case("TMOV")
    program, call = Program(), example("TMATMUL", "S8", Shape(2, 2))
    program.load_shared(tile("S8", "1 2"), 1)
    yield refused("TMATMUL", replace(
        call, sources=call.sources[:1],
        stream=lambda tiles, hands, _: [Shared(1), *bind(tiles, hands, "1000")]), program=program)


def _shared_of_another_size() -> Case:
    program = Program()
    source = program.load(tile("S8", "1 2; 3 4"))
    program.refuse(Block("TMOV.L2S.INSERT", "S8", bindings=[Shared(1, 256), *bind([source])]),
                   LEGALITY)
    return program.case("256 bytes for 128")


def _surplus_shared_factor() -> Case:
    call = sized("TMATMUL", ("S8", "S8"), 2, 2, 2, "both").call()
    return refused("three for two", replace(call, sources=[*call.sources, call.sources[1]]))


def _undefined_of_another_type() -> Iterator[Case]:
    offsets = Undefined(tile("S32", "0"))
    yield refused("MGATHER", example("MGATHER", "U8", Shape(1, 1)).with_source(0, offsets))
    yield refused("TGATHER", example("TGATHER", "U8", Shape(1, 1)).with_source(1, offsets))


def _three_bindings(tiles: Sequence[str], hands: Destinations, mask: str) -> list[Local]:
    return [Local(tiles[:2], last=False), Local(tiles[2:], last=False), *bind([], hands, mask)]


def _taller_than_its_mask(operation: str) -> Case:
    """The chosen tile and the result agree with each other, and have twice the mask's rows."""
    call = example(operation)
    chosen = call.sources[1]
    assert isinstance(chosen, Tile)
    return refused(operation, call.with_source(1, replace(chosen, size=256)).with_size(256))


def _filter_ends_in_padding() -> Case:
    stage, source = Stage(), tile("U32", "1 2")
    short, = stage.perform(fill_padding(tile("U8", "0"), 2, 1, 0))
    call = histogram(source, tile("U8", "0; 0; 0"), 0)
    stage.program.refuse(stage.block(call, [stage.local(source), short], "N"), LEGALITY)
    return stage.program.case("two valid rows where three are needed")


def _lane_layouts() -> Iterator[Case]:
    """The third hand holds the predicate, which is made from the row-major source."""
    flat = tile("U32", "0 4; 8 12")
    for name, operation, layout in (("offsets unlike the data", "MSCATTER_MASK", None),
                                    ("a mask unlike the offsets", "MGATHER_MASK", "ND2DN")):
        stage = Stage()
        mask = stage.local(Predicate(flat, 4))
        offsets = stage.program.convert(stage.local(flat), flat, "ND2DN")
        call = replace(example(operation, "U32", Shape(2, 2)),
                       attributes=Attributes(layout) if layout else None)
        sources = [offsets, mask] if layout else [stage.local(flat), offsets, mask]
        stage.program.refuse(stage.block(call, sources, "N"), LEGALITY)
        yield stage.program.case(name)


def _misplaced_cube_layouts() -> Iterator[Case]:
    store = example("TSTORE")
    yield refused("TSTORE into a CUBE layout", replace(
        store, dimensions=(3, 2, None), attributes=Attributes("ND2M16", "DTYPE_NONE")))
    for operation in ("TPREFETCH", "MGATHER", "MSCATTER", "MGATHER_CAS", "GMOV"):
        yield refused(operation, replace(example(operation),
                                         attributes=Attributes("ND2M16", "DTYPE_NONE")))


def generate() -> Iterator[Vector]:
    yield own("MASKS-DIFFER", "f", "A B.IOT must select the PEs of the B.IOS before it.",
              *_masks_differ(), of="TMOV TMATMUL")
    yield own("TMOV-SHARED-CAPACITY", "f", "A Shared destination has the capacity of its source.",
              _shared_of_another_size())
    yield own("TMATMUL-SURPLUS-SHARED", "f", "Two factors without scales take two B.IOS at most.",
              _surplus_shared_factor())
    yield own("UNDEFINED-INDICES", "f", "Indices must be defined, whatever the type of the data.",
              *_undefined_of_another_type(), of="MGATHER TGATHER")
    yield own("THREE-BINDINGS", "f", "Three sources and a result take two B.IOT, and not three.",
              *(refused(name, replace(example(name), stream=_three_bindings))
                for name in ("TFMA", "TSEL", "MGATHER_CAS")), of="TFMA TSEL MGATHER_CAS")
    yield own("ONE-COLUMN-LB0", "f", "LB0 is needed even where the sources have one column.",
              *(refused(name, example(name, None, ONE_COLUMN).with_dimension(0, None))
                for name in LANES.split()), of=LANES)
    yield own("TWO-ROWS-LB1", "f", "Without LB1 there is one row, whatever the sources have.",
              *(refused(name, example(name).with_dimension(1, None)) for name in LANES.split()),
              of=LANES)
    yield own("MASK-ROWS", "f", "A predicate has the physical rows of the tiles that it selects.",
              *map(_taller_than_its_mask, ("TSEL", "TSELS")), of="TSEL TSELS")
    yield own("THISTOGRAM-FILTER-PADDING", "f", "A filter's padding is no prefix, even if defined.",
              _filter_ends_in_padding())
    yield own("LANE-LAYOUTS", "f", "The tiles of a masked gather or scatter share one layout.",
              *_lane_layouts(), of="MGATHER_MASK MSCATTER_MASK")
    yield own("MISPLACED-CUBE-LAYOUT", "f", "Only TLOAD converts to a CUBE layout.",
              *_misplaced_cube_layouts(), of="TSTORE TPREFETCH MGATHER MSCATTER MGATHER_CAS GMOV")

    wide = tile("FP64", "1 2; 3 4")
    yield own("TTRANS-UNDEFINED-LAYOUT", "f", "A change of layout excuses no undefined source.",
              refused("ND2DN", replace(transpose(wide), sources=[Undefined(wide)],
                                       attributes=Attributes("ND2DN"))))
    yield own("TEXTRACT-TOO-LARGE", "f", "A window larger than its source fits at no offset.",
              *(refused(f"{height} by {width}", Call("TEXTRACT", "FP64", [wide], [wide],
                                                     (width, height, 4)))
                for height, width in ((3, 1), (1, 3))))
    yield own("TCVT-PART-FRACTAL", "f", "A ZN or NZ tile is whole fractals.",
              *(refused(f"{name}, {columns} columns in {size} bytes", conversion(
                  tile("U32", "1 2", columns, size), Attributes(f"ND2{name}", "U32"), name))
                for name in ("ZN", "NZ") for columns, size in ((2, 128), (8, 256))))
    yield own("THISTOGRAM-START-TYPE", "f", "BSTART names U16 or U32, whatever the source is.",
              refused("S32 over a U32 source", replace(example("THISTOGRAM", "U32"), type="S32")))
    tall = replace(wide, size=256)
    yield own("TSELS-SOURCE-TYPE", "f", "The source of TSELS has the type of BSTART.",
              refused("FP64 where U32 is named", Call(
                  "TSELS", "U32", [Predicate(tile("U32", "1 0; 0 1")), tall], [tall], (2, 2, None),
                  attributes=Attributes())))
    yield own("GMOV-SOURCE-TYPE", "f", "The source of GMOV has the type of BSTART.",
              refused("FP64 where U32 is named", Call("GMOV", "U32", [wide], [wide],
                                                      attributes=Attributes())))
