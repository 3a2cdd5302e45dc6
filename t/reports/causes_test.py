#!/usr/bin/python3
"""Likely causes, what to build next, and the headline."""

import json
import os
import shlex
import subprocess
import time
from fnmatch import fnmatch
from pathlib import Path
from xml.etree import ElementTree

from harness import PROGRAM, ROOT, avs, cases_of, contains, equal, main, run_report
from samples import FAILS, PASSES, vector
from schemas import validate

SERVE = f"{shlex.quote(str(PROGRAM))} serve"
TILES = [ROOT / "vectors/tile" / name for name in ("TADD", "TCVT", "TLOAD", "TMUL", "TSTORE")]
SCALARS = [ROOT / "vectors/scalar" / name for name in ("ADD", "ADDI", "FADD", "LDI", "SUB", "XOR")]
PROFILE = "format: 1\nname: my <core>\nrevision: r7\nisa: 0.58.3\n"


def core(*bugs):
    return "--pipe", f"{shlex.join([str(Path(__file__).with_name('buggy.py')), *bugs])} | {SERVE}"


def titles(report):
    return [cause["title"] for cause in report["causes"]]


def titles_if_these_fail(pattern, *paths, **finding):
    avs("run", "--mandatory", "--shard", "1/1", "--json", "1.json", *paths)
    report = json.loads(Path("1.json").read_text())
    for case in cases_of(report):
        if fnmatch(case["name"], pattern):
            case.update(status="fail", finding={"message": "wrong", "line": 1, **finding})
            report["summary"]["pass"] -= 1
            report["summary"]["fail"] += 1
    Path("1.json").write_text(json.dumps({**report, "verdict": "fail"}))
    avs("merge", "--json", "merged.json", "1.json", status=1)
    return titles(json.loads(Path("merged.json").read_text()))


def executed(report):
    return {name for each in report["vectors"] for name in each.get("executed", [])}


def test_one_bug_gives_one_cause_in_every_format():
    report = run_report(*core("rtm"), "--mandatory", "--tap", "r.tap", "--junit", "r.xml", "--html",
                        "r.html", *TILES, *SCALARS, status=1)
    validate(report, "report")
    equal(titles(report), ["B.DATR with RMode = RTM"])
    cause, = report["causes"]
    equal(cause["failures"], report["summary"]["fail"])
    status = {(each["id"], case["name"]): case["status"]
              for each in report["vectors"] for case in each["cases"]}
    equal([status[cause[key]["id"], cause[key]["case"]]
           for key in ("smallest_failure", "nearest_pass")], ["fail", "pass"])
    again = subprocess.run(cause["smallest_failure"]["rerun"], shell=True, capture_output=True)
    equal((again.returncode, again.stdout.splitlines()[1]), (1, b"1..1"))
    for text in (Path("r.tap").read_text(), Path("r.html").read_text(),
                 ElementTree.parse("r.xml").find(".//system-out").text):
        contains(text, cause["title"])


def test_every_format_says_what_a_rerun_needs():
    report = run_report("--pipe", f"lot=4711 {core('xor')[1]}", "--tap", "r.tap", "--junit",
                        "r.xml", "--html", "r.html", ROOT / "vectors/scalar/XOR", status=1)
    validate(report, "report")
    equal(report["before_rerun"], "export lot=VALUE")
    for name in "r.tap", "r.xml", "r.html":
        contains(Path(name).read_text(), "export lot=VALUE")
    again = subprocess.run(f"export lot=1; {report['causes'][0]['smallest_failure']['rerun']}",
                           shell=True, capture_output=True)
    equal(again.returncode, 1)


def test_a_reading_that_is_ruled_out_is_the_cause():
    report = run_report("--pipe", f"{SERVE} --readings default,start-drops-branch", "--mandatory",
                        ROOT / "vectors/program/control/kit-program-control-loops.yaml", status=1)
    equal(titles(report),
          ["The core takes the reading start-drops-branch, which erratum 5 rules out"])


