"""The rounding of B.FPATR, TQUANT and TDEQUANT, and the FP19 scale."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from generators.common import Case, Vector
from generators.machine.numeric.formats import FLOATS, INTEGERS, decode, power
from generators.machine.numeric.rounding import MODES as ROUNDINGS
from generators.machine.tile.block import Attributes, PostProcess
from generators.machine.tile.data import Tile
from generators.machine.tile.post_process import MODES, SCALE_SHIFT
from generators.tile.call import Call, refused, succeeds
from generators.tile.conversion import affine
from generators.tile.postprocess import fp19, parameter, passing, processed

from .samples import conversion_inputs, nearest, values_of

TO_S8, TO_FP32, TO_FP16 = 24, 27, 32
RELU, LEAKY = 1, 2
FP19_CLASSES = {"+0": 0, "subnormal": 1, "least normal": 0x400, "greatest": 0x3FBFF, "-0": 0x40000,
                "negative": 0x40400, "infinity": 0x3FC00, "quiet NaN": 0x3FE00,
                "signaling NaN": 0x3FC01}


def post(code: int, values: Sequence[int], word: int | None = None, rounding: str = "Default",
         saturate: int = 0, relu: int = 0, slope: int = 0, source: str = "FP32") -> Call:
    """The values reach post-processing as the accumulator of a product that adds nothing."""
    tile = Tile(MODES[code].source if code else source, [values])
    word = parameter(code, "1") if word is None and code else word
    attributes = Attributes(rounding=rounding, saturate=saturate)
    return processed(passing(tile, shared=""), PostProcess(code, relu), [word or 0], [slope],
                     attributes if attributes != Attributes() else None).with_flags()


def apart(values: Sequence[int]) -> dict[str, list[int]]:
    """The ASL's placeholder product keeps no NaN or -0, so ASLRef can judge only the rest."""
    odd = [bits for bits in values if decode("FP32", bits).is_nan or bits == FLOATS["FP32"].sign]
    return {"numbers": [bits for bits in values if bits not in odd], "NaNs and -0": odd}


def float_results() -> Iterator[Case]:
    for code in (1, 16, 25, 26, TO_FP16):
        to = MODES[code].result
        # The product would turn a signaling NaN into a quiet one.
        values = [bits for bits in conversion_inputs("FP32", to)
                  if decode("FP32", bits).kind != "snan"]
        for label, part in apart(values).items():
            for saturate in range(2):
                yield succeeds(f"mode {code}, Sat {saturate}, {label}",
                               post(code, part, saturate=saturate))
        alone = {}
        for bits in values:
            call = post(code, [bits])
            result = decode(to, call.lanes[0].bits).magnitude
            edge = result in (0, FLOATS[to].smallest_normal) and result + 1
            alone[call.flags, edge, decode("FP32", bits).kind] = bits
        for bits in alone.values():
            yield succeeds(f"mode {code}, flags of {bits:#x}", post(code, [bits]))
    for rounding in ROUNDINGS:
        for code, scale, text in (
                (5, "1", "2049 2051 -2049 -2051 2047 65505 65520 65536 -65536"),
                (5, "1/67108864", "1 -1 2 6 -6 4094 4095 -4095 4096"),
                (35, "1", "257 259 -257 -259 2147483647"),
                (TO_FP32, "1.5", "+max -max +least -least 1.0000001 -1.0000001")):
            values = values_of(MODES[code].source, text)
            yield succeeds(f"mode {code} by {scale}, {rounding}",
                           post(code, values, parameter(code, scale), rounding))


def intermediates() -> Iterator[Case]:
    for code in (17, 3, 19):
        limit, result = 1 << MODES[code].offset_bits - 1, INTEGERS[MODES[code].result]
        # Each offset brings the saturated intermediate back inside the result's range.
        for halves, offset in ((2 * limit - 2, 1 - limit), (2 * limit - 1, 1 - limit),
                               (-2 * limit, limit - 1), (-2 * limit - 2, limit - 1),
                               (2 * result.maximum, 0), (2 * result.maximum, 1),
                               (2 * result.minimum, 0), (2 * result.minimum, -1)):
            for saturate in range(2):
                yield succeeds(f"mode {code}: {halves}/2 and {offset}, Sat {saturate}", post(
                    code, [nearest("S32", halves)] * 2, parameter(code, "0.5", offset),
                    saturate=saturate))
    for rounding in ROUNDINGS:
        yield succeeds(f"ties, {rounding}", post(3, values_of("S32", "2 -2 6 -6 1 -1 3 -3"),
                                                 parameter(3, "0.25", 1), rounding))
    for number in ("-33", "65535", "65536", "-65536", "-65537"):
        yield succeeds(f"{number} shifted",
                       post(13, values_of("S32", number), parameter(13, "1", shift=1)))


