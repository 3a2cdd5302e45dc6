#!/usr/bin/python3
"""What stays out of reports, journals and certificates."""

import gzip
import json
import os
import subprocess
from pathlib import Path

from fixtures import FAILS, PASSES, SERVE, step, unruly, vector
from harness import avs, cases_of, contains, equal, main, run_report

REPORTS = ("--json", "out/r.json", "--tap", "out/r.tap", "--junit", "out/r.xml",
           "--html", "out/r.html")


def nowhere(folder, *secrets):
    paths = list(Path(folder).iterdir())
    assert paths
    for path in paths:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as stream:
            text = stream.read()
        for secret in secrets:
            assert secret not in text, f"{secret} is in {path}"


def test_each_way_to_write_an_assignment_is_hidden():
    path = vector({"c": PASSES})
    for typed, stored in (
            ("KEY=a1 B=2 true", "KEY=${KEY?} B=${B?} true"),
            ("KEY='a b' true", "KEY=${KEY?} true"), ('KEY="a \\" b"c\\ d true', "KEY=${KEY?} true"),
            ("export KEY=a;true", "export KEY=${KEY?};true"),
            ("KEY=$(echo a b) true", "KEY=${KEY?} true"),
            ('env "KEY=a b" true', 'env "KEY=${KEY?}" true'),
            ("sh -c 'KEY=\"a b\" true'", "sh -c 'KEY=${KEY?} true'"),
            ('sh -c "cd .; KEY=\\"a b\\" true"', 'sh -c "cd .; KEY=${KEY?} true"'),
            ("true --api-key=a=b +seed=5", "true --api-key=${api_key?} +seed=${seed?}"),
            ('KEY="$HOME" true +elf={elf} a = b c=', 'KEY="$HOME" true +elf={elf} a = b c=')):
        equal(run_report("--pipe", typed, path, status=3)["run"]["target"]["command"], stored)


def test_no_report_or_journal_holds_a_value_even_if_the_target_says_it():
    os.mkdir("out")
    path = vector({"bad": FAILS, "crash": [step("crash")], "good": PASSES})
    target = f'export KEY=hunter2; echo "no licence $KEY" >&2; {unruly()}; echo "$KEY" >&2; exit 1'
    done = avs("run", "--pipe", target, *REPORTS, "--keep-replies", "--journal", "out/journal",
               "--write-known-failures", "out/known.yaml", path, status=1)
    contains(done.stdout, "no licence (hidden)")
    assert "hunter2" not in done.stdout
    nowhere("out", "hunter2")


def test_nor_does_what_fuzz_or_a_broken_preamble_prints():
    says = "export KEY=hunter2; echo $KEY >&2"
    pipe = "--pipe", f"{says}; {SERVE}; exit 1", "--count", 1
    for command in (("fuzz", *pipe), ("fuzz", "--length", 100, *pipe),
                    ("run", "--image", says + " {elf} {result}", vector({"c": PASSES}))):
        done = avs(*command, status=3)
        contains(done.stdout + done.stderr, "(hidden)")
        assert "hunter2" not in done.stdout + done.stderr, command


def test_the_rerun_command_takes_the_value_from_the_environment():
    target = f'MODE=fast; test "$MODE" = "$(echo ZmFzdA | base64 -d 2>&-)" && {SERVE}'
    report = run_report("--pipe", target, vector({"c": FAILS}), status=1)
    rerun = cases_of(report)[0]["finding"]["rerun"]
    for variables, status, said in ({"MODE": "fast"}, 1, "expected 0x2"), ({}, 3, "MODE"):
        again = subprocess.run(rerun, shell=True, env=os.environ | variables, text=True,
                               capture_output=True)
        equal(again.returncode, status)
        contains(again.stdout, said)


def test_commands_that_differ_in_a_value_are_still_different_targets():
    path = vector({"a": PASSES})
    journaled = "--dut", path, "--journal", "journal", path
    for _ in range(2):
        avs("run", "--pipe", f"BUGS=0 {SERVE}", *journaled)
    contains(avs("run", "--pipe", f"BUGS=1 {SERVE}", *journaled, status=2).stderr, "another target")


def as_format_1(text, command):
    """The first line of a journal, or a report, as format 1 had it."""
    stored = json.loads(text)
    stored["journal" if "journal" in stored else "format"] = 1
    stored["run"]["target"]["command"] = command
    del stored["run"]["target"]["values_fingerprint"]
    return json.dumps(stored, separators=(",", ":")).replace("${KEY?}", "hunter2")


def test_what_format_1_stored_opens_and_passes_no_value_on():
    os.mkdir("out")
    path, target = vector({"c": FAILS}), f"KEY=hunter2 {SERVE}"
    journaled = "run", "--pipe", target, "--dut", path, "--journal", "journal", path
    avs(*journaled, "--json", "old.json", status=1)
    Path("old.json").write_text(as_format_1(Path("old.json").read_text(), target))
    avs("report", *REPORTS, "old.json", status=1)
    nowhere("out", "hunter2")
    head, rest = Path("journal").read_text().split("\n", 1)
    Path("journal").write_text(as_format_1(head, target) + "\n" + rest)
    equal(avs(*journaled, "--traffic", status=1).stderr, "")


def test_a_certificate_holds_no_command_and_no_absolute_path():
    here = os.getcwd()
    path = Path(vector({"bad": FAILS, "crash": [step("crash")], "good": PASSES})).resolve()
    target = f"pwd >&2; {unruly('--hello', f'ok 1 isa=0.58.3 name={here}/core')} # marker"
    avs("certify", "--suite", path, "--pipe", target, "--dut", path, "--out", "cert", status=1)
    nowhere("cert", here, "marker", "unruly", "/usr/")
    contains(avs("verify", "--suite", path, "cert", status=1).stdout, "the evidence is intact")


main(globals())
