#!/usr/bin/python3
"""The generators' machine runs whole programs, and its tables agree with those of isa/."""

import math
import random
import re
import sys
import zlib

from harness import ROOT, avs, contains, equal, main

sys.path.insert(0, str(ROOT))

from generators.common import raw_word  # noqa: E402
from generators.isa import readings  # noqa: E402
from generators.isa.forms import A0, A1, FORMS, SP, decode  # noqa: E402
from generators.isa.syntax import assemble, assembly  # noqa: E402
from generators.machine import Machine  # noqa: E402

START, DATA = 0x1000, 0x8000

CRC32 = f"""
        BSTART.STD FALL; hl.liu 0xffffffff, ->a0; hl.liu 0xedb88320, ->s0; hl.liu {DATA}, ->s1
byte:   BSTART.STD FALL; hl.lbui.po [s1, 1], ->t, s1; xor a0, t#1, ->a0; c.movi 8, ->s2
bit:    C.BSTART COND, <bit>; andi a0, 1, ->t; sub zero, t#1, ->t; and t#1, s0, ->u
        srli a0, 1, ->t; xor t#1, u#1, ->a0; subi s2, 1, ->s2; c.setc.ne s2, zero
        BSTART COND, <byte>; subi a1, 1, ->a1; setc.nei a1, 0
        BSTART.STD FALL; xori a0, -1, ->t; bxu t#1, 0, 32, ->a0
"""
FACTORIAL = """
        BSTART.CALL <factorial>, 4, ->ra
        BSTART DIRECT, <end>; BSTOP
factorial: FENTRY [ra ~ s0], sp!, 16
        BSTART COND, <leave>; c.movr a0, ->s0; c.movi 1, ->a0; setc.eqi s0, 0
        BSTART.CALL <factorial>, 8, ->ra; subi s0, 1, ->a0
        C.BSTART.STD FALL; mul a0, s0, ->a0
leave:  FRET.STK [ra ~ s0], sp!, 16
end:
"""
# Each round traps, and the handler adds one to the immediate of the round's first instruction.
REWRITING = """
        BSTART.SYS FALL; addtpc 0, ->s0; addi s0, 20, ->s0; ssrset s0, 0xf01
        BSTART DIRECT, <round>; BSTOP
        BSTART.SYS FALL; lwi [s0, 32], ->t; lui 0x100, ->t; add t#1, t#2, ->t; swi t#1, [s0, 32]
        subi s1, 1, ->s1; acre 0
round:  BSTART COND, <round>; addi a0, 1, ->a0; addi s0, 1, ->s1; lwi [s1, 0], ->zero
        subi a1, 1, ->a1; setc.nei a1, 0; BSTOP
"""


def loaded(source, chosen=readings.DEFAULT):
    """A machine at the program's start, and the address of its end. <label> is a distance."""
    labels, lines, address = {}, [], START
    for text in re.findall(r"\w+:|[^;\s][^;\n]*", source):
        if text.endswith(":"):
            labels[text[:-1]] = address
        else:
            lines.append((address, text))
            address += assemble(re.sub(r"<\w+>", "0", text))[1]
    machine = Machine(chosen)
    machine.tpc = START
    return machine, machine.place(START, [
        re.sub(r"<(\w+)>", lambda label: str(labels[label[1]] - at), text) for at, text in lines])


def crc32(data, chosen=readings.DEFAULT):
    machine, end = loaded(CRC32, chosen)
    machine.memory.write(DATA, data)
    machine.write(A1, len(data))
    machine.run(end)
    return machine.read(A0)


def test_nested_loops_give_the_crc_32():
    equal(crc32(b"123456789"), 0xCBF43926)
    data = random.Random(1).randbytes(1000)
    equal(crc32(data), zlib.crc32(data))


def test_the_readings_decide_whether_a_start_takes_the_branch():
    assert crc32(b"123456789", readings.ASL) != 0xCBF43926


def test_recursion_through_frames_gives_the_factorial():
    for call in ("call-fetched-whole", "call-fetched-in-halves"):
        machine, end = loaded(FACTORIAL, readings.choosing([call]))
        machine.write(SP, DATA)
        machine.write(A0, 20)
        machine.run(end)
        equal((machine.read(A0), machine.read(SP)), (math.factorial(20), DATA))


def test_a_handler_can_rewrite_code_that_has_run():
    machine, end = loaded(REWRITING)
    machine.write(A1, 100)
    machine.run(end)
    equal(machine.read(A0), 5050)


def test_a_program_that_traps_or_never_ends_is_an_error():
    for source, message in (("BSTOP", "bundle-control at 0x1000"), ("j 0", "after 50 instr")):
        machine, end = loaded(source)
        try:
            machine.run(end, limit=50)
        except ValueError as error:
            contains(str(error), message)
        else:
            raise AssertionError(f"{source} ended")


def test_both_assemblers_give_each_text_its_word():
    draw = random.Random(2)
    words = [(form.match | draw.getrandbits(64) & ~form.mask % (1 << 8 * form.length), form.length)
             for form in FORMS.values() for _ in range(12)]
    legal = [word for word in words if not decode(*word).is_reserved]
    texts = [assembly(decode(*word)) for word in legal]
    equal([assemble(text) for text in texts], legal)
    equal(avs("asm", stdin="\n".join(texts)).stdout.split(), [raw_word(*word) for word in legal])


def test_the_readings_are_those_of_the_register():
    rows = {}
    for number, name, standing in re.findall(
            r'^ERRATUM\(\w+, (\d+)|^READING\(\w+, "(.*?)",\s*([A-Z| ]+),',
            (ROOT / "isa/errata.def").read_text(), re.M):
        if number:
            row = rows[int(number)] = []
        else:
            marked = "!" * ("ALLOWED" not in standing) + name + "*" * ("ASL" in standing)
            row.insert(0 if "DEFAULT" in standing else len(row), marked)
    equal(readings.ROWS, {number: row for number, row in rows.items() if len(row) > 1})


main(globals())
