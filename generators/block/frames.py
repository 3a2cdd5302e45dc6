"""FENTRY, FEXIT, FRET.RA and FRET.STK."""

from dataclasses import dataclass, replace
from itertools import chain

from generators.cases.reasons import ILLEGAL, MISALIGNED, ODD_TARGET, PAGE
from generators.cases.script import HANDLER, STOP, SYS, memory, write
from generators.common import Case, Value, ram
from generators.common.identifiers import dashed
from generators.isa.forms import A0, RA, REGISTER_NAMES, S0, S1, S2, X3
from generators.isa.syntax import raw
from generators.isa.system_registers import EVBASE
from generators.machine.commands import frame_registers

from .points import Cases, Points
from .script import Script

point = Points("FENTRY")
MNEMONICS = ("FENTRY", "FEXIT", "FRET.RA", "FRET.STK")
TOP, GUARD = 0x800, 0x5A5A5A5A5A5A5A5A
LINKED, STACKED = 0x1800, 0x1900


@dataclass(frozen=True)
class Frame:
    """The caller's stack pointer is `top`, and the first register's slot lies just below it."""

    mnemonic: str
    first: int = RA
    last: int = S1
    size: int = 0x20
    top: int = TOP
    encoded: bool = False

    @property
    def assembly(self) -> str:
        first, last = (REGISTER_NAMES[n] if n <= X3 else n for n in (self.first, self.last))
        return f"{self.mnemonic} [{first} ~ {last}], sp!, {self.size}"

    def __str__(self) -> str:
        if self.encoded:
            return raw(self.mnemonic, self.first, self.last, self.size // 8)
        return self.assembly

    @property
    def registers(self) -> list[int]:
        return frame_registers(self.first, self.last)

    @property
    def enters(self) -> bool:
        return self.mnemonic == "FENTRY"

    @property
    def pointers(self) -> tuple[Value, Value]:
        """The stack pointer before and after."""
        inside, outside = ram(self.top - self.size), ram(self.top)
        return (outside, inside) if self.enters else (inside, outside)

    def value(self, register: int) -> Value:
        return ram(STACKED) if register == RA else 0x8070605040302000 + 0x0101 * register

    def slots(self) -> dict[str, Value]:
        """The saved registers between two guards."""
        values = [GUARD, *map(self.value, reversed(self.registers)), GUARD]
        return {memory(64, self.top - 8 * len(self.registers) - 8): values}

    def prepared(self) -> Script:
        script = Script(sp=self.pointers[0])
        if self.mnemonic == "FRET.RA":
            script.returning_to(LINKED)
        return script

    def loaded(self) -> Script:
        script = self.prepared().want(self.slots())
        named = {REGISTER_NAMES[number]: self.value(number) for number in self.registers}
        if self.enters:
            script.given(named).given({name: [GUARD] * (len(named) + 2) for name in self.slots()})
        else:
            script.given(self.slots())
        if RA <= self.last < X3 and self.last + 1 not in self.registers:
            named[REGISTER_NAMES[self.last + 1]] = 0
        return script.want({"a0": 0, **named}, sp=self.pointers[1])

    def finish(self, script: Script) -> Script:
        target = {"FRET.RA": LINKED, "FRET.STK": STACKED}.get(self.mnemonic)
        return script.jump(str(self), target) if target else script.do(str(self))

    def case(self) -> Case:
        return self.finish(self.loaded()).case(self.assembly)

    def refused(self) -> Case:
        script = self.prepared().given({memory(64, self.top - 16): [GUARD, GUARD]})
        return script.trap(str(replace(self, encoded=True)), ILLEGAL).case(self.assembly)


def ranges(mnemonic: str, encoded: bool = False) -> Cases:
    ends = [(RA, RA), (RA, S1), (RA, X3), (RA, A0), (RA, RA - 1)]
    if mnemonic != "FRET.STK":
        ends += [(A0, A0 + 1), (A0 + 1, A0 + 1), (A0 + 1, X3), (S0, S2), (X3, X3), (X3, A0 + 1)]
    for first, last in ends:
        frame = Frame(mnemonic, first, last, encoded=encoded)
        yield replace(frame, size=8 * len(frame.registers)).case()


def sizes(mnemonic: str, encoded: bool = False) -> Cases:
    """Each size is seen by a second frame command, which starts where the first one ended."""
    for size in (8, 0x10, 0x2A8, 0x400, 0x550):
        frame = Frame(mnemonic, RA, RA, size, encoded=encoded)
        below = TOP - size - 8 if frame.enters else TOP - 8
        script = frame.finish(frame.loaded().given({"s2": 0x77}))
        script.expected = {"ra": ram(STACKED)}
        yield script.do("FENTRY [s2 ~ s2], sp!, 8").want({memory(64, below): 0x77}).case(
            f"the next frame after {size} bytes")
    for size in (0x20, 0x5550, 0x7FF8):
        frame = Frame(mnemonic, size=size, encoded=encoded)
        yield frame.finish(frame.loaded()).case(f"{size} bytes")


def bad_operands(mnemonic: str) -> Cases:
    for number in (0, 1, *range(24, 32)):
        yield Frame(mnemonic, number, S1, 0x100).refused()
        yield Frame(mnemonic, RA, number, 0x100).refused()
    for last, size in ((RA, 0), (S0, 8), (X3, 104), (A0, 112), (RA - 1, 168)):
        yield Frame(mnemonic, RA, last, size).refused()
    yield Frame(mnemonic, encoded=True).case()


def misaligned(mnemonic: str) -> Cases:
    """The stack pointer has moved by then, so the trap has effects."""
    for offset in (1, 2, 4):
        frame = Frame(mnemonic, top=TOP + offset)
        script = frame.prepared().given({"s0": 5, memory(64, TOP - 16): [GUARD] * 3})
        script.trap(str(frame), MISALIGNED, frame.top - 8, effects=True)
        yield script.want({"s0": 5, memory(64, TOP - 16): [GUARD] * 3}).case(f"sp is {offset} off")
    yield Frame(mnemonic, size=8, top=TOP + 8).refused()


def restarted(mnemonic: str) -> Cases:
    frame = Frame(mnemonic, top=TOP + 4)
    script = frame.prepared().given({"x1": ram(HANDLER + 0x100)}).handled()
    address = script.tpc
    script.trap(str(frame), MISALIGNED, TOP - 4, effects=True).do(SYS, write("x1", EVBASE))
    script.handler = HANDLER + 0x100
    yield script.jump("acre 0", address).trap(str(frame), MISALIGNED, TOP - 4).want(
        sp=frame.pointers[1]).case("a misaligned slot faults again")
    script = frame.prepared().given({"x1": ram(HANDLER + 0x100)}).handled()
    script.trap(str(frame), MISALIGNED, TOP - 4, effects=True).do(SYS, write("x1", EVBASE), STOP)
    script.handler = HANDLER + 0x100
    yield script.trap(str(frame), ILLEGAL).case("the handler has the same command")
    if mnemonic in ("FENTRY", "FRET.RA"):
        return
    frame = Frame(mnemonic)
    script = frame.loaded().ending_at(TOP - 8).handled()
    address = script.tpc
    script.trap(str(frame), PAGE, TOP - 8, effects=True).steps.append({"set": {"memory.limit": 0}})
    frame.finish(script.do(SYS).jump("acre 0", address))
    script.expected = {"ra": ram(STACKED), "s1": frame.value(S1)}
    yield script.do("FENTRY [x0 ~ x0], sp!, 8").want(
        {memory(64, TOP - 8): script.state["x0"]}).case("the first slot")


for name in MNEMONICS:
    point.add(f"{dashed(name)}-DECODE-001", "decode-positive",
              f"The word of {name} gives both ends of the range and the size.",
              chain(ranges(name, True), sizes(name, True)), name)
    point.add(f"KIT-{dashed(name)}-FAULTS", "fault",
              f"{name} refuses a bad range or size, and then a misaligned stack.",
              chain(misaligned(name), bad_operands(name) if name != "FENTRY" else ()), name)

point.add("FENTRY-FRAME-001", "execution",
          "FENTRY stores its range in descending slots below the old sp, and lowers sp once.",
          chain(ranges("FENTRY"), sizes("FENTRY")))
point.add("FENTRY-RANGE-001", "fault",
          "FENTRY refuses an end outside R2 to R23, and a frame too small for its range.",
          bad_operands("FENTRY"))
point.add("FEXIT-FRAME-001", "execution",
          "FEXIT raises sp by the size, and loads its range from the slots below that.",
          chain(ranges("FEXIT"), sizes("FEXIT")), "FEXIT")
point.add("FRET-STK-TARGET-001", "execution",
          "FRET.STK restores its range, and returns to what the first slot held.",
          chain(ranges("FRET.STK"), sizes("FRET.STK")), "FRET.STK")
point.add("FRET-STK-RANGE-001", "fault", "The range of FRET.STK must begin at ra.",
          (frame.case() if frame.first == RA else frame.refused()
           for frame in (Frame("FRET.STK", first, X3, 0x100) for first in range(A0, X3 + 1))),
          "FRET.STK")
for name, identifier in (("FENTRY", "KIT-FENTRY-RESTART"), ("FEXIT", "FEXIT-RESTART-001"),
                         ("FRET.RA", "KIT-FRET-RA-RESTART"), ("FRET.STK", "FRET-STK-RESTART-003")):
    point.add(identifier, "fault",
              f"After a fault, {name} runs again without moving sp twice.",
              restarted(name), name)


@point("FRET-RA-TARGET-001", "execution",
       "FRET.RA returns to the address that held before it restored its range.", "FRET.RA")
def return_by_link() -> Cases:
    yield from chain(ranges("FRET.RA"), sizes("FRET.RA"))
    frame = Frame("FRET.RA")
    yield frame.finish(frame.loaded()).do("BSTART.STD RET").jump(STOP, STACKED).case(
        "the restored ra is the next return address")
    script = Script(sp=ram(TOP)).given({memory(64, TOP): ram(LINKED + 1)})
    yield script.do("FEXIT [ra ~ ra], sp!, 8").trap(str(frame), ODD_TARGET, LINKED + 1).case(
        "an odd return address traps before any effect")


@point("FRET-STK-ODD-TARGET-002", "fault",
       "FRET.STK traps on an odd first slot, after moving sp and before any load.", "FRET.STK")
def odd_slot() -> Cases:
    def trapped() -> Script:
        script = Frame("FRET.STK").prepared().given(
            {"ra": 4, "s0": 6, memory(64, TOP - 16): [GUARD, ram(STACKED + 1)]})
        return script.trap(str(Frame("FRET.STK")), ODD_TARGET, STACKED + 1, effects=True)

    yield trapped().want(ra=4, s0=6, sp=ram(TOP)).case("no register is restored")
    yield replace(Frame("FRET.STK").case(), name="an even slot does not trap")


@point("KIT-FRET-STK-RESTART", "fault",
       "A stopped frame command resumes at its own address, and a handler's is legal or not.",
       "FRET.STK")
def resumed() -> Cases:
    frame = Frame("FRET.STK")

    def stopped() -> Script:
        script = frame.prepared().given({"a1": ram(TOP - 8), "a2": ram(STACKED)})
        return script.given({memory(64, TOP - 24): [3, 2, ram(STACKED + 1)]}).handled()

    script = stopped().retry(str(frame), ODD_TARGET, STACKED + 1, ["sdi a2, [a1, 0]"], effects=True)
    script.tpc = STACKED
    yield script.want(ra=ram(STACKED), s0=2, s1=3).case("the handler repairs the slot")
    for other in (Frame("FENTRY", S0, S0), Frame("FEXIT", S0, S0)):
        script = stopped().trap(str(frame), ODD_TARGET, STACKED + 1, effects=True)
        script.given({"x1": ram(HANDLER + 0x100)}).do(SYS, write("x1", EVBASE), STOP)
        script.handler = HANDLER + 0x100
        script.trap(str(other), ILLEGAL)
        yield script.case(f"the handler runs {other.mnemonic}")
