"""The tile operations whose arithmetic no scalar instruction reaches."""

from collections.abc import Iterator
from itertools import product
from random import Random

from generators.common import Case, Vector
from generators.machine.numeric.formats import FLOATS
from generators.machine.tile.data import Tile
from generators.tile.call import succeeds
from generators.tile.elementwise import by_element, by_scalar

from .samples import values_of

TYPES = ("FP32", "FP16", "BF16")
SPREAD = "+least +subnormal +max 0.25 0.5 0.7 0.71 0.99 1.01 1.41 1.42 1.99 2 3 4 10"


def row(name: str, text: str) -> Tile:
    return Tile(name, [values_of(name, text)])


def unary_cases(operation: str) -> Iterator[Case]:
    for name in TYPES:
        random = Random(operation + name)
        drawn = [random.randrange(1, FLOATS[name].largest) for _ in range(16)]
        yield succeeds(f"{name} over the range",
                       by_element(operation, Tile(name, [[*row(name, SPREAD).rows[0], *drawn]])))
        for word in "0 -0 -least -2 +inf -inf qNaN sNaN 3".split() + ["1"] * (operation == "TLOG"):
            yield succeeds(f"{name} flags of {word}",
                           by_element(operation, row(name, word)).with_flags())


def remainder_cases() -> Iterator[Case]:
    for name in TYPES:
        pairs = ("7 3; -7 -3; 2 7; 3.5 3; 7 1.5; 1000 0.75; +max 7; +max 11; 9 +inf;"
                 "+normal +least; 3 3; 0 3; +inf 3; 3 0; qNaN 0; 3 sNaN;"
                 "-7 3; 7 -3; -least 3").split(";")
        left, right = (row(name, " ".join(words)) for words in zip(*map(str.split, pairs)))
        yield succeeds(name, by_element("TREM", left, right))


def floored_cases(operation: str) -> Iterator[Case]:
    """No remainder here is zero, so each has one answer."""
    dividends = "7 -7 2 -2 1.5 -1.5 5.5 -5.5 1000 -1000 +max -max +least -least"
    for name, divisor in product(TYPES, "3.25 -3.25 0.8125 -0.8125 1001 -1001".split()):
        left, bits = row(name, dividends), values_of(name, divisor)[0]
        yield succeeds(f"{name} by {divisor}", by_scalar(operation, left, bits)
                       if operation == "TREMS"
                       else by_element(operation, left, Tile(name, [[bits] * left.width])))


def vectors() -> Iterator[Vector]:
    for operation in ("TLOG", "TRSQRT"):
        yield Vector(f"KIT-{operation}-ACCURACY", f"{operation} is within one step over the whole "
                     "range, and exact with its flags on special values.", "tile", operation,
                     "boundary", list(unary_cases(operation)), "mpfr")
    yield Vector("KIT-TREM-FLOAT-EXACT", "A floating remainder is exact, however far apart its "
                 "operands are.", "tile", "TREM", "boundary", list(remainder_cases()))
    for operation in ("TREM", "TREMS"):
        yield Vector(f"KIT-{operation}-FLOORED",
                     "A floating remainder has the sign of its divisor.",
                     "tile", operation, "boundary", list(floored_cases(operation)),
                     requirements=["PTO-TREM-CONTRACT-001"])
