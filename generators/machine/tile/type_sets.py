"""The data types of each operation, by the ASL and by the text of its contract."""

from generators.machine.numeric.formats import TYPES

from .data import BITS

Types = tuple[str, ...]


def without(types: Types, names: str) -> Types:
    return tuple(name for name in types if name not in names.split())


ALL = tuple(TYPES)
UNPACKED = tuple(name for name in ALL if BITS[name] > 4)
NARROW = without(ALL, "FP64 S64 U64")
CARRIERS = without(UNPACKED, "FP64 S64 U64")
FLOATS = ("FP64", "FP32", "TF32", "HF32", "FP16", "BF16", "E4M3", "E5M2")
INTEGERS = ("S64", "S32", "S16", "S8", "U64", "U32", "U16", "U8")
ARITHMETIC = FLOATS + INTEGERS
COMMON_FLOATS = ("FP32", "FP16", "BF16")
COMMON = COMMON_FLOATS + without(INTEGERS, "S64 U64")
COMMON_WIDE = without(COMMON, "S8 U8")
MATRIX = without(ALL, "FP64 E8M0 HiF4X2 S64 S32 U64 U32")
SCALED = ("E4M3", "E5M2", "E2M1X2", "E1M2X2")


def both(names: str, forms: str) -> str:
    return " ".join(form.replace("*", name) for name in names.split() for form in forms.split())


# Operations, the types of the ASL, and those of the contract where they differ.
_ROWS: list[tuple[str, Types, Types | None]] = [
    (both("ADD SUB MAX MIN CMP", "T* T*S") + " " + both("SUM MAX MIN", "TROW* TCOL*"),
     ARITHMETIC, COMMON),
    (both("MUL DIV REM", "T* T*S") + " TROWPROD TCOLPROD", ARITHMETIC, COMMON_WIDE),
    (both("AND OR XOR SHL SHR", "T*") + " TANDS TORS TXORS TNOT", INTEGERS, None),
    ("TSHLS TSHRS", INTEGERS, without(INTEGERS, "S64 U64")),
    ("TABS TFMA", ARITHMETIC, COMMON_FLOATS),
    ("TNEG", ARITHMETIC, COMMON_FLOATS + ("S32", "S16", "S8")),
    ("TRELU", ARITHMETIC, COMMON_FLOATS + ("S32",)),
    ("TEXP TLOG TRECIP TSQRT TRSQRT", FLOATS, COMMON_FLOATS),
    ("TSEL TSELS", ARITHMETIC, CARRIERS),
    ("TEXPANDS TROWEXPAND TCOLEXPAND " + both("ADD SUB MUL DIV MAX MIN", "TROWEXPAND* TCOLEXPAND*"),
     ARITHMETIC, None),
    ("TROWEXPANDEXPDIF TCOLEXPANDEXPDIF", COMMON_FLOATS, None),
    (both("ARGMAX ARGMIN", "TROW* TCOL*") + " TPARTADD TPARTMAX TPARTMIN", COMMON, None),
    ("TPARTMUL", COMMON, COMMON_WIDE),
    ("TCVT TLOAD TSTORE TMOV", ALL, None),
    ("TCONCAT TEXTRACT TINSERT TTRANS", without(ALL, "HiF4X2"), None),
    ("TFILLPAD", CARRIERS, None),
    ("TIMG2COL", (), None),
    ("TCI", ("S32", "S16", "U32", "U16"), None),
    ("TTRI", ("FP32", "FP16", "S32", "S16", "U32", "U16"), None),
    ("THISTOGRAM", ("U32", "U16"), None),
    ("TQUANT", ("FP32",), None),
    ("TDEQUANT", ("S8", "U8"), None),
    ("TSORT", ("FP32", "FP16"), COMMON_FLOATS),
    ("TMRGSORT", ("FP32", "FP16"), None),
    ("TGATHER TSCATTER MGATHER_CAS " + both("MGATHER MSCATTER", "* *_MASK"), UNPACKED, None),
    ("TPREFETCH GMOV", NARROW, ALL),
    (both("TMATMUL TGEMV", "* *_BIAS *_ACC"), MATRIX, None),
    (both("TMATMUL_MX TGEMV_MX", "* *_BIAS *_ACC"), ("FP16", "BF16") + SCALED, None),
]
LEGAL = {name: types for names, types, _ in _ROWS for name in names.split()}
CONTRACT = {name: text or types for names, types, text in _ROWS for name in names.split()}


def usual_type(operation: str) -> str:
    """The type for cases about something else: legal under either reading, and an integer if it
    can be."""
    return next((name for name in ("S32", "U32", "S16", "S8", "FP32", "FP16")
                 if name in LEGAL[operation] and name in CONTRACT[operation]), "S32")
