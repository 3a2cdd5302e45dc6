"""MCOPY and MSET."""

from generators.cases.reasons import ILLEGAL, PAGE, PAGE_FAULT
from generators.cases.script import FILLER, NOTHING, STD, STOP, SYS, memory
from generators.common import Case, ram
from generators.isa.syntax import mnemonic_in, raw

from .points import Cases, Points
from .script import Script

point = Points("MCOPY")
COPY, FILL = "MCOPY [a0, a1, a2]", "MSET [a0, a1, a2]"
SOURCE, TARGET = 0x100, 0x400


def pattern(length: int) -> list[int]:
    return [(7 * place + 1) % 251 for place in range(length)]


def writing(values: list[int], target: int) -> Script:
    """Expects bytes at `target`, with one untouched on each side."""
    around = memory(8, target - 1)
    script = Script(a0=ram(target), a2=len(values)).given({around: [FILLER] * (len(values) + 2)})
    return script.want({around: [FILLER, *values, FILLER]}, a0=ram(target), a2=len(values))


def copying(length: int, target: int = TARGET, source: int = SOURCE) -> Script:
    script = writing(pattern(length), target).given({"a1": ram(source)}).want(a1=ram(source))
    return script.given({memory(8, source): pattern(length + 1)})


def filling(length: int, value: int = 0x1234, target: int = TARGET) -> Script:
    return writing([value & 0xFF] * length, target).given({"a1": value})


def refused(name: str, instruction: str, **registers: int | str) -> Case:
    script = Script(a0=ram(TARGET), a1=ram(SOURCE), a2=8).given(registers)
    script.given({memory(8, SOURCE): pattern(16), memory(8, TARGET): [FILLER] * 16})
    return script.trap(instruction, ILLEGAL).case(name)


def relative_selectors(mnemonic: str) -> Cases:
    """The queues are full, so that only the selector can be at fault."""
    for field in range(3):
        for selector in range(24, 32):
            selectors = [selector if place == field else 2 + place for place in range(3)]
            script = Script(a0=ram(TARGET), a1=ram(SOURCE), a2=8)
            script.do(*(f"addi a{field}, 0, ->{'tu'[selector >= 28]}" for _ in range(4)))
            yield script.given({memory(64, TARGET): -1}).trap(
                raw(mnemonic, *selectors), ILLEGAL).case(f"RegSrc{field} is {selector}")


def renamed(script: Script, mnemonic: str) -> Cases:
    """The operands moved to other registers, by a raw word."""
    for selectors in ((23, 10, 5), (10, 21, 22)):
        moved = Script().given({name: value for name, value in script.state.items() if "@" in name})
        moved.given({f"r{number}": script.state[f"a{place}"]
                     for place, number in enumerate(selectors)})
        moved.want({name: value for name, value in script.expected.items() if "@" in name})
        yield moved.do(raw(mnemonic, *selectors)).case(f"registers {selectors}")


for name, example in (("MCOPY", copying(5)), ("MSET", filling(5))):
    point.add(f"{name}-DECODE-001",
              "decode-positive", f"The word of {name} names its three registers in order.",
              renamed(example, name), name)
    point.add(f"{name}-GPR-001", "fault", f"{name} takes no queue entry as an operand.",
              relative_selectors(name), name)


@point("MCOPY-XLEN-001", "execution", "MCOPY copies any number of bytes, at any alignment.")
def copies() -> Cases:
    for length in (*range(10), 12, 14, 15, 16, 63, 64, 70, 257):
        yield copying(length).do(COPY).case(f"{length} bytes")
    for target, source in ((1, 0), (0, 3), (7, 5)):
        yield copying(23, TARGET + target, SOURCE + source).do(COPY).case(
            f"from offset {source} to offset {target}")


@point("MCOPY-OVERLAP-001", "fault",
       "MCOPY refuses ranges that overlap, and takes ones that touch.")
def overlaps() -> Cases:
    for distance in (-7, -1, 0, 1, 7):
        yield refused(f"{distance} bytes apart", COPY, a0=ram(SOURCE + distance))
    yield refused("one register for both", "MCOPY [a1, a1, a2]")
    for name, target, source in (("after", 8, 0), ("before", 0, 8)):
        script = Script(a0=ram(SOURCE + target), a1=ram(SOURCE + source), a2=8)
        script.given({memory(64, SOURCE + source): -2}).do(COPY)
        yield script.want({memory(64, SOURCE): [-2, -2]}).case(f"just {name} the source")
    yield Script(a0=ram(SOURCE)).do("MCOPY [a0, a0, zero]").case("nothing overlaps nothing")


