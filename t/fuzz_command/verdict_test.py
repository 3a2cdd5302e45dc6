#!/usr/bin/python3
"""A correct target passes, whatever it makes of the open points, and no other target does."""

import re
from pathlib import Path

from harness import PROGRAM, avs, contains, equal, main
from targets import SERVE, filtered, findings, planted

PROFILE = 'format: 1\nname: small\nrevision: "1"\nisa: 0.58.3\n'

# Each is another reading of the specification, or another choice that it allows.
OTHER_READINGS = [
    ("scalar", "block/frame.c", "STACK_POINTER = 2", "STACK_POINTER = 1"),
    ("scalar", "block/lifecycle.c", "    return !m->block.active || commit_block(m, m->tpc);",
     "uint64_t own = m->tpc; if (m->block.active && !commit_block(m, own)) return false;"
     "if (m->tpc != own) m->step.next_tpc = m->tpc; return true;"),
    ("tile", "numeric/transcendental.c",
     "return round_and_pack(context, type, exponential(number_unpack(type, a)));",
     "return round_and_pack(context, type, exponential(number_unpack(type, a)))"
     " + (number_unpack(type, a).kind == FLOAT_FINITE);"),
    ("tile", "tile/storage.c", "pad == PAD_ZERO || pad == PAD_NULL", "pad == PAD_ZERO"),
]


def test_the_model_passes_through_a_pipe_and_the_programs_reach_far():
    done = avs("fuzz", "--pipe", SERVE, "--count", 1200)
    contains(done.stdout, "pass: 1200 pass\n")
    legal, forms, operations = (int(re.search(pattern, done.stdout)[1]) for pattern in (
        r"(\d+) have no trap", r"completed (\d+) of", r"committed (\d+) of"))
    assert 1000 < legal < 1150 and forms > 500 and operations > 100, done.stdout
    assert not Path("fuzz-findings").exists()


def test_another_reading_of_an_open_point_passes():
    Path("scalar").write_text(PROFILE + "features: [commands]\n")
    Path("tile").write_text(PROFILE + "features: [commands]\n"
                            "mnemonics: [TLOAD, TSTORE, TCMPS, TEXP, MGATHER_MASK]\n")
    for kind, *edit in OTHER_READINGS:
        avs("fuzz", *planted(*edit), "--only", kind, "--profile", kind, "--count", 200)


def test_a_core_that_runs_images_passes_but_not_with_the_small_preamble():
    flags = ["fuzz", "--image", f"{PROGRAM} sim --result {{result}} {{elf}}", "--only", "scalar"]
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
                          (["--pipe", "false"], "before it answered hello")):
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
    assert re.fullmatch(r"(\S.+\n    \S.+\.\n){20,}", avs("fuzz", "--exclusions").stdout)


main(globals())
