#!/usr/bin/python3
"""What every command promises of the files that it writes."""

import os
import shutil
import subprocess
from itertools import chain
from pathlib import Path

from fixtures import FAILS, PASSES, SERVE, vector
from harness import PROGRAM, avs, contains, equal, main

REPORTS = "--json", "--tap", "--junit", "--html"
ADD = [{"set": {"a0": "5", "a1": "7"}}, {"exec": "ADD a0, a1, ->a2"}, {"expect": {"a2": "12"}}]


def commands():
    """Makes their inputs. Gives each command that writes files, and the flags that name them."""
    vector({"add": ADD}, "suite/v.json")
    avs("run", "--shard", "1/1", "--json", "shard.json", "suite")
    avs("export", "--out", "requests", "suite")
    Path("replies").write_text(avs("serve", stdin=Path("requests").read_text()).stdout)
    avs("image", "--out", "images", "suite")
    return [(("run", "suite"), REPORTS), (("merge", "shard.json"), REPORTS),
            (("report", "shard.json"), REPORTS),
            (("replay", "--requests", "requests", "--replies", "replies", "suite"), REPORTS),
            (("certify", "--suite", "suite", "--out", "new"), REPORTS),
            (("export", "suite"), ["--out"]), (("coverage", "suite"), ["--json"]),
            (("sim", "images/00000.elf"), ["--status", "--trace"])]


def each_output():
    for command, flags in commands():
        for flag in flags:
            shutil.rmtree("new", ignore_errors=True)
            yield (*command, flag)


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_no_older_result_outlasts_a_refusal():
    for command in each_output():
        avs(*command, "out")
        assert Path("out").stat().st_size
        avs(command[0], "--no-such-flag", *command[1:], "out", status=2)
        assert not Path("out").exists(), command


def test_no_older_result_outlasts_a_bad_input():
    for command in commands():
        avs(*command[0], command[1][0], command[0][0] + ".out")
    Path("suite/v.json").write_text("{")
    Path("shard.json").unlink()
    Path("images/00000.elf").write_text("x")
    shutil.rmtree("new")
    for command in (("run", "suite", "--json"), ("merge", "shard.json", "--json"),
                    ("report", "shard.json", "--json"), ("coverage", "suite", "--json"),
                    ("export", "suite", "--out"), ("sim", "images/00000.elf", "--status")):
        avs(*command, command[0] + ".out", status=2)
        assert not Path(command[0] + ".out").exists(), command


def test_no_output_replaces_a_vector_a_profile_or_evidence():
    vector({"other": PASSES}, "other.json")
    Path("profile").write_text("format: 1\nname: c\nrevision: 1\nisa: 0.58.3\n")
    avs("certify", "--suite", "other.json", "--out", "cert", "--journal", "journal")
    os.symlink("cert/report.tap", "link")
    for command in each_output():
        before = snapshot()
        for path in "other.json", "profile", "journal", "link", "cert/new", "images/00000.elf":
            avs(*command, path, status=2)
        equal(snapshot(), before)


def test_files_are_compared_and_not_their_spellings():
    path = vector({"c": FAILS})
    avs("run", "--json", "report.json", path, status=1)
    os.link("report.json", "hard")
    os.symlink("new", "dangling")
    Path("my core").write_text(SERVE)
    Path("netlist").write_text("wires")
    before = snapshot()
    for flags in (("--rerun-failed", "report.json", "--json", "hard"),
                  ("--json", "new", "--tap", "./new"), ("--json", "new", "--tap", "dangling"),
                  ("--journal", "new", "--log", "./new"),
                  ("--write-waivers", "new", "--write-known-failures", "./new"),
                  ("--pipe", "sh 'my core'", "--tap", "my core"),
                  ("--pipe", "sh 'my core'", "--log", "my core"),
                  ("--dut", "netlist", "--html", "./netlist")):
        contains(avs("run", *flags, path, status=2).stderr, "as something else")
    equal(snapshot(), before)
    with open("new", "w") as shown:
        equal(subprocess.run([PROGRAM, "run", "--json", "new", path], stdout=shown,
                             stderr=subprocess.DEVNULL).returncode, 2)


def test_a_forgotten_name_costs_no_report():
    path = vector({"a": PASSES, "b": PASSES})
    for index in 1, 2:
        avs("run", "--shard", f"{index}/2", "--json", f"{index}.json", path)
    Path("notes").write_text("mine")
    before = snapshot()
    contains(avs("merge", "--json", "1.json", "2.json", status=2).stderr, "report of a shard")
    avs("report", "--html", "1.json", "2.json", status=2)
    avs("report", "--json", "1.json", "--html", "page", status=2)
    avs("run", "--tap", "notes", "absent", status=2)
    equal(snapshot(), before)


def test_a_forgotten_name_costs_no_trace_and_no_source():
    for name in "a.s", "b.s":
        Path(name).write_text("C.BSTART.SYS\n")
    avs("asm", "-o", "a.elf", "a.s")
    for _ in range(2):
        avs("sim", "--steps", 1, "--trace", "a.log", "--save", "saved", "a.elf", status=3)
    Path("b.jsonl").write_text('{"rvfi": {"pc_rdata": 0}}\n')
    Path("typed").write_text("C.BSTART.SYS\n")
    before = snapshot()
    for command in (("asm", "-o", "a.s", "b.s"), ("sim", "--log", "a.s", "a.elf"),
                    ("coverage", "--json", "b.jsonl", "a.elf"), ("sim", "--log", "saved", "a.elf"),
                    ("trace", "a.elf", "--save-at", 1, "--save", "a.log")):
        contains(avs(*command, status=2).stderr, "is not written over")
    with open("typed") as source:
        equal(subprocess.run([PROGRAM, "asm", "-o", "typed", "-"], stdin=source,
                             stderr=subprocess.DEVNULL).returncode, 2)
    equal(snapshot(), before)
    avs("run", "--log", "b.jsonl", vector({"c": PASSES}))


def test_nothing_else_goes_into_a_folder_that_is_being_filled():
    for flag in "--json", "--journal", "--log":
        contains(avs("certify", "--suite", vector({"c": PASSES}), "--out", "cert", flag,
                     "cert/report.json", status=2).stderr, "outside it")


def test_a_rewritten_file_keeps_its_mode_and_its_link():
    os.symlink("behind", "out")
    program = "images/00000.elf"
    for command in chain(each_output(), [("sim", program, "--save"), ("sim", program, "--log")]):
        Path("behind").write_text("old")
        os.chmod("behind", 0o640)
        avs(*command, "out")
        equal(os.stat("behind").st_mode & 0o777, 0o640)
        assert Path("out").is_symlink() and Path("behind").read_bytes() not in (b"old", b"")


main(globals())
