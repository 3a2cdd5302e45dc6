#!/usr/bin/python3
"""Prints the speed of `pto-avs trace` and of lock-step as ratios. docs/figures.md has the goals."""

import os
import struct
import subprocess
import tempfile
from pathlib import Path

BUILD: Path = Path(__file__).resolve().parents[1] / "build"
PROGRAM = BUILD / "pto-avs"
ROUNDS = 7

# Each pass loads, sums, multiplies, stores and branches: 8 instructions.
LOOP = ["lui 0x1f, ->a3", "lui 0x20, ->a0", "lui 0x12345, ->a2",
        "C.BSTART COND, 0", "ldi [a0, 0], ->a1", "add a1, a2, ->t", "mul t#1, a3, ->a1",
        "sdi a1, [a0, 0]", "subi a3, 1, ->a3", "setc.ne a3, zero", "C.BSTOP",
        "lui 0x10009, ->a0", "lui 5, ->a1", "addi a1, 0x555, ->a1", "swi a1, [a0, 0]", "j 0"]


def write_loop(path: Path) -> None:
    words = subprocess.check_output([PROGRAM, "asm", *LOOP], text=True).split()
    code = b"".join(int(word, 16).to_bytes(len(word) // 2 - 1, "little") for word in words)
    header = struct.pack("<4s4B8xHHIQQQI6H", b"\x7fELF", 2, 1, 1, 0, 2, 0xe9, 1, 0x10000, 64, 0, 0,
                         64, 56, 1, 64, 0, 0)
    path.write_bytes(header + struct.pack("<II6Q", 1, 7, 120, 0x10000, 0x10000, len(code),
                                          len(code), 1) + code)


def cpu_seconds(command: list[str | Path]) -> float:
    before = os.times()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    return (after.children_user + after.children_system
            - before.children_user - before.children_system)


def compare(name: str, ours: list[str | Path], beside: list[str | Path], goal: float) -> None:
    times = [(cpu_seconds(ours), cpu_seconds(beside)) for _ in range(ROUNDS)]
    best, best_beside = min(one for one, _ in times), min(other for _, other in times)
    print(f"{name}: {best / best_beside:.2f}x ({best:.2f} s beside {best_beside:.2f} s); "
          f"the goal is at most {goal}x")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        elf, trace = Path(folder, "loop.elf"), Path(folder, "loop.jsonl")
        write_loop(elf)
        subprocess.run([PROGRAM, "sim", "--trace", trace, elf], check=True, capture_output=True)
        compare("trace of a million records, beside parsing them", [PROGRAM, "trace", elf, trace],
                [BUILD / "bench/parse_lines", trace], 1.5)
        core, builder = BUILD / "pipeline/core", BUILD.parent / "examples/pipeline/build"
        subprocess.run([builder, core.parent], check=True,
                       capture_output=True)
        compare("the pipelined example in lock-step, beside running alone",
                [core, f"+lockstep={elf}"], [core, f"+elf={elf}"], 1.1)


if __name__ == "__main__":
    main()
