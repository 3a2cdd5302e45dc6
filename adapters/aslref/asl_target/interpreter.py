"""Runs ASLRef on cases, and starts it again after one that stops it."""

import os
import re
import resource
import select
import subprocess
import tempfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from . import HARNESS, TargetError
from .program import Plan, program_text
from .protocol import error, unsupported
from .sources import Sources

# A larger minor heap: ASLRef copies a list of 32,768 elements for each element that it writes.
OCAML_TUNING = "s=4M,o=200"

# ASLRef quotes the source of a failed check. These are checks on the size of the ASL model.
MODEL_BOUND = re.compile(r"PTO_MODEL_|ModelTileElementIndex|\.\.1638[34]\}")


class Outcome(NamedTuple):
    answers: list[str]  # the lines that harness/driver.asl printed for a case
    rest: str  # the reply to each request past the last answer
    repeatable: bool  # false if the machine had a say: a timeout, a signal or a lack of memory


def reply_of(answer: str) -> str:
    """Translates a line that harness/driver.asl printed."""
    kind, _, rest = answer.partition(" ")
    if kind in ("ok", "trap") and rest.isdecimal():
        return f"{kind} {int(rest):x}"
    if kind == "unknown":
        return "ok " + "x" * 16
    if kind in ("unsupported", "stop"):
        return unsupported(rest)
    raise TargetError(f"ASLRef printed {answer[:80]!r}, which is not an answer")


def replies_of(plan: Plan, outcome: Outcome) -> list[str]:
    answers, rest, _ = outcome
    if answers and answers[-1].startswith("stop "):
        rest = reply_of(answers[-1])
    return [reply if isinstance(reply, str) else
            reply_of(answers[reply]) if reply < len(answers) else rest for reply in plan.replies]


def lift_stack_limit() -> None:
    _, hard = resource.getrlimit(resource.RLIMIT_STACK)
    resource.setrlimit(resource.RLIMIT_STACK, (hard, hard))


@contextmanager
def unnamed_file(text: str) -> Iterator[int]:
    """Its descriptor. Without a name, it is not left behind if the runner kills the adapter."""
    with tempfile.TemporaryFile() as file:
        file.write(text.encode())
        file.flush()
        yield file.fileno()


class Process:
    """One run of ASLRef."""

    def __init__(self, sources: Sources, program: str, timeout: float) -> None:
        self.timeout = timeout
        self.timed_out = False
        self.log = tempfile.TemporaryFile()
        with unnamed_file(program) as main, unnamed_file(sources.tables) as tables:
            patches = [word for path in [*HARNESS, f"/dev/fd/{tables}"]
                       for word in ("--patch", str(path))]
            self.child = subprocess.Popen(
                [sources.aslref, "--no-type-check", sources.specification, *patches,
                 f"/dev/fd/{main}"],
                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=self.log,
                pass_fds=[main, tables], preexec_fn=lift_stack_limit,
                env={"OCAMLRUNPARAM": OCAML_TUNING, **os.environ})

    def lines(self) -> Iterator[str]:
        """Whole lines, until the output ends or stalls."""
        assert self.child.stdout
        unfinished = b""
        while select.select([self.child.stdout], [], [], self.timeout)[0]:
            data = os.read(self.child.stdout.fileno(), 1 << 16)
            if not data:
                return
            *whole, unfinished = (unfinished + data).split(b"\n")
            yield from (line.decode(errors="replace") for line in whole)
        self.timed_out = True

    def failure(self) -> tuple[str, bool]:
        """Why the output ended, and whether that was a failed check in the ASL."""
        if self.timed_out:
            return f"ASLRef gave no answer in {self.timeout:g} s", False
        status = self.child.wait()
        self.log.seek(0)
        log = " ".join(self.log.read().decode(errors="replace").replace("^", "").split())
        in_asl = status == 1 and re.search(r"\bASL [\w ]*[Ee]rror", log) is not None
        ending = f"signal {-status}" if status < 0 else f"status {status}"
        return log[-600:] if in_asl else f"ASLRef ended with {ending}: {log[-600:]}", in_asl

    def close(self) -> None:
        assert self.child.stdout
        self.child.kill()
        self.child.wait()
        self.child.stdout.close()
        self.log.close()


def run_until_failure(cases: int, process: Process) -> Iterator[Outcome]:
    lines = process.lines()
    first = next(lines, None)
    if first != "ready":
        cause = process.failure()[0] if first is None else f"it printed {first[:80]!r}"
        raise TargetError(f"ASLRef did not start: {cause}")
    for _ in range(cases):
        answers: list[str] = []
        for line in lines:
            if line == "end":
                yield Outcome(answers, error("ASLRef left this unanswered"), True)
                break
            answers.append(line)
        else:
            message, in_asl = process.failure()
            bound = in_asl and MODEL_BOUND.search(message)
            rest = unsupported(f"a bound of the ASL model: {message}") if bound else error(message)
            yield Outcome(answers, rest, in_asl)
            return


def run_plans(plans: Sequence[Plan], sources: Sources,
              timeout: float) -> Generator[Outcome, None, None]:
    """One outcome for each plan, in order, as soon as it is known."""
    done = 0
    while done < len(plans):
        process = Process(sources, program_text(plans[done:], sources), timeout)
        try:
            for outcome in run_until_failure(len(plans) - done, process):
                done += 1
                yield outcome
        finally:
            process.close()
