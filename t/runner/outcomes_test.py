#!/usr/bin/python3
"""Cases with an outcome for each reading. The steps are made up, so the side taken is known."""

import json
from pathlib import Path

from fixtures import FAILS, PASSES, SERVE, statuses, step, unruly, vector
from harness import avs, cases_of, contains, equal, main, run_report
from schemas import validate

ONE, OTHER = "late-datr-accepted", "late-datr-refused"
RULED, FORBIDDEN = "frames-use-r1", "frames-use-r2"
OPEN = None


def outcome(readings, steps):
    return {"readings": readings.split(), "steps": steps,
            **({"unspecified": "nothing is fixed"} if steps is OPEN else {})}


def case(outcomes, **rest):
    return {"outcomes": [outcome(*pair) for pair in outcomes.items()], **rest}


def saved(cases, **head):
    return vector(cases, **{"format": 2, "isa": "0.58.3", **head})


def judged(outcomes, *flags, status, **rest):
    return cases_of(run_report(*flags, saved({"c": case(outcomes, **rest)}), status=status))[0]


def profile(*readings):
    Path("p.json").write_text(json.dumps(
        {"format": 1, "name": "n", "revision": "r", "isa": "0.58.3", "readings": readings}))
    return "--profile", "p.json"


def refused(cases, cause, **head):
    contains(avs("run", saved(cases, **head), status=2).stderr, cause)


def test_a_core_passes_by_either_outcome_and_fails_by_none():
    for flags in (), ("--pipe", SERVE), ("--pipe", unruly("--hello", "ok 1 isa=0.58.3 batch=1")):
        equal(judged({ONE: PASSES, OTHER: FAILS}, *flags, status=0)["status"], "pass")
        equal(judged({ONE: FAILS, OTHER: PASSES}, *flags, status=0)["status"], "pass")
        message = judged({ONE: FAILS, OTHER: FAILS}, *flags, status=1)["finding"]["message"]
        for part in "no outcome matches", ONE, OTHER, "expected 0x2, observed 0x1":
            contains(message, part)


def test_each_outcome_starts_from_reset_with_the_shared_steps():
    check = [{"expect": {"a0": "0", "a1": "5"}}]
    judged({ONE: FAILS, OTHER: check}, steps=[{"set": {"a1": "5"}}], status=0)
    judged({ONE: PASSES, OTHER: PASSES}, steps=FAILS, status=1)


def test_a_batch_holds_no_more_resets_than_the_target_asked_for():
    target = unruly("--hello", "ok 1 isa=0.58.3 batch=1", "--record", "requests")
    judged({ONE: [step("ok")], OTHER: [step("trap")]}, "--pipe", target, status=0)
    equal([line.split()[1] for line in Path("requests").read_text().splitlines()],
          "hello reset step flush reset step flush quit".split())


def test_a_forbidden_outcome_fails_and_names_the_ruling():
    message = judged({RULED: FAILS, FORBIDDEN: PASSES}, status=1)["finding"]["message"]
    contains(message, f"{FORBIDDEN}, which erratum 13 rules out")
    judged({RULED: PASSES, FORBIDDEN: FAILS}, status=0)


def test_a_declared_reading_leaves_one_outcome():
    judged({ONE: PASSES, OTHER: FAILS}, *profile(ONE), status=0)
    judged({ONE: PASSES, OTHER: FAILS}, *profile(OTHER), status=1)
    judged({ONE: FAILS, OTHER: OPEN}, *profile(ONE), status=1)
    path = saved({"open": case({ONE: FAILS, OTHER: OPEN}), "plain": PASSES})
    equal(statuses(run_report(*profile(OTHER), path)), ["pass"])


def test_an_unspecified_outcome_excuses_only_what_is_not_shared():
    path = saved({"open": case({ONE: FAILS, OTHER: OPEN}), "plain": PASSES})
    equal(statuses(run_report(path)), ["disputed", "pass"])
    judged({ONE: PASSES, OTHER: OPEN}, steps=FAILS, status=1)


