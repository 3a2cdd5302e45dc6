#!/usr/bin/python3
"""Making random programs against running them on the pipelined example, in CPU time."""

import resource
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
EXAMPLE, CORE = ROOT / "examples/pipeline", ROOT / "build/pipeline/core"
PROGRAMS = 20


def seconds(*command: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    subprocess.run([EXAMPLE / "build", CORE.parent], capture_output=True, check=True)
    with tempfile.TemporaryDirectory() as folder:
        making = seconds(ROOT / "build/pto-avs", "generate", "--profile", EXAMPLE / "profile.yaml",
                         "--count", str(PROGRAMS), "--out", folder)
        programs = [f"+elf={path}" for path in Path(folder).glob("random-*.elf")]
        running = sum(seconds(CORE, program) for program in programs)
    print(f"making a random program, over running it under Verilator: {making / running:.2f} "
          f"({making / PROGRAMS * 1e3:.0f} ms against {running / PROGRAMS * 1e3:.0f}); "
          "goal below 1")


main()
