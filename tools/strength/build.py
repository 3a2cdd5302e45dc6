"""Builds the model with one file changed. The tree and its build folder stay as they are."""

import os
import re
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MODEL = Path("model")
# These serve the machine and are no part of it: lockstep, checkpoints and the ELF loader.
SERVICES = ("compare/*", "checkpoint.*", "program.*")
# Even at -O0, gcc takes seconds over what it is forced to inline.
QUICKLY = ("-O0", "-g0", "-w", "-pipe", "-Dalways_inline=unused")


class Problem(Exception):
    """The tool cannot go on. The text is for its user."""


class DoesNotCompile(Problem):
    pass


@dataclass(frozen=True)
class Edit:
    """Text that takes the place of a span of one of the model's files."""

    file: str  # relative to MODEL
    start: int
    end: int
    text: str

    def applied(self) -> str:
        original = source(self.file)
        return original[:self.start] + self.text + original[self.end:]


@cache
def source(file: str) -> str:
    return (ROOT / MODEL / file).read_text(encoding="utf-8")


def model_files() -> list[str]:
    return sorted(str(path.relative_to(ROOT / MODEL)) for path in (ROOT / MODEL).rglob("*.[ch]"))


def measured_files() -> list[str]:
    return [file for file in model_files() if not any(fnmatch(file, glob) for glob in SERVICES)]


@cache
def included(file: str) -> frozenset[str]:
    """The file and each of the model's headers that it reaches."""
    direct = re.findall(rf'^#include "{MODEL}/(.+)"', source(file), re.M)
    return frozenset({file}).union(*map(included, direct))


def output_of(command: list[str], failure: type[Problem] = Problem) -> str:
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise failure(f"{shlex.join(command)}\n{done.stdout}{done.stderr}")
    return done.stdout


class Build:
    """A build folder. Its own commands compile and link the changed model."""

    def __init__(self, folder: str = "") -> None:
        self.folder = Path(folder or os.environ.get("PTO_AVS_BUILD", "build")).name
        flavour = self.folder.removeprefix("build-")
        self.ninja = ["ninja", "-f",
                      "build.ninja" if self.folder == "build" else f"ninja/{flavour}.ninja"]
        self.commands: dict[str, list[str]] = {}

    def make(self, target: str) -> Path:
        output_of([*self.ninja, f"{self.folder}/{target}"])
        return ROOT / self.folder / target

    def command(self, target: str) -> list[str]:
        if target not in self.commands:
            line = output_of([*self.ninja, "-t", "commands", "-s", f"{self.folder}/{target}"])
            words = output_of(["sh", "-c", f"printf '%s\\0' {line}"])  # expands CC and the like
            self.commands[target] = words.split("\0")[:-1]
        return self.commands[target]

    def compile(self, edit: Edit, overlay: Path) -> list[str]:
        """Compiles what the edit reaches. The overlay comes first on the include path."""
        changed = overlay / MODEL / edit.file
        changed.parent.mkdir(parents=True)
        changed.write_text(edit.applied(), encoding="utf-8")
        objects: list[str] = []
        for unit in sorted({edit.file, *measured_files()}):
            if unit.endswith(".c") and edit.file in included(unit):
                compiler, *flags = self.command(f"{MODEL / unit[:-2]}.o")
                objects.append(str(overlay / f"{len(objects)}.o"))
                output_of([compiler, f"-I{overlay}", *flags[:flags.index("-MD")],
                           *QUICKLY, "-o", objects[-1], "-c",
                           str(changed if unit == edit.file else MODEL / unit)], DoesNotCompile)
        return objects

    def link(self, edit: Edit | None, out: Path, flags: list[str]) -> None:
        """Links as pto-avs is linked. The new objects keep the archives' own from being taken."""
        command = self.command("pto-avs")
        at = command.index("-o")
        with tempfile.TemporaryDirectory() as overlay:
            objects = self.compile(edit, Path(overlay)) if edit else []
            output_of([*command[:at], *flags, "-o", str(out.resolve()), *objects,
                       *command[at + 2:]], DoesNotCompile)

    def plugin(self, edit: Edit | None, out: Path, plain_host: bool = False) -> None:
        host = ["-fPIC", "-I.", "tools/strength/plain_host.c"] if plain_host else []
        self.link(edit, out, ["-shared", "-Wl,-Bsymbolic,--strip-debug,-u,reference_adapter",
                              "-Wl,-u,on_platform",
                              "-Wl,--defsym=pto_adapter_entry=reference_adapter", *host])
