#!/usr/bin/python3
"""Each vector's assembly is in the units of its own format, wherever the file states that."""

import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lib"))
from harness import PROGRAM, equal, main  # noqa: E402

CASES = """id: UNITS-{name}
summary: The offset of a load.
isa: 0.58.3
cases:
- name: a load
  steps:
  - set: {{a0: ram+0x100, mem64@ram+0x108: 1, mem64@ram+0x140: 2}}
  - exec: ldi [a0, 8], ->a1
  - expect: {{a1: {loaded}}}
  - exec: ldi [a0, {last}], ->a1
"""


def test_units_follow_the_format():
    files = {"A": ("format: 1\n", "", 2, 1), "B": ("format: 2\n", "", 1, 8),
             "C": ("", "format: 1\n", 2, 1), "D": ("", "format: 2\n", 1, 8),
             "E": ("", "'format':  2\n", 1, 4096), "F": ("# format: 2\nformat: 1\n", "", 2, 1)}
    with tempfile.TemporaryDirectory() as folder:
        for name, (before, after, loaded, last) in files.items():
            cases = CASES.format(name=name, loaded=loaded, last=last)
            Path(folder, f"{name}.yaml").write_text(before + cases + after)
        done = subprocess.run([PROGRAM, "run", folder], capture_output=True, text=True)
    equal((done.returncode, done.stderr, done.stdout.count("\nok ")), (0, "", len(files)))


main(globals())
