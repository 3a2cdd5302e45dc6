"""Cases that every operation has in which one thing about a legal block is made wrong."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from generators.cases.outcomes import run
from generators.cases.reasons import LEGALITY
from generators.common import Case, raw_word
from generators.isa.readings import DEFAULT, ERRATUM_OF
from generators.isa.tile_names import DATA_TYPES
from generators.machine.tile.block import Attributes, Local, Shared, bind
from generators.machine.tile.data import BITS, Tile
from generators.machine.tile.type_sets import CONTRACT, LEGAL

from .builder import Program
from .call import (Absent, Call, Destinations, Predicate, Source, Stream, Undefined, judged,
                   predicate, refused, succeeds)
from .elementwise import partial_example
from .operations import LEFT_OUT, Operation
from .values import SMALL, Shape, number

DTYPE_NONE = 31
SIBLINGS = {"S32": "U32", "U32": "S32", "FP32": "TF32", "S16": "U16", "FP16": "BF16", "S8": "U8",
            "U8": "S8"}
FIELDS: dict[str, Callable[[Attributes], Attributes]] = {
    "compare": lambda given: replace(given, compare="LT"),
    "pad": lambda given: replace(given, pad="Max"),
    "saturate": lambda given: replace(given, saturate=1),
    "canonicalize": lambda given: replace(given, canonicalize=1),
    "type": lambda given: replace(given, type="S32"),
    "rounding": lambda given: replace(given, rounding="RTZ"),
    "layout": lambda given: replace(given, layout="ND2DN")}
DISPUTED_FIELDS = {("TCVT", "canonicalize"), ("TFILLPAD", "pad")}


def _resized(tile: Tile, height: int, width: int) -> Tile:
    rows = [list(row[:width]) for row in [*tile.rows, *tile.rows][:height]]
    return replace(tile, rows=rows, columns=0 if tile.is_cube else tile.physical_columns,
                   size=tile.capacity)


def _miscoded(tile: Tile) -> Tile:
    return replace(tile, rows=[*tile.rows[:-1], [*tile.rows[-1][:-1], tile.rows[-1][-1] | 1]])


# What is said of the source, and the source in place of a good one.
VARIATIONS: dict[str, tuple[str, Callable[[Tile], Source]]] = {
    "absent": ("was never written", lambda tile: Absent()),
    "undefined": ("is partly undefined", Undefined),
    "type": ("has another type", lambda tile: replace(tile, type=SIBLINGS[tile.type])),
    "float": ("is not of integers", lambda tile: Tile("FP32", [[0] * tile.width] * tile.height)),
    "predicate": ("is a predicate", lambda tile: predicate(
        [[1] * tile.width] * tile.height, tile)),
    "numeric": ("is not a predicate", lambda tile: tile),
    "layout": ("is column-major", lambda tile: replace(tile, layout="ColumnMajor")),
    "cube": ("has a CUBE layout", lambda tile: Tile(tile.type, tile.rows, layout="CUBE_M16")),
    "rows": ("is row-major", lambda tile: Tile(tile.type, tile.rows)),
    "width": ("lacks a column", lambda tile: _resized(tile, tile.height, tile.width - 1)),
    "height": ("has another height", lambda tile: _resized(tile, tile.height - 1 or 2, tile.width)),
    "columns": ("has more physical columns", lambda tile: replace(
        tile, columns=2 * tile.physical_columns, size=2 * tile.capacity)),
    "size": ("has more physical rows", lambda tile: replace(tile, size=2 * tile.capacity)),
    "encoding": ("has a TF32 value with a low bit set", _miscoded)}
NEEDED_TYPES = {"predicate": "U8", "encoding": "TF32"}


def sources(*names: str) -> Callable[[Operation], Iterator[Case]]:
    def cases(operation: Operation) -> Iterator[Case]:
        for name in names:
            data_type = NEEDED_TYPES.get(name)
            if operation.name == "THISTOGRAM" and name == "predicate":
                data_type = None
            if data_type and data_type not in LEGAL[operation.name]:
                continue
            # An undefined source must not also be a set of indices that collide.
            call = operation.example(data_type, Shape(1, 2) if name == "undefined" else SMALL)
            text, vary = VARIATIONS[name]
            for place, (source, checked) in enumerate(zip(call.sources, operation.sources)):
                if name not in checked.split():
                    continue
                if isinstance(source, Predicate):
                    varied = vary(source.origin)
                    if isinstance(varied, Tile) and name != "numeric":
                        varied = replace(source, origin=varied)
                else:
                    assert isinstance(source, Tile)
                    varied = vary(source)
                yield refused(f"source {place} {text}", call.with_source(place, varied))

    return cases


def _wrong_dimensions(call: Call) -> dict[str, Call]:
    lb0, lb1, lb2 = (value or 1 for value in call.dimensions)
    given = call.with_dimension
    return {"no LB0": given(0, None), "LB0 of zero": given(0, 0), "LB1 of zero": given(1, 0),
            "LB2 of zero": given(2, 0), "too few columns": given(0, lb0 - 1),
            "too few rows": given(1, lb1 - 1), "other physical columns": given(2, 2 * lb2),
            "three physical columns": given(2, 3), "LB2 below LB0": given(2, 1),
            "an LB0": given(0, 2), "an LB1": given(1, 1), "an LB2": given(2, 4),
            "another M": given(0, lb0 + 1), "another N": given(1, lb1 + 1),
            "another K": given(2, lb2 - 1)}


def missing_dimensions(operation: Operation) -> Iterator[Case]:
    """On one element, where the default of each dimension would otherwise be right."""
    wrong = _wrong_dimensions(operation.example(shape=Shape(1, 1)))
    for name in LEFT_OUT:
        if name in operation.dimensions:
            yield refused(name, wrong[name], operation.dimensions[name])


def dimensions(operation: Operation) -> Iterator[Case]:
    call = operation.example()
    wrong = _wrong_dimensions(call)
    for name, fault in operation.dimensions.items():
        if name not in LEFT_OUT:
            yield refused(name, wrong[name], fault)
    if "other physical columns" in operation.dimensions:
        yield refused("two physical columns for a source of one",
                      operation.example(shape=Shape(2, 1)).with_dimension(2, 2))
    if operation.stream == "loose" and "other physical columns" in operation.dimensions:
        yield succeeds("missing dimensions come from the source",
                       replace(call, dimensions=(None, None, None)))
        yield succeeds("dimensions of zero come from the source",
                       replace(call, dimensions=(0, 0, 0)))


def inherited_dimensions(operation: Operation) -> Iterator[Case]:
    """Each dimension alone is zero, or is left out where the contract has a default of its own."""
    if operation.stream != "loose":
        return
    for shape, place, value in product((SMALL, Shape(1, 2), Shape(1, 1)), range(3), (0, None)):
        call = operation.example(shape=shape)
        case = succeeds(f"LB{place} is {'left out' if value is None else 'zero'}, on "
                        f"{shape.height} by {shape.width}", call.with_dimension(place, value))
        tried = run(case.steps, DEFAULT)
        if not tried.objection and ERRATUM_OF["legality-by-contract"] in tried.errata:
            yield case


def unterminated(tiles: Sequence[str], hands: Destinations, mask: str) -> list[Local]:
    return [replace(binding, last=False) for binding in bind(tiles, hands, mask)]


def one_by_one(tiles: Sequence[str], hands: Destinations, mask: str) -> list[Local]:
    stream = [*(Local([tile], last=False, mask=mask) for tile in tiles),
              *(Local((), hand, size, False, mask) for hand, size in hands)]
    return [*stream[:-1], replace(stream[-1], last=True)]


def _short_first(tiles: Sequence[str], hands: Destinations, mask: str) -> list[Local]:
    return [*unterminated(tiles[:1], (), mask), *bind(tiles[1:], hands, mask)]


def _early_result(tiles: Sequence[str], hands: Destinations, mask: str) -> list[Local]:
    return [*unterminated(tiles[:2], hands, mask), *bind(tiles[2:], (), mask)]


def _with_shared(tiles: Sequence[str], hands: Destinations, mask: str) -> list[Local | Shared]:
    return [Shared(9), *bind(tiles, hands, mask)]


def schema(operation: Operation) -> Iterator[Case]:
    call = operation.example()
    count = len(call.sources) + len(call.results)
    streams: list[tuple[str, int, Stream]] = [
        ("a source too few", len(call.sources) and count > 1,
         lambda tiles, hands, mask: bind(tiles[:-1], hands, mask)),
        ("a destination too few", len(call.results) and count > 1,
         lambda tiles, hands, mask: bind(tiles, hands[:-1], mask)),
        ("a destination too many", True,
         lambda tiles, hands, mask: bind(tiles, [*hands, ("N", 128)], mask)),
        ("no B.IOT", count, lambda tiles, hands, mask: []),
        ("no B.IOT is the last", count, unterminated)]
    spare = call.sources[0] if call.sources else Tile("U8", [[1]])
    yield refused("a source too many", call.with_source(len(call.sources), spare),
                  operation.malformed)
    for name, applies, stream in streams:
        if applies:
            yield refused(name, replace(call, stream=stream), operation.malformed)
    if count > 1 and operation.stream == "fixed":
        yield refused("a B.IOT for each operand", replace(call, stream=one_by_one))
    elif count > 1:
        yield succeeds("a B.IOT for each operand", replace(
            call, stream=one_by_one))
    if len(call.sources) == 3 and operation.stream == "fixed":
        yield refused("the first B.IOT has one source", replace(call, stream=_short_first))
        if call.results:
            yield refused("the first B.IOT has the destination",
                          replace(call, stream=_early_result))
    yield refused("a Shared source as well", replace(call, stream=_with_shared))
    yield refused("a GPR too many", replace(call, scalars=[*call.scalars, "sp"]),
                  operation.malformed)
    yield refused("a GPR destination", replace(call, scalars=[*call.scalars, "->sp"]),
                  operation.malformed)
    if not call.scalars:
        yield succeeds("an all-zero B.IOR", replace(call, scalars=["zero"]))


def neutral(call: Call) -> Attributes:
    """The B.DATR of a call, or one that changes nothing."""
    return call.attributes or Attributes(type=call.type if call.post else "DTYPE_NONE")


def attributes(operation: Operation) -> Iterator[Case]:
    call = operation.example()
    for name, vary in FIELDS.items():
        if name not in operation.fields.split():
            varied = replace(call, attributes=vary(neutral(call)))
            yield judged(f"{name} field", varied, (operation.name, name) in DISPUTED_FIELDS)
    if "type" not in operation.fields and operation.make is not partial_example:
        case = succeeds("DTYPE_NONE", replace(call, attributes=replace(
            neutral(call), type="DTYPE_NONE")))
        yield replace(case, ruled_out=("dtype-none-refused",) * (operation.name == "TADD"))


def capacity(operation: Operation) -> Iterator[Case]:
    call = operation.example()
    if not call.results:
        return
    shapes = [Shape(size=8192)] if call.gives_predicate else [
        Shape(), Shape(5, 5), Shape(2, 33), Shape(33, 2), Shape(9, 9)]
    large = next(found for found in (operation.example(None, shape) for shape in shapes)
                 if found.results[0].capacity > 128 and _needs_its_size(found))
    yield refused("the destination is too small", large.with_size(128), operation.too_small)
    larger = call.with_size(2 * call.results[0].capacity)
    if operation.same_size:
        yield refused("the destination has more rows than the source", larger)
    else:
        yield succeeds("the destination is larger than it need be", larger)


def _needs_its_size(call: Call) -> bool:
    return call.gives_predicate or replace(call.results[0], size=0).capacity > 128


def fault_order(operation: Operation) -> Iterator[Case]:
    """All three faults have one trap number, so only a target that shows the class can fail."""
    call = operation.example()
    stray = replace(call, attributes=replace(neutral(call), canonicalize=1))
    if operation.malformed != LEGALITY and operation.name != "TCVT":
        yield refused("a malformed header comes before a stray field",
                      replace(stray, scalars=[*call.scalars, "->sp"]), operation.malformed)


def illegal_types(operation: Operation) -> Iterator[Case]:
    for data_type in BITS:
        if data_type not in (*LEGAL[operation.name], *CONTRACT[operation.name]):
            yield refused(f"{data_type} is refused", operation.example(data_type, Shape(1, 2)))


def reserved_types(operation: Operation) -> Iterator[Case]:
    """Only TMOV can leave its type to the source."""
    for code in sorted(set(range(32)) - set(DATA_TYPES.values())):
        if (operation.name, code) != ("TMOV", DTYPE_NONE):
            yield undecodable(f"DataType {code} is reserved", code << 27 | operation.selector)


def undecodable(name: str, word: int) -> Case:
    program = Program()
    program.step(raw_word(word, 4), "illegal-instruction")
    return program.case(name)


def scalar_encoding(operation: Operation) -> Iterator[Case]:
    if "TF32" in LEGAL[operation.name] and "encoding" in "".join(operation.sources):
        call = operation.example("TF32")
        if call.scalars:
            yield refused("the scalar is a TF32 value with a low bit set",
                          replace(call, scalars=[number("TF32", 3) | 1]))
