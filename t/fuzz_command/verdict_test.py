#!/usr/bin/python3
"""A correct target passes, whatever it makes of the open points, and no other target does."""

import re
from pathlib import Path

from harness import PROGRAM, avs, contains, equal, main
from targets import SERVE, allowed_readings, filtered, findings

PROFILE = 'format: 1\nname: small\nrevision: "1"\nisa: 0.58.3\n'

SIM = f"{PROGRAM} sim --result {{result}} {{elf}}"
RULED = ["--readings", "start-takes-branch"]  # it declares no side of an open erratum


def serving(*readings):
    return ["--pipe", f"{SERVE} --readings {','.join(readings)}"]


def test_the_model_passes_through_a_pipe_and_the_programs_reach_far():
    done = avs("fuzz", "--pipe", SERVE, "--count", 1200)
    contains(done.stdout, "pass: 1200 pass\n")
    legal, forms, operations = (int(re.search(pattern, done.stdout)[1]) for pattern in (
        r"(\d+) have no trap", r"completed (\d+) of", r"committed (\d+) of"))
    assert 1000 < legal < 1150 and forms > 500 and operations > 100, done.stdout
    assert not Path("fuzz-findings").exists()


def test_a_core_passes_whichever_allowed_sides_it_takes():
    others = [group[1] for group in allowed_readings()]
    assert len(others) > 25
    for seed, readings in enumerate((others, others[::2], others[1::2])):
        avs("fuzz", *serving(*readings), "--count", 700, "--seed", seed, *RULED)


def test_a_side_that_is_declared_or_ruled_is_tested():
    Path("p.yaml").write_text(PROFILE + "mnemonics: [C.CMP.EQI]\n")
    flags = ["fuzz", "--profile", "p.yaml", "--count", 20, *serving("empty-compare-traps")]
    avs(*flags, "--readings", "empty-compare-traps")
    avs(*flags, "--readings", "empty-compare-reads-zero", status=1)
    Path("p.yaml").write_text(Path("p.yaml").read_text() + "readings: [empty-compare-reads-zero]\n")
    avs(*flags, "--out", "declared", status=1)
    contains(next(Path("declared").iterdir()).read_text(), "--readings empty-compare-reads-zero")
    Path("p.yaml").write_text(PROFILE + "features: [commands]\n")
    for ruled in ("start-drops-branch", "frames-use-r2"):
        avs("fuzz", "--profile", "p.yaml", "--count", 60, "--findings", 0, *serving(ruled), *RULED,
            status=1)


def test_an_image_target_runs_every_program_and_loses_no_error():
    Path("p.yaml").write_text(PROFILE + "mnemonics: [ADD]\n")
    flags = ["fuzz", "--profile", "p.yaml", "--findings", 0, "--image"]
    contains(avs(*flags, SIM, "--count", 2100).stdout, "2100 programs")
    dies = "[ $(wc -c <{elf}) -lt 40000 ] || exit 7; "
    contains(avs(*flags, dies + SIM, "--count", 100, status=3).stdout, "without a verdict")


def test_a_core_that_runs_images_passes_but_not_with_the_small_preamble():
    flags = ["fuzz", "--image", SIM, "--only", "scalar"]
    contains(avs(*flags, "--count", 60, "--seed", 5).stdout, "cannot judge")
    contains(avs(*flags, "--count", 3, "--small-preamble", status=3).stdout, ": 0 pass")


def test_a_profile_bounds_the_words_the_state_and_the_memory():
    Path("p.yaml").write_text(PROFILE + "mnemonics: [ADD, LW, SW]\nram_base: 0x40000\n")
    avs("fuzz", "--pipe", f"tee requests | {SERVE}", "--profile", "p.yaml", "--count", 40)
    requests = [line.split()[1:] for line in Path("requests").read_text().splitlines()]
    words = [f"0x{value:0>8}" for verb, _, _, value in requests if verb == "step"]
    equal({line.split()[0] for line in avs("disasm", *words).stdout.splitlines()},
          {"add", "lw", "sw"})
    names = {name for verb, name, _, _ in requests if verb in ("set", "get")}
    equal(names - {"trap.class"}, {"gpr", "tpc", "mem64", "trap.argument"})
    assert all(0x40000 <= int(index, 16) < 0x41000
               for _, name, index, _ in requests if name == "mem64")
    contains(avs("fuzz", "--profile", "p.yaml", "--only", "tile", status=2).stderr, "scope")


def test_a_target_that_gives_no_verdict_does_not_pass():
    for target, cause in ((filtered("1!s/ \\(ok\\|trap\\) .*/ unsupported 0/"), "0 pass"),
                          (filtered("300s/ \\(ok\\|trap\\) .*/ unsupported 0/"), "1 unsupported"),
                          (["--pipe", "false"], "before it answered hello"),
                          (["--pipe", f"{SERVE}; echo leak >&2; exit 9"], "last words: leak")):
        contains(avs("fuzz", *target, "--count", 10, status=3).stdout, cause)
    equal(findings(), {})


def test_bad_input():
    Path("file").touch()
    for flags, cause in ((["--only", "vector"], "scalar or tile"), (["--count", 0], "range"),
                         (["--out", "file"], "not a folder"), (["--profile", "none"], "none"),
                         (filtered("s/isa=0.58.3/isa=0.59.0/"), "0.59.0")):
        contains(avs("fuzz", "--count" if "--count" not in flags else "--seed", 1, *flags,
                     status=2).stderr, cause)


def test_each_exclusion_has_a_reason():
    listed = avs("fuzz", "--exclusions").stdout
    assert re.fullmatch(r"(\S.+\n    \S.+\.\n)+", listed)
    equal(listed.count("readings of erratum"), len(allowed_readings()))
    assert "erratum 28 " not in avs("fuzz", "--exclusions", "--readings", "return-reads-ra").stdout


main(globals())
