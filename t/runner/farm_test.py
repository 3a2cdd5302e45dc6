#!/usr/bin/python3
"""Shards, merging and the journal."""

import json
import os
import resource
import subprocess
from pathlib import Path

from fixtures import (FAILS, PASSES, SERVE, start, statuses, step, unruly, vector, wait_until)
from harness import PROGRAM, ROOT, avs, cases_of, contains, equal, main, run_report
from schemas import validate

NOP = {"exec": "ADDI zero, 0, ->a0"}


def uneven_suite():
    vector({f"long {count}": [NOP] * count for count in (40, 30, 21, 19, 10)}, "d/a.json")
    vector({**{f"short {number}": [NOP] for number in range(60)}, "bad": FAILS}, "d/b.json")
    return "d"


def shard(index, count, *flags, path="d"):
    avs("run", "--shard", f"{index}/{count}", "--json", f"{index}.json", *flags, path, status=None)
    return f"{index}.json"


def merge_refuses(cause, *reports):
    contains(avs("merge", "--json", "merged.json", *reports, status=2).stderr, cause)
    assert not os.path.exists("merged.json")


def test_shards_are_balanced_by_steps():
    lists = [avs("list", "--cases", "--shard", f"{index}/3", uneven_suite()).stdout
             for index in (1, 2, 3)]
    loads = [sum(1 + int(line.split("\t")[2]) for line in text.splitlines()) for text in lists]
    equal(sum(loads), 125 + 120 + 1)
    assert max(loads) - min(loads) <= 2, loads


def test_merged_shards_are_the_whole_run():
    whole = run_report(uneven_suite(), status=1)
    tap = avs("merge", "--json", "merged.json", *(shard(index, 3) for index in (3, 1, 2)), status=1)
    merged = json.loads(Path("merged.json").read_text())
    validate(merged, "report")
    for member in "vectors", "summary", "run":
        equal(merged[member], whole[member])
    equal(tap.stdout, avs("run", "d", status=1).stdout)


def test_merge_refuses_what_is_not_one_run():
    uneven_suite()
    merge_refuses("shard 2 of 2 is missing", shard(1, 2))
    merge_refuses("repeated", "1.json", "1.json", shard(2, 2))
    merge_refuses("another target", "1.json", shard(2, 2, "--pipe", SERVE))
    merge_refuses("another number of shards", "1.json", shard(2, 3))
    merge_refuses("another selection", "1.json", shard(2, 2, "--id", "T-a"))
    merge_refuses("DUT files", "1.json", shard(2, 2, "--dut", "1.json"))
    Path("d/a.json").write_text(Path("d/a.json").read_text() + "\n")
    merge_refuses("another suite", "1.json", shard(2, 2))
    run_report("d", status=1)
    merge_refuses("--shard", "report.json")
    Path("cut.json").write_text(Path("1.json").read_text()[:-20])
    merge_refuses("cut.json:", "cut.json")
    Path("lie.json").write_text(Path(shard(1, 1)).read_text().replace('": "fail"', '": "pass"'))
    merge_refuses("summary does not agree", "lie.json")


def test_more_shards_than_cases():
    path = vector({"a": PASSES, "b": PASSES})
    contains(avs("run", "--shard", "3/3", path, status=2).stderr, "empty")
    avs("merge", "--json", "merged.json", shard(1, 3, path=path), shard(2, 3, path=path))


def numbered(count, **special):
    """Cases that show their number in the requests."""
    return vector({str(number): [{"set": {"a0": hex(number)}},
                                 step(special.get(f"n{number}", "ok"))]
                   for number in range(count)})


def numbers_run():
    return [int(line.split()[4], 16) for line in Path("requests").read_text().splitlines()
            if " set " in line]


JOURNALED = ("--pipe", "exec " + unruly("--record", "requests"), "--dut", __file__,
             "--journal", "journal")


def test_a_killed_run_resumes_with_only_the_case_in_flight():
    path = numbered(200, n3="trap", n150="wait")
    run = start("run", *JOURNALED, path)
    wait_until(lambda: os.path.exists("waiting"))
    contains(avs("run", *JOURNALED, path, status=2).stderr, "another run")
    run.kill()
    run.wait()
    Path("go").touch()
    resumed = run_report(*JOURNALED, path, status=1)
    equal(numbers_run(), [*range(151), *range(150, 200)])
    equal(resumed["vectors"], run_report(*JOURNALED[:2], path, status=1)["vectors"])


def test_a_case_whose_target_died_is_run_again_on_resuming():
    path = numbered(3, n1="crash_once")
    equal(statuses(run_report(*JOURNALED, path, status=3)), ["pass", "error", "pass"])
    equal(statuses(run_report(*JOURNALED, path)), ["pass"] * 3)
    equal(numbers_run(), [0, 1, 2, 1])


