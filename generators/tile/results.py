"""Cases that every operation has in which a legal block gives a result."""

from collections.abc import Iterator
from dataclasses import replace
from zlib import crc32

from generators.cases.reasons import LEGALITY, MISALIGNED
from generators.common import Case
from generators.isa.tile_operations import TILE
from generators.machine.tile.block import Block, bind
from generators.machine.tile.data import BITS, CELL_BYTES, Tile, is_integer
from generators.machine.tile.lanes import pad_value
from generators.machine.tile.type_sets import CONTRACT, LEGAL

from . import elementwise
from .call import Call, Pointer, Stage, refused, succeeds, tolerance_of
from .operations import Operation
from .refusals import neutral
from .values import BOUNDARIES, Shape, boundary_rows

LANEWISE = (elementwise.by_element_example, elementwise.by_scalar_example,
            elementwise.compare_example, elementwise.select_example)


def legal_types(operation: Operation) -> Iterator[Case]:
    shape = replace(BOUNDARIES, height=2, width=14) if operation.make in LANEWISE else BOUNDARIES
    for data_type in dict.fromkeys((*LEGAL[operation.name], *CONTRACT[operation.name])):
        yield succeeds(data_type, operation.example(data_type, shape))


def selector(operation: Operation) -> Iterator[Case]:
    call = operation.example()
    call = replace(call, word=operation.word(call.type))
    yield succeeds("by its word", call, keeps_sources=True)
    if operation.name == "TPREFETCH":  # which shows only by its faults
        yield refused("misaligned", replace(call, scalars=[Pointer(1), 4]), MISALIGNED, 1)


def defaults(operation: Operation) -> Iterator[Case]:
    yield succeeds("one row of two", operation.example(shape=Shape(1, 2)), keeps_sources=True)


def shapes(operation: Operation) -> Iterator[Case]:
    yield succeeds("one element", operation.example(shape=Shape(1, 1)))
    yield succeeds("a corner of a larger tile", operation.example(shape=Shape(3, 5, 16, 1024)))
    yield succeeds("long rows", operation.example(shape=Shape(2, 19)))
    if not operation.is_by_element:
        yield succeeds("many rows", operation.example(shape=Shape(18, 2)))


