"""Every value of each small field of the scalar commands, and accesses at address 0."""

from dataclasses import replace

from generators.cases.reasons import CONTROL, ILLEGAL
from generators.cases.script import COMPUTED, NEW, OLD, STD, Script, memory
from generators.common import Value, ram
from generators.common.identifiers import dashed
from generators.isa.forms import (A0, A1, A2, QUEUE_SOURCES, RA, REGISTER_NAMES, T1, TO_T, TO_U, X3,
                                  op)
from generators.isa.syntax import raw
from generators.machine.state import ATOMIC, DR, TRAP
from generators.tile.builder import Program

from .control import CALL, ICALL
from .forms import with_words
from .frames import MNEMONICS, Frame
from .header import with_dimension
from .points import Cases, Points
from .starts import Start

point = Points("B.CATR")
GPRS = range(1, X3 + 1)


def links(start: Start) -> Cases:
    return (replace(start, link=link).opened() for link in range(2, 66, 2))


def ends(mnemonic: str) -> Cases:
    for number in range(A0, X3 + 1):
        first = RA if mnemonic == "FRET.STK" else A0 + (number + 18) % 22
        frame = Frame(mnemonic, first, number)
        yield replace(frame, size=8 * len(frame.registers)).case()
    frame = Frame(mnemonic, RA, RA, 8, top=8)
    script = frame.prepared().given({memory(64, 0): frame.value(RA)} if not frame.enters else {
        "ra": frame.value(RA)})
    yield frame.finish(script).want({memory(64, 0): frame.value(RA)}, ra=frame.value(RA),
                                    sp=frame.pointers[1]).case("a slot at address 0")


def bulk_registers(mnemonic: str) -> Cases:
    for number in GPRS:
        codes = [1 + (number + 7 * place) % X3 for place in range(3)]
        values: tuple[Value, ...] = (
            ram(8 * (number % 2)), ram(8 - 8 * (number % 2)) if mnemonic == "MCOPY" else NEW, 5)
        script = Script().given({memory(64, 0): [OLD, NEW]})
        script.given({REGISTER_NAMES[code]: value for code, value in zip(codes, values)})
        yield script.do(raw(mnemonic, *codes)).want({memory(64, 0): [COMPUTED] * 2}).case(
            f"registers {codes}")


def zero_operands() -> Cases:
    script = Script(a0=ram(0), a1=3).given({memory(64, 0): OLD})
    yield script.do("MSET [a0, zero, a1]", "MSET [zero, a0, zero]").want(
        {memory(64, 0): OLD & -1 << 24}).case("zero as each operand")


def queue_entries() -> Cases:
    """The queue is at 0, or at the entry's value, which is also what is pushed."""
    fill = [f"c.movi {number}, ->{'tu'[number % 2]}" for number in range(8)]
    for code in (0, *QUEUE_SOURCES):
        script = Script(a0=2).do(*fill, op("HL.QMT", left=code, right=A0, initialize=1),
                                 op("HL.QPUSH", left=code, right=code, dst=A1),
                                 op("HL.QPOP", left=code, dst=A2, dst2=TO_U), "c.movr u#1, ->a3")
        yield script.want(a1=COMPUTED, a2=COMPUTED, a3=COMPUTED).case(f"sources {code}")


def queue_registers() -> Cases:
    yield from queue_entries()
    for number in GPRS:
        queue, entry, first, second = (1 + (number + 5 * place) % X3 for place in range(4))
        script = Script().given({REGISTER_NAMES[queue]: ram(0),
                                 REGISTER_NAMES[entry]: 0x100 + number})
        script.do(op("HL.QMT", left=queue, right=entry, dst=first, initialize=1),
                  op("HL.QPUSH", left=queue, right=entry, dst=second),
                  op("ADD", left=first, right=second, modifier=3, dst=TO_T),
                  op("HL.QPOP", left=queue, dst=first, dst2=second), op("C.MOVR", left=T1,
                                                                        dst=entry))
        yield script.want({REGISTER_NAMES[code]: COMPUTED for code in (entry, first, second)}).case(
            f"the queue in {REGISTER_NAMES[queue]}")


for call in (CALL, ICALL):
    point.add(f"KIT-{dashed(call.mnemonic)}-LINKS", "boundary",
              f"{call.mnemonic} takes every return distance.", links(call), call.mnemonic)
for name in MNEMONICS:
    point.add(f"KIT-{dashed(name)}-ENDS", "boundary",
              f"The range of {name} may end at any register, and its frame at address 0.",
              ends(name), name)
for name in ("MCOPY", "MSET"):
    point.add(f"KIT-{name}-REGISTERS", "boundary",
              f"{name} takes each operand from any GPR, and reaches address 0.",
              [*bulk_registers(name), *(zero_operands() if name == "MSET" else ())], name)
point.add("KIT-HL-QMT-REGISTERS", "boundary", "The queue commands read and write any GPR.",
          queue_registers(), "HL.QMT")
point.add("KIT-B-DIM-REGISTERS", "boundary", "B.DIM reads any GPR into each LB.",
          (with_dimension(place, f"B.DIM {name}, 1, ->LB{place}", **{name: value - 1}).case(
              f"{name} to LB{place}")
           for place, value in enumerate((3, 2, 4)) for name in REGISTER_NAMES[1:]), "B.DIM")
point.add("KIT-B-IOR-REGISTERS", "boundary", "Each field of B.IOR takes any GPR.",
          (Script().do("BSTART.TLOAD U8", raw("B.IOR",
                                              *[code] * 4)).peek({"ior.source@2": code}).trap(
              "B.IOR", CONTROL).case(f"code {code}") for code in GPRS), "B.IOR")
for name in ("ESAVE", "ERCOV"):
    point.add(f"KIT-{name}-CODES", "fault", f"{name} is illegal with every code in each field.",
              (Script().trap(raw(name, code, code + 11, code + 22), ILLEGAL).case(f"code {code}")
               for code in range(32)), name)
point.add("KIT-XB-CODES", "fault", "XB is illegal with every block number.",
          (Script().trap(raw("XB", 9 * code, code), ILLEGAL).case(f"block {code}")
           for code in range(128)), "XB")


@point("KIT-B-IOT-IGNORED", "boundary", "A B.IOT with no destination ignores that field.", "B.IOT")
def ignored_hands() -> Cases:
    for hand in range(1, 4):
        yield with_words(Program().copies().case(f"hand {hand}"),
                         {"B.IOT T#1, mask=1111, last": raw("B.IOT/S", 0, 7, 1, hand)})


@point("KIT-B-CATR-COMBINATIONS", "boundary", "The six bits of B.CATR are independent.")
def attribute_combinations() -> Cases:
    for bits in range(64):
        script = Script().do(STD, op("B.CATR", attributes=bits % 32, dr=bits // 32))
        if not (bits & ATOMIC and bits & DR):  # a refused atomic block may undo its writes
            script.do("lsrget 2, ->a0").want(a0=COMPUTED)
        fault = CONTROL if bits & DR else "bundle-post-commit" if bits & TRAP else None
        yield script.trap(STD, fault).case(f"bits {bits:06b}")
