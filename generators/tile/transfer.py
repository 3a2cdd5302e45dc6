"""Operations between tiles and memory. `_example` functions choose the sources and the table."""

from collections.abc import Sequence
from dataclasses import replace

from generators.isa.tile_operations import TILE
from generators.machine.tile.block import Attributes, dimensions_of
from generators.machine.tile.data import BITS, Rows, Tile, ceiling, grid, wrap
from generators.machine.tile.lanes import pad_value
from generators.machine.tile.transfers import exchange, lane_addresses

from .builder import SENTINEL
from .call import Call, Pointer, Source, predicate
from .elementwise import pattern
from .values import Shape, operand


def memory_table(bits: int, values: Sequence[int]) -> Tile:
    return Tile(f"U{bits}", [values])


def strided(tile: Tile, stride: int) -> Tile:
    """Memory with the rows `stride` units apart, and sentinels between and after them."""
    units, flat = tile.row_bytes * 8 // tile.memory_bits, tile.in_memory()
    values = [SENTINEL >> 64 - tile.memory_bits] * (stride * (tile.height - 1) + units + 1)
    for row in range(tile.height):
        values[row * stride:row * stride + units] = flat[row * units:(row + 1) * units]
    return memory_table(tile.memory_bits, values)


def _gapped(tile: Tile) -> tuple[Tile, int]:
    """Memory with one unit between the rows, and the stride in bytes."""
    stride = tile.row_bytes + tile.memory_bits // 8
    return strided(tile, stride * 8 // tile.memory_bits), stride


def load(tile: Tile) -> Call:
    table, stride = _gapped(tile)
    return Call("TLOAD", tile.type, [], [tile], dimensions_of(tile), [Pointer(), stride],
                table=table)


def store(tile: Tile) -> Call:
    after, stride = _gapped(tile)
    filler = SENTINEL >> 64 - tile.memory_bits
    # The ASL keeps the unused half of a last byte and the profile clears it, so it starts clear.
    before = [value if value == filler else wrap(after.type, ~value) & (
        0x0f if BITS[tile.type] == 4 and tile.width % 2 else -1) for value in after.rows[0]]
    return Call("TSTORE", tile.type, [tile], [], scalars=[Pointer(), stride],
                table=memory_table(tile.memory_bits, before), table_after=after.in_memory())


def regular_example(operation: str, data_type: str, shape: Shape) -> Call:
    tile = operand(data_type, shape)
    if operation == "TPREFETCH":
        return replace(load(tile), operation=operation, results=[],
                       scalars=[Pointer(), tile.width + 1])
    return load(tile) if operation == "TLOAD" else store(tile)


def indexed(operation: str, table: Tile, base: int, indices: Tile, data: Sequence[Tile] = (),
            enabled: Rows | None = None, pad: str | None = None) -> Call:
    """`table` is one row, `base` an offset in it, and `data` what a scatter or a swap takes."""
    unit = table.memory_bits // 8
    memory = {unit * place: bits for place, bits in enumerate(table.rows[0])}
    addresses = lane_addresses(base, indices, Tile("U8", enabled) if enabled else None)
    found, written = exchange(addresses, data, lambda address: memory.get(address, 0))
    values = [written.get(address, [bits])[-1] for address, bits in memory.items()]
    result = Tile(table.type, grid(indices.height, indices.width, lambda row, column: found.get(
        (row, column), pad_value(pad or "Zero", table.type))), indices.columns)
    gathers = TILE[operation].gathers
    sources: list[Source] = [indices, *data] if gathers else [*data, indices]
    if enabled:
        sources.append(predicate(enabled))
    return Call(operation, table.type, sources, [result] if gathers else [],
                dimensions_of(result if gathers else data[0]), [Pointer(base)],
                Attributes(pad=pad) if pad else None, table=table,
                table_after=replace(table, rows=[values]).in_memory())


def indexed_example(operation: str, data_type: str, shape: Shape) -> Call:
    """Each lane has an address of its own, on either side of the base."""
    lanes = shape.height * shape.width
    unit = ceiling(BITS[data_type], 8)
    table = operand(data_type, replace(shape, height=1, width=lanes + 2, columns=0, size=0))
    places = grid(shape.height, shape.width,
                  lambda row, column: lanes - column * shape.height - row)
    middle = lanes // 2
    indices = Tile("S32",
                   [[wrap("S32", (place - middle) * unit) for place in row] for row in places],
                   shape.columns)
    bits = pattern(shape.height, shape.width)
    data = [] if TILE[operation].gathers else [operand(data_type, shape, 1)]
    if operation == "MGATHER_CAS":
        flip = 1 << BITS[data_type] - 1
        data = [Tile(data_type, grid(shape.height, shape.width, lambda row, column:
                                     table.rows[0][places[row][column]]
                                     ^ flip * (1 - bits[row][column]))),
                operand(data_type, shape, 1)]
    return indexed(operation, table, middle * unit, indices, data,
                   bits if TILE[operation].masked else None,
                   "Zero" if operation == "MGATHER_MASK" else None)
