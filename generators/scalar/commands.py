"""The block commands that scalar cases need around them."""

from generators.isa.syntax import number


def block_start(kind: str, transfer: str = "FALL", distance: int = 0) -> str:
    """`distance` is in bytes, from the command to the block's target."""
    return f"BSTART.{kind} {transfer}" + (f", {number(distance)}" if distance else "")


def control_attributes(*names: str) -> str:
    return "B.CATR {" + ", ".join(names) + "}"


CONDITIONAL_BLOCK = block_start("STD", "COND", 0x300)
DIRECT_BLOCK = block_start("STD", "DIRECT", 0x300)
