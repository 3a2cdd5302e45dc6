#!/usr/bin/python3
"""export and replay."""

import json
import subprocess
from pathlib import Path

from fixtures import FAILS, PASSES, statuses, vector
from harness import PROGRAM, avs, contains, equal, main

CASES = {"a": PASSES, "b": PASSES, "c": [{"set": {"a0": "0x10"}}, {"expect": {"a0": "0x10"}}]}


def answered(cases=CASES):
    avs("export", "--out", "requests", vector(cases))
    return avs("serve", stdin=Path("requests").read_text()).stdout


def replay(replies, status):
    Path("replies").write_text(replies)
    return avs("replay", "--requests", "requests", "--replies", "replies", "--json", "report.json",
               "v.json", status=status)


def replayed(replies, status):
    replay(replies, status)
    return statuses(json.loads(Path("report.json").read_text()))


def test_replies_are_judged():
    equal(replayed(answered({"a": PASSES, "b": FAILS}), 1), ["pass", "fail"])


def test_log_lines_and_crlf():
    replay("banner\n" + answered().replace("\n", "\r\nlog\r\n") + "done", 0)


def test_replies_that_are_cut_short_never_pass():
    replies = answered()
    for length in range(0, len(replies) - 1, 7):
        assert replay(replies[:length], None).returncode in (2, 3), length
    replay(replies[:-2], 3)
    replay(replies[:-1], 0)


def test_the_replies_to_another_export_never_pass():
    earlier = answered()
    lines = answered().splitlines(True)
    contains(replay(earlier, 2).stderr, "another export")
    equal(replayed(lines[0] + earlier, 3), ["error"] * 3)
    replay("".join(lines) + earlier, 3)


def test_one_lost_or_repeated_reply_costs_one_case():
    lines = answered().splitlines(True)
    equal(replayed("".join(lines[:5] + lines[6:]), 3), ["pass", "error", "pass"])
    equal(replayed("".join(lines[:6] + lines[5:]), 3), ["pass", "error", "pass"])


def test_limits_are_met_quickly():
    first, *rest = answered().splitlines(True)
    endless = "x" * (2 << 20)
    contains(replay(endless, 2).stderr, "longer than the limit")
    contains(replay(first + endless + "\n" + "".join(rest), 3).stdout, "longer than the limit")
    flags = "replay", "--requests", "requests", "v.json", "--replies"
    contains(avs(*flags, "/dev/zero", status=2).stderr, "longer than the limit")
    with subprocess.Popen(["yes", "log " * 100], stdout=subprocess.PIPE) as flood:
        done = subprocess.run([PROGRAM, *flags, "/dev/stdin"], stdin=flood.stdout, text=True,
                              capture_output=True, timeout=60)
    equal(done.returncode, 2)
    contains(done.stderr, "256 MiB")


def test_a_value_with_0x_is_a_number_or_an_error():
    first, *rest = answered().splitlines(True)
    rest = "".join(rest).replace("ok 10", "ok 0x10")
    equal(replayed(first + rest, 3), ["pass", "pass", "error"])
    replay(first.replace("ok 1", "ok 0x1") + rest, 0)


def test_an_error_at_quit_gives_no_pass():
    replay(answered().removesuffix("ok 0\n") + "error 0 3 assertions failed\n", 3)


def test_other_cases_than_were_exported_are_refused():
    replies = answered()
    vector({"a": PASSES})
    contains(replay(replies, 2).stderr, "not the export of these cases")


main(globals())
