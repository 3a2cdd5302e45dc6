"""The reference model by itself."""

from __future__ import annotations

import enum
import os
import weakref
from ctypes import (POINTER, byref, c_char_p, c_int, c_uint64, c_void_p, create_string_buffer,
                    string_at)
from dataclasses import dataclass

from .library import (RELEASE, Error, FilePath, Names, check_made, lib, listed, pto_options,
                      pto_program, pto_record, word)


@dataclass(frozen=True)
class Program:
    entry: int
    finisher: int
    segments: list[tuple[int, bytes]]  # each with its address
    symbols: dict[str, int]


def read_elf(path: FilePath) -> Program:
    """What a testbench needs to load the core's memory."""
    made, why = POINTER(pto_program)(), c_char_p()
    check_made(lib.pto_read_elf(RELEASE.encode(), os.fsencode(path), byref(made), byref(why)), why,
               path)
    raw = made.contents
    program = Program(
        raw.entry, raw.finisher,
        [(s.address, string_at(s.bytes, s.size)) for s in raw.segments[:raw.segment_count]],
        {s.name.decode(errors="replace"): s.address for s in raw.symbols[:raw.symbol_count]})
    lib.pto_free_program(made)
    return program


@dataclass(frozen=True)
class Access:
    address: int
    size: int
    data: int
    is_store: bool


@dataclass(frozen=True)
class Trap:
    number: int
    argument: int


@dataclass(frozen=True)
class Step:
    pc: int
    next_pc: int
    insn: int
    length: int
    writes: list[tuple[int, int]]  # a GPR, 30 for a push to U or 31 for one to T, and its value
    accesses: list[Access]
    tiles: list[int]  # those that it made; Shared tile N is 64 + N
    trap: Trap | None
    finish: int | None  # what it stored to the finisher, if that ends the program


class Ending(enum.Enum):
    FINISHED = 0
    AT_LIMIT = 1
    STUCK = 2  # a trap handler traps at its first instruction


class Machine:
    """One thread at a time may use a machine. Each refusal is an Error."""

    def __init__(self, elf: FilePath | None = None, *, readings: Names = ()) -> None:
        handle, why = c_void_p(), c_char_p()
        options = pto_options(",".join(listed(readings)).encode())
        check_made(lib.pto_create(RELEASE.encode(), byref(options), byref(handle), byref(why)), why)
        self._own(handle)
        if elf is not None:
            self._check(lib.pto_load_elf(handle, os.fsencode(elf)), elf)

    def _own(self, handle: c_void_p) -> None:
        self._as_parameter_ = handle
        weakref.finalize(self, lib.pto_destroy, handle)

    def _check(self, result: int, subject: object = None) -> None:
        check_made(result, c_char_p(lib.pto_why(self) if result else None), subject)

    @classmethod
    def _copy_of(cls, original: object) -> Machine:
        handle, made = c_void_p(), cls.__new__(cls)
        if lib.pto_copy(original, byref(handle)):
            raise MemoryError
        made._own(handle)
        return made

    def copy(self) -> Machine:
        return self._copy_of(self)

    __copy__ = copy

    @property
    def steps(self) -> int:
        return int(lib.pto_step_count(self))

    @property
    def last_step(self) -> Step:
        raw = pto_record.from_address(lib.pto_last_record(self))
        return Step(raw.tpc, raw.next_tpc, raw.word, raw.length,
                    [(write.selector, write.value) for write in raw.writes[:raw.write_count]],
                    [Access(access.address, access.size, access.data, access.store)
                     for access in raw.accesses[:raw.access_count]],
                    [made.tile for made in raw.tiles[:raw.tile_count]],
                    Trap(raw.trap.number, raw.trap.argument) if raw.trap.fault else None,
                    raw.finish if raw.finished else None)

    def step(self) -> Step:
        self._check(lib.pto_step(self, None))
        return self.last_step

    def run(self, limit: int = 10_000_000) -> Ending:
        ending = c_int()
        self._check(lib.pto_run(self, word(limit), byref(ending)))
        return Ending(ending.value)

    def interrupt(self, number: int) -> Step:
        self._check(lib.pto_interrupt(self, word(number, 32), None))
        return self.last_step

    def set_clocks(self, time: int, cycles: int) -> None:
        self._check(lib.pto_set_clocks(self, word(time), word(cycles)))

    def set_finisher(self, address: int) -> None:
        self._check(lib.pto_set_finisher(self, word(address)))

    def disassemble(self, insn: int, length: int) -> str:
        text = create_string_buffer(128)
        if lib.pto_disassemble(self, word(insn), word(length, 32), text, len(text)):
            raise Error("a word has 2, 4, 6 or 8 bytes, and must fit them")
        return text.value.decode()

    def get(self, name: str, index: int = 0) -> int:
        """The names are those of docs/state.md, such as "tpc" and "gpr"."""
        state, value = lib.pto_state(name.encode()), c_uint64()
        self._check(lib.pto_get(self, state, word(index), byref(value)), name)
        return value.value

    def set(self, name: str, index: int, value: int) -> None:
        self._check(lib.pto_set(self, lib.pto_state(name.encode()), word(index), word(value)), name)

    def read_memory(self, address: int, size: int) -> bytes:
        data = create_string_buffer(size)
        self._check(lib.pto_read_memory(self, word(address), data, size))
        return data.raw

    def write_memory(self, address: int, data: bytes) -> None:
        self._check(lib.pto_write_memory(self, word(address), bytes(data), len(data)))

    def save(self, path: FilePath) -> None:
        self._check(lib.pto_save(self, os.fsencode(path)), path)

    def restore(self, path: FilePath) -> None:
        self._check(lib.pto_restore(self, os.fsencode(path)), path)