def test_a_full_disk_stops_the_run_and_loses_nothing():
    path = vector({str(number): PASSES for number in range(100)})
    stopped = subprocess.run(
        [PROGRAM, "run", "--journal", "journal", path], capture_output=True, text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000)))
    equal(stopped.returncode, 3)
    contains(stopped.stderr, "cannot write the journal")
    assert not Path("journal").read_text().endswith("\n")
    kept = Path("journal").read_text().count("\n") - 1
    assert 0 < kept < 100
    done = avs("run", "--journal", "journal", "--traffic", path, status=None)
    equal(done.stderr.count("--- "), 100 - kept)
    equal(done.stdout, avs("run", path, status=None).stdout)


def test_a_journal_serves_one_run_only():
    path = numbered(3)
    avs("run", *JOURNALED, path)
    kept = Path("journal").read_text()
    contains(avs("run", "--journal", "journal", path, status=2).stderr, "another target")
    contains(avs("run", *JOURNALED, "--shard", "1/2", path, status=2).stderr, "another shard")
    contains(avs("run", *JOURNALED, numbered(4), status=2).stderr, "another suite")
    equal(Path("journal").read_text(), kept)
    for text in "my notes\n", "my notes":
        Path("journal").write_text(text)
        contains(avs("run", *JOURNALED, path, status=2).stderr, "not a journal")
        equal(Path("journal").read_text(), text)


def test_a_damaged_record_is_no_pass():
    path = numbered(3)
    avs("run", *JOURNALED, path)
    Path("journal").write_text(Path("journal").read_text().replace('"0 0 0"', '"0 0"', 1))
    report = run_report(*JOURNALED, path, status=3)
    equal(statuses(report), ["error", "pass", "pass"])
    contains(cases_of(report)[0]["finding"]["message"], "does not fit")


def test_a_journal_resumes_for_a_command_that_is_not_utf8():
    run = "run", "--pipe", unruly() + " # \udce9", *JOURNALED[2:], vector({"c": PASSES})
    avs(*run)
    equal(avs(*run, "--traffic").stderr, "")


def test_a_journal_resumes_only_for_a_build_that_it_can_recognise():
    path = vector({"c": PASSES})
    nameless = "run", "--pipe", SERVE, "--journal", "nameless", path
    contains(avs(*nameless).stderr, "cannot be resumed")
    kept = Path("nameless").read_text()
    contains(avs(*nameless, status=2).stderr, "add --dut FILE")
    equal(Path("nameless").read_text(), kept)
    subprocess.run(["cc", "-shared", "-fPIC", "-I", ROOT / "adapters", "-o", "core.so",
                    ROOT / "adapters/examples/minimal_plugin.c"], check=True)
    plugged = "run", "--plugin", "./core.so", "--journal", "journal", "--traffic", path
    contains(avs(*plugged).stderr, "--- T-v")
    equal(avs(*plugged).stderr, "")
    Path("core.so").write_bytes(Path("core.so").read_bytes() + b"rebuilt")
    contains(avs(*plugged, status=2).stderr, "another build of the plug-in")


def test_a_build_that_changes_during_the_run_gives_no_pass():
    path = vector({"c": PASSES})
    for command in f"echo new >core; {SERVE}", f"{SERVE}; echo new >core":
        Path("core").write_text("old")
        report = run_report("--pipe", command, "--dut", "core", "--journal", "journal", path,
                            status=3)
        contains(report["fault"]["message"], "core changed during the run")
        equal(Path("journal").read_text(), "")


def test_a_target_that_ends_in_failure_leaves_no_pass_to_resume_merge_or_certify():
    path = vector({"a": PASSES, "b": PASSES})
    target = "--pipe", f"{SERVE}; if rm fatal; then echo '3 <assertions> failed' >&2; exit 1; fi"
    journaled = *target, *JOURNALED[2:], "--traffic"
    Path("fatal").touch()
    avs("run", *journaled, path, status=3)
    equal(avs("run", *journaled, path).stderr.count("--- "), 2)
    shard(1, 2, *target, path=path)
    Path("fatal").touch()
    shard(2, 2, *target, path=path)
    merged = avs("merge", "--json", "m.json", "--junit", "m.xml", "--html", "m.html", "1.json",
                 "2.json", status=3)
    validate(json.loads(Path("m.json").read_text()), "report")
    for text in merged.stdout, *(Path("m." + kind).read_text() for kind in ("json", "xml", "html")):
        contains(text, "in shard 2, the target exited with status 1")
        contains(text, "assertions")
    avs("diff", "m.json", "m.json", status=3)
    avs("certify", "--suite", path, "--from", "m.json", "--out", "cert", status=3)
    equal(os.listdir("cert"), [])
    equal(statuses(run_report("--rerun-failed", "m.json", path)), ["pass", "pass"])


def test_reports_past_the_limits_are_refused_unread():
    for name, size in ("huge", 2**31 + 1), ("half", 2**30 + 1):
        with open(name, "wb") as sparse:
            sparse.truncate(size)
    contains(avs("diff", "huge", "huge", status=2).stderr, "limit of 2 GiB")
    contains(avs("diff", "/dev/zero", "huge", status=2).stderr, "/dev/zero:1:")
    merge_refuses("limit of 2 GiB", "half", "half")
    merge_refuses("at most 10000", *["half"] * 10001)


main(globals())
