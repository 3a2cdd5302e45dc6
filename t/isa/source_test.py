#!/usr/bin/python3
"""asm -o: whole programs."""

import struct
from pathlib import Path

from harness import avs, contains, equal, main

ORIGIN = 0x10000


def assemble(text, *flags, status=0):
    Path("p.s").write_bytes(text.encode())
    return avs("asm", *flags, "-o", "p.elf", "p.s", status=status)


def segments(text, *flags):
    assemble(text, *flags)
    elf = Path("p.elf").read_bytes()
    (table,), (count,) = struct.unpack_from("<Q", elf, 32), struct.unpack_from("<H", elf, 56)
    headers = [struct.unpack_from("<IIQQQQ", elf, table + 56 * i) for i in range(count)]
    return {address: elf[offset:offset + size]
            for kind, _, offset, address, _, size in headers if kind == 1}


def code(text):
    return segments(text)[ORIGIN]


def test_a_program_runs():
    for flags, ram in ((), 0), (("--profile", "p.yaml"), 0x80000000):
        Path("p.yaml").write_text(
            f"{{format: 1, name: n, revision: r, isa: 0.58.3, ram_base: {ram}}}")
        assemble("""
            .equ pto_finisher, 0x10009000
            .data
pto_result: .dword 0, table
            .size pto_result, . - pto_result
table:      .dword 5, 7, 30
            .text
add_next:   BSTART.STD RET
            ldi [a0, 0], ->t
            add a1, t#1, ->a1   # t#1 is no comment
            addi a0, 8, ->a0
_start:     BSTART.STD FALL
            addtpc %tpcrel_hi(table), ->a0
            addi a0, %tpcrel_lo(table), ->a0
            .rept 3
            BSTART.CALL add_next, 1f, ->ra
1:          .endr
            BSTART.STD FALL
            sd.pcr a1, [pto_result]
            lui %hi(pto_finisher), ->a0
            lui 5, ->a1; addi a1, %lo(0x5555), ->a1
            swi a1, [a0, 0]
""", *flags)
        avs("sim", "--readings", "default", "--result", "result", "p.elf")
        total, table = struct.unpack("<QQ", Path("result").read_bytes())
        equal((total, table >> 12), (42, ram + ORIGIN >> 12))
        Path("result").unlink()


def test_labels_and_the_console_reach_sim():
    assemble("""
            .equ pto_console, 0x2000
            BSTART.STD FALL
letter:     addi zero, 'k', ->a0
.Lprivate:  lui 2, ->a1
1:          sbi a0, [a1, 0]
""")
    equal(avs("sim", "--steps", 4, "--log", "log", "p.elf", status=3).stdout[:2], "k\n")
    equal([line for line in Path("log").read_text().splitlines() if line.endswith(":")],
          ["letter:"])


def test_a_label_gives_the_word_of_its_distance():
    for labelled, plain in (("j 1f", "j 10"), ("j 1b", "j -2"), ("j . + 6", "j 6"),
                            ("BSTART.STD COND, cond", "BSTART.STD COND, 10"),
                            ("BSTART.CALL 1b, cond, ->ra", "BSTART.CALL -2, 10, ->ra"),
                            ("BSTART.ICALL cond, ->ra", "BSTART.ICALL 10, ->ra"),
                            ("setret cond, ->ra", "setret @imm20=5"),
                            ("lw.pcr [cond], ->a0", "lw.pcr [12], ->a0"),
                            ("addi t#1, cond - 1b, ->t", "addi t#1, 12, ->t"),
                            ("addi a0, (1 + 2) * 3, ->a0", "addi a0, 9, ->a0")):
        equal(code(f"t: 1: C.BSTOP\n{labelled}\n.zero 6\n1: cond:"),
              code(f"C.BSTOP\n{plain}\n.zero 6"))


def test_data_and_expressions():
    equal(code('.byte -1, \'#\', 1 + 2 << 1, 6 & 3 + 1, ~-2\n.ascii "a;b//", "\\x41\\n\\0"\n'
               ".balign 4, 9\n.half 0b11\n.fill 2, 2, 0x102\n.float 1.5\n.asciz \"\"\n"
               "n = 1\n.rept 2\n.byte n\n.set n, n + 1\n.endr\n.word later\nlater = -2"),
          b"\xff#\5\3\1a;b//A\n\0\t\t\t\3\0\2\1\2\1\0\0\xc0\x3f\0\1\2\xfe\xff\xff\xff")


def test_sections_and_pieces():
    equal(segments('.section .rodata.x,"a"\n.balign 64\nx: .byte 1\n.text\n.word x\n'
                   ".org ram+0x200000\n.byte 2\n.org 0x100\n.byte 3"),
          {ORIGIN: struct.pack("<I", ORIGIN + 64), ORIGIN + 64: b"\1", ORIGIN + 0x100: b"\3",
           0x200000: b"\2"})


def test_files_as_editors_save_them():
    text = "x:\tBSTOP /* a\nb */\n\tj x // c\n#d\n"
    for saved in "\ufeff" + text, text.replace("\n", "\r\n"), text.replace("\n", "\r"):
        equal(code(saved), code("BSTOP\nj -4"))


def test_every_error_gives_its_line():
    errors = {"j nowhere": "'nowhere' is not defined", "x:": "defined already",
              ".word 1 << 32": "32 bits", ".macro m": "unknown directive", "j 9f": "'9f'",
              "C.BSTART DIRECT, x + 0x4000": "cannot reach", "j x + 1": "multiple of 2",
              "addi a0, x, ->a0": "out of range", ".zero last": "further up", "nop2": "mnemonic",
              ".word 1 / 0": "by zero", ".endr": "in pairs", ".balign 3": "power of two",
              "addi a0, %tpcrel_lo(x), ->a0": "needs a %tpcrel_hi", '.ascii "a': "does not end"}
    lines = assemble("x:\n" + "\n".join(errors) + "\nlast:", status=2).stderr.splitlines()
    equal(len(lines), len(errors))
    for number, (line, cause) in enumerate(zip(lines, errors.values()), 2):
        assert line.startswith(f"p.s:{number}:") and cause in line, line
    assert not Path("p.elf").exists()


def test_limits_and_layouts_that_cannot_be():
    for text, cause in ((".word 1\n.org 2\n.word 2", "overlaps"), (".byte 1\nBSTOP", "even"),
                        (".zero 1 << 26\n.byte 1", "64 MiB"), ("# nothing", "holds no"),
                        (".rept 60000000\n.rept 60000000\n.endr\n.endr", "statements"),
                        ("a = b + 1\nb = a\n.byte a", "not defined"),
                        (".byte " + "(" * 9999, "64 levels")):
        contains(assemble(text, status=2).stderr, cause)


def test_the_source_is_never_written_over():
    assemble("BSTOP")
    for arguments in ("-o", "p.s"), ("-o", "p.s", "p.s"), ("-o", "p.s", "p.elf"):
        avs("asm", *arguments, status=2)
        equal(Path("p.s").read_text(), "BSTOP")


main(globals())
