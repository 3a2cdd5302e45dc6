#!/usr/bin/python3
"""TAP, JSON and the terminal."""

import os
import pty
import subprocess
from pathlib import Path

from fixtures import FAILS, PASSES, behaving, only_case, step, unruly, vector
from harness import PROGRAM, avs, cases_of, contains, equal, main, run_report
from schemas import validate

NASTY = ["a # SKIP b", "a # TODO b", "back\\# TODO", "two\nok 9 - lines", "Bail out!", "\x1b[2J",
         "it's \"quoted\" $(touch hacked) `touch hacked`", "*", "é😀", "-x", "ends with \\"]


def prove(tap):
    Path("saved.tap").write_text(tap)
    return subprocess.run(["prove", "--norc", "--exec", "cat", "saved.tap"], text=True,
                          capture_output=True)


def on_terminal(*arguments):
    leader, follower = pty.openpty()
    run = subprocess.Popen([PROGRAM, *arguments], stdout=follower)
    os.close(follower)
    shown = b""
    try:
        while chunk := os.read(leader, 4096):
            shown += chunk
    except OSError:
        run.wait()
    return shown.decode()


def test_prove_agrees_with_the_exit_status():
    pipe = ("--pipe", unruly())
    for case, status in (({"steps": PASSES}, 0), ({"steps": FAILS}, 1),
                         ({"steps": FAILS, "disputed": "a\n# reason"}, 3),
                         ({"steps": [step("unsupported")]}, 3), ({"steps": [step("error")]}, 3),
                         ({"steps": [step("chatter"), step("crash")]}, 3)):
        proved = prove(avs("run", *pipe, vector({"c": case}), status=status).stdout)
        equal(proved.returncode == 0, status == 0)
        assert "Parse errors" not in proved.stdout, proved.stdout
    path = vector({"a": PASSES, "b": {"steps": FAILS, "disputed": "a\n# reason"}})
    equal(prove(avs("run", path).stdout).returncode, 0)
    assert prove(avs("run", "--pipe", unruly() + "; exit 1", path, status=3).stdout).returncode


def test_names_stay_text_in_tap():
    tap = avs("run", vector({name: FAILS for name in NASTY}), status=1).stdout
    proved = prove(tap).stdout
    contains(proved, f"Failed {len(NASTY)}/{len(NASTY)} subtests")
    assert "Parse errors" not in proved and "\x1b" not in tap
    assert tap.startswith(f"TAP version 13\n1..{len(NASTY)}\n")


def test_the_rerun_command_runs_that_one_case():
    path = vector({name: FAILS for name in NASTY}, "it's here/v.json")
    for case in cases_of(run_report("--pipe", unruly(), path, status=1)):
        again = subprocess.run(case["finding"]["rerun"].replace(" run ", " run --json r.json ", 1),
                               shell=True, capture_output=True, text=True)
        equal(again.returncode, 1)
        contains(again.stdout, "\n1..1\n")
    assert not Path("hacked").exists()


def test_a_failure_shows_where_what_and_how():
    Path("v.yaml").write_text("""format: 1
id: T
summary: s
cases:
  - name: c
    steps:
      - set: {mem32@0x10: [0x3f800000, 0x40000000, 7]}
      - exec: 0x00000000
      - expect:
          mem32@0x10: {value: [0x3f800000, 0x40400000, 7], type: FP32}
""")
    word = avs("asm", "BSTART.TLOAD U32").stdout.strip()
    Path("v.yaml").write_text(Path("v.yaml").read_text().replace("0x00000000", word))
    finding = cases_of(run_report("v.yaml", status=1))[0]["finding"]
    equal((finding["line"], finding["expected"], finding["observed"]),
          (10, "0x40400000 (3)", "0x40000000 (2)"))
    contains(finding["steps"][1], "line 8: exec BSTART.TLOAD U32")
    equal(finding["grid"][0]["observed"], [None, "0x40000000 (2)", None])
    for shown in avs("run", "v.yaml", status=1).stdout, on_terminal("run", "v.yaml"):
        for part in "v.yaml", "BSTART.TLOAD U32", "0x40400000 (3)", "--case c v.yaml":
            contains(shown, part)


def test_a_tile_failure_has_a_grid_of_its_rows():
    tile = {"type": "U8", "valid_rows": "2", "valid_columns": "2"}
    case = only_case([{"set": {"tile@3": {**tile, "capacity": "128", "data": [[1, 2], [3, 4]]}}},
                      {"expect": {"tile@3": {**tile, "data": [[1, 9], [9, 4]]}}}], status=1)
    equal(case["finding"]["subject"], "tile@3[0][1]")
    equal([row["observed"] for row in case["finding"]["grid"]], [[None, "0x2"], ["0x3", None]])


def test_a_terminal_gets_a_summary_and_no_tap():
    shown = on_terminal("run", vector({"a": PASSES, "\x1b]0;title\x07": FAILS}))
    contains(shown, "FAIL: 1 pass, 1 fail")
    assert "TAP version" not in shown and "\x1b]" not in shown


def test_a_report_of_every_status_fits_the_schema():
    path = vector({"pass": PASSES, "fail": FAILS, "disputed": {"steps": FAILS, "disputed": "why"},
                   "unsupported": [step("unsupported")], "error": [step("chatter"), step("exit")],
                   "not-run": PASSES})
    for flags in (), ("--shard", "1/1"):
        report = run_report("--pipe", unruly(), "--restarts", 0, *flags, path, status=1)
        validate(report, "report")
        equal({case["name"]: 1 for case in cases_of(report) if case["name"] == case["status"]},
              report["summary"])


def test_an_output_that_cannot_be_written_stops_the_run_before_it_starts():
    path = behaving("ok")
    before = Path(path).read_text()
    for flags in (("--json", "no/such/report.json"), ("--json", "."), ("--json", "./" + path),
                  ("--json", "same", "--tap", "same")):
        avs("run", "--pipe", "touch started", *flags, path, status=2)
    assert not Path("started").exists() and Path(path).read_text() == before


def test_a_report_that_is_lost_is_no_pass():
    path = vector({"c": PASSES})
    contains(avs("run", "--json", "/dev/full", path, status=3).stderr, "No space")
    with open("/dev/full", "w") as full:
        equal(subprocess.run([PROGRAM, "run", path], stdout=full,
                             stderr=subprocess.DEVNULL).returncode, 3)


def test_traffic():
    shown = avs("run", "--traffic", "--case", "b", vector({"a": FAILS, "b": PASSES})).stderr
    equal([" ".join(line.split()) for line in shown.splitlines()], [
        "--- T-v: b", "1 reset - 0 0 @pto 1 ok 0", "2 set gpr 2 1 @pto 2 ok 0",
        "3 get gpr 2 0 @pto 3 ok 1"])


main(globals())
