#!/usr/bin/python3
"""A pipe target that stores what is set, and misbehaves on the words in WORDS."""

import argparse
import os
import signal
import subprocess
import sys
import time

WORDS = {name: 0x100 + number for number, name in enumerate(
    "ok trap clobber_gpr clobber_memory unsupported error crash crash_once exit hang endless "
    "wrong_sequence malformed chatter flood orphan close slow trap_x wait hang_once".split())}


def note(path, text):
    with open(path, "a") as file:
        print(text, file=file)


def misbehave(name, state):
    """The reply, for the words that have one."""
    if name == "clobber_gpr":
        state["gpr", 7] = 1
    elif name == "clobber_memory":
        state["mem8", 0x10] = 0xee
    elif name == "crash" or name == "crash_once" and not os.path.exists("crashed"):
        note("crashed", "")
        print("last words", file=sys.stderr, flush=True)
        os.kill(os.getpid(), signal.SIGSEGV)
    elif name == "exit":
        os._exit(0)
    elif name in ("hang", "orphan", "close"):
        child = subprocess.Popen(["sleep", "600"], stdout=subprocess.DEVNULL if name == "close"
                                 else None)
        note("pids", f"{os.getpid()}\n{child.pid}")
        if name == "orphan":
            os._exit(7)
        if name == "close":
            os.close(1)
        time.sleep(600)
    elif name == "hang_once" and not os.path.exists("hung"):
        note("hung", "")
        time.sleep(600)
    elif name == "endless":
        while True:
            sys.stdout.write("x" * 65536)
    elif name == "malformed":
        return "fine 0"
    elif name == "chatter":
        print("ok 1\n1 trap 5\nnot ok # \x01\x1b[2J <b>&")
        print("@pto 0 trap 5", file=sys.stderr)
        print("no line ending before the marker", end="")
    elif name == "flood":
        for stream in sys.stdout, sys.stderr:
            stream.write("log\n" * 200000)
    elif name == "slow":
        time.sleep(0.3)
    elif name == "wait":
        note("waiting", os.getpid())
        while not os.path.exists("go"):
            time.sleep(0.01)
    return {"trap": "trap 4", "clobber_gpr": "trap 4", "clobber_memory": "trap 4",
            "trap_x": "trap x", "unsupported": "unsupported 0 no such unit",
            "error": "error 0 bad \x07day # TODO"}.get(name, "ok 0")


def serve(options):
    names = {word: name for name, word in WORDS.items()}
    state = {}
    pending = b""
    while chunk := os.read(0, 65536):
        *lines, pending = (pending + chunk).split(b"\n")
        for line in lines:
            if options.record:
                note(options.record, line.decode())
            sequence, verb, name, index, value = line.decode().split()
            place, value, reply = (name, int(index, 16)), int(value, 16), "ok 0"
            if verb == "hello":
                reply = options.hello
            elif verb == "reset":
                state.clear()
            elif verb == "step":
                reply = misbehave(names[value], state)
                sequence += "0" * (names[value] == "wrong_sequence")
            elif verb != "flush" and verb != "quit" and name not in options.names.split(","):
                reply = "unsupported 0"
            elif verb == "set":
                state[place] = value
            elif verb == "get":
                reply = options.answer or f"ok {state.get(place, 0):x}"
            print("@pto", sequence, reply, end=options.ending)
            if verb == "quit":
                return
        if not options.never_flush:
            sys.stdout.flush()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--hello", default="ok 1 name=unruly isa=0.58.3")
    parser.add_argument("--names", default="gpr,tpc,mem8,mem64")
    parser.add_argument("--answer", help="the reply to every get")
    parser.add_argument("--record", help="a file for the requests")
    parser.add_argument("--ending", default="\n")
    parser.add_argument("--never-flush", action="store_true")
    sys.stdout = open(1, "w", buffering=1 << 20, closefd=False)
    serve(parser.parse_args())
