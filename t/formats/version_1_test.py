#!/usr/bin/python3
"""What users stored in format 1 still opens. The samples in 1/ never change."""

import json
import shutil
from pathlib import Path

from harness import avs, cases_of, contains, equal, main, run_report
from schemas import validate_file

SAMPLES = Path(__file__).resolve().with_name("1")
VECTORS = SAMPLES / "vectors"
PROFILE = ("--profile", SAMPLES / "profile.yaml")
OUTCOMES = [("0 plus 7", "pass"), ("0 plus -2", "pass"), ("1 plus 7", "pass"),
            ("1 plus -2", "pass"), ("second B.DATR", "pass"), ("latitude", "pass"),
            ("inner state", "pass"), ("disputed", "disputed"), ("bound", "disputed"),
            ("wrong", "fail")]


def outcomes(report):
    return [(case["name"], case["status"]) for case in cases_of(report)]


def test_the_samples_fit_the_schemas():
    for path in VECTORS.iterdir():
        validate_file(path, "vector")
    for name in "profile.yaml", "waivers.yaml", "known-failures.yaml", "report.json":
        validate_file(SAMPLES / name, Path(name).stem)
    validate_file(SAMPLES / "images.json", "images")
    for folder in "certificate", "image-certificate":
        validate_file(SAMPLES / folder / "certificate.json", "certificate")


def test_vectors_and_profile():
    equal(outcomes(run_report(VECTORS, status=1)), OUTCOMES)
    equal(outcomes(run_report(*PROFILE, VECTORS, status=1)), OUTCOMES)


def test_waivers_and_known_failures():
    avs("run", "--waivers", SAMPLES / "waivers.yaml", VECTORS)
    avs("run", "--known-failures", SAMPLES / "known-failures.yaml", VECTORS)


def test_a_report():
    again = run_report("--rerun-failed", SAMPLES / "report.json", VECTORS, status=1)
    equal(outcomes(again), [("wrong", "fail")])


def test_shards():
    avs("merge", "--json", "merged.json", *SAMPLES.glob("shard-*.json"), status=1)
    equal(outcomes(json.loads(Path("merged.json").read_text())), OUTCOMES)
    avs("certify", "--from", "merged.json", "--suite", VECTORS, *PROFILE,
        "--waivers", SAMPLES / "waivers.yaml", "--out", "certificate")


def test_a_journal():
    shutil.copy(SAMPLES / "journal.txt", "journal")
    equal(outcomes(run_report("--journal", "journal", VECTORS, status=1)), OUTCOMES)
    equal(Path("journal").read_bytes(), (SAMPLES / "journal.txt").read_bytes())


def test_a_certificate():
    contains(avs("verify", "--accept-waivers", "--suite", VECTORS, SAMPLES / "certificate").stdout,
             "pass, for a partial scope, with waivers")
    avs("verify", "--suite", VECTORS, SAMPLES / "certificate", status=1)


def test_a_certificate_by_images():
    contains(avs("verify", "--suite", SAMPLES / "image-vectors",
                 SAMPLES / "image-certificate").stdout, "trap number and trap.argument")


main(globals())
