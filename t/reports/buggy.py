#!/usr/bin/python3
"""Changes the words that a run steps, so that the model behind it has the bugs that are named:
buggy.py BUG... | pto-avs serve"""

import itertools
import os
import sys

ILLEGAL = 0xffffffff
ADDI, XOR, SUB, DATR, LDI = 0x15, 0x4005, 0x1005, 0x1023, 0x3019
TCI_OF_S32, TCI_OF_FP64 = 0x8e619181, 0x06619181  # TCI takes no FP64
recent = [0]
steps = itertools.count()


def is_form(word, match):
    return word & 0x707f == match


def rounds_down_as_to_zero(word):
    return word - (1 << 15) if is_form(word, DATR) and word >> 15 & 7 == 3 else word


def loads_halves_as_bytes(word):
    """BSTART.TLOAD of FP16 starts one of U8."""
    return word ^ (4 ^ 27) << 27 if word == 4 << 27 | 0x11181 else word


def misses_a_load_s_result(word):
    """A right operand reads as zero just after the LDI that writes it."""
    last, recent[0] = recent[0], word
    reads_it = word & 0x7f in (0x05, 0x45, 0x47) and word >> 20 & 31 == last >> 7 & 31
    return word & ~(31 << 20) if is_form(last, LDI) and reads_it else word


def drops_a_word_now_and_then(word):
    """With no pattern in the words or in what they depend on."""
    return ADDI if next(steps) % 997 == 0 and word & 0xf in (5, 7, 9) else word


BUGS = {
    "drop": drops_a_word_now_and_then,
    "no-xor": lambda word: None if is_form(word, XOR) else word,
    "load-use": misses_a_load_s_result,
    "rtm": rounds_down_as_to_zero,
    "tload": loads_halves_as_bytes,
    "no-tci": lambda word: TCI_OF_FP64 if word == TCI_OF_S32 else word,
    "xor": lambda word: word ^ XOR ^ 0x3005 if is_form(word, XOR) else word,
    "sub-shift": lambda word: word & ~(31 << 27) if is_form(word, SUB) else word,
    "only-addi": lambda word: word if is_form(word, ADDI) else None,
    "traps-but-addi": lambda word: word if is_form(word, ADDI) else ILLEGAL,
}


def changed(line):
    if b" step " not in line:
        return line
    number, _, name, length, digits = line.split()
    word = int(digits, 16)
    for bug in sys.argv[1:]:
        word = BUGS[bug](word)
    if word is None:
        return number + b" get no.such.state 0 0"
    return b"%s step %s %s %x" % (number, name, b"4" if word == ILLEGAL else length, word)


held = b""
while chunk := os.read(0, 1 << 16):
    *lines, held = (held + chunk).split(b"\n")
    sys.stdout.buffer.write(b"".join(changed(line) + b"\n" for line in lines))
    sys.stdout.flush()
    if lines and b" quit " in lines[-1]:
        break
