#!/usr/bin/python3
"""The speed of `pto-avs trace` and of lock-step, in CPU time."""

import subprocess
import tempfile
from pathlib import Path

from timing import ROOT, RUNNER, best, show

CORE = ROOT / "build/pipeline/core"
ROUNDS = 11

LOOP = """
        lui 0x1f, ->a3
        lui 0x20, ->a0
        lui 0x12345, ->a2
turn:   C.BSTART COND, turn
        ldi [a0, 0], ->a1
        add a1, a2, ->t
        mul t#1, a3, ->a1
        sdi a1, [a0, 0]
        subi a3, 1, ->a3
        setc.ne a3, zero
        C.BSTOP
        lui 0x10009, ->a0
        lui 5, ->a1
        addi a1, 0x555, ->a1
        swi a1, [a0, 0]
        j .
"""


def main() -> None:
    subprocess.run([ROOT / "examples/pipeline/build", CORE.parent], check=True, capture_output=True)
    with tempfile.TemporaryDirectory() as folder:
        source, elf, trace = (Path(folder, f"loop.{kind}") for kind in ("s", "elf", "jsonl"))
        source.write_text(LOOP)
        subprocess.run([RUNNER, "asm", "-o", elf, source], check=True)
        subprocess.run([RUNNER, "sim", "--trace", trace, elf], check=True, capture_output=True)
        checking, parsing, in_lockstep, alone = best(
            ROUNDS, [RUNNER, "trace", elf, trace], [ROOT / "build/bench/parse_lines", trace],
            [CORE, f"+lockstep={elf}"], [CORE, f"+elf={elf}"], cpu=True)
    show("trace of a million records / parsing them", checking, parsing, "at most 1.5")
    show("the pipelined example in lock-step / alone", in_lockstep, alone, "at most 1.1")


if __name__ == "__main__":
    main()
