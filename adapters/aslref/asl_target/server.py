"""Gathers requests into batches of cases, and answers them in order."""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from typing import TextIO

from .cache import Cache
from .interpreter import replies_of, run_plans
from .program import plan_case
from .protocol import OK, Case, Request, parse_request
from .sources import Sources, release


@dataclass
class Gathered:
    """A case as it arrives. One that goes on after a flush is run again from its reset."""
    requests: list[Request] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)  # the SEQ of each request not yet answered


@dataclass
class Server:
    sources: Sources
    cache: Cache | None
    timeout: float
    batch_size: int
    output: TextIO

    def replies(self, cases: list[Case]) -> Generator[list[str], None, None]:
        plans = [plan_case(case, self.sources) for case in cases]
        cached = [self.cache.get(plan) if self.cache else None for plan in plans]
        new = [plan for plan, kept in zip(plans, cached) if not kept]
        with closing(run_plans(new, self.sources, self.timeout)) as outcomes:
            for plan, kept in zip(plans, cached):
                outcome = kept or next(outcomes)
                replies = replies_of(plan, outcome)
                if self.cache and not kept and outcome.repeatable:
                    self.cache.put(plan, outcome)
                yield replies

    def send(self, sequences: Iterable[str], replies: Iterable[str]) -> None:
        self.output.write("".join(f"@pto {sequence} {reply}\n"
                                  for sequence, reply in zip(sequences, replies, strict=True)))
        self.output.flush()

    def answer(self, batch: list[Gathered]) -> None:
        batch = [gathered for gathered in batch if gathered.waiting]
        with closing(self.replies([tuple(gathered.requests) for gathered in batch])) as answers:
            for gathered, replies in zip(batch, answers):
                # The reset is answered only now, so that a case's deadline is its own.
                self.send(gathered.waiting, [OK, *replies][-len(gathered.waiting):])
                gathered.waiting.clear()

    def serve(self, lines: Iterable[str]) -> None:
        hello = f"ok 1 name=aslref isa={release()} batch={self.batch_size}"
        batch = [Gathered()]
        for number, line in enumerate(lines, 1):
            sequence, request = parse_request(line, number)
            if request.verb in ("hello", "flush", "quit"):
                self.answer(batch)
                del batch[:-1]
                self.send([sequence], [hello if request.verb == "hello" else OK])
                if request.verb == "quit":
                    return
            elif request.verb == "reset":
                if not batch[-1].waiting:
                    batch.pop()
                if len(batch) == self.batch_size:
                    self.answer(batch)
                    batch.clear()
                batch.append(Gathered(waiting=[sequence]))
            else:
                batch[-1].requests.append(request)
                batch[-1].waiting.append(sequence)
        self.answer(batch)
