#!/usr/bin/python3
"""Cases that are programs, on targets that are stepped."""

import json
import re
import textwrap
from pathlib import Path

from fixtures import SERVE, statuses, vector
from harness import ROOT, avs, cases_of, contains, equal, main, run_report
from schemas import validate_file

MODEL = "--readings", "default"
SERVED = f"{SERVE} --readings default"
HEAD = "format: 2\nisa: 0.58.3\nid: T\nsummary: s\ncases:\n"
COUNT = """
loop: BSTART.STD COND, loop
      addi a1, 3, ->a1
      subi a0, 1, ->a0
      setc.ne a0, zero
      BSTOP
"""
HANDLED = """
      BSTART.SYS FALL
      addtpc %tpcrel_hi(handler), ->a0
      addi a0, %tpcrel_lo(handler), ->a0
      ssrset a0, 0xf01
      ebreak 0
      addi a1, 1, ->a1
handler:
      BSTART.STD FALL
      addi a1, 2, ->a1
"""


def saved(*steps, **rest):
    return vector({"c": {"steps": steps, **rest}}, format=2, isa="0.58.3")


def counting(passes=5, **run):
    return saved({"set": {"a0": passes}}, {"run": COUNT, **run}, {"expect": {"a1": 3 * passes}})


def profile(**keys):
    Path("p.json").write_text(json.dumps(
        {"format": 1, "name": "n", "revision": "r", "isa": "0.58.3", **keys}))
    return "--profile", "p.json"


def refused(path, cause):
    contains(avs("run", path, status=2).stderr, cause)


def finding(path, edit):
    report = run_report("--pipe", f"{SERVED} | sed -u '{edit}'", path, status=1)
    return cases_of(report)[0]["finding"]


def manual_example():
    text = (ROOT / "docs/vectors.md").read_text().split("## Programs")[1]
    example = re.search(r"(?s)yaml\n(.*?)```", text)[1]
    Path("v.yaml").write_text(HEAD + textwrap.indent(example, " "))
    return "v.yaml"


def test_the_example_of_the_manual_runs_on_every_stepped_target():
    path = manual_example()
    validate_file(path, "vector")
    avs("run", *MODEL, path)
    avs("run", "--pipe", SERVED, *profile(ram_base="0x180000000"), path)
    avs("export", "--out", "requests", path)
    requests = Path("requests").read_text()
    equal(requests.count(" step "), 51)
    Path("replies").write_text(avs("serve", *MODEL, stdin=requests).stdout)
    avs("replay", "--requests", "requests", "--replies", "replies", path)


def test_a_failure_names_its_part_or_its_instruction():
    path = manual_example()
    message = finding(path, "s/ok 37$/ok 36/")["message"]
    contains(message, "the stored sum: mem64@0x1020 (total): expected 0x37")
    wrong_turn = finding(path, "s/ok 1000$/ok 1014/")
    contains(wrong_turn["message"], "instruction 5 of the program, at 0x1010 (loop+16): tpc")
    contains(Path(path).read_text().splitlines()[wrong_turn["line"] - 1], "BSTART.STD FALL")


def test_the_model_is_trusted_only_where_it_meets_the_case():
    avs("run", *MODEL, counting(instructions=25))
    refused(counting(instructions=26), "ends after 25 instructions")
    refused(counting(instructions=24), "has not ended after its 24")
    refused(counting(0), "the limit of 1000000 instructions")
    refused(saved({"set": {"a0": 1}}, {"run": COUNT}, {"expect": {"a1": 4}}), "is 0x3 and not 0x4")


def test_programs_that_cannot_be_cases():
    check = {"expect": {"a0": 0}}
    for program, cause in (("BSTART.STD FALL\nldi [zero, 0], ->a0\nebreak 0", "has no handler"),
                           ("x: BSTART.STD DIRECT, x", "ends inside a block"),
                           ("BSTOP\n.org ram+0x4000000\n.byte 1", "first 64 MiB"),
                           ("BSTART.STD FALL\nlui 0x4000, ->a1\nldi [a1, 0], ->a0", "outside"),
                           ("BSTART.STD FALL\nj nowhere", "'nowhere' is not defined, at line 2")):
        refused(saved({"run": program}, check), cause)
    refused(saved({"run": COUNT}), "needs an expect")
    refused(saved({"run": COUNT}, {"run": COUNT}, check), "one run step")
    refused(saved({"run": COUNT}, {"expect": {"a0": "lop"}}), "'lop' is not defined")
    refused(vector({"c": [{"run": "BSTART.STD FALL"}, check]}), "needs 'format: 2'")


