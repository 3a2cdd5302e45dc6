"""The cases and the machines that the image tests run."""

import json
import shlex
import sys
from pathlib import Path

from harness import PROGRAM, ROOT, cases_of, run_report

sys.path.insert(0, str(ROOT / "tools"))
from strength.build import Build  # noqa: E402
from strength.faults import Fault  # noqa: E402

CASES = Path(__file__).with_name("cases.yaml")


def sim(*outputs, program=PROGRAM):
    """The command that runs an image on the model, and writes these files."""
    flags = " ".join(f"--{output} {{{output}}}" for output in outputs)
    return f"{shlex.quote(str(program))} sim --steps 20000 {flags} {{elf}}"


def planted(file, correct, faulty):
    """A pto-avs whose model has one edit."""
    path = Path("planted").resolve()
    Build().program(Fault("a test's fault", file, correct, faulty).edit(), path)
    return path


def results(command, *flags, status):
    return {case["name"]: case
            for case in cases_of(run_report("--image", command, *flags, CASES, status=status))}


def statuses(cases):
    return {name: case["status"] for name, case in cases.items()}


def meant(names):
    """The status that each name in cases.yaml announces."""
    return {name: "fail" if name.startswith("wrong") else
            "not-run" if name.startswith("no image") else "pass" for name in names}


def message(case):
    return case["finding"]["message"]


def only(*names):
    return [word for name in names for word in ("--case", name)]


def profile(**members):
    Path("profile.json").write_text(json.dumps(
        {"format": 1, "name": "board", "revision": "1", "isa": "0.58.3", **members}))
    return "--profile", "profile.json"
