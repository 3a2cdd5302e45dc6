#!/usr/bin/python3
"""Images give the verdicts of stepping: on the model, on faulty cores and on other right ones."""

import json
from pathlib import Path

from harness import ROOT, avs, cases_of, contains, equal, main, run_report
from machines import CASES, meant, message, only, planted, profile, results, sim, statuses
from schemas import validate, validate_file

STUCK = "block that cannot commit"


def test_by_the_result_region():
    stepped = {case["name"]: case for case in cases_of(run_report(CASES, status=1))}
    cases = results(sim("result"), "-j", 2, status=1)
    validate_file("report.json", "report")
    equal(statuses(cases), meant(stepped))
    for name, case in cases.items():
        if case["status"] == "fail":
            equal(message(case), message(stepped[name]))
    equal({name: case["unseen"] for name, case in cases.items() if "unseen" in case},
          {STUCK: "trap number and trap.argument"})


def test_by_the_finisher_alone():
    cases = results(sim("status"), status=1)
    equal(statuses(cases), meant(cases))
    contains(message(cases["wrong float"]), "self-check failed")
    assert cases["sum"]["self_checked"] and cases[STUCK]["unseen"]


def test_the_self_check_allows_what_the_judge_allows():
    floats = [("TF32", 0x3f800000, 1 << 12), ("HF32", 0x80001000, 1 << 11), ("HiF8", 0x7e, 1),
              ("E8M0", 0x80, 1), ("FP64", 1 << 62, 1)]
    cases = [{"name": f"{kind} {steps}", "steps": [
        {"set": {"a0": hex(value + steps * stride)}},
        {"expect": {"a0": {"value": hex(value), "type": kind, "ulp": 2}}}]}
        for kind, value, stride in floats for steps in (-6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 6)]
    Path("floats.json").write_text(json.dumps(
        {"format": 1, "id": "T", "summary": "Floats.", "tolerance": "A test.", "cases": cases}))
    stepped, imaged = ([case["status"] for case in cases_of(run_report(*flags, "floats.json",
                                                                       status=1))]
                       for flags in ([], ["--image", sim("status"), "--per-image", 1]))
    equal(imaged, stepped)
    assert stepped.count("pass") > 3 * len(floats)


def test_a_trace_supplies_the_trap():
    faulty = planted("trap.c", "    return number;", "    return number + m->block.active;")
    for output in "result", "status":
        assert "unseen" not in results(sim(output, "trace"), *only(STUCK), status=0)[STUCK]
        contains(message(results(sim(output, "trace", program=faulty), *only(STUCK),
                                 status=1)[STUCK]), "observed trap 6")


def test_wherever_the_profile_puts_things():
    names = "sum", "store", "finds none of that", "own handler", "wrong tpc"
    for members in ({"ram_base": 0x80000000, "entry": "ram", "finisher": 0x4000000000},
                    {"ram_base": 0x500000000, "entry": 0x1002}, {"entry": 0x1000},
                    {"entry": 0x20006}):
        equal(statuses(results(sim("result"), *profile(**members), *only(*names), status=1)),
              meant(names))


def test_a_planted_bug_is_caught_by_bundled_vectors():
    faulty = planted("scalar/bru.c", "(pages << 12)", "(pages << 1)")
    vectors = ROOT / "vectors/scalar/ADDTPC"
    flags = "--mandatory", "--id", "*-DECODE-*", vectors
    avs("run", "--image", sim("result"), *flags)
    stepped = cases_of(run_report("--pipe", f"{faulty} serve", *flags, status=1))
    for output in "result", "status":
        imaged = cases_of(run_report("--image", sim(output, program=faulty), *flags, status=1))
        equal([case["status"] for case in imaged], [case["status"] for case in stepped])


def test_a_trap_too_early_or_not_at_all_fails():
    """Each looks like the right trap to a handler that cannot read its number."""
    opening = "bool latch_control(struct machine *m, const struct decoded *d)\n{\n"
    for answer, observed in ("fail(m, FAULT_BUNDLE_CONTROL)", "a trap"), ("true", "no trap"):
        faulty = planted("block/header.c", opening, f"{opening}if (m) return {answer};\n")
        for output in "status", "result":
            cases = results(sim(output, program=faulty), *only(STUCK), status=1)
        contains(message(cases[STUCK]), f"observed {observed}")


