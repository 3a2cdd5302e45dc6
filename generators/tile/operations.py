"""The 109 operations: a selector, an example, and which variations of it are refused."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from generators.isa.tile_names import DATA_TYPES
from generators.machine.tile.type_sets import usual_type

from . import conversion, elementwise, matrix, rearrange, transfer
from .call import ALLOCATION, CONTROL, LEGALITY, Call
from .values import SMALL, Shape

TEPL, TLSU, CUBE = 0x19181, 0x11181, 0x31181

# The fault for each wrong dimension of refusals.py. One that is not named is legal.
LEFT_OUT = ("no LB0", "LB0 of zero", "LB1 of zero", "LB2 of zero")
GIVEN = dict.fromkeys(LEFT_OUT, LEGALITY)
MATCHED = dict.fromkeys(("too few columns", "too few rows", "other physical columns"), LEGALITY)
LATE = {"three physical columns": ALLOCATION, "LB2 below LB0": ALLOCATION}
EARLY = dict.fromkeys(LATE, LEGALITY)
FORBIDDEN = dict.fromkeys(("an LB0", "an LB1", "an LB2"), LEGALITY)
VALID = {name: LEGALITY for name in ("too few columns", "too few rows")}

# The variations for which a source is refused; refusals.py has the variations.
USABLE = "absent undefined type cube"
ANY_KIND = USABLE + " layout encoding"  # the ASL lets a predicate pass for U8
FIRST = ANY_KIND + " predicate"
ANY_PEER = ANY_KIND + " width height columns size"
PEER = ANY_PEER + " predicate"
MASK = "absent numeric width height"
INDICES = "absent undefined float width height"


@dataclass(frozen=True)
class Operation:
    make: Callable[[str, str, Shape], Call]
    sources: Sequence[str]
    dimensions: Mapping[str, str]
    fields: str = "pad"  # of B.DATR
    header_types_result: bool = True  # whether the type in B.DATR becomes the destination's
    same_size: bool = True  # whether a larger destination is refused
    too_small: str = ALLOCATION
    malformed: str = CONTROL
    stream: str = "fixed"  # of B.IOT; "free" may be split, and "loose" only by the ASL
    refuses_registers: bool = False  # even an all-zero B.IOR
    name: str = ""
    selector: int = 0

    def example(self, data_type: str | None = None, shape: Shape = SMALL) -> Call:
        return self.make(self.name, data_type or usual_type(self.name), shape)

    def word(self, data_type: str) -> int:
        code: int = DATA_TYPES[data_type]
        return code << 27 | self.selector


def _unchecked(variations: str, *names: str) -> str:
    return " ".join(name for name in variations.split() if name not in names)


EXTREME = Operation(elementwise.by_element_example, [FIRST, PEER], GIVEN | MATCHED | LATE)
BINARY = replace(EXTREME, sources=[_unchecked(source, "encoding") for source in EXTREME.sources])
BITWISE = replace(BINARY, dimensions=MATCHED | LATE, stream="loose")
UNARY = replace(EXTREME, sources=[FIRST])
SPECIAL = replace(UNARY, dimensions=MATCHED | LATE, stream="loose")
FUSED = replace(EXTREME, sources=[ANY_KIND, ANY_PEER, ANY_PEER], refuses_registers=True)
SCALAR = Operation(elementwise.by_scalar_example, [FIRST], GIVEN | MATCHED | EARLY)
COMPARE = replace(SCALAR, make=elementwise.compare_example, fields="pad compare", same_size=False,
                  header_types_result=False)
SELECT = replace(SCALAR, make=elementwise.select_example,
                 sources=[MASK, _unchecked(FIRST, "encoding") + " size"])
FILL = Operation(elementwise.fill_example, [], GIVEN | LATE, same_size=False)
FOLD = replace(COMPARE, make=elementwise.fold_example, fields="pad", refuses_registers=True)
ROW_LINE = USABLE + " layout encoding height columns"
COLUMN_LINE = USABLE + " layout encoding height width columns"
BY_ROW = replace(SCALAR, make=elementwise.expand_example, sources=[FIRST, ROW_LINE],
                 refuses_registers=True)
BY_COLUMN = replace(BY_ROW, sources=[FIRST, COLUMN_LINE])
ROW_COPY = replace(BY_ROW, sources=[ROW_LINE], same_size=False,
                   dimensions=GIVEN | LATE | {"too few rows": LEGALITY})
COLUMN_COPY = replace(ROW_COPY, sources=[COLUMN_LINE], dimensions=GIVEN | EARLY | dict.fromkeys(
    ("too few columns", "other physical columns"), LEGALITY))
PARTIAL = Operation(elementwise.partial_example, [USABLE + " layout predicate"] * 2,
                    GIVEN | VALID | LATE | {"LB2 below LB0": LEGALITY}, "", same_size=False,
                    stream="free", refuses_registers=True)
CONVERT = Operation(conversion.conversion_example, [ANY_KIND], GIVEN | MATCHED | LATE,
                    "pad saturate type rounding layout", False, refuses_registers=True)
QUANTIZE = Operation(conversion.affine_example, [USABLE + " layout"], GIVEN | MATCHED | EARLY,
                     "type rounding saturate", False, False)
MOVE = Operation(rearrange.transpose_example, [USABLE + " predicate"], VALID | LATE, "layout",
                 same_size=False, stream="loose")
GENERATE = Operation(rearrange.sequence_example, [], GIVEN | LATE | {"LB2 below LB0": LEGALITY}, "",
                     same_size=False)
SORT = Operation(rearrange.sort_example, [USABLE + " layout"],
                 {"an LB1": LEGALITY, "an LB2": LEGALITY}, "", False, stream="free")
COPY = replace(MOVE, make=rearrange.copy_example, sources=["absent type cube layout predicate"],
               dimensions=MATCHED | LATE, same_size=True)
REGULAR = replace(MOVE, make=transfer.regular_example, sources=[], dimensions=LATE)
GATHER = Operation(transfer.indexed_example, [INDICES + " cube"], GIVEN | VALID | EARLY,
                   "pad layout", False, False, malformed=LEGALITY)
SCATTER = replace(GATHER, sources=[USABLE + " layout", INDICES + " layout"], fields="layout",
                  dimensions=GIVEN | MATCHED | EARLY)
PRIMARY = "absent type width height rows"
MULTIPLY = Operation(matrix.matrix_example, [PRIMARY] * 2,
                     {name: LEGALITY for name in (*GIVEN, "another M", "another N", "another K")
                      if name != "no LB0"},
                     "type rounding saturate", False, False, malformed=LEGALITY, stream="free")
BIAS = replace(MULTIPLY, sources=[PRIMARY, PRIMARY, USABLE + " layout width height"])
ACCUMULATE = replace(MULTIPLY, sources=[PRIMARY] * 3, same_size=True, too_small=LEGALITY)


def _elementwise(suffix: str, first: int) -> dict[str, tuple[int, Operation]]:
    rows = {"ADD": (0, BINARY), "SUB": (1, BINARY), "MUL": (2, BINARY), "DIV": (3, BINARY),
            "REM": (4, BINARY), "AND": (6, BITWISE), "OR": (7, BITWISE), "XOR": (8, BITWISE),
            "SHL": (9, BITWISE), "SHR": (10, BITWISE), "MAX": (11, EXTREME), "MIN": (12, EXTREME)}
    return {f"T{name}{suffix}": (first + code, SCALAR if suffix else family)
            for name, (code, family) in rows.items()}


def _along(axis: str, first: int, copy: Operation,
           combine: Operation) -> dict[str, tuple[int, Operation]]:
    families = {
        **dict.fromkeys(("SUM", "MAX", "MIN", "PROD"), FOLD), "EXPAND": copy,
        **{f"EXPAND{name}": combine for name in ("ADD", "SUB", "MUL", "DIV", "MAX", "MIN")},
        "EXPANDEXPDIF": replace(combine, fields="pad type", header_types_result=False),
        "ARGMAX": FOLD, "ARGMIN": FOLD}
    return {axis + name: row for name, row in zip(families, enumerate(families.values(), first))}


_TEPL = {
    **_elementwise("", 0), **_elementwise("S", 0x20),
    "TCMP": (0x0d, replace(COMPARE, sources=[FIRST, PEER], refuses_registers=True)),
    "TABS": (0x0f, UNARY), "TNOT": (0x10, UNARY), "TNEG": (0x11, UNARY), "TEXP": (0x12, SPECIAL),
    "TLOG": (0x13, SPECIAL), "TRECIP": (0x14, SPECIAL), "TSQRT": (0x15, SPECIAL),
    "TRSQRT": (0x16, SPECIAL), "TRELU": (0x17, UNARY),
    "TSEL": (0x1a,
             replace(SELECT, sources=[*SELECT.sources, _unchecked(PEER, "encoding", "layout")],
                     refuses_registers=True)),
    "TCVT": (0x1b, CONVERT), "TFMA": (0x1c, FUSED), "TCMPS": (0x2d, COMPARE),
    "TSELS": (0x3a, SELECT), "TEXPANDS": (0x3b, FILL), **_along("TROW", 0x40, ROW_COPY, BY_ROW),
    **_along("TCOL", 0x50, COLUMN_COPY, BY_COLUMN),
    "TCONCAT": (0x60,
                replace(MOVE, make=rearrange.concatenate_example,
                        sources=[USABLE + " predicate", USABLE + " predicate height width"])),
    "TEXTRACT": (0x62, replace(MOVE, make=rearrange.extract_example, dimensions=LATE)),
    "TINSERT": (0x63,
                replace(MOVE, make=rearrange.insert_example, same_size=True,
                        sources=[USABLE + " layout predicate", USABLE + " predicate"],
                        dimensions={"an LB0": LEGALITY, "an LB1": LEGALITY})),
    "TIMG2COL": (0x64, replace(COPY, fields="")),
    "TFILLPAD": (0x65, replace(MOVE, make=rearrange.fill_padding_example, dimensions=LATE)),
    "TCI": (0x66, GENERATE), "TTRI": (0x67, replace(GENERATE, make=rearrange.triangle_example)),
    "THISTOGRAM": (0x68,
                   Operation(rearrange.histogram_example,
                             [USABLE + " layout", USABLE + " height predicate"], FORBIDDEN,
                             "pad type", False, False)),
    "TQUANT": (0x6a, QUANTIZE),
    "TDEQUANT": (0x6b,
                 replace(QUANTIZE, fields="type rounding", sources=[USABLE + " layout predicate"])),
    "TSORT": (0x6c, SORT),
    "TMRGSORT": (0x6d,
                 replace(SORT, make=rearrange.merge_example, dimensions=FORBIDDEN,
                         sources=[USABLE + " layout height"] * 2, same_size=False)),
    "TTRANS": (0x6e, MOVE),
    "TGATHER": (0x6f,
                replace(MOVE, make=rearrange.indexed_example,
                        sources=[USABLE + " predicate width", INDICES])),
    "TSCATTER": (0x70,
                 replace(MOVE, make=rearrange.indexed_example,
                         sources=[USABLE + " predicate width height", INDICES])),
    **{f"TPART{name}": (code, PARTIAL)
       for code, name in enumerate(("ADD", "MUL", "MAX", "MIN"), 0x71)}}
_TLSU = {"TLOAD": (0, REGULAR),
         "TSTORE": (1,
                    replace(REGULAR, sources=["absent cube"], dimensions={},
                            header_types_result=False)),
         "TMOV": (2, COPY),
         "TPREFETCH": (3,
                       replace(REGULAR, malformed=LEGALITY, header_types_result=False,
                               dimensions={name: LEGALITY
                                           for name in (*GIVEN, *EARLY) if name != "no LB0"})),
         "MGATHER": (4, GATHER), "MSCATTER": (5, SCATTER),
         "MGATHER_MASK": (6, replace(GATHER, sources=[INDICES + " layout", MASK])),
         "MSCATTER_MASK": (7, replace(SCATTER, sources=[USABLE, INDICES, MASK])),
         "MGATHER_CAS": (8, replace(GATHER, sources=[INDICES, *[USABLE + " width height"] * 2])),
         "GMOV": (13,
                  replace(COPY, sources=[USABLE + " layout"], dimensions=FORBIDDEN, stream="fixed",
                          malformed=LEGALITY, too_small=LEGALITY))}
_CUBE = {name + scaled + suffix: (first + step + code, family)
         for name, first in (("TMATMUL", 0), ("TGEMV", 16))
         for scaled, step in (("", 0), ("_MX", 4))
         for code, (suffix, family) in enumerate((("", MULTIPLY), ("_BIAS", BIAS),
                                                  ("_ACC", ACCUMULATE)))}

OPERATIONS = {name: replace(family, name=name, selector=code << 20 | carrier)
              for carrier, rows in ((TEPL, _TEPL), (TLSU, _TLSU), (CUBE, _CUBE))
              for name, (code, family) in rows.items()}


def example(name: str, data_type: str | None = None, shape: Shape = SMALL) -> Call:
    return OPERATIONS[name].example(data_type, shape)
