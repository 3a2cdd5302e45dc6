"""Small real programs. Each answer is published, or comes from Python's library."""

import hashlib
import math
from collections.abc import Iterator
from random import Random

from generators.cases.script import STD, memory
from generators.common import Case, Vector, ram

from .loop import SPACE, STACK, program, vector

FAMILY = "known-answers"
INPUT, WORK, OUTPUT = 0x100, 0x400, 0x800
PRIMES = [number for number in range(2, 312) if all(number % less for less in range(2, number))]


def call(routine: str, back: str) -> str:
    return f"BSTART.STD DIRECT, <{routine}>; setret <{back}>, ->ra; {back}:"


def crc32() -> Iterator[Case]:
    for text, check in ((b"123456789", 0xCBF43926),
                        (b"The quick brown fox jumps over the lazy dog", 0x414FA339)):
        yield program(text.decode(), f"""
            byte: {STD}; lbui [s0, 0], ->t; xor a0, t#1, ->a0; addi s0, 1, ->s0; c.movi 8, ->a1
            bit: BSTART.STD COND, <bit>; andi a0, 1, ->t; sub zero, t#1, ->t; and t#1, s2, ->u
            srli a0, 1, ->t; xor t#1, u#1, ->a0; subi a1, 1, ->a1; setc.ne a1, zero
            BSTART.STD COND, <byte>; setc.ltu s0, s1
            {STD}; xor a0, s3, ->a0""",
                      {"a0": 0xFFFFFFFF, "s0": ram(INPUT), "s1": ram(INPUT + len(text)),
                       "s2": 0xEDB88320, "s3": 0xFFFFFFFF, memory(8, INPUT): list(text)},
                      {"a0": check})


def root_bits(number: int, degree: int) -> int:
    """The first 32 bits of the fraction of a root."""
    root = 0
    for bit in reversed(range(40)):
        root |= ((root | 1 << bit) ** degree <= number << 32 * degree) << bit
    return root & 0xFFFFFFFF


def mixed(source: str, first: int, second: int, last: int, is_shift: bool = False) -> str:
    """Pushes to T one of SHA-256's sigma functions, in its low 32 bits."""
    return f"""slli {source}, 32, ->t; srli t#1, 32, ->x0; or t#1, x0, ->x1; srli x1, {first}, ->t
        srli x1, {second}, ->t; xor t#1, t#2, ->t; srli {"x0" if is_shift else "x1"}, {last}, ->t
        xor t#1, t#2, ->t"""


SHA256 = f"""
    chunk: {STD}; addi s2, 0, ->s4; addi s2, 64, ->s5
    copy: BSTART.STD COND, <copy>; lwui [s0, 0], ->t; swi t#1, [s4, 0]; addi s0, 4, ->s0
    addi s4, 4, ->s4; setc.ltu s4, s5
    {STD}; addi s2, 256, ->s5
    extend: BSTART.STD COND, <extend>; lwui [s4, -60], ->u; {mixed("u#1", 7, 18, 3, True)}
    lwui [s4, -64], ->u; add t#1, u#1, ->x2; lwui [s4, -8], ->u; {mixed("u#1", 17, 19, 10, True)}
    lwui [s4, -28], ->u; add t#1, u#1, ->t; add t#1, x2, ->t; swi t#1, [s4, 0]; addi s4, 4, ->s4
    setc.ltu s4, s5
    {STD}; {";".join(f"lwui [s3, {4 * n}], ->a{n}" for n in range(8))}; addi s2, 0, ->s4
    round: BSTART.STD COND, <round>; {mixed("a4", 6, 11, 25)}; add a7, t#1, ->x2
    xor a5, a6, ->t; and t#1, a4, ->t; xor t#1, a6, ->t; add x2, t#1, ->x2
    lwui [s4, 0], ->t; lwui [s4, 0x100], ->t; add t#1, t#2, ->t; add x2, t#1, ->x2
    {mixed("a0", 2, 13, 22)}; or a0, a1, ->u; and u#1, a2, ->u; and a0, a1, ->u; or u#1, u#2, ->u
    add t#1, u#1, ->t; c.movr a6, ->a7; c.movr a5, ->a6; c.movr a4, ->a5; addw a3, x2, ->a4
    c.movr a2, ->a3; c.movr a1, ->a2; c.movr a0, ->a1; addw t#1, x2, ->a0
    addi s4, 4, ->s4; setc.ltu s4, s5
    BSTART.STD COND, <chunk>
    {";".join(f"lwui [s3, {4 * n}], ->t; add t#1, a{n}, ->t; swi t#1, [s3, {4 * n}]"
              for n in range(8))}
    setc.ltu s0, s1; {STD}"""


def words(data: bytes) -> list[int]:
    return [int.from_bytes(data[start:start + 4]) for start in range(0, len(data), 4)]


def sha256() -> Iterator[Case]:
    for text in (b"abc", b"abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq"):
        padded = text + b"\x80" + bytes(-(len(text) + 9) % 64) + (8 * len(text)).to_bytes(8)
        yield program(f"the example of {len(text)} bytes in FIPS 180", SHA256, {
            "s0": ram(INPUT), "s1": ram(INPUT + len(padded)), "s2": ram(WORK), "s3": ram(OUTPUT),
            memory(32, INPUT): words(padded),
            memory(32, WORK + 256): [root_bits(prime, 3) for prime in PRIMES],
            memory(32, OUTPUT): [root_bits(prime, 2) for prime in PRIMES[:8]]},
            {memory(32, OUTPUT): words(hashlib.sha256(text).digest())}, False)


