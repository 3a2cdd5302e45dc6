#!/usr/bin/python3

import subprocess
from pathlib import Path

from fixtures import PASSES, statuses, vector
from harness import ROOT, avs, cases_of, contains, equal, main, run_report


def build(*flags):
    subprocess.run(["cc", "-shared", "-fPIC", "-I", ROOT, *flags, ROOT / "t/runner/plugin.c",
                    "-o", "mock.so"], check=True)
    return "mock.so"


def test_a_plug_in_that_breaks_costs_one_case():
    report = run_report("--plugin", build(), "--timeout", 2, vector({
        "crash": [{"exec": "0xdead"}], "hang": [{"exec": "0x5100"}],
        "no such status": [{"exec": "0x0009"}], "set": PASSES,
        "unknown bits": [{"expect": {"r1": "0"}}], "fine": [{"exec": "0x0000"}]}), status=1)
    equal(statuses(report), ["error", "error", "error", "unsupported", "fail", "pass"])
    equal(report["run"]["target"]["name"], "mock")


def test_a_crash_is_put_at_its_step():
    steps = [{"exec": word} for word in ("0x0000", "0x0000", "0xdead", "0x0000")]
    report = run_report("--plugin", build(), vector({"c": steps}), status=3)
    finding = cases_of(report)[0]["finding"]
    contains(finding["message"], "signal 6")
    equal(finding["action"], 3)


def test_a_plug_in_that_does_not_fit_is_refused():
    path = vector({"c": PASSES})
    for flag, cause in (("-DABI=2", "ABI 2"), ('-DRELEASE="0.59"', "isa=0.59"), ("-DGET=0", "NULL"),
                        ("-Dpto_adapter_entry=other", "does not define")):
        contains(avs("run", "--plugin", build(flag), path, status=2).stderr, cause)
    Path("text.so").write_text("not a library")
    for name in "text.so", "missing.so", "libm.so.6":
        contains(avs("run", "--plugin", name, path, status=2).stderr, "cannot load")


main(globals())
