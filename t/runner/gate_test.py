#!/usr/bin/python3
"""Known failures and waivers."""

import json
from pathlib import Path

import yaml
from fixtures import FAILS, PASSES, step, unruly, vector
from harness import avs, cases_of, contains, equal, main, run_report
from schemas import validate_file

PIPE = ("--pipe", unruly())
KNOWN = (*PIPE, "--known-failures", "known.yaml")
ODD_NAME = "null: \"é\" # \x01\n😀"
CASES = {"good": PASSES, ODD_NAME: FAILS, "lacking": [step("unsupported")]}


def record(cases=CASES, *flags):
    avs("run", *PIPE, "--write-known-failures", "known.yaml", *flags, vector(cases), status=None)
    validate_file("known.yaml", "known-failures")
    return yaml.safe_load(Path("known.yaml").read_text())["known-failures"]


def waive(*names, reason="erratum"):
    Path("waivers.yaml").write_text(json.dumps(
        {"format": 1, "waivers": [{"id": "T-v", "cases": names, "reason": reason}]},
        ensure_ascii=False))
    return "--waivers", "waivers.yaml"


def test_the_written_file_makes_the_gate_green():
    equal([entry["case"] for entry in record()], [ODD_NAME, "lacking"])
    report = run_report(*KNOWN, "v.json")
    equal([(case["status"], case.get("excuse")) for case in cases_of(report)],
          [("pass", None), ("fail", "known"), ("unsupported", "known")])
    equal(avs("run", *KNOWN, "v.json").stdout.count("# TODO known"), 2)


def test_a_list_cannot_outlive_its_failures():
    record()
    other_way = [{"set": {"a0": "3"}}, {"expect": {"a0": "2"}}]
    for change, cause in (({ODD_NAME: PASSES}, "now passes"),
                          ({ODD_NAME: other_way}, "another way"),
                          ({ODD_NAME: [step("unsupported")]}, "another way")):
        tap = avs("run", *KNOWN, vector(CASES | change), status=1).stdout
        contains(tap, cause)
        contains(tap, "\nnot ok 2 ")
    tap = avs("run", *KNOWN, vector({"good": PASSES, ODD_NAME: FAILS}), status=1).stdout
    contains(tap, "\n1..3\n")
    contains(tap, "not ok 3 - known failure that no longer exists: T-v: lacking")


def test_a_new_failure_fails_the_gate():
    record()
    avs("run", *KNOWN, vector(CASES | {"good": FAILS}), status=1)


def test_a_case_that_is_not_selected_is_not_gone():
    record()
    avs("run", *KNOWN, "--case", "good", "v.json")
    for index in 1, 2:
        avs("run", *KNOWN, "--shard", f"{index}/2", "--json", f"{index}.json", "v.json",
            status=None)
    avs("merge", "--json", "merged.json", "1.json", "2.json")


def test_rewriting_keeps_reasons_and_what_did_not_run():
    entries = record()
    entries[1]["reason"] = "no such unit yet"
    Path("known.yaml").write_text(yaml.safe_dump({"format": 1, "known-failures": entries}))
    equal(record(CASES, "--case", "lacking"), entries[::-1])
    equal(record(CASES | {ODD_NAME: PASSES}), entries[1:])
    equal(record({"good": PASSES}), [])
    avs("run", *KNOWN, "v.json")


def test_a_run_that_was_cut_off_neither_writes_nor_is_excused():
    record()
    before = Path("known.yaml").read_text()
    done = avs("run", "--pipe", "true", "--write-known-failures", "known.yaml", "v.json", status=3)
    contains(done.stderr, "left as it was")
    equal(Path("known.yaml").read_text(), before)
    avs("run", "--pipe", "true", *waive(*CASES), "v.json", status=3)


def test_waivers():
    path = vector(CASES)
    avs("run", *PIPE, *waive(ODD_NAME), path, status=3)
    report = run_report(*PIPE, *waive(*CASES), path)
    validate_file("waivers.yaml", "waivers")
    equal([case.get("excuse_reason") for case in cases_of(report)], [None, "erratum", "erratum"])


