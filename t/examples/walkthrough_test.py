#!/usr/bin/python3
"""Runs the commands of docs/walkthrough.md."""

import re
import subprocess
from pathlib import Path

from harness import PROGRAM, ROOT, contains, equal, main
from pipeline import built_core


def checked(line):
    """The line, and a check of the ending that its comment promises."""
    command, _, comment = line.partition("   # ")
    return {"": line, "exit 1": f"status=0; {command} || status=$?; test $status = 1",
            "fails": f"if {command}; then exit 9; fi"}[comment]


def test_a_planted_bug_is_found_shrunk_seen_fixed_and_the_core_certified():
    build, *blocks = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs/walkthrough.md").read_text())
    equal(build, "examples/pipeline/build build/pipeline\n")
    Path("build").mkdir()
    Path("build/pipeline").symlink_to(built_core().parent)
    Path("build/pto-avs").symlink_to(PROGRAM)
    Path("examples").symlink_to(ROOT / "examples")
    script = "\n".join(map(checked, "".join(blocks).splitlines()))
    done = subprocess.run(["sh", "-ec", f"ulimit -c 0\n{script}"], capture_output=True, text=True)
    assert not done.returncode, done.stdout[-3000:] + done.stderr[-3000:]

    assert int(re.search(r"shrunk to (\d+) instruction", done.stdout)[1]) <= 10
    assert re.search(r"Likely cause 1, with (a load|an atomic):", done.stdout), done.stdout[:2000]
    assert re.search(r"fail: cycle \d+ differs", done.stdout)
    contains(Path("certificate/certificate.json").read_text(), '"pass"')


main(globals())
