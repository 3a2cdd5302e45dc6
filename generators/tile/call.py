"""One use of an operation, as a description that rules can vary, and the case that it makes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, cast

from generators.cases.reasons import ADDRESS_ZERO, LEGALITY
from generators.cases.script import STD, STOP, memory
from generators.common import Case, Value, ram
from generators.isa.tile_operations import TILE
from generators.machine.tile.block import (ALL_PES, HANDS, NO_ATTRIBUTES, NO_DIMENSIONS, Attributes,
                                           Block, Dimensions, Local, PostProcess, Shared, bind,
                                           dimensions_of, source_code)
from generators.machine.tile.data import BITS, Rows, Tile
from generators.machine.tile.kernels import Operands
from generators.machine.tile.lanes import Grid, Lane, bits_of, flags_of
from generators.machine.tile.operations import RULES

from .builder import EMPTY, Program
from .values import number

UNUSED_SHARED = 200


@dataclass(frozen=True)
class Predicate:
    """A predicate tile, made by TCMPS: set where `origin` equals `marker`."""

    origin: Tile
    marker: int = 1


@dataclass(frozen=True)
class Undefined:
    """A tile whose first quarter was never written."""

    tile: Tile


@dataclass(frozen=True)
class Absent:
    """A register that was never written."""


@dataclass(frozen=True)
class InShared:
    tile: Tile
    mask: str = ALL_PES


@dataclass(frozen=True)
class Pointer:
    """A scalar operand: so many bytes past the start of the call's table."""

    offset: int = 0


Source = Tile | Predicate | Undefined | Absent | InShared
Destinations = Sequence[tuple[str, int]]
Stream = Callable[[Sequence[str], Destinations, str], Sequence[Local | Shared]]


@dataclass(frozen=True)
class Call:
    """The same Tile object, given as two sources, is loaded once."""

    operation: str
    type: str
    sources: Sequence[Source]
    results: Sequence[Tile]
    dimensions: Dimensions = NO_DIMENSIONS
    scalars: Sequence[int | Pointer | str] = ()  # a string is an operand of B.IOR as it stands
    attributes: Attributes | None = None
    post: PostProcess | None = None
    lanes: Sequence[Lane] = ()  # of the first result, row after row
    flags: int = 0
    gives_predicate: bool = False
    table: Tile | None = None  # memory that the operation addresses
    table_after: Value = None
    mask: str = ALL_PES
    stream: Stream = bind
    word: int | None = None
    padding: Sequence[tuple[int, int, int]] = ()  # row, column and value
    checks_flags: bool = False

    @property
    def first(self) -> Tile:
        """The first source that is a plain tile."""
        return next(source for source in self.sources if isinstance(source, Tile))

    def with_source(self, place: int, source: Source) -> "Call":
        return replace(self, sources=[*self.sources[:place], source, *self.sources[place + 1:]])

    def tile(self, place: int) -> Tile:
        source = self.sources[place]
        tile = source.tile if isinstance(source, InShared) else source
        assert isinstance(tile, Tile)
        return tile

    def varying(self, place: int, **changes: Any) -> "Call":
        return self.with_source(place, replace(self.tile(place), **changes))

    def with_size(self, size: int, place: int = 0) -> "Call":
        resized = replace(self.results[place], size=size)
        return replace(self, results=[*self.results[:place], resized, *self.results[place + 1:]])

    def with_dimension(self, place: int, value: int | None) -> "Call":
        given = list(self.dimensions)
        given[place] = value
        return replace(self, dimensions=(given[0], given[1], given[2]))

    def with_flags(self) -> "Call":
        return replace(self, checks_flags=True)


def filled(call: Call, grids: Sequence[Grid]) -> Call:
    """The call with these values in its results."""
    return replace(call, results=[replace(result, rows=bits_of(lanes))
                                  for result, lanes in zip(call.results, grids)],
                   lanes=[element for row in grids[0] for element in row], flags=flags_of(*grids))


def computed(call: Call) -> Call:
    """The call, whose results have their types and shapes, with the values that the unit gives."""
    def plain(source: Source) -> Tile:
        if isinstance(source, Predicate):
            return Tile("U8", [[bits == source.marker for bits in row]
                               for row in source.origin.rows])
        assert isinstance(source, Tile)
        return source

    return filled(call, RULES[call.operation].kernel(Operands(
        call.operation, list(map(plain, call.sources)), call.results[0],
        cast(Sequence[int], call.scalars), call.attributes or NO_ATTRIBUTES, call.dimensions)))


