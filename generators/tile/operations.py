"""The 109 operations: an example of each, and which variations of it are refused."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from generators.cases.reasons import ALLOCATION, CONTROL, LEGALITY
from generators.isa.forms import named
from generators.isa.tile_names import DATA_TYPES, OPERATIONS as SELECTORS, PRODUCTS, TRANSFERS
from generators.isa.tile_operations import TILE
from generators.machine.tile.operations import RULES
from generators.machine.tile.type_sets import both, usual_type

from . import conversion, elementwise, matrix, rearrange, transfer
from .call import Call
from .values import SMALL, Shape

# The starts whose selector is zero.
TEPL, TLSU, CUBE = (form.match for form in named("BSTART.TEPL BSTART.TLOAD BSTART.TMATMUL"))
CODES = {TEPL: SELECTORS, TLSU: TRANSFERS, CUBE: PRODUCTS}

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
    same_size: bool = True  # whether a larger destination is refused
    too_small: str = ALLOCATION
    malformed: str = CONTROL
    stream: str = "fixed"  # of B.IOT; "free" may be split, and "loose" only by the ASL
    name: str = ""

    def example(self, data_type: str | None = None, shape: Shape = SMALL) -> Call:
        return self.make(self.name, data_type or usual_type(self.name), shape)

    @property
    def fields(self) -> str:
        """Those of B.DATR that it has a use for."""
        if self.name in RULES:
            return RULES[self.name].fields.replace("canonicalize", "")
        return ("type rounding saturate" if self.name in PRODUCTS
                else "pad layout" if TILE[self.name].gathers else "layout")

    @property
    def is_by_element(self) -> bool:
        return self.make in (elementwise.by_element_example, elementwise.by_scalar_example)

    @property
    def selector(self) -> int:
        return next(codes[self.name] << 20 | carrier for carrier, codes in CODES.items()
                    if self.name in codes)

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
FUSED = replace(EXTREME, sources=[ANY_KIND, ANY_PEER, ANY_PEER])
SCALAR = Operation(elementwise.by_scalar_example, [FIRST], GIVEN | MATCHED | EARLY)
COMPARE = replace(SCALAR, make=elementwise.compare_example, same_size=False)
SELECT = replace(SCALAR, make=elementwise.select_example,
                 sources=[MASK, _unchecked(FIRST, "encoding") + " size"])
FILL = Operation(elementwise.fill_example, [], GIVEN | LATE, same_size=False)
FOLD = replace(COMPARE, make=elementwise.fold_example)
ROW_LINE = USABLE + " layout encoding height columns"
COLUMN_LINE = USABLE + " layout encoding height width columns"
BY_ROW = replace(SCALAR, make=elementwise.expand_example, sources=[FIRST, ROW_LINE])
BY_COLUMN = replace(BY_ROW, sources=[FIRST, COLUMN_LINE])
ROW_COPY = replace(BY_ROW, sources=[ROW_LINE], same_size=False,
                   dimensions=GIVEN | LATE | {"too few rows": LEGALITY})
COLUMN_COPY = replace(ROW_COPY, sources=[COLUMN_LINE], dimensions=GIVEN | EARLY | dict.fromkeys(
    ("too few columns", "other physical columns"), LEGALITY))
PARTIAL = Operation(elementwise.partial_example, [USABLE + " layout predicate"] * 2,
                    GIVEN | VALID | LATE | {"LB2 below LB0": LEGALITY}, same_size=False,
                    stream="free")
CONVERT = Operation(conversion.conversion_example, [ANY_KIND], GIVEN | MATCHED | LATE)
QUANTIZE = Operation(conversion.affine_example, [USABLE + " layout"], GIVEN | MATCHED | EARLY,
                     False)
MOVE = Operation(rearrange.transpose_example, [USABLE + " predicate"], VALID | LATE,
                 same_size=False, stream="loose")
GENERATE = Operation(rearrange.sequence_example, [], GIVEN | LATE | {"LB2 below LB0": LEGALITY},
                     same_size=False)
SORT = Operation(rearrange.sort_example, [USABLE + " layout"],
                 {"an LB1": LEGALITY, "an LB2": LEGALITY}, stream="free")
COPY = replace(MOVE, make=rearrange.copy_example, sources=["absent type cube layout predicate"],
               dimensions=MATCHED | LATE, same_size=True)
REGULAR = replace(MOVE, make=transfer.regular_example, sources=[], dimensions=LATE)
GATHER = Operation(transfer.indexed_example, [INDICES + " cube"], GIVEN | VALID | EARLY,
                   False, malformed=LEGALITY)
SCATTER = replace(GATHER, sources=[USABLE + " layout", INDICES + " layout"],
                  dimensions=GIVEN | MATCHED | EARLY)
PRIMARY = "absent type width height rows"
MULTIPLY = Operation(matrix.matrix_example, [PRIMARY] * 2,
                     {name: LEGALITY for name in (*GIVEN, "another M", "another N", "another K")
                      if name != "no LB0"},
                     False, malformed=LEGALITY, stream="free")
BIAS = replace(MULTIPLY, sources=[PRIMARY, PRIMARY, USABLE + " layout width height"])
ACCUMULATE = replace(MULTIPLY, sources=[PRIMARY] * 3, same_size=True, too_small=LEGALITY)


_KERNELS = {**dict.fromkeys("ADD SUB MUL DIV REM".split(), BINARY),
            **dict.fromkeys("AND OR XOR SHL SHR".split(), BITWISE), "MAX": EXTREME, "MIN": EXTREME}


def _along(axis: str, copy: Operation, combine: Operation) -> dict[str, Operation]:
    return {both("SUM MAX MIN PROD", f"{axis}*"): FOLD, f"{axis}EXPAND": copy,
            both("ADD SUB MUL DIV MAX MIN", f"{axis}EXPAND*"): combine,
            f"{axis}EXPANDEXPDIF": combine,
            both("MAX MIN", f"{axis}ARG*"): FOLD}


NUMBERS = USABLE + " predicate"
_ROWS = {
    **{f"T{name}": family for name, family in _KERNELS.items()},
    both(" ".join(_KERNELS), "T*S"): SCALAR, "TCMP": replace(COMPARE, sources=[FIRST, PEER]),
    "TABS TNOT TNEG": UNARY, "TEXP TLOG TRECIP TSQRT TRSQRT": SPECIAL, "TRELU": UNARY,
    "TSEL": replace(SELECT, sources=[*SELECT.sources, _unchecked(PEER, "encoding", "layout")]),
    "TCVT": CONVERT, "TFMA": FUSED, "TCMPS": COMPARE, "TSELS": SELECT, "TEXPANDS": FILL,
    **_along("TROW", ROW_COPY, BY_ROW), **_along("TCOL", COLUMN_COPY, BY_COLUMN),
    "TCONCAT": replace(MOVE, make=rearrange.concatenate_example,
                       sources=[NUMBERS, NUMBERS + " height width"]),
    "TEXTRACT": replace(MOVE, make=rearrange.extract_example, dimensions=LATE),
    "TINSERT": replace(MOVE, make=rearrange.insert_example, sources=[NUMBERS + " layout", NUMBERS],
                       dimensions={"an LB0": LEGALITY, "an LB1": LEGALITY}, same_size=True),
    "TIMG2COL": COPY,
    "TFILLPAD": replace(MOVE, make=rearrange.fill_padding_example, dimensions=LATE),
    "TCI": GENERATE, "TTRI": replace(GENERATE, make=rearrange.triangle_example),
    "THISTOGRAM": Operation(rearrange.histogram_example, [USABLE + " layout", NUMBERS + " height"],
                            FORBIDDEN, False),
    "TQUANT": QUANTIZE, "TDEQUANT": replace(QUANTIZE, sources=[NUMBERS + " layout"]), "TSORT": SORT,
    "TMRGSORT": replace(SORT, make=rearrange.merge_example, dimensions=FORBIDDEN,
                        sources=[USABLE + " layout height"] * 2, same_size=False),
    "TTRANS": MOVE,
    "TGATHER": replace(MOVE, make=rearrange.indexed_example, sources=[NUMBERS + " width", INDICES]),
    "TSCATTER": replace(MOVE, make=rearrange.indexed_example,
                        sources=[NUMBERS + " width height", INDICES]),
    both("ADD MUL MAX MIN", "TPART*"): PARTIAL, "TLOAD": REGULAR,
    "TSTORE": replace(REGULAR, sources=["absent cube"], dimensions={}),
    "TMOV": COPY,
    "TPREFETCH": replace(REGULAR, malformed=LEGALITY, dimensions={
        name: LEGALITY for name in (*GIVEN, *EARLY) if name != "no LB0"}),
    "MGATHER": GATHER, "MSCATTER": SCATTER,
    "MGATHER_MASK": replace(GATHER, sources=[INDICES + " layout", MASK]),
    "MSCATTER_MASK": replace(SCATTER, sources=[USABLE, INDICES, MASK]),
    "MGATHER_CAS": replace(GATHER, sources=[INDICES, *[USABLE + " width height"] * 2]),
    "GMOV": replace(COPY, sources=[USABLE + " layout"], dimensions=FORBIDDEN, stream="fixed",
                    malformed=LEGALITY, too_small=LEGALITY),
    **{name: BIAS if TILE[name].biased else ACCUMULATE if TILE[name].accumulates else MULTIPLY
       for name in PRODUCTS}}
OPERATIONS = {name: replace(family, name=name)
              for names, family in _ROWS.items() for name in names.split()}


def example(name: str, data_type: str | None = None, shape: Shape = SMALL) -> Call:
    return OPERATIONS[name].example(data_type, shape)
