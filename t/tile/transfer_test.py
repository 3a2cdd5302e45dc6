#!/usr/bin/python3
"""TLOAD and TSTORE move rows in pieces. Here each element is placed by itself, in Python."""

import random
import shlex
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lib"))
from blocks import BITS, DN, ND, U4, U8, U16, U32, U64, Block, Tile  # noqa: E402
from harness import PROGRAM, equal, main  # noqa: E402
from pipe import exchange  # noqa: E402

MODEL = shlex.join([str(PROGRAM), "serve"])
TOP = 2**64


class Transfer:
    """A region of a tile, where it lies for each PE, and the words of memory that it touches."""

    def __init__(self, maker, shared):
        self.kind = maker.choice([U4, U4, U8, U16, U32, U64])
        self.bits = BITS[self.kind]
        self.physical = maker.choice([8, 64, 2048 * 8 // self.bits])
        self.capacity = max(128, self.physical * self.bits // 8 * maker.choice([1, 2, 4]))
        self.all_rows = self.capacity * 8 // (self.physical * self.bits)
        self.rows = maker.randint(1, self.all_rows)
        self.columns = maker.randint(self.physical // 2, self.physical)
        self.layout = maker.choice([ND, DN]) if shared else ND
        width = self.physical * self.bits // 8
        self.stride = maker.choice([width, width + 8, -width, 0, 8, 1 << 40])
        base = maker.choice([0x3f8, TOP - 8, TOP - width // 16 * 8 - 8, 1 << 50])
        self.bases = [base + pe * shared * 0x10000 for pe in range(4)]
        self.places = [(row, column) for row in range(self.rows) for column in range(self.columns)]
        self.memory = {self.bit_address(*place) // 64 * 8: maker.getrandbits(64)
                       for place in self.places}

    def bit_address(self, row, column):
        order = row * self.physical + column if self.layout == ND else column * self.all_rows + row
        base = self.bases[4 * order // (self.all_rows * self.physical)]
        return (8 * (base + row * self.stride) + column * self.bits) % (8 * TOP)

    def run(self, block, reads):
        block.scalars = [0, self.stride]
        block.registers = {(pe, 2): base for pe, base in enumerate(self.bases)}
        requests = [*block.setup(), ("set", "memory.limit", 0, 0),
                    *(("set", "mem64", address, word) for address, word in self.memory.items()),
                    *block.steps(), *(("get", name, index, 0) for name, index in reads)]
        replies = exchange(MODEL, [requests])[0]
        equal({reply[0] for reply in replies}, {"ok"})
        return [reply[1] for reply in replies[-len(reads):]]

    def block(self, name, **more):
        attributes = {"layout": 1} if self.layout == DN else None
        return Block(name, self.kind, [self.columns, self.rows, self.physical],
                     attributes=attributes, **more)


def test_loads():
    maker = random.Random(1)
    for shared in [False, True] * 20:
        load = Transfer(maker, shared)
        block = (load.block("TLOAD", shared=[(None, load.capacity.bit_length() - 7)]) if shared
                 else load.block("TLOAD", results=[[0, load.capacity]]))
        name = "shared.element" if shared else "tile.element"
        addresses = [load.bit_address(*place) for place in load.places]
        equal(load.run(block, [(name, row << 16 | column) for row, column in load.places]),
              [(load.memory[at // 64 * 8] >> at % 64) % 2**load.bits for at in addresses])


def test_stores():
    maker = random.Random(2)
    for shared in [False, True] * 20:
        store = Transfer(maker, shared)
        data = [[maker.getrandbits(store.bits) for _ in range(store.columns)]
                for _ in range(store.rows)]
        tile = Tile(store.kind, data, store.physical, store.capacity, store.layout)
        block = store.block("TSTORE", **{"shared": [(tile, 0)]} if shared else {"sources": [tile]})
        expected = dict(store.memory)
        for row, column in store.places:
            word, shift = divmod(store.bit_address(row, column), 64)
            expected[8 * word] &= ~(2**store.bits - 1 << shift)
            expected[8 * word] |= data[row][column] << shift
        equal(store.run(block, [("mem64", address) for address in expected]), [*expected.values()])


def test_a_fault_is_that_of_the_first_element_past_the_end_and_stores_nothing():
    block = Block("TSTORE", U16, sources=[Tile(U16, [[1] * 1024], 1024, 2048)], scalars=[0x900, 0])
    reads = [("get", "trap.argument", 0, 0), ("get", "mem64", 0x900, 0)]
    replies = exchange(MODEL, [[*block.setup(), *block.steps(), *reads]])[0]
    equal([reply[1] for reply in replies[-2:]], [0x1000, 0])


main(globals())
