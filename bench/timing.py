"""Times whole processes."""

import os
import shlex
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
RUNNER = ROOT / "build/pto-avs"

Command = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int


def cost_of(command: Command) -> Cost:
    words = [str(word) for word in command]
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    began = time.perf_counter()
    child = os.posix_spawnp(words[0], words, {"PATH": os.defpath}, file_actions=quiet)
    _, status, usage = os.wait4(child, 0)
    seconds = time.perf_counter() - began
    if status:
        raise SystemExit(f"{shlex.join(words[:8])} failed")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def best(rounds: int, *commands: Command, cpu: bool = False) -> list[float]:
    """The least seconds of each. They take turns, so that a busy spell slows them alike."""
    costs = [[cost_of(command) for command in commands] for _ in range(rounds)]
    return [min(cost.cpu_seconds if cpu else cost.seconds for cost in column)
            for column in zip(*costs)]


def show(title: str, seconds: float, baseline: float, goal: str) -> None:
    print(f"{title}: {seconds / baseline:.2f} (goal {goal}; "
          f"{seconds * 1e3:.1f} ms against {baseline * 1e3:.1f} ms)", flush=True)
