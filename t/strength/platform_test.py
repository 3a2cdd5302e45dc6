#!/usr/bin/python3
"""A core is held to what its profile declares of the platform, and to nothing that it does not."""

import json
from pathlib import Path

import jsonschema
from harness import PROGRAM, ROOT, avs, contains, equal, main

FAULTS = ROOT / "vectors/arch/UNMAPPED"
ATOMICS = FAULTS / "kit-arch-unmapped-atomic.yaml"
CHOICES = ["zero-is-ram", "no-wrap", "v0-trap-context", "tile-file-256k", "running-timer",
           "correct-rounding", "tile-type-codes"]
AT_THE_END = {"unmapped": "ram+0x100000"}


def profile(**keys):
    Path("p.json").write_text(json.dumps({"format": 1, "name": "core", "revision": "1",
                                          "isa": "0.58.3", **keys}))
    return "--profile", "p.json"


def vector(*cases, **keys):
    Path("v.json").write_text(json.dumps({
        "format": 2, "isa": "0.58.3", "id": "T", "summary": "A test.", **keys,
        "cases": [{"name": f"case {number}", **case} for number, case in enumerate(cases)]}))
    return "v.json"


def mandatory(*arguments):
    return [line.split("\t")[1] for line in avs("list", "--cases", "--mandatory", *arguments,
                                                status=None).stdout.splitlines()]


def test_the_page_brings_its_cases_into_scope_and_its_edge_those_that_cross_it():
    load = {"exec": "ldi [a0, 0], ->a1"}
    path = vector({"steps": [load]},
                  {"steps": [{"set": {"a0": "unmapped + 8"}}, {**load, "fault": "data-page"}]},
                  {"steps": [{"set": {"a0": "unmapped-8", "mem64@unmapped-8": 5}}, load]})
    for keys, count in (({}, 1), ({"unmapped": "0x200000"}, 2), (AT_THE_END, 3)):
        equal(len(mandatory(*profile(**keys), path)), count)
        contains(avs("run", *profile(**keys), path).stdout, f"# {count} pass")
    equal(len(avs("list", "--cases", path).stdout.splitlines()), 3)


def test_a_correct_core_passes_stepped_and_as_images_wherever_the_page_is():
    for keys in ({**AT_THE_END, "platform": "zero-is-ram"}, {"ram_base": 1 << 31, "unmapped": 0}):
        for target in (("--pipe", f"{PROGRAM} serve --profile p.json"),
                       ("--image", f"{PROGRAM} sim --profile p.json --result {{result}} {{elf}}")):
            avs("run", "--mandatory", *profile(**keys), *target, FAULTS)


def test_a_core_that_does_not_fault_there_fails():
    for target in (("--pipe", f"{PROGRAM} serve"),
                   ("--image", f"{PROGRAM} sim --result {{result}} {{elf}}")):
        contains(avs("run", *profile(**AT_THE_END), *target, "--case", "LR.D *", ATOMICS,
                     status=1).stdout, "expected trap 35")


def test_a_case_that_checks_memory_past_the_ram_is_out_of_scope():
    path = vector({"steps": [{"exec": "addi a0, 0, ->a0"}, {"expect": {"mem8@ram+0x100000": 0}}]})
    equal([mandatory(*profile(ram_size=size), path) for size in (1 << 20, 2 << 20)],
          [[], ["case 0"]])


def test_a_bound_is_lifted_by_all_of_its_choices_and_by_no_other():
    wrong = {"steps": [{"expect": {"a0": 1}}]}
    path = vector(wrong, {**wrong, "bound": "Its own."},
                  {**wrong, "bound": "Two.", "unless": ["no-wrap", "running-timer"]},
                  bound="Shared.", unless="no-wrap")
    for choices, cases in ((["running-timer"], []), (["no-wrap"], ["case 0"]),
                           (CHOICES, ["case 0", "case 2"])):
        equal(mandatory(*profile(platform=choices), path), cases)
    avs("run", *profile(platform="no-wrap"), path, status=1)


def test_contradictions_and_slips_are_refused():
    for keys, message in (({"unmapped": "0xff000"}, "holds RAM"),
                          ({"unmapped": "0x10009000"}, "the finisher"),
                          ({"unmapped": "0x100800"}, "a multiple of 0x1000"),
                          ({"platform": "zero-is-ram", "ram_base": 1 << 31}, "a ram_base of 0"),
                          ({"platform": "no-warp"}, "no-wrap")):
        contains(avs("list", *profile(**keys), ATOMICS, status=2).stderr, message)
    for case, message in (({"unless": "no-wrap", "steps": [{"expect": {"a0": 0}}]}, "a 'bound'"),
                          ({"steps": [{"expect": {"mem8@ram": "unmapped"}}]}, "64-bit address"),
                          ({"steps": [{"expect": {"a0": "unmapped 8"}}]}, "64-bit address")):
        contains(avs("list", vector(case), status=2).stderr, message)


def test_a_certificate_states_the_platform_and_verifies():
    avs("certify", *profile(**AT_THE_END, platform=CHOICES), "--pipe",
        f"{PROGRAM} serve --profile p.json", "--suite", ATOMICS, "--out", "c")
    statement = json.loads(Path("c/certificate.json").read_text())
    for name, data in (("certificate", statement),
                       ("profile", json.loads(Path("p.json").read_text()))):
        jsonschema.validate(data, json.loads((ROOT / f"schemas/{name}.schema.json").read_text()))
    equal(statement["implementation"]["platform"], CHOICES)
    contains(Path("c/certificate.txt").read_text(), "Unmapped page   0x100000\n")
    avs("verify", "--suite", ATOMICS, "c")


def test_a_declaration_that_no_case_in_scope_tests_gives_no_verdict():
    done = avs("run", "--mandatory", *profile(features="alu", platform="no-wrap", **AT_THE_END),
               status=3)
    contains(done.stderr, "unmapped, whose cases need")
    contains(done.stderr, "no-wrap, whose cases need")


main(globals())
