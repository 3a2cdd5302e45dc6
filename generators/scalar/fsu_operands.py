"""Operands for the scalar instructions: ordinary ones, special ones, and those hard to round."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from random import Random

from generators.machine.floating import FUSED
from generators.machine.numeric import operations
from generators.machine.numeric.formats import FLOATS, INTEGERS, decode, power
from generators.numeric.samples import conversion_inputs, nearest, specials

from .fsu_forms import Form

Named = tuple[str, Sequence[int]]
Numbers = Sequence[Fraction | int | str]

ORDINARY = ("2.7", "1.3", "-0.6"), ("-3.3", "7.9", "4.1"), ("9.6", "-1.7", "2.2")


def ordinary(form: Form, variant: int = 0) -> list[int]:
    """Distinct values that are not exact in binary. A comparison of the first set is true."""
    numbers: Numbers = ORDINARY[variant % len(ORDINARY)]
    if form.type in INTEGERS:
        numbers = [(0x12345679, -0x76543211, 0x7654321F)[variant % 3] % (1 << 64)]
        return [INTEGERS[form.type].wrap(int(numbers[0]))]
    if form.mnemonic == "FSQRT":
        numbers = [abs(Fraction(numbers[0]))]
    elif variant % 3 == 0 and form.row.operation in ("FEQ", "FLT"):
        numbers = ("1.3", "1.3" if form.row.operation == "FEQ" else "2.7")
    return [nearest(form.type, number) for number in numbers[:form.arity]]


def with_junk(form: Form, operands: Sequence[int]) -> list[int]:
    """The upper half of a 32-bit operand's register must be ignored."""
    return [value | 0xFFF0_1234 << 32 if form.source_code else value for value in operands]


def _special_values(name: str) -> dict[str, int]:
    return {**specials(name), "1.5": nearest(name, "1.5"), "-2.5": nearest(name, "-2.5")}


