"""The BSTART forms of scalar blocks, and what a block's body and commit show of each."""

from dataclasses import dataclass

from generators.cases.reasons import CONTROL, ILLEGAL, ODD_TARGET
from generators.cases.script import STD, STOP, SYS, memory
from generators.common import Case, ram
from generators.isa.forms import FORMS
from generators.isa.syntax import raw
from generators.machine.state import KINDS, TRANSFERS

from .points import Cases
from .script import Script

BRANCH_TYPES = {"FALL": 1, "IND": 5, "RET": 7}
FAR, OLD_RA = 0x1800, 0x5A5A
READ_BLOCK = ("lsrget 0, ->a1", "lsrget 2, ->a3")
READ_TARGET = "lsrget 1, ->a2"


@dataclass(frozen=True)
class Start:
    """`link` is a call's return distance in bytes."""

    mnemonic: str
    transfer: str
    distance: int = 0x80
    link: int = 0x22
    encoded: bool = False

    @property
    def kind(self) -> int:
        return KINDS[FORMS[self.form].kind]

    @property
    def is_relative(self) -> bool:
        return self.transfer in ("DIRECT", "COND", "CALL")

    @property
    def is_call(self) -> bool:
        return self.transfer in ("CALL", "ICALL")

    @property
    def form(self) -> str:
        return self.mnemonic if self.mnemonic in FORMS else f"{self.mnemonic}/{self.transfer}"

    @property
    def distances(self) -> list[int]:
        """Both ends of the field, and each side of zero."""
        reach = 1 << FORMS[self.form].pieces["imm"][0][1]
        return [-reach, -2, 0, 2, 0x2AAAAAA % reach, reach - 2]

    @property
    def assembly(self) -> str:
        distance = [f"{self.distance:#x}"] if self.is_relative else []
        operands = ([*distance, f"{self.link:#x}", "->ra"] if self.is_call
                    else [self.transfer, *distance])
        return f"{self.mnemonic} {', '.join(operands)}"

    def __str__(self) -> str:
        if not self.encoded:
            return self.assembly
        fields = [self.distance // 2] if self.is_relative else []
        if self.is_call:
            fields.append(self.link // 2 - 1)
        elif self.mnemonic in FORMS:
            fields.append(BRANCH_TYPES[self.transfer])
        return raw(self.form, *fields)

    def prepared(self, script: Script | None = None) -> Script:
        """Makes FAR the target of a form that does not encode one. An indirect start then
        retires a block that falls through."""
        script = (script or Script()).given({"ra": OLD_RA}).want(ra=OLD_RA)
        if self.transfer == "RET":
            script.returning_to(FAR).want(ra=ram(FAR))
        elif self.transfer in ("IND", "ICALL"):
            script.given({"a0": ram(FAR)}).do(STD, "setc.tgt a0")
        return script

    def open(self, script: Script) -> int:
        """Runs the start, has the body read the block's state, and gives its candidate target."""
        address = script.tpc
        script.do(str(self))
        target = (address + self.distance if self.is_relative
                  else script.tpc if self.transfer == "FALL" else FAR)
        control = self.kind
        if self.kind != KINDS["SYS"]:
            control |= TRANSFERS.index(self.transfer) << 4 | (self.transfer != "COND") << 7
            script.do(READ_TARGET).want(a2=ram(target))
        if self.is_call:
            script.want(ra=ram(address + self.link))
        # Fetched in halves, a call is a DIRECT block (erratum 12).
        script.do(*READ_BLOCK).want(a1=ram(address), a3={"any": [control, control - 0x20]} if (
            self.transfer == "CALL") else control)
        return target

    def opened(self) -> Case:
        script = self.prepared()
        self.open(script)
        return script.case(f"{self.assembly} opens its block")

    def committed(self, stop: str = STOP, script: Script | None = None) -> Script:
        script = self.prepared(script)
        target = self.open(script)
        if self.transfer in ("FALL", "COND"):
            return script.do(stop)
        return script.jump(stop, target)

    def runs(self) -> Case:
        return self.committed().peek({"block.active": 0}).case(self.assembly)


def starts(mnemonic: str, encoded: bool = False) -> list[Start]:
    return [Start(mnemonic, transfer, encoded=encoded) for transfer in FAMILIES[mnemonic].split()]


FAMILIES = {
    "BSTART": "DIRECT COND", "C.BSTART": "DIRECT COND",
    "BSTART.CALL": "CALL", "BSTART.ICALL": "ICALL",
    "BSTART.STD": "FALL DIRECT COND IND RET", "BSTART.FP": "FALL DIRECT COND IND RET",
    "C.BSTART.STD": "FALL IND RET", "C.BSTART.FP": "FALL IND RET",
    "BSTART.SYS": "FALL", "C.BSTART.SYS": "FALL"}
EVERY_START = [start for mnemonic in FAMILIES for start in starts(mnemonic)]


def conditions(start: Start) -> Cases:
    for name, right, taken in (("true", "zero", True), ("false", "a4", False)):
        script = Script(a4=1)
        target = start.open(script)
        script.do(f"setc.eq zero, {right}")
        ended = script.jump(STOP, target) if taken else script.do(STOP)
        yield ended.case(f"{start} with a {name} condition")


def without_candidate(start: Start) -> Cases:
    """An indirect start takes a target from a retiring STD or FP block, and from no other."""
    before: dict[str, list[str]] = {
        "no block": [], "a committed block": [STD, STOP], "a SYS block": [SYS],
        "a compressed SYS block": ["C.BSTART.SYS FALL"], "a tile block": [
            "BSTART.TLOAD U8", "B.IOT mask=0000, last, ->T<1>"]}
    for name, instructions in before.items():
        yield Script(ra=OLD_RA).do(*instructions).trap(str(start), CONTROL).case(
            f"{start} after {name}")


def after_failed_commit(start: Start) -> Cases:
    """Neither ra nor the new block appears if the retiring block cannot commit."""
    script = Script(ra=OLD_RA).do(f"setret {FAR // 2:#x}, ->ra")
    retiring = script.tpc
    script.do("BSTART.FP FALL", "B.CATR {dr}").trap(str(start), CONTROL)
    yield script.peek({"block.start": ram(retiring), "block.kind": KINDS["FP"]}).case(
        f"{start} after a block that cannot commit")


def odd_targets(start: Start) -> Cases:
    script = Script(a0=ram(FAR + 1), ra=OLD_RA)
    if start.transfer == "RET":
        script.given({"sp": ram(0x200), memory(64, 0x200): ram(FAR + 1)})
        script.do("FEXIT [ra ~ ra], sp!, 8")
    else:
        script.do(STD, "setc.tgt a0")
    yield script.trap(str(start), ODD_TARGET, FAR + 1).case(f"{start} to an odd address")


def retires_a_block(start: Start) -> Cases:
    """The start commits the block before it, with that block's trap and not its header."""
    script = Script(a0=ram(FAR), ra=OLD_RA).do(STD, "B.CATR {trap}", "setc.tgt a0")
    yield script.trap(str(start), "bundle-post-commit").want(ra=OLD_RA).case(
        f"{start} commits the block before it")


def refused_words(words: dict[str, str]) -> Cases:
    """Illegal words, which leave ra and the open block alone."""
    for name, word in words.items():
        script = Script(ra=OLD_RA).do("BSTART.FP COND, 0x80").trap(word, ILLEGAL)
        yield script.peek({"block.start": ram(0x1000), "block.target": ram(0x1080)}).case(name)
