#!/usr/bin/env python3
"""The shortest pipe target, to copy from: GPRs, TPC and one instruction.

    pto-avs run --pipe adapters/examples/minimal_pipe.py
"""

import sys

state = {("gpr", number): 0 for number in range(24)} | {("tpc", 0): 0}


def write(name: str, index: int, value: int) -> str:
    state[name, index] = value % 2**64
    state["gpr", 0] = 0
    return "ok 0"


def step(length: int, word: int) -> str:
    """ADDI between GPRs. A trap would be "trap" and its number, in hex."""
    source, destination = word >> 15 & 31, word >> 7 & 31
    if length != 4 or word & 0x707f != 0x15 or max(source, destination) >= 24:
        return "unsupported 0"
    write("tpc", 0, state["tpc", 0] + length)
    return write("gpr", destination, state["gpr", source] + (word >> 20))


def answer(verb: str, name: str, index: int, value: int) -> str:
    if verb == "hello":
        return "ok 1 name=minimal-pipe isa=0.58.3"
    if verb in ("reset", "quit"):
        state.update(dict.fromkeys(state, 0))
        return "ok 0"
    if verb == "step":
        return step(index, value)
    if (name, index) not in state:
        return "unsupported 0"
    return write(name, index, value) if verb == "set" else f"ok {state[name, index]:x}"


for line in sys.stdin:
    sequence, verb, name, index, value = line.split()
    print("@pto", sequence, answer(verb, name, int(index, 16), int(value, 16)), flush=True)
    if verb == "quit":
        break