def test_a_rare_bug_is_found_among_thousands_of_failures():
    """So many are compared by a sample, which need not have the rare one."""
    def cases(count, text, result):
        return {f"c{at}": [{"set": {"a0": "6", "a1": "3"}}, {"exec": text},
                           {"expect": {"a2": result}}] for at in range(count)}

    paths = [vector(cases(count, f"{name} a0, a1, ->a2", result), f"{name}.json")
             for name, count, result in (("xor", 9500, "5"), ("add", 900, "9"), ("and", 1, "0"))]
    report = run_report(*core("xor"), *paths, status=1)
    equal([(cause["title"], cause["failures"]) for cause in report["causes"]],
          [("XOR", 9500), ("AND", 1)])


def test_a_hazard_is_named_by_its_operand_producer_and_distance():
    paths = [ROOT / f"vectors/program/dependences/kit-program-dependences-{name}.yaml"
             for name in ("sub-right", "mul-right", "cmp-ltu-right", "cmp-ltu-left")]
    equal(titles(run_report(*core("load-use"), "--mandatory", *paths, status=1)),
          ["Any instruction with its right operand from LDI at distance 1, through a GPR"])


def test_a_bug_that_strikes_anywhere_is_named_by_the_misstep_that_gives_the_wrong_values():
    paths = ROOT.glob("vectors/program/dependences/kit-program-dependences-[a-c]*.yaml")
    title, = titles(run_report(*core("drop"), "--mandatory", "-j", 1, *sorted(paths), status=1))
    contains(title, " that is dropped")


def test_a_wrong_trap_argument_leads_the_title():
    title, = titles_if_these_fail("lowest displacement", ROOT / "vectors/scalar/HL.LD.PCR",
                                  subject="trap.argument")
    equal(title, "The trap argument of HL.LD.PCR")


def test_two_cases_that_take_different_sides_are_both_named():
    paths = [ROOT / "vectors/tile" / name for name in ("TADD", "TMUL")]
    for index, side in enumerate(("recorded", "dropped"), 1):
        Path("side").write_text(f"default,tile-flags-{side}")
        avs("run", "--pipe", f"{SERVE} --readings $(cat side)", "--mandatory", "--shard",
            f"{index}/2", "--json", f"{index}.json", *paths)
    avs("merge", "--json", "merged.json", "1.json", "2.json", status=1)
    title, = titles(json.loads(Path("merged.json").read_text()))
    assert fnmatch(title, "T* and T* take different sides of erratum 27"), title


def test_one_missing_instruction_is_named():
    report = run_report(*core("no-xor"), "--mandatory", *SCALARS, status=3)
    equal(titles(report), ["The target lacks XOR"])


def test_programs_that_no_hazard_explains_are_named_by_their_vector_and_names():
    def steps(value):
        return [{"run": f"addi zero, {value}, ->a1\n"}, {"expect": {"a1": str(value)}}]

    cases = {f"{kind} in slot {slot} after {way}": steps(slot)
             for kind in ("ADD", "SDI") for slot in range(1, 9) for way in ("J", "COND", "RET")}
    path = vector(cases, format=2, isa="0.58.3", summary="Nothing lands.")
    equal(titles_if_these_fail("SDI in slot 1 *", path),
          ["\"Nothing lands\" fails, as in 'SDI in slot 1 after J'"])


def test_one_failure_is_not_blamed_on_an_operation_that_only_sets_it_up():
    paths = [ROOT / "vectors/tile" / name for name in ("TMOV", "TSTORE")]
    equal(titles_if_these_fail("PE0", *paths),
          ['"A PE that stores one 4-bit lane keeps the other" fails'])


def test_a_case_that_many_operations_share_is_named():
    paths = ROOT.glob("vectors/tile/T[A-M]*/kit-tile-*-results.yaml")
    title, = titles_if_these_fail("the destination takes the hand of a source", *paths)
    contains(title, "in cases such as 'the destination takes the hand of a source'")


def test_a_failure_that_only_looks_like_a_reading_goes_with_its_neighbours():
    report = run_report(*core("no-tci"), "--mandatory", ROOT / "vectors/tile/TCI", *TILES, status=1)
    assert any("dtype-none-refused" in case["finding"]["message"]
               for case in cases_of(report) if "finding" in case)
    title, = titles(report)
    contains(title, "TCI")


def test_two_bugs_give_two():
    found = titles(run_report(*core("xor", "sub-shift"), "--mandatory", *SCALARS, status=1))
    equal(found, ["XOR", "SUB with shamt other than 0"])


