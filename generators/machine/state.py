"""The state that instructions work on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from generators.common import Value
from generators.isa.forms import RA, T1, TO_T, TO_U, U1, Fields
from generators.isa.readings import ERRATUM_OF, Readings
from generators.isa.system_registers import CORE_STATE, FLAGS_SHIFT

from .arithmetic import ONES
from .memory import Memory

LINE = 64  # the bytes of a reservation
EMPTY = -1  # a queue entry that holds no value
KINDS = {"STD": 0, "FP": 1, "SYS": 2, "VEC": 5, "TLSU": 6, "CUBE": 7, "FRAME": 8}
TRANSFERS = ("FALL", "DIRECT", "COND", "CALL", "RET", "IND", "ICALL")
RELEASE, ACQUIRE, ATOMIC, FAR, TRAP, DR = (1 << bit for bit in range(6))  # B.CATR's attributes


class Unmodelled(Exception):
    """The machine does not state what happens here."""


class Unspecified(Exception):
    """The specification, under the machine's readings, fixes no result."""


@dataclass
class Trap(Exception):
    fault: str
    argument: int | None = None  # the instruction's own address, if none is given
    cause: int = 0
    ring: int | None = None  # only a service request chooses its ring
    resumes_at: int | None = None  # the instruction's own address, if none is given
    keeps_context: bool = False  # a failed ACRE leaves the context that it could not restore


@dataclass(frozen=True)
class Header:
    """What a block's start and header commands gave, with fields named as in forms.txt."""

    operation: str | None = None  # of a tile block: TADD, TMATMULMX.BIAS, TMOV.L2S.INSERT
    selector: int = 0
    type: int = 0
    dimensions: tuple[int | None, ...] = (None, None, None)
    catr: int | None = None
    datr: Fields | None = None
    fpatr: Fields | None = None
    ior: Fields | None = None
    local: tuple[Fields, ...] = ()
    shared: tuple[Fields, ...] = ()
    has_hint: bool = False
    has_idle_binding: bool = False  # one that selects no PE


@dataclass(slots=True)
class Block:
    kind: str
    transfer: str
    start: int
    following: int  # the address after its start
    target: int | None  # None in an indirect block that no other gave a target
    taken: bool
    header: Header = Header()
    in_body: bool = False
    has_condition: bool = False
    has_short_target: bool = False  # from C.SETC.TGT
    is_closed: bool = False  # by a service request
    # The registers, system registers and memory, if it is atomic.
    checkpoint: tuple[list[int], dict[int, int], dict[int, int]] | None = None

    @property
    def known_target(self) -> int:
        if self.target is None:
            raise Unspecified("Nothing gave this indirect block a target.")
        return self.target


@dataclass
class Progress:
    """A frame command or an MCOPY, which a trap can stop part-way."""

    mnemonic: str
    address: int
    operands: tuple[int, ...]
    done: int = 0


@dataclass
class Context:
    """What a trap saves beside the EBARG registers."""

    block: Block | None
    queue_entries: list[int]
    unfinished: dict[str, Progress]
    is_rolled_back: bool


@dataclass
class GeneralQueue:
    capacity: int
    entries: list[int] = field(default_factory=list)
    is_suspended: bool = False


class Tiles(Protocol):
    disputed: set[str]

    def commit(self, machine: "State", header: Header) -> None:
        """Does a tile block's operation, or raises its Trap."""

    def get(self, name: str) -> Value: ...

    def set(self, name: str, value: Value) -> None: ...


class State:
    def __init__(self, readings: Readings, tiles: Tiles) -> None:
        self.readings, self.tiles = readings, tiles
        self.consulted: dict[int, None] = {}  # the errata that mattered, in order
        self.registers = [0] * T1 + [EMPTY] * 8  # by source selector: the GPRs, T and U
        self.other_gprs: dict[tuple[int, int], int] = {}  # by PE and number
        self.tpc = self.next_tpc = self.time = self.return_address = self.trap_argument = 0
        self.memory = Memory()
        self.memory_limit = 0
        self.stores = 0
        self.reserved_line: int | None = None
        self.block: Block | None = None
        self.unfinished: dict[str, Progress] = {}  # by family
        self.system: dict[int, int] = {CORE_STATE: 0}
        self.contexts: dict[int, Context] = {}
        self.general_queues: dict[int, GeneralQueue] = {}
        self.decoded: dict[int, tuple[Routine, int]] = {}  # with its length, by address
        self.decoded_doublewords: set[int] = set()

    def takes(self, reading: str) -> bool:
        """Ask only where the readings differ: a case is run again under each one that is asked."""
        self.consulted[ERRATUM_OF[reading]] = None
        return reading in self.readings

    @property
    def ring(self) -> int:
        return self.system[CORE_STATE] & 15

    def raise_flags(self, flags: int) -> None:
        self.system[CORE_STATE] |= flags << FLAGS_SHIFT

    def gpr_of(self, pe: int, number: int) -> int:
        return self.other_gprs.get((pe, number), 0) if pe else self.registers[number]

    def read(self, selector: int) -> int:
        if self.registers[selector] == EMPTY:
            raise Trap("illegal-instruction")
        return self.registers[selector]

    def write(self, selector: int, value: int) -> None:
        registers = self.registers
        if 0 < selector < T1:
            registers[selector] = value & ONES
        elif selector == TO_T:
            registers[T1:U1] = value & ONES, *registers[T1:U1 - 1]
        elif selector == TO_U:
            registers[U1:] = value & ONES, *registers[U1:-1]

    def link(self, address: int) -> None:
        self.return_address = self.registers[RA] = address & ONES

    def return_target(self) -> int:
        differ = self.registers[RA] != self.return_address
        return self.registers[RA] if differ and self.takes("return-reads-ra") else (
            self.return_address)

    def check_access(self, address: int, size: int, alignment: int) -> None:
        if address % alignment:
            raise Trap("data-alignment", address)
        if address + size > (self.memory_limit or 1 << 64):
            raise Trap("data-page", address)

    def store(self, address: int, size: int, value: int) -> None:
        """An instruction's store of up to 8 bytes, whose access has been checked."""
        self.memory.store(address, size, value)
        self.stores += 1
        last = address + size - 1
        if self.reserved_line in (address // LINE, last // LINE):
            self.reserved_line = None
        if address & -8 in self.decoded_doublewords or last & -8 in self.decoded_doublewords:
            for start in range(address - 7, last + 1):
                self.decoded.pop(start, None)

    def store_open(self, address: int, size: int, value: int, allowed: Value) -> None:
        """A store of one of the values `allowed`, or of any if that is None."""
        self.store(address, size, value)
        self.memory.open[address] = size, allowed


Routine = Callable[[State], None]
