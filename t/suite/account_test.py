#!/usr/bin/python3
"""tools/account, on a list of two points."""

import subprocess
from pathlib import Path

from harness import ROOT, contains, equal, main

POINTS = "id\tkind\tsurface\nPTO-AVS-A\tfault\tscalar\nPTO-AVS-B\tboundary\ttile\n"


def account(vector="id: PTO-AVS-A\nkind: fault\n", omitted="PTO-AVS-B\tA reason.\n", at_least=1,
            shared="shared", status=1):
    for name, text in (("shared/pto-0.58.3/avs-points.tsv", POINTS), ("vectors/a.yaml", vector),
                       ("vectors/own.yaml", "id: KIT-A\n"),
                       ("vectors/omitted/demo.tsv", "id\treason\n" + omitted)):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    done = subprocess.run([ROOT / "tools/account", shared, "--vectors", "vectors",
                           f"--at-least={at_least}"], capture_output=True, text=True)
    equal(done.returncode, status)
    return done.stdout + done.stderr


def test_a_full_account_passes():
    equal(account(status=0), "scalar: 1 of 1\ntile: 0 of 1\n2 points: 1 vectors, 1 omitted\n")


def test_each_gap_is_named():
    contains(account(omitted=""), "PTO-AVS-B is neither")
    contains(account(omitted="PTO-AVS-B\n"), "PTO-AVS-B is omitted without a reason")
    contains(account(omitted="PTO-AVS-A\tx\nPTO-AVS-B\tx\n"), "PTO-AVS-A is accounted for 2 times")
    contains(account(vector="id: PTO-AVS-C\n"), "PTO-AVS-C is not an upstream point")
    contains(account(vector="id: PTO-AVS-A\nkind: execution\n"), "kind execution, not fault")
    contains(account(at_least=2), "only 1 points are vectors")


def test_a_missing_list_is_an_error():
    contains(account(shared="nowhere", status=2), "nowhere/pto-0.58.3/avs-points.tsv")


main(globals())
