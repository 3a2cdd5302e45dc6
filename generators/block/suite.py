"""Every generated vector of the block surface, and the points that have none."""

from collections.abc import Iterator

from generators.common import Omitted, Vector

from . import (bindings, bulk_memory, commits, control, errata, fields, frames, gmov, header,
               indexed, matrices, post_operands, post_process, prefetch, queues, shared,
               shared_matrices, stray_bits, tile_starts, transfers)
from .points import compile_checks

UNITS = {
    "COMMIT": "EFFECTS VALIDATION",
    "DISPATCH": """COMMANDS COMPARISON-SCHEMA CUBE-DESTINATION CUBE-TMATMUL DECODE
        DESCRIPTOR-LEGALITY DESTINATION-SHAPE EXPANSION-SCHEMA GENERATION-SCHEMA HISTOGRAM-SCHEMA
        NUMERIC-CONTROL PARTIAL-SCHEMA QUANTIZATION-SCHEMA REDUCTION-SCHEMA SCALAR-SCHEMA
        SHARED-CUBE-MATRIX SHARED-TLSU SORTING-SCHEMA START TCVT-SCHEMA TILE-EXECUTION
        TILE-SCALAR-SCHEMA TILE-SCHEMA TLSU-GMOV TLSU-LAYOUT-CONVERSION TLSU-MGATHER-CAS
        TLSU-MGATHER-MASK TLSU-MGATHER TLSU-MSCATTER-MASK TLSU-MSCATTER TLSU-PREFETCH TOP-LEVEL""",
    "FAULTS": "ROLLBACK", "LIFECYCLE": "BEGIN ENTER-STOP LIFETIME RESET",
    "OPERANDS": "SCALAR-BINDINGS SHARED-BINDINGS TILE-BINDINGS",
    "SCHEMA": "ATTRIBUTES DIMENSIONS HEADER PROFILE-ENCODING",
    "STATE": "BARG BINDING-STATE CONTROL-STATE DESCRIPTOR-STATE TYPES"}


def generate() -> Iterator[Vector | Omitted]:
    for module in (bindings, bulk_memory, commits, control, errata, fields, frames, gmov, header,
                   indexed,
                   matrices, post_operands, post_process, prefetch, queues, shared,
                   shared_matrices, stray_bits, tile_starts, transfers):
        yield from module.point.vectors
    yield from compile_checks("block", "BLOCK-MODEL", UNITS)
    yield Omitted("block", "PTO-AVS-BLOCK-TESTA2A3CUBEMXBUNDLEREJECTIONMATRIX-EXECUTION-001",
                  "It calls the ASL with another target's applicability rules, which no state or "
                  "instruction of PTO selects.")
    for engine in ("VEC", "SFU"):
        yield Omitted("block", f"PTO-AVS-BLOCK-BSTART-{engine}-ENGINE-001",
                      "It is about which spelling suits an operation. No word names an engine.")
    yield Omitted("block", "PTO-AVS-BLOCK-B-HINT-FIELDS-001",
                  "It reads the ASL's record of the hint's fields, which have no visible effect.")
