"""exp, log and rsqrt with no tolerance, for a core that declares that it rounds them correctly."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from random import Random

from generators.cases.reasons import ACCURACY
from generators.common import Case, Vector
from generators.isa.tile_operations import TILE
from generators.machine.floating import ACTIVE_MODES, FloatResult
from generators.machine.numeric import operations
from generators.machine.numeric.formats import FLOATS
from generators.machine.tile.data import Tile
from generators.scalar.fsu_cases import with_flags
from generators.scalar.fsu_forms import usual_forms
from generators.tile.call import Call, succeeds
from generators.tile.elementwise import by_element, expand

from .lane_vectors import drawn
from .samples import values_of

# Operands whose result lies within 2^-19 of a step from a tie, or 2^-14 in FP64. There is one on
# each side of a tie for each eighth of the range to which a routine reduces its argument.
NEAR_TIES = {
    ("TEXP", "FP32"): """
        4288942b bf81eadf be67b559 be5f667d bfbfa14b 41cbf87b 4001b249 c16912cd 3d1a274e
        4034d02b 3f5bc24c 3dfb09d6 408b904b c159fa1e c0781533 4178966e 3fe67199 4283070f
        41f77c01 bfd04462 c176581c bdb393eb bc2a461a 40315b33 3c971aaa 3caffe2e bffc842d
        bf157c82 3e78d8db bee0e6cd bed8750d 40a470e2""",
    ("TEXP", "FP64"): """
        408381a62372f36a 4068d47f03b952a1 c06609be6881490c 4065b7b50df999f0 c0810d3c597fee51
        404e6b397aedb2f2 40807b7159bae85a c0838a40612f87fb 4070a2d3ef483bf6 c07ee32ca1c5ceee
        4076f7469f2fc15b c081d85323812358 c0841e02f57e74b0 4080ba5566eb9058 40828244823403a0
        406aa2ba10054e0d""",
    ("TLOG", "FP32"): """
        3c413d3a 41c14367 3fd364d7 4056ee45 3fdc4750 41e3b2af 4177fe4b 3f7ffffe 3d85b183
        3f008460 41178feb 3d13e105 3d22c683 3ca1c99f 3e2b3421 3fa66c0b 3fc55379 3f3a7b7f
        40504cb2 404dc250 3e5c31f6 4167a3e4 3df8c463 3efe89cd 3f091837 40014123 410f12ec
        42138ace 42984888 3d23b44c 402e5a8f 3f2f24ef""",
    ("TLOG", "FP64"): """
        40078ff15da37d5b 3ff890d749fe5ab8 4008e95d9ed297de 3ffa9538e151d054 400c3e2aaf2abcc5
        3feb9e57efb6c3e7 3fdfd9791bd54c58 400db07e35e1a922 3fe07e1d4f1c53d8 3ff0d03ea699d706
        3fe2bed74d7e773c 3ff26107ad9d7d0d 3fd3d4cf88eb738b 3ff3bcd5a9c1fe6b 3ff551d8acfcf94d
        3fd506c969b3b543""",
    ("TRSQRT", "FP32"): """
        3f8a5c86 3f83c7b7 3fa49c14 3f9ca018 3fd2208f 3fba2a39 3fd7aea0 3fed3230 4016692d
        4009f038 401dd16a 4023707b 403a18e3 4042ed16 407de1e1 407ffffe""",
    ("TRSQRT", "FP64"): """
        3ff849c41caed7a6 4006c6d8b7f74ed6 3ff98aa7cf43ea65 40099f831fee7790 400b995d6c155a9a
        3ffd15b975b2b611 400f24e1fc834a65 400fb5fe8f0762e4 40016799374dfb2a 4000232a4bbd5914
        3ff2c7decd76fea3 3ff1e14e4ebf4dc7 3ff3d002ce6e9ee2 40035ea521889caa 3ff589e6217b0ec1
        40065d6b1922db2e""",
}
# Where exp is next to 1, and where it leaves the normal range of FP32 and of FP64.
EXP_EDGES = ("+least -least 1e-30 -1e-30 1e-16 -1e-16 6e-8 -3e-8 88.72 88.73 -87.34 -103.9 -104 "
             "709.78 709.79 -708.4 -745.1 -745.2")
EDGES = "+least +subnormal +normal +max 0.25 0.5 0.999 1 1.001 1.5 2 3 4 6"


def near_ties(operation: str, name: str) -> list[int]:
    return [int(word, 16) for word in NEAR_TIES.get((operation, name), "").split()]


def operands(operation: str, name: str) -> Sequence[int]:
    draw, is_exp = Random(operation + name), operation == "TEXP"
    spread = [drawn(name, draw, -5, 3) if is_exp else draw.randrange(1, FLOATS[name].largest)
              for _ in range(0 if near_ties(operation, name) else 32)]
    return [*near_ties(operation, name), *spread, *values_of(name, EXP_EDGES if is_exp else EDGES)]


def exactly(name: str, call: Call) -> Case:
    return succeeds(name, replace(call, lanes=()))


def tile_cases(operation: str) -> Iterator[Case]:
    for name in ("FP32", "FP16", "BF16", "FP64"):
        yield exactly(name, by_element(operation, Tile(name, [operands(operation, name)])))


def difference_case(operation: str) -> Case:
    source = Tile("FP32", [near_ties("TEXP", "FP32")])
    zeros = Tile("FP32", [[0] * (1 if TILE[operation].by_row else source.width)])
    return exactly("FP32", expand(operation, source, zeros))


def scalar_cases() -> Iterator[Case]:
    for form in usual_forms("FEXP"):
        for bits, mode in [*product(near_ties("TEXP", form.type), [0]),
                           *product(values_of(form.type, EXP_EDGES), range(4))]:
            result = FloatResult(*operations.exp(form.type, bits, ACTIVE_MODES[mode]))
            yield with_flags(f"{form.type} {bits:#x}, {ACTIVE_MODES[mode]}", form, [bits], mode,
                             outcome=result)


def vectors() -> Iterator[Vector]:
    cases = {"FEXP": list(scalar_cases()),
             **{name: list(tile_cases(name)) for name in ("TEXP", "TLOG", "TRSQRT")},
             **{name: [difference_case(name)] for name in ("TROWEXPANDEXPDIF", "TCOLEXPANDEXPDIF")}}
    for mnemonic, listed in cases.items():
        yield Vector(f"KIT-{mnemonic}-CORRECTLY-ROUNDED",
                     f"{mnemonic} gives the correctly rounded result, even next to a tie.",
                     "scalar" if mnemonic == "FEXP" else "tile", mnemonic, "boundary", listed,
                     "mpfr", bound=ACCURACY)
