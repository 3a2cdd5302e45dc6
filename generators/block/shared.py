"""Shared tiles through TLOAD, TSTORE and TMOV.

Each PE moves one quarter of a Shared tile by its own GPRs, and only PE0's are core state. So a
core case keeps what memory sees in the first quarter, and reaches the others through TMOV.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from generators.cases.reasons import ADDRESS_ZERO, CONTROL, MISALIGNED
from generators.cases.script import FILLER, memory
from generators.common import Value, ram
from generators.isa.forms import MASKS
from generators.isa.tile_operations import TILE
from generators.machine.tile.block import ALL_PES, Block, Local, Shared, dimensions_of
from generators.machine.tile.data import Tile
from generators.tile.builder import fetch, share
from generators.tile.values import sample

from .points import Cases, Points
from .script import Script

point = Points("BSTART.TMOV")
PAIR = sample("U16")
WHOLE, OTHER = sample("U64", 4, 4), sample("U64", 4, 4, 16)  # one row to a quarter
PARTIAL_MASKS = MASKS[1:-1]
LOADS, STORES = "BSTART.TLOAD", "BSTART.TSTORE"


def shared_load(script: Script, tile: Tile, number: int, mask: str = ALL_PES) -> Block:
    return script.loading_shared(replace(tile, size=tile.capacity), number, mask)


def sharing(source: str, number: int, variant: str, mask: str = ALL_PES,
            tile: Tile = PAIR) -> Block:
    """With the B.IOT before the B.IOS."""
    block = share(source, tile, variant, mask, number)
    return replace(block, bindings=block.bindings[::-1])


def to_shared(script: Script, source: str, number: int, variant: str, mask: str = ALL_PES,
              tile: Tile = PAIR) -> Script:
    return script.commit(sharing(source, number, variant, mask, tile))


def fetching(script: Script, number: int, variant: str, tile: Tile, mask: str = ALL_PES) -> Block:
    return replace(fetch(tile, script.hand(), variant, mask, number),
                   dimensions=dimensions_of(tile))


def fetched(script: Script, number: int, variant: str, tile: Tile) -> Script:
    block = fetching(script, number, variant, tile)
    return script.commit(block).holds(script.destinations(block)[0], tile)


def mixed(mask: str) -> Tile:
    return Tile("U64", [new if bit == "1" else old
                        for bit, old, new in zip(mask, WHOLE.rows, OTHER.rows)])


def published() -> Script:
    script = Script()
    return to_shared(script, script.load(WHOLE), 1, "PUBLISH", tile=WHOLE)


def merged_quarters(mask: str) -> Script:
    script = published()
    to_shared(script, script.load(OTHER), 1, "INSERT", mask, OTHER)
    return fetched(script, 1, "BROADCAST", mixed(mask))


def subsets() -> Cases:
    """A Shared tile can be rewritten only by PEs that hold it."""
    for held, wanted in product(MASKS[1:], repeat=2):
        script = Script()
        source = script.load(PAIR)
        again = sharing(source, 1, "INSERT", wanted)
        to_shared(script, source, 1, "INSERT", held)
        allowed = not int(wanted, 2) & ~int(held, 2)
        yield (script.commit(again) if allowed else script.refuse(again)).case(
            f"{wanted} in {held}")


def for_each_pe(register: int, values: Sequence[Value]) -> dict[str, Value]:
    return {f"pe{pe}.r{register}" if pe else f"r{register}": value
            for pe, value in enumerate(values)}


def loaded_by_each_pe(mask: str) -> Script:
    """PE n finds row n at its own base plus n times its own stride."""
    script = published()
    strides = [0x20, 0x28, 0x30, 0x38]
    rows = [script.place(64, row) for row in OTHER.rows]
    script.given(for_each_pe(22, [ram(row - pe * strides[pe]) for pe, row in enumerate(rows)]))
    script.given(for_each_pe(23, strides))
    script.commit(Block("TLOAD", "U64", (4, 4, 4), [Shared(1, 128, mask)], ["x2", "x3"]))
    return fetched(script, 1, "BROADCAST", mixed(mask))


def first_quarter(mask: str) -> Script:
    script = published()
    address = script.place(64, OTHER.in_memory())
    script.commit(Block("TLOAD", "U64", (4, 4, 4), [Shared(1, 128, mask)],
                        script.pointer(address, OTHER)))
    return fetched(script, 1, "BROADCAST", mixed(mask))


def store_masks() -> Cases:
    for operation, mask in product(("TSTORE", "TSTORE.SPART"), MASKS):
        script = Script()
        script.load_shared(PAIR, 1)
        address = script.filled(4)
        block = Block(operation, "U16", bindings=[Shared(1, mask=mask)],
                      registers=script.pointer(address, PAIR))
        if operation == "TSTORE" and mask in PARTIAL_MASKS:
            script.refuse(block)
        elif mask[0] == "1":
            script.commit(block).want({memory(8, address): [
                byte for value in PAIR.rows[0] for byte in value.to_bytes(2, "little")]})
        else:
            script.commit(block)
        yield script.case(f"{operation} with {mask}")


for name, kind in (("SHARED-TSTORE-MASK-LEGALITY-001", "fault"), ("TSTORE-MASK-001", "boundary")):
    point.add(name, kind, "A Shared TSTORE takes all PEs or none, and its SPART variant any mask.",
              store_masks(), STORES)


@point("SHARED-TLSU-PER-PE-GM-EXECUTION-001", "execution",
       "Each PE loads and stores its quarter by its own base and stride.", LOADS)
def own_registers() -> Cases:
    yield first_quarter("1000").case("PE0 alone")
    yield loaded_by_each_pe(ALL_PES).case("four loads")
    script = published()
    rows = [script.reserve(32) for _ in WHOLE.rows]
    script.given(for_each_pe(22, [ram(row - 8 * pe * pe) for pe, row in enumerate(rows)]))
    script.given(for_each_pe(23, [8 * pe for pe in range(4)]))
    script.commit(Block("TSTORE", "U64", bindings=[Shared(1)], registers=["x2", "x3"]))
    yield script.want({memory(64, row): values for row, values in zip(rows, WHOLE.rows)}).case(
        "four stores")


@point("TLOAD-SHARED-001", "execution", "A Shared TLOAD rewrites only the selected quarters.",
       LOADS)
def selected_quarters() -> Cases:
    yield first_quarter("1000").case("1000, by core state")
    yield from (loaded_by_each_pe(mask).case(mask) for mask in PARTIAL_MASKS[1:])


def dense_store(operation: str, mask: str) -> Script:
    """Without B.IOR the base is address 0, and the rows are LB2 elements apart."""
    script = Script().bounded(ADDRESS_ZERO)
    tile = replace(sample("U16", 2, 2), columns=4)
    script.load_shared(tile, 1)
    script.commit(Block(operation, "U16", bindings=[Shared(1, mask=mask)]))
    return script.want({"mem16@0": [*tile.rows[0], 0, 0, *tile.rows[1], 0]})


@point("SHARED-TLSU-BYTE-STRIDE-EXECUTION-007", "execution",
       "A Shared TSTORE steps by the bytes in B.IOR, or without it by a physical row.", STORES)
def store_strides() -> Cases:
    tile = sample("U16", 2, 2)
    for operation, mask in (("TSTORE", ALL_PES), ("TSTORE.SPART", "1000")):
        for stride in (4, 10):
            script = Script()
            script.load_shared(tile, 1)
            address = script.reserve(16)
            script.commit(Block(operation, "U16", bindings=[Shared(1, mask=mask)],
                                registers=[script.register(ram(address)), script.register(stride)]))
            yield script.want({memory(16, address): [
                *tile.rows[0], *[0] * (stride // 2 - 2), *tile.rows[1], 0]}).case(
                f"{operation} by {stride} bytes")
        yield dense_store(operation, mask).case(f"{operation} without B.IOR")


@point("SHARED-TLSU-GM-EXEC-001", "execution",
       "A Shared tile goes in and out with its size and shape, and needs all three dimensions.",
       LOADS)
def round_trips() -> Cases:
    for data_type in ("U8", "FP16", "S32", "U64"):
        script, tile = Script(), sample(data_type, 2, 3)
        size = script.load_shared(tile, 7)
        yield script.shared_holds(7, tile).peek({"shared@7": {"capacity": size}}).case(data_type)
    script = Script().bounded(ADDRESS_ZERO).given({"mem16@0": [1, 2, 3, 4, 5, 6]})
    script.commit(Block("TLOAD", "U16", (2, 2, 4), [Shared(7, 128)]))
    yield script.shared_holds(7, Tile("U16", [[1, 2], [5, 6]])).case("LB2 is the default stride")
    for dimensions in ((None, 1, 2), (2, None, 2), (2, 1, None), (4, 1, 2), (2, 1, 3), (2, 0, 2)):
        script = Script()
        yield script.refuse(replace(shared_load(script, PAIR, 7), dimensions=dimensions)).case(
            f"dimensions {dimensions}")
    script = Script(x2=ram(0x101))
    yield script.refuse(replace(shared_load(script, PAIR, 7), registers=["x2"]), MISALIGNED,
                        0x101).peek({"shared.allocated@7": 0}).case("a misaligned base")


@point("SHARED-TLSU-ZERO-IOR-EXEC-002", "execution",
       "A Shared load that selects no PE does nothing, and any other refuses a spare scalar.",
       LOADS)
def idle_and_spare() -> Cases:
    script = Script()
    script.commit(shared_load(script, PAIR, 1)).commit(
        shared_load(script, sample("U16", seed=5), 1, "0000"))
    yield script.shared_holds(1, PAIR).case("an idle load")
    for registers in (["a0", "zero", "a0"], ["a0", "zero", "zero", "->a1"]):
        script = Script()
        yield script.refuse(replace(shared_load(script, PAIR, 1), registers=registers), CONTROL
                            ).case(f"B.IOR {', '.join(registers)}")


@point("SHARED-TLSU-MASK-PARTITION-EXEC-005", "execution",
       "An idle TMOV changes nothing, and a partial store writes only its own quarters.", STORES)
def partitions() -> Cases:
    yield merged_quarters("0000").case("an idle INSERT")
    script = published()
    script.shared_holds(1, Tile("U64", [WHOLE.rows[0], *[[0] * 4] * 3]), "1000")
    yield fetched(script, 1, "BROADCAST", WHOLE).case("PE0 stores its quarter")


@point("SHARED-TLSU-PARTIAL-EXEC-004", "execution",
       "Some PEs may hold a Shared tile alone, and any later use must match its descriptor.")
def partial_tiles() -> Cases:
    def held() -> Script:
        script = Script()
        return to_shared(script, script.load(PAIR), 1, "INSERT", "1100")

    yield held().shared_holds(1, PAIR, "1100").case("the holders store it")
    yield held().shared_holds(1, PAIR).case("the other PEs have nothing to store")
    for name, tile in (("type", sample("S16")), ("size", replace(PAIR, size=256)),
                       ("width", replace(sample("U16", 1, 1), columns=2)),
                       ("height", sample("U16", 2, 2)), ("row length", replace(PAIR, columns=4))):
        script = held()
        yield script.refuse(sharing(script.load(tile), 1, "INSERT", "1100", tile)).case(
            f"an INSERT of another {name}")
        if name != "width":
            script = held()
            yield script.refuse(fetching(script, 1, "EXTRACT", tile, "1100")).case(
                f"an EXTRACT of another {name}")


@point("SHARED-TLSU-PUBLISH-EXEC-003", "execution",
       "BROADCAST and EXTRACT bring back the type, shape and data that PUBLISH took.")
def publishing() -> Cases:
    for variant, tile in product(("BROADCAST", "EXTRACT"),
                                 (WHOLE, sample("S8", 3, 5), replace(PAIR, size=512))):
        script = Script()
        to_shared(script, script.load(tile), 9, "PUBLISH", tile=tile)
        yield fetched(script, 9, variant, tile).case(f"{variant} of {tile.type}")
    script = Script()
    yield script.refuse(sharing(script.load(PAIR), 9, "PUBLISH",
                                tile=replace(PAIR, size=256))).case("the sizes differ")


@point("SHARED-TLSU-BINDER-EXEC-006", "execution", "The Shared variants need exactly one B.IOS.")
def missing_binders() -> Cases:
    for operation in ("TMOV.L2S.INSERT", "TMOV.L2S.PUBLISH", "TMOV.S2L.BROADCAST",
                      "TMOV.S2L.EXTRACT", "TSTORE.SPART"):
        for name, count in (("none", 0), ("two", 2)):
            shared = [Shared(1, 128), Shared(2)][:count]
            script = Script()
            source = script.load(PAIR)
            local = Local([], script.hand()) if TILE[operation].from_shared else Local([source])
            yield script.refuse(Block(operation, "U16", (2, None, None), [local, *shared])).case(
                f"{operation} with {name}")


@point("TMOV-PUBLISH-001", "state-transition",
       "BROADCAST needs a tile that all four PEs published.")
def publication() -> Cases:
    def inserted() -> Script:
        script = Script()
        return to_shared(script, script.load(PAIR), 1, "INSERT")

    script = inserted()
    yield script.refuse(fetching(script, 1, "BROADCAST", PAIR)).case("INSERT does not publish")
    yield fetched(inserted(), 1, "EXTRACT", PAIR).case("EXTRACT does not ask")
    yield fetched(to_shared(inserted(), "T#1", 1, "PUBLISH"), 1, "BROADCAST", PAIR).case(
        "PUBLISH does")
    script = Script()
    to_shared(script, script.load(PAIR), 1, "PUBLISH", "1110")
    yield script.refuse(fetching(script, 1, "BROADCAST", PAIR)).case("three PEs published")
    script = published()
    yield script.refuse(fetching(script, 1, "BROADCAST", WHOLE, "1110")).case("three PEs receive")


def still_free(script: Script) -> Script:
    """S1 has no descriptor, so that it takes a tile of any other."""
    script.load_shared(sample("S32", 2, 2), 1)
    return script.shared_holds(1, sample("S32", 2, 2))


@point("TMOV-EXTRACT-001", "execution",
       "EXTRACT reads a Shared tile that does not exist, and makes none.")
def extracting_nothing() -> Cases:
    for mask in ("1000", ALL_PES):
        script = Script()
        yield still_free(script.commit(fetching(script, 1, "EXTRACT", PAIR, mask))).peek(
            {"tile@0": {"type": "U16", "pe_mask": int(mask, 2)}}).case(mask)
    script = published()
    script.commit(fetching(script, 1, "EXTRACT", WHOLE, "1000"))
    yield script.refuse(Block("TSTORE", "U64", bindings=[Local(["U#1"], mask="1000")],
                              registers=[script.register(ram(script.filled(8)))])).case(
        "the other quarters stay undefined")


@point("TSTORE-UNDEF-001", "execution",
       "A store of a Shared tile that does not exist writes open values, and makes no tile.",
       STORES)
def storing_nothing() -> Cases:
    for width in (None, 2):
        script = Script()
        address = script.filled(8)
        script.want({memory(8, address): [None] * 2 * (width or 1) + [FILLER] * 4})
        script.commit(Block("TSTORE", "U16", (width, None, None), [Shared(1)],
                            [script.register(ram(address))]))
        yield still_free(script).case(f"{width or 1} elements")


@point("TSTORE-SHAPE-001", "fault", "A Shared store refuses a shape that its tile cannot have.",
       STORES)
def store_shapes() -> Cases:
    shapes = {"more than 256 KiB": (1, 2, 32768), "no columns": (0, 1, 1), "no rows": (1, 0, 1),
              "more valid columns than physical": (4, 1, 2)}
    for name, dimensions in shapes.items():
        script = Script()
        yield script.refuse(Block("TSTORE", "U64", dimensions, [Shared(1)],
                                  [script.register(ram(script.filled(8)))])).case(name)


@point("TMOV-ZERO-001", "boundary", "A TMOV that selects no PE checks nothing and does nothing.")
def idle_moves() -> Cases:
    for variant in ("", ".L2S.INSERT", ".L2S.PUBLISH", ".S2L.BROADCAST", ".S2L.EXTRACT"):
        bindings: list[Local | Shared] = [Local(["N#9"], "T", mask="0000"), Shared(1, 128, "0000")]
        yield still_free(Script().commit(Block(f"TMOV{variant}", "U8", bindings=bindings)).copies()
                         ).case(f"TMOV{variant}")
