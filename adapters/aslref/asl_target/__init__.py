"""The PTO specification, run by ASLRef, as a pipe target. See docs/aslref.md."""

from pathlib import Path

ADAPTER = Path(__file__).resolve().parents[1]
ISA = ADAPTER.parents[1] / "isa"
HARNESS = sorted((ADAPTER / "harness").glob("*.asl"))


class TargetError(Exception):
    """Nothing can be answered; the message says why."""