def test_a_reading_that_is_a_limit_excuses_a_trap_and_no_wrong_value():
    for roomy, limit in (("full-hand-frees-oldest", "full-hand-traps"),
                         ("tile-file-holds-all", "tile-file-is-bounded")):
        equal(judged({roomy: FAILS, limit: OPEN}, status=1)["status"], "fail")
        traps = [{"exec": "BSTOP"}, *PASSES]
        equal(judged({roomy: traps, limit: OPEN}, status=3)["status"], "disputed")
        for steps in ([{"exec": "XB 0, 0"}, *PASSES],
                      [{"exec": "addi a0, 1, ->a0", "fault": "tile-legality"}],
                      [{"exec": "BSTART.SYS FALL"}, {"exec": "ssrset zero, 0x20"}, *FAILS]):
            equal(judged({roomy: steps, limit: OPEN}, status=1)["status"], "fail")


def test_a_limit_is_no_side_of_a_case_that_only_another_reading_explains():
    wrong = {f"tile-file-holds-all {ONE}": FAILS, f"tile-file-holds-all {OTHER}": OPEN,
             "tile-file-is-bounded": OPEN}
    path = saved({"shows": case({ONE: PASSES, OTHER: FAILS}), "wrong": case(wrong)})
    equal(statuses(run_report(path, status=1)), ["pass", "fail"])


def test_an_unsupported_outcome_holds_the_core_to_the_one_that_it_passed():
    half = case({ONE: [step("ok")], OTHER: [step("unsupported")]})
    for other, status in ({ONE: [step("ok")], OTHER: [step("trap")]}, 0), (
                          {ONE: [step("trap")], OTHER: [step("ok")]}, 1):
        run_report("--pipe", unruly(), saved({"half": half, "other": case(other)}), status=status)


def test_an_outcome_with_no_verdict_is_no_mismatch():
    pipe = "--pipe", unruly()
    equal(judged({ONE: FAILS, OTHER: [step("unsupported")]}, *pipe, status=3)["status"],
          "unsupported")
    judged({ONE: PASSES, OTHER: [step("unsupported")]}, *pipe, status=0)


def test_a_crash_in_the_outcome_not_taken_is_an_error():
    for steps in [step("crash")], [*FAILS, step("exit")]:
        equal(judged({ONE: PASSES, OTHER: steps}, "--pipe", unruly(), status=3)["status"], "error")


def test_a_core_that_takes_both_sides_in_one_case_fails():
    fickle = SERVE + " | sed -u '/ ok 7$/{x;s/^/x/;/^xx$/{x;s/7$/8/;b};x}'"
    outcomes = {ONE: [{"expect": {"a0": "7"}}], OTHER: [{"expect": {"a0": "8"}}]}
    result = judged(outcomes, "--pipe", fickle, steps=[{"set": {"a0": "7"}}], status=1)
    contains(result["finding"]["message"], "different sides")


def test_stored_replies_give_the_same_results():
    path = saved({"a": case({ONE: PASSES, OTHER: FAILS}), "b": PASSES,
                  "c": case({ONE: FAILS, OTHER: FAILS})})
    expected = ["pass", "pass", "fail"]
    for _ in range(2):
        equal(statuses(run_report("--journal", "journal", path, status=1)), expected)
    for line in run_report("--keep-replies", path, status=1)["transcript"]:
        validate(line, "transcript")
    avs("export", "--out", "requests", path)
    Path("replies").write_text(avs("serve", stdin=Path("requests").read_text()).stdout)
    avs("replay", "--requests", "requests", "--replies", "replies", "--json", "r.json", path,
        status=1)
    equal(statuses(json.loads(Path("r.json").read_text())), expected)


