"""Upstream points about TCVT, TQUANT and TDEQUANT."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from generators.common import Case, Vector
from generators.machine.numeric.formats import FLOATS
from generators.machine.numeric.rounding import MODES
from generators.machine.tile.block import Attributes, layout_change
from generators.machine.tile.kernels import ONE
from generators.machine.tile.type_sets import ALL, COMMON_FLOATS

from .call import Call, Stage, judged, refused, succeeds
from .conversion import affine, conversion
from .operations import example
from .points import own, point
from .results import in_place
from .values import Shape, number, operand, tile

LAYOUTS = ("RowMajor", "ColumnMajor", "ZN", "NZ")


def to(target: str, source: str, text: str, rounding: str = "Default", saturate: int = 0) -> Call:
    return conversion(tile(source, text),
                      Attributes(type=target, rounding=rounding, saturate=saturate))


def _layouts() -> Iterator[Case]:
    for source, target in [("RowMajor", "RowMajor"), *permutations(LAYOUTS, 2)]:
        name = layout_change(source, target)
        given = replace(operand("S32", Shape(3, 5, 8, 512)), layout=source)
        call = conversion(given, Attributes(name, "U32"), target)
        stage = Stage()
        register, = stage.perform(call)
        # Only a tile of the target layout can be converted back from it.
        if target != "RowMajor":
            register = stage.program.convert(register, call.results[0],
                                             layout_change(target, "RowMajor"))
        stage.program.holds(register, call.results[0])
        yield stage.program.case(name)
        other = LAYOUTS[(LAYOUTS.index(source) + 1) % 4]
        yield refused(f"{name} of a {other} tile",
                      call.with_source(0, replace(given, layout=other)))
    for name, shape in (("eight rows", Shape(2, 3, 8, 256)),
                        ("half a fractal", Shape(2, 3, 4, 256))):
        yield refused(f"ZN of {name}",
                      conversion(operand("S32", shape), Attributes("ND2ZN", "S32")))


def _e8m0() -> Iterator[Vector]:
    yield point("TCVT-E8M0-FINITE-002", "e",
                "TCVT to E8M0 is exact on powers of two, and else raises NX.",
                succeeds("powers", to("E8M0", "BF16", "1 2 0.5 1024").with_flags()),
                succeeds("1.5", to("E8M0", "BF16", "1.5").with_flags()))
    yield point("TCVT-E8M0-ROUND-003", "b", "TCVT to E8M0 rounds the exponent in each mode.",
                *(succeeds(mode, to("E8M0", "BF16", "1.5 0.75 1.25 3 0.3125", mode).with_flags())
                  for mode in MODES))
    yield point("TCVT-E8M0-SPECIAL-004", "s", "TCVT to E8M0 has a result and flags for each value "
                "outside its range.",
                *(succeeds(f"{text}, Sat {saturate}",
                           to("E8M0", "FP32", text, saturate=saturate).with_flags())
                  for text in ("0 -0 -1 nan -inf", "inf", "max", "tiny", "0x00400000 0x7f000000")
                  for saturate in (0, 1)))
    yield point("TCVT-E8M0-PAIRS-005", "f", "Only FP32, FP16 and BF16 convert to E8M0.",
                *(judged(source, to("E8M0", source, "1 1"), source in COMMON_FLOATS)
                  for source in ALL))


def _conversion() -> Iterator[Vector]:
    yield point("TCVT-DEFAULTS", "b", "TCVT keeps the type unless B.DATR names one, and by default "
                "truncates only from floating point to integer.",
                succeeds("no B.DATR", conversion(tile("FP16", "1.5 -2"), None)),
                succeeds("DTYPE_NONE", to("DTYPE_NONE", "S16", "3 -2")),
                succeeds("code 0 is FP64", to("FP64", "FP32", "1.5 -2")),
                succeeds("to an integer", to("S32", "FP32", "1.5 -2.75 3.5")),
                succeeds("to a float", to("FP16", "S32", "2049 2051 -2051")))
    yield point("TCVT-LAYOUT", "b",
                "Each layout code of TCVT names the layouts of its source and result.", *_layouts())
    yield own("TCVT-SOURCE-TYPE", "f",
              "The source of TCVT has the type of BSTART, not that of the result.",
              refused("U32 where S32 is named",
                      to("U32", "S32", "1 2").with_source(0, tile("U32", "1 2"))))
    yield point("TCVT-ALIAS", "e", "TCVT reads its source as it was when it writes to that hand.",
                in_place(conversion(operand("S32", Shape()), Attributes(type="S32"))))
    yield point("TCVT-BUNDLE", "e", "TCVT gives its result a type and layout of its own.",
                succeeds("U8 to column-major U16",
                         conversion(tile("U8", "1 200; 3 4"), Attributes("ND2DN", "U16"),
                                    "ColumnMajor"),
                         keeps_sources=True))
    yield point("TCVT-INTEGER", "e",
                "TCVT extends an integer by its sign, and narrows it by wrapping or " "clamping.",
                succeeds("S4X2", to("S16", "S4X2", "-1 7 -8 0")),
                succeeds("wrap", to("U8", "U16", "300 255 256")),
                succeeds("clamp", to("U8", "U16", "300 255 7", saturate=1)))
    stage = Stage()
    stage.perform(to("E8M0", "FP32", "-1"))
    second = to("E8M0", "FP32", "1.5")
    stage.show(second, stage.perform(replace(second, flags=second.flags | 1).with_flags()))
    yield point("TCVT-FLAGS", "s", "TCVT adds its flags to those that are set.",
                stage.program.case("NV, then NX"))
    yield from _e8m0()


def _multipliers(call: Call) -> Iterator[Case]:
    for text in ("0", "-0", "-1", "inf", "nan"):
        yield refused(f"multiplier {text}", replace(call, scalars=[number("FP32", text), 0]))
    assert call.attributes
    yield succeeds("a subnormal multiplier",
                   affine(call.first, call.attributes, number("FP32", "tiny"), 1))


def _zero_points(name: str) -> Iterator[Case]:
    for narrow, least in (("S8", -128), ("U8", 0)):
        source, target = ("FP32", narrow) if name == "TQUANT" else (narrow, "FP32")
        for zero in (least - 1, least, least + 255, least + 256):
            yield judged(f"zero point {zero} of {narrow}",
                         affine(tile(source, "1 2 -3"), Attributes(type=target), ONE, zero),
                         least <= zero < least + 256)


def _quantization() -> Iterator[Vector]:
    def into(target: str, rounding: str = "Default", saturate: int = 0) -> Attributes:
        return Attributes(type=target, rounding=rounding, saturate=saturate)

    floats, bytes_ = tile("FP32", "1 2 -3"), tile("S8", "1 2 -3")
    for name, source, target, others in (
            ("TQUANT", floats, "S8", ("U16", "S4X2", "FP32", "DTYPE_NONE")),
            ("TDEQUANT", bytes_, "FP32", ("U64", "FP16", "S8", "DTYPE_NONE"))):
        call = affine(source, into(target), number("FP32", 2), 3)
        yield point(
            f"{name}-AFFINE", "e", f"{name} applies its multiplier and zero point in order.",
            succeeds("one and zero", affine(source, into(target), ONE)),
            succeeds("two and three", call),
            succeeds("a negative zero point", affine(source, into(target), number("FP32", 4), -9)))
        yield point(f"{name}-BUNDLE", "e",
                    f"{name} takes one and zero without a B.IOR, and keeps its source.",
                    succeeds("no B.IOR", affine(source, into(target)), keeps_sources=True))
        yield point(
            f"{name}-TYPES", "b", f"{name} goes only between FP32 and the two integers of a byte.",
            succeeds("S8", call), refused("from U64", example(name, "U64")),
            refused("no B.DATR", replace(call, attributes=None)),
            *(refused(f"to {other}", replace(call, attributes=into(other))) for other in others))
        yield own(f"{name}-SCALARS", "b", f"{name} needs a positive, finite multiplier, and a zero "
                  "point that its integer type holds.", *_multipliers(call), *_zero_points(name))
    zero_scale = replace(affine(floats, into("S8")), scalars=["zero"])
    yield point("TQUANT-DEFAULTS", "b", "TQUANT tells a missing B.IOR from one of zeros.",
                succeeds("missing", affine(floats, into("S8"))), refused("of zeros", zero_scale))
    yield point("TQUANT-ZERO-SCALE", "f", "TQUANT refuses a multiplier of zero.",
                refused("in a GPR", replace(zero_scale, scalars=[0, 1])))
    yield point("TQUANT-SAT", "e", "TQUANT clamps with Sat, and wraps without it.",
                *(succeeds(f"{target}, Sat {saturate}",
                           affine(tile("FP32", "200 -200 300 5"), into(target, saturate=saturate)))
                  for target in ("S8", "U8") for saturate in (0, 1)))


def generate() -> Iterator[Vector]:
    yield from _conversion()
    yield from _quantization()
    yield point(
        "TCVT-TYPES", "b", "TCVT takes each of the 25 types as a source and as a destination.",
        *(succeeds(f"from {name}", to("FP64", name, "1 0.5 1.5" if name in FLOATS else "1 7 2"))
          for name in ALL),
        *(succeeds(f"to {name}", to(name, "FP32", "1 0.5" if name in FLOATS else "1 7"))
          for name in ALL))
