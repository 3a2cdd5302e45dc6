#!/usr/bin/python3
"""What must hold for any tile block, checked on seeded random ones."""

import shlex
import sys
from functools import cache
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lib"))
from blocks import OPERATIONS, SHARED_FORMS  # noqa: E402
from harness import PROGRAM, equal, main  # noqa: E402
from pipe import exchange, with_reads  # noqa: E402
from random_blocks import random_blocks  # noqa: E402

MODEL = shlex.join([str(PROGRAM), "serve"])


@cache
def outcomes():
    """For each block: its steps' statuses, and the same reads before its commit and after."""
    cases = with_reads(MODEL, random_blocks(seed=1, rounds=12))
    programs = []
    for block, reads in cases:
        *header, stop = block.steps()
        programs.append([*block.setup(), *header, *reads, stop, *reads])
    results = []
    for (block, reads), program, replies in zip(cases, programs, exchange(MODEL, programs)):
        statuses = [reply[0] for request, reply in zip(program, replies) if request[0] == "step"]
        count = len(reads)
        results.append((block, statuses, replies[-2 * count - 1:-count - 1], replies[-count:]))
    return results


def test_every_step_commits_or_traps():
    equal({status for _, statuses, _, _ in outcomes() for status in statuses}, {"ok", "trap"})


def test_a_trapping_commit_changes_nothing():
    trapped = [outcome for outcome in outcomes() if outcome[1][-1] == "trap"]
    assert len(trapped) > 400
    for block, _, before, after in trapped:
        assert before == after, block


def test_every_operation_can_have_an_effect():
    effective = {block.name for block, statuses, before, after in outcomes()
                 if set(statuses) == {"ok"} and before != after}
    equal({*OPERATIONS, *SHARED_FORMS} - effective, {"TIMG2COL", "TPREFETCH"})


main(globals())
