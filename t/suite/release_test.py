#!/usr/bin/python3
"""The reference model earns a certificate on the bundled suite, which later releases will trust."""

import json
from pathlib import Path

from harness import ROOT, avs, contains, equal, main

RELEASED = ROOT / "runner/select/released_suites.def"


def test_the_reference_model_is_certified():
    avs("certify", "--out", "certificate", "--suite", ROOT / "vectors")
    statement = json.loads(Path("certificate/certificate.json").read_text())
    equal((statement["scope"], statement["summary"]["pass"]), ("full", statement["mandatory"]))
    line = f'"{statement["run"]["suite_sha256"]}",'
    assert line in RELEASED.read_text(), f"the suite has changed; add {line} to {RELEASED}"
    # The goal is 50 MB, and a declared platform adds 0.6.
    assert sum(path.stat().st_size for path in Path("certificate").iterdir()) < 49e6
    contains(avs("verify", "certificate").stdout, "VERIFIED: the evidence is intact and is a pass")


main(globals())
