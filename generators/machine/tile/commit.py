"""One tile block at its commit, and the checks that many operations share."""

from collections.abc import Sequence
from dataclasses import replace

from generators.isa.readings import BY_OPERATION, ERRATUM_OF
from generators.isa.tile_operations import TILE
from generators.machine.numeric.formats import is_valid
from generators.machine.state import State, Trap

from .block import LAYOUT_ENDS, NO_ATTRIBUTES, Attributes, Block, Local, Shared, bind
from .data import BITS, CUBE_SIDES, Tile, blank, power_of_two
from .kernels import Operands
from .lanes import UNKNOWN, Grid, pad_value
from .registers import ABSENT, Held, TileFile
from .type_sets import CONTRACT, LEGAL

ZERO_FIELDS = vars(Attributes())
Shape = tuple[int, int, int]  # valid rows, valid columns and physical columns


def need(condition: object, fault: str = "tile-legality") -> None:
    if not condition:
        raise Trap(fault)


def fits(data_type: str, shape: Shape, capacity: int) -> bool:
    height, width, columns = shape
    rows = columns and 8 * capacity // (columns * BITS[data_type])
    return columns == power_of_two(columns) and width <= columns and height <= rows < 1 << 16


def valid_shape(tile: Tile) -> tuple[int, int]:
    return tile.height, tile.width


def is_encoded(tile: Tile) -> bool:
    return all(is_valid(tile.type, bits) for row in tile.rows for bits in row)


def usable(tile: Held, data_type: str | None = None, layout: str | None = None) -> Held:
    """A numeric source whose elements are all defined."""
    need(tile.is_indexable and tile.defined and not tile.predicate_rows
         and data_type in (None, tile.type) and layout in (None, tile.layout))
    return tile


def corner(tile: Held, shape: Shape) -> Held:
    height, width, columns = shape
    need(0 < height <= tile.height and 0 < width <= tile.width and columns == tile.physical_columns)
    return replace(tile, rows=[row[:width] for row in tile.rows[:height]])


def alike(one: Held, *others: Held) -> None:
    need(all((other.type, other.geometry) == (one.type, one.geometry) for other in others))


