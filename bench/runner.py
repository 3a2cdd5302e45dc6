#!/usr/bin/python3
"""The runner's speed goals. Each time is the best of several whole processes, taken in turn."""

import os
import shlex
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
RUNNER = str(ROOT / "build/pto-avs")
PARSE = str(ROOT / "build/bench/parse")
POINT = str(ROOT / "vectors/block/B.DATR/block-b-datr-duplicate-001.yaml")
SERVE = shlex.join([RUNNER, "serve"])
# Takes a millisecond over each case, and no CPU, as a remote simulator would.
SLOW_TARGET = ("perl -MTime::HiRes=sleep -pe 'BEGIN { $| = 1 } sleep 0.001 if / reset /' | "
               + SERVE)
ENVIRONMENT = {"PATH": os.defpath}
CASE = """\
  - name: case {number}
    steps:
      - set: {{tpc: ram+0x1000, a0: {number}, a1: ram+0x100}}
      - exec: addi a0, {immediate}, ->a2
      - exec: sdi a2, [a1, 0]
      - expect: {{a2: {total}, mem64@ram+0x100: {total}, tpc: ram+0x1008}}
"""


def run(command: list[str]) -> tuple[float, int]:
    """Seconds and peak bytes."""
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    began = time.perf_counter()
    child = os.posix_spawnp(command[0], command, ENVIRONMENT, file_actions=quiet)
    _, status, usage = os.wait4(child, 0)
    seconds = time.perf_counter() - began
    if status:
        raise SystemExit(f"{shlex.join(command[:8])} failed")
    return seconds, usage.ru_maxrss * 1024


def best(rounds: int, *commands: list[str]) -> list[float]:
    times = [[run(command)[0] for command in commands] for _ in range(rounds)]
    return [min(column) for column in zip(*times)]


def show(title: str, seconds: float, baseline: float, goal: str) -> None:
    print(f"{title}: {seconds / baseline:.2f} (goal {goal}; "
          f"{seconds * 1e3:.1f} ms against {baseline * 1e3:.1f} ms)", flush=True)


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
    peak = run([RUNNER, "run", "--json", f"{folder}/report.json", large])[1]
    print(f"100,000 cases, with a JSON report: {peak / 1e6:.0f} MB (goal under 256)")


def whole_suite() -> None:
    """A program's time goes to running it, which no parse is a measure of."""
    areas = [path for path in (ROOT / "vectors").iterdir()
             if path.name != "program" and any(path.rglob("*.yaml"))]
    files = [str(path) for area in areas for path in area.rglob("*.yaml")]
    short, parse, direct, piped = best(7, [RUNNER, "run", *map(str, areas)], [PARSE, *files],
                                       [RUNNER, "run"], [RUNNER, "run", "--pipe", SERVE])
    sweeps = min(float(subprocess.check_output([PARSE, "--sweeps", *files])) for _ in range(7))
    show("suite less its programs / (libyaml parse + sweeps)", short, parse + sweeps, "at most 2")
    show("whole suite / suite less its programs", direct, short, "at most 5")
    show("whole suite, pipe / in process", piped, direct, "at most 2")
    print(f"whole suite: {run([RUNNER, 'run'])[1] / 1e6:.0f} MB")


def two_jobs(folder: str) -> None:
    command = [RUNNER, "run", "--pipe", SLOW_TARGET, vector_of(2000, folder)]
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