def encodings() -> Iterator[Case]:
    for code in (TO_FP16, 26, 25, 34):
        yield succeeds(f"1.5 as {MODES[code].result}", post(code, values_of("FP32", "1.5")))
    yield succeeds("130 wraps", post(TO_S8, values_of("FP32", "130")))
    yield succeeds("an offset of -1",
                   post(3, values_of("S32", "3"), parameter(3, "2", -1)))
    yield succeeds("a shift of 16",
                   post(13, values_of("S32", "-1234567"), parameter(13, "1", shift=16)))
    yield succeeds("a negative tie goes up",
                   post(35, values_of("S32", "-257"), rounding="RHB"))
    for label in ("qNaN", "+inf", "-inf", "+max"):
        for saturate in range(2):
            yield succeeds(f"{label} as S8, Sat {saturate}",
                           post(TO_S8, values_of("FP32", label), saturate=saturate))


def combined() -> Iterator[Case]:
    yield succeeds("ReLU and conversion",
                   post(TO_S8, values_of("FP32", "-2 2.5 -inf"), relu=RELU))
    for label, text, absolute in (("maximum", "3 7 -9 1", 0), ("magnitude", "-2147483648 5", 1)):
        product = passing(Tile("S32", [values_of("S32", text)]))
        yield succeeds(f"row {label} of the raw values", processed(
            product, PostProcess(3, RELU, row_max=1, absolute=absolute),
            [parameter(3, "0.5")]).with_flags())


def activations() -> Iterator[Case]:
    yield succeeds("rounds once", post(TO_FP16, [0xBF000BB0], relu=LEAKY, slope=fp19("0.75")))
    values = values_of("FP32", "3 -3 0 -0 +inf -inf qNaN")
    for code in (TO_FP16, TO_FP32):
        for relu, slope in ((RELU, "0"), (LEAKY, "0"), (LEAKY, "0.25")):
            for label, part in apart(values).items():
                yield succeeds(f"mode {code}, ReluMode {relu}, slope {slope}, {label}", post(
                    code, part, parameter(code, "2"), relu=relu, slope=fp19(slope)))
    for slope in ("0.5", "4096", str(power(110)), str(power(127))):
        yield succeeds(f"S32 with a slope of {float(slope):g}", post(
            0, values_of("S32", "7 -7 -5 -2147483647"), relu=LEAKY, slope=fp19(slope),
            source="S32"))


def fp19_fields() -> Iterator[Case]:
    for bit in range(18):
        scale = (fp19("0.5") ^ 1 << bit) << SCALE_SHIFT
        yield succeeds(f"bit {bit} of 0.5 flipped", post(TO_FP32, values_of("FP32", "3"), scale))
    yield refused("the sign", post(TO_FP32, [0], (fp19("0.5") | 1 << 18) << SCALE_SHIFT))


def fp19_domain() -> Iterator[Case]:
    values = values_of("FP32", "1 -1")
    for label, bits in FP19_CLASSES.items():
        normal = label in ("least normal", "greatest")
        word = bits << SCALE_SHIFT
        if normal:
            yield succeeds(f"scale {label}", post(TO_FP32, values, word))
        else:
            yield refused(f"scale {label}", replace(post(TO_FP32, values), scalars=[word]))
        if normal or label == "+0":
            yield succeeds(f"slope {label}", post(TO_FP32, values, relu=LEAKY, slope=bits))
        else:
            call = post(TO_FP32, values, relu=LEAKY)
            yield refused(f"slope {label}", replace(call, scalars=[call.scalars[0], bits]))


def affine_case(name: str, source: str, text: str, to: str, scale: Fraction | str, zero: int,
                rounding: str = "Default", saturate: int = 0, flags: bool = False) -> Case:
    call = affine(Tile(source, [values_of(source, text)]),
                  Attributes(type=to, rounding=rounding, saturate=saturate), nearest("FP32", scale),
                  zero)
    return succeeds(name, replace(call, checks_flags=flags))


