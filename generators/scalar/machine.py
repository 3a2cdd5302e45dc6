"""The state that expectations are computed on: registers, memory, a block and traps."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

from .arithmetic import unsigned
from .forms import T1, TO_T, TO_U, U1
from .system_registers import CORE_STATE, EBARG_TPC, EVBASE, TRAPARG0, TRAPNO

LINE = 64
TRAP_NUMBERS = {"execution-state": 0, "illegal-instruction": 4, "bundle-control": 5,
                "service-request": 6, "instruction-pc": 32, "data-alignment": 34, "data-page": 35,
                "software-breakpoint": 50, "assert": 52}


@dataclass
class Trap(Exception):
    fault: str
    argument: int | None = None  # the instruction's own address, if none is given
    cause: int = 0
    ring: int | None = None  # given only by a service request, which resumes after itself


@dataclass
class Block:
    kind: str
    transfer: str
    start: int
    target: int
    taken: bool
    attributes: int = 0
    has_condition: bool = False
    has_target: bool = False
    closed: bool = False


@dataclass
class Context:
    """What ACRE restores, beside TPC."""

    core_state: int
    block: Block | None
    t: list[int]
    u: list[int]
    return_address: int


class Machine:
    def __init__(self) -> None:
        self.gpr: dict[int, int] = {}
        self.t: list[int] = []
        self.u: list[int] = []
        self.tpc = self.next_tpc = self.time = self.return_address = self.trap_argument = 0
        self.doublewords: dict[int, int] = {}
        self.memory_limit = 0
        self.reserved_line: int | None = None
        self.block: Block | None = None
        self.system: dict[int, int] = defaultdict(int)
        self.contexts: dict[int, Context] = {}

    @property
    def ring(self) -> int:
        return self.system[CORE_STATE] & 15

    def read(self, selector: int) -> int:
        if selector < T1:
            return self.gpr.get(selector, 0)
        queue, depth = (self.t, selector - T1) if selector < U1 else (self.u, selector - U1)
        if depth >= len(queue):
            raise Trap("illegal-instruction")
        return queue[depth]

    def write(self, selector: int, value: int) -> None:
        value = unsigned(value)
        if selector == TO_T:
            self.t = [value, *self.t[:3]]
        elif selector == TO_U:
            self.u = [value, *self.u[:3]]
        elif 0 < selector < T1:
            self.gpr[selector] = value

    def check_access(self, address: int, size: int, alignment: int) -> None:
        if address % alignment:
            raise Trap("data-alignment", address)
        if self.memory_limit and address + size > self.memory_limit:
            raise Trap("data-page", address)

    def load(self, address: int, size: int) -> int:
        """Of an aligned element, as store is."""
        return unsigned(self.doublewords.get(address & -8, 0) >> 8 * (address % 8), 8 * size)

    def store(self, address: int, size: int, value: int) -> None:
        change = self.load(address, size) ^ unsigned(value, 8 * size)
        self.doublewords[address & -8] = self.load(address & -8, 8) ^ change << 8 * (address % 8)
        if self.reserved_line == address // LINE:
            self.reserved_line = None

    def commit(self) -> None:
        block = self.block
        assert block, "no case commits without a block"
        branches = block.taken and block.transfer != "FALL"
        if branches and block.target % 2:
            raise Trap("instruction-pc", block.target)
        if block.attributes & ATTRIBUTES["dr"]:
            raise Trap("bundle-control")
        self.block = None
        if branches:
            self.next_tpc = block.target

    def enter_trap(self, trap: Trap) -> None:
        ring = min(self.ring, 1) if trap.ring is None else trap.ring
        bank = ring << 12
        self.contexts[ring] = Context(self.system[CORE_STATE], self.block and replace(self.block),
                                      self.t, self.u, self.return_address)
        self.trap_argument = self.tpc if trap.argument is None else trap.argument
        self.system[bank | EBARG_TPC] = self.tpc if trap.ring is None else self.next_tpc
        self.system[bank | TRAPNO] = 1 << 62 | trap.cause << 24 | TRAP_NUMBERS[trap.fault]
        self.system[bank | TRAPARG0] = self.trap_argument
        self.system[CORE_STATE] += ring - self.ring
        self.next_tpc = self.system[bank | EVBASE] or self.trap_argument

    def attempt(self, length: int, effect: Callable[["Machine"], None]) -> str | None:
        """Runs one instruction, and gives its fault."""
        self.time += 1
        self.next_tpc = self.tpc + length
        fault = None
        try:
            effect(self)
        except Trap as trap:
            self.enter_trap(trap)
            fault = trap.fault
        self.tpc = unsigned(self.next_tpc)
        return fault


# B.CATR's attributes, placed as LSRGET shows them.
ATTRIBUTES = {"atomic": 1 << 8, "aq": 1 << 9, "rl": 1 << 10, "aqrl": 3 << 9, "far": 1 << 11,
              "dr": 1 << 12}
