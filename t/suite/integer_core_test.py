#!/usr/bin/python3
"""A core with 40 integer mnemonics meets the hazard cases that are not about other instructions."""

import subprocess

from harness import BUILD, PROGRAM, ROOT, avs, contains, main

PROFILE = ROOT / "examples/profiles/integer-core.yaml"
SCOPE = ("--mandatory", "--profile", PROFILE)
PROGRAMS = ROOT / "vectors/program"
LEAST_SHARES = {"dependences": 0.48, "memory": 0.68, "control": 0.63, "endurance": 0.57}


def count(*arguments):
    return len(avs("list", "--cases", *arguments).stdout.splitlines())


def test_it_takes_its_share_of_each_family():
    for family, least in LEAST_SHARES.items():
        taken, every = count(*SCOPE, PROGRAMS / family), count(PROGRAMS / family)
        assert least <= taken / every < 1, f"it takes {taken} of the {every} cases of {family}"


def test_it_meets_nearly_all_the_hazards_between_its_instructions():
    answer = subprocess.check_output(
        [BUILD / "tools/hazards", PROFILE, *(PROGRAMS / family for family in LEAST_SHARES)])
    met, every = map(int, answer.split(b" of "))
    assert every > 10000 and 0.93 <= met / every < 1, answer


def test_the_harness_needs_no_other_instruction():
    done = avs("run", *SCOPE, "--image", f"{PROGRAM} sim {{elf}} --result {{result}}",
               PROGRAMS / "control/kit-program-control-trapped.yaml")
    contains(done.stdout, "# 6 pass")


main(globals())
