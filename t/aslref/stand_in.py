#!/usr/bin/python3
"""Takes ASLRef's place: unpacks the generated program, and acts as harness/driver.asl would.

State is a dictionary, and a step's word says how to behave. Each start adds a line to runs.log.
"""

import os
import re
import signal
import sys
from pathlib import Path

TRAP, REFUSE, ASSERT, BOUND, CRASH, HANG, GARBLE = range(1, 8)


def fail(source):
    print(f"File pto-spec.asl, line 7, characters 4 to 9:\n    assert {source};\n    ^^^^^^\n"
          f"ASL Dynamic error: Assertion failed: {source}.", file=sys.stderr)
    sys.exit(1)


def step(word):
    if word == ASSERT:
        fail("tile.allocated")
    if word == BOUND:
        fail("index < PTO_MODEL_TILE_ELEMENTS")
    if word in (CRASH, HANG):
        os.kill(os.getpid(), signal.SIGKILL if word == CRASH else signal.SIGSTOP)
    special = {TRAP: "trap 35", REFUSE: "stop only a placeholder", GARBLE: "ok TRUE"}
    return special.get(word, "ok 0")


def answers(packed, functions, state):
    while packed:
        packed, operation = divmod(packed, 2**144)
        verb, _, name = functions[operation % 2**16].partition("_")
        at, value = (operation >> 16) % 2**64, operation >> 80
        if verb == "Step":
            yield step(value)
        elif verb == "Set":
            state[name, at] = value
            yield "ok 0"
        else:
            for index in range(at, at + value):
                undefined = name == "tile_element" and (name, index) not in state
                yield "unknown" if undefined else f"ok {state.get((name, index), 0)}"


def main():
    program = Path(sys.argv[-1]).read_text()
    with open("runs.log", "a") as log:
        print(program.count("AvsEndCase();"), file=log)
    if "BROKEN" in Path(sys.argv[2]).read_text():
        sys.exit("ASL Grammar error: Cannot parse.")
    functions = {int(code): name for code, name in
                 re.findall(r"when (\d+) => .*?Avs(Step|[GS]et_\w+)\(", program)}
    print("ready", flush=True)
    state, stopped = {}, False
    for packed in re.findall(r"(?m)^Avs(?:Run\((\w+)\)|EndCase\(\));", program):
        if not packed:
            print("end", flush=True)
            state, stopped = {}, False
        elif not stopped:
            for answer in answers(int(packed, 16), functions, state):
                print(answer, flush=True)
                if stopped := answer.startswith("stop"):
                    break


if __name__ == "__main__":
    main()
