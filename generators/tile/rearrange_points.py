"""Upstream points about operations that move elements within or between Local tiles."""

from collections.abc import Iterator
from dataclasses import replace

from generators.cases.reasons import LEGALITY
from generators.common import Case, Vector
from generators.machine.tile.block import Attributes, Block, bind
from generators.machine.tile.data import Tile
from generators.machine.tile.operations import INDEX_TYPES
from generators.machine.tile.type_sets import ALL

from .builder import Program, fetch, share
from .call import Call, Stage, Undefined, refused, succeeds
from .operations import OPERATIONS, example
from .points import own, point
from .rearrange import (by_registers, concatenate, extract, fill_padding, gather, insert, moved,
                        scatter, transpose)
from .refusals import reserved_types
from .values import Shape, operand, tile

MISCODED = tile("TF32", "0x3f800001 0x40001fff; 0x7f800001 0x00000001")


def _partly_defined(name: str, row: int, copies: bool = True) -> Case:
    """Only the first of four rows is defined. TGATHER asks that of each element that it reads."""
    program, whole = Program(), operand("U32", Shape(4, 2, 8))
    program.commit(share(program.load(whole), whole))
    program.commit(fetch(whole, program.hand(), "EXTRACT", "1000"))
    held, block = "U@1", Block("TGATHER", "U32", (2, 1, 2))
    if copies:
        held = program.result(Block("TMOV", "U32", (2, 4, 8)), [held], 128, "1000")
    sources = [held, program.load(Tile("U32", [[0, row]]))]
    if row:
        return program.refuse(replace(block,
                                      bindings=bind(sources, [("T", 128)], "1000"))).case(name)
    result = program.result(block, sources, 128, "1000")
    return program.holds(result, Tile("U32", whole.rows[:1]), "1000").case(name)


def _windows() -> Iterator[Vector]:
    large, small = operand("U16", Shape(6, 6)), tile("U16", "501 502")
    yield point("TCONCAT-COLUMNS", "e", "TCONCAT puts each right row after its left row.",
                succeeds("two and one", concatenate(tile("U16", "1 2; 3 4"), tile("U16", "5; 6"))),
                succeeds("one tile twice", concatenate(small, small)),
                refused("a right source of fewer rows", concatenate(large, large).with_source(
                    1, operand("U16", Shape(5, 6)))),
                refused("a left source of fewer rows", concatenate(large, large).with_source(
                    0, operand("U16", Shape(5, 6)))))
    yield point(
        "TTRANS-RECT", "e", "TTRANS swaps the rows and columns of a region that is not square.",
        succeeds("two by three", transpose(tile("U16", "1 2 3; 4 5 6")), keeps_sources=True))
    yield point("TEXTRACT-WINDOW", "e", "TEXTRACT copies the window at its two offsets.",
                succeeds("the same values at either reading of the offsets",
                         example("TEXTRACT", "U16")),
                *(succeeds(f"{height} by {width}",
                           extract(large, height, width))
                  for height, width in ((1, 2), (4, 2))),
                *(succeeds(f"GPRs of {top} and {left}",
                           by_registers(extract(large, 2, 3), top, left))
                  for top, left in ((1, 0), (0, 2), (4, 3))),
                *(refused(f"GPRs of {top} and {left}",
                          replace(extract(large, 2, 3), scalars=[top, left]))
                  for top, left in ((5, 0), (0, 4), (1 << 32, 0))),
                *(refused(f"past the last {name}", replace(extract(large, 2, 3), sources=[source]))
                  for name, source in (("row", operand("U16", Shape(4, 5))),
                                       ("column", operand("U16", Shape(5, 4))))))
    tall, wide = operand("U16", Shape(5, 2)), operand("U16", Shape(2, 5))
    yield point(
        "TINSERT-OLD", "e", "TINSERT replaces one window and keeps the rest of the old tile.",
        succeeds("at the origin", insert(large, small), keeps_sources=True),
        succeeds("the whole tile", insert(tall, operand("U16", Shape(5, 2), 1))),
        *(succeeds(name, call)
          for name, call in (("two rows down", insert(tall, operand("U16", Shape(3, 1), 1), top=2)),
                             ("two columns across",
                              insert(wide, operand("U16", Shape(1, 3), 1), left=2)))),
        *(succeeds(f"GPRs of {top} and {left}", by_registers(insert(large, small), top, left))
          for top, left in ((1, 0), (0, 3), (5, 4))),
        *(refused(f"a window too {name}", replace(insert(old, small), sources=[old, window]))
          for name, old, window in (("wide", tall, operand("U16", Shape(1, 3))),
                                    ("tall", wide, operand("U16", Shape(3, 1))))))
    source = tile("U16", "1 2; 3 4", columns=4)
    filled = fill_padding(source, 3, 3, 0x12345)
    yield point(
        "TFILLPAD-SCALAR", "e", "TFILLPAD fills all that its source does not cover with a GPR.",
        succeeds("a larger valid region",
                 replace(filled, padding=[(0, 3, 0x2345), (31, 3, 0x2345)])),
        succeeds("no B.IOR", fill_padding(source, 3, 4, None)),
        *(refused(f"fewer {name} than the source", call)
          for name, call in (
              ("columns", filled.with_dimension(0, 1)), ("rows", filled.with_dimension(1, 1)),
              ("physical columns", filled.with_source(0, replace(source, columns=8))),
              ("physical rows", filled.with_source(0, replace(source, size=512))))))
    yield point("TMOV-DEFINED", "e",
                "TMOV copies defined elements, and makes none out of the rest.",
                succeeds("defined", moved("TMOV", [source], source), keeps_sources=True),
                _partly_defined("a defined element is copied", 0),
                _partly_defined("an undefined one stays so", 1))
    yield own("TGATHER-DEFINED", "b", "TGATHER needs only the elements that it selects.",
              _partly_defined("they are defined", 0, False),
              _partly_defined("one is not", 1, False))


def _layouts_and_encodings() -> Iterator[Vector]:
    for name in ("TCONCAT", "TEXTRACT", "TINSERT", "TTRANS", "TGATHER", "TSCATTER", "TMOV"):
        call = example(name, "FP64")
        turned = [replace(source, layout="ColumnMajor") if source.type == "FP64" else source
                  for source in call.sources if isinstance(source, Tile)]
        cases = [succeeds("column-major throughout",
                          replace(call, sources=turned, attributes=Attributes("ND2DN")))]
        if name not in ("TINSERT", "TMOV"):
            cases += [succeeds("column-major sources", replace(call, sources=turned)),
                      succeeds("a column-major result",
                               replace(call, attributes=Attributes("ND2DN")))]
        if name in ("TCONCAT", "TEXTRACT", "TTRANS"):
            cases.append(refused("a column-major result of an undefined source", replace(
                call.with_source(0, Undefined(call.first)), attributes=Attributes("ND2DN"))))
        yield own(f"{name}-LAYOUTS", "e", f"{name} works on logical places, whatever the layout.",
                  *cases)
    yield own("MOVE-ENCODINGS", "e", "Moving a value does not check its encoding.",
              *(succeeds(call.operation, call) for call in (
                  transpose(MISCODED), concatenate(MISCODED, MISCODED), insert(MISCODED, MISCODED),
                  moved("TMOV", [MISCODED], MISCODED), fill_padding(MISCODED, 3, 2, 1))),
              of="TMOV TTRANS TCONCAT TINSERT TFILLPAD")


def by_index(name: str, data_type: str, index_type: str) -> Call:
    call = example(name, data_type)
    indices = call.sources[1]
    assert isinstance(indices, Tile)
    return call.with_source(1, replace(indices, type=index_type))


def index_types(name: str) -> Iterator[Case]:
    for index_type, data_type in zip(INDEX_TYPES, ("FP64", "U8", "FP16", "HiF8", "U8", "S32")):
        yield succeeds(f"{name} of {data_type} by {index_type}",
                       by_index(name, data_type, index_type))
    for index_type in ("S8", "U8", "U4X2"):
        yield refused(f"{name} by {index_type}", by_index(name, "S32", index_type))
    yield refused(f"{name} of U4X2", by_index(name, "U4X2", "S32"))


