"""What the commit of a tile block asks of its header, and what it allocates."""

from dataclasses import replace

from generators.cases.reasons import ALLOCATION, CONTROL, ILLEGAL
from generators.cases.script import NOTHING, STD, STOP
from generators.common import Case, ram
from generators.isa.syntax import raw
from generators.machine.tile.block import Attributes, Block, Local, dimensions_of
from generators.machine.tile.data import Tile
from generators.tile.call import Call, ran, refused, succeeds
from generators.tile.refusals import unterminated
from generators.tile.values import sample

from . import bulk_memory, control, frames, queues
from .points import Cases, Points
from .product import staged, tile_of
from .script import Script

point = Points("BSTART.SFU")
VEC = "BSTART.VEC"


def schema(call: Call) -> Cases:
    """The block itself, and then with the wrong stream."""
    yield succeeds("the whole schema", call)
    yield refused("a spare source", call.with_source(len(call.sources), sample("U8")), CONTROL)
    if call.sources:
        yield refused("a source is missing", replace(call, sources=call.sources[:-1]), CONTROL)
    yield refused("the stream does not end", replace(call, stream=unterminated), CONTROL)


def described(name: str, call: Call) -> Case:
    result = call.results[0]
    return ran(call).peek({"tile@16": {
        "type": result.type, "valid_rows": result.height, "valid_columns": result.width,
        "columns": result.physical_columns}}).case(name)


def on(name: str, sources: list[Tile], *results: Tile, shape: Tile | None = None,
       attributes: Attributes | None = None) -> Call:
    """A legal block, with results that are worked out by hand."""
    first = (sources or results)[0]
    return Call(name, first.type, sources, results, dimensions_of(shape or first),
                attributes=attributes)


GRID = Tile("U32", [[5, 2, 9], [1, 8, 4]])
WIDE = Tile("U8", [[8, 4], [9, 3]])
ADD = on("TADD", [Tile("U32", [[7, 2]]), Tile("U32", [[9, 3]])], Tile("U32", [[16, 5]]))
QUANTIZE = on("TQUANT", [tile_of("FP32", [[3, -4]])], tile_of("S8", [[3, -4]]),
              attributes=Attributes(type="S8"))
IOTA = on("TCI", [], Tile("U16", [[0, 1, 2, 3]]))
TRIANGLE = on("TTRI", [], tile_of("FP16", [[1, 0], [1, 1]]))
ROW_SUM = on("TROWSUM", [GRID], Tile("U32", [[16], [13]]))
PARTIAL = on("TPARTADD", [WIDE, Tile("U8", [[1]])], Tile("U8", [[9, 4], [9, 3]]))
EXPAND = on("TROWEXPAND", [Tile("U8", [[6], [7]])], Tile("U8", [[6, 6], [7, 7]]), shape=WIDE)
DIVIDE = on("TROWEXPANDDIV", [WIDE, Tile("U8", [[2], [3]])], Tile("U8", [[4, 2], [3, 1]]))
SORT = Call("TSORT", "FP32", [tile_of("FP32", [[3, 1, 4, 2]])],
            [tile_of("FP32", [[1, 2, 3, 4]]), Tile("U32", [[1, 3, 0, 2]])])
MERGE = Call("TMRGSORT", "FP32", [tile_of("FP32", [[1, 4]]), tile_of("FP32", [[2, 3]])],
             [tile_of("FP32", [[1, 2, 3, 4]])])
HISTOGRAM = Call("THISTOGRAM", "U16", [Tile("U16", [[0x100, 0x2FF]]), Tile("U8", [[0]])],
                 [Tile("U32", [[0, 1, *[2] * 254]])],
                 attributes=Attributes(type="U32", pad="ByteId1"))


@point("QUANTIZATION-SCHEMA-001", "boundary",
       "TQUANT needs one source, one destination, and that destination's type in B.DATR.")
