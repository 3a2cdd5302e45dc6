#!/usr/bin/python3
"""Targets that misbehave."""

import json
import os
import signal
from pathlib import Path

from fixtures import (PASSES, SERVE, assert_no_child_is_left, behaving, start, statuses, step,
                      unruly, vector, wait_until)
from harness import avs, cases_of, contains, equal, main, run_report

PIPE = ("--pipe", unruly())


def breaks(name, *flags):
    """The finding of a misbehaviour, which must cost its own case and no other."""
    report = run_report(*PIPE, *flags, behaving("ok", name, "ok"), status=3)
    equal(statuses(report), ["pass", "error", "pass"])
    return cases_of(report)[1]["finding"]


def test_a_crash():
    finding = breaks("crash")
    assert "signal 11" in finding["message"] or "status 139" in finding["message"]
    contains(finding["log"], "last words")


def test_an_early_exit():
    contains(breaks("exit")["message"], "exited with status 0")


def test_a_hang_ends_the_whole_process_group():
    contains(breaks("hang", "--timeout", 2)["message"], "timeout")
    assert_no_child_is_left()


def test_a_target_that_a_wrapper_moved_to_another_group_is_ended_too():
    run = start("run", "--pipe", f"timeout 600 {unruly()}; true", behaving("hang"))
    wait_until(lambda: os.path.exists("pids") and os.path.getsize("pids"))
    run.terminate()
    equal(run.wait(), 3)
    assert_no_child_is_left()


def test_an_exit_that_leaves_the_pipe_with_a_child():
    contains(breaks("orphan")["message"], "status 7")
    assert_no_child_is_left()


def test_a_closed_output():
    report = run_report("--pipe", "exec " + unruly(), behaving("close", "ok"), status=3)
    equal(statuses(report), ["error", "pass"])
    assert_no_child_is_left()


def test_an_endless_line():
    finding = breaks("endless")
    contains(finding["message"], "longer than the limit")
    assert len(finding["log"]) <= 4096


def test_a_wrong_sequence_number():
    contains(breaks("wrong_sequence")["message"], "sequence number")


def test_a_malformed_reply():
    contains(breaks("malformed")["log"], "fine 0")


def test_an_error_reply():
    contains(breaks("error")["message"], "bad \\x07day")


def test_log_text_is_kept_and_never_parsed():
    avs("run", *PIPE, "--log", "log", behaving("chatter", "ok"))
    for text in "1 trap 5", "@pto 0 trap 5", "no line ending before the marker":
        contains(Path("log").read_text(), text)


def test_crlf_replies():
    avs("run", "--pipe", unruly("--ending", "\r\n"), vector({"c": PASSES}))


def test_a_value_with_0x_is_a_number_or_an_error():
    path = vector({"c": [{"expect": {"a0": "12"}}]})
    report = run_report("--pipe", unruly("--answer", "ok 0xc"), path, status=3)
    contains(cases_of(report)[0]["finding"]["message"], "drop the 0x")
    avs("run", "--pipe", unruly("--answer", "ok 0xc", "--hello", "ok 0x1 isa=0.58.3"), path)


def test_neither_side_blocks_on_writing():
    many = {"mem64@0": ["0"] * 40000}
    avs("run", *PIPE, vector({"c": [step("flood"), {"set": many}, {"expect": many}]}))


def test_a_reply_that_is_never_flushed_is_named_as_that():
    report = run_report("--pipe", unruly("--never-flush"), "--startup-timeout", 1,
                        behaving("ok", "ok"), status=3)
    equal(statuses(report), ["error", "not-run"])
    contains(cases_of(report)[0]["finding"]["message"], "flush")


def test_the_deadline_is_for_each_case_and_not_for_start_up():
    avs("run", "--pipe", "sleep 2.5; " + unruly(), "--timeout", 2, behaving(*["slow"] * 8))


def test_blame_in_a_batch_falls_on_the_case_that_crashed():
    names = ["ok"] * 300 + ["crash"] + ["ok"] * 99
    equal(statuses(run_report(*PIPE, behaving(*names), status=3)),
          ["error" if name == "crash" else "pass" for name in names])


def test_a_crash_that_does_not_repeat_is_still_an_error():
    report = run_report(*PIPE, behaving(*["ok"] * 300, "crash_once", *["ok"] * 99), status=3)
    equal((report["summary"]["error"], report["summary"]["pass"]), (1, 399))


def test_a_slow_restart_does_not_excuse_a_hang_that_does_not_repeat():
    report = run_report("--pipe", "test -e hung && sleep 1.1; " + unruly(), "--timeout", 2,
                        behaving(*["ok"] * 32, "hang_once", "ok"), status=3)
    equal(statuses(report).count("error"), 1)


