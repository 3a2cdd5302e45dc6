"""Rows for a core that has a quick path while a group of lanes is ordinary, and a slow one for the
rest. A row of mixed corners takes the slow path throughout."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from random import Random

from generators.common import Case, Vector
from generators.machine.numeric.formats import FLOATS, decode, power
from generators.machine.numeric.rounding import MODES
from generators.machine.tile.block import Attributes
from generators.machine.tile.data import Tile
from generators.machine.tile.type_sets import COMMON_FLOATS
from generators.tile.call import succeeds
from generators.tile.conversion import affine
from generators.tile.elementwise import by_element, compare
from generators.tile.points import own

from .corners import Operands
from .samples import HALF, nearest, specials, values_of

GROUP = 8
SIGNS = (1, -1)


def drawn(name: str, draw: Random, lowest: int = -3, highest: int = 3) -> int:
    """A normal value of either sign, with all its bits drawn."""
    fraction = 1 + Fraction(draw.getrandbits(30), 1 << 30)
    return nearest(name, draw.choice(SIGNS) * fraction * power(draw.randint(lowest, highest)))


def row_case(label: str, operation: str, name: str, elements: Sequence[Operands]) -> Case:
    return succeeds(f"{name}, {label}",
                    by_element(operation, *(Tile(name, [line]) for line in zip(*elements))))


def twice_rounded(name: str) -> Iterator[Operands]:
    """Sums a hair to either side of a tie, which a first rounding to a wider type would lose."""
    step = power(-FLOATS[name].fraction_bits)
    large, faint = power(13), max(power(-60), FLOATS[name].smallest_normal)
    for sign, odd, side in product(SIGNS, (1, 3), SIGNS):
        tie = (sign * 3 * HALF * large, 1 + odd * step, side * faint)
        half_step = (side * (1 + step) * step / 2 * large, 1 - step,
                     sign * (1 + (odd + 1) // 2 * step) * large)
        for numbers in (tie, half_step):
            yield tuple(nearest(name, number) for number in numbers)


def near_ties(operation: str, name: str) -> Iterator[Operands]:
    """Results on a tie of either parity, and a last bit of an operand from one."""
    step = power(-FLOATS[name].fraction_bits)
    for sign, odd, off in product(SIGNS, (1, 3), (Fraction(0), step, -step / 2)):
        numbers = ((3 * HALF + 2 * off, 1 + odd * step) if operation == "TMUL" else
                   (1024 * (1 + (odd + 1) // 2 * step), 512 * step * (1 + off)))
        yield nearest(name, sign * numbers[0]), nearest(name, numbers[1])


def arithmetic(operation: str) -> Iterator[Case]:
    for name in COMMON_FLOATS:
        draw, fused = Random(operation + name), operation == "TFMA"
        elements = list(twice_rounded(name) if fused else near_ties(operation, name))
        while len(elements) < 3 * GROUP:
            elements.append(tuple(drawn(name, draw) for _ in range(2 + fused)))
        yield row_case("near ties", operation, name, elements)


def extremes(operation: str) -> Iterator[Case]:
    """Each group has values of one sign, and one NaN of that sign."""
    for name, negative in product(COMMON_FLOATS, (False, True)):
        draw, sign = Random(f"{operation}{name}{negative}"), FLOATS[name].sign
        count = 1 if operation == "TRELU" else 2
        elements: list[Operands] = []
        for place, label in product(range(count), ("qNaN", "sNaN")):
            group = [[drawn(name, draw) for _ in range(count)] for _ in range(GROUP)]
            draw.choice(group)[place] = specials(name)[label]
            elements += [tuple(bits & ~sign | sign * negative for bits in lane) for lane in group]
        yield row_case(("positive", "negative")[negative], operation, name, elements)


def comparisons() -> Iterator[Case]:
    for name, relation in zip(COMMON_FLOATS * 2, ("LT", "GE", "EQ", "NE", "GT", "LE")):
        draw = Random(name + relation)
        left = [drawn(name, draw) for _ in range(2 * GROUP + 3)]
        right = [bits + draw.choice((-1, 0, 1)) for bits in left]
        yield succeeds(f"{name} {relation}",
                       compare(Tile(name, [left]), Tile(name, [right]), relation))


def quantization() -> Iterator[Case]:
    """Every bit of the value and of the scale counts: next to a half, and in a sum that wraps."""
    for place, (rounding, to) in enumerate(product(MODES, ("S8", "U8"))):
        draw = Random(rounding + to)
        scale, zero = drawn("FP32", draw) & ~FLOATS["FP32"].sign | 1, draw.randint(1, 100)
        factor = decode("FP32", scale).number
        rows = {"near halves": [nearest("FP32", (draw.randint(2, 250) * HALF - zero) / factor)
                                for _ in range(2 * GROUP)],
                "far out of range": [drawn("FP32", draw, low, low + 3)
                                     for low in (7, 12, 17, 21, 24, 29, 36, 41, 44, 46, 48, 50)]}
        for label, values in rows.items():
            saturate = place // 2 % 2 if label == "near halves" else place % 5 == 4
            call = affine(Tile("FP32", [values]), Attributes(
                type=to, rounding=rounding, saturate=int(saturate)), scale, zero)
            # Out of range, the ASL raises no OF, and the profile's general rule does.
            yield succeeds(f"{to}, {rounding}, {label}",
                           call.with_flags() if label == "near halves" else call)


def quantized_specials() -> Iterator[Case]:
    """A NaN or an infinity changes nothing for the values beside it that are out of range."""
    for to, saturate, special in product(("S8", "U8"), (0, 1), ("qNaN", "+inf", "-inf")):
        source = Tile("FP32", [values_of("FP32", f"1000 {special} -1000 3")])
        yield succeeds(f"{to}, Sat {saturate}, {special}",
                       affine(source, Attributes(type=to, saturate=saturate)))


def vectors() -> Iterator[Vector]:
    for operation in ("TADD", "TSUB", "TMUL", "TFMA"):
        yield own(f"{operation}-ORDINARY-LANES", "b", f"{operation} rounds once, in a row with no "
                  "special value.", *arithmetic(operation))
    for operation in ("TMAX", "TMIN", "TRELU"):
        yield own(f"{operation}-ORDINARY-LANES", "b", f"{operation} finds one NaN among values of "
                  "its sign.", *extremes(operation))
    yield own("TCMP-ORDINARY-LANES", "b", "TCMP tells neighbours apart all along a row.",
              *comparisons())
    yield own("TQUANT-ORDINARY-LANES", "b",
              "TQUANT rounds the exact product, and wraps it exactly.", *quantization())
    yield own("TQUANT-MIXED-LANES", "b", "TQUANT treats each lane by itself.",
              *quantized_specials())
