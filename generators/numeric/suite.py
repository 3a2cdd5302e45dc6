"""Everything that this area writes."""

from collections.abc import Iterator

from generators.common import Omitted, Vector
from generators.machine.numeric.formats import FLOATS

from . import (corner_vectors, exact_functions, format_vectors, function_vectors, lane_vectors,
               order_vectors, product_vectors, scaling_vectors, tile_conversions)

STATIC = "It checks only that a unit of the ASL compiles."
STATIC_FSU_UNITS = ("DISPATCH-FSU", "FSU-ARITHMETIC", "FSU-PROFILE")
STATIC_ARCH_UNITS = (
    *(f"DATA-TYPES-FORMAT-{name.upper()}" for name in FLOATS),
    *(f"DATA-TYPES-{unit}" for unit in (
        "FLOATING-POINT", "FORMAT-DESCRIPTOR", "FP19", "NUMERIC-CLASSIFICATION", "NUMERIC-FORMATS",
        "PACKED", "ROUNDING", "TILE-DATA-TYPES")),
    "FEATURES-MINMAX-PROFILE", "FEATURES-MX-FORMATS", "PROFILE-E8M0-CONVERSION",
    "PROFILE-MATRIX-POSTPROCESS", "PROFILE-MATRIX-QUANTIZATION", "PROFILE-REFERENCE-QUANTIZATION",
    "STATE-NUMERIC-STATUS")
INSIDE_THE_ASL = {
    "FORMAT-DESCRIPTOR-EMPTY-001": "It checks a record of the ASL that no instruction shows.",
    "NUMERIC-FORMATS-DOMAIN-001": "It checks that helpers of the ASL agree with each other.",
    "CONCRETE-TILE-EXEC-006":
        "It calls hooks of the ASL's placeholder arithmetic, with types that no block can give.",
}


def generate() -> Iterator[Vector | Omitted]:
    for module in (format_vectors, tile_conversions, scaling_vectors, function_vectors,
                   exact_functions, order_vectors, corner_vectors, lane_vectors, product_vectors):
        yield from module.vectors()
    for unit in STATIC_FSU_UNITS:
        yield Omitted("fsu", f"PTO-AVS-SCALAR-MODEL-{unit}-STATIC-001", STATIC)
    for unit in STATIC_ARCH_UNITS:
        yield Omitted("numeric", f"PTO-AVS-ARCH-{unit}-STATIC-001", STATIC)
    for point, reason in INSIDE_THE_ASL.items():
        yield Omitted("numeric", f"PTO-AVS-ARCH-{point}", reason)
