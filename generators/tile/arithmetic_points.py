"""Upstream points about the results of single elementwise operations."""

from collections.abc import Iterator
from dataclasses import replace

from generators.common import Case, Vector
from generators.isa.tile_operations import TILE
from generators.machine.tile.data import Tile
from generators.machine.tile.type_sets import COMMON_FLOATS

from .call import Call, Stage, refused, succeeds
from .elementwise import by_element, by_scalar, fill
from .points import own, point
from .rearrange import fill_padding
from .results import flagged
from .values import BOUNDARIES, operand, tile


def on(operation: str, data_type: str, *sources: str) -> Call:
    """The second source of a scalar operation is its scalar."""
    tiles = [tile(data_type, text) for text in sources]
    if TILE[operation].takes_scalar:
        return by_scalar(operation, tiles[0], tiles[1].rows[0][0])
    return by_element(operation, *tiles)


# A point, its kind, what it says, and for each case a type and the sources. A "!" reads the flags.
RESULTS = [
    ("TADD-ELEMENTS", "e", "adds the elements that share a place", "S32|1 2; 3 4|10 -20; 30 40"),
    ("TSUB-ORDER", "e", "takes the right source from the left", "S32|10 3|4 9", "FP32|1 8|4 0.5"),
    ("TFMA-WIDTH", "e", "wraps an integer result at the width of its element",
     "S8|100 -128|3 -1|7 -1", "U8|200 255|2 255|100 255"),
    ("TFMA-INVALID", "s", "gives a quiet NaN and NV for each invalid case", "FP32!|snan|1|1",
     "FP16!|1|1|snan", "BF16!|0|inf|1", "FP32!|-inf|0|1", "FP32!|inf|2|-inf"),
    ("TFMA-PROFILE-INVALID", "s", "gives the canonical NaN of the profile when it is invalid",
     *(f"{name}!|0 -snan|inf 1|1 1" for name in COMMON_FLOATS)),
    *((f"{name}-{suffix}", "e", says, *cases)
      for name in ("TMAX", "TMIN")
      for suffix, says, *cases in (("FLOAT", "orders floating values by number, not by bits",
                                    "FP32|-1 -2 -0.5 3|-2 -1 2 -inf"),
                                   ("INTEGERS", "orders integers by their own sign and width",
                                    "S8|-1 1|1 -1", "U8|255 1|1 255"),
                                   ("NAN", "prefers a number to a NaN, and reports a signaling one",
                                    "FP32!|nan 2 nan|1 nan -nan", "FP32!|snan 2|1 snan"),
                                   ("ZERO", "orders -0 below +0, whichever comes first",
                                    "FP32|0 -0 0 -0|-0 0 0 -0"))),
    ("TABS-BF16-DECODED", "e", "takes the magnitude of BF16 values", "BF16|-1 2.5 -max"),
    ("TABS-FLOAT", "e", "only clears the sign, even of a signaling NaN",
     "FP32!|-snan -nan -0 -inf"),
    ("TABS-WIDTH", "e", "works at the width of its element", "S8|-1 -128 127 -127"),
    ("TNEG-FLOAT", "e", "only flips the sign, even of a signaling NaN", "FP32!|-snan nan 0 -inf"),
    ("TNEG-WIDTH", "e", "wraps at the width of its element", "U8|1 0 128", "S8|1 0 -128"),
    ("TNOT-WIDTH", "e", "inverts the bits of its element and no others", "U8|0x0f 0x00 0xa5"),
    ("TRELU-FLOAT", "e", "turns each negative floating value into +0", "FP32!|-inf -0 -tiny 2"),
    ("TRELU-SIGNED", "e", "finds the sign at the width of its element", "S8|-1 -128 127",
     "S32|-1 255 0x80000000"),
    ("TRELU-NAN", "s", "quiets a signaling NaN and raises only NV", "FP32!|snan -snan 1"),
    *((f"T{name}-BITS", "e", "combines two tiles bit by bit", "U8|0xf0 0xaa 0xff|0x5a 0x0f 0x81")
      for name in ("AND", "OR", "XOR")),
    *((f"T{name}S-BITS", "e", "combines each element with the scalar bit by bit",
       "U8|0xa5 0x3c 0xf0|0x0f")
      for name in ("AND", "OR", "XOR")),
    ("TSHL-MASK", "e", "counts with as many low bits as its width needs", "U8|1 1 0x81|10 8 0xff"),
    ("TSHR-SIGNED", "e", "copies the sign of a signed type only", "S8|0x80 0x40|1 1",
     "U8|0x80 0x40|1 1"),
    ("TSHLS-MASK", "e", "counts with as many low bits as its width needs", "U8|1 0x81 0x40|9"),
    ("TSHRS-SIGNED", "e", "masks its count and copies the sign", "S8|-128 64 -1|9"),
    ("TDIV-SIGNED", "e", "rounds a signed quotient toward zero", "S32|-7 7 -7|3 -3 -3"),
    ("TDIVS-ORDER", "e", "divides the element by the scalar", "U8|9 255|2", "U16|9 255|2"),
    ("TREM-DIVISOR-SIGN", "e", "gives a remainder the sign of the divisor",
     "S32|-7 7 -7 -6|3 -3 -3 3"),
    ("TREMS-SIGNED", "e", "gives a remainder the sign of the scalar", "S8|-5 5|3", "S16|-5 5|3",
     "S32|-5 5|-3"),
    ("TADDS-BUNDLE", "e", "adds the GPR to each element and keeps its source", "U32|1 2|7"),
    ("TSUBS-ORDER", "e", "takes the scalar from the element, and wraps", "U8|3 9|5"),
    ("TMULS-WIDTH", "e", "wraps at the width of its element", "U8|7 86|3", "U16|7 21846|3"),
    ("TMAXS-UNSIGNED", "e", "orders an unsigned type without a sign", "U8|2 250|9"),
    ("TMINS-UNSIGNED", "e", "orders an unsigned type without a sign", "U8|2 250|9"),
    ("TEXP-ZERO", "e", "gives exactly one for either zero, with no flag", "FP32!|-0 0"),
    ("TLOG-ZERO", "e", "gives minus infinity and only DZ for a zero", "FP32!|0 -0"),
    ("TRECIP-SIGNEDZERO", "e", "gives an infinity of the zero's sign, and only DZ", "FP32!|-0 0"),
    *((f"{name}-E4M3ZERO", "e", "gives a NaN and only DZ for a zero of E4M3, which has no infinity",
       "E4M3!|0 -0")
      for name in ("TLOG", "TRECIP", "TRSQRT")),
    ("TRSQRT-INFINITY", "e", "gives +0 for infinity, with no flag", "FP32!|inf"),
    ("TSQRT-NEGATIVE", "e", "gives the canonical NaN and NV below zero", "FP32!|-1 -inf -tiny"),]