def test_a_target_that_ends_in_failure_gives_no_pass():
    path = vector({"c": PASSES})
    equal(avs("run", *PIPE, path).stderr, "")
    for ending, words in (("; echo FATAL >&2; exit 9", ["status 9 after its last", "FATAL"]),
                          ("; echo FATAL; kill -ABRT $$", ["signal 6", "FATAL"]),
                          (" | sed -u 's/^@pto 5 ok 0/@pto 5 error 0 leak/'", ["error: leak"])):
        for jobs in 1, 2:
            done = avs("run", "--pipe", unruly() + ending, "-j", jobs, path, status=3)
            for part in words:
                contains(done.stdout + done.stderr, part)


def test_an_ending_that_is_not_seen_gives_no_pass():
    path = vector({"c": PASSES})
    done = avs("run", "--pipe", unruly() + "; sleep 600", "--startup-timeout", 3, path, status=3)
    contains(done.stdout, "had not exited 3 s after quit")
    done = avs("run", "--pipe", unruly() + "; sleep 1.5; exit 9", "--timeout", 1, path, status=3)
    contains(done.stdout, "status 9")
    runner = start("run", "--pipe", unruly() + "; : >quit; sleep 600", path)
    wait_until(Path("quit").exists)
    runner.terminate()
    equal(runner.wait(), 3)


def test_restarts_are_bounded():
    equal(statuses(run_report(*PIPE, "--restarts", 2, behaving(*["exit"] * 4, "ok"), status=3)),
          ["error"] * 3 + ["not-run"] * 2)


def test_a_target_that_does_not_start_passes_nothing():
    for command in "true", "no-such-simulator", "cat":
        report = run_report("--pipe", command, "--startup-timeout", 1, behaving("ok", "ok"),
                            status=3)
        equal(statuses(report), ["error", "not-run"])


def test_a_greeting_that_does_not_fit_is_refused():
    for hello, cause in (("ok 1 name=a isa=0.59.0", "isa=0.59.0"), ("ok 1 name=a", "isa="),
                         ("ok 1 xisa=0.58.3", "isa="), ("ok 2 isa=0.58.3", "protocol 2"),
                         ("error 0 no licence", "no licence")):
        done = avs("run", "--pipe", unruly("--hello", hello), behaving("ok"), status=2)
        contains(done.stderr, cause)
        equal(done.stdout, "")


def test_a_target_that_wants_batches_gets_a_flush():
    hello = "ok 1 isa=0.58.3 batch=2"
    avs("run", "--pipe", unruly("--hello", hello, "--record", "requests"), behaving(*["ok"] * 3))
    equal([line.split()[1] for line in Path("requests").read_text().splitlines()],
          "hello reset step reset step flush reset step flush quit".split())


def test_jobs_give_the_same_order():
    path = behaving(*["ok", "trap", "unsupported"] * 40, "exit", "ok")
    one = avs("run", *PIPE, path, status=1).stdout
    equal(avs("run", *PIPE, "-j3", path, status=1).stdout, one)


def test_an_interrupt_leaves_no_child_and_a_valid_report():
    for number in signal.SIGINT, signal.SIGTERM:
        Path("pids").unlink(missing_ok=True)
        run = start("run", *PIPE, "--json", "report.json", behaving("ok", "hang", "ok"))
        wait_until(lambda: os.path.exists("pids") and os.path.getsize("pids"))
        run.send_signal(number)
        equal(run.wait(), 3)
        equal(statuses(json.loads(Path("report.json").read_text())), ["pass", "not-run", "not-run"])
        assert_no_child_is_left()


def test_a_killed_run_leaves_no_old_report():
    Path("report.json").write_text("an old pass")
    run = start("run", "--pipe", "exec " + unruly(), "--json", "report.json", behaving("wait"))
    wait_until(lambda: os.path.exists("waiting") and os.path.getsize("waiting"))
    run.kill()
    run.wait()
    assert not os.path.exists("report.json")
    assert_no_child_is_left("waiting")


def test_serve_speaks_the_protocol():
    done = avs("serve", stdin="1 hello pto-avs 0 1\n2 reset - 0 0\r\n\n3 set gpr 2 2A\n"
               "4 get gpr 2 0\n5 step - 4 1023\n6 get nothing 0 0\n7 step - 3 0\n8 jump - 0 0\n"
               "9 get gpr\na quit - 0 0\nb reset - 0 0\n")
    equal([line.split()[:4] for line in done.stdout.splitlines()], [
        ["@pto", *reply.split()] for reply in (
            "1 ok 1", "2 ok 0", "3 ok 0", "4 ok 2a", "5 trap 5", "6 unsupported 0", "7 error 0",
            "8 error 0", "9 error 0", "a ok 0")])
    contains(done.stdout, "isa=0.58.3")
    avs("run", "--pipe", SERVE, vector({"c": PASSES}))


main(globals())
