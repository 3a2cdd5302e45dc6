"""The TLSU: transfers between memory and tiles, and between Local and Shared tiles."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from generators.isa.tile_names import OPERATIONS, PRODUCTS, TRANSFERS
from generators.machine.state import State

from .block import ALL_PES, NO_DIMENSIONS
from .commit import Commit, Shape, alike, corner, fits, need, usable, valid_shape
from .data import BITS, Tile, blank, integer, is_integer, places, power_of_two, row_bytes, wrap
from .lanes import UNKNOWN, Lane, each
from .registers import FILE_BYTES, Held, Place

WIDE_INDICES = ("S32", "U32", "S64", "U64")
Addresses = Mapping[Place, int]


def _element_bytes(tile: Tile) -> int:
    return tile.memory_bits // 8


def _preflight(core: State, tile: Tile, addresses: Addresses) -> Addresses:
    for address in addresses.values():
        core.check_access(address, _element_bytes(tile), _element_bytes(tile))
    return addresses


def _rows(block: Commit, tile: Tile, columns: int, mask: str | None = None) -> Addresses:
    """Without B.IOR, rows of `columns` lie end to end from address 0. With a `mask` the tile is
    Shared, and each PE that it selects moves its own quarter by its own registers."""
    pointers = [block.scalars(pe)[:2] or [0, row_bytes(block.type, columns)] for pe in range(4)]
    addresses = {}
    for row, column in places(tile):
        pe = tile.quarter(row, column) if mask else 0
        if not mask or mask[pe] == "1":
            base, stride = pointers[pe]
            addresses[row, column] = wrap("U64", base + row * stride
                                          + column * BITS[tile.type] // 8)
    return _preflight(block.core, tile, addresses)


def _loaded(core: State, tile: Held, addresses: Addresses) -> Held:
    """The tile, with the elements that have an address read from there."""
    def element(row: int, column: int) -> Lane:
        if (row, column) not in addresses:
            return tile.lane(row, column)
        bits = core.memory.load(addresses[row, column], _element_bytes(tile))
        return Lane(wrap(tile.type, bits >> column * BITS[tile.type] % 8))

    return tile.holding(each(tile, element))


def _write(core: State, address: int, size: int, element: Lane) -> None:
    if element.allowed:
        core.store_open(address, size, element.bits, element.allowed)
    else:
        core.store(address, size, element.bits)


def _pair(core: State, tile: Held, addresses: Addresses, row: int, even: int, address: int) -> Lane:
    """The byte for two 4-bit lanes. The second may lie past the row, or either with another PE."""
    old = core.memory.load(address, 1)
    low, high = (tile.lane(row, even + half) if addresses.get((row, even + half)) == address
                 else Lane(old >> 4 * half & 15) for half in (0, 1))
    if even + 1 == tile.width and high.bits and core.takes("last-nibble-cleared"):
        high = Lane(0)
    bits, mask = low.bits | high.bits << 4, 0x0f * (not low.allowed) | 0xf0 * (not high.allowed)
    return Lane(bits, 0, {"value": bits & mask, "mask": mask} if mask < 0xff else None)


def _store(core: State, tile: Held, addresses: Addresses) -> None:
    for (row, column), address in addresses.items():
        if BITS[tile.type] > 4:
            _write(core, address, _element_bytes(tile), tile.lane(row, column))
        elif column % 2 == 0 or addresses.get((row, column - 1)) != address:
            _write(core, address, 1, _pair(core, tile, addresses, row, column & -2, address))


def _written_shape(block: Commit, source: Held | None) -> Shape:
    need(0 not in block.block.dimensions)
    return block.inherited_shape(source)


def load(block: Commit) -> None:
    block.check_operands(0, 1, 2, "bundle-control")
    block.check_fields("layout")
    need(0 not in block.block.dimensions or not block.takes("zero-columns-refused"))
    result = replace(block.allocate(block.inherited_shape(None)), pad=None)
    block.push(_loaded(block.core, result, _rows(block, result, result.physical_columns)))


def store(block: Commit) -> None:
    """The ASL stores the whole source, whatever type and shape the header names."""
    block.check_operands(1, 0, 2, "bundle-control")
    block.check_fields("layout")
    block.read_as_numbers()
    source = usable(block.sources[0])
    shape = block.inherited_shape(source)
    if ((source.type, *valid_shape(source), source.physical_columns) != (block.type, *shape)
            or 0 in block.block.dimensions) and block.takes("legality-by-contract"):
        source = corner(usable(source, block.type), _written_shape(block, source))
    _store(block.core, source, _rows(block, source, shape[2]))


def cube_transfer(block: Commit) -> None:
    """Any block whose B.DATR has a CUBE layout code."""
    if {**OPERATIONS, **TRANSFERS, **PRODUCTS}[block.operation] not in TRANSFERS.values():
        need(block.takes("cube-layout-tile-fault"), "illegal-instruction")
    loads, (width, height, columns) = block.layout != "RowMajor", block.block.dimensions
    need(block.block.operation == ("TLOAD" if loads else "TSTORE") and not block.shared
         and width and height and columns is None and block.attributes.type == "DTYPE_NONE"
         and BITS[block.type] < 64 and block.type != "HiF4X2")
    assert width and height
    block.check_fields("layout type pad")
    block.check_operands(not loads, loads, 2, "tile-legality")
    if loads:
        result = block.allocate((height, width, 0))
        return block.push(_loaded(block.core, result, _rows(block, result, width)))
    source, = block.sources
    need((source.layout, source.type, *valid_shape(source), source.defined)
         == (block.source_layout, block.type, height, width, True)
         and _covers(source.mask, block.local[0].mask))
    return _store(block.core, source, _rows(block, source, width))


def _covers(held: str, wanted: str) -> bool:
    return not int(wanted, 2) & ~int(held, 2)


def prefetch(block: Commit) -> None:
    """It has every PE take part, and counts its stride in elements."""
    block.check_type()
    block.check_operands(0, 0, 2, "tile-legality")
    height, width, columns = _written_shape(block, None)
    need(not block.shared and width <= columns == power_of_two(columns))
    block.check_fields("layout")
    tile = Tile(block.type, blank(height, width))
    for pe in range(4):
        base, stride = block.scalars(pe)[:2] or (0, columns)
        _preflight(block.core, tile, {
            (row, column): wrap("U64", base + wrap("U64", row * stride + column)
                                * BITS[tile.type] // 8) for row, column in places(tile)})


def peer_move(block: Commit) -> None:
    """Every PE holds the same tile, so which peer it names does not show."""
    block.check_operands(1, 1, 1, "tile-legality")
    block.check_fields("layout")
    block.check_type()
    block.read_as_numbers()
    source = usable(block.sources[0], block.type, block.layout)
    need(block.is_packed and not block.shared and block.block.dimensions == NO_DIMENSIONS
         and source.mask == ALL_PES and source.capacity == block.destinations[0].capacity
         and all(sum(block.scalars(pe)[:1]) < 4 for pe in range(4)))
    result = block.allocate(block.inherited_shape(source))
    alike(result, source)
    block.push(replace(source, mask=result.mask))


def lane_addresses(base: int, indices: Tile, mask: Tile | None) -> Addresses:
    return {(row, column): wrap("U64", base + integer(indices.type, indices.rows[row][column]))
            for row, column in places(indices) if not mask or mask.rows[row][column]}


def exchange(addresses: Addresses, data: Sequence[Tile],
             read: Callable[[int], int]) -> tuple[dict[Place, int], dict[int, list[int]]]:
    """What each lane finds, and what is written to each address, in row-major order. `data` is
    nothing for a gather, the values of a scatter, or the expected and new values of a swap."""
    found: dict[Place, int] = {}
    written: dict[int, list[int]] = {}
    for (row, column), address in addresses.items():
        old = found[row, column] = written[address][-1] if address in written else read(address)
        given = [tile.rows[row][column] for tile in data]
        if given and given[:-1] in ([], [old]):
            written.setdefault(address, []).append(given[-1])
    return found, written


def _indexed_operands(block: Commit, gathers: bool) -> tuple[Held, Sequence[Held], Held | None]:
    """The indices, the data and the mask."""
    masked = block.row.masked
    count = 1 + (not gathers) + masked + 2 * block.row.swaps
    block.check_operands(count, gathers, 1, "tile-legality")
    height, width, columns = block.stated_shape()
    need(block.registers and block.is_packed and not block.shared
         and width <= columns == power_of_two(columns))
    block.check_fields("layout pad" if gathers else "layout")
    block.check_type()
    block.read_as_numbers(*[count - 1] * masked)
    data = block.sources[:count - masked]
    indices = usable(data.pop(not gathers))
    block.legal(is_integer(indices.type), indices.type in WIDE_INDICES)
    need(all(valid_shape(source) == (height, width) for source in block.sources)
         and all(usable(tile, block.type).physical_columns == columns or gathers for tile in data)
         and (not masked or block.sources[-1].predicate_rows))
    if masked or not gathers:
        layout = block.layout if masked else indices.layout
        need(all(source.layout == layout for source in block.sources) and (
            gathers or layout == block.layout))
    return indices, data, block.sources[-1] if masked else None


def indexed(block: Commit) -> None:
    """Which of the lanes with one address comes last is open."""
    gathers, core = block.row.gathers, block.core
    indices, data, mask = _indexed_operands(block, gathers)
    result = block.allocate(block.stated_shape(), block.type) if gathers else data[0]
    size = _element_bytes(result)
    addresses = _preflight(core, result, lane_addresses(block.scalars()[0], indices, mask))
    found, written = exchange(addresses, data, lambda address: core.memory.load(address, size))
    racing = data and len(set(addresses.values())) < len(addresses)
    for address, values in written.items():
        allowed = UNKNOWN.allowed if gathers and racing else (
            {"any": values} if len(set(values)) > 1 else None)
        _write(core, address, size, Lane(values[-1], 0, allowed))
    if gathers:
        off = UNKNOWN if result.pad is None else Lane(result.pad)
        lanes = {place: Lane(bits, 0, UNKNOWN.allowed if racing else None)
                 for place, bits in found.items()}
        block.publish([result], [each(result, lambda row, column: lanes.get((row, column), off))])


def _unwritten(tile: Held) -> Held:
    return tile.holding(each(tile, lambda *_: UNKNOWN))


def _shared_target(block: Commit, like: Held, may_reshape: bool = False) -> Held:
    """The Shared tile that a write of `like` updates. Its first write fixes its PEs."""
    binding, shared = block.shared[0], block.file.shared
    old = shared.get(binding.number)
    if (old and (old.type, old.geometry) == (like.type, like.geometry)
            and _covers(old.mask, binding.mask)):
        return old
    need(not old or may_reshape and block.takes("shared-reallocated"))
    new = _unwritten(replace(like, mask=binding.mask, published=False))
    more = new.charge - (old.charge if old else 0)
    need(sum(tile.charge for tile in shared.values()) + more <= FILE_BYTES
         and block.file.holds(more, block.takes))
    return new


def _shared_source(block: Commit, shape: Shape, capacity: int | None = None) -> Held:
    """A register that holds no tile reads as one of unknown values, and stays empty."""
    tile = block.file.shared.get(block.shared[0].number)
    if not tile:
        tile = Held(block.type, blank(*shape[:2]), shape[2], capacity or 0, block.layout)
        need(fits(tile.type, shape, tile.capacity) and tile.capacity <= FILE_BYTES
             and tile.is_indexable)
        tile = _unwritten(replace(tile, size=tile.capacity))
    need(not block.shared[0].capacity and capacity in (None, tile.capacity))
    return corner(usable(tile, block.type, block.layout), shape)


def _shared_load(block: Commit) -> None:
    binding, dimensions = block.shared[0], block.block.dimensions
    need(binding.capacity and not block.local)
    block.legal(None not in dimensions, True)
    height, width, _ = _written_shape(block, block.file.shared.get(binding.number))
    shape = height, width, dimensions[2] or width
    need(fits(block.type, shape, binding.capacity))
    like = Held(block.type, blank(*shape[:2]), shape[2], binding.capacity, block.layout)
    need(like.is_indexable)
    target = _shared_target(block, like, may_reshape=True)
    loaded = _loaded(block.core, target, _rows(block, target, shape[2], binding.mask))
    block.file.shared[binding.number] = replace(loaded, published=True)


def _shared_store(block: Commit) -> None:
    binding = block.shared[0]
    need(not block.local and (block.row.variant_of or binding.mask == ALL_PES))
    shape = _written_shape(block, block.file.shared.get(binding.number))
    source = _shared_source(block, shape)
    _store(block.core, source, _rows(block, source, shape[2], binding.mask))


def _to_shared(block: Commit) -> None:
    binding = block.shared[0]
    block.read_as_numbers()
    source = usable(block.sources[0])
    need(source.capacity == binding.capacity)
    target = _shared_target(block, source)
    merged = target.holding(each(target, lambda *place: (
        source if binding.mask[source.quarter(*place)] == "1" else target).lane(*place)))
    block.file.shared[binding.number] = replace(
        merged, published=target.published or block.row.name == "TMOV.L2S.PUBLISH")


def _from_shared(block: Commit) -> None:
    mask, held = block.shared[0].mask, block.file.shared.get(block.shared[0].number)
    shape = block.inherited_shape(held)
    source = _shared_source(block, shape, block.destinations[0].capacity)
    need(block.row.name == "TMOV.S2L.EXTRACT"
         or held and held.published and mask == held.mask == ALL_PES)
    alike(block.allocate(shape), source)
    missing = frozenset(place for place in places(source) if mask[source.quarter(*place)] == "0")
    block.push(replace(source, mask=mask, pad=None, defined=mask == ALL_PES, undefined=missing))


def shared_transfer(block: Commit) -> None:
    moves = block.operation == "TMOV"
    need(len(block.shared) == 1)
    need(not any(block.registers[0 if moves else 2:]), "bundle-control")
    block.check_fields("layout")
    if not moves:
        return (_shared_load if block.operation == "TLOAD" else _shared_store)(block)
    outward = block.row.to_shared
    block.check_operands(outward, not outward, 0, "tile-legality")
    need(block.row.variant_of and len(block.local) == 1
         and block.local[0].mask == block.shared[0].mask)
    return (_to_shared if outward else _from_shared)(block)
