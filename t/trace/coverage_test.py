#!/usr/bin/python3
"""`pto-avs coverage` of programs and traces."""

import json
from pathlib import Path

from harness import avs, contains, equal, main
from programs import as_text, build, sample
from schemas import validate_file


def counts(*inputs, status=0, out="counts.json"):
    avs("coverage", "--json", out, *inputs, status=status)
    return json.loads(Path(out).read_text())


def reached(*lines):
    """The hazards of a program, less those of the instructions that end it."""
    build(*((line, {}) for line in [*lines, *["addi zero, 0, ->x3"] * 4]))
    with_lines = counts("program.elf")["hazards"]
    build(*[("addi zero, 0, ->x3", {})] * 4)
    alone = counts("program.elf")["hazards"]
    return {group: {name for name, count in bins.items() if count > alone[group][name]}
            for group, bins in with_lines.items()}


FILLER = "lui 1, ->x2"


def test_dependences():
    found = reached("mul a0, a0, ->a1", FILLER, "sub a2, a1, ->u", "ldi [u#1, 0], ->a3",
                    *[FILLER] * 4, "add a3, a3, ->a3")
    equal(found["results"], {"muldiv/alu/2", "alu/load/1"})
    equal(found["operands"], {"alu/second/gpr", "load/first/u"})
    found = reached("BSTART.SYS FALL", "ssrget 0, ->a1", "ssrset a1, 1")
    equal(found["results"], {"system/system/1"})
    found = reached("div a0, a0, ->a1", "lui 1, ->a1", "j 8", FILLER, "addi a1, 0, ->zero",
                    "c.movr zero, ->a2")
    equal(found["writers"] - {"to-zero/2", "to-zero/3", "to-zero/4"},
          {"two/2", "over-a-slow-one/2", "across-a-branch/2", "to-zero/1"})


def test_memory():
    found = reached("lui 2, ->a0", "lui 3, ->a2", "sdi a0, [a0, 0]", FILLER, "lbi [a0, 0], ->a1",
                    *[FILLER] * 4, "swi a0, [a0, 0]", "swi a0, [a2, 0]", *[FILLER] * 4,
                    "sc.d a0, [a0], ->a1")
    equal(found["access_pairs"], {"store-load/inside/2", "store-store/alias/1"})
    equal((found["forwarding"], found["memory"]), ({"8/1"}, {"sc-fails"}))
    equal(found["scale"], {"data/4KiB"})


def test_control_and_endurance():
    found = reached("c.movi 10, ->a0", "C.BSTART COND, 0", "subi a0, 1, ->a0", "setc.ne a0, zero",
                    "C.BSTART.STD FALL", "C.BSTOP")
    equal(found["block_pairs"], {"start/back/start", "start/on/start", "stop/on/other"})
    equal((found["block_state"], found["endurance"]), ({"condition/1"}, {"steps/16"}))


def test_a_chain_of_tiles():
    shape = ["C.B.DIMI 1, ->LB0", "C.B.DIMI 1, ->LB1"]
    found = reached("BSTART.TLOAD FP32", *shape, "B.IOR zero, zero",
                    "B.IOT mask=1000, last, ->t<1>",
                    "BSTART.VEC TADD, FP32", *shape, "B.IOT t#1, t#1, mask=1000, last, ->u<1>",
                    "BSTOP", FILLER,
                    "BSTART.SFU TEXP, FP32", *shape, "B.IOT u#1, mask=1000, last, ->t<1>", "BSTOP")
    equal(found["tile_chains"], {"tlsu/vec/at-once", "vec/sfu/after-scalar-work"})


def test_a_trace_counts_as_its_program_does_and_runs_merge():
    Path("core.jsonl").write_text(as_text(sample()))
    program, trace = counts("program.elf", out="a.json"), counts("core.jsonl", out="b.json")
    validate_file(Path("a.json"), "coverage")
    equal((program["selected"], program["instructions"], program["faults"]["data-alignment"]),
          (0, 19, 1))
    equal(trace, program | {"programs": 0, "traces": 1})
    both = counts("program.elf", "core.jsonl")
    equal(counts("--merge", "a.json", "b.json", out="sum.json"), both | {"merged": 2})
    validate_file(Path("sum.json"), "coverage")
    contains(avs("coverage", "--merge", "--json", "a.json", "b.json", status=2).stderr,
             "a.json holds the coverage of a run")
    equal(both["forms"]["ADD"]["retired"], 2)
    with_cases = counts("--merge", "a.json", "--id", "*-ADD-*", out="sum.json")
    assert with_cases["selected"] > 0 and with_cases["hazards"] == program["hazards"]
    contains(avs("coverage", "--full", "program.elf").stdout, "load/load/1")


def test_bad_input_and_a_program_that_does_not_end():
    build(("j 0", {}))
    equal(counts("--steps", 50, "program.elf", status=3)["instructions"], 50)
    for name, text, cause in (("t.jsonl", '{"pc": 4}\n', "t.jsonl:1: a record needs pc and insn"),
                              ("t.jsonl", "", "no instruction"), ("t.jsonl", "x\n", "JSON object"),
                              ("c.json", "{}", "not a file that coverage"), ("p.elf", "x", "ELF")):
        Path(name).write_text(text)
        contains(avs("coverage", "--merge", "--json", "out.json", name, status=2).stderr, cause)
        assert not Path("out.json").exists()
    avs("coverage", "--merge", "--json", "counts.json", "counts.json", status=2)
    assert Path("counts.json").exists()


main(globals())