def predicate(bits: Rows, like: Tile | None = None) -> Predicate:
    """A predicate with these bits, and with the physical rows and columns of `like`."""
    if like is None:
        return Predicate(Tile("U8", bits))
    width = min(max(8, BITS[like.type]), 32)
    return Predicate(Tile(f"U{width}", bits, like.physical_columns,
                          like.capacity * width // BITS[like.type]))


def maskable(tile: Tile) -> Tile:
    """With enough rows that a tile of U32 can have as many. Erratum 16 leaves that type alone."""
    return replace(tile, size=max(256, tile.capacity)) if BITS[tile.type] == 64 else tile


def predicate_size(tile: Tile) -> int:
    """A byte for each element, which suits both the contract and the ASL."""
    return max(128, tile.physical_rows * tile.physical_columns)


class Stage:
    """Brings the operands of a call into a program, and its results out."""

    def __init__(self, program: Program | None = None) -> None:
        self.program = program or Program()
        self.program.checks_tpc = bool(program)
        self.made: list[tuple[Source, str]] = []
        self.shared: list[Shared] = []
        self.table = 0

    def local(self, source: Source) -> str:
        for known, register in self.made:
            if known is source:
                return register
        register = self.make(source)
        self.made.append((source, register))
        return register

    def make(self, source: Source) -> str:
        if isinstance(source, Tile):
            return self.program.load(source)
        if isinstance(source, Predicate):
            tile = source.origin
            origin = self.local(tile)
            block = Block("TCMPS", tile.type, dimensions_of(tile),
                          registers=[self.program.register(source.marker)])
            return self.program.result(block, [origin], predicate_size(tile))
        if isinstance(source, Undefined):
            tile = source.tile
            block = Block("TMOV.S2L.EXTRACT", tile.type,
                          (tile.width, tile.height, tile.physical_columns),
                          [Shared(UNUSED_SHARED, mask="0001")])
            return self.program.result(block, [], tile.capacity, "0001")
        return EMPTY

    def sources(self, call: Call) -> list[str]:
        for source in call.sources:
            if isinstance(source, InShared):
                self.shared.append(Shared(len(self.shared) + 1, mask=call.mask))
                self.program.load_shared(source.tile, len(self.shared), source.mask)
        return [self.local(source) for source in call.sources if not isinstance(source, InShared)]

    def block(self, call: Call, sources: Sequence[str], hands: Sequence[str]) -> Block:
        program = self.program
        if call.table:
            self.table = program.place(call.table.memory_bits, call.table.in_memory())
        registers = [
            scalar if isinstance(scalar, str) else program.register(
                ram(self.table + scalar.offset) if isinstance(scalar, Pointer) else scalar)
            for scalar in call.scalars]
        destinations = [(hand, result.capacity) for hand, result in zip(hands, call.results)]
        return Block(call.operation, call.type, call.dimensions,
                     [*self.shared, *call.stream(sources, destinations, call.mask)], registers,
                     call.attributes, call.post, call.word)

    def staged(self, call: Call) -> Block:
        """Loads the operands. Erratum 34 is about one hand for the result of an ACC form."""
        sources, program = self.sources(call), self.program
        code = source_code(program.position(sources[0])) if sources else len(HANDS)
        avoided = HANDS[code:code + 1] if TILE[call.operation].accumulates else ""
        return self.block(call, sources, [program.hand(avoiding=avoided) for _ in call.results])

    def show_predicate(self, call: Call, register: str) -> None:
        """Selects the source where a bit is set, and elsewhere a value that it does not hold."""
        source = call.first
        if BITS[source.type] == 64:
            source = predicate([[1] * source.width] * source.height, source).origin
        held = {bits for row in source.rows for bits in row}
        marker = next(bits
                      for bits in (number(source.type, n) for n in count(10)) if bits not in held)
        chosen = replace(source, rows=[
            [bits if chosen else marker for bits, chosen in zip(*rows)]
            for rows in zip(source.rows, call.results[0].rows)])
        block = Block("TSELS", source.type, dimensions_of(source),
                      registers=[self.program.register(marker)])
        sources = [register, self.local(source)]
        self.program.holds(self.program.result(block, sources, source.capacity), chosen)

    def perform(self, call: Call, **changes: Any) -> list[str]:
        """Runs a call that succeeds, with `changes` to its block, and names its results."""
        block = replace(self.staged(call), **changes)
        self.program.commit(block)
        if call.operation == "TPREFETCH":  # which PE1 to PE3 make too, from their own GPRs
            self.program.bounded(ADDRESS_ZERO).checks_tpc = True
        if call.word is not None:
            self.program.close(STOP)
        if call.checks_flags:
            self.program.expect_flags(call.flags)
        self.expect_table(call)
        return self.program.destinations(block)

    def expect_table(self, call: Call) -> None:
        if call.table:
            self.program.expected[memory(call.table.memory_bits, self.table)] = (
                call.table_after or call.table.in_memory())

    def show(self, call: Call, registers: Sequence[str]) -> None:
        def loosely(values: list[int]) -> Value:
            return [lane.allowed or bits for lane, bits in zip(call.lanes, values)]

        for place, (register, result) in enumerate(zip(registers, call.results)):
            if call.gives_predicate:
                self.show_predicate(call, register)
            elif not place and tolerance_of(call):
                self.program.holds(register, result, call.mask, loosely)
            else:
                self.program.holds(register, result, call.mask)


def tolerance_of(call: Call) -> str | None:
    return next((lane.tolerance for lane in call.lanes if lane.tolerance), None)


def element_name(register: str, row: int, column: int) -> str:
    return f"tile.element@{Program.number(register) << 32 | row << 16 | column:#x}"


def ran(call: Call, **changes: Any) -> Program:
    stage = Stage()
    stage.show(call, stage.perform(call, **changes))
    return stage.program


def succeeds(name: str, call: Call, inner: bool = False, keeps_sources: bool = False,
             **changes: Any) -> Case:
    """With `inner` the padding must be answered. `keeps_sources` stores the sources as well."""
    stage = Stage()
    registers = stage.perform(call, **changes)
    stage.show(call, registers)
    if keeps_sources:
        for source in call.sources:
            if isinstance(source, Tile):
                stage.program.holds(stage.local(source), source)
    checks = stage.program.expected if inner else stage.program.probed
    for row, column, value in call.padding:
        checks[element_name(registers[0], row, column)] = value
    return stage.program.case(name, tolerance_of(call))


def refused(name: str, call: Call, fault: str = LEGALITY, at: int | None = None,
            program: Program | None = None, **changes: Any) -> Case:
    """The next start commits the block. `at` is a data fault's offset in the call's table."""
    stage = Stage(program)
    block = replace(stage.staged(call), **changes)
    return stage.program.refuse(block, fault, None if at is None else stage.table + at, STD).case(
        name)


def judged(name: str, call: Call, legal: bool) -> Case:
    return succeeds(name, call) if legal else refused(name, call)
