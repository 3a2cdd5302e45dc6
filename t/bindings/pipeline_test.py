#!/usr/bin/python3
"""The SystemVerilog package, on the pipelined example under Verilator."""

import re
import subprocess
from pathlib import Path

import yaml
from harness import ROOT, avs, contains, main, run_report
from pipeline import built_core

CORE = built_core()

# A loop with a call, a frame, a trap and its handler.
PROGRAM = """
_start: lui 0x80, ->sp
        addtpc %tpcrel_hi(handler), ->a0
        addi a0, %tpcrel_lo(handler), ->a0
        C.BSTART.SYS FALL
        ssrset a0, 0xf01
        C.BSTOP
        c.movi 12, ->a3
loop:   BSTART DIRECT, mix
        setret again, ->ra
again:  C.BSTART COND, loop
        subi a3, 1, ->a3
        setc.ne a3, zero
        C.BSTART.STD FALL
        c.movi 1, ->a1
        ldi [a1, 0], ->a1
mix:    FENTRY [ra ~ s1], sp!, 32
        C.BSTART.STD FALL
        add a2, a3, ->t
        mul t#1, a0, ->a2
        sdi a2, [sp, 0]
        lwi [sp, 4], ->s0
        xor s0, a2, ->a2
        FRET.STK [ra ~ s1], sp!, 32
handler: C.BSTART.SYS FALL
        ssrget 0xf02, ->a1
        lui 0x10009, ->a0
        lui 5, ->a1
        addi a1, 0x555, ->a1
        swi a1, [a0, 0]
1:      j 1b
"""


def simulate(*arguments, passes=True):
    Path("p.s").write_text(PROGRAM)
    avs("asm", "-o", "p.elf", "p.s")
    done = subprocess.run([CORE, "+cycles=20000", *arguments], capture_output=True, text=True)
    assert (done.returncode == 0) == passes, done.stdout
    return done.stdout


def test_the_clean_core_passes_whatever_its_wait_states():
    for seed in range(3):
        output = simulate("+lockstep=p.elf", f"+seed={seed}")
        contains(output, "instructions agree in the fields checked, up to the store of 0x5555")
        contains(output, " trap_cause traparg0 ")
        assert "unchecked" not in output, output


def test_the_readings_are_those_of_the_profile():
    profile = yaml.safe_load((ROOT / "examples/pipeline/profile.yaml").read_text())
    checker = (ROOT / "examples/pipeline/lockstep.sv").read_text()
    demanded = re.search(r"READINGS = {(.*?)}", checker, re.S)
    assert re.findall(r"[\w-]+", demanded[1]) == profile["readings"]
    contains(simulate("+lockstep=p.elf", "+readings=scalar-enters-body"), "pass: ")


def test_a_bug_stops_the_run_in_its_cycle_and_the_trace_says_the_same():
    bug = "+bug=LEFT_MISSES_MEMORY_STAGE"
    output = simulate("+lockstep=p.elf", bug, passes=False)
    cycle, agreed = re.search(r"fail: cycle (\d+) differs, after (\d+) ", output).groups()
    assert re.search(rf"^> +{cycle}  0x0001", output, re.M), output
    subprocess.run([CORE, "+elf=p.elf", bug, "+trace=t.jsonl", "+cycles=2000"], capture_output=True)
    contains(avs("trace", "p.elf", "t.jsonl", status=1).stdout, f"after {agreed} instructions")


def causes_of(bug, *paths):
    files = ("+elf={elf} +instructions={instructions} +result={result} "
             "+result_address={result_address} +result_size={result_size}")
    return run_report("--image", f"{CORE} {files} +bug={bug}", "--mandatory", "--profile",
                      ROOT / "examples/pipeline/profile.yaml", *paths, status=1)["causes"]


def test_a_fault_that_the_harness_finds_is_the_one_cause():
    cause, = causes_of("REFILL_KEEPS_LINE_VALID", ROOT / "vectors/scalar/ADDI")
    contains(cause["title"], "The core fails FENCE.I")


def test_a_run_of_images_names_the_hazard_of_a_planted_bug():
    for bug, title, vectors in (
            ("BUSY_UNIT_RESTARTS", "finds the multi-cycle unit busy",
             ("dependences-divider-pairs", "dependences-two-sources", "dependences-triples-traps",
              "dependences-writers")),
            ("STORE_KEEPS_RESERVATION", "between it and its LR",
             ("memory-reservations", "dependences-triples-rare", "control-resumed"))):
        paths = [next(ROOT.glob(f"vectors/program/*/kit-program-{name}.yaml")) for name in vectors]
        cause, = causes_of(bug, *paths)
        contains(cause["title"], title)


def test_a_run_that_is_cut_short_and_bad_arguments():
    Path("p.s").write_text(PROGRAM)
    avs("asm", "-o", "short.elf", "p.s")
    done = subprocess.run([CORE, "+lockstep=short.elf", "+cycles=50"], capture_output=True,
                          text=True)
    assert done.returncode
    contains(done.stdout, "no verdict: the run ends after")
    contains(simulate("+lockstep=p.elf", "+readings=none-such", passes=False), "reading is unknown")
    contains(simulate("+lockstep=p.s", passes=False), "not an ELF file")


main(globals())
