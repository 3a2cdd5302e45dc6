#!/usr/bin/python3
"""A model that takes any allowed reading is certified, and the certificate names the reading.

By default it takes many at once, on the vectors that have outcomes. `each_reading_test.py --whole`
takes each alone, on the whole suite."""

import json
import shutil
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lib"))
from errata import allowed_readings, can_hold  # noqa: E402
from harness import ROOT, avs, main  # noqa: E402

WHOLE = "--whole" in sys.argv
# These are certified, but no stepped core's replies single them out, so only a profile names them.
UNSHOWN = {"call-fetched-whole", "call-fetched-in-halves",  # a step is not fetched
           "tile-file-holds-all"}  # the bound of the other reading may lie past any case


def gathered(readings):
    """As few sets as can hold them."""
    sets = []
    for reading in readings:
        home = next((each for each in sets if can_hold([*each, reading])), None)
        if home is None:
            sets.append(home := [])
        home.append(reading)
    return sets


def vectors_with_outcomes():
    Path("suite").mkdir()
    for path in (ROOT / "vectors").rglob("*.yaml"):
        if b"outcomes:" in path.read_bytes():
            shutil.copy(path, "suite")
    return "--suite", "suite"


def test_each_allowed_reading_is_certified_and_named():
    errata = [readings for readings in allowed_readings() if len(readings) > 1]
    others = [reading for readings in errata for reading in readings[1:]]
    sets = [[readings[0] for readings in errata],
            *([[reading] for reading in others] if WHOLE else gathered(others))]
    suite, unnamed = () if WHOLE else vectors_with_outcomes(), []
    for readings in sets:
        avs("certify", *suite, "--readings", ",".join(readings), "--out", "certificate")
        shown = avs("verify", *suite, "certificate").stdout.split()
        stated = json.loads(Path("certificate/certificate.json").read_text()).get("readings", [])
        unnamed += [name for name in readings if name not in stated or name not in shown]
        shutil.rmtree("certificate")
    assert set(unnamed) <= UNSHOWN, f"no certificate names {set(unnamed) - UNSHOWN}"


sys.argv = [word for word in sys.argv if word != "--whole"]
main(globals())
