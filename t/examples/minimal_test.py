#!/usr/bin/python3
"""The shortest targets, in C and in Python."""

import subprocess
from pathlib import Path

from harness import ROOT, cases_of, equal, main, run_report

EXAMPLES = ROOT / "adapters/examples"
VECTOR = """
format: 1
id: EXAMPLE
summary: What the minimal targets do, and do not.
cases:
  - name: wraps
    steps:
      - set: {tpc: 0x1000, a0: -1}
      - exec: addi a0, 4095, ->x3
      - exec: addi a0, 2, ->zero
      - expect: {x3: 4094, zero: 0, tpc: 0x1008}
  - {name: was reset, steps: [expect: {a0: 0, x3: 0, tpc: 0}]}
  - {name: wrong, steps: [exec: "addi zero, 1, ->a0", expect: {a0: 2}]}
  - {name: other instruction, steps: [exec: "subi zero, 1, ->a0"]}
  - {name: queue, steps: [exec: "addi zero, 1, ->t"]}
  - {name: other state, steps: [expect: {mem8@0: 0}]}
"""


def check_target(*target):
    Path("example.yaml").write_text(VECTOR)
    equal([case["status"] for case in cases_of(run_report(*target, "example.yaml", status=1))],
          ["pass", "pass", "fail", "unsupported", "unsupported", "unsupported"])
    report = run_report(*target, ROOT / "vectors/scalar/ADDI", status=3)
    equal({case["status"] for case in cases_of(report)}, {"pass", "unsupported"})


def test_the_plugin():
    subprocess.run(["cc", "-std=c11", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC",
                    f"-I{ROOT}/adapters", "-o", "minimal.so", EXAMPLES / "minimal_plugin.c"],
                   check=True)
    check_target("--plugin", "./minimal.so")


def test_the_pipe_target():
    check_target("--pipe", EXAMPLES / "minimal_pipe.py")


main(globals())
