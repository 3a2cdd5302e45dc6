"""What the Python tests share. Each test_ function is one TAP test and runs in a new folder."""

import json
import os
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PTO_AVS_BUILD", ROOT / "build")).resolve()
PROGRAM = BUILD / "pto-avs"
os.environ.pop("HARNESS_ACTIVE", None)  # prove runs the tests, and not the program


def avs(*arguments, status=0, stdin="", timeout=300):
    """Run pto-avs and check its exit status, unless that is given as None."""
    done = subprocess.run([PROGRAM, *map(str, arguments)], input=stdin, capture_output=True,
                          encoding="utf-8", timeout=timeout)
    assert status is None or done.returncode == status, (
        f"exit {done.returncode}, not {status}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}")
    return done


def run_report(*arguments, status=0):
    """The JSON report of a run."""
    avs("run", "--json", "report.json", *arguments, status=status)
    return json.loads(Path("report.json").read_text(encoding="utf-8"))


def cases_of(report):
    return [case for vector in report["vectors"] for case in vector["cases"]]


def equal(observed, expected):
    assert observed == expected, f"observed {observed!r}, expected {expected!r}"


def contains(text, part):
    assert part in text, f"no {part!r} in {text!r}"


def main(namespace):
    """Run the tests of a module, or those named on the command line."""
    tests = [(name, test) for name, test in namespace.items()
             if name.startswith("test_") and (name in sys.argv or len(sys.argv) == 1)]
    failures = 0
    print(f"1..{len(tests)}", flush=True)
    for number, (name, test) in enumerate(tests, 1):
        title = name.removeprefix("test_").replace("_", " ")
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            try:
                test()
                print(f"ok {number} - {title}", flush=True)
            except Exception:
                failures += 1
                print(f"not ok {number} - {title}", flush=True)
                for line in traceback.format_exc().splitlines():
                    print("#", line, file=sys.stderr)
            os.chdir(ROOT)
    sys.exit(1 if failures or not tests else 0)