INSERTION_SORT = f"""{STD}; addi a0, 2, ->s0
    next: {STD}; lhui [s0, 0], ->a2; addi s0, 0, ->a3
    compare: BSTART.STD COND, <insert>; setc.eq a3, a0
    BSTART.STD COND, <insert>; lhui [a3, -2], ->a4; setc.ltu a4, a2
    BSTART.STD DIRECT, <compare>; shi a4, [a3, 0]; subi a3, 2, ->a3
    insert: BSTART.STD COND, <next>; shi a2, [a3, 0]; addi s0, 2, ->s0; setc.ltu s0, a1; {STD}"""
QUICKSORT = f"""
    sort: FENTRY [ra ~ s1], sp!, 24
    BSTART.STD COND, <sorted>; subi a1, 2, ->t; setc.ltu t#1, a0
    {STD}; lhui [a1, -2], ->a2; c.movr a0, ->s0; c.movr a0, ->a3; c.movr a1, ->s1
    scan: BSTART.STD COND, <keep>; lhui [a3, 0], ->a4; setc.ltu a2, a4
    {STD}; lhui [s0, 0], ->t; shi a4, [s0, 0]; shi t#1, [a3, 0]; addi s0, 2, ->s0
    keep: BSTART.STD COND, <scan>; addi a3, 2, ->a3; setc.ltu a3, a1
    {STD}; subi s0, 2, ->a1; {call("sort", "lower")} {STD}; c.movr s0, ->a0; c.movr s1, ->a1
    {call("sort", "sorted")} {STD}; FRET.STK [ra ~ s1], sp!, 24
    _start: {call("sort", "done")} {STD}"""


def sorts() -> Iterator[Case]:
    values = [Random(place).getrandbits(16) for place in range(60)] + [7] * 4
    for name, source in (("by insertion", INSERTION_SORT), ("by quicksort", QUICKSORT)):
        yield program(name, source, {"a0": ram(INPUT), "a1": ram(INPUT + 2 * len(values)),
                                     "sp": ram(STACK), memory(16, INPUT): values},
                      {memory(16, INPUT): sorted(values)}, False)


def recursions() -> Iterator[Case]:
    yield program("the 15th Fibonacci number", f"""
        fibonacci: FENTRY [ra ~ s0], sp!, 16
        BSTART.STD COND, <known>; c.movi 2, ->t; setc.ltu a0, t#1
        {STD}; subi a0, 2, ->s0; subi a0, 1, ->a0; {call("fibonacci", "first")}
        {STD}; c.movr a0, ->t; c.movr s0, ->a0; c.movr t#1, ->s0; {call("fibonacci", "second")}
        {STD}; add a0, s0, ->a0
        known: {STD}; FRET.STK [ra ~ s0], sp!, 16
        _start: {call("fibonacci", "done")} {STD}""", {"a0": 15, "sp": ram(STACK)},
                  {"a0": 610, "sp": ram(STACK)}, False)
    yield program("Ackermann's A(3, 3)", f"""
        ackermann: FENTRY [ra ~ s0], sp!, 16
        tail: BSTART.STD COND, <known>; setc.eq a0, zero
        BSTART.STD COND, <inner>; subi a0, 1, ->s0; setc.ne a1, zero
        BSTART.STD DIRECT, <tail>; c.movr s0, ->a0; c.movi 1, ->a1
        inner: {STD}; subi a1, 1, ->a1; {call("ackermann", "outer")}
        BSTART.STD DIRECT, <tail>; c.movr s0, ->a0
        known: {STD}; addi a1, 1, ->a1; FRET.STK [ra ~ s0], sp!, 16
        _start: {call("ackermann", "done")} {STD}""", {"a0": 3, "a1": 3, "sp": ram(STACK)},
                  {"a1": 61, "sp": ram(STACK)}, False)


def number_theory() -> Iterator[Case]:
    yield program("the 303 primes below 2000", f"""
        next: BSTART.STD COND, <passed>; add s0, a0, ->a2; lbui [a2, 0], ->t; setc.ne t#1, zero
        {STD}; addi a4, 1, ->a4
        strike: BSTART.STD COND, <strike>; sbi a3, [a2, 0]; add a2, a0, ->a2; setc.ltu a2, s1
        passed: BSTART.STD COND, <next>; addi a0, 1, ->a0; setc.ltu a0, a1; {STD}""",
                  {"a0": 2, "a1": 2000, "a3": 1, "s0": ram(SPACE), "s1": ram(SPACE + 2000)},
                  {"a4": 303}, False)
    left, right = 7540113804746346429, 2880067194370816120  # the 92nd and 90th Fibonacci numbers
    yield program("Euclid's algorithm", f"""
        step: BSTART.STD COND, <step>; remu a0, a1, ->t; c.movr a1, ->a0; c.movr t#1, ->a1
        setc.ne a1, zero; {STD}""", {"a0": 2 * left, "a1": 2 * right},
                  {"a0": math.gcd(2 * left, 2 * right)})
    yield program("the 10,000th value of the minimal standard generator", f"""
        step: BSTART.STD COND, <step>; .rept 20; mul a0, a1, ->t; remu t#1, a2, ->a0; .endr
        subi a3, 20, ->a3; setc.ne a3, zero; {STD}""",
                  {"a0": 1, "a1": 16807, "a2": 0x7FFFFFFF, "a3": 10000}, {"a0": 1043618065})


def vectors() -> Iterator[Vector]:
    for name, summary, cases in (
            ("CRC-32", "A bitwise CRC-32 gives its check values.", crc32),
            ("SHA-256", "SHA-256 gives the digests of the standard's examples.", sha256),
            ("SORT", "Two sorts put 64 halfwords in order.", sorts),
            ("RECURSION", "Recursive functions give their values.", recursions),
            ("NUMBERS", "A sieve, a divisor and a random sequence are right.", number_theory)):
        yield vector(FAMILY, name, summary, cases())
