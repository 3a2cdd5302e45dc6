"""Comparisons, and the selections that use their results."""

from collections.abc import Iterator
from dataclasses import replace

from generators.cases.script import memory
from generators.common import Case, Vector
from generators.machine.tile.block import Attributes, Block, bind
from generators.machine.tile.lanes import RELATIONS

from .builder import Program
from .call import Call, Stage, refused, succeeds
from .elementwise import compare, pattern, select
from .operations import example
from .points import own, point
from .results import flagged
from .values import BOUNDARIES, Shape, number, operand, tile


def _stored_predicate(call: Call) -> Case:
    stage = Stage()
    program, bits = stage.program, call.results[0].rows[0]
    register, = stage.perform(call)
    address = program.reserve(len(bits))
    program.commit(Block("TSTORE", "U8", bindings=bind([register]),
                         registers=program.pointer(address, call.results[0])))
    packed = sum(bit << place for place, bit in enumerate(bits))
    program.expected[memory(16, address)] = {"value": packed, "mask": (1 << len(bits)) - 1}
    return program.case("the bytes, as TSTORE shows them")


def _reserved_field(name: str, block: Block) -> Case:
    """The last instruction of the header does not decode."""
    program = Program()
    *legal, last = block.header()
    for instruction in legal:
        program.step(instruction)
    program.step(last, "illegal-instruction")
    return program.case(name)


def generate() -> Iterator[Vector]:
    left, right = tile("S32", "1 2 3 -4"), tile("S32", "2 2 2 2")
    yield point(
        "TCMP-MODES", "b", "TCMP has six relations, and the other two codes are reserved.",
        *(succeeds(f"{relation} of {one.type}", compare(one, other, relation))
          for relation in RELATIONS
          for one, other in ((left, right),
                             (operand("FP16", BOUNDARIES), operand("FP16", BOUNDARIES, 1)))),
        *(_reserved_field(f"code {code}", Block("TCMP", "S32", attributes=Attributes(compare=code)))
          for code in "67"))
    yield own("TCMPS-MODES", "b",
              "TCMPS has six relations, and compares with zero without a B.IOR.",
              *(succeeds(f"{relation} of {source.type}",
                         compare(source, number(source.type, 2), relation))
                for relation in RELATIONS for source in (left, tile("FP32", "1 2 3 -4 nan"))),
              succeeds("no B.IOR", compare(tile("S32", "1 0 -1"), None)))
    yield point("TCMP-ORDER", "e",
                "TCMP orders by sign and type; zeros are equal, and NaNs unordered.",
                *(succeeds(name, compare(tile(name, "0x80 1"), tile(name, "1 0x80"), "LT"))
                  for name in ("S8", "U8")),
                flagged("zeros", compare(tile("FP32", "0 -0 1"), tile("FP32", "-0 0 2"))),
                flagged("signaling NaN", compare(tile("FP32", "snan 1"), tile("FP32", "snan 1"))))
    ten = tile("U8", "9 1 8 7 2 3 6 0 4 5")
    for call in (compare(ten, tile("U8", "5 " * 10), "GE"), compare(ten, 5, "GE")):
        name = call.operation
        yield point(f"{name}-PACKED", "e", f"{name} packs its first result into the lowest bit.",
                    succeeds("ten results keep their places", call), _stored_predicate(call))
        yield point(f"{name}-BUNDLE", "e", f"{name} makes a predicate tile and keeps its sources.",
                    succeeds("equality", example(name, "U16"), keeps_sources=True))
    used = Stage()
    result, = used.perform(example("TCMPS", "U8"))
    used.program.refuse(Block("TADDS", "U8", (3, 2, 4), bind([result], [("M", 128)])),
                        "tile-legality")
    yield point("TCMPS-MASK", "b", "TCMPS gives a predicate, which is no numeric tile.",
                succeeds("it serves as a mask", example("TCMPS", "U8")),
                used.program.case("arithmetic refuses it"))
    for name in ("TSEL", "TSELS"):
        yield point(f"{name}-BUNDLE", "e", f"{name} takes its first choice where the bit is set.",
                    succeeds("two rows", example(name, "U16"), keeps_sources=True))
        yield point(f"{name}-PACKED", "e",
                    f"{name} reads each bit of a predicate of several bytes.",
                    succeeds("nineteen columns", example(name, "U8", Shape(2, 19))))
    yield point("TSEL-EXACT", "e", "TSEL copies a signaling NaN as it is, and raises no flag.",
                flagged("FP32",
                        select([[1, 0, 1]], tile("FP32", "snan 1 -0"), tile("FP32", "1 -nan 2"))))
    both = operand("S32", Shape())
    yield own("TSEL-ONE-SOURCE", "e", "TSEL takes one tile as both choices.",
              succeeds("S32", select(pattern(2, 3), both, both)))
    large = example("TCMPS", "U8", Shape(size=256))
    yield own("TCMPS-SIZE", "b",
              "A predicate needs a byte or a bit of capacity for each element of its source.",
              succeeds("a byte each", large),
              succeeds("half a byte each", large.with_size(128)),
              succeeds("a bit each", example("TCMPS", "U8", Shape(size=1024)).with_size(128)))
    for call in (example("TSEL"), example("TSELS")):
        taller = call.with_source(1, replace(call.first, size=256)).with_size(256)
        yield own(f"{call.operation}-ROWS", "f",
                  f"{call.operation} needs a predicate with the physical rows of its first choice.",
                  refused("the choice and the result have more", taller))
    yield own("TSELS-DEFAULT", "e", "TSELS takes zero for its second choice without a B.IOR.",
              succeeds("no B.IOR", select(pattern(2, 3), operand("S32", Shape()), None)))
