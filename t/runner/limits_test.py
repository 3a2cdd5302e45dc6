#!/usr/bin/python3
"""Deadlines and signals bind every target, and none leaves a process behind."""

import json
import os
import signal
from pathlib import Path

from fixtures import (PASSES, SERVE, assert_no_child_is_left, has_ended, start, statuses, vector,
                      wait_until)
from harness import PROGRAM, avs, cases_of, contains, equal, main, run_report

SLOW = [{"set": {"a0": "0x2000000", "a1": "0x4000000", "a2": "0x1000000"}},
        *[{"exec": "MCOPY [a0, a1, a2]"}] * 20000]
DAEMON = ("(setsid sh -c 'setsid sleep 600 & echo $! $$ >pids; exec sleep 600' "
          "</dev/null >/dev/null 2>&1 &); until [ -s pids ]; do sleep 0.01; done; ")


def test_the_deadline_binds_the_built_in_model():
    report = run_report("--timeout", 0.3, vector({"slow": SLOW, "quick": PASSES}), status=3)
    equal(statuses(report), ["error", "pass"])
    contains(cases_of(report)[0]["finding"]["message"], "timeout")


def test_a_signal_stops_the_built_in_model_within_a_case():
    run = start("run", "--timeout", 600, "--json", "report.json", "--journal", "journal",
                vector({"quick": PASSES, "slow": SLOW}))
    wait_until(lambda: os.path.exists("journal") and "quick" in Path("journal").read_text())
    run.terminate()
    equal(run.wait(), 3)
    equal(statuses(json.loads(Path("report.json").read_text())), ["pass", "not-run"])


def test_daemons_have_ended_when_a_run_has():
    avs("run", "--pipe", DAEMON + SERVE, vector({"c": PASSES}))
    assert all(map(has_ended, Path("pids").read_text().split()))


def test_daemons_end_with_each_image():
    alive = "for pid in $(cat pids); do kill -0 $pid && touch survived; done; rm -f pids; "
    avs("run", "--image", f"{alive}{DAEMON}{PROGRAM} sim {{elf}} --result {{result}}",
        vector({"c": [{"set": {"tpc": "0x1000"}}, {"exec": "addi a0, 1, ->a0"}]}))
    assert not os.path.exists("survived")
    assert_no_child_is_left()


def test_daemons_end_when_the_runner_and_its_group_are_killed():
    for kind, tail in ("--pipe", ""), ("--image", " # {elf} {result}"):
        Path("pids").unlink(missing_ok=True)
        run = start("run", kind, DAEMON + "sleep 600" + tail, vector({"c": PASSES}),
                    start_new_session=True)
        wait_until(lambda: os.path.exists("pids") and os.path.getsize("pids"))
        os.killpg(run.pid, signal.SIGKILL)
        run.wait()
        assert_no_child_is_left()


def test_a_target_starts_with_no_signal_blocked():
    avs("run", "--pipe", f"grep SigBlk /proc/self/status >blocked; {SERVE}", vector({"c": PASSES}))
    equal(int(Path("blocked").read_text().split()[1], 16), 0)


main(globals())