def test_a_core_that_branches_at_the_next_start_passes():
    """The other reading of erratum 5."""
    core = planted("block/lifecycle.c", "    if (block.kind == BLOCK_SYSTEM) {",
                   "if (m->tpc != block.start) { m->step.next_tpc = m->tpc; return true; }\n"
                   "if (block.kind == BLOCK_SYSTEM) {")
    for output in "result", "status":
        cases = results(sim(output, program=core), *only("sum", "leaves*", "wrong trap"), status=1)
        equal(statuses(cases), meant(cases))
        equal(cases["leaves a branch open"]["unseen"], "trap number")


def test_a_broken_preamble_is_named_and_the_small_one_still_finds_faults():
    core = planted("reference.c", "    return d.form->family",
                   "if (d.form->id == FORM_J || d.form->id == FORM_ADD) return true;\n"
                   "return d.form->family")
    cases = results(sim("result", program=core), status=3)
    equal({message(case) for case in cases.values()},
          {"the preamble is broken: the test of J failed: the value is wrong"})
    cases = results(sim("result", program=core), "--small-preamble", status=1)
    equal({name for name, case in cases.items() if case["status"] != "not-run"},
          {"sum", "wrong byte", "wrong unaligned word", "wrong float past zero",
           "wrong between steps"})
    contains(message(cases["upper half"]), "too little for a pass")


def test_a_core_that_retires_everything_passes_nothing():
    core = planted("reference.c", "    if (!d.form)", "if (m) return true;\nif (!d.form)")
    for output in "result", "status":
        equal(set(statuses(results(sim(output, program=core), status=3)).values()), {"not-run"})


def test_a_core_without_a_handler_runs_the_other_cases():
    core = planted("trap.c", "registers[EVBASE] ? registers[EVBASE] : ", "")
    cases = results(sim("result", program=core), *only("sum", "wrong trap"), status=3)
    equal(statuses(cases), {"sum": "pass", "wrong trap": "not-run"})
    contains(message(cases["wrong trap"]), "the trap handler")


def test_a_case_that_fails_only_after_another_has_no_verdict():
    core = planted("reference.c", "    if (!d.form)",
                   "if (d.form && d.form->id == FORM_HL_LUI && m->cycle > 100) return true;\n"
                   "if (!d.form)")
    for output in "result", "status":
        cases = results(sim(output, program=core), *only("sum", "upper half"), status=3)
        equal(sorted(statuses(cases).values()), ["error", "pass"])
    results(sim("result", program=core), "--per-image", 1, *only("sum", "upper half"), status=0)


def certify(output, folder, *flags, status):
    avs("certify", "--image", sim(output), "--suite", "suite.yaml", "--out", folder, *flags,
        status=status)
    statement = json.loads(Path(folder, "certificate.json").read_text())
    validate(statement, "certificate")
    return statement


def test_a_certificate_names_what_was_not_seen():
    text = CASES.read_text()
    right = text[:text.index("  - name: wrong")]
    Path("suite.yaml").write_text(right)
    left_out = certify("status", "whole", status=0)["left_out"]
    equal(left_out["unobserved"]["trap number and trap.argument"],
          [{"id": "T-IMAGE", "case": STUCK}])
    verified = avs("verify", "--suite", "suite.yaml", "whole").stdout
    contains(verified, "Unobserved      1 case: trap number and trap.argument")
    contains(verified, "Self-checked")

    Path("suite.yaml").write_text(right + "  - {name: spin, steps: [exec: j 0]}\n")
    equal(certify("result", "cut", status=3)["verdict"], "incomplete")
    Path("waivers.yaml").write_text(
        "{format: 1, waivers: [{id: T-IMAGE, cases: [spin], reason: It is no program.}]}")
    equal(certify("result", "waived", "--waivers", "waivers.yaml", status=0)["scope"], "partial")
    contains(avs("verify", "--suite", "suite.yaml", "waived").stdout, "for a partial scope")


main(globals())
