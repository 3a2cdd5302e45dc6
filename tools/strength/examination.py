"""Runs vectors on changed models, through core state only. examiner.c does the running."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol

from strength.build import ROOT, Build, Edit, Problem, output_of

PLAIN_HOST = "plain-host"  # among readings, a host with no vector unit
OTHERS = "others"  # among readings, every allowed one that is not a default
# All that a profile can say of the model, but for its readings.
PLATFORM = {"format": 1, "name": "model", "revision": 1, "isa": "0.58.3", "ram_size": 64 << 20,
            "unmapped": 64 << 20, "platform": ["zero-is-ram", "no-wrap", "v0-trap-context",
                                               "tile-file-256k", "running-timer",
                                               "correct-rounding", "tile-type-codes"]}
Under = tuple[str, ...] | None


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
    def __call__(self, subject: Edit | Path, under: Under = None) -> Outcome:
        """Tries an edit or a plug-in as a core with no profile. With `under`, an edit is a core
        that declares its platform and its readings: those, and the defaults of the other errata."""


def write_profile(path: Path, runner: Path, under: tuple[str, ...]) -> None:
    listing = output_of([str(runner), "list", "--readings"])
    rows = [line.split("\t") for line in listing.splitlines()]
    if unknown := set(under) - {PLAIN_HOST, OTHERS, *(row[0] for row in rows)}:
        raise Problem(f"no reading is called {min(unknown)}")
    chosen = {erratum: name for name, erratum, marks, _ in rows if "default" in marks}
    chosen |= {erratum: name for name, erratum, marks, _ in rows
               if name in under or OTHERS in under and marks in ("allowed", "allowed,asl")}
    path.write_text(json.dumps({**PLATFORM, "readings": list(chosen.values())}), encoding="utf-8")


@contextmanager
def examination(build: Build, paths: list[Path], disputed: bool = False) -> Iterator[Examine]:
    """The default is the bundled suite."""
    runner, program = build.make("pto-avs"), build.make("tools/examiner")
    with tempfile.TemporaryDirectory() as folder, ExitStack() as examiners:
        @lru_cache(maxsize=1)
        def plugin_of(edit: Edit | None, plain_host: bool) -> Path:
            build.plugin(edit, Path(folder, "model.so"), plain_host)
            return Path(folder, "model.so")

        def ask(examiner: "subprocess.Popen[str]", plugin: Path) -> Outcome:
            assert examiner.stdin and examiner.stdout
            with suppress(BrokenPipeError):
                os.write(examiner.stdin.fileno(), os.fsencode(f"{plugin}\n"))
            line = examiner.stdout.readline()
            if not line:
                raise Problem("the vectors could not be run")
            return Outcome(*line.rstrip("\n").split("\t"))

        @cache
        def examiner_for(under: Under) -> "subprocess.Popen[str]":
            profile = Path(folder, "profile.json")
            write_profile(profile, runner, under or ())
            examiner = examiners.enter_context(subprocess.Popen(
                [program, *["--disputed"] * disputed, "" if under is None else profile,
                 *(paths or [ROOT / "vectors"])],
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"))
            if (unchanged := ask(examiner, plugin_of(None, PLAIN_HOST in (under or ())))).caught:
                raise Problem(f"the unchanged model does not pass: {unchanged}")
            return examiner

        def examine(subject: Edit | Path, under: Under = None) -> Outcome:
            return ask(examiner_for(under), subject if isinstance(subject, Path)
                       else plugin_of(subject, PLAIN_HOST in (under or ())))

        yield examine