def draft(cases, *flags):
    avs("run", *PIPE, "--write-waivers", "w.yaml", *flags, vector(cases), status=None)
    validate_file("w.yaml", "waivers")
    return yaml.safe_load(Path("w.yaml").read_text())["waivers"]


def test_a_draft_excuses_nothing_until_it_has_reasons_and_then_only_its_results():
    waived = ("run", *PIPE, "--waivers", "w.yaml")
    placeholder = draft(CASES)[0]["reason"]
    contains(avs(*waived, "v.json", status=2).stderr, "w.yaml:7:11: this reason is a placeholder")
    Path("w.yaml").write_text(Path("w.yaml").read_text().replace(placeholder, "bug 12"))
    avs(*waived, "v.json")
    other_way = CASES | {ODD_NAME: [{"set": {"a0": "3"}}, {"expect": {"a0": "2"}}]}
    for cases in other_way, CASES | {"lacking": FAILS}:
        contains(avs(*waived, vector(cases), status=1).stdout, "its waiver is for another result")
    equal([entry["reason"] for entry in draft(other_way)],
          [placeholder + " For another result it was: bug 12", "bug 12"])


def test_a_waiver_of_format_2_names_its_result():
    for rest in "", ", status: fail":
        Path("w.yaml").write_text(
            f"format: 2\nwaivers: [{{id: T-v, cases: good, reason: r{rest}}}]")
        contains(avs("run", "--waivers", "w.yaml", vector(CASES), status=2).stderr, "needs the")


def test_an_unedited_draft_of_format_1_loads_and_excuses_nothing():
    flags = waive("bad", reason="r2 (a0): expected 0x2, observed 0x1")
    contains(avs("run", *flags, vector({"good": PASSES, "bad": FAILS}), status=1).stdout,
             "only repeats the message")


def test_rewriting_binds_the_waivers_of_format_1():
    waive(ODD_NAME, "lacking")
    Path("waivers.yaml").rename("w.yaml")
    equal([entry.get("status") for entry in draft(CASES, "--case", "lacking")],
          ["unsupported", None])
    equal([(entry["status"], entry["reason"]) for entry in draft(CASES)],
          [("fail", "erratum"), ("unsupported", "erratum")])
    contains(Path("w.yaml").read_text(), "format: 2")


def test_rewriting_keeps_each_comment_with_its_entry():
    Path("known.yaml").write_text("""# head é
format: 1  # version
known-failures:
  # about the mended one
  - {id: T-v, case: mended, status: fail}
  # about b
  - id: T-v  # beside é
    case: "b # no comment"
    status: fail
    reason: |  # on the bar
      text # no comment
  # about a
  - {id: T-v, case: a, status: fail}  # after a
# foot
""")
    for _ in range(2):
        entries = record({"a": FAILS, "b # no comment": FAILS, "mended": PASSES})
        equal(entries[1]["reason"], "text # no comment")
        equal([line for line in Path("known.yaml").read_text().splitlines() if line[0] in "#-"],
              ["# head é", "# version", "# about a", "# after a", '- id: "T-v"', "# about b",
               "# beside é", "# on the bar", '- id: "T-v"', "# about the mended one", "# foot"])


def test_a_file_that_is_written_keeps_its_own_reasons_when_another_is_read():
    entries = record()
    entries[1]["reason"] = "mine"
    Path("known.yaml").write_text(yaml.safe_dump({"format": 1, "known-failures": entries}))
    Path("other.yaml").write_text("format: 1\nknown-failures: []\n")
    equal(record(CASES, "--known-failures", "other.yaml"), entries)


def test_bad_files():
    path = vector(CASES)
    contains(avs("run", *waive("nothing"), path, status=2).stderr, "has no case 'nothing'")
    contains(avs("run", *waive("good", reason=" "), path, status=2).stderr, "reason is empty")
    contains(avs("run", *waive("good", "good"), path, status=2).stderr, "twice")
    contains(avs("run", *waive(), path, status=2).stderr, "must name its cases")
    contains(avs("run", "--known-failures", "waivers.yaml", path, status=2).stderr, "'waivers'")
    Path("notes.txt").write_text("my notes\n")
    avs("run", "--write-known-failures", "notes.txt", path, status=2)
    equal(Path("notes.txt").read_text(), "my notes\n")


main(globals())
