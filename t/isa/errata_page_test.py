#!/usr/bin/python3
"""docs/errata.md says what the register says."""

import subprocess

from harness import ROOT, equal, main


def test_the_page_is_current():
    done = subprocess.run([ROOT / "tools/errata-page", "--check"], capture_output=True, text=True)
    equal((done.returncode, done.stdout + done.stderr), (0, ""))


main(globals())
