#!/usr/bin/python3
"""Making random programs against running them on the pipelined example, in CPU time."""

import subprocess
import tempfile
from pathlib import Path

from timing import ROOT, RUNNER, cost_of, show

EXAMPLE, CORE = ROOT / "examples/pipeline", ROOT / "build/pipeline/core"
PROGRAMS = 20


def main() -> None:
    subprocess.run([EXAMPLE / "build", CORE.parent], capture_output=True, check=True)
    with tempfile.TemporaryDirectory() as folder:
        making = cost_of([RUNNER, "generate", "--profile", EXAMPLE / "profile.yaml",
                          "--count", str(PROGRAMS), "--out", folder]).cpu_seconds
        running = sum(cost_of([CORE, f"+elf={path}"]).cpu_seconds
                      for path in Path(folder).glob("random-*.elf"))
    show("making a random program / running it under Verilator", making / PROGRAMS,
         running / PROGRAMS, "below 1")


if __name__ == "__main__":
    main()
