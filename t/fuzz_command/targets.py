"""The targets that the tests of `pto-avs fuzz` run, and the vectors that it writes."""

import re
import shlex
import sys
from pathlib import Path

import yaml
from harness import PROGRAM, ROOT

sys.path.append(str(ROOT / "tools"))
from strength.faults import plant  # noqa: E402

SERVE = f"{shlex.quote(str(PROGRAM))} serve"


def allowed_readings():
    """For each erratum with several, those that a certificate allows, the default first."""
    text = (ROOT / "isa/errata.def").read_text()
    groups = [re.findall(r'READING\(\w+, "([\w-]+)",[\sA-Z|]*ALLOWED', part)
              for part in text.split("\nERRATUM(")]
    return [group for group in groups if len(group) > 1]


def planted(fault):
    """The flags for the model with a fault of tools/plant."""
    return ["--plugin", plant(fault, Path("planted.so").resolve())]


def filtered(script):
    """The flags for the model, when its replies pass through sed."""
    return ["--pipe", f"{SERVE} | sed -u {shlex.quote(script)}"]


def findings(folder="fuzz-findings"):
    return {path: yaml.safe_load(path.read_text()) for path in sorted(Path(folder).glob("*"))}


def steps_of(vector, verb):
    return [step[verb] for step in vector["cases"][0]["steps"] if verb in step]
