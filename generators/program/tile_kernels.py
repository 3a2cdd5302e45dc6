"""Kernels as tile programs have them. Each answer comes from Python's own arithmetic."""

import math
import struct
from collections.abc import Iterator, Sequence
from random import Random

from generators.cases.script import STD, memory
from generators.common import Case, Vector, ram
from generators.machine.tile.data import BITS

from .known_answers import FAMILY
from .loop import program, vector
from .tile_text import Products, Tiles, freeing, scalar, shared_number

LEFT, RIGHT, OUTPUT = 0x4000, 0x5000, 0x6000
PACKING = {"S8": ("b", "B"), "S32": ("i", "I"), "FP16": ("e", "H"), "FP32": ("f", "I")}


def packed(data_type: str, rows: Sequence[Sequence[float]]) -> list[int]:
    number, bits = PACKING[data_type]
    return [struct.unpack(bits, struct.pack(number, value))[0] for row in rows for value in row]


def tiled_product(name: str, step: Products, m: int, n: int, k: int, shares: bool) -> str:
    """Three loops, over the rows of the result, its columns and the terms. a1 to a3 are the strides
    of the left side, the right side and the result."""
    size, number = BITS[step.type] // 8, shared_number(name)
    right = (Tiles(step.type, step.k, step.n).shared("TLOAD a6 a2", number) if shares
             else step.load_right("a6 a2 ->M"))
    factors = f"{step.load_left('a5 a1 ->U')}; {right}"
    first, further = (step(f"{line} U#1 {'' if shares else 'M#1'} ->N", number if shares else None)
                      for line in ("TMATMUL", "TMATMUL_ACC N#1"))
    return f"""
        row: {scalar("addi s3, 0, ->s5", "addi s4, 0, ->a7", f"addi zero, {n // step.n}, ->s6")}
        column: {scalar("addi s2, 0, ->a5", "addi s5, 0, ->a6")}; addi zero, {k // step.k - 1}, ->s7
        {factors}; {first}
        term: {scalar(f"addi a5, {step.k * size}, ->a5", f"addi a6, {step.k * n * size}, ->a6")}
        {factors}; {further}
        BSTART.STD COND, <term>; subi s7, 1, ->s7; setc.ne s7, zero
        {step.move_sums("TSTORE N#1 a7 a3")}
        BSTART.STD COND, <column>; addi s5, {step.n * size}, ->s5; addi a7, {4 * step.n}, ->a7
        subi s6, 1, ->s6; setc.ne s6, zero
        BSTART.STD COND, <row>; addi s2, {step.m * k * size}, ->s2; addi s4, {4 * step.m * n}, ->s4
        subi s1, 1, ->s1; setc.ne s1, zero; {STD}"""


def gemm(step: Products, m: int, n: int, k: int, shares: bool = False) -> Case:
    """The floats are quarters, so every sum is exact."""
    name = f"{step.type} {m} by {k} by {n}{', with a Shared right side' * shares}"
    draw, bits = Random(name), BITS[step.type]

    def matrix(height: int, width: int) -> list[list[float]]:
        return [[draw.randint(-128, 127) if step.type == "S8" else draw.randint(-64, 64) / 4
                 for _ in range(width)] for _ in range(height)]

    left, right = matrix(m, k), matrix(k, n)
    sums = [[sum(one * other for one, other in zip(row, column)) for column in zip(*right)]
            for row in left]
    case = program(name, tiled_product(name, step, m, n, k, shares), {
        "a1": k * bits // 8, "a2": n * bits // 8, "a3": 4 * n, "s1": m // step.m, "s2": ram(LEFT),
        "s3": ram(RIGHT), "s4": ram(OUTPUT), memory(bits, LEFT): packed(step.type, left),
        memory(bits, RIGHT): packed(step.type, right)},
        {memory(32, OUTPUT): packed(step.total, sums)}, False)
    return freeing(case) if m * n * k > 16 * step.m * step.n * step.k else case


def softmax_of(row: Sequence[float]) -> list[float]:
    powers = [math.exp(value - max(row)) for value in row]
    return [power / math.fsum(powers) for power in powers]


def is_clear(row: Sequence[float]) -> bool:
    """Whether an error of 64 steps of FP32, far more than a core may make, gives the same FP16."""
    return len({tuple(packed("FP16", [[value * scale for value in softmax_of(row)]]))
                for scale in (1 - 2 ** -18, 1 + 2 ** -18)}) == 1


def softmax(height: int, width: int, step: int) -> Case:
    draw = Random(height)
    rows: list[list[float]] = []
    while len(rows) < height:
        row = [draw.randint(-96, 96) / 32 for _ in range(width)]
        rows += [row] * is_clear(row)
    tiles = Tiles("FP32", step, width, max(256, 4 * step * width))
    return program(f"{height} rows of {width}", f"""
        again: {tiles("TLOAD s2 a1 ->T", "TROWMAX T#1 ->U", "TROWEXPANDSUB T#1 U#1 ->M",
                      "TEXP M#1 ->T", "TROWSUM T#1 ->U", "TROWEXPANDDIV T#1 U#1 ->M")}
        {tiles.converted("M#1 ->N", "FP16", tiles.capacity // 2)}
        {Tiles("FP16", step, width)("TSTORE N#1 s3 a3")}
        BSTART.STD COND, <again>; addi s2, {4 * step * width}, ->s2
        addi s3, {2 * step * width}, ->s3; subi s1, 1, ->s1; setc.ne s1, zero; {STD}""", {
            "a1": 4 * width, "a3": 2 * width, "s1": height // step, "s2": ram(LEFT),
            "s3": ram(OUTPUT), memory(32, LEFT): packed("FP32", rows)},
        {memory(16, OUTPUT): packed("FP16", list(map(softmax_of, rows)))}, False)


def products() -> Iterator[Case]:
    yield gemm(Products("S8", "S32", 4, 8, 8), 8, 16, 24)
    yield gemm(Products("FP16", "FP32", 4, 4, 4), 8, 8, 12)
    yield gemm(Products("FP16", "FP32", 4, 4, 4), 8, 8, 16, shares=True)
    yield gemm(Products("S8", "S32", 2, 4, 4), 12, 16, 24)


def vectors() -> Iterator[Vector]:
    yield vector(FAMILY, "GEMM", "A matrix product, made tile by tile.", products())
    yield vector(FAMILY, "SOFTMAX", "The softmax of each row in FP32, rounded to FP16.",
                 [softmax(8, 8, 2), softmax(12, 16, 4)])