class Commit:
    """`registers` are the four fields of B.IOR, the destination last, or none without it."""

    def __init__(self, core: State, file: TileFile, block: Block, registers: Sequence[int]) -> None:
        self.core, self.file, self.block, self.registers = core, file, block, registers
        self.row = TILE[block.operation]
        self.operation = self.row.variant_of or self.row.name
        self.local = [each for each in block.bindings if isinstance(each, Local)]
        self.shared = [each for each in block.bindings if isinstance(each, Shared)]
        self.names = [name for each in self.local for name in each.sources]
        self.sources = [file.source(name, core.takes) for name in self.names]
        self.destinations = [each for each in self.local if each.hand]
        self.attributes = block.attributes or NO_ATTRIBUTES
        self.source_layout, self.layout = LAYOUT_ENDS[self.attributes.layout]
        self.type = block.type
        if self.type == "DTYPE_NONE":
            held = [*self.sources, *(file.shared.get(each.number, ABSENT) for each in self.shared)]
            self.type = (held or [ABSENT])[0].type
        self.result_type = self.attributes.type.replace("DTYPE_NONE", self.type)

    def takes(self, reading: str) -> bool:
        if ERRATUM_OF[reading] in BY_OPERATION:
            self.file.disputed.add(self.operation)
        return self.core.takes(reading)

    def scalars(self, pe: int = 0) -> list[int]:
        return [self.core.gpr_of(pe, number) for number in self.registers[:3]]

    def use(self, result: Tile) -> Operands:
        return Operands(self.operation, self.sources, result, self.scalars(), self.attributes,
                        self.block.dimensions, self.takes)

    def legal(self, by_asl: object, by_contract: object) -> None:
        """A check on which the ASL and the contract may differ."""
        differ = bool(by_asl) != bool(by_contract)
        need(by_contract if differ and self.takes("legality-by-contract") else by_asl)

    def check_type(self, data_type: str | None = None) -> None:
        self.legal(*((data_type or self.type) in types[self.operation]
                     for types in (LEGAL, CONTRACT)))

    def check_operands(self, sources: int, results: int, scalars: int, fault: str) -> None:
        need((len(self.sources), len(self.destinations)) == (sources, results)
             and all(each.last for each in self.local[-1:])
             and not any(self.registers[scalars:]), fault)

    def check_fields(self, allowed: str) -> None:
        """Each field of B.DATR that the operation has no use for must be zero."""
        for name, value in vars(self.block.attributes or Attributes()).items():
            if name not in allowed and value != ZERO_FIELDS[name]:
                need(value == "DTYPE_NONE" and self.takes("dtype-none-accepted"))

    @property
    def is_packed(self) -> bool:
        """Whether the B.IOT take the sources in pairs, and the last of them the destination."""
        usual = bind(self.names, [("T", 0)] * len(self.destinations))
        return ([(len(each.sources), not each.hand) for each in self.local]
                == [(len(each.sources), not each.hand) for each in usual])

    def stated_shape(self) -> Shape:
        width, height, columns = self.block.dimensions
        need(width and 0 not in self.block.dimensions)
        assert width
        return height or 1, width, columns or width

    def inherited_shape(self, source: Held | None) -> Shape:
        """A dimension that is zero or left out is that of the source."""
        width, height, columns = self.block.dimensions
        if source:
            return (height or source.height, width or source.width,
                    columns or source.physical_columns)
        return height or 1, width or 1, columns or width or 1

    def shaped(self, source: Held, shape: Shape) -> Held:
        """A row-major source with the type and the dimensions of the header."""
        usable(source, self.type, "RowMajor")
        need((*valid_shape(source), source.physical_columns) == shape and is_encoded(source))
        return source

    def read_as_numbers(self, *masks: int) -> None:
        """For the operations in which the ASL takes a predicate for U8, but for their `masks`."""
        for place, source in enumerate(self.sources):
            if source.predicate_rows and place not in masks:
                need(self.takes("predicate-read-as-u8"))
                self.sources[place] = replace(source.as_bytes(), predicate_rows=0, size=(
                    source.predicate_rows * source.physical_columns))

    def pad(self, data_type: str) -> int | None:
        return None if self.attributes.pad == "Null" else pad_value(self.attributes.pad, data_type)

    def allocate(self, shape: Shape, data_type: str | None = None, place: int = 0,
                 layout: str | None = None) -> Held:
        """A destination with no values yet."""
        binding, data_type = self.destinations[place], data_type or self.result_type
        layout = layout or self.layout
        if layout in CUBE_SIDES:
            least = Tile(data_type, blank(*shape[:2]), layout=layout)
            need(least.capacity <= binding.capacity and (
                layout == "CUBE_N8" or least.height <= CUBE_SIDES[layout]), "tile-allocation")
        else:
            need(fits(data_type, shape, binding.capacity), "tile-allocation")
        need(self.file.has_room(self.destinations, self.takes), "tile-allocation")
        result = Held(data_type, blank(*shape[:2]), shape[2], binding.capacity, layout,
                      binding.mask, pad=self.pad(data_type))
        need(result.is_cube or result.is_indexable)
        return result

    def publish(self, results: Sequence[Held], grids: Sequence[Grid]) -> None:
        """Nothing is known of a result that is computed from an element that is open."""
        if any(source.allowed for source in self.sources):
            grids = [[[UNKNOWN._replace(bits=element.bits) for element in row] for row in lanes]
                     for lanes in grids]
        self.push(*(result.holding(lanes) for result, lanes in zip(results, grids)))

    def push(self, *results: Held) -> None:
        for binding, result in zip(self.destinations, results):
            assert binding.hand
            self.file.push(binding.hand, result)