def exact_quantization() -> Iterator[Case]:
    yield affine_case("FP32 to S8", "FP32", "1 2 -1", "S8", "1", 0, flags=True)
    yield affine_case("S8 to FP32", "S8", "1 2 -1", "FP32", "1", 0, flags=True)


def quantization() -> Iterator[Case]:
    for rounding in ROUNDINGS:
        # The zero point is odd and of the other sign, so adding it after rounding would show.
        yield affine_case(rounding, "FP32", "1 3 -1 -3 7 9 0.5 -0.5 6.5 +least -least", "S8", "0.5",
                          -3, rounding, flags=True)
    for to in ("S8", "U8"):
        for saturate in range(2):
            yield affine_case(f"out of range of {to}, Sat {saturate}", "FP32",
                              "122 123 250 251 -5 -6 -133 -134 1e9 1e37 +max -max", to, "1", 5,
                              saturate=saturate)


def quantized_specials() -> Iterator[Case]:
    for label in ("qNaN", "+inf", "-inf"):
        for saturate in range(2):
            yield affine_case(f"{label}, Sat {saturate}", "FP32", label, "S8", "2", 5,
                              saturate=saturate)


def dequantization() -> Iterator[Case]:
    for rounding in ROUNDINGS:
        yield affine_case(rounding, "S8", "8 2 12 -2 5 127 -128", "FP32", 1 + power(-23), 5,
                          rounding, flags=True)
    yield affine_case("subnormal", "U8", "0 255", "FP32", 3 * power(-149), 200, flags=True)
    yield affine_case("overflow", "U8", "0 255", "FP32", power(127), 200, flags=True)


def vectors() -> Iterator[Vector]:
    post_process = ["PTO-MATRIX-POSTPROCESS-BITEXACT-001"]
    quantize = ["PTO-MATRIX-QUANT-BITEXACT-001"]
    carrier = ["PTO-FP19-PARAMETER-CARRIER-001"]
    for name, kind, cases, requirements, summary in (
            ("MATRIX-POST-001", "execution", combined, post_process,
             "Conversion, activation, a row maximum and their flags come out of one block."),
            ("MATRIX-POSTPROCESS-PIPELINE-002", "execution", activations, post_process,
             "A negative value takes the activation's slope as its scale, before any rounding."),
            ("MATRIX-INTERMEDIATE-002", "execution", intermediates, quantize,
             "A scaled value rounds and saturates at 5, 9 or 17 bits before its offset is added."),
            ("MATRIX-QUANT-001", "execution", encodings, quantize,
             "Scale, offset and shift come from their fields, and each result has its encoding."),
            ("FP19-ENC-001", "boundary", fp19_fields, carrier,
             "An FP19 scale has a sign, eight bits of exponent and ten of fraction."),
            ("FP19-PARAMETER-DOMAIN-002", "boundary", fp19_domain, carrier,
             "A scale must be a positive normal FP19, and a slope may also be +0.")):
        yield Vector(f"PTO-AVS-ARCH-{name}", summary, "arch", "B.FPATR", kind, list(cases()),
                     requirements=requirements)
    yield Vector("KIT-B-FPATR-FLOAT-ROUNDING", "B.FPATR rounds, overflows and underflows to each "
                 "float type as its bit-exact definition does.", "arch", "B.FPATR", "boundary",
                 list(float_results()), requirements=post_process)
    yield Vector("PTO-AVS-ARCH-REFERENCE-QUANTIZATION-001", "Quantizing by 1.0 keeps a value that "
                 "both types hold, and raises no flag.", "arch", ["TQUANT", "TDEQUANT"],
                 "execution", list(exact_quantization()))
    yield Vector("KIT-TQUANT-ROUNDING", "TQUANT rounds once, after the zero point, and then wraps "
                 "or clamps.", "tile", "TQUANT", "boundary",
                 [*quantization(), *quantized_specials()])
    yield Vector("KIT-TDEQUANT-ROUNDING", "TDEQUANT rounds once, in the mode of B.DATR.", "tile",
                 "TDEQUANT", "boundary", list(dequantization()))