def test_a_trap_goes_to_the_handler_and_is_checked():
    path = saved({"run": HANDLED, "instructions": 7}, {"expect": {"a1": 2}})
    avs("run", *MODEL, path)
    contains(finding(path, "s/trap 32/trap 4/")["message"], "expected trap 50")


def test_a_program_that_depends_on_a_reading_must_say_so():
    steps = {"run": "BSTART.STD FALL\nc.cmp.eqi t#1, 0, ->t\nadd t#1, zero, ->a0"}, {
        "expect": {"a0": 1}}
    refused(saved(*steps), "under the allowed reading empty-compare-traps")
    path = saved(*steps, needs=["empty-compare-reads-zero"])
    equal(statuses(run_report(*MODEL, path)), ["pass"])
    other = "--readings", "empty-compare-traps"
    equal(statuses(run_report(*other, path, status=3)), ["disputed"])
    avs("run", *other, *profile(readings=["empty-compare-reads-zero"]), path, status=1)


def test_each_outcome_has_its_own_path():
    program = HANDLED.replace("ebreak 0", "c.cmp.eqi t#1, 0, ->t")
    path = saved({"run": program}, outcomes=[
        {"readings": "empty-compare-reads-zero", "steps": [{"expect": {"a1": 3}}]},
        {"readings": "empty-compare-traps", "steps": [{"expect": {"a1": 2}}]}])
    for reading in "empty-compare-reads-zero", "empty-compare-traps":
        avs("run", "--readings", reading, path)


def test_scope_follows_the_path_and_the_ram():
    far = "BSTART.STD FALL\nsdi a0, [a0, 0]\nBSTOP\n_end: mul a0, a0, ->a0"
    path = vector({name: [{"set": {"a0": address}}, {"run": far}, {"expect": {"a0": address}}]
                   for name, address in (("near", "ram+0xffff8"), ("far", "ram+0x100000"))},
                  format=2, isa="0.58.3")
    equal(len(cases_of(run_report(*MODEL, path))), 2)
    small = run_report(*MODEL, *profile(), path)
    equal((len(cases_of(small)), small["scope"]), (1, "ram_size: 0x100000"))
    flags = profile(ram_size="0x200000", mnemonics=["BSTART.STD", "SDI", "BSTOP"])
    equal(len(cases_of(run_report(*MODEL, *flags, path))), 2)


def test_a_long_program_has_a_short_transcript_that_restores():
    program = "BSTART.STD FALL\n" + "addi a0, 1, ->a0 # a long text\n" * 5000
    path = saved({"run": program}, {"expect": {"a0": 5000}})
    for _ in range(2):
        avs("run", *MODEL, "--journal", "journal", path)
    assert len(Path("journal").read_text().splitlines()[-1]) < 200


def test_a_loop_has_a_short_transcript_and_a_wrong_period_is_no_pass():
    path = counting(5000)
    avs("run", *MODEL, "--keep-replies", "--json", "kept.json", path)
    kept = Path("kept.json").read_text()
    period = re.findall(r" /\w+", kept)[-1]
    assert len(kept) < 5000
    avs("certify", "--from", "kept.json", "--suite", path, "--out", "sound")
    for wrong in " /0", " /1", " /ffffff":
        Path("kept.json").write_text(kept.replace(period, wrong))
        assert avs("certify", "--from", "kept.json", "--suite", path, "--out", "forged" + wrong[2:],
                   status=None).returncode


def test_the_deadline_follows_the_progress_of_a_program():
    path = counting(10000)
    pauses = "/^@pto [0-9a-f]*[048c]000 /e sleep 0.4"
    avs("run", "--pipe", f"{SERVED} | stdbuf -oL sed '{pauses}'", "--timeout", 1.3, path)
    report = run_report("--pipe", f"{SERVED} | sed -u '/^@pto 100 /e sleep 60'", "--timeout", 0.3,
                        path, status=3)
    assert re.match(r"instruction \d+ of the program.*timeout",
                    cases_of(report)[0]["finding"]["message"])


main(globals())
