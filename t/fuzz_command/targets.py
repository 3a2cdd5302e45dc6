"""The targets that the tests of `pto-avs fuzz` run, and the vectors that it writes."""

import shlex
import sys
from pathlib import Path

import yaml
from harness import PROGRAM, ROOT

sys.path.append(str(ROOT / "tools"))
from strength.build import Build  # noqa: E402
from strength.faults import FAULTS, Fault  # noqa: E402

SERVE = f"{shlex.quote(str(PROGRAM))} serve"


def planted(*fault):
    """The flags for a model with a fault of tools/plant, or with (file, old text, new text)."""
    path = Path("planted.so").resolve()
    Build().plugin((Fault("an edit", *fault) if fault[1:] else FAULTS[fault[0]]).edit(), path)
    return ["--plugin", path]


def filtered(script):
    """The flags for the model, when its replies pass through sed."""
    return ["--pipe", f"{SERVE} | sed -u {shlex.quote(script)}"]


def findings(folder="fuzz-findings"):
    return {path: yaml.safe_load(path.read_text()) for path in sorted(Path(folder).glob("*"))}


def steps_of(vector, verb):
    return [step[verb] for step in vector["cases"][0]["steps"] if verb in step]