def test_a_broken_load_is_not_blamed_on_what_it_feeds():
    report = run_report(*core("tload"), "--mandatory", *TILES, status=1)
    equal(titles(report), ["TLOAD on FP16"])
    equal({case["blamed"] for case in cases_of(report) if "blamed" in case}, {"TLOAD"})


def test_merged_shards_have_the_causes_of_the_whole_run():
    flags = *core("xor", "sub-shift"), "--mandatory", *SCALARS
    for index in 1, 2:
        avs("run", "--shard", f"{index}/2", "--json", f"{index}.json", *flags, status=1)
    avs("merge", "--json", "merged.json", "1.json", "2.json", status=1)
    merged, whole = json.loads(Path("merged.json").read_text()), run_report(*flags, status=1)
    equal((merged["causes"], merged["vectors"]), (whole["causes"], whole["vectors"]))


def test_a_report_whose_vectors_are_gone_has_the_causes_that_its_labels_allow():
    paths = [vector({"c": steps}, f"{name}.json", mnemonic=name)
             for name, steps in (("ADD", PASSES), ("XOR", FAILS))]
    avs("run", "--shard", "1/1", "--json", "1.json", *paths, status=1)
    for path in paths:
        os.remove(path)
    contains(avs("merge", "1.json", status=1).stdout, "1. XOR (1 case")


def test_diff_groups_its_changes_by_cause():
    for name, bug in ("old", "xor"), ("new", "sub-shift"):
        avs("run", *core(bug), "--mandatory", "--json", name, *SCALARS, status=1)
    lines = avs("diff", "old", "new", status=1).stdout.splitlines()
    notes = [line.split(" ", 2)[2] for line in lines if line[0] == "#"]
    equal(notes[:2], ["newly failing: SUB with shamt other than 0", "fixed: XOR"])


def test_a_core_in_bring_up_is_credited_with_what_it_has_and_told_what_to_build():
    for bug, status in ("only-addi", 3), ("traps-but-addi", 1):
        report = run_report(*core(bug), "--mandatory", *SCALARS, status=status)
        validate(report, "report")
        equal(executed(report), {"ADDI"})
        equal(titles(report)[0], "The target lacks instructions")
        unlocks = {each["mnemonic"]: each["unlocks"] for each in report["missing"]}
        assert {"ADD", "FADD", "LDI", "SUB", "XOR"} <= set(unlocks) and "ADDI" not in unlocks
        equal(sum(unlocks.values()), report["causes"][0]["failures"])
        assert report["missing"][0]["unlocks"] > report["missing"][-1]["unlocks"]
        Path("p.yaml").write_text(PROFILE + report["offered_profile"])
        contains(report["offered_profile"], "mnemonics: [ADDI]")
        avs("run", *core(bug), "--mandatory", "--profile", "p.yaml", *SCALARS)


def test_the_headline_says_whose_run_it_was_and_what_narrowed_it():
    Path("p.yaml").write_text(PROFILE)
    avs("run", "--pipe", SERVE, "--profile", "p.yaml", "--case", "a", "--tap", "r.tap", "--junit",
        "r.xml", "--html", "r.html", vector({"a": PASSES, "b": PASSES}))
    properties = ElementTree.parse("r.xml").iter("property")
    for text in (Path("r.tap").read_text(), " ".join(each.get("value") for each in properties),
                 Path("r.html").read_text().partition("<main")[0].replace("&#60;", "<")):
        for part in ("for a selection of 1 of the suite's 2 cases", "not for the whole bundled",
                     "my <core>, revision r7", "no reading shown", time.strftime("; %Y-")):
            contains(text, part)


def test_a_program_fails_with_its_disassembly_round_the_place():
    program = "addi zero, 3, ->a0\naddi zero, 5, ->a1\nxor a0, a1, ->a2\naddi a2, 1, ->a3\n"
    path = vector({"c": [{"run": program}, {"expect": {"a2": "6"}}]}, format=2, isa="0.58.3")
    finding = cases_of(run_report(*core("xor"), "--tap", "r.tap", path, status=1))[0]["finding"]
    equal([(line[0], line.split(": ")[1].split()[0]) for line in finding["listing"]],
          [(" ", "addi"), (" ", "addi"), (">", "xor"), (" ", "addi")])
    contains(Path("r.tap").read_text(), finding["listing"][2])


main(globals())
