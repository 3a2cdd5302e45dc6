#!/usr/bin/python3
"""JUnit XML. With JUNIT_XSD=FILE[:FILE...], each report is validated against those schemas too."""

import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from harness import avs, contains, equal, main, run_report
from samples import FAILS, MARKUP, PASSES, run_every_kind, run_with_odd_text, vector

SCHEMAS = [Path(path).resolve() for path in os.environ.get("JUNIT_XSD", "").split(":") if path]


def read_cases(path="r.xml"):
    """Checks the structure and the counts. Gives each case's child, or None, by name."""
    for flags in [[]] + [["--schema", schema] for schema in SCHEMAS]:
        subprocess.run(["xmllint", "--noout", "--quiet", *flags, path], check=True)
    root = ElementTree.parse(path).getroot()
    (suite,) = root
    equal((root.tag, root.attrib, suite.tag), ("testsuites", {}, "testsuite"))
    equal(set(suite.attrib), {"name", "package", "id", "hostname", "timestamp", "time", "tests",
                              "failures", "errors", "skipped"})
    equal([child.tag for child in suite],
          ["properties"] + ["testcase"] * int(suite.get("tests")) + ["system-out", "system-err"])
    for count, tag in ("failures", "failure"), ("errors", "error"), ("skipped", "skipped"):
        equal(int(suite.get(count)), len(suite.findall(f"testcase/{tag}")))
    for case in suite.iter("testcase"):
        equal(set(case.attrib), {"classname", "name", "time"})
        assert len(case) <= 1
    return {case.get("name"): case.find("*") for case in suite.iter("testcase")}


def test_only_a_pass_looks_like_one():
    run_every_kind("--junit", "r.xml")
    cases = read_cases()
    equal(cases.pop("pass"), None)
    equal({name: (child.tag, child.get("type")) for name, child in cases.items()}, {
        "fail": ("failure", "fail"), "stale": ("failure", "stale"),
        "T-v: gone": ("failure", "stale"), "error": ("error", "error"),
        "unsupported": ("error", "unsupported"), "not-run": ("error", "not-run"),
        "disputed": ("skipped", None), "waived": ("skipped", None), "known": ("skipped", None)})
    equal(cases["waived"].get("message"), "waived: erratum 1")
    equal(cases["disputed"].get("message"), "disputed: two readings")
    equal(cases["fail"].get("message"), "fail: a0: expected 0x2, observed 0x1")
    for part in "v.json:", "set a0 = 0x1", "--case fail v.json":
        contains(cases["fail"].text, part)


def test_a_run_of_nothing_but_excused_cases_is_an_error():
    report = run_report(vector({"c": FAILS}), status=1)
    report["vectors"][0]["cases"][0].update(status="not-run", excuse="waived")
    report["summary"].update({"fail": 0, "not-run": 1})
    Path("report.json").write_text(json.dumps(report))
    avs("report", "--junit", "r.xml", "report.json", status=3)
    equal(read_cases()["verdict"].tag, "error")


def test_names_and_logs_stay_text():
    run_with_odd_text("--junit", "r.xml")
    text = read_cases()[MARKUP].text
    contains(text, r"<\x01\xff>.json")
    contains(text, r"<i>\x01\x1b\xff\xef\xbf\xbf&")


def test_a_stored_report_converts_to_what_the_run_wrote():
    run_every_kind("--junit", "r.xml", "--tap", "r.tap")
    avs("report", "--junit", "again.xml", "--tap", "again.tap", "report.json", status=1)
    equal(Path("again.tap").read_text(), Path("r.tap").read_text())
    after_the_times = [Path(name).read_text().partition(" tests=")[2]
                       for name in ("r.xml", "again.xml")]
    contains(after_the_times[0], "<failure")
    equal(*after_the_times)


def test_report_refuses_bad_input():
    run_report(vector({"c": PASSES}))
    contains(avs("report", "report.json", status=2).stderr, "needs a file to write")
    contains(avs("report", "--junit", "report.json", "report.json", status=2).stderr, "also read")
    contains(avs("report", "--junit", "r.xml", "v.json", status=2).stderr, "not a report")
    assert not Path("r.xml").exists()


def test_a_certificate_holds_the_report():
    suite = "--suite", vector({"c": PASSES})
    avs("certify", *suite, "--out", "c")
    equal(read_cases("c/report.xml"), {"c": None})
    avs("verify", *suite, "c")


main(globals())
