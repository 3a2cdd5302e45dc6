#!/usr/bin/python3
"""Runs the commands of docs/walkthrough.md."""

import re
from pathlib import Path

from harness import PROGRAM, ROOT, contains, equal, main
from manual import blocks, follow
from pipeline import built_core


def test_a_planted_bug_is_found_shrunk_seen_fixed_and_the_core_certified():
    build, *commands = blocks("docs/walkthrough.md", "sh")
    equal(build, "examples/pipeline/build build/pipeline\n")
    Path("build").mkdir()
    Path("build/pipeline").symlink_to(built_core().parent)
    Path("build/pto-avs").symlink_to(PROGRAM)
    Path("examples").symlink_to(ROOT / "examples")
    said = follow(commands)

    assert int(re.search(r"shrunk to (\d+) instruction", said)[1]) <= 10
    assert re.search(r"Likely cause 1, with (a load|an atomic):", said), said[:2000]
    assert re.search(r"fail: cycle \d+ differs", said)
    contains(Path("certificate/certificate.json").read_text(), '"pass"')


main(globals())
