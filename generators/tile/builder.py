"""Builds a case from tile blocks, with data going in by TLOAD and out by TSTORE.

    program = Program()
    left, right = program.load(Tile("U8", [[1, 2]])), program.load(Tile("U8", [[3, 4]]))
    total = Tile("U8", [[4, 6]])
    hand = program.hand()
    program.run(Block("TADD", "U8", dimensions_of(total), bind([left, right], [(hand, 128)])))
    program.store(program.newest(hand), total)
    case = program.case("sum")

The case needs core state only, sets it before the first instruction and checks it at the end.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from generators.common import Case, Step, Value, execute, expect, probe, ram, set_state
from generators.machine.tile.block import ALL_PES, Attributes, Block, Shared, bind, dimensions_of
from generators.machine.tile.data import Tile, ceiling, power_of_two

from .disputes import HAND_TWICE

HANDS = "TUMN"
CODE = 0x1000
SLOT = 0x100
SENTINEL = 0xa5a5a5a5a5a5a5a5
REGISTERS = """a0 a1 a2 a3 a4 a5 a6 a7 s0 s1 s2 s3 s4 s5 s6 s7 s8 x0 x1 x2 x3""".split()
LAYOUT_NAMES = {"RowMajor": "ND", "ColumnMajor": "DN", "ZN": "ZN", "NZ": "NZ",
                "CUBE_M16": "M16", "CUBE_M32": "M32", "CUBE_N8": "N8"}
FLAGS_SHIFT = 32


def layout_change(source: str, destination: str) -> str:
    """The Layout field of B.DATR."""
    if source == destination == "RowMajor":
        return "NORM"
    return f"{LAYOUT_NAMES[source]}2{LAYOUT_NAMES[destination]}"


def memory(bits: int, address: int) -> str:
    return f"mem{bits}@{ram(address)}"


class Program:
    """One case under construction. A tile register is named as assembly names it: T#1."""

    def __init__(self) -> None:
        self.state: dict[str, Value] = {"tpc": ram(CODE)}
        self.steps: list[Step] = []
        self.expected: dict[str, Value] = {}
        self.probed: dict[str, Value] = {}
        self.disputes: list[str] = []
        self.tpc = CODE
        self.written = dict.fromkeys(HANDS, 0)
        self.free_address = SLOT
        self.free_registers = list(REGISTERS)
        self.register_of: dict[int | str, str] = {}

    def dispute(self, reason: str | None) -> None:
        if reason and reason not in self.disputes:
            self.disputes.append(reason)

    def register(self, value: int | str) -> str:
        """A GPR that holds `value` from the start."""
        if value not in self.register_of:
            self.register_of[value] = self.free_registers.pop(0)
            self.state[self.register_of[value]] = value
        return self.register_of[value]

    def reserve(self, size: int) -> int:
        address = self.free_address
        self.free_address += SLOT * ceiling(size, SLOT)
        if self.free_address > CODE:
            raise ValueError("the data of a case must stay below its code")
        return address

    def place(self, bits: int, values: Sequence[int]) -> int:
        """Puts values in memory, and gives their offset in RAM."""
        address = self.reserve(len(values) * bits // 8)
        self.state[memory(bits, address)] = list(values)
        return address

    def hand(self, wanted: str | None = None) -> str:
        """The hand for a new destination: one not yet written, while there is one."""
        hand = wanted or min(HANDS, key=lambda name: self.written[name])
        if self.written[hand] and not wanted:
            self.dispute(HAND_TWICE)
        self.written[hand] += 1
        return hand

    def newest(self, hand: str) -> str:
        return f"{hand}#{self.written[hand]}"

    @staticmethod
    def number(register: str) -> int:
        """The N of `tile@N`."""
        return 16 * HANDS.index(register[0]) + int(register[2:]) - 1

    def step(self, instruction: str, fault: str | None = None, argument: int | None = None) -> None:
        """A four-byte instruction. A trap's argument is its own address, unless one is given."""
        self.steps.append(execute(instruction, fault))
        if fault:
            self.expected["trap.argument"] = ram(self.tpc if argument is None else argument)
        self.tpc += 4

    def run(self, block: Block, fault: str | None = None, argument: int | None = None) -> None:
        """A whole block, whose BSTOP raises `fault`."""
        for instruction in block.header():
            self.step(instruction)
        self.step("BSTOP", fault, argument)

    def pointer(self, address: int, tile: Tile) -> list[str]:
        """The B.IOR operands for rows that lie end to end."""
        stride = [self.register(tile.row_bytes)] if tile.height > 1 else []
        return [self.register(ram(address)), *stride]

    def load(self, tile: Tile, hand: str | None = None, mask: str = ALL_PES) -> str:
        """Brings a tile into a Local register. Only FP64 takes a layout without a TCVT."""
        layout = layout_change("RowMajor", tile.layout)
        attributes = None
        if tile.is_cube:
            attributes = Attributes(layout, "DTYPE_NONE")
        elif layout != "NORM" and tile.type == "FP64":
            attributes = Attributes(layout)
        elif layout != "NORM":
            return self.convert(self.load(replace(tile, layout="RowMajor")), tile, layout)
        address = self.place(tile.memory_bits, tile.in_memory())
        hand = self.hand(hand)
        self.run(Block("TLOAD", tile.type, dimensions_of(tile),
                       bind([], [(hand, tile.capacity)], mask), self.pointer(address, tile),
                       attributes))
        return self.newest(hand)

    def convert(self, source: str, tile: Tile, layout: str) -> str:
        hand = self.hand()
        self.run(Block("TCVT", tile.type, dimensions_of(tile),
                       bind([source], [(hand, tile.capacity)]), (), Attributes(layout, tile.type)))
        return self.newest(hand)

    def load_shared(self, tile: Tile, number: int, mask: str = ALL_PES) -> int:
        """Loads a Shared tile and gives its size. By default the valid region lies in the first
        quarter, because only the GPRs of PE0 are core state."""
        capacity = tile.size or 4 * power_of_two(tile.capacity)
        address = self.place(tile.memory_bits, tile.in_memory())
        self.run(Block("TLOAD", tile.type, (tile.width, tile.height, tile.physical_columns),
                       [Shared(number, capacity, mask)], self.pointer(address, tile)))
        return capacity

    def output(self, tile: Tile, accept: Callable[[list[int]], Value] = list) -> list[str]:
        """Expects a tile in memory, before a sentinel, and gives the B.IOR operands to store it.
        `accept` can wrap the values in a tolerance."""
        values, bits = tile.in_memory(), tile.memory_bits
        address = self.reserve((len(values) + 1) * bits // 8)
        guard = memory(bits, address + len(values) * bits // 8)
        self.expected[memory(bits, address)] = accept(values)
        self.state[guard] = self.expected[guard] = SENTINEL >> 64 - bits
        return self.pointer(address, tile)

    def store(self, source: str, tile: Tile, accept: Callable[[list[int]], Value] = list,
              mask: str = ALL_PES) -> None:
        """Stores a Local register, and expects it to hold `tile`."""
        address, values = self.free_address, tile.in_memory()
        block = Block("TSTORE", tile.type, bindings=bind([source], mask=mask),
                      registers=self.output(tile, accept))
        if not any(values):  # which RAM holds without any store
            filler = SENTINEL >> 64 - tile.memory_bits
            self.state[memory(tile.memory_bits, address)] = [filler] * len(values)
        if tile.is_cube:
            block = replace(block, dimensions=dimensions_of(tile), attributes=Attributes(
                layout_change(tile.layout, "RowMajor"), "DTYPE_NONE"))
        self.run(block)

    def store_shared(self, number: int, tile: Tile) -> None:
        self.run(Block("TSTORE", tile.type, bindings=[Shared(number)], registers=self.output(tile)))

    def expect_flags(self, flags: int, mask: int = 0x1f) -> None:
        """Reads the sticky numeric flags out of CORE_STATE: NV is 1, then DZ, OF, UF and NX."""
        register = self.free_registers.pop()
        for instruction in ("BSTART.SYS FALL", f"SSRGET 0x20, ->{register}", "BSTOP"):
            self.step(instruction)
        self.expected[register] = {"value": (flags & mask) << FLAGS_SHIFT,
                                   "mask": mask << FLAGS_SHIFT}

    def case(self, name: str, tolerance: str | None = None) -> Case:
        steps = [set_state(self.state), *self.steps,
                 expect(self.expected or {"tpc": ram(self.tpc)})]
        if self.probed:
            steps.append(probe(self.probed))
        return Case(name, steps, disputed=" ".join(self.disputes) or None, tolerance=tolerance)
