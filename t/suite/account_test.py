#!/usr/bin/python3
"""tools/account, on a list of two points."""

import subprocess
from pathlib import Path

from harness import ROOT, contains, equal, main

POINTS = {"spec/tests/asl/scalar/alu/a.asl": '// PTO-TEST: {"id":"PTO-AVS-A","kind":"fault"}\n',
          "spec/tests/asl/tile/b.asl": '// PTO-TEST: {"id":"PTO-AVS-B","kind":"boundary"}\n'}


def account(vector="id: PTO-AVS-A\nkind: fault\n", omitted="PTO-AVS-B\tA reason.\n", at_least=1,
            checkout="spec", status=1):
    for name, text in (*POINTS.items(), ("vectors/a.yaml", vector),
                       ("vectors/own.yaml", "id: KIT-A\n"),
                       ("vectors/omitted/demo.tsv", "id\treason\n" + omitted)):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    done = subprocess.run([ROOT / "tools/account", checkout, "--vectors", "vectors",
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


def test_a_folder_that_is_no_checkout_is_an_error():
    contains(account(checkout="nowhere", status=2), "nowhere/tests/asl has no AVS points")


main(globals())
