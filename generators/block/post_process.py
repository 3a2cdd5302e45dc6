"""B.FPATR: its fields, and what each does to a product on the way to D."""

from collections.abc import Sequence
from dataclasses import astuple, replace
from fractions import Fraction
from itertools import product as pairs

from generators.cases.reasons import CONTROL, ILLEGAL, LEGALITY
from generators.cases.script import STD
from generators.common import Case
from generators.isa.forms import FORMS
from generators.isa.syntax import raw
from generators.machine.numeric.rounding import NV, NX, OF
from generators.machine.tile.block import Attributes, Block, Local, PostProcess, Shared
from generators.machine.tile.data import Tile
from generators.machine.tile.kernels import ONE
from generators.machine.tile.post_process import MODES
from generators.tile.call import Call, ran, refused, succeeds

from .forms import with_words
from .matrices import PLAIN
from .points import Cases, Points
from .pre_quantization import (HALF, INFINITY, NAN, QUANTIZE, REQUANTIZE, SIGN, applied, exact, on,
                               slope, word)
from .product import staged, through, tile_of
from .script import Script, outside_a_header
from .shared_matrices import transposing

point = Points("B.FPATR")
START, NEUTRAL = "BSTART.TMATMUL S8", str(PostProcess())


def controlled(base: Call, rounding: str = "Default", saturate: int = 0) -> Call:
    return replace(base, attributes=Attributes(type=base.type, rounding=rounding,
                                               saturate=saturate))


def flagged(base: Call, flags: int, name: str) -> Case:
    return ran(base).expect_flags(flags).case(name)


def reserved(field: int, codes: Sequence[int]) -> Cases:
    for code in codes:
        text = raw("B.FPATR", *[0] * field, code, 0, field == 2)
        yield Script().do(START).trap(text, ILLEGAL).peek({"fpatr.present": 0}).case(f"code {code}")
    yield Script().trap(text, ILLEGAL).case("before placement")


for name, low, high in (("RSVD", 6, 11), *((f"PQ{low}-{high}", low, high) for low, high in (
        (14, 15), (21, 22), (29, 31), (40, 47), (48, 55), (56, 63)))):
    point.add(f"B-FPATR-{name}-001", "fault", f"PreQuantMode {low} to {high} is illegal.",
              reserved(0, range(low, high + 1)))
point.add("B-FPATR-RELU-RSVD-001", "fault", "ReluMode 4 to 7 is illegal.", reserved(1, range(4, 8)))
point.add("B-FPATR-GROUP-RSVD-001", "fault", "GroupNCode 10 to 15 is illegal.",
          reserved(2, range(10, 16)))
point.add("B-FPATR-TRANSPOSE-RSVD-012", "fault", "The bits above TransB must be zero.",
          (Script().do(START).trap(f"{FORMS['B.FPATR'].match | bits << 7:#010x}", ILLEGAL)
           .case(f"bits 11 to 7 are {bits:05b}") for bits in (4, 7, 8, 11, 12, 16)))


@point("B-FPATR-NONMATRIX-001", "fault", "Only a matrix block takes B.FPATR.")
def nonmatrix() -> Cases:
    for start in (STD, "BSTART.FP FALL", "BSTART.SYS FALL", "BSTART.TLOAD U8",
                  "BSTART.VEC TADD, U8", "BSTART.SFU TEXP, FP32"):
        yield Script().do(start).trap(NEUTRAL, CONTROL).peek({"fpatr.present": 0}).case(start)


@point("B-FPATR-DUPLICATE-001", "fault", "A header takes one B.FPATR.")
def duplicate() -> Cases:
    for first, second in ((0, 0), (0, 1), (1, 2)):
        yield Script().do(START, str(
            PostProcess(relu=first))).trap(str(PostProcess(relu=second)), CONTROL).peek({
                "fpatr.relu":
                first}).case(f"ReluMode {first}, then {second}")


@point("B-FPATR-ALL-MODES-007", "execution",
       "Each PreQuantMode takes its own accumulator and parameters, and gives its own type.")
def all_modes() -> Cases:
    yield succeeds("mode 0", PLAIN)
    for code in MODES:
        yield succeeds(f"mode {code}", exact(code))


def encoded(base: Call, name: str) -> Case:
    assert base.post
    return with_words(succeeds(name, base), {str(base.post): raw("B.FPATR", *astuple(base.post))})


point.add("B-FPATR-TRANSPOSE-011", "decode-positive", "Bit 7 transposes A, and bit 8 transposes B.",
          (encoded(transposing(left, right), f"TransA {left} and TransB {right}")
           for left, right in pairs((0, 1), (0, 1))))


@point("B-FPATR-PLACE-001", "fault", "B.FPATR stands in a header, before every binding.")
def placement() -> Cases:
    places = outside_a_header(START) | {
        f"after {binding}": Script().do(START, str(binding))
        for binding in ("B.IOR a0", Local(["T#1"], last=False), Shared(1))}
    for place, script in places.items():
        yield script.trap(NEUTRAL, CONTROL).peek({"fpatr.present": 0}).case(place)


