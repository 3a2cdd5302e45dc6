#!/usr/bin/python3
"""Faults are found, shrunk, grouped and written as vectors that show them."""

import re
from pathlib import Path

from harness import PROGRAM, avs, contains, equal, main
from schemas import validate_file
from targets import SERVE, filtered, findings, planted, steps_of

# Answers only at a flush, and notes each one.
BATCH_TARGET = """
import subprocess, sys
held = []
for line in sys.stdin:
    number, verb = line.split()[:2]
    if verb == "flush":
        print(file=open("flushes", "a"))
        replies = subprocess.run(sys.argv[1:], input="".join(held), text=True, capture_output=True)
        print(replies.stdout, end="")
        held = []
    if verb in ("hello", "flush", "quit"):
        print(f"@pto {number} ok 1 isa=0.58.3 batch=1000", flush=True)
    else:
        held.append(line)
"""

# Does as its first argument says on HL.LUI, whose low bits are these.
TROUBLED_TARGET = """
import os, sys, time
for line in sys.stdin:
    words = line.split()
    if words[1] == "step" and int(words[4], 16) & 0x7f000f == 0x17000e:
        time.sleep(0.1)
        os.abort() if sys.argv[1] == "crash" else time.sleep(100)
    print(line, end="", flush=True)
"""


def check_vectors(target, status=1, *flags):
    found = findings()
    assert found
    for path in found:
        validate_file(path, "vector")
        avs("run", *target, *flags, path, status=status)
    avs("run", *flags, "fuzz-findings")
    return list(found.values())


def test_a_scalar_fault_becomes_one_vector_of_one_step():
    target = planted("lui-low")
    done = avs("fuzz", *target, "--only", "scalar", "--count", 400, "--seed", 7, status=1)
    [vector] = check_vectors(target)
    equal((vector["mnemonic"], vector["source"]), (["HL.LUI"], "model"))
    contains(vector["summary"], "seed 7")
    equal(len(steps_of(vector, "exec")), 1)
    equal(steps_of(vector, "set"), [{"tpc": "ram+0x1000"}])
    assert int(re.search(r"likely cause in (\d+) programs", done.stdout)[1]) > 1


def test_a_tile_fault_keeps_two_blocks_and_is_portable():
    target = planted("stride-elements")
    Path("far.yaml").write_text('format: 1\nname: far\nrevision: "1"\nisa: 0.58.3\n'
                                "features: [commands, vec, sfu, tlsu, cube, shared]\n"
                                "ram_base: 0x80000000\n")
    done = avs("fuzz", *target, "--only", "tile", "--count", 200, "--profile", "far.yaml",
               "--findings", 1, status=1)
    [vector] = check_vectors(target)
    check_vectors(target, 1, "--profile", "far.yaml")
    equal(vector["mnemonic"], ["TLOAD", "TSTORE"])
    assert len(steps_of(vector, "exec")) <= 15 and len(steps_of(vector, "set")[0]) <= 7
    assert int(re.search(r"likely cause in (\d+) programs", done.stdout)[1]) > 40


def test_a_seed_gives_the_same_vectors_and_no_file_is_replaced():
    flags = ["fuzz", *planted("unknown-retired"), "--only", "scalar", "--count", 200]
    first = avs(*flags, "--out", "one", status=1).stdout
    equal(avs(*flags, "--out", "two", "-j", 2, status=1).stdout, first.replace("one/", "two/"))
    [(path, vector)] = findings("one").items()
    equal([*findings("two").values()], [vector])
    path.write_text("mine")
    avs(*flags, "--out", "one", status=1)
    equal(findings("one"), {path: "mine", path.with_stem(f"{path.stem}-2"):
                            {**vector, "id": vector["id"] + "-2"}})
    avs(*flags, "--out", "three", "--seed", 2, status=1)
    assert [*findings("three").values()] != [vector]


def test_a_batch_target_shrinks_in_few_batches():
    Path("batch.py").write_text(BATCH_TARGET)
    plugin = planted("rem-swapped")[1]
    target = ["--pipe", f"/usr/bin/python3 batch.py {PROGRAM} serve --plugin {plugin}"]
    avs("fuzz", *target, "--only", "scalar", "--count", 300, status=1)
    assert len(Path("flushes").read_text()) <= 30
    [vector] = check_vectors(target)
    equal((vector["mnemonic"], len(steps_of(vector, "exec"))), (["HL.REM"], 1))


def test_a_crash_and_a_hang_are_findings():
    Path("troubled.py").write_text(TROUBLED_TARGET)
    for trouble, words in (("crash", "exited"), ("hang", "timeout")):
        limit = ["--timeout", 1, "--restarts", 0] if words == "timeout" else []
        target = ["--pipe", f"/usr/bin/python3 -S troubled.py {trouble} | {SERVE}", *limit]
        done = avs("fuzz", *target, "--only", "scalar", "--count", 300, status=3)
        contains(done.stdout, words)
        [vector] = check_vectors(target, 3)
        assert "HL.LUI" in vector["mnemonic"]
        assert limit or len(steps_of(vector, "exec")) == 1
        Path("fuzz-findings").rename(words)


def test_a_difference_that_does_not_recur_fails_without_a_vector():
    garbled = filtered("400,500s/ ok .*/ ok 5a5a/")[1]
    target = ["--pipe", f"if mkdir once; then {garbled}; else {SERVE}; fi"]
    contains(avs("fuzz", *target, "--only", "scalar", "--count", 20, status=1).stdout, "No vector")
    equal(findings(), {})


main(globals())
