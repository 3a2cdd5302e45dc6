#!/usr/bin/python3
"""`sim` against QEMU's interpreter-like mode, on the same loop, in CPU time per instruction."""

import os
import re
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

RUNNER = str(Path(__file__).resolve().parents[1] / "build/pto-avs")
BASE, DATA, TURNS, ROUNDS = 0x10000, 0x11000, 0x400000, 5

PTO = [f"lui {DATA >> 12}, ->a0", f"lui {TURNS >> 12}, ->a1",
       "C.BSTART COND, 0", "ldi [a0, 0], ->a2", "ldi [a0, 8], ->a3", "add a2, a3, ->a2",
       "add a4, a2, ->a4", "sdi a4, [a0, 8]", "subi a1, 1, ->a1", "c.setc.ne a1, zero",
       "C.BSTART.STD FALL", "lui 0x10009, ->u", "hl.liu 0x5555, ->t", "swi t#1, [u#1, 0]"]
RISCV = [DATA | 0x537, TURNS | 0x5b7,  # lui a0; lui a1
         0x00053603, 0x00853683,  # ld a2, 0(a0); ld a3, 8(a0)
         0x00d60633, 0x00c70733,  # add a2, a2, a3; add a4, a4, a2
         0x00e53423, 0xfff58593,  # sd a4, 8(a0); addi a1, a1, -1
         0xfe0594e3,  # bnez a1, the first ld
         0x00000513, 0x05d00893, 0x00000073]  # exit(0)
RISCV_STEPS = 7 * TURNS + 5


def write_elf(path: Path, machine: int, code: bytes) -> str:
    """One segment holds the headers, the code and then a page of data."""
    header = struct.pack("<16sHHIQQQIHHHHHH", b"\x7fELF\2\1\1", 2, machine, 1, BASE + 120, 64, 0,
                         0, 64, 56, 1, 0, 0, 0)
    segment = struct.pack("<IIQQQQQQ", 1, 7, 0, BASE, BASE, 0x2000, 0x2000, 0x1000)
    path.write_bytes((header + segment + code).ljust(0x2000, b"\0"))
    path.chmod(0o755)
    return str(path)


def run(*command: str) -> tuple[float, str]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout
        text = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"{command[0]} failed")
    return usage.ru_utime + usage.ru_stime, text


def main() -> None:
    if not shutil.which("qemu-riscv64"):
        raise SystemExit("bench/sim.py needs qemu-riscv64, of the package qemu-user")
    words = [line.split()[0] for line in run(RUNNER, "asm", *PTO)[1].splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        pto = write_elf(Path(folder, "pto"), 0xe9,
                        b"".join(bytes.fromhex(word.removeprefix("0x"))[::-1] for word in words))
        riscv = write_elf(Path(folder, "riscv"), 243, struct.pack(f"<{len(RISCV)}I", *RISCV))
        rounds = [(run(RUNNER, "sim", "--readings", "default", "--steps", str(10 * TURNS), pto),
                   run("qemu-riscv64", "-singlestep", "-d", "nochain", riscv))
                  for _ in range(ROUNDS)]
    seconds, text = min(sim for sim, _ in rounds)
    steps = int(re.findall(r"after (\d+) steps", text)[0])
    ours, theirs = seconds / steps, min(qemu for _, qemu in rounds)[0] / RISCV_STEPS
    print(f"sim, over qemu-riscv64 -singlestep -d nochain, per instruction: {ours / theirs:.2f} "
          f"(goal at most 1; {1e-6 / ours:.0f} MIPS against {1e-6 / theirs:.0f})")


if __name__ == "__main__":
    main()