@point("B-FPATR-ZMASK-001", "execution", "A binding that selects no PE may come before B.FPATR.")
def after_idle_bindings() -> Cases:
    base = exact(REQUANTIZE)
    for binding in (Local(["N#9"], mask="0000"), Shared(1, mask="0000")):
        script = Script()
        yield script.commit(staged(base, script), [str(binding)]).holds(
            "N#1", base.results[0]).case(str(binding))


@point("B-FPATR-RESET-CLEAR-001", "state-transition", "Reset and a commit each leave no B.FPATR.")
def cleared() -> Cases:
    yield refused("none after reset", PLAIN, CONTROL, post=None)
    idle = Block("TMATMUL", "S8", bindings=[Local([], "T", mask="0000")],
                 post=PostProcess(3, 2, 9, 1, 1, 1, 1, 1, 1))
    script = Script().commit(idle)
    yield script.refuse(replace(staged(PLAIN, script), post=None), CONTROL).peek(
        {f"fpatr.{field}": 0 for field in ("present", "pre_quant", "relu", "group_n", "trans_a")}
    ).case("none after a commit")
    script = Script().commit(idle)
    yield script.commit(staged(PLAIN, script)).holds("M#1", PLAIN.results[0]).case(
        "no field is kept")


@point("B-FPATR-MODE-TABLE-BOUNDARY-001", "boundary",
       "B.FPATR takes each assigned code, and only enables that agree with each other.")
def field_table() -> Cases:
    posts = [PostProcess(code) for code in MODES] + [PostProcess(0, code) for code in (1, 2, 3)]
    posts += [PostProcess(0, 0, code, 0, 1) for code in range(2, 10)]
    posts += [PostProcess(0, 0, *enables) for enables in pairs((0, 1), repeat=5)]
    for post in posts:
        legal = (bool(post.group_code) == post.group_max and post.row_max >= post.row_max_input
                 and post.row_max + post.group_max >= post.absolute)
        script = Script().do(START)
        yield (script.do(str(post)).trap(NEUTRAL, CONTROL) if legal
               else script.trap(str(post), LEGALITY)).case(str(post))


@point("B-FPATR-INPUT-TYPE-002", "fault", "A PreQuantMode takes one class of accumulator.")
def accumulator_classes() -> Cases:
    for code, mode in MODES.items():
        for source in ("FP32", "S32", "U32") if code in (1, 3) else ("FP32", "S32"):
            if source != mode.source:
                good = exact(code)
                values = tile_of(source, [[40, -16] if mode.rounding == "shift" else [1, -2]])
                other = through(values, PostProcess(relu=3 * (mode.parameter == "vector")))
                yield refused(f"mode {code} on {source}", replace(
                    good, type=other.type, sources=[*other.sources[:3], *good.sources[3:]]))


@point("B-FPATR-FORMATS-003", "execution", "The floating modes round to their own encodings.")
def formats() -> Cases:
    """1.5, -3, and the value halfway above 1, which only HiF8 rounds up."""
    for code, fraction_bits, results in (
            (1, 10, [0x3E00, 0xC200, 0x3C00]), (32, 10, [0x3E00, 0xC200, 0x3C00]),
            (16, 7, [0x3FC0, 0xC040, 0x3F80]), (34, 7, [0x3FC0, 0xC040, 0x3F80]),
            (26, 3, [0x3C, 0xC4, 0x38]), (25, 3, [0x0C, 0x94, 0x09]),
            (27, 22, [0x3FC00000, 0xC0400000, 0x3F800001])):
        values = [0x3FC00000, 0xC0400000, ONE + (1 << 22 - fraction_bits)]
        yield succeeds(f"mode {code} to {MODES[code].result}",
                       applied(code, Tile("FP32", [values]), results, [ONE]))


@point("B-FPATR-QUANT-002", "execution",
       "Quantizing scales, rounds, adds the offset, and wraps or clamps.")
def quantizing() -> Cases:
    for code in (REQUANTIZE, QUANTIZE):
        words = [word(code, HALF, -3)]
        yield succeeds(f"mode {code} rounds to even",
                       on(code, [10, 5, 7, -5], [2, -1, 1, -5], words))
        for saturate, results in ((0, [127, -128, -128, 127]), (1, [127, 127, -128, -128])):
            yield succeeds(f"mode {code} with Sat {saturate}", controlled(
                on(code, [260, 262, -250, -252], results, words), saturate=saturate))


@point("B-FPATR-ROUNDING-008", "execution",
       "The scaled value saturates one bit wider than D, before the offset. A shift saturates at "
       "D.")
