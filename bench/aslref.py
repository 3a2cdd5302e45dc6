#!/usr/bin/python3
"""A scalar case and a tile case, on the model and on ASLRef with its start-up left out.

Both answer an export of the same case over the pipe protocol, and `replay` must pass both.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
RUNNER = Path(os.environ.get("PTO_AVS_BUILD", ROOT / "build")).resolve() / "pto-avs"
ADAPTER = ROOT / "adapters/aslref/pto-avs-aslref"
GOAL = 1000
CASES = Path(__file__).with_name("aslref_cases")
# How often the model and ASLRef repeat each case: enough to hide the noise of one.
REPEATS = {"scalar": (50000, 300), "tile": (5000, 20)}


def export(name: str, repeats: int, folder: Path) -> tuple[Path, Path]:
    """A vector of `repeats` copies of a case, and its requests."""
    vector, requests = folder / "vector.yaml", folder / "requests"
    vector.write_text((CASES / f"{name}.yaml").read_text().replace("[1..2]", f"[1..{repeats}]"))
    subprocess.run([RUNNER, "export", "--out", requests, vector], check=True)
    return vector, requests


def judge(vector: Path, requests: Path, replies: Path) -> None:
    subprocess.run([RUNNER, "replay", "--requests", requests, "--replies", replies, vector],
                   stdout=subprocess.DEVNULL, check=True)


def model_seconds(name: str, repeats: int, folder: Path) -> float:
    vector, requests = export(name, repeats, folder)
    replies = folder / "replies"
    with requests.open("rb") as source, replies.open("wb") as sink:
        began = time.perf_counter()
        subprocess.run([RUNNER, "serve"], stdin=source, stdout=sink, check=True)
        seconds = time.perf_counter() - began
    judge(vector, requests, replies)
    return seconds / repeats


def aslref_seconds(name: str, repeats: int, folder: Path, target: list[str]) -> float:
    """A reset is answered when its case is over, so the clock starts with the first answer."""
    vector, requests = export(name, repeats + 1, folder)
    resets = {line.split()[0] for line in requests.read_bytes().splitlines() if b" reset " in line}
    replies, ends = folder / "replies", []
    with requests.open("rb") as source, replies.open("wb") as sink, \
            subprocess.Popen(target, stdin=source, stdout=subprocess.PIPE) as adapter:
        assert adapter.stdout
        for line in adapter.stdout:
            if line.split()[1] in resets:
                ends.append(time.perf_counter())
            sink.write(line)
    judge(vector, requests, replies)
    return (ends[-1] - ends[0]) / repeats


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--aslref", default=os.environ.get("PTO_AVS_ASLREF"), metavar="PROGRAM")
    parser.add_argument("--spec", default=os.environ.get("PTO_AVS_SPEC"), metavar="FILE")
    options = parser.parse_args()
    target = [str(ADAPTER), "--aslref", options.aslref, "--spec", options.spec]
    for name, (model_repeats, aslref_repeats) in REPEATS.items():
        title = f"a {name} case against ASLRef"
        if not options.aslref or not options.spec:
            print(f"{title}: not run (give --aslref and --spec; see docs/aslref.md)")
            continue
        with tempfile.TemporaryDirectory() as folder:
            try:
                model = model_seconds(name, model_repeats, Path(folder))
                aslref = aslref_seconds(name, aslref_repeats, Path(folder), target)
            except (OSError, subprocess.CalledProcessError) as problem:
                print(f"{title}: {problem}", file=sys.stderr)
                return 1
        print(f"{title}: {aslref / model:.0f}x (goal {GOAL}x; "
              f"{model * 1e6:.2f} us against {aslref * 1e3:.1f} ms)", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
