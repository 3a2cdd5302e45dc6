"""Reads the manual's examples, and runs its commands."""

import re
import subprocess

from harness import ROOT


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"))


def checked(line):
    """The line, and a check of the ending that its comment promises."""
    command, _, comment = line.partition("   # ")
    if comment == "fails":
        return f"if {command}; then exit 9; fi"
    if comment:
        status = int(comment.removeprefix("exits "))
        return f"status=0; {command} || status=$?; test $status = {status}"
    return line


def follow(commands):
    """Runs these blocks in one shell, and returns what they printed."""
    script = "\n".join(map(checked, "".join(commands).splitlines()))
    done = subprocess.run(["sh", "-exc", f"ulimit -c 0\n{script}"], capture_output=True, text=True)
    assert not done.returncode, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout
