#!/usr/bin/python3
"""The console, the log, the limits and the checkpoints of `pto-avs sim`."""

import signal
import subprocess
import time
from pathlib import Path

from harness import PROGRAM, avs, contains, equal, main
from programs import BASE, build, sample, write_elf


def program(*lines, symbols=None):
    build(*((line, {}) for line in lines))
    if symbols:
        write_elf(Path("program.elf").read_bytes()[120:], symbols)


def printing(text):
    return [line for letter in text for line in (f"addi zero, {ord(letter)}, ->a1",
                                                 "sbi a1, [a0, 0]")]


def test_a_program_prints():
    program("lui 0x10000, ->a0", *printing("hi\nx"), "lbui [a0, 0], ->a2", "sbi a2, [a0, 0]")
    equal(avs("sim", "--trace", "t.jsonl", "program.elf").stdout,
          "hi\nxx\npass: the finisher got 0x5555 after 15 steps\n")
    avs("trace", "program.elf", "t.jsonl")
    assert avs("sim", "--console", 0x2000, "program.elf").stdout.startswith("pass")
    program("lui 2, ->a0", *printing("ok\n"), symbols={"pto_console": 0x2000})
    assert avs("sim", "program.elf").stdout.startswith("ok\npass")


def test_the_log_has_symbols_and_effects():
    program("lui 2, ->a0", "j 8", "addi zero, 1, ->a0", "sdi a0, [a0, 0]",
            symbols={"main": BASE, "skipped": BASE + 8})
    avs("sim", "--log", "log", "program.elf")
    lines = [" ".join(line.split()) for line in Path("log").read_text().splitlines()]
    equal((lines[0], lines[3]), ("main:", "skipped+0x4:"))
    assert lines[1].startswith("1 00001000 0000") and lines[1].endswith("->a0 a0 = 0x2000")
    assert lines[4].startswith("3 0000100c") and lines[4].endswith("store64 [0x2000] = 0x2000")
    sample()
    avs("sim", "--log", "log", "program.elf")
    contains(Path("log").read_text(), "trap 34 (data-alignment), argument 0x2001")
    with open("both", "w") as both:
        subprocess.run([PROGRAM, "sim", "--log", "/dev/stdout", "program.elf"], stdout=both)
    equal(Path("both").read_text().rpartition("pass: ")[0], Path("log").read_text())


ENDLESS = ("j 0",)
SLOW_STEPS = ("lui 0x2000, ->a0", "lui 0x4000, ->a1", "lui 0x1000, ->a2", "MCOPY [a0, a1, a2]",
              "j -4")


def test_a_timeout_ends_the_run():
    for lines in (ENDLESS, SLOW_STEPS):
        program(*lines)
        Path("status").write_text("0x5555\n")
        done = avs("sim", "--steps", 2**63, "--timeout", 0.1, "--status", "status", "program.elf",
                   status=3, timeout=20)
        contains(done.stdout + done.stderr, "no finish")
        equal({path.name for path in Path().iterdir() if path.stat().st_size}, {"program.elf"})


def test_a_signal_ends_the_run_and_keeps_whole_lines_of_the_trace():
    program(*ENDLESS)
    run = subprocess.Popen([PROGRAM, "sim", "--steps", str(2**63), "--trace", "t.jsonl",
                            "program.elf"], stdout=subprocess.PIPE, text=True)
    while not any(path.stat().st_size for path in Path().iterdir() if path.name != "program.elf"):
        assert run.poll() is None
        time.sleep(0.002)
    run.send_signal(signal.SIGTERM)
    contains(run.communicate(timeout=20)[0], "the run was stopped")
    equal(run.returncode, 3)
    assert Path("t.jsonl").read_bytes().endswith(b"}\n")


def test_no_older_result_outlives_a_bad_run():
    program()
    avs("sim", "--status", "status", "--trace", "t.jsonl", "program.elf")
    avs("sim", "--status", "status", "--trace", "t.jsonl", "absent.elf", status=2)
    equal([path.name for path in Path().iterdir()], ["program.elf"])
    for flag in ("--log", "--save", "--trace"):
        avs("sim", flag, "./program.elf", "program.elf", status=2)
    avs("sim", "program.elf")


def test_a_restored_run_goes_on_as_the_whole_one_did():
    sample()
    avs("sim", "--trace", "whole", "program.elf")
    for steps in range(1, 19):
        avs("sim", "--steps", steps, "--save", "saved", "--trace", "head", "program.elf", status=3)
        avs("sim", "--restore", "saved", "--trace", "tail", "program.elf")
        equal(Path("head").read_text() + Path("tail").read_text(), Path("whole").read_text())
    program("addi zero, 1, ->a0")
    contains(avs("sim", "--restore", "saved", "program.elf", status=2).stderr, "another program")


def test_readings_and_registers():
    program("C.BSTART DIRECT, 8", "C.BSTART.STD FALL", "addi zero, 1, ->a0")
    contains(avs("sim", "--readings", "default", "program.elf").stdout, "after 6 steps")
    contains(avs("sim", "--readings", "asl", "program.elf").stdout, "after 7 steps")
    program("addi sp, 1, ->a0")
    avs("sim", "--set", "sp=0x8000", "--log", "log", "program.elf")
    contains(Path("log").read_text(), "a0 = 0x8001")


main(globals())
