"""The block commands that scalar cases need around them."""

from collections.abc import Callable
from dataclasses import dataclass

from generators.common import raw_word

from .machine import ATTRIBUTES, Block, Machine, Trap
from .syntax import number


@dataclass(frozen=True)
class Command:
    text: str
    effect: Callable[[Machine], None]
    length: int = 4


def block_start(kind: str, transfer: str = "FALL", distance: int = 0) -> Command:
    """`distance` is in bytes, from the command to the block's target."""
    def effect(machine: Machine) -> None:
        following = machine.next_tpc
        if machine.block:
            machine.commit()
        target = {"FALL": following, "RET": machine.return_address}.get(
            transfer, machine.tpc + distance)
        machine.block = Block(kind, transfer, machine.tpc, target, transfer != "COND")
        machine.next_tpc = following

    label = f", {number(distance)}" if distance else ""
    return Command(f"BSTART.{kind} {transfer}{label}", effect)


def control_attributes(*names: str) -> Command:
    def effect(machine: Machine) -> None:
        assert machine.block, "B.CATR belongs in a header"
        if machine.block.closed:
            raise Trap("bundle-control")
        machine.block.attributes = sum(ATTRIBUTES[name] for name in names)

    return Command("B.CATR {" + ", ".join(names) + "}", effect)


def no_instruction(word: int, length: int) -> Command:
    def effect(machine: Machine) -> None:
        raise Trap("illegal-instruction")

    return Command(raw_word(word, length), effect, length)


SYSTEM_BLOCK = block_start("SYS")
CONDITIONAL_BLOCK = block_start("STD", "COND", 0x300)
DIRECT_BLOCK = block_start("STD", "DIRECT", 0x300)
STOP = Command("BSTOP", Machine.commit)
