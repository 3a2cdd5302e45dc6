"""Matrix products whose terms or sums lie at the edges of FP32."""

from collections.abc import Iterator
from dataclasses import replace

from generators.cases.script import SYS, write
from generators.common import Case, Vector
from generators.isa.system_registers import CORE_STATE, FLAGS_SHIFT
from generators.machine.numeric.rounding import NV, NX, OF, UF
from generators.machine.tile.data import Tile, grid
from generators.machine.tile.type_sets import SCALED
from generators.tile.builder import Program
from generators.tile.call import Call, Stage, succeeds
from generators.tile.matrix import product, sized
from generators.tile.points import own
from generators.tile.values import tile

from .samples import values_of

# Two terms of each side, and an accumulator.
SUMS = {"exact": "1 2 3 4 5", "inexact": "0.3 1 0.3 0 5", "overflow": "+max 1 2 1 0",
        "overflow of the sum": "+max +max 1 1 0", "a term past the range": "+max 0 2 0 -max",
        "underflow": "+least 0 0.3 0 0", "exact and subnormal": "+least 0 2 0 +least",
        "a term below the range": "+least 0 +least 0 1", "infinities cancel": "+inf +inf 1 -1 0",
        "zero times infinity": "0 1 +inf 1 0", "a quiet NaN": "1 qNaN 1 1 0",
        "a signaling NaN": "1 1 sNaN 1 0", "an infinity": "+inf 1 2 1 0"}
SCALES = (0, 1, 127, 253, 254, 255)


def summing(text: str) -> Call:
    values = values_of("FP32", text)
    given = product("TMATMUL_ACC", Tile("FP32", [values[:2]]),
                    Tile("FP32", [[values[2]], [values[3]]]))
    return replace(given, extra=Tile("FP32", [values[4:]])).call().with_flags()


def sticky_cases() -> Iterator[Case]:
    """A flag that is set already hides none of the others."""
    for name, flag in (("overflow", NV), ("underflow", NV), ("zero times infinity", OF | UF | NX),
                       ("overflow of the sum", NX), ("inexact", NV | OF | UF)):
        stage = Stage(Program(x0=flag << FLAGS_SHIFT).do(SYS, write("x0", CORE_STATE)).end_block())
        call = summing(SUMS[name])
        stage.show(call, stage.perform(replace(call, flags=call.flags | flag)))
        yield stage.program.case(f"{name}, after flags {flag:#04x}")


def scale_cases() -> Iterator[Case]:
    """A scaled factor may be out of the range of FP32 where the term is not."""
    for name in SCALED:
        for label, scales in (("every pair", SCALES), ("the least", (0, 0, 1)),
                              ("the greatest", (254, 254, 253))):
            count = len(scales)
            given = product("TMATMUL_MX", tile(name, ";".join(["max tiny"] * count)),
                            tile(name, f"{'1.5 ' * count}; {'-0.5 ' * count}"))
            others = SCALES if count > 3 else [254 - scale for scale in scales]
            yield succeeds(f"{name}, {label}", replace(
                given, left_scale=Tile("E8M0", grid(count, 1, lambda row, _: scales[row])),
                right_scale=Tile("E8M0", [others])).call())


def size_cases() -> Iterator[Case]:
    for operation, name, m, n, k in (
            ("TMATMUL_BIAS", "FP16", 2, 67, 2), ("TMATMUL_ACC", "S8", 2, 35, 3),
            ("TMATMUL_ACC", "BF16", 17, 2, 3), ("TMATMUL_MX", "E4M3", 2, 3, 97)):
        yield succeeds(f"{operation}, {m} by {k} by {n}",
                       sized(operation, (name, name), m, n, k).call())


def vectors() -> Iterator[Vector]:
    yield own("TMATMUL-ACC-CORNERS", "b", "Each term is exact until it joins the sum, and raises "
              "the flags of that sum.",
              *(succeeds(name, summing(text)) for name, text in SUMS.items()), *sticky_cases())
    yield own("TMATMUL-MX-EXTREME-SCALES", "b", "A scale may be any E8M0, and rounds no factor.",
              *scale_cases())
    yield own("TMATMUL-ODD-SIZES", "b", "M, N and K need not be whole cells or blocks.",
              *size_cases(), of="TMATMUL_BIAS TMATMUL_ACC TMATMUL_MX")
