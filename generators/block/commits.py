"""What the commit of a tile block asks of its header, and what it allocates."""

from dataclasses import dataclass, replace

from generators.cases.reasons import ABSOLUTE, ALLOCATION, CONTROL, ILLEGAL, LEGALITY
from generators.common import Case, Value, ram
from generators.machine.tile.block import Attributes, Block, Local, bind, dimensions_of
from generators.machine.tile.data import Tile

from . import bulk_memory, control, frames, queues
from .forms import raw
from .points import Cases, Points
from .product import tile_of
from .script import NOTHING, STD, STOP, Script, sample

point = Points("BSTART.SFU")
VEC = "BSTART.VEC"


@dataclass(frozen=True)
class Operation:
    """A block that is legal as it stands. Its dimensions are its first source's unless given."""

    header: Block
    sources: list[Tile]
    results: list[Tile]

    def block(self, script: Script) -> Block:
        sources = [script.load(tile) for tile in self.sources]
        return replace(self.header, bindings=bind(
            sources, [(script.hand(), tile.capacity) for tile in self.results]))

    def run(self, state: dict[str, Value] | None = None, **changes: object) -> Script:
        script = Script().given(state or {})
        block = replace(self.block(script), **changes)
        script.commit(block)
        for register, tile in zip(script.destinations(block), self.results):
            script.holds(register, tile).peek({f"tile@{script.number(register)}": {
                "type": tile.type, "valid_rows": tile.height, "valid_columns": tile.width,
                "columns": tile.physical_columns}})
        return script

    def refused(self, name: str, fault: str = LEGALITY, **changes: object) -> Case:
        script = Script()
        return script.refuse(replace(self.block(script), **changes), fault).case(name)

    def schema(self) -> Cases:
        """The block itself, and then with the wrong stream."""
        yield self.run().case("the whole schema")
        yield replace(self, sources=[*self.sources, sample("U8")]).refused(
            "a spare source", CONTROL)
        if self.sources:
            yield replace(self, sources=self.sources[:-1]).refused("a source is missing", CONTROL)
        script = Script()
        block = self.block(script)
        stream = [replace(binding, last=False) for binding in block.bindings]
        yield script.refuse(replace(block, bindings=stream), CONTROL).case(
            "the stream does not end")


def on(name: str, sources: list[Tile], *results: Tile, shape: Tile | None = None,
       attributes: Attributes | None = None) -> Operation:
    first = (sources or results)[0]
    return Operation(Block(name, first.type, dimensions_of(shape or first), attributes=attributes),
                     sources, list(results))


GRID = Tile("U64", [[5, 2, 9], [1, 8, 4]])
WIDE = Tile("U8", [[8, 4], [9, 3]])
ADD = on("TADD", [Tile("U64", [[7, 2]]), Tile("U64", [[9, 3]])], Tile("U64", [[16, 5]]))
QUANTIZE = on("TQUANT", [tile_of("FP32", [[3, -4]])], tile_of("S8", [[3, -4]]),
              attributes=Attributes(type="S8"))
IOTA = on("TCI", [], Tile("U16", [[0, 1, 2, 3]]))
TRIANGLE = on("TTRI", [], tile_of("FP16", [[1, 0], [1, 1]]))
ROW_SUM = on("TROWSUM", [GRID], Tile("U64", [[16], [13]]))
PARTIAL = on("TPARTADD", [WIDE, Tile("U8", [[1]])], Tile("U8", [[9, 4], [9, 3]]))
EXPAND = on("TROWEXPAND", [Tile("U8", [[6], [7]])], Tile("U8", [[6, 6], [7, 7]]), shape=WIDE)
DIVIDE = on("TROWEXPANDDIV", [WIDE, Tile("U8", [[2], [3]])], Tile("U8", [[4, 2], [3, 1]]))
SORT = Operation(Block("TSORT", "FP32"), [tile_of("FP32", [[3, 1, 4, 2]])],
                 [tile_of("FP32", [[1, 2, 3, 4]]), Tile("U32", [[1, 3, 0, 2]])])
