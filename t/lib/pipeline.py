"""The pipelined example, built once for all the tests."""

import fcntl
import subprocess

from harness import ROOT

FOLDER = ROOT / "build/pipeline"


def built_core():
    FOLDER.mkdir(parents=True, exist_ok=True)
    with open(FOLDER / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        done = subprocess.run([ROOT / "examples/pipeline/build", FOLDER], capture_output=True,
                              text=True)
    assert not done.returncode, done.stderr[-3000:]
    return FOLDER / "core"