def wrong_index(name: str, index_type: str, text: str) -> Case:
    return refused(f"{name} by {index_type} {text}",
                   example(name, shape=Shape(2, 2)).with_source(1, tile(index_type, text)))


def _gather_from_padding(name: str, indices: str) -> Case:
    """TFILLPAD defines every physical element, so only the valid region can stop the gather."""
    stage = Stage()
    source = tile("U16", "1; 2", columns=2)
    filled, = stage.perform(fill_padding(source, 2, 1, 7))
    call = gather(tile("U16", "1 7; 2 7; 7 7"), tile("S32", indices))
    stage.program.refuse(stage.block(call, [filled, stage.local(call.sources[1])], "N"), LEGALITY)
    return stage.program.case(name)


def _indexed() -> Iterator[Vector]:
    source, indices = tile("U16", "11 12; 21 22; 31 32"), tile("S32", "2 0; 1 2")
    yield point("TGATHER-ROWS", "e", "TGATHER takes each index as a row of the same column.",
                succeeds("two rows of three", gather(source, indices), keeps_sources=True),
                succeeds("a source with more columns", gather(source, tile("U32", "1; 1; 0; 2"))))
    yield point("INDEXED-MAP", "e", "An index names a row, and the column stays.",
                succeeds("one row", gather(source, tile("U16", "1 0"))), of="TGATHER")
    spread = scatter(tile("U16", "1 2; 3 4"), indices, 3)
    yield point("TSCATTER-ROWS", "e", "TSCATTER sends each element to a row, and clears the rest.",
                succeeds("three rows", replace(spread, padding=[(31, 1, 0)]), keeps_sources=True))
    yield point("TGATHER-NEGATIVE", "b", "TGATHER refuses a negative index.",
                *(wrong_index("TGATHER", name, "0 1; 1 -1") for name in ("S16", "S32", "S64")))
    yield own("TGATHER-PADDING", "f", "TGATHER reads no padding, even where it is defined.",
              _gather_from_padding("the next row", "2"),
              _gather_from_padding("the next column", "0 1"))
    yield point("TSCATTER-DUP", "b", "TSCATTER refuses two elements for one place.",
                wrong_index("TSCATTER", "S32", "0 1; 2 1"),
                wrong_index("TSCATTER", "U16", "2 0; 2 1"))
    for name, past in (("TGATHER", 2), ("TSCATTER", 3)):
        swap = tile("U64", "1 0; 0 1")
        yield point(
            f"{name}-STAGE2-DECODED", "e", f"{name} moves raw bits, by indices of any width.",
            succeeds("TF32 with low bits set",
                     gather(MISCODED, swap) if name == "TGATHER" else scatter(MISCODED, swap, 2)),
            succeeds("U64 by S16", by_index(name, "U64", "S16")),
            wrong_index(name, "U64", "0 1; 1 0x100000000"))
        yield own(f"{name}-INDICES", "b",
                  f"{name} takes six index types, and only rows that exist.", *index_types(name),
                  wrong_index(name, "U16", f"0 1; {past} 0"), wrong_index(name, "S32", "0 1; -1 0"))
    yield point("INDEXED-TYPES", "b", "The type of an index does not depend on that of the data.",
                *index_types("TGATHER"), *index_types("TSCATTER"), of="TGATHER TSCATTER")


def _image_to_column() -> Iterator[Vector]:
    call = example("TIMG2COL")
    yield point("TIMG2COL-STATIC", "i",
                "The selector of TIMG2COL starts a block that needs a feature map.",
                refused("by its word", replace(call, word=OPERATIONS["TIMG2COL"].word(call.type))))
    yield own("TIMG2COL-NO-MAP", "f",
              "TIMG2COL is always refused, since no instruction makes a feature map.",
              *(refused(name, example("TIMG2COL", name)) for name in ALL),
              refused("no source", replace(call, sources=[]), "bundle-control"),
              *reserved_types(OPERATIONS["TIMG2COL"]))


def generate() -> Iterator[Vector]:
    for part in (_windows, _layouts_and_encodings, _indexed, _image_to_column):
        yield from part()
