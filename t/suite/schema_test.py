#!/usr/bin/python3
"""Every bundled vector fits the schema, and the schema refuses what the runner refuses."""

from pathlib import Path

from harness import ROOT, avs, main
from schemas import problem_in, validate_file

GOOD = "format: 1\nid: T\nsummary: s\ncases:\n- name: c\n  steps:\n  - expect: {a0: 0}\n"


def test_every_bundled_vector():
    paths = sorted((ROOT / "vectors").rglob("*.yaml"))
    assert paths
    for path in paths:
        validate_file(path, "vector")


def test_the_schema_and_the_runner_refuse_the_same_mistakes():
    path = Path("v.yaml")
    path.write_text(GOOD)
    validate_file(path, "vector")
    for old, new in (("format: 1", "format: 2"), ("id: T\n", ""), ("summary", "sumary"),
                     ("expect", "expct"), ("a0: 0", "a0: '010'"), ("a0: 0", f"a0: {2 ** 64}"),
                     ("expect: {a0: 0}", "{exec: 0x0000, fault: none-such}")):
        path.write_text(GOOD.replace(old, new))
        avs("run", path, status=2)
        assert problem_in(path, "vector"), new


main(globals())
