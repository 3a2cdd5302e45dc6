#!/usr/bin/python3
"""pto-avs coverage counts what cases step, and nothing else."""

import json
from pathlib import Path

import jsonschema
from harness import ROOT, avs, contains, equal, main, run_report

SCHEMA = json.loads((ROOT / "schemas/coverage.schema.json").read_text())
FILL = ["BSTART.VEC TEXPANDS, {}", "B.DIM zero, 4, ->LB0", "B.IOT mask={}, last, ->T<1>"]


def vector(summary="A test.", **cases):
    """A step is an instruction, an instruction and its fault, or a mapping."""
    def step(item):
        if isinstance(item, tuple):
            return dict(zip(("exec", "fault"), item))
        return {"exec": item} if isinstance(item, str) else item
    Path("v.json").write_text(json.dumps({
        "format": 1, "id": "T", "summary": summary, "mnemonic": "SUB",
        "cases": [{"name": name, "steps": list(map(step, cases[name]))} for name in cases]}))
    return "v.json"


def coverage(*arguments):
    text = avs("coverage", "--json", "c.json", *arguments).stdout
    counts = json.loads(Path("c.json").read_text())
    return counts, text


def fill(data_type, mask="1111"):
    return [FILL[0].format(data_type), FILL[1], FILL[2].format(mask)]


def test_forms_come_from_words_and_not_from_labels():
    counts, text = coverage(vector(
        a=["addi a0, 5, ->a1", "addi a0, 5, ->a1"], b=[("BSTOP", "bundle-control")],
        c=[("0xffffffff", "illegal-instruction")]))
    jsonschema.validate(counts, SCHEMA)
    equal({name: (form["retired"], form["faults"]) for name, form in counts["forms"].items()
           if form["retired"] or form["faults"]},
          {"ADDI": (2, {}), "BSTOP": (0, {"bundle-control": 1})})
    equal((len(counts["forms"]), len(counts["operations"]), counts["unknown_words"]), (540, 109, 1))
    contains(text, "Forms: 2 of 540\n  only with a trap: BSTOP\n  left out: B_CATR B_DATR")
    contains(text, "Faults: 2 of 16\n  left out: execution-state instruction-pc")


def test_field_values_count_only_where_they_can_show():
    counts, text = coverage("--full", vector(
        a=["addi r2, 5, ->r3", "addi r4, 0xffd, ->r3"],
        empty_queue=[("addi t#1, 2, ->r5", "illegal-instruction")],
        reserved=[("0x1800", "illegal-instruction")]))
    fields = counts["forms"]["ADDI"]["fields"]
    equal(fields["SrcL"]["assigned"]["seen"], [2, 4])
    equal((fields["uimm12"]["ones"]["missing"], fields["uimm12"]["zeros"]["missing"]),
          ([1], [0, 2]))
    contains(text, "  left out of ADDI SrcL: 0..1 3 5..31\n")
    equal(list(counts["forms"]["BSTART_SYS"]["fields"]["simm17"]), ["zeros"])
    start = counts["forms"]["C_BSTART_STD"]
    equal((start["fields"]["BrType"]["reserved"]["seen"], start["faults"]), ([3], {}))
    equal(start["fields"]["BrType"]["assigned"], {"seen": [], "missing": [1, 5, 7]})


def test_an_operation_counts_when_its_block_commits():
    path = vector(stopped=[*fill("U32"), "BSTOP"], next_start=[*fill("U32"), "BSTART.STD FALL"],
                  refused=[*fill("E8M0"), ("BSTOP", "tile-legality")], left_open=fill("U16"),
                  no_pe=[*fill("U8", mask="0000"), "BSTOP"],
                  after_a_trap=[*fill("U32"), (FILL[1], "bundle-control"),
                                ("BSTOP", "bundle-control")])
    avs("run", path)
    counts, text = coverage(path)
    equal({name: commits for name, commits in counts["operations"]["TEXPANDS"].items()
           if any(commits.values())},
          {"U32": {"completed": 2, "refused": 0}, "E8M0": {"completed": 0, "refused": 1}})
    contains(text, "Operations: 1 of 109\n")
    contains(text, "Operations by data type: 2 of 2725 (1 completed, 1 only refused)\n")


def test_a_report_leaves_only_the_cases_that_passed():
    path = vector(passes=["addi a0, 1, ->a0"], fails=["subi a0, 1, ->a0", {"expect": {"a0": "7"}}],
                  not_run=["xori a0, 1, ->a0"])
    run_report("--case", "passes", "--case", "fails", path, status=1)
    counts, text = coverage("--report", "report.json", path)
    equal([name for name, form in counts["forms"].items() if form["retired"]], ["ADDI"])
    contains(text, "Cases: 1 of 3 selected\n")


def test_a_report_of_other_vectors_is_refused():
    run_report(vector(a=["addi a0, 1, ->a0"]))
    for path, message in ((lambda: vector("Edited.", a=["subi a0, 1, ->a0"]), "another version"),
                          (lambda: vector(b=["addi a0, 1, ->a0"]), "none of the selected")):
        contains(avs("coverage", "--report", "report.json", path(), status=2).stderr, message)
    avs("coverage", "--report", "absent.json", "v.json", status=2)


def test_json_does_not_replace_an_input():
    run_report(vector(a=["addi a0, 1, ->a0"]))
    for name in ("v.json", "report.json"):
        before = Path(name).read_text()
        avs("coverage", "--report", "report.json", "--json", name, "v.json", status=2)
        equal(Path(name).read_text(), before)


main(globals())
