#!/usr/bin/python3
"""Flags, selection, list, asm and disasm."""

import subprocess
from pathlib import Path

from fixtures import FAILS, PASSES, vector
from harness import PROGRAM, avs, cases_of, contains, equal, main, run_report


def three_vectors():
    vector({"one": PASSES, "two": FAILS}, "d/a.json", mnemonic="B.DATR", kind="fault")
    vector({"one": PASSES, "inner": [{"expect": {"acr": "0"}}]}, "d/b.json",
           mnemonic=["ADD", "B.IOR"], kind="execution")
    vector({"odd": {"steps": PASSES, "disputed": "why"}}, "d/c.json", source=["contract", "mpfr"])
    return "d"


def selected(*flags):
    lines = avs("list", "--cases", *flags, three_vectors()).stdout.splitlines()
    return [":".join(line.split("\t")[:2]).removeprefix("T-") for line in lines]


def test_selection():
    equal(selected("--id", "t-[ac]"), ["a:one", "a:two", "c:odd"])
    equal(selected("--mnemonic", "add"), ["b:one", "b:inner"])
    equal(selected("--mnemonic", "B.*", "--kind", "fault"), ["a:one", "a:two"])
    equal(selected("--case", "two", "--case", "o?d"), ["a:two", "c:odd"])
    equal(selected("--core"), ["a:one", "a:two", "b:one", "c:odd"])
    equal(selected("--mandatory"), ["a:one", "a:two", "b:one"])
    contains(avs("list", "--id", "T-a", "--id", "T-z", "d", status=2).stderr, "'T-z' selects no")


def test_list():
    equal(avs("list", three_vectors()).stdout.splitlines()[1:], [
        "T-b\t2\tADD,B.IOR\texecution\td/b.json\tA test.", "T-c\t1\t-\t-\td/c.json\tA test."])
    equal(avs("list", "--cases", "d/c.json").stdout, "T-c\todd\t0\tcore\tdisputed\tcontract,mpfr\n")


def test_rerun_only_what_failed():
    run_report(three_vectors(), status=1)
    Path("report.json").rename("first.json")
    again = run_report("--rerun-failed", "first.json", "d", status=1)
    equal([case["name"] for case in cases_of(again)], ["two"])
    run_report("d/b.json")
    contains(avs("run", "--rerun-failed", "report.json", "d", status=2).stderr, "none of these")


def test_bad_command_lines():
    path = vector({"c": PASSES})
    for flags, cause in ((["--jsn", "r"], "did you mean --json"), (["--time", "1"], "no flag"),
                         (["--timeout", "0"], "positive"), (["--timeout", "nan"], "positive"),
                         (["--timeout", "1s"], "positive"), (["-j", "0"], "range"),
                         (["--pipe", ""], "needs a value"), (["--json=a", "--json=b"], "twice"),
                         (["--pipe", "a", "--plugin", "b"], "one target"), (["--json"], "needs"),
                         *((["--shard", bad], "I/N") for bad in ("0/2", "3/2", "1", "1/", "-1/2"))):
        done = avs("run", path, *flags, status=2)
        contains(done.stderr, cause)
        equal(done.stdout, "")
    avs(status=2)
    avs("walk", status=2)
    Path(path).rename("--odd.json")
    avs("run", "--timeout=0.5", "-j2", "--", "--odd.json")


def test_more_jobs_than_the_limit_are_no_error():
    avs("run", "-j", 1000000, vector({"c": PASSES}))


def test_the_log_and_the_plug_in_are_files_of_their_own():
    path = vector({"c": PASSES})
    Path("kept").write_text("kept")
    for command in ["run", path], ["certify", "--suite", path, "--out", "certificate"]:
        for flags in (["--log", path], ["--log", "kept", "--journal", "kept"],
                      ["--log", "kept", "--tap", "kept"], ["--plugin", "kept", "--json", "kept"]):
            contains(avs(*command, *flags, status=2).stderr, "also read or written")
    equal(Path("kept").read_text(), "kept")


def test_no_file_takes_the_place_of_a_closed_stream():
    run = [PROGRAM, "run", "--traffic", "--log", "log", vector({"c": PASSES})]
    for closing, status in (">&-", 3), ("2>&-", 0):
        done = subprocess.run(["sh", "-c", f'"$@" {closing}', "sh", *run], capture_output=True)
        equal((done.returncode, Path("log").read_text()), (status, ""))


def test_asm_and_disasm():
    text = "B.DATR {NORM, U64, Zero, EQ, Default, 0, 0}"
    word = avs("asm", text.lower()).stdout.strip()
    equal(word, "0x01801023")
    saved = "\ufeff" + avs("disasm", word[2:]).stdout.replace("\n", "\r\n\n")
    equal(avs("asm", stdin=saved).stdout, word + "\n")
    done = avs("asm", stdin=f"{text}\nNOSUCH\n", status=2)
    contains(done.stderr, "stdin:2:1: ")
    contains(avs("disasm", "0x123", status=2).stderr, "4, 8, 12 or 16")


main(globals())