MERGE = Operation(Block("TMRGSORT", "FP32"), [tile_of("FP32", [[1, 4]]), tile_of("FP32", [[2, 3]])],
                  [tile_of("FP32", [[1, 2, 3, 4]])])
HISTOGRAM = Operation(Block("THISTOGRAM", "U16", attributes=Attributes(type="U32", pad="ByteId1")),
                      [Tile("U16", [[0x100, 0x2FF]]), Tile("U8", [[0]])],
                      [Tile("U32", [[0, 1, *[2] * 254]])])


@point("QUANTIZATION-SCHEMA-001", "boundary",
       "TQUANT needs one source, one destination, and that destination's type in B.DATR.")
def quantization_schema() -> Cases:
    yield from QUANTIZE.schema()
    yield QUANTIZE.refused("no B.DATR", attributes=None)
    yield QUANTIZE.refused("DTYPE_NONE", attributes=Attributes(type="DTYPE_NONE"))
    yield QUANTIZE.refused("S16", attributes=Attributes(type="S16"))


@point("TCI-SCHEMA-001", "boundary", "TCI needs one destination of one row.")
def tci_schema() -> Cases:
    yield from IOTA.schema()
    yield IOTA.run(dimensions=(4, 1, None)).case("LB1 is 1")
    yield IOTA.refused("LB1 is 2", dimensions=(4, 2, None))
    yield IOTA.refused("no LB0", dimensions=(None, 1, 4))


point.add("TTRI-SCHEMA-001", "boundary", "TTRI needs one destination, and LB0 within its row.",
          [*TRIANGLE.schema(), TRIANGLE.refused("LB2 is below LB0", dimensions=(2, 2, 1)),
           TRIANGLE.refused("no LB0", dimensions=(None, 2, 2))])


@point("TROWSUM-SCHEMA-001", "boundary",
       "TROWSUM needs one source and one destination, and no scalar.")
def trowsum_schema() -> Cases:
    yield from ROW_SUM.schema()
    yield ROW_SUM.refused("a scalar", CONTROL, registers=["a0"])
    yield replace(ROW_SUM.refused("an all-zero B.IOR", registers=["zero"]),
                  disputed=("Erratum 10: an all-zero B.IOR is legal by its contract."))


@point("TPART-SCHEMA-001", "boundary", "A TPART operation needs two sources, and takes no B.DATR.")
def tpart_schema() -> Cases:
    yield from PARTIAL.schema()
    for name in ("TPARTADD", "TPARTMUL", "TPARTMAX", "TPARTMIN"):
        yield PARTIAL.refused(
            f"{name} with an all-zero B.DATR", operation=name, attributes=Attributes())


point.add("TROWEXPAND-SCHEMA-001", "boundary", "TROWEXPAND needs one source of one column.",
          [*EXPAND.schema(), replace(EXPAND, sources=[WIDE]).refused("two columns")])


@point("TROWEXPANDDIV-ZERO-001", "boundary", "TROWEXPANDDIV refuses an integer divisor of zero.")
def trowexpanddiv_zero() -> Cases:
    yield DIVIDE.run().case("no zero")
    for row, rows in enumerate(([[0], [3]], [[2], [0]])):
        yield replace(DIVIDE, sources=[WIDE, Tile("U8", rows)]).refused(f"a zero in row {row}")


@point("THISTOGRAM-SCHEMA-001", "boundary",
       "THISTOGRAM needs a source, a filter, and U32 in B.DATR.")
def thistogram_schema() -> Cases:
    yield from HISTOGRAM.schema()
    yield HISTOGRAM.refused("no B.DATR", attributes=None)
    yield HISTOGRAM.refused("S32", attributes=Attributes(type="S32", pad="ByteId1"))
    yield HISTOGRAM.refused("a dimension", dimensions=(2, None, None))


@point("SORT-SCHEMA-001", "boundary",
       "TSORT takes a width up to 64 in LB0, and TMRGSORT no dimension.")