def wide_rows(operation: Operation) -> Iterator[Case]:
    """A row that fills a cell and goes on, in a type of each width. Operations take turns with the
    types, of those that both readings of erratum 16 allow."""
    agreed = [name for name in LEGAL[operation.name] if name in CONTRACT[operation.name]]
    for bits in (8, 16, 32, 64) if operation.make in LANEWISE else ():
        if types := [name for name in agreed if BITS[name] == bits]:
            data_type = types[crc32(f"{operation.name} {bits}".encode()) % len(types)]
            yield succeeds(f"a row of {data_type} past a cell",
                           operation.example(data_type, Shape(1, 8 * CELL_BYTES // bits + 3)))


def aliasing(operation: Operation) -> Iterator[Case]:
    call = operation.example()
    tiles = [source for source in call.sources if isinstance(source, Tile)]
    if operation.make is elementwise.by_element_example and len(tiles) > 1:
        yield succeeds("one tile as every source",
                       elementwise.by_element(operation.name, *[tiles[0]] * len(tiles)))
        call = elementwise.by_element(operation.name, tiles[0], *[tiles[1]] * (len(tiles) - 1))
    if tiles and call.results and not call.gives_predicate:
        yield in_place(call)


def in_place(call: Call) -> Case:
    """The result goes to the hand of the last source, which is then one position older."""
    stage = Stage()
    program, sources = stage.program, stage.sources(call)
    block = stage.block(call, sources, [program.hand(sources[-1][0]) for _ in call.results])
    program.commit(block)
    stage.show(call, program.destinations(block))
    if isinstance(call.sources[-1], Tile):
        program.holds(sources[-1], call.sources[-1])
    return program.case("the destination takes the hand of a source", tolerance_of(call))


def no_pes(operation: Operation) -> Iterator[Case]:
    call = operation.example()
    if not call.sources and not call.results:
        return
    stage = Stage()
    program = stage.program
    # No source exists and no dimension is given, yet nothing faults.
    program.commit(stage.block(replace(call, mask="0000", dimensions=(None, None, None)),
                               ["U#1"] * len(call.sources), "TM"))
    if call.results:
        program.refuse(Block("TSTORE", call.type, bindings=bind(["T#1"]),
                             registers=program.output(Tile("U8", [[0]]))), LEGALITY)
    stage.expect_table(replace(call, table_after=None))
    yield program.case("an empty PE mask does nothing")


def one_pe(operation: Operation) -> Iterator[Case]:
    call = operation.example()
    if call.sources or call.results:
        yield succeeds("only PE0 takes part", replace(call, mask="1000"))
        mask = ("1100", "1110")[operation.selector >> 20 & 1]
        yield succeeds(f"PEs {mask} take part", replace(call, mask=mask))


def padded(call: Call, pad: str) -> Call:
    """Looks at the first column past the valid region, and at the last physical element."""
    result = call.first if call.gives_predicate else call.results[0]
    value = int(pad == "Max") if call.gives_predicate else pad_value(pad, result.type)
    places = [(result.physical_rows - 1, result.physical_columns - 1)]
    places += [(0, result.width)] * (result.width < result.physical_columns)
    if call.operation == "MGATHER_MASK":
        return replace(call, padding=[(*place, value) for place in places])
    return replace(call, attributes=replace(neutral(call), pad=pad),
                   padding=[(*place, value) for place in places if pad != "Null"])


def padding(operation: Operation, inner: bool = False) -> Iterator[Case]:
    """Padding never reaches memory, so outside a model this shows only that the field is taken and
    leaves the valid region alone."""
    if "pad" not in operation.fields or operation.name == "THISTOGRAM":
        return
    pads = ("Zero", "Max", "Min") if inner else ("Zero", "Max", "Min", "Null")
    for pad in pads[:1] if operation.name == "MGATHER_MASK" else pads:
        yield succeeds(f"{pad} padding{' is there' * inner}", padded(operation.example(), pad),
                       inner)


def _on_one_triple(operation: Operation, first: int, second: int, third: int) -> Call | None:
    name, example = operation.name, operation.example("FP32", Shape(1, 1))
    one, other, last = (Tile("FP32", [[bits]]) for bits in (first, second, third))
    family = operation.make
    if family is elementwise.by_element_example:
        return elementwise.by_element(name, *(one, other, last)[:len(example.sources)])
    if family is elementwise.by_scalar_example:
        return elementwise.by_scalar(name, one, second)
    if family is elementwise.compare_example:
        return elementwise.compare(one, other if name == "TCMP" else second, "GE")
    if family is elementwise.expand_example:
        return elementwise.expand(name, one, other)
    if family is elementwise.partial_example:
        return elementwise.partial(name, one, other)
    if family is elementwise.fold_example and elementwise.has_clear_winner("FP32", (first, second)):
        return elementwise.fold(name, Tile("FP32", [[first, second]] if TILE[name].by_row
                                           else [[first], [second]]))
    return None


def flags(operation: Operation) -> Iterator[Case]:
    """One case for each set of flags that a boundary value raises, where the profile fixes it."""
    if "FP32" not in LEGAL[operation.name] or is_integer(operation.example("FP32").type):
        return
    seen = set()
    for triple in boundary_rows("FP32"):
        call = _on_one_triple(operation, *triple)
        if call and call.flags not in seen and not tolerance_of(call):
            seen.add(call.flags)
            yield flagged(f"flags {call.flags:#04x}", call)


def flagged(name: str, call: Call) -> Case:
    return succeeds(name, call.with_flags())