def intermediates() -> Cases:
    for code in (17, 18, 3, 2, 19, 20):
        limit = 1 << MODES[code].offset_bits - 1
        for sign, offset, result in ((1, 3 - limit, 2), (-1, limit - 3, -3)):
            base = on(code, [sign * 1000000, sign * limit], [result] * 2, [word(code, 1, offset)])
            yield flagged(base, OF | NX, f"mode {code} {'above' if sign > 0 else 'below'}")
    for code in (12, 13):
        yield flagged(on(code, [0x10000, -0x10002, 0xFFFF, -3], [0x7FFF, -0x8000, 0x7FFF, -2],
                         [word(code, 2)]), OF | NX, f"mode {code} by 1")
        yield flagged(on(code, [0x7FFFFFFF, -0x10001], [0x7FFF, -2], [word(code, 0x10000)]), 0,
                      f"mode {code} by 16")


@point("B-FPATR-CONTROLS-010", "fault", "RMode and Sat belong to the modes that do not fix them.")
def controls() -> Cases:
    for rounding, results in (("RNE", [2, -2, 4]), ("RTZ", [2, -2, 3]), ("RTM", [2, -3, 3]),
                              ("RTP", [3, -2, 4]), ("RNA", [3, -3, 4]), ("RTO", [3, -3, 3]),
                              ("RHB", [3, -2, 4])):
        yield succeeds(f"mode 3 takes {rounding}", controlled(
            on(REQUANTIZE, [5, -5, 7], results, [word(REQUANTIZE, HALF)]), rounding, 1))
    fixed = [(code, "RTZ", 0) for code in (0, 1, 16, 25, 26, 13)]
    fixed += [(0, "Default", 1), (13, "Default", 1)]
    for code, rounding, saturate in fixed:
        base = controlled(exact(code) if code else PLAIN, rounding, saturate)
        yield succeeds(f"mode {code} with {'Sat' if saturate else rounding}", base)


@point("B-FPATR-SPECIAL-005", "execution", "NaN and the infinities have fixed results and flags.")
def special_values() -> Cases:
    infinities = [INFINITY, SIGN | INFINITY]
    for code, values, saturate, results, flags in (
            (24, [NAN, *infinities], 0, [0x80] * 3, NV), (24, [NAN], 1, [0], NV),
            (24, infinities, 1, [0x7F, 0x80], OF | NX),
            (1, [NAN, *infinities], 0, [0x7E00, 0x7C00, 0xFC00], 0),
            (1, infinities, 1, [0x7BFF, 0xFBFF], OF | NX), (1, [NAN], 1, [0], 0),
            (16, [NAN, *infinities], 0, [0x7FC0, 0x7F80, 0xFF80], 0),
            (26, infinities, 0, [0x7F, 0x7F], OF | NX), (26, infinities, 1, [0x7E, 0xFE], OF | NX),
            (25, infinities, 0, [0x6F, 0xEF], 0), (25, infinities, 1, [0x6E, 0xEE], OF | NX)):
        base = applied(code, Tile("FP32", [values]), results, [ONE])
        yield flagged(controlled(base, saturate=saturate), flags,
                      f"mode {code} with Sat {saturate} on {len(values)} values")


@point("B-FPATR-ZERO-AFFINE-009", "execution", "A zero of either sign quantizes to the offset.")
def zeros() -> Cases:
    for offset in (5, -7, 0):
        yield succeeds(f"an offset of {offset}", applied(
            QUANTIZE, Tile("FP32", [[0, SIGN]]), [offset & 0xFF] * 2, [word(QUANTIZE, 2, offset)]))


@point("B-FPATR-COMMIT-006", "execution",
       "The commit gives the converted D and its flags together.")
def commits() -> Cases:
    words = [word(QUANTIZE, 2, 1)]
    yield flagged(controlled(on(QUANTIZE, [3, 100], [7, 127], words), saturate=1), OF | NX,
                  "overflow")
    yield flagged(on(QUANTIZE, [3, Fraction(1, 4)], [7, 1], words), NX, "inexact")
    yield flagged(on(QUANTIZE, [3, -4], [7, -7], words), 0, "exact")


@point("B-FPATR-ACT-004", "execution", "An activation replaces the scale of a negative value.")
def activations() -> Cases:
    for code, relu in pairs((REQUANTIZE, 2, 27), (1, 2, 3)):
        negatives = {1: [0, 0], 2: [-4, -8], 3: [-4, -4]}[relu]
        yield succeeds(f"mode {code} with ReluMode {relu}", on(
            code, [3, 5, -8, -16], [6, 10, *negatives], [word(code, 2)], relu,
            [slope(HALF), slope(HALF / 2)]))
    for source in ("S32", "FP32", "U32"):
        given, rectified = (1 << 31, 1 << 31) if source == "U32" else (-8, 0)
        yield succeeds(f"ReLU alone on {source}",
                       on(0, [3, given], [3, rectified], relu=1, source=source))
