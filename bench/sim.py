#!/usr/bin/python3
"""`sim` against QEMU's interpreter-like mode, on the same loop, in CPU time per instruction."""

import re
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

from timing import RUNNER, Command, best

BASE, DATA, TURNS, ROUNDS = 0x10000, 0x11000, 0x400000, 5

PTO = f"""
        lui {DATA >> 12}, ->a0
        lui {TURNS >> 12}, ->a1
turn:   C.BSTART COND, turn
        ldi [a0, 0], ->a2
        ldi [a0, 8], ->a3
        add a2, a3, ->a2
        add a4, a2, ->a4
        sdi a4, [a0, 8]
        subi a1, 1, ->a1
        c.setc.ne a1, zero
        C.BSTART.STD FALL
        lui 0x10009, ->u
        hl.liu 0x5555, ->t
        swi t#1, [u#1, 0]
"""
RISCV = [DATA | 0x537, TURNS | 0x5b7,  # lui a0; lui a1
         0x00053603, 0x00853683,  # ld a2, 0(a0); ld a3, 8(a0)
         0x00d60633, 0x00c70733,  # add a2, a2, a3; add a4, a4, a2
         0x00e53423, 0xfff58593,  # sd a4, 8(a0); addi a1, a1, -1
         0xfe0594e3,  # bnez a1, the first ld
         0x00000513, 0x05d00893, 0x00000073]  # exit(0)
RISCV_STEPS = 7 * TURNS + 5


def write_riscv_elf(path: Path) -> None:
    """One segment holds the headers, the code and then a page of data."""
    header = struct.pack("<16sHHIQQQIHHHHHH", b"\x7fELF\2\1\1", 2, 243, 1, BASE + 120, 64, 0,
                         0, 64, 56, 1, 0, 0, 0)
    segment = struct.pack("<IIQQQQQQ", 1, 7, 0, BASE, BASE, 0x2000, 0x2000, 0x1000)
    code = struct.pack(f"<{len(RISCV)}I", *RISCV)
    path.write_bytes((header + segment + code).ljust(0x2000, b"\0"))
    path.chmod(0o755)


def main() -> None:
    if not shutil.which("qemu-riscv64"):
        raise SystemExit("bench/sim.py needs qemu-riscv64, of the package qemu-user")
    with tempfile.TemporaryDirectory() as folder:
        source, pto, riscv = (Path(folder, name) for name in ("loop.s", "pto", "riscv"))
        source.write_text(PTO)
        subprocess.run([RUNNER, "asm", "-o", pto, source], check=True)
        write_riscv_elf(riscv)
        sim: Command = [RUNNER, "sim", "--readings", "default", "--steps", str(10 * TURNS), pto]
        steps = int(re.findall(r"after (\d+) steps", subprocess.check_output(sim, text=True))[0])
        ours, theirs = best(ROUNDS, sim, ["qemu-riscv64", "-singlestep", "-d", "nochain", riscv],
                            cpu=True)
    ours, theirs = ours / steps, theirs / RISCV_STEPS
    print(f"sim, over qemu-riscv64 -singlestep -d nochain, per instruction: {ours / theirs:.2f} "
          f"(goal at most 1; {1e-6 / ours:.0f} MIPS against {1e-6 / theirs:.0f})")


if __name__ == "__main__":
    main()
