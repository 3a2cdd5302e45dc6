"""The arch surface, but for the data types and numeric profiles, which generators/numeric has."""

from collections.abc import Iterator

from generators.block.points import compile_checks
from generators.common import Omitted, Vector

from . import asl_profile, encodings, page_faults, set_state, state, trap_context, traps

UNITS = {
    "": "GQM", "DISPATCH": "TOP-LEVEL",
    "DATA-TYPES": "FAULT INTEGER MEMORY-MODEL MEMORY-OPERATIONS SYSTEM-REGISTERS TRAP-CONTEXT",
    "FEATURES": "PREDICATION SHARED-TILE-STATE TILE-ALLOCATION",
    "MEMORY-MODEL": """ADDRESS-SPACE ATOMICITY FAULT-PRECISION GLOBAL-MEMORY-ACCESS MEMORY-EVENTS
        ORDERING""",
    "OVERVIEW": "ARCHITECTURE ENCODING-OWNERSHIP INSTRUCTION-CLASSIFICATION",
    "PROFILE": "APPLICABILITY EXTENSION-FIRST-USE REFERENCE-PROFILE RESET TRAP-CONTEXT-RECOVERY",
    "PROGRAMMING-MODEL": """CORE-PE-TOPOLOGY EXECUTION-CONTEXT PREDICATE-REGISTERS SCALAR-REGISTERS
        SHARED-TILE-REGISTERS TILE-REGISTERS""",
    "STATE": "DEFINEDNESS PROGRAM-COUNTER TILE-DESCRIPTOR TRAP-CONTEXT",
    "SYSTEM-REGISTERS": "ACCESS-CONTROL ADDRESSING CONTEXT INTERRUPT MAINTENANCE TIMER"}
EVENT_LOG = "It checks the ASL's log of memory events, whose order one stepped core cannot show."
UNSEEN = {
    "DEPENDENCIES-ORDER-004":
    EVENT_LOG, "PRODUCTION-EVENTS-ORDER-002":
    EVENT_LOG, "TILE-EVENTS-ORDER-003":
    EVENT_LOG, "TSO-CONCURRENCY-ORDER-001":
    "It checks the ASL's ordering axioms on the events of several agents.",
    "TESTPREDICATESTATECONTRACT-STATE-TRANSITION-001":
    "No instruction reads or writes the predicate registers."}


def generate() -> Iterator[Vector | Omitted]:
    for points in (encodings.point, state.point, traps.point, traps.block_point):
        yield from points.vectors
    for part in (asl_profile, page_faults, set_state, trap_context):
        yield from part.generate()
    yield from compile_checks("arch", "ARCH", UNITS)
    for name, reason in UNSEEN.items():
        yield Omitted("arch", f"PTO-AVS-ARCH-{name}", reason)