def quantization_schema() -> Cases:
    yield from schema(QUANTIZE)
    yield refused("no B.DATR", QUANTIZE, attributes=None)
    yield refused("DTYPE_NONE", QUANTIZE, attributes=Attributes(type="DTYPE_NONE"))
    yield refused("S16", QUANTIZE, attributes=Attributes(type="S16"))


@point("TCI-SCHEMA-001", "boundary", "TCI needs one destination of one row.")
def tci_schema() -> Cases:
    yield from schema(IOTA)
    yield succeeds("LB1 is 1", IOTA, dimensions=(4, 1, None))
    yield refused("LB1 is 2", IOTA, dimensions=(4, 2, None))
    yield refused("no LB0", IOTA, dimensions=(None, 1, 4))


point.add("TTRI-SCHEMA-001", "boundary", "TTRI needs one destination, and LB0 within its row.",
          [*schema(TRIANGLE), refused("LB2 is below LB0", TRIANGLE, dimensions=(2, 2, 1)),
           refused("no LB0", TRIANGLE, dimensions=(None, 2, 2))])


@point("TROWSUM-SCHEMA-001", "boundary",
       "TROWSUM needs one source and one destination, and no scalar.")
def trowsum_schema() -> Cases:
    yield from schema(ROW_SUM)
    yield refused("a scalar", ROW_SUM, CONTROL, registers=["a0"])


@point("TPART-SCHEMA-001", "boundary", "A TPART operation needs two sources, and takes no B.DATR.")
def tpart_schema() -> Cases:
    yield from schema(PARTIAL)
    for name in ("TPARTADD", "TPARTMUL", "TPARTMAX", "TPARTMIN"):
        yield refused(f"{name} with an all-zero B.DATR", PARTIAL, operation=name,
                      attributes=Attributes())


point.add("TROWEXPAND-SCHEMA-001", "boundary", "TROWEXPAND needs one source of one column.",
          [*schema(EXPAND), refused("two columns", EXPAND.with_source(0, WIDE))])


@point("TROWEXPANDDIV-ZERO-001", "boundary", "TROWEXPANDDIV refuses an integer divisor of zero.")
def trowexpanddiv_zero() -> Cases:
    yield succeeds("no zero", DIVIDE)
    for row, rows in enumerate(([[0], [3]], [[2], [0]])):
        yield refused(f"a zero in row {row}", DIVIDE.varying(1, rows=rows))


@point("THISTOGRAM-SCHEMA-001", "boundary",
       "THISTOGRAM needs a source, a filter, and U32 in B.DATR.")
def thistogram_schema() -> Cases:
    yield from schema(HISTOGRAM)
    yield refused("no B.DATR", HISTOGRAM, attributes=None)
    yield refused("S32", HISTOGRAM, attributes=Attributes(type="S32", pad="ByteId1"))
    yield refused("a dimension", HISTOGRAM, dimensions=(2, None, None))


@point("SORT-SCHEMA-001", "boundary",
       "TSORT takes a width up to 64 in LB0, and TMRGSORT no dimension.")
def sort_schema() -> Cases:
    for width in (None, 0, 64):
        yield succeeds(f"TSORT with LB0 {width}", SORT, dimensions=(width, None, None))
    for dimensions in ((65, None, None), (4, 1, None), (4, None, 4)):
        yield refused(f"TSORT with {dimensions}", SORT, dimensions=dimensions)
    yield succeeds("TMRGSORT alone", MERGE)
    for given in ((4, None, None), (None, 1, None), (None, None, 4)):
        yield refused(f"TMRGSORT with {given}", MERGE, dimensions=given)


@point("TCOLSUM-DEST-001", "boundary", "TCOLSUM gives one row, with its source's type and columns.")
def tcolsum_dest() -> Cases:
    for columns in (4, 16):
        yield described(f"{columns} physical columns", on(
            "TCOLSUM", [replace(GRID, columns=columns)], Tile("U32", [[6, 10, 13]], columns)))


@point("TROWARGMIN-DEST-001", "boundary",
       "TROWARGMIN gives one column of U32, whatever its source.")
