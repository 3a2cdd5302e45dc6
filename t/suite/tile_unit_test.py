#!/usr/bin/python3
"""The generators' tile unit, in programs that the machine fetches."""

import random
import struct
import sys

from harness import ROOT, equal, main

sys.path.insert(0, str(ROOT))

from generators.isa.readings import DEFAULT, choosing  # noqa: E402
from generators.machine import Machine  # noqa: E402
from generators.machine.tile.block import (Attributes, Block, Local, PostProcess,  # noqa: E402
                                           Shared)

CODE, LEFT, RIGHT, RESULT = 0x1000, 0x4000, 0x8000, 0xc000
A0, A1, A2, A3, A4, A5 = range(2, 8)


def machine_with(registers, readings=DEFAULT):
    machine = Machine(readings)
    machine.tpc = CODE
    for number, value in registers.items():
        machine.registers[number] = value
    return machine


def commit(machine, block):
    *header, last = [machine.step(text) for text in (*block.header(), "BSTOP")]
    equal(header, [None] * len(header))
    return last


def counting(first):
    return Block("TCI", "U16", (first, None, 32), [Local((), "T")])


def test_a_loop_sums_forty_products_through_one_hand():
    draw, rounds = random.Random(1), 40
    left, right = ([draw.randrange(-128, 128) for _ in range(4 * rounds)] for _ in "ab")
    machine = machine_with({A0: LEFT, A1: RIGHT, A2: RESULT, A3: 2, A4: 8, A5: rounds})
    machine.memory.write(LEFT, struct.pack(f"{len(left)}b", *left))
    machine.memory.write(RIGHT, struct.pack(f"{len(right)}b", *right))
    to_cells = Attributes("ND2M16", "DTYPE_NONE")
    loop = machine.place(CODE, Block("TLOAD", "S32", (2, 2, None), [Local((), "T")], ["a2", "a4"],
                                     to_cells).header())
    body = [Block("TLOAD", "S8", (2, 2, None), [Local((), "U")], ["a0", "a3"], to_cells),
            Block("TLOAD", "S8", (2, 2, 2), [Shared(7, 128)], ["a1", "a3"]),
            Block("TMATMUL_ACC", "S8", (2, 2, 2), [Shared(7), Local(["T#1", "U#1"], "T")],
                  post=PostProcess())]
    branch = machine.place(loop, [text for block in body for text in block.header()])
    store = Block("TSTORE", "S32", (2, 2, None), [Local(["T#1"])], ["a2", "a4"],
                  Attributes("M162ND", "DTYPE_NONE"))
    machine.run(machine.place(branch, [
        f"BSTART COND, {loop - branch}", "addi a0, 4, ->a0", "addi a1, 4, ->a1",
        "subi a5, 1, ->a5", "setc.ne a5, zero", *store.header(), "BSTOP"]))
    equal(list(struct.unpack("4i", machine.memory.read(RESULT, 16))),
          [sum(left[start + 2 * row + k] * right[start + 2 * k + column]
               for start in range(0, 4 * rounds, 4) for k in (0, 1))
           for row in (0, 1) for column in (0, 1)])


def test_the_seventeenth_tile_of_a_hand_follows_the_reading():
    for reading, fault, widths in (("full-hand-frees-oldest", None, [17, 2]),
                                   ("full-hand-traps", "tile-allocation", [16, 1])):
        machine = machine_with({}, choosing([reading]))
        equal([commit(machine, counting(width)) for width in range(1, 18)], [None] * 16 + [fault])
        equal([machine.tiles.source(name, machine.takes).width for name in ("T#1", "T#16")], widths)


def test_a_fault_in_the_last_row_leaves_memory_alone():
    machine = machine_with({A0: RESULT, A1: 5})
    commit(machine, Block("TTRI", "U16", (2, 2, None), [Local((), "T")]))
    equal(commit(machine, Block("TSTORE", "U16", bindings=[Local(["T#1"])],
                                registers=["a0", "a1"])), "data-alignment")
    equal((machine.trap_argument, machine.stores), (RESULT + 5, 0))


def test_a_result_with_a_tolerance_is_stored_as_open():
    machine = machine_with({A0: 0x3f800000, A1: RESULT})
    for block in (Block("TEXPANDS", "FP32", (1, None, None), [Local((), "T")], ["a0"]),
                  Block("TEXP", "FP32", (1, None, None), [Local(["T#1"], "T")]),
                  Block("TSTORE", "FP32", bindings=[Local(["T#1"])], registers=["a1"])):
        equal(commit(machine, block), None)
    equal(machine.memory.open, {RESULT: (4, {"value": 0x402df854, "type": "FP32", "ulp": 1})})


main(globals())