def sort_schema() -> Cases:
    for width in (None, 0, 64):
        yield SORT.run(dimensions=(width, None, None)).case(f"TSORT with LB0 {width}")
    for dimensions in ((65, None, None), (4, 1, None), (4, None, 4)):
        yield SORT.refused(f"TSORT with {dimensions}", dimensions=dimensions)
    yield MERGE.run().case("TMRGSORT alone")
    for given in ((4, None, None), (None, 1, None), (None, None, 4)):
        yield MERGE.refused(f"TMRGSORT with {given}", dimensions=given)


@point("TCOLSUM-DEST-001", "boundary", "TCOLSUM gives one row, with its source's type and columns.")
def tcolsum_dest() -> Cases:
    for columns in (4, 16):
        yield on("TCOLSUM", [replace(GRID, columns=columns)],
                 Tile("U64", [[6, 10, 13]], columns)).run().case(f"{columns} physical columns")


@point("TROWARGMIN-DEST-001", "boundary",
       "TROWARGMIN gives one column of U32, whatever its source.")
def trowargmin_dest() -> Cases:
    for name in ("S32", "S8", "U16"):
        yield on("TROWARGMIN", [replace(GRID, type=name)], Tile("U32", [[1], [0]])).run().case(name)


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
        script.do(*ADD.block(script).header(), ending).holds("M#1", ADD.results[0])
        yield script.case(f"by {'the start of the store' if ending == NOTHING else ending}")
    script = Script()
    source, address = script.load(ADD.sources[0]), script.reserve(16)
    script.given({"x2": ram(address), "x3": -1})
    script.do(*Block("TSTORE", "U64", bindings=[Local([source])], registers=["x2"]).header())
    script.do(NOTHING, "ldi [x2, 0], ->x3", STOP, "ldi [x2, 0], ->x2")
    yield script.want(x3=0, x2=7).case("the body runs before the store")


@point("TESTBUNDLETILECOMMITROLLBACK-EXECUTION-001", "execution",
       "An incomplete block does not commit, and an illegal start does not commit the open one.",
       VEC)
def rollback() -> Cases:
    yield ADD.refused("no binding", CONTROL, bindings=[])
    script = Script()
    store = Block("TSTORE", "U64", bindings=[Local([script.load(ADD.sources[0])])],
                  registers=[script.register(ram(script.filled(16)))])
    yield script.do(*store.header()).trap(raw("BSTART.TEPL", 24, 14), ILLEGAL).case(
        "a store waits behind an illegal start")


@point("TESTBUNDLETILEALLOCATIONANDLIFETIME-EXECUTION-001", "execution",
       "A commit allocates a new tile of the given size, and its sources live on.", VEC)
def allocation() -> Cases:
    roomy = replace(ADD, sources=[replace(tile, size=512) for tile in ADD.sources],
                    results=[replace(ADD.results[0], size=512)])
    yield roomy.run().holds("T#1", ADD.sources[0]).holds("U#1", ADD.sources[1]).peek(
        {"tile@32": {"capacity": 512, "pe_mask": 15}}).case("a fresh hand")
    script = Script().disputed(ABSOLUTE)
    script.commit(replace(ADD.block(script), bindings=[Local(["T#1", "U#1"], "T")]))
    yield script.holds("T#2", ADD.results[0]).holds("T#1", ADD.sources[0]).case(
        "the hand of a source")


@point("TESTBUNDLETILEUNDERSIZEDALLOCATION-EXECUTION-001", "execution",
       "A destination's size must hold its shape, in rows whose length is a power of two.", VEC)
def undersized() -> Cases:
    tall = sample("U64", 17, 1)
    yield on("TNOT", [tall], replace(tall, size=128)).refused("17 words in 128 bytes", ALLOCATION)
    yield on("TMOV", [tall], tall).run().case("17 words in 256 bytes")
    script = Script()
    yield script.refuse(Block("TLOAD", "U64", (2, 2, 3), [Local([], script.hand())],
                              [script.register(ram(0x100))]), ALLOCATION).case("three columns")
