"""The order of a floating sum or product, and the one rounding of each step."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from random import Random

from generators.common import Case, Vector
from generators.common.identifiers import dashed
from generators.isa.tile_names import PRODUCTS
from generators.isa.tile_operations import TILE
from generators.machine.numeric.formats import decode, power
from generators.machine.numeric.rounding import round_to
from generators.machine.tile.data import Tile, transposed
from generators.machine.tile.type_sets import COMMON_FLOATS, both
from generators.tile.call import succeeds
from generators.tile.elementwise import fold
from generators.tile.matrix import product
from generators.tile.points import own

from .samples import nearest

Step = Callable[[Fraction, Fraction], Fraction]
Order = Callable[[Step, Sequence[Fraction]], Fraction]
LENGTHS = (3, 4, 7, 9, 17, 33, 70, 130)


def _tree(step: Step, terms: Sequence[Fraction]) -> Fraction:
    half = len(terms) // 2
    return step(_tree(step, terms[:half]), _tree(step, terms[half:])) if half else terms[0]


def _in_lanes(count: int) -> Order:
    return lambda step, terms: reduce(step, (reduce(step, terms[lane::count])
                                             for lane in range(count)))


def _in_groups(size: int) -> Order:
    return lambda step, terms: reduce(step, (reduce(step, terms[start:start + size])
                                             for start in range(0, len(terms), size)))


def wrong_orders(length: int) -> list[Order]:
    """What hardware does in place of a left fold, where that differs for so many terms."""
    sizes = [size for size in (2, 4, 8, 16, 32, 64) if size + 1 < length]
    return [lambda step, terms: reduce(step, reversed(terms)), _tree, *map(_in_lanes, sizes),
            *map(_in_groups, sizes)]


def telling(data_type: str, exact: Step, length: int,
            drawn: Callable[[], tuple[list[int], list[Fraction]]]) -> list[list[int]]:
    """Draws lines, as bits and as terms, until each wrong order gets one of them wrong. So must
    rounding only at the end."""
    def rounded(number: Fraction) -> Fraction:
        return decode(data_type, round_to(data_type, number, saturate=True).bits).number

    def step(one: Fraction, other: Fraction) -> Fraction:
        return rounded(exact(one, other))

    left: list[Order] = [*wrong_orders(length), lambda _, terms: rounded(reduce(exact, terms))]
    lines = []
    for _ in range(1000):
        bits, terms = drawn()
        right = reduce(step, terms[1:], rounded(terms[0]))
        undetected = [order for order in left if order(step, terms) == right]
        lines += [bits] * (len(undetected) < len(left))
        left = undetected
        if not left:
            return lines
    raise ValueError(f"no line of {length} in {data_type} tells every order apart")


def _values(draw: Random, data_type: str, count: int, spread: int) -> list[int]:
    """Full significands of either sign, within `spread` binades of one."""
    return [nearest(data_type,
                    Fraction(draw.choice((-1, 1)) * draw.randrange(3 << 22, 5 << 22), 1 << 24)
                    * power(draw.randint(-spread, spread))) for _ in range(count)]


def _folded(operation: str, data_type: str, length: int) -> Case:
    draw, sums = Random(f"{operation} {data_type} {length}"), TILE[operation].kernel == "ADD"

    def drawn() -> tuple[list[int], list[Fraction]]:
        bits = _values(draw, data_type, length, 4 * sums)
        return bits, [decode(data_type, each).number for each in bits]

    lines = telling(data_type, Fraction.__add__ if sums else Fraction.__mul__, length, drawn)
    return succeeds(f"{length} of {data_type}", fold(operation, Tile(
        data_type, lines if TILE[operation].by_row else transposed(lines))))


def _multiplied(operation: str, data_type: str, length: int) -> Case:
    """Each line is a column of the right side. The types have range enough to make sums round."""
    draw = Random(f"{operation} {data_type} {length}")
    left = _values(draw, data_type, length, 6)

    def drawn() -> tuple[list[int], list[Fraction]]:
        bits = _values(draw, data_type, length, 6)
        return bits, [decode(data_type, one).number * decode(data_type, other).number
                      for one, other in zip(left, bits)]

    lines = telling("FP32", Fraction.__add__, length, drawn)
    return succeeds(f"{length} of {data_type}", product(
        operation, Tile(data_type, [left]), Tile(data_type, transposed(lines))).call())


def vectors() -> Iterator[Vector]:
    for operation in both("SUM PROD", "TROW* TCOL*").split():
        yield own(f"{operation}-FOLD", "b", f"{operation} rounds after each element, from first to "
                  "last, however long the line is.",
                  *(_folded(operation, data_type, length)
                    for data_type in COMMON_FLOATS for length in LENGTHS))
    for operation in PRODUCTS:
        types = ("FP16", "BF16") if TILE[operation].scaled else COMMON_FLOATS
        yield own(f"{dashed(operation)}-SUM-ORDER", "b",
                  f"{operation} rounds after each term, from "
                  "first to last, however many there are.",
                  *(_multiplied(operation, data_type, length) for data_type in types
                    for length in LENGTHS[3::1 + (operation != "TMATMUL")]), of=operation)
