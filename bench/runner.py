#!/usr/bin/python3
"""The runner's speed goals. Each time is the best of several whole processes, taken in turn."""

import shlex
import subprocess
import tempfile
from pathlib import Path

from timing import ROOT, RUNNER, Command, best, cost_of, show

PARSE = ROOT / "build/bench/parse"
POINT = ROOT / "vectors/block/B.DATR/block-b-datr-duplicate-001.yaml"
SERVE = shlex.join([str(RUNNER), "serve"])
# Takes a millisecond over each case, and no CPU, as a remote simulator would.
SLOW_TARGET = ("perl -MTime::HiRes=sleep -pe 'BEGIN { $| = 1 } sleep 0.001 if / reset /' | "
               + SERVE)
CASE = """\
  - name: case {number}
    steps:
      - set: {{tpc: ram+0x1000, a0: {number}, a1: ram+0x100}}
      - exec: addi a0, {immediate}, ->a2
      - exec: sdi a2, [a1, 0]
      - expect: {{a2: {total}, mem64@ram+0x100: {total}, tpc: ram+0x1008}}
"""


def vector_of(count: int, folder: str) -> str:
    path = Path(folder, f"{count}.yaml")
    with path.open("w") as file:
        file.write("format: 1\nid: BENCH\nsummary: Many cases, with no sweep.\ncases:\n")
        file.writelines(CASE.format(number=n, immediate=n % 4096, total=n + n % 4096)
                        for n in range(count))
    return str(path)


def one_point() -> None:
    point, nothing = best(300, [RUNNER, "run", POINT], ["true"])
    show("one point / true", point, nothing, "at most 5")


def many_cases(folder: str) -> None:
    small, large = vector_of(10_000, folder), vector_of(100_000, folder)
    direct, parse, piped, tenfold = best(
        20, [RUNNER, "run", small], [PARSE, small], [RUNNER, "run", "--pipe", SERVE, small],
        [RUNNER, "run", large])
    show("10,000 cases / libyaml parse", direct, parse, "at most 2")
    show("pipe / in process", piped, direct, "at most 2")
    show("100,000 cases / 10,000", tenfold, direct, "about 10")
    peak = cost_of([RUNNER, "run", "--json", f"{folder}/report.json", large]).peak_bytes
    print(f"100,000 cases, with a JSON report: {peak / 1e6:.0f} MB (goal under 256)")


def whole_suite() -> None:
    """A program's time goes to running it, which no parse is a measure of."""
    areas = [path for path in (ROOT / "vectors").iterdir()
             if path.name != "program" and any(path.rglob("*.yaml"))]
    files = [path for area in areas for path in area.rglob("*.yaml")]
    short, parse, direct, piped = best(7, [RUNNER, "run", *areas], [PARSE, *files],
                                       [RUNNER, "run"], [RUNNER, "run", "--pipe", SERVE])
    sweeps = min(float(subprocess.check_output([PARSE, "--sweeps", *files])) for _ in range(7))
    show("suite less its programs / (libyaml parse + sweeps)", short, parse + sweeps, "at most 2")
    show("whole suite / suite less its programs", direct, short, "at most 5")
    show("whole suite, pipe / in process", piped, direct, "at most 2")
    print(f"whole suite: {cost_of([RUNNER, 'run']).peak_bytes / 1e6:.0f} MB")


def two_jobs(folder: str) -> None:
    command: Command = [RUNNER, "run", "--pipe", SLOW_TARGET, vector_of(2000, folder)]
    one, two = best(3, [*command, "-j1"], [*command, "-j2"])
    show("slow target, -j 1 / -j 2", one, two, "at least 1.7")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        one_point()
        many_cases(folder)
        whole_suite()
        two_jobs(folder)


if __name__ == "__main__":
    main()