@point("MCOPY-RANGE-001", "fault", "MCOPY refuses a range that wraps past 2^64.")
def wraps() -> Cases:
    for register, role in (("a0", "destination"), ("a1", "source")):
        for start in (-7, -4, -1):
            yield refused(f"the {role} starts at {start}", COPY, **{register: start})
    yield refused("the length is 2^64 - 1", COPY, a2=-1)
    yield refused("the length is 2^63 + 8", COPY, a2=(1 << 63) + 8)
    yield Script(a0=-1, a1=-1).do(COPY).case("an empty range cannot wrap")


@point("MCOPY-RESTART-001", "fault",
       "MCOPY resumes at the step that faulted, with the operands that it first read.",
       inner=PAGE_FAULT)
def restarts() -> Cases:
    for name, target, source in (("destination", TARGET, SOURCE), ("source", SOURCE, TARGET)):
        script = copying(16, target, source).ending_at(TARGET + 8).handled()
        address = script.tpc
        script.trap(COPY, PAGE, TARGET + 8, effects=True)
        script.steps += [{"expect": {memory(8, target + 7): [pattern(8)[7], FILLER]}},
                         {"set": {"memory.limit": 0, memory(64, source): 0, "a2": 1}}]
        script.do(SYS).jump("acre 0", address).do(COPY)
        yield script.want(a2=1).case(f"the {name} faults at its second word")
    for length, done in ((7, 4), (7, 6), (3, 2), (15, 12)):
        script = copying(length).ending_at(TARGET + done).trap(COPY, PAGE, TARGET + done, True)
        yield script.want({memory(8, TARGET - 1): [FILLER, *pattern(done), FILLER]}).case(
            f"{done} of {length} bytes are copied")


@point("MSET-FILL-001", "execution", "MSET writes the low byte of its value up to 63 times.",
       "MSET")
def fills() -> Cases:
    for length in (0, 1, 2, 3, 8, 9, 32, 62, 63):
        yield filling(length, target=TARGET + length % 4).do(FILL).case(f"{length} bytes")
    for value in (0, 0x80, 0x100, -1):
        yield filling(3, value).do(FILL).case(f"the value {value}")
    yield writing([4] * 4, TARGET).do("MSET [a0, a2, a2]").case("one register is value and length")
    yield Script(a0=-1).do(FILL).case("no bytes need no memory")


def long_fills() -> Cases:
    for length in (64, 65, 0x100, (1 << 32) + 1, -1):
        yield refused(f"MSET of {length:#x} bytes", FILL, a2=length)


@point("KIT-MSET-FAULTS", "fault", "MSET refuses 64 bytes or more, and writes all or nothing.",
       "MSET")
def fill_faults() -> Cases:
    yield from long_fills()
    script = Script(a0=ram(TARGET), a2=9).given({memory(8, TARGET): [FILLER] * 9})
    yield script.ending_at(TARGET + 8).trap(FILL, PAGE, TARGET).case("the last byte faults")


@point("KIT-BULK-RESERVATION", "execution", "MCOPY and MSET end a reservation on what they write.")
def reservations() -> Cases:
    for instruction in (COPY, FILL):
        for name, target, failed in (("on", TARGET, 1), ("away from", TARGET + 0x200, 0)):
            script = Script(a0=ram(target), a1=ram(SOURCE), a2=8, a3=ram(TARGET), a5=-1)
            script.do("lr.d [a3], ->a4", instruction, "sc.d a2, [a3], ->a5")
            yield script.want(a5=failed).case(
                f"{mnemonic_in(instruction)} {name} the reserved word")


@point("TESTBUNDLECOMMANDTOTALITYBOUNDARIES-BOUNDARY-001", "boundary",
       "The extreme operands of MCOPY, MSET and B.HINT have a defined result.")
def extreme_operands() -> Cases:
    yield Script().do(raw("MCOPY")).case("MCOPY of zeros")
    yield copying(64).do(COPY).case("MCOPY of 64 bytes")
    yield filling(63).do(FILL).case("MSET of 63 bytes")
    yield Script().do(STD, raw("B.HINT", 1, 1, 3, 0xFFF), NOTHING, STOP).case("B.HINT of all ones")
    yield from long_fills()
