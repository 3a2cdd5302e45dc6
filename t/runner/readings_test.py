#!/usr/bin/python3
"""What a run concludes of a core's readings. The steps are made up, so that each case takes a
known side on any target."""

import itertools
import json
import random
from pathlib import Path
from xml.etree import ElementTree

import yaml
from fixtures import FAILS, PASSES, SERVE, statuses, vector
from harness import avs, cases_of, contains, equal, main, run_report
from schemas import validate, validate_file

DATR = "late-datr-accepted", "late-datr-refused"
COMPARE = "empty-compare-reads-zero", "empty-compare-traps"
BINDINGS = "sixteen-bindings", "four-bindings"
BY_OPERATION = "zero-ior-refused", "zero-ior-accepted"


def case(errata, *passing):
    """It has an outcome for each combination, and those that are named pass."""
    return {"outcomes": [{"readings": side, "steps": PASSES if " ".join(side) in passing else FAILS}
                         for side in itertools.product(*errata)]}


def taking(erratum, side):
    return case([erratum], erratum[side])


def saved(cases, path="suite/v.json", **head):
    vector(cases, path, format=2, isa="0.58.3", **head)
    return "suite"


def certified(cases, out, *flags):
    avs("certify", "--suite", saved(cases), "--out", out, *flags)
    avs("verify", "--suite", "suite", out)
    validate_file(f"{out}/certificate.json", "certificate")
    return json.loads(Path(out, "certificate.json").read_text())


def test_each_report_offers_lines_that_a_profile_takes():
    suite = saved({"a": taking(DATR, 1), "b": taking(COMPARE, 0),
                   "either": case([BINDINGS], *BINDINGS)})
    report = run_report("--tap", "r.tap", "--junit", "r.xml", "--html", "r.html", "--keep-replies",
                        suite)
    validate(report, "report")
    equal(report["readings"], [COMPARE[0], DATR[1]])
    line = f"readings: [{COMPARE[0]}, {DATR[1]}]\n"
    contains(Path("r.tap").read_text(), "\n#   " + line)
    contains(Path("r.html").read_text(), json.dumps(line))
    equal(ElementTree.parse("r.xml").find(".//property[@name='profile']").get("value"), line)
    Path("p.yaml").write_text("format: 1\nname: n\nrevision: r\nisa: 0.58.3\n" + line)
    equal(run_report("--profile", "p.yaml", suite)["readings"], report["readings"])


def test_a_core_that_changes_sides_fails_however_the_run_is_split():
    suite = saved({"a": taking(DATR, 0), "other": taking(COMPARE, 0), "plain": PASSES,
                   "b": taking(DATR, 1)})
    journaled = "--journal", "journal", suite
    whole = run_report(*journaled, status=1)
    equal(statuses(whole), ["pass", "pass", "pass", "fail"])
    equal(cases_of(whole)[3]["finding"]["steps"], [f"T-v: a takes {DATR[0]}"])
    equal(run_report(*journaled, status=1)["vectors"], whole["vectors"])
    for count in 1, 4:
        for index in range(1, count + 1):
            avs("run", "--shard", f"{index}/{count}", "--json", f"{count}-{index}.json", suite,
                status=int(count == 1))
        avs("merge", "--json", "m.json", *Path().glob(f"{count}-*.json"), status=1)
        equal(json.loads(Path("m.json").read_text())["vectors"], whole["vectors"])
    again = run_report("--rerun-failed", "m.json", suite, status=1)
    equal([each["name"] for each in cases_of(again)], ["a", "b"])
    avs("certify", "--suite", suite, "--from", "m.json", "--out", "cert", status=1)
    contains(avs("verify", "--suite", suite, "cert", status=1).stdout, "NOT A PASS")


def test_the_verdict_agrees_with_a_search_of_every_set():
    errata, generator = [DATR, COMPARE, BINDINGS], random.Random(1)
    for _ in range(40):
        possible, cases, expected = list(map(set, itertools.product(*errata))), {}, []
        for number in range(5):
            named = generator.sample(errata, 2)
            sides = list(itertools.product(*named))
            passing = generator.sample(sides, generator.choice([1, 2, 2, 3, 3]))
            cases[str(number)] = case(named, *map(" ".join, passing))
            left = [whole for whole in possible if any(whole >= set(side) for side in passing)]
            expected.append("pass" if left else "fail")
            possible = left or possible
        report = run_report(saved(cases), status=int("fail" in expected))
        equal(statuses(report), expected)
        equal(report.get("readings", []), sorted(set.intersection(*possible)))


def test_operations_may_differ_where_an_erratum_is_settled_by_operation():
    saved({"c": taking(BY_OPERATION, 0)}, "suite/a.json", mnemonic="TADD")
    saved({"c": taking(BY_OPERATION, 0)}, "suite/b.json", mnemonic="TSUB")
    equal(run_report("suite")["readings"], [BY_OPERATION[0]])
    saved({"c": taking(BY_OPERATION, 1)}, "suite/b.json", mnemonic="TSUB")
    statement = certified({"c": taking(DATR, 0)}, "cert")
    equal(statement["readings_by_operation"],
          {BY_OPERATION[0]: ["TADD"], BY_OPERATION[1]: ["TSUB"]})
    lines = [line[2:] for line in avs("run", "suite").stdout.splitlines()[-5:-2]]
    equal(yaml.safe_load("\n".join(lines)), {"readings": [DATR[0]]})
    saved({"c": taking(BY_OPERATION, 1)}, "suite/b.json", mnemonic="TADD")
    avs("run", "suite", status=1)


def test_the_digest_of_the_results_tells_readings_apart():
    reads = [{"readings": [DATR[side]], "steps": [{"expect": {"a0": str(side)}}]}
             for side in (0, 1)]
    cases = {"c": {"outcomes": reads}}
    ones = ("while read n verb rest; do case $verb in hello) echo \"@pto $n ok 1 isa\"=0.58.3;; "
            "*) echo \"@pto $n ok 1\";; esac; done")
    first, second = certified(cases, "first"), certified(cases, "second", "--pipe", ones)
    equal((first["readings"], second["readings"]), ([DATR[0]], [DATR[1]]))
    assert first["results_sha256"] != second["results_sha256"]
    contains(Path("second/certificate.txt").read_text(), f"Readings        {DATR[1]}\n")


def test_a_reading_that_is_only_declared_is_not_listed_as_taken():
    Path("p.yaml").write_text("format: 1\nname: n\nrevision: r\nisa: 0.58.3\n"
                              f"readings: [{DATR[0]}, {COMPARE[1]}]")
    statement = certified({"c": taking(DATR, 0)}, "cert", "--pipe", SERVE, "--profile", "p.yaml")
    equal((statement["readings"], statement["left_out"]["readings"]), ([DATR[0]], [COMPARE[1]]))


main(globals())
