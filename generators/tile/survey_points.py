"""Upstream points that each go over many operations."""

from collections.abc import Iterator
from dataclasses import replace

from generators.common import Case, Vector
from generators.isa.tile_names import DATA_TYPES
from generators.machine.tile.block import Block, Local
from generators.machine.tile.type_sets import CONTRACT, LEGAL

from .builder import Program
from .call import Undefined, judged, refused, succeeds
from .conversion_points import to
from .elementwise import by_element, by_scalar, select
from .matrix_points import NAMES, mixed_types
from .operations import CUBE, OPERATIONS, TEPL, TLSU, example
from .points import point
from .rearrange import insert, merge, sort
from .rearrange_points import MISCODED, wrong_index
from .refusals import undecodable
from .results import in_place
from .values import Shape, operand, tile

SHARED_VARIANTS = (9, 10, 11, 12, 14)

# A point, its kind, what it says, and its operations, each with a type if it is not the usual one.
TOURS = [
    ("TESTTILECOMPLEX-EXECUTION", "e",
     "The partial, counting and sorting operations give their results.",
     "TPARTADD:U32 TCI:U32 THISTOGRAM TSORT TMRGSORT"),
    ("TESTTILEEXPANSION-EXECUTION", "e", "A row broadcast adds and divides.",
     "TROWEXPANDADD:U64 TROWEXPANDDIV:U64"),
    ("TESTTILEGENERATION-EXECUTION", "e", "A sequence, a triangle and a fill make their elements.",
     "TCI:U32 TTRI:U32 TFILLPAD:U32"),
    ("TESTTILEREARRANGEMENT-EXECUTION", "e",
     "Extraction, transposition and gathering move their elements.",
     "TEXTRACT:U32 TTRANS:U32 TGATHER:U16"),
    ("TESTTILEREDUCTION-EXECUTION", "e", "Sums and places of maxima are found along both axes.",
     "TROWSUM:U32 TCOLSUM:U32 TROWARGMAX:U32 TCOLARGMAX:U32"),
    ("TESTTILEMATMUL-EXECUTION", "e",
     "Products of any positive dimensions, plain, with a bias and accumulated.",
     "TMATMUL:U16 TMATMUL_BIAS:U16 TMATMUL_ACC:U16 TGEMV:U16"),
    ("TESTTILEHANDLERCLOSURE-BOUNDARY", "b", "Each kind of tile operation reaches a result.",
     "TCMP:U16 TCMPS:U16 TEXPANDS:U64 TADDS:U16 TSEL:U16 TSELS:U16 TNEG TCONCAT:U64 TINSERT:U64 "
     "TMOV:U64 TSCATTER:U64 TGEMV_ACC:FP16 TGEMV_BIAS:FP16 TGEMV_MX TMATMUL_MX"),
    ("TESTTILESELECTORCLOSUREEXTENSIONS-BOUNDARY", "b",
     "The masked, atomic and scaled selectors reach their results.",
     "MGATHER_MASK:U64 MSCATTER_MASK:U64 MGATHER_CAS:U64 TMATMUL_MX_BIAS TMATMUL_MX_ACC "
     "TGEMV_MX_BIAS TGEMV_MX_ACC"),
    ("STAGE4-CARRIER-TYPES", "b", "Each family of operations has its own set of data types.",
     "TADD:FP32 TADD:HiF8 TAND:S64 TAND:FP32 TSEL:BF16 TSEL:U4X2 TCI:U16 TCI:U8 TTRANS:E3M2 "
     "TTRANS:U4X2 TTRANS:HiF4X2 GMOV:U4X2 GMOV:E2M3 TPREFETCH:HF32 TLOAD:FP64 TSTORE:U64")]


def tour(text: str) -> Iterator[Case]:
    for name, _, data_type in (word.partition(":") for word in text.split()):
        call = example(name, data_type or None)
        legal = call.type in LEGAL[name]
        assert legal or call.type not in CONTRACT[name]
        yield judged(f"{name} {call.type}", call, legal)


def named_in(text: str) -> str:
    return " ".join(dict.fromkeys(word.partition(":")[0] for word in text.split()))


def assigned(carrier: int) -> list[str]:
    return [name
            for name, operation in OPERATIONS.items() if operation.selector & 0xfffff == carrier]


def starts(carrier: int) -> Case:
    program = Program()
    for name in assigned(carrier):
        program.commit(Block(name, "S32", bindings=[Local(["T#1"], mask="0000")],
                             word=OPERATIONS[name].word("S32")))
    return program.case("each assigned selector starts a block")


def reserved(carrier: int, codes: range) -> Iterator[Case]:
    taken = {OPERATIONS[name].selector >> 20 for name in assigned(carrier)}
    for code in codes:
        if code not in taken and (carrier != TLSU or code not in SHARED_VARIANTS):
            yield undecodable(f"selector {code:#04x} of {carrier:#x}",
                              DATA_TYPES["S32"] << 27 | code << 20 | carrier)


