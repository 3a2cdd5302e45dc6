#!/usr/bin/python3
"""Vectors of format 2 still open. The samples in 2/ never change."""

from pathlib import Path

from harness import cases_of, equal, main, run_report
from schemas import validate_file

SAMPLES = Path(__file__).resolve().with_name("2")


def test_the_samples_fit_the_schemas():
    validate_file(SAMPLES / "vectors/outcomes.yaml", "vector")
    validate_file(SAMPLES / "profile.yaml", "profile")


def test_outcomes():
    for flags in (), ("--profile", SAMPLES / "profile.yaml"):
        equal([case["status"] for case in cases_of(run_report(*flags, SAMPLES / "vectors"))],
              ["pass"] * 4 + ["disputed"])


main(globals())
