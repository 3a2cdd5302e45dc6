"""Runs vectors on changed models, through core state only. examiner.c does the running."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple, Protocol

from strength.build import ROOT, Build, Edit, Problem

PLAIN_HOST = "plain-host"  # among readings, a host with no vector unit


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


class Examine(Protocol):
    def __call__(self, subject: Edit | Path, under: tuple[str, ...] = ()) -> Outcome:
        """Tries an edit or a plug-in. An edit may be tried under other readings."""


@contextmanager
def examination(build: Build, paths: list[Path], disputed: bool = False) -> Iterator[Examine]:
    """The default is the bundled suite."""
    build.make("pto-avs")
    flags = ["--disputed"] if disputed else []
    command: list[str | Path] = [build.make("tools/examiner"), *flags,
                                 *(paths or [ROOT / "vectors"])]
    with (tempfile.TemporaryDirectory() as folder,
          subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                           encoding="utf-8") as examiner):
        def run(subject: Edit | Path | None, under: tuple[str, ...]) -> Outcome:
            assert examiner.stdin and examiner.stdout
            plugin = subject if isinstance(subject, Path) else Path(folder, "model.so")
            if not isinstance(subject, Path):
                build.plugin(subject, plugin, PLAIN_HOST in under)
            readings = ",".join(name for name in under if name != PLAIN_HOST)
            with suppress(BrokenPipeError):
                os.write(examiner.stdin.fileno(), os.fsencode(f"{plugin}\t{readings}\n"))
            line = examiner.stdout.readline()
            if not line:
                raise Problem("the vectors could not be run")
            return Outcome(*line.rstrip("\n").split("\t"))

        @cache
        def check_unchanged(under: tuple[str, ...]) -> None:
            if (unchanged := run(None, under)).caught:
                raise Problem(f"the unchanged model does not pass: {unchanged}")

        def examine(subject: Edit | Path, under: tuple[str, ...] = ()) -> Outcome:
            check_unchanged(under)
            return run(subject, under)

        yield examine
