"""The cases and the machines that the image tests run."""

import json
import shlex
from pathlib import Path

from harness import BUILD, PROGRAM, cases_of, run_report

CASES = Path(__file__).with_name("cases.yaml")
OUTCOMES = Path(__file__).with_name("outcomes.yaml")
PROGRAMS = Path(__file__).with_name("programs.yaml")

# The allowed readings that leave a harness the least room.
STRICT = "trap-keeps-block,full-hand-traps,tile-file-is-bounded,system-needs-sys"


def sim(*outputs, readings="default"):
    """The command that runs an image on the model, and writes these files."""
    flags = " ".join(f"--{output} {{{output}}}" for output in outputs)
    return (f"{shlex.quote(str(PROGRAM))} sim --readings {readings} --steps {{instructions}} "
            f"{flags} {{elf}}")


def core(output="result", **faults):
    """The same with faults: see faulty_core.c. A list names mnemonics."""
    options = [f"{name}={',' + ','.join(value) + ',' if isinstance(value, list) else value}"
               for name, value in faults.items()]
    return " ".join([shlex.quote(str(BUILD / "t/image/faulty_core")), "{elf}",
                     f"{output}={{{output}}}", *options])


def counted(command):
    """The command, with a note of each start."""
    Path("starts").write_text("")
    return f"echo >> starts; {command}"


def starts():
    return len(Path("starts").read_text())


def results(command, *flags, status, cases=CASES):
    report = run_report("--image", command, "--readings", "default", *flags, cases, status=status)
    return {case["name"]: case for case in cases_of(report)}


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