def test_outcomes_must_cover_the_allowed_readings_once():
    refused({"c": case({ONE: PASSES})}, f"no outcome says what happens under {OTHER}")
    refused({"c": case({ONE: PASSES, f"{OTHER} empty-compare-traps": PASSES})},
            f"under {OTHER}, empty-compare-reads-zero")
    refused({"c": case({FORBIDDEN: PASSES})}, f"under {RULED}")
    refused({"c": case({ONE: PASSES, OTHER: PASSES, RULED: PASSES})}, "different sides")
    refused({"c": case({ONE: OPEN, OTHER: OPEN})}, "checks nothing")
    refused({"c": case({ONE: PASSES, OTHER: []})}, "checks nothing")
    refused({"c": case({})}, "checks nothing")
    refused({"c": case({"": PASSES})}, "must name a reading")
    refused({"c": case({f"{ONE} {OTHER}": PASSES})}, "cannot hold together")
    refused({"c": case({"late": PASSES})}, f"{ONE} or {OTHER}")
    refused({"c": {"outcomes": [{"readings": RULED, "steps": None}]}}, "unspecified")


def test_each_format_keeps_to_its_keys():
    refused({"c": case({RULED: PASSES})}, "needs 'format: 2'", format=1)
    refused({"c": {"steps": PASSES, "disputed": "why"}}, "format 2 has no 'disputed'")
    refused({"c": PASSES}, "format 2 has no 'disputed'", disputed="why")
    contains(avs("run", vector({"c": PASSES}, format=2), status=2).stderr, "needs 'isa")


LATE_DATR = [{"exec": "BSTART.TLOAD U32"}, {"exec": "0x00310013"}, {"exec": "0x00101023"}]
BRANCH = [{"set": {"tpc": "0x1000"}}, {"exec": "BSTART.STD DIRECT, 64"},
          {"exec": "BSTART.STD FALL"}, {"expect": {"tpc": "0x1040"}}]


def message_of(steps, *flags):
    return cases_of(run_report(*flags, vector({"c": steps}), status=1))[0]["finding"]["message"]


def test_the_flag_reaches_the_model_and_serve():
    path = vector({"c": LATE_DATR})
    for reading, status in (ONE, 0), (OTHER, 1):
        avs("run", "--readings", reading, path, status=status)
        avs("run", *profile(reading), path, status=status)
        avs("run", "--pipe", f"{SERVE} --readings {reading}", path, status=status)
    contains(avs("run", "--pipe", SERVE, "--readings", ONE, path, status=2).stderr, "profile")
    avs("run", "--readings", ONE, "--journal", "journal", path)
    avs("run", "--readings", OTHER, "--journal", "journal", path, status=2)


def test_a_failure_names_the_ruling_that_explains_it():
    avs("run", "--readings", "default", vector({"c": BRANCH}))
    contains(message_of(BRANCH, "--pipe", f"{SERVE} --readings asl"),
             "start-drops-branch, which erratum 5 rules out (Ruled a bug")
    contains(message_of(LATE_DATR, *profile(ONE), "--readings", OTHER),
             f"{OTHER}, which the profile rules out")
    for steps, flags in (FAILS, ("--readings", "asl")), (
            BRANCH, ("--pipe", f"{SERVE} --readings default | sed -u 's/ok 1040/ok 1044/'")):
        assert "reading" not in message_of(steps, *flags)


def test_different_sides_in_different_cases_fail_in_any_order():
    one, other = case({ONE: PASSES, OTHER: FAILS}), case({ONE: FAILS, OTHER: PASSES})
    for first, second in (one, other), (other, one):
        path = saved({"a": first, "b": second})
        for jobs in 1, 2:
            avs("run", "-j", jobs, path, status=1)
        for shard in 1, 2:
            avs("run", "--shard", f"{shard}/2", "--json", f"{shard}.json", path)
        avs("merge", "2.json", "1.json", status=1)


def test_names_of_readings():
    rows = {row[0]: row[1:3] for row in
            (line.split("\t") for line in avs("list", "--readings").stdout.splitlines())}
    equal(rows[RULED], ["13", "allowed,default"])
    equal(rows[FORBIDDEN], ["13", "forbidden,asl"])
    path = vector({"c": PASSES})
    for flags in (("--readings", "late"), ("--readings", f"{ONE},{OTHER}"), profile("late")):
        complaint = avs("run", *flags, path, status=2).stderr
        assert all(name in complaint for name in rows), complaint
    contains(avs("run", *profile(FORBIDDEN), path, status=2).stderr, "erratum 13 rules out")


main(globals())