def special_operands(forms: Sequence[Form]) -> Iterator[tuple[Form, Named]]:
    """Each class of operand against each other. Longer tuples take the two types in turn."""
    if forms[0].converts:
        for form in forms:
            for bits in conversion_inputs(form.type, form.to):
                yield form, (f"{bits:#x}", [bits])
        return
    tuples: list[Sequence[str]] = [[label] for label in _special_values("FP32")]
    if forms[0].arity == 2:
        tuples = list(product("+0 -0 1.5 -2.5 +inf -inf qNaN sNaN".split(), repeat=2))
        tuples += product("+max -max +least -least".split(), repeat=2)
        tuples += [("+least", "+0"), ("-0", "-least"), ("+max", "+inf"), ("-inf", "-max"),
                   ("+subnormal", "+normal"), ("-subnormal", "-normal")]
    elif forms[0].arity == 3:
        tuples = list(product("-0 1.5 +inf qNaN".split(), "+0 -2.5 -inf sNaN".split(),
                              "+0 -0 1.5 +inf -inf qNaN".split()))
        tuples += [("1.5", "1.5", "sNaN"), ("qNaN", "1.5", "sNaN"), ("+max", "1.5", "-max"),
                   ("+max", "+max", "-inf"), ("+least", "-least", "+least")]
    for index, labels in enumerate(tuples):
        for form in forms if len(labels) == 1 else [forms[(index + index // 8) % 2]]:
            values = _special_values(form.type)
            yield form, (", ".join(labels), [values[label] for label in labels])


def _hard_numbers(mnemonic: str, name: str) -> dict[str, Numbers]:
    form = FLOATS[name]
    ulp, normal = power(-form.fraction_bits), form.smallest_normal
    least, most = normal * ulp, decode(name, form.largest).magnitude
    top = power(form.bias) * ulp
    if mnemonic in ("FADD", "FSUB"):
        return {
            "tie to even": (1, ulp / 2), "tie from odd": (1 + ulp, ulp / 2),
            "just past a tie": (1, ulp / 2 * (1 + ulp)), "just short of a tie": (
                1 + ulp, ulp / 2 * (1 - ulp / 2)),
            "carry": (2 - ulp, ulp / 2), "carry with a tie": (2 - ulp, 2 * ulp),
            "far smaller": (1, least), "far smaller, opposite": (-least, 1),
            "borrow past a tie": (1, -ulp / 4 * (1 + ulp)),
            **{f"{gap} places apart": (power(60), -power(60 - gap))
               for gap in (63, 64, 126, 127, 128, 129)},
            "cancels to one bit": (1 + ulp, -1), "cancels": ("1.5", "-1.5"),
            "zeros": (0, 0), "overflow": (most, most), "tie at the top": (most, top / 2),
            "short of overflow": (most, top / 4), "to a subnormal": (normal, -least),
            "to the least normal": (normal - least, least)}
    if mnemonic == "FMUL":
        return {
            "tie from odd": (1 + ulp, "1.5"), "tie to even": (1 + 3 * ulp, "1.5"),
            "lowest bit only": (1 + ulp, 1 + ulp), "all ones": (2 - ulp, 2 - ulp),
            "carry": (2 - 2 * ulp, 1 + ulp), "overflow": (most, 2), "far overflow": (most, most),
            "exact subnormal": (normal, "0.5"), "subnormal tie": (3 * least, "0.5"),
            "half the least": (least, "0.5"), "vanishes": (least, least),
            "tiny, rounds to normal": (normal, 1 - ulp / 2),
            "not tiny after rounding": (normal - least, 1 + ulp),
            "subnormal operand": (5 * least, top)}
    if mnemonic == "FDIV":
        return {
            "third": (1, 3), "exact": (21, 7), "just over one": (1, 1 - ulp / 2),
            "remainder far down": (1, 1 + ulp), "all ones": (2 - 2 * ulp, 2 - ulp),
            "overflow": (most, "0.5"), "far overflow": (most, least),
            "subnormal tie": (3 * least, 2),
            "vanishes": (least, most), "subnormals": (5 * least, 3 * least),
            "tiny, rounds to normal": (normal * (2 - ulp), 2)}
    if mnemonic in FUSED:
        return {
            "only the low half": (1 + ulp, 1 + ulp, -1 - 2 * ulp),
            "addend breaks a tie": (1 + 3 * ulp, "1.5", least),
            "addend undoes a tie": (1 + ulp, "1.5", -least),
            "product breaks a tie": (ulp / 2 * (1 + ulp), 1 - ulp / 2, 1),
            "product far smaller": (least, -least, 1), "cancels": ("1.5", 2, -3),
            "product alone overflows": (most, 2, -most), "overflow": (most, 1, top),
            "subnormal tie": (least, "0.5", least), "vanishes": (least, least, 0),
            "not tiny after rounding": (-least, "0.125", normal),
            "all ones": (2 - ulp, 2 - ulp, -4)}
    numbers: Numbers
    if mnemonic == "FSQRT":
        numbers = [2, 3, 9, Fraction(1, 8), 1 + ulp, 1 + 2 * ulp, 1 - ulp / 2, 4 - 2 * ulp, least,
                   2 * least, most, (1 + power(-form.fraction_bits // 2 + 1)) ** 2]
    elif mnemonic == "FRECIP":
        numbers = [3, 4, 1 + ulp, 2 - ulp, most, least, normal / 2, normal / 4, 2 / normal]
    else:
        edge = Fraction("0.6931471805599453") * form.bias
        numbers = [1, ulp, ulp ** 3, "0.3465", "0.3467", 10, edge - 1, edge + 3, 600, 1000, 2048,
                   most]
    return {f"{float(Fraction(number)):.17g}": [number] for number in numbers}


def hard_operands(form: Form) -> Iterator[Named]:
    """Each with both signs, since the directed modes tell them apart."""
    if form.converts:
        yield from ((f"{bits:#x}", [bits]) for bits in conversion_inputs(form.type, form.to))
        return
    sign = FLOATS[form.type].sign
    for label, numbers in _hard_numbers(form.mnemonic, form.type).items():
        operands = [nearest(form.type, number) for number in numbers]
        operands[-1] ^= sign * form.row.subtracts
        yield label, operands
        if form.mnemonic != "FSQRT":
            kept = 1 if form.mnemonic in ("FMUL", "FDIV", *FUSED) else None
            yield f"negated: {label}", [
                value if place == kept else value ^ sign for place, value in enumerate(operands)]


def random_operands(form: Form, count: int) -> Iterator[Named]:
    """Full significands of like size, which reach every bit of a multiplier or a divider."""
    if form.converts:
        return
    random, layout = Random(f"{form}"), FLOATS[form.type]
    for index in range(count):
        operands = [(layout.bias - 3 << layout.fraction_bits)
                    + random.getrandbits(layout.fraction_bits + 3)
                    + layout.sign * (form.mnemonic != "FSQRT" and random.getrandbits(1))
                    for _ in range(form.arity)]
        if form.arity == 3 and index % 2:
            operands[2] = operations.multiply(form.type, operands[0], operands[1]).bits
            operands[2] ^= layout.sign * (not form.row.subtracts)
        yield f"random {index}", operands
