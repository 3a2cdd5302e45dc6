"""Where the bytes of a transfer go when the header, a quarter or a predicate is an odd one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from generators.cases.reasons import ADDRESS_ZERO
from generators.cases.script import COMPUTED, FILLER, memory
from generators.common import Case, Vector, ram
from generators.machine.tile.block import Attributes, Block, Shared, bind, layout_change
from generators.machine.tile.data import BITS

from .builder import Program, fetch, share
from .call import succeeds
from .operations import example
from .points import own
from .refusals import neutral
from .shared_points import OLD, expect_shared, published
from .values import Shape, operand


def _watching(program: Program, size: int) -> str:
    """A GPR that points at filler, of which the machine says what is left."""
    address = program.filled(size)
    program.want({memory(8, address): [COMPUTED] * size})
    return program.register(ram(address))


def _at_zero(program: Program, name: str, before: list[int]) -> Case:
    case = program.given({"mem8@0": before}).want({"mem8@0": [COMPUTED] * len(before)})
    return case.bounded(ADDRESS_ZERO).case(name)


def _dense_rows() -> Iterator[Case]:
    """The rows are 32 bytes apart, and what is loaded from address 0 goes back there negated."""
    for data_type in ("U8", "U16", "U32", "U64"):
        program, shape = Program(), (2, 3, 256 // BITS[data_type])
        loaded = program.result(Block("TLOAD", data_type, shape), [], 128)
        changed = program.result(Block("TNOT", data_type, shape), [loaded], 128)
        program.commit(Block("TSTORE", data_type, bindings=bind([changed])))
        yield _at_zero(program, data_type, list(range(1, 83)))


def _stored_corners() -> Iterator[Case]:
    for dimensions in product((None, 2, 3), (None, 1, 2), (None, 4)):
        program = Program()
        source = program.load(operand("U8", Shape(2, 3)))
        program.commit(Block("TSTORE", "U8", dimensions, bind([source]),
                             [_watching(program, 8), program.register(4)]))
        yield program.case(f"dimensions {dimensions}")


def _half_bytes() -> Iterator[Case]:
    """Each column is a quarter, so a PE owns one half of a byte."""
    given = replace(operand("U4X2", Shape(1, 4, 4)), layout="ColumnMajor")
    for mask in ("1000", "0100", "0010", "0001", "1100", "1110"):
        program = published(given)
        program.commit(Block("TSTORE.SPART", "U4X2", bindings=[Shared(1, mask=mask)],
                             registers=[_watching(program, 3)],
                             attributes=Attributes(layout_change("RowMajor", given.layout))))
        yield (program.case("PE0") if mask == "1000"
               else _at_zero(program, f"PEs {mask}", [FILLER] * 3))


def _shared_reloads() -> Iterator[Case]:
    """Only by the contract may a load leave a dimension to the tile that is there."""
    for place in range(3):
        program, given = Program(), operand("U16", Shape(2, 4))
        program.load_shared(given, 1)
        block = program.loading_shared(operand("U16", Shape(2, 4), 1), 1)
        lb0, lb1, lb2 = (None if at == place else size for at, size in enumerate(block.dimensions))
        program.commit(replace(block, dimensions=(lb0, lb1, lb2)))
        yield program.shared_holds(1, operand("U16", Shape(2, 4), 1)).case(f"no LB{place}")


def _shared_layouts() -> Iterator[Case]:
    given, changing = replace(OLD, layout="ColumnMajor"), Attributes("ND2DN", "DTYPE_NONE")
    for mode, back in (("PUBLISH", "BROADCAST"), ("INSERT", "EXTRACT")):
        program = Program()
        program.commit(replace(share(program.load(given), given, mode), attributes=changing))
        hand = program.hand()
        program.commit(replace(fetch(given, hand, back), attributes=changing))
        yield program.holds(program.newest(hand), given).case(f"{mode} and {back}")
    program = Program()
    program.commit(replace(share(program.load(OLD), OLD), attributes=changing))
    expect_shared(program, OLD)
    yield program.case("PUBLISH keeps the layout of its source")


def _padded_predicates() -> Iterator[Case]:
    """The padding shares its bytes with valid bits."""
    for pad, shape in product(("Max", "Zero"), (Shape(1, 1), Shape(3, 5, 8), Shape(2, 11, 16),
                                                Shape(5, 2, 4))):
        call = example("TCMP", "U8", shape)
        yield succeeds(f"{pad} beside {shape.height} by {shape.width}",
                       replace(call, attributes=replace(neutral(call), pad=pad)))


def generate() -> Iterator[Vector]:
    yield own("TLOAD-DENSE-ROWS", "e", "Without B.IOR, rows of LB2 elements lie end to end.",
              *_dense_rows(), of="TLOAD TSTORE")
    yield own("TSTORE-CORNERS", "b", "TSTORE writes its whole source, or by its contract the "
              "corner that the dimensions give.", *_stored_corners())
    yield own("TSTORE-HALF-BYTES", "b", "A PE that stores one 4-bit lane keeps the other.",
              *_half_bytes())
    yield own("TLOAD-SHARED-DEFAULTS", "b", "A Shared TLOAD needs every dimension, or takes one "
              "from its tile.", *_shared_reloads())
    yield own("TMOV-SHARED-LAYOUT", "e", "The Shared forms of TMOV take a layout in B.DATR.",
              *_shared_layouts())
    yield own("TCMP-PADDED-BITS", "b", "Padding leaves the valid bits of a predicate alone.",
              *_padded_predicates())
