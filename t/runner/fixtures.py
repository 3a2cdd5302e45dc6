"""Small vectors and targets for the runner's tests."""

import json
import shlex
import subprocess
import time
from pathlib import Path

from harness import PROGRAM, cases_of, run_report
from unruly import WORDS

SERVE = f"{shlex.quote(str(PROGRAM))} serve"
PASSES = [{"set": {"a0": "1"}}, {"expect": {"a0": "1"}}]
FAILS = [{"set": {"a0": "1"}}, {"expect": {"a0": "2"}}]


def unruly(*flags):
    return shlex.join(["/usr/bin/python3", str(Path(__file__).with_name("unruly.py")), *flags])


def step(name, **beside):
    return {"exec": f"0x{WORDS[name]:04x}", **beside}


def vector(cases, path="v.json", **head):
    """Writes a vector. `cases` maps each name to its steps, or to the rest of the case."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps({
        "format": 1, "id": "T-" + Path(path).stem, "summary": "A test.", **head,
        "cases": [{"name": name, **(rest if isinstance(rest, dict) else {"steps": rest})}
                  for name, rest in cases.items()]}, indent=1))
    return path


def behaving(*names):
    """A vector with a case for each misbehaviour."""
    return vector({f"{number} {name}": [step(name)] for number, name in enumerate(names)})


def statuses(report):
    return [case["status"] for case in cases_of(report)]


def only_case(steps, *flags, status, **rest):
    return cases_of(run_report(*flags, vector({"c": {"steps": steps, **rest}}), status=status))[0]


def start(*arguments, **options):
    return subprocess.Popen([PROGRAM, *map(str, arguments)], stdout=subprocess.DEVNULL, **options)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


def assert_no_child_is_left(path="pids"):
    pids = Path(path).read_text().split()
    assert pids
    wait_until(lambda: all(map(has_ended, pids)))
