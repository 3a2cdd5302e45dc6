#!/usr/bin/python3
"""`pto-avs fuzz --length`: verdicts, findings, shards, time and interruption."""

import re
import signal
import subprocess
from pathlib import Path

import schemas
from harness import PROGRAM, avs, contains, equal, main
from targets import SERVE, allowed_readings, planted

SIM = f"{PROGRAM} sim --result {{result}} {{elf}}"
HIGH_RAM = 'format: 1\nname: high\nrevision: "1"\nisa: 0.58.3\nram_base: 0x80000000\n'


def fuzz(*flags, status=0):
    return avs("fuzz", "--length", 3000, *flags, status=status).stdout


def failing(output):
    return sorted(map(int, re.findall(r"(?m)^program (\d+): fail", output)))


def test_a_correct_core_passes_on_every_kind_of_target():
    Path("high.yaml").write_text(HIGH_RAM)
    others = ",".join(group[1] for group in allowed_readings())
    for flags in (["--readings", "default"], ["--pipe", f"{SERVE} --readings {others}"],
                  ["--image", SIM, "--profile", "high.yaml"],
                  ["--image", f"{PROGRAM} sim --readings {others} --result {{result}} {{elf}}"]):
        contains(fuzz(*flags, "--count", 4, "-j", 2), "pass: 4 pass\n")
    assert not Path("fuzz-findings").exists()


def test_findings_are_small_fail_on_the_core_pass_on_the_model_and_share_a_cause():
    core = planted("addtpc-scale")
    output = fuzz(*core, "--count", 3, "--findings", 2, status=1)
    contains(output, "1 more went wrong")
    equal(len(re.findall("Likely cause", output)), 1)
    assert all(int(size) <= 2 for size in re.findall(r"shrunk to (\d+)", output)), output
    vectors = sorted(Path("fuzz-findings").rglob("*.yaml"))
    equal(len(vectors), 4)
    for vector in vectors:
        schemas.validate_file(vector, "vector")
        contains(vector.read_text(), "addtpc")
        avs("run", vector)
        avs("run", *core, vector, status=1)
    avs("sim", "fuzz-findings/long/kit-fuzz-1-0.elf")

    before = {vector: vector.read_text() for vector in vectors}
    contains(fuzz(*core, "--count", 1, "--weights", "integer", status=1), "KIT-FUZZ-1-0-2")
    equal({vector: vector.read_text() for vector in vectors}, before)


def test_a_rare_fault_is_cut_down_to_its_instruction_and_shards_share_the_work():
    flags = *planted("rem-swapped"), "--count", 6
    whole = failing(fuzz(*flags, "--findings", 0, status=1))
    parts = [failing(fuzz(*flags, "--findings", 0, "--shard", f"{shard}/2", "-j", 2, status=None))
             for shard in (1, 2)]
    equal(sorted(parts[0] + parts[1]), whole)
    output = fuzz(*flags[:2], "--first", whole[0], "--count", 1, status=1)
    assert int(re.search(r"shrunk to (\d+)", output)[1]) <= 3, output
    contains(next(Path("fuzz-findings").glob("*.yaml")).read_text(), "hl.rem ")


def test_a_time_budget_ends_the_run_and_says_where_to_go_on():
    output = fuzz("--time", 0.001, "--first", 5)
    programs = int(re.search(r"pass: (\d+) pass", output)[1])
    contains(output, f"The time is up. To resume, give the same command --first {5 + programs}\n")


def test_an_interrupted_campaign_keeps_its_findings_and_says_where_to_resume():
    command = [PROGRAM, "fuzz", *planted("addtpc-scale"), "--length", "3000", "--count", "100000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        while "The long program" not in (line := child.stdout.readline()):
            assert line
        child.send_signal(signal.SIGINT)
        rest = child.stdout.read()
    equal(child.returncode, 1)
    first, count = map(int, re.search(r"Interrupted.* --first (\d+) --count (\d+)", rest).groups())
    assert first >= 1 and first + count == 100000
    avs("run", "fuzz-findings")


def test_a_target_that_gives_no_verdict_gets_no_pass():
    for command in "false", f"{SERVE} | sed -u 50q":
        output = fuzz("--pipe", command, "--restarts", 1, "--findings", 0, "--timeout", 5, status=3)
        contains(output, "The target gives no verdicts")
    contains(fuzz("--pipe", f"{SERVE}; exit 7", "--count", 1, status=3), "ended in failure")


def test_flags_of_the_other_kind_of_program_are_refused():
    contains(avs("fuzz", "--time", 5, status=2).stderr, "go with --length")
    contains(avs("fuzz", "--length", 500, "--only", "tile", status=2).stderr, "--weights")


main(globals())
