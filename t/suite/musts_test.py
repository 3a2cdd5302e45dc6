#!/usr/bin/python3
"""tools/musts, on a checkout of two clauses."""

import subprocess
from pathlib import Path

from harness import PROGRAM, ROOT, contains, equal, main

CONTRACTS = """// NDF-BEGIN: PTO-ADD-001
// ADD MUST add, and MUST NOT trap.
// NDF-END: PTO-ADD-001
// NDF-BEGIN: PTO-DOCS-001
// Authors MUST write.
// NDF-END: PTO-DOCS-001
"""
VECTOR = """format: 1
id: {}
summary: An example.
{}
cases: [{{name: one, steps: [exec: "0x0800"]}}]
"""
ROWS = "PTO-*-001 !*DOCS*\t1-2\tKIT-{name}\t\nPTO-DOCS-001\t*\t\tIt binds authors.\n"


def checked(rows=ROWS, status=1):
    for name, text in (("spec/asl/a.asl", CONTRACTS), ("v/add.yaml", VECTOR.format("KIT-ADD", "")),
                       ("v/bound.yaml", VECTOR.format("KIT-BOUND", "bound: Why.")),
                       ("lists/a.tsv", "clause\tmusts\tvectors\treason\n" + rows)):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    done = subprocess.run([ROOT / "tools/musts", "spec", "--lists", "lists", "--vectors", "v",
                           "--program", PROGRAM], capture_output=True, text=True)
    equal(done.returncode, status)
    return done.stdout + done.stderr


def test_a_full_list_passes():
    equal(checked(status=0), "3 MUSTs in 2 clauses: 2 have mandatory cases, 1 only a reason\n")


def test_each_gap_is_named():
    for old, new, complaint in (("1-2", "1", "PTO-ADD-001: MUST 2 is not accounted for"),
                                ("1-2", "1-3", "PTO-ADD-001 has no MUST 3"),
                                ("{name}", "BOUND",
                                 "no vector with a mandatory case matches KIT-B"),
                                ("It binds authors.", "", "has neither vectors nor a reason"),
                                ("PTO-DOCS", "PTO-GONE", "PTO-GONE-001 names no clause")):
        contains(checked(ROWS.replace(old, new)), complaint)


main(globals())
