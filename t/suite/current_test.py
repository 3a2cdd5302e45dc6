#!/usr/bin/python3
"""The committed vectors are what the generators write."""

import subprocess

from harness import ROOT, main


def test_the_generated_files_are_current():
    done = subprocess.run([ROOT / "generators/generate", "--check"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]


main(globals())
