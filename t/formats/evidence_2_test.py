#!/usr/bin/python3
"""Reports, journals, waivers and certificates of format 2 still open."""

import json
import os
import shutil
from pathlib import Path

from harness import BUILD, avs, cases_of, contains, equal, main, run_report
from schemas import validate_file

SAMPLES = Path(__file__).resolve().with_name("2") / "evidence"
VECTORS = SAMPLES / "vectors.yaml"
PROFILE = ("--profile", SAMPLES / "profile.yaml")


def check_results(report):
    equal([case["status"] for case in cases_of(report)], ["pass", "pass", "fail"])
    equal(report["readings"], ["late-datr-refused"])


def test_the_samples_fit_the_schemas():
    for path in SAMPLES.glob("*.json"):
        validate_file(path, "report")
    validate_file(SAMPLES / "waivers.yaml", "waivers")
    validate_file(SAMPLES / "certificate/certificate.json", "certificate")


def test_reports():
    avs("report", "--json", "copy.json", SAMPLES / "report.json", status=1)
    check_results(json.loads(Path("copy.json").read_text()))
    avs("report", "--tap", "fault.tap", SAMPLES / "fault.json", status=3)
    contains(Path("fault.tap").read_text(), "# log: last words")


def test_shards_and_waivers():
    avs("merge", "--json", "merged.json", *SAMPLES.glob("shard-*.json"), status=1)
    check_results(json.loads(Path("merged.json").read_text()))
    avs("certify", "--from", "merged.json", "--suite", VECTORS, *PROFILE,
        "--waivers", SAMPLES / "waivers.yaml", "--out", "certificate")
    digests = [json.loads((folder / "certificate/certificate.json").read_text())["results_sha256"]
               for folder in (Path(), SAMPLES)]
    equal(*digests)


def test_a_journal():
    os.environ["PATH"] = f"{BUILD}:{os.environ['PATH']}"
    shutil.copy(SAMPLES / "journal.txt", "journal")
    check_results(run_report("--pipe", "SEED=12345 pto-avs serve", "--dut", PROFILE[1], *PROFILE,
                             "--journal", "journal", VECTORS, status=1))
    equal(Path("journal").read_bytes(), (SAMPLES / "journal.txt").read_bytes())


def test_a_certificate():
    shown = avs("verify", "--accept-waivers", "--suite", VECTORS, SAMPLES / "certificate").stdout
    contains(shown, "Readings        late-datr-refused\n")


main(globals())