def _selectors() -> Iterator[Vector]:
    yield point("VEC-SFU-SELECTOR-BOUND", "b", "Exactly 87 VEC and SFU selectors decode.",
                starts(TEPL), *reserved(TEPL, range(128)), of=" ".join(assigned(TEPL)))
    yield point("VEC-SFU-RESERVED-BOUND-002", "b",
                "Each other VEC or SFU selector is an illegal instruction.",
                *reserved(TEPL, range(128)), of="TADD")
    yield point(
        "TLSU-DECODE-BOUND-004", "b", "Each TLSU selector does its own operation, or is illegal.",
        *tour(" ".join(assigned(TLSU))), *reserved(TLSU, range(32)), of=" ".join(assigned(TLSU)))
    yield point("CUBE-SELECTORS-BOUND", "b",
                "Each CUBE selector does its own operation on types of one class, or is illegal.",
                *tour(" ".join(NAMES)), *reserved(CUBE, range(32)), *mixed_types(),
                of=" ".join(NAMES))
    yield point("TESTDECODEDTILEEXECUTION-EXECUTION", "e",
                "Each of the three families executes, and refuses a spare selector.",
                *tour("TADD TLOAD:U64 TMATMUL"), *reserved(CUBE, range(8, 9)),
                *reserved(TEPL, range(127, 128)), of="TADD TLOAD TMATMUL")


def generate() -> Iterator[Vector]:
    for name, kind, says, text in TOURS:
        yield point(name, kind, says, *tour(text), of=named_in(text))
    yield from _selectors()
    add, total = example("TADD"), example("TROWSUM")
    partly = Undefined(add.first)
    yield point("TESTTILEELEMENTDEFINEDNESS-EXECUTION", "e",
                "A tile can be read only once all its valid elements are defined.",
                refused("TADD", add.with_source(0, partly)),
                refused("TROWSUM", total.with_source(0, partly)), succeeds("defined", add),
                of="TADD TROWSUM")
    yield point("TESTDECODEDTILELEGALITYFAULTS-FAULT", "f",
                "An illegal operand gives trap 5 at the end of its block.",
                refused("undefined", add.with_source(1, partly)),
                refused("a zero divisor",
                        by_element("TDIV", tile("S32", "4 5"), tile("S32", "2 0"))),
                refused("another shape", add.with_source(1, operand("S32", Shape(1, 3)))),
                refused("a wrong bias",
                        example("TMATMUL_BIAS").with_source(2, operand("S32", Shape(2, 3)))),
                of="TADD TDIV TMATMUL_BIAS")
    yield point("TESTTILEELEMENTWISEANDALIASING-EXECUTION", "e",
                "Elementwise operations read their sources before they write.", in_place(add),
                *tour("TDIV TFMA TEXPANDS"), of="TADD TDIV TFMA TEXPANDS")
    yield point("TESTTILECONVERSION-EXECUTION", "e",
                "A conversion reads the sign of its source before it narrows or widens.",
                *(succeeds(f"{source} to {target}",
                           to(target, source,
                              "0x80 0x7f 0xff" if source[1] == "8" else "-1 257 -129"))
                  for source, target in (("S8", "S64"), ("S8", "U16"), ("U8", "S16"), ("S16", "U8"),
                                         ("U64", "S8"), ("S64", "U32"))),
                *tour("TQUANT TDEQUANT"), of="TCVT TQUANT TDEQUANT")
    yield point(
        "STAGE4-CARRIER", "e", "Logic and selection keep raw bits, and arithmetic checks them.",
        *tour("TAND:U32 TXOR:U32"),
        succeeds("TSEL", select([[1, 0]], tile("FP32", "snan 1"), tile("FP32", "1 -nan"))),
        refused("TF32 with low bits set",
                replace(by_scalar("TADDS", operand("TF32", Shape(2, 2)), 0), sources=[MISCODED])),
        of="TAND TXOR TSEL TADDS")
    yield point("VEC-SFU-INDEX-CORNERS-BOUND-004", "b",
                "Indices and group widths work at their limits, and are refused past them.",
                *tour("TSCATTER:U32 THISTOGRAM:U16"),
                succeeds("groups of one", sort(tile("FP32", "4 1 3 2"), 1)),
                wrong_index("TGATHER", "U32", "0 1; 2 0"),
                wrong_index("TSCATTER", "U32", "0 1; 3 0"), of="TSCATTER TGATHER TSORT THISTOGRAM")
    yield point("VEC-SFU-LAYOUT-ALIAS-BOUND-003", "b",
                "Layouts must match, and an insertion into its own hand keeps the rest.",
                refused("column-major",
                        add.with_source(1, replace(add.first, layout="ColumnMajor"))),
                in_place(insert(add.first, tile("S32", "41"))), of="TADD TINSERT")
    yield point("VEC-SFU-RESULTS-BOUND-005", "b",
                "A merge with equal values, a fused sum and a sort give exact results.",
                succeeds("TMRGSORT", merge(tile("FP32", "-0 1 1"), tile("FP32", "0 1 2"))),
                *tour("TFMA"), succeeds("TSORT", sort(tile("FP32", "2 1 2 1"))),
                of="TMRGSORT TFMA TSORT")