def _case(operation: str, text: str) -> Case:
    head, *sources = text.split("|")
    call = on(operation, head.rstrip("!"), *sources)
    name = f"{call.type} {' with '.join(sources)}"
    return flagged(name, call) if head.endswith("!") else succeeds(name, call, keeps_sources=True)


def _division() -> Iterator[Vector]:
    says = "refuses an integer zero as a divisor, and takes a floating one"
    for name, suffix in (("TDIV", "ZERO-TYPES"), ("TREM", "ZERO-TYPES"), ("TDIVS", "ZERO")):
        divisors = "0" if name == "TDIVS" else "3 1; 2 0"
        yield point(f"{name}-{suffix}", "b", f"{name} {says}.", *_zero_divisors(name, divisors))
    yield own("TREMS-ZERO", "b", f"TREMS {says}.", *_zero_divisors("TREMS", "0"))
    yield point("TRECIP-ZERO", "b", "TRECIP takes a floating zero, and no integer type.",
                succeeds("FP32", on("TRECIP", "FP32", "0 4")),
                refused("U64", on("TRECIP", "U64", "0 4")))


def _zero_divisors(name: str, divisors: str) -> Iterator[Case]:
    for data_type in ("U64", "S32", "U16"):
        yield refused(data_type, on(name, data_type, "9 8; 7 6", divisors))
    for zero in ("0", "-0"):
        yield succeeds(f"FP32 {zero}", on(name, "FP32", "9 -8; 0 6", divisors.replace("0", zero)))
    if not TILE[name].takes_scalar:
        stage, call = Stage(), on(name, "S32", "9 8 7", "2 3 4")
        padded, = stage.perform(fill_padding(call.tile(1), 1, 3, 0).with_size(128))
        stage.made.append((call.sources[1], padded))
        stage.show(call, stage.perform(call))
        yield stage.program.case("zeros outside the valid region")
    else:
        source = tile("U16", "9 8")
        yield refused("zero in the bits of the element", by_scalar(name, source, 0x30000))
        yield refused("no B.IOR", by_scalar(name, source, None))


def _scalars() -> Iterator[Vector]:
    yield point("TEXPANDS-BUNDLE", "e", "TEXPANDS fills a new tile with the low bits of a GPR.",
                succeeds("U8", fill(tile("U8", "0 0"), 0x1234)),
                succeeds("no B.IOR", fill(tile("U8", "0 0"), None)))
    for kernel in "ADD SUB MUL DIV REM AND OR XOR SHL SHR MAX MIN".split():
        name = f"T{kernel}S"
        scalars = [("S16", text) for text in ("-1", "0x8000", "0x7fff", "17", "1")]
        scalars += [("U32", "0x80000000"), ("U32", "0xffffffff")]
        scalars += [("S32", "0")] * (kernel not in ("DIV", "REM"))
        if kernel not in ("AND", "OR", "XOR", "SHL", "SHR"):
            scalars += [("FP16", text) for text in ("0", "-0", "-inf", "nan", "tiny", "max")]
        cases = [succeeds(f"{data_type} {text}",
                          by_scalar(name, operand(data_type, replace(BOUNDARIES, height=2)),
                                    tile(data_type, text).rows[0][0]))
                 for data_type, text in scalars]
        if kernel not in ("DIV", "REM"):
            cases.append(succeeds("no B.IOR",
                                  by_scalar(name, Tile("S32", [[5, 0xfffffffb]]), None)))
        yield own(f"{name}-SCALARS", "b", f"{name} takes boundary values as its scalar.", *cases)


def generate() -> Iterator[Vector]:
    for name, kind, says, *cases in RESULTS:
        operation = name.partition("-")[0]
        yield point(name, kind, f"{operation} {says}.", *(_case(operation, text) for text in cases))
    yield from _division()
    yield from _scalars()
