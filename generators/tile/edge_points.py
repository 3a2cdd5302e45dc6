"""Legal blocks at the edge of a rule, and results that only a second operation can show."""

from collections.abc import Iterator
from dataclasses import replace

from generators.cases.reasons import MISALIGNED
from generators.common import Case, Vector, execute, expect, ram, set_state
from generators.isa.forms import op
from generators.machine.tile.block import Attributes, Block, bind
from generators.machine.tile.data import Tile, grid

from .builder import Program
from .call import Call, Stage, succeeds
from .conversion import affine
from .elementwise import by_element
from .operations import example
from .points import own
from .rearrange import fill_padding, gather, histogram, merge, scatter
from .values import Shape, tile

PRODUCERS = "TADD TLOAD TROWSUM TCOLMAX TTRANS TCONCAT TINSERT TSEL TPARTADD TMOV TEXTRACT MGATHER"


def _gathered(name: str, call: Call) -> Case:
    """TGATHER asks of each element whether it is defined, where TSTORE asks of the whole tile."""
    stage = Stage()
    made, = stage.perform(call)
    result = call.results[0]
    numbers = Tile("S32", grid(result.height, result.width,
                               lambda row, column: (row + column + 1) % result.height))
    second, hand = gather(result, numbers), stage.program.hand()
    stage.program.commit(stage.block(second, [made, stage.local(numbers)], hand))
    stage.program.holds(stage.program.newest(hand), second.results[0])
    return stage.program.case(name)


def _load_beside_shared() -> Case:
    program, row = Program(), tile("U16", "7 8")
    program.load_shared(tile("U16", "1 2 3; 4 5 6"), 0)
    address = program.place(16, [7, 8, 9, 10])
    program.commit(Block("TLOAD", "U16", (2, None, None), bind([], [("T", 128)]),
                         [program.register(ram(address)), program.register(4)]))
    program.commit(Block("TSTORE", "U16", bindings=bind(["T#1"]),
                         registers=[*program.output(row), program.register(4)]))
    return program.keeping_numbers().case("S0 has two rows")


def _every_shared_tile(text: str) -> Iterator[Case]:
    given = tile("U8", text)
    for first in range(0, 256, 64):
        program = Program()
        for number in (first, first + 1, first + 61, first + 62, first + 63):
            program.load_shared(given, number)
            program.shared_holds(number, given)
        yield program.keeping_numbers().case(f"{given.width} columns from S{first}")


def _discard_before_gmov(code: int) -> Case:
    """GMOV reads its register on every PE, and refuses a value above 3."""
    stage = Stage()
    stage.program.step(replace(op("ADDI", imm=7, dst=code), raw=True))
    call = replace(example("GMOV"), scalars=[f"r{code - 24}"])
    stage.show(call, stage.perform(call))
    return stage.program.case(f"destination {code}")


def _low_prefetch() -> Case:
    block = Block("TPREFETCH", "U32", registers=["a0"])
    return Case("address 2", [set_state({"tpc": ram(0x1000), "a0": 2}),
                              *map(execute, block.header()), execute("BSTOP", MISALIGNED),
                              expect({"trap.argument": 2})])


def generate() -> Iterator[Vector]:
    given, zeros = tile("S32", "5 6; 7 8"), tile("S32", "0 0")
    yield own("TGATHER-FROM-RESULT", "e", "Each valid element of a result is defined.",
              _gathered("a sum", by_element("TADD", given, given)),
              _gathered("a row that TSCATTER leaves at zero",
                        scatter(zeros, zeros, 2)),
              *(_gathered(f"{name} with padding", example(name, "S32", Shape(3, 3)))
                for name in PRODUCERS.split()))
    yield own("TLOAD-BESIDE-SHARED", "e", "A Local TLOAD takes no dimension from a Shared tile.",
              _load_beside_shared())
    yield own("SHARED-RESET", "s", "Reset frees the Shared tiles, so each takes a new shape.",
              *_every_shared_tile("1 2"), *_every_shared_tile("3 4 5"), of="TLOAD TSTORE")
    yield own("TPREFETCH-LOW-ADDRESS", "f", "An address below the element's size is misaligned.",
              _low_prefetch())
    yield own("TFILLPAD-SAME-SIZE", "b", "The result may have just the source's physical rows.",
              succeeds("128 bytes", fill_padding(given, 3, 2, 9).with_size(given.capacity)))
    yield own("TINSERT-COLUMNS", "b", "LB2 gives the physical columns, and is no offset.",
              succeeds("LB2 alone", example("TINSERT").with_dimension(2, 4)))
    yield own("THISTOGRAM-FILTER-ROWS", "b", "Each row of a U16 source needs one of the filter.",
              succeeds("one row", histogram(tile("U16", "0x0103 0x0205"), tile("U8", "1"), 0)))
    yield own("TQUANT-FULL-SCALE", "b", "The low 13 bits of the scale count.",
              succeeds("they carry 100.45 past a half",
                       affine(tile("FP32", "100.45 -100.45"), Attributes(type="S8"), 0x3f801fff)))
    half = tile("FP32", " ".join(map(str, range(16))))
    yield own("TMRGSORT-FULL", "b", "A result that is a power of two long may fill its tile.",
              succeeds("32 elements in 128 bytes", merge(half, half)))
    yield own("GMOV-AFTER-DISCARD", "s", "A discarded result reaches no other PE's register.",
              *map(_discard_before_gmov, (24, 25)))
    gathering = example("MGATHER", "U32", Shape(2, 2))
    yield own("LAYOUT-ACCEPTED", "b", "A gather and a prefetch take a layout in B.DATR.",
              succeeds("MGATHER", replace(gathering, attributes=Attributes("ND2DN"))),
              succeeds("TPREFETCH", replace(example("TPREFETCH", None, Shape(2, 2)),
                                            attributes=Attributes("ND2ZN"))),
              of="MGATHER TPREFETCH")
