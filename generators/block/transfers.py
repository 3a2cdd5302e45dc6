"""TLOAD and TSTORE of Local tiles, in rows and in the CUBE layouts."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

from generators.cases.reasons import ADDRESS_ZERO, ALLOCATION, ILLEGAL, MISALIGNED, PAGE, TILE_FILE
from generators.cases.script import FILLER, STOP, memory
from generators.common import ram
from generators.isa.syntax import raw
from generators.isa.tile_names import DATA_TYPES, NO_TYPE
from generators.machine.tile.block import (ALL_PES, Attributes, Block, Local, Shared, bind,
                                           dimensions_of, layout_change)
from generators.machine.tile.data import Tile
from generators.tile.cube_points import cube_load
from generators.tile.memory_points import restarted
from generators.tile.values import sample

from .forms import RESERVED_TYPES
from .points import Cases, Points
from .script import Script

point = Points("BSTART.TLOAD")
STORES = "BSTART.TSTORE"
CUBES = ("CUBE_M16", "CUBE_M32", "CUBE_N8")
ROWS = replace(sample("U16", 2, 3), columns=4)
CUBE = replace(sample("FP16", 2, 3), layout="CUBE_M16")
UNSTORABLE = ("FP64", "S64", "U64", "HiF4X2")


def conversion(source: str, destination: str) -> Attributes | None:
    if source == destination:
        return None
    return Attributes(layout_change(source, destination), "DTYPE_NONE")


def load(script: Script, tile: Tile, mask: str = ALL_PES) -> Block:
    return replace(script.loading(tile), bindings=bind([], [(script.hand(), tile.capacity)], mask))


def store(script: Script, tile: Tile, source: Tile | None = None) -> Block:
    """Loads `source`, and gives a store of `tile` to memory that is expected to stay FILLER."""
    register = script.load(source or tile)
    address = script.filled(tile.height * tile.row_bytes + 1)
    return Block("TSTORE", tile.type, dimensions_of(tile), [Local([register])],
                 script.pointer(address, tile), conversion(tile.layout, "RowMajor"))


BUILDERS: dict[str, Callable[[Script, Tile], Block]] = {"load": load, "store": store}


def round_trip(tile: Tile) -> Script:
    script = Script()
    return script.holds(script.load(tile), tile)


def both_ways(name: str, change: Callable[[Block], Block], tile: Tile = CUBE) -> Cases:
    """A load and a store that are legal until they are changed."""
    for way, build in BUILDERS.items():
        script = Script()
        yield script.refuse(change(build(script, tile))).case(f"a {way} with {name}")


def with_attributes(**fields: str | int) -> Callable[[Block], Block]:
    return lambda block: replace(
        block, attributes=replace(block.attributes or Attributes(), **fields))


def changing(**members: object) -> Callable[[Block], Block]:
    return lambda block: replace(block, **members)


def load_strides(tile: Tile, dense: int) -> Cases:
    """The tile is two rows of three 16-bit elements."""
    values = list(range(0x101, 0x111))
    for stride in (10, 6, 2, 0, -6, None):
        script = Script()
        block = load(script, tile)
        if stride is None:
            script.given({"mem16@0": values[4:]}).bounded(ADDRESS_ZERO)
            registers = []
        else:
            registers = [
                script.register(ram(script.place(16, values) + 8)),
                script.register(stride)]
        second = 4 + (dense if stride is None else stride) // 2
        script.commit(replace(block, registers=registers))
        yield script.holds("T#1", replace(
            tile, rows=[values[4:7], values[second:second + 3]
                        ])).case("no B.IOR" if stride is None else f"a stride of {stride} bytes")


def misaligned(build: Callable[[Script, Tile], Block], tile: Tile) -> Cases:
    for name, base, stride in (("first", 1, 6), ("second", 0, 7)):
        script = Script()
        block, address = build(script, tile), script.filled(16)
        registers = [script.register(ram(address + base)), script.register(stride)]
        yield script.refuse(replace(block, registers=registers), MISALIGNED,
                            address + (base or stride)).case(f"the {name} row is misaligned")


def page_faults(build: Callable[[Script, Tile], Block], tile: Tile) -> Cases:
    for element in (0, 1, 3, 5):
        script = Script()
        block, address = build(script, tile), script.filled(12)
        script.ending_at(address + 2 * element)
        yield script.refuse(replace(block, registers=script.pointer(address, tile)), PAGE,
                            address + 2 * element).case(f"element {element} faults")


point.add("TLOAD-STRIDE-001", "execution",
          "TLOAD steps by the bytes in B.IOR, zero included, or without it by LB2 elements.",
          load_strides(ROWS, 8))
point.add("TLOAD-CUBE-STRIDE-007", "execution",
          "A CUBE load steps by the bytes in B.IOR, zero included, or without it by LB0 elements.",
          load_strides(CUBE, 6))
for name, way, tile in (("TLOAD-PREFLIGHT-001", "load", ROWS),
                        ("TLOAD-CUBE-ACCESS-003", "load", CUBE),
                        ("TSTORE-CUBE-ACCESS-003", "store", CUBE),
                        ("KIT-TSTORE-PREFLIGHT", "store", ROWS)):
    point.add(name, "fault", f"A {way} checks every address first, and traps with no effect.",
              [*misaligned(BUILDERS[way], tile), *page_faults(BUILDERS[way], tile)],
              f"BSTART.T{way.upper()}")


@point("TSTORE-STRIDE-001", "execution",
       "TSTORE steps by the bytes in B.IOR, zero included, or without it by LB2 elements.", STORES)
def store_strides() -> Cases:
    first, second = ROWS.rows
    for stride in (10, 6, -8):
        script = Script()
        block, address = store(script, ROWS), script.reserve(32)
        image = [0] * 14
        image[5:8], image[5 + stride // 2:8 + stride // 2] = first, second
        script.commit(replace(block, registers=[script.register(ram(address + 10)),
                                                script.register(stride)]))
        yield script.want({memory(16, address): image}).case(f"a stride of {stride} bytes")
    script = Script()
    block, address = store(script, replace(ROWS, rows=[first, first])), script.reserve(32)
    script.commit(replace(block, registers=[script.register(ram(address)), "zero"]))
    yield script.want({memory(16, address): [*first, 0, 0, 0, 0]}).case("a stride of zero")
    script = Script().bounded(ADDRESS_ZERO)
    script.commit(replace(store(script, ROWS), registers=[]))
    yield script.want({"mem16@0": [*first, 0, *second, 0]}).case("no B.IOR")


@point("TLOAD-DTYPE-001", "boundary", "TLOAD takes each assigned data type, and no other code.")
def data_types() -> Cases:
    for data_type in DATA_TYPES:
        yield round_trip(replace(sample(data_type), rows=[[1, 2]])).peek(
            {"tile@0": {"type": data_type}}).case(data_type)
    for code in (*RESERVED_TYPES, NO_TYPE):
        yield Script().trap(raw("BSTART.TLOAD", code), ILLEGAL).case(f"code {code}")


@point("TLOAD-PACKED-001", "execution",
       "A four-bit load steps over rows in bytes, and takes the low half of a byte first.")
def packed_load() -> Cases:
    script, tile = Script(), Tile("U4X2", [[1, 2, 3, 4], [5, 6, 7, 8]])
    block, address = load(script, tile), script.place(8, [0x21, 0x43, 0xEE, 0x65, 0x87])
    script.commit(replace(block, registers=[script.register(ram(address)), script.register(3)]))
    yield script.holds("T#1", tile).peek({"tile@0": {"data": tile.rows}}).case("three bytes apart")
    script = Script()
    script.commit(replace(load(script, Tile("U4X2", [[1, 2], [3, 4]])), dimensions=(1, 2, 2)))
    address = script.reserve(2)
    script.commit(Block("TSTORE", "U4X2", bindings=[Local(["T#1"])],
                        registers=[script.register(ram(address)), script.register(1)]))
    yield script.want({memory(8, address): [1, 3]}).case("one column is the low halves")


@point("TSTORE-PACKED-001", "execution",
       "A four-bit store steps over rows in bytes, and leaves the bytes between.", STORES)
def packed_store() -> Cases:
    script = Script()
    block, address = store(script, Tile("U4X2", [[1, 2, 3, 4], [5, 6, 7, 8]])), script.filled(6)
    script.commit(replace(block, registers=[script.register(ram(address)), script.register(3)]))
    yield script.want({memory(8, address): [0x21, 0x43, FILLER, 0x65, 0x87, FILLER]}).case(
        "three bytes apart")


def idle(script: Script, attributes: Attributes | None = None) -> Script:
    """A load with no dimensions from an odd address, which selects no PE."""
    return script.commit(Block("TLOAD", "U64", bindings=[Local([], "T", mask="0000")],
                               registers=[script.register(ram(1))], attributes=attributes))


@point("TLOAD-ZERO-MASK-001", "execution",
       "A TLOAD that selects no PE reads and allocates nothing.")
def idle_load() -> Cases:
    yield idle(Script()).copies().case("the hand stays unused")


@point("TLOAD-CUBE-002", "execution", "A CUBE load makes a tile of the layout that B.DATR names.")
def cube_loads() -> Cases:
    for layout, data_type in product(CUBES, ("FP16", "S8", "U32")):
        tile = replace(sample(data_type, 3, 9), layout=layout)
        yield round_trip(tile).peek({"tile@0": {"layout": layout, "data": tile.rows}}).case(
            f"{data_type} as {layout}")


@point("TSTORE-CUBE-002", "execution",
       "A CUBE store writes the valid region, and keeps its source.", STORES)
def cube_stores() -> Cases:
    for layout in CUBES:
        tile = replace(sample("FP16", 9, 5), layout=layout)
        yield round_trip(tile).holds("T#1", tile).case(f"{layout}, twice")


@point("TLOAD-CUBE-DTYPE-005", "boundary", "No CUBE layout holds a 64-bit type or HiF4X2.")
def cube_types() -> Cases:
    for layout, data_type in product(CUBES, UNSTORABLE):
        script = Script()
        yield script.refuse(load(script, Tile(data_type, [[1, 2]], size=256, layout=layout))).case(
            f"{data_type} as {layout}")
    yield round_trip(replace(sample("FP32"), layout=CUBES[0])).case("FP32 is the widest")


@point("TLOAD-CUBE-MASK-008", "state-transition",
       "A CUBE load allocates for its own PEs, or for none.")
def cube_masks() -> Cases:
    script = Script()
    yield script.holds(script.load(CUBE, mask="1100"), CUBE, "1100").peek(
        {"tile@0": {"pe_mask": 12}}).case("two PEs hold it")
    script = Script()
    source = script.load(CUBE, mask="1100")
    yield script.refuse(
        Block("TSTORE", CUBE.type, dimensions_of(CUBE), [Local([source], mask="1110")],
              script.pointer(script.filled(12), CUBE),
              conversion(CUBE.layout, "RowMajor"))).case("a third does not")
    script = Script().bounded(TILE_FILE)
    for _ in range(2):
        script.load(replace(CUBE, size=0x10000), mask="1100")
    yield script.refuse(load(script, CUBE), ALLOCATION).case("each is charged its size")
    yield idle(Script(), conversion("RowMajor", "CUBE_N8")).copies().case("no PE, and no schema")


@point("TLOAD-CUBE-RETRY-004", "fault",
       "A CUBE load that faulted allocated nothing, and can run again.")
def cube_retry() -> Cases:
    yield restarted("the handler repairs the base", cube_load(CUBE))
    script = Script().handled()
    script.ending_at(0x108).refuse(load(script, CUBE), PAGE, 0x108)
    script.probed.clear()
    script.steps += [{"expect": {"tile.allocated@0": 0}}, {"set": {"memory.limit": 0}}]
    yield script.do(STOP).holds("T#1", CUBE).case("the page arrives")


@point("TLOAD-CUBE-TSIZE-006", "fault",
       "A CUBE tile needs a size that holds its cells, and may have more.")
def cube_sizes() -> Cases:
    tile = replace(sample("FP16", 9, 17), layout="CUBE_N8")
    script = Script()
    yield script.refuse(load(script, replace(tile, size=512)), ALLOCATION).case("six cells in 512")
    yield from (round_trip(replace(tile, size=size)).case(f"six cells in {size}")
                for size in (1024, 4096))


@point("TLOAD-TSTORE-CUBE-ATTRS-007", "fault",
       "A CUBE transfer needs DTYPE_NONE, takes any padding, and takes no other attribute.")
def cube_attributes() -> Cases:
    for pad in ("Zero", "Max", "Min", "Null"):
        script, padded = Script(), with_attributes(pad=pad)
        script.commit(padded(load(script, CUBE)))
        yield script.commit(Block(
            "TSTORE", CUBE.type, dimensions_of(CUBE), [Local(["T#1"])], script.output(CUBE),
            Attributes("M162ND", "DTYPE_NONE", pad))).case(f"{pad} padding")
    fields: list[tuple[str, str | int]] = [("type", "FP16"), ("type", "FP64"), ("compare", "NE"),
                                           ("rounding", "RNE"), ("saturate", 1),
                                           ("canonicalize", 1)]
    for field, value in fields:
        yield from both_ways(f"{field} {value}", with_attributes(**{field: value}))


@point("TLOAD-TSTORE-CUBE-DIMENSIONS-001", "boundary",
       "A CUBE transfer needs LB0 and LB1, neither zero, and no LB2.")
def cube_dimensions() -> Cases:
    for dimensions in ((None, 1, None), (1, None, None), (0, 1, None), (1, 0, None), (1, 1, 1)):
        yield from both_ways(f"dimensions {dimensions}", changing(dimensions=dimensions),
                             replace(CUBE, rows=[[7]]))


@point("TLOAD-TSTORE-CUBE-DIRECTION-002", "fault", "Each CUBE layout code has one direction.")
def cube_directions() -> Cases:
    for layout in CUBES:
        for way, code in (("load", layout_change(layout, "RowMajor")),
                          ("store", layout_change("RowMajor", layout))):
            script = Script()
            block = BUILDERS[way](script, replace(CUBE, layout=layout))
            yield script.refuse(with_attributes(layout=code)(block)).case(f"a {way} by {code}")


@point("TLOAD-TSTORE-CUBE-SHARED-003", "fault", "A CUBE transfer takes no Shared tile.")
def cube_shared() -> Cases:
    for layout in CUBES:
        tile = replace(CUBE, layout=layout)
        yield from both_ways(f"only a Shared {layout}", lambda block: replace(
            block, bindings=[Shared(1, 512 * (block.operation == "TLOAD"))]), tile)
        yield from both_ways(f"a Shared tile beside {layout}", lambda block: replace(
            block, bindings=[*block.bindings, Shared(1)]), tile)


@point("TLOAD-TSTORE-ORDINARY-PAD-008", "fault", "A transfer in rows takes no padding but Zero.")
def ordinary_padding() -> Cases:
    tile = sample("FP64")
    for pad in ("Max", "Min", "Null"):
        yield from both_ways(f"{pad} padding", with_attributes(pad=pad), tile)
    script = Script()
    yield script.commit(with_attributes()(load(script, tile))).holds("T#1", tile).case(
        "Zero padding")


@point("TSTORE-CUBE-DESCRIPTOR-004", "fault", "A CUBE store must describe its source exactly.",
       STORES)
def cube_descriptors() -> Cases:
    for name, source in (("layout", replace(CUBE, layout="CUBE_M32")),
                         ("type", replace(CUBE, type="BF16")),
                         ("height", replace(CUBE, rows=[*CUBE.rows, CUBE.rows[0]])),
                         ("width", replace(CUBE, rows=[row[:2] for row in CUBE.rows])),
                         ("location", replace(CUBE, layout="RowMajor"))):
        script = Script()
        yield script.refuse(store(script, CUBE, source)).case(f"another {name}")
