#!/usr/bin/python3
"""The RTL example and its testbench, under Icarus Verilog, Verilator and Yosys."""

import functools
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

from harness import PROGRAM, ROOT, avs, cases_of, contains, equal, main, run_report
from random_headers import FORMS, RTL, compare, replies

SOURCES = sorted(RTL.glob("*.sv"))
POINTS = [ROOT / "vectors/block" / name for name in ("B.DATR", "B.CATR", "B.IOR")]
SCOPE = ["--profile", RTL / "profile.yaml"]
MODEL = [PROGRAM, "serve", "--readings", "asl,start-takes-branch"]
MANUAL = (ROOT / "docs/rtl.md").read_text()
CHECKOUT = tempfile.TemporaryDirectory()
BUILDS = Path(CHECKOUT.name, "build")
# Each planted bug, and the points that the manual says it fails.
BUGS = {bug: set(re.findall(r"`(B-.*?)`", row))
        for bug, row in re.findall(r"^\| `(BUG_\w+)`(.*)", MANUAL, re.M)}
# Compiling is most of the time that these tests take.
os.environ["MAKEFLAGS"] = "OPT_FAST=-O0 OPT_GLOBAL=-O0"


def quietly(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert not done.returncode and not done.stderr, done.stdout[-2000:] + done.stderr[-2000:]


@functools.cache
def follow_the_manual():
    """Runs its commands in a stand-in for the checkout, and returns what they printed."""
    BUILDS.mkdir()
    (BUILDS / "pto-avs").symlink_to(PROGRAM)
    (BUILDS.parent / "adapters").symlink_to(ROOT / "adapters")
    script = "".join(re.findall(r"```sh\n(.*?)```", MANUAL, re.S))
    done = subprocess.run(["sh", "-ec", script], cwd=BUILDS.parent, capture_output=True, text=True,
                          timeout=600)
    assert not done.returncode, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def simulators():
    follow_the_manual()
    return BUILDS / "rtl-icarus", BUILDS / "rtl-verilator"


def icarus_with(bug):
    quietly("iverilog", "-g2012", f"-I{RTL}", f"-D{bug}", "-o", bug, *SOURCES)
    return f"./{bug}"


def failed_points(target):
    report = run_report("--pipe", target, *SCOPE, *POINTS, status=1)
    equal(report["summary"]["error"], 0)
    return {vector["id"].removeprefix("PTO-AVS-BLOCK-") for vector in report["vectors"]
            if any(case["status"] == "fail" for case in vector["cases"])}


def test_the_design_synthesizes_without_latches():
    """The unit goes down to gates. The rest stops at words and memories, which is far quicker."""
    design = [path for path in SOURCES if path.stem not in ("pto_testbench", "example_target")]
    check = "check -assert; select -assert-none t:$*latch* t:$_DLATCH*"
    quietly("yosys", "-q", "-p",
            f"read_verilog -sv -I{RTL} {' '.join(map(str, design))}; "
            f"hierarchy -check; synth -run coarse:fine; {check}; "
            f"hierarchy -top header_unit; synth -noabc -run fine:; {check}")


def test_the_example_is_certified_and_its_bug_is_refused():
    for part in "pass, for a partial scope", "certify exits 1", "verify exits 1":
        contains(follow_the_manual(), part)
    report = json.loads((BUILDS / "rtl-certificate/report.json").read_text())
    equal({case["status"] for case in cases_of(report)}, {"pass"})
    assert report["summary"]["pass"] > 200


def test_both_simulators_say_unsupported_to_the_rest():
    for target in simulators():
        report = run_report("--pipe", target, *POINTS, status=3)
        equal({case["status"] for case in cases_of(report)}, {"pass", "unsupported"})


def test_each_planted_bug_fails_its_own_points():
    planted = {line.split()[1] for path in SOURCES for line in path.read_text().splitlines()
               if line.startswith("`ifdef")}
    equal(planted, set(BUGS))
    for bug, points in BUGS.items():
        failed = failed_points(icarus_with(bug))
        assert points and points <= failed and len(failed) <= 6, f"{bug} fails {failed}"


def test_random_programs_in_scope_run_as_on_the_model():
    icarus, verilator = simulators()
    compare([icarus], MODEL, count=100, seed=1)
    ran, classes = compare([verilator], MODEL, count=1500, seed=2)
    equal(set(FORMS) - ran, set())
    equal(classes, {0, 2, 3, 11, 13, 14})


def test_the_fuzzer_finds_no_difference():
    avs("fuzz", "--pipe", simulators()[1], *SCOPE, "--count", 300)


def test_ram_takes_unaligned_words_and_is_cleared_by_reset():
    exchange = [("reset - 0 0", "ok 0"), ("set mem64 3 1122334455667788", "ok 0"),
                ("get mem8 3 0", "ok 88"), ("get mem64 4 0", "ok 11223344556677"),
                ("get mem64 ff9 0", "unsupported 0"), ("set mem8 1000 1", "unsupported 0"),
                ("set datr.type 0 1", "unsupported 0"), ("get acr 0 0", "unsupported 0"),
                ("reset - 0 0", "ok 0"), ("set mem8 0 ff", "ok 0"), ("get mem64 0 0", "ok ff")]
    for target in simulators():
        equal([" ".join(reply) for reply in replies([target], [ask for ask, _ in exchange])],
              [answer for _, answer in exchange])


def test_the_testbench_never_makes_an_answer_of_unknown_bits():
    Path("unknown.sv").write_text("""
        module unknown;
          logic step;
          pto_testbench testbench (.step, .done(1'b1), .unsupported(1'b0), .trap(1'bx),
                                   .result(64'h1x));
        endmodule""")
    quietly("iverilog", "-g2012", "-o", "unknown", "unknown.sv", RTL / "pto_testbench.sv")
    equal(replies(["./unknown"], ["get tpc 0 0", "step - 4 1"]), [("ok", "1x"), ("error", "0")])


main(globals())
