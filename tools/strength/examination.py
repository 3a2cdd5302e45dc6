"""Runs vectors on changed models, through core state only. examiner.c does the running."""

import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from strength.build import ROOT, Build, Edit, Problem


class Outcome(NamedTuple):
    """The first case that did not pass, and how."""

    status: str
    vector: str = ""
    case: str = ""

    @property
    def caught(self) -> bool:
        return self.status != "pass"

    def __str__(self) -> str:
        return f"{self.status} in {self.vector}: {self.case}" if self.caught else "NOT CAUGHT"


@contextmanager
def examination(build: Build, paths: list[Path],
                disputed: bool = False) -> Iterator[Callable[[Edit | Path], Outcome]]:
    """Gives a function that tries an edit or a plug-in. The default is the bundled suite."""
    build.make("pto-avs")
    flags = ["--disputed"] if disputed else []
    command: list[str | Path] = [build.make("tools/examiner"), *flags,
                                 *(paths or [ROOT / "vectors"])]
    with (tempfile.TemporaryDirectory() as folder,
          subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                           encoding="utf-8") as examiner):
        def examine(subject: Edit | Path | None) -> Outcome:
            assert examiner.stdin and examiner.stdout
            plugin = subject if isinstance(subject, Path) else Path(folder, "model.so")
            if not isinstance(subject, Path):
                build.plugin(subject, plugin)
            with suppress(BrokenPipeError):
                os.write(examiner.stdin.fileno(), bytes(plugin) + b"\n")
            line = examiner.stdout.readline()
            if not line:
                raise Problem("the vectors could not be run")
            return Outcome(*line.rstrip("\n").split("\t"))

        unchanged = examine(None)
        if unchanged.caught:
            raise Problem(f"the unchanged model does not pass: {unchanged}")
        yield examine