def trowargmin_dest() -> Cases:
    for name in ("S32", "S8", "U16"):
        yield described(name, on("TROWARGMIN", [replace(GRID, type=name)],
                                 Tile("U32", [[1], [0]])))


@point("CMD-LIFECYCLE-001", "execution",
       "Every stop, frame, queue and memory command runs, and the context commands trap.", STOP)
def cmd_lifecycle() -> Cases:
    for stop in control.STOPS:
        yield Script().do(STD, stop).trap(STOP, CONTROL).case(stop)
    for name in frames.MNEMONICS:
        yield frames.Frame(name).case()
    yield queues.Session().manage("i", 2).push(7).pop().case("the queue commands")
    yield bulk_memory.copying(5).do(bulk_memory.COPY).case("MCOPY")
    yield bulk_memory.filling(5).do(bulk_memory.FILL).case("MSET")
    for name in ("ESAVE", "ERCOV", "XB"):
        yield Script().trap(raw(name), ILLEGAL).case(name)


@point("TESTBUNDLETILECOMMITLIFECYCLE-STATE-TRANSITION-001", "state-transition",
       "A tile operation happens at its commit, by a stop or by the next start.", VEC)
def lifecycle() -> Cases:
    for ending in (STOP, "C.BSTOP", STD, NOTHING):
        script = Script()
        script.do(*staged(ADD, script).header(), ending).holds("M#1", ADD.results[0])
        yield script.case(f"by {'the start of the store' if ending == NOTHING else ending}")
    script = Script()
    source, address = script.load(ADD.tile(0)), script.reserve(16)
    script.given({"x2": ram(address), "x3": -1})
    script.do(*Block("TSTORE", "U32", bindings=[Local([source])], registers=["x2"]).header())
    script.do(NOTHING, "lwui [x2, 0], ->x3", STOP, "lwui [x2, 0], ->x2")
    yield script.want(x3=0, x2=7).case("the body runs before the store")


@point("TESTBUNDLETILECOMMITROLLBACK-EXECUTION-001", "execution",
       "An incomplete block does not commit, and an illegal start does not commit the open one.",
       VEC)
def rollback() -> Cases:
    yield refused("no binding", ADD, CONTROL, bindings=[])
    script = Script()
    store = Block("TSTORE", "U32", bindings=[Local([script.load(ADD.tile(0))])],
                  registers=[script.register(ram(script.filled(16)))])
    yield script.do(*store.header()).trap(raw("BSTART.TEPL", 24, 14), ILLEGAL).case(
        "a store waits behind an illegal start")


@point("TESTBUNDLETILEALLOCATIONANDLIFETIME-EXECUTION-001", "execution",
       "A commit allocates a new tile of the given size, and its sources live on.", VEC)
def allocation() -> Cases:
    roomy = ADD.varying(0, size=512).varying(1, size=512).with_size(512)
    yield ran(roomy).holds("T#1", ADD.tile(0)).holds("U#1", ADD.tile(1)).peek(
        {"tile@32": {"capacity": 512, "pe_mask": 15}}).case("a fresh hand")
    script = Script()
    script.commit(replace(staged(ADD, script), bindings=[Local(["T#1", "U#1"], "T")]))
    yield script.holds("T#1", ADD.results[0]).holds("T#2", ADD.tile(0)).case(
        "the hand of a source")


@point("TESTBUNDLETILEUNDERSIZEDALLOCATION-EXECUTION-001", "execution",
       "A destination's size must hold its shape, in rows whose length is a power of two.", VEC)
def undersized() -> Cases:
    tall = sample("U64", 17, 1)
    yield refused("17 words in 128 bytes", on("TNOT", [tall], tall).with_size(128), ALLOCATION)
    yield succeeds("17 words in 256 bytes", on("TMOV", [tall], tall))
    script = Script()
    yield script.refuse(Block("TLOAD", "U64", (2, 2, 3), [Local([], script.hand())],
                              [script.register(ram(0x100))]), ALLOCATION).case("three columns")
