#!/usr/bin/python3
"""The suite holds under every allowed set of readings, and tells each reading from the others.

With EVERY_READING=1 it also runs the suite under each reading alone, which takes minutes."""

import os
import random
import re
from collections import defaultdict

from harness import ROOT, avs, contains, equal, main

VECTORS = ROOT / "vectors"
RULED = {"start-drops-branch": "c38182a4", "frames-use-r2": "8733b13b",
         "dtype-none-refused": "edcbd8b9", "absolute-tile-sources,full-hand-traps": "3b71e878"}


def allowed_readings():
    """Of each erratum that leaves a choice, the default first."""
    errata = defaultdict(list)
    for line in avs("list", "--readings").stdout.splitlines():
        name, number, standing, _ = line.split("\t")
        if "allowed" in standing:
            errata[number].insert(0 if "default" in standing else len(errata[number]), name)
    return [names for names in errata.values() if len(names) > 1]


def holds_under(readings):
    done = avs("run", "--mandatory", "--readings", ",".join(readings), VECTORS, status=None)
    failed = re.findall(r"^not ok(?!.*# TODO).*", done.stdout, re.M)
    assert done.returncode == 0, "\n".join([",".join(readings), *failed[:20], done.stderr])


def test_the_suite_holds_under_other_sets_of_readings():
    errata, draw = allowed_readings(), random.Random(12)
    sets = [[names[-1] for names in errata], [draw.choice(names) for names in errata]]
    if os.environ.get("EVERY_READING"):
        sets += [[name] for names in errata for name in names[1:]]
        sets += [[draw.choice(names) for names in errata] for _ in range(5)]
    for readings in sets:
        holds_under(readings)


def test_each_allowed_reading_has_an_outcome():
    named = {name for path in VECTORS.rglob("*.yaml")
             for names in re.findall(rb"readings: \[([^]]*)", path.read_bytes())
             for name in re.split(r"[,\s]+", names.decode())}
    equal([name for names in allowed_readings() for name in names if name not in named], [])


def test_a_core_that_takes_the_asl_s_side_of_a_ruling_is_told_of_it():
    folders = [VECTORS / "block/ERRATA", VECTORS / "block/B.DATR",
               *VECTORS.glob("tile/*/kit-tile-hands-*.yaml")]
    for readings, commit in RULED.items():
        contains(avs("run", "--readings", readings, *folders, status=1).stdout, commit)


main(globals())
