#!/usr/bin/python3
"""The scripts and CI jobs in examples/, on an installation whose bundled suite is small."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import yaml

from harness import PROGRAM, ROOT, avs, contains, equal, main
from samples import FAILS, PASSES, excuse_file, step, unruly, vector

PROFILE = "format: 1\nname: my-core\nrevision: r1\nisa: 0.58.3\n"


def shell(script, status=0, **variables):
    done = subprocess.run(["bash", "-ec", script], env={**os.environ, **variables}, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=300)
    assert done.returncode == status, f"exit {done.returncode}, not {status}\n{done.stdout}"
    return done.stdout


def set_up(cases):
    vector(cases, "pto-avs/vectors/v.json")
    Path("pto-avs/build").mkdir(exist_ok=True)
    Path("my-core.yaml").write_text(PROFILE)


def farm(status, **variables):
    shutil.copy(PROGRAM, "pto-avs/build")
    shutil.copytree(ROOT / "examples/farm", "the recipes", dirs_exist_ok=True)
    return shell("'the recipes/with-parallel' -j 2", status, HOME=os.getcwd(),
                 PATH=f"{Path('pto-avs/build').resolve()}:{os.environ['PATH']}",
                 CORE=unruly("--record", "requests"), DUT="my-core.yaml", PROFILE="my-core.yaml",
                 SUITE="pto-avs/vectors", SHARDS="3", WORK="the work", **variables)


def test_parallel_certifies_and_resumes():
    set_up({f"c{number}": [step("ok")] for number in range(7)})
    contains(farm(0), "VERIFIED: the evidence is intact and is a pass")
    equal(Path("requests").read_text().count(" step "), 7)
    shutil.rmtree("the work/certificate")
    journal = Path("the work/shard-2.journal")
    journal.write_bytes(journal.read_bytes()[:-5])
    contains(farm(0), "VERIFIED: the evidence is intact and is a pass")
    equal(Path("requests").read_text().count(" step "), 8)


def test_parallel_certifies_a_failure_only_under_a_waiver():
    set_up({"a": PASSES, "b": PASSES, "c": FAILS})
    contains(farm(1), "2 pass, 1 fail")
    assert Path("the work/report.html").exists() and not Path("the work/certificate").exists()
    _, path = excuse_file("waivers", [{"id": "T-v", "cases": "c", "reason": "erratum 1"}])
    contains(farm(0, WAIVERS=path), "with waivers")


def check_gate(steps, afterwards):
    """A known failure passes the job, and a new one fails it. Stand-ins do the two builds."""
    set_up({"good": PASSES, "known": FAILS})
    Path("pto-avs/tools").mkdir()
    Path("pto-avs/tools/setup").symlink_to("/bin/true")
    Path("pto-avs/small").write_text(f"#!/bin/sh\nexec '{PROGRAM}' \"$@\" pto-avs/vectors\n")
    Path("pto-avs/build.ninja").write_text(
        "rule copy\n command = install $in $out\nbuild build/pto-avs: copy small\n")
    Path("Makefile").write_text(f"my-core:\n\techo \"exec {unruly()}\" >$@ && chmod +x $@\n")
    avs("run", "--write-known-failures", "known-failures.yaml", "pto-avs/vectors", status=1)
    shell("\n".join(steps))
    equal(json.loads(Path("report.json").read_text())["excused"], 1)
    set_up({"good": FAILS, "known": FAILS})
    shell("\n".join(steps), status=1)
    contains(Path("report.xml").read_text(), 'failures="1"')
    return shell("\n".join(afterwards), GITHUB_STEP_SUMMARY="summary")


def example(name):
    return yaml.safe_load((ROOT / "examples/ci" / name).read_text())


def test_github_actions():
    steps = [each for each in example("github-actions.yml")["jobs"]["conformance"]["steps"]
             if "run" in each]
    shown = check_gate([each["run"] for each in steps if "if" not in each],
                       [each["run"] for each in steps if "if" in each])
    equal(shown, "not ok 1 - T-v: good\n")
    contains(Path("summary").read_text(), "0 pass, 2 fail; 1 known")


def test_gitlab_ci():
    job = example("gitlab-ci.yml")["conformance"]
    contains(check_gate(job["script"], job["after_script"]), "0 pass, 2 fail; 1 known")
    for path in *job["artifacts"]["paths"], job["artifacts"]["reports"]["junit"]:
        assert Path(path).exists()


main(globals())
