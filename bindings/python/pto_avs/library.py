"""pto.h, for ctypes."""

from __future__ import annotations

import ctypes
import os
from ctypes import (POINTER, Structure, c_bool, c_char_p, c_int, c_size_t, c_uint, c_uint8,
                    c_uint16, c_uint32, c_uint64, c_void_p)
from pathlib import Path
from typing import Any, Iterable, SupportsInt, Union

RELEASE = "0.58.3"
FIELD_COUNT, MAX_WRITES, MAX_ACCESSES, MAX_TILES_MADE = 16, 24, 24, 20

FilePath = Union[str, "os.PathLike[str]"]
Names = Union[str, Iterable[str]]


class Error(Exception):
    """The library refused a call, which changed nothing."""


def members(*groups: tuple[Any, str]) -> list[tuple[str, Any]]:
    return [(name, kind) for kind, names in groups for name in names.split()]


class pto_segment(Structure):
    _fields_ = members((c_uint64, "address"), (c_size_t, "size"), (c_void_p, "bytes"))


class pto_symbol(Structure):
    _fields_ = members((c_uint64, "address size"), (c_char_p, "name"))


class pto_program(Structure):
    _fields_ = members((c_uint64, "entry finisher result_address result_size"),
                       (c_size_t, "segment_count symbol_count"),
                       (POINTER(pto_segment), "segments"), (POINTER(pto_symbol), "symbols"))


class pto_options(Structure):
    _fields_ = members((c_char_p, "readings"))


class pto_write(Structure):
    _fields_ = members((c_uint64, "value open_bits"), (c_uint8, "selector"))


class pto_access(Structure):
    _fields_ = members((c_uint64, "address data"), (c_uint8, "size"), (c_bool, "store device"))


class pto_tile_made(Structure):
    _fields_ = members((c_uint16, "tile open"), (c_uint32, "steps"))


class pto_trap(Structure):
    _fields_ = members((c_uint64, "argument"), (c_uint32, "cause"), (c_uint8, "number fault"))


class pto_record(Structure):
    _fields_ = members(
        (c_uint64, "tpc next_tpc word"), (c_uint16, "form"),
        (c_uint8, "length ring write_count access_count tile_count block_events flags open_flags"),
        (c_bool, "finished wrote_system_register"), (c_uint32, "finish open range_count"),
        (pto_trap, "trap"), (c_uint64, "errata"), (c_uint8, "tile_operation tile_type"),
        (c_uint32, "system_register"), (c_uint64, "system_register_value"), (c_void_p, "ranges"),
        (pto_write * MAX_WRITES, "writes"), (pto_access * MAX_ACCESSES, "accesses"),
        (pto_tile_made * MAX_TILES_MADE, "tiles"))


class pto_retired(Structure):
    _fields_ = members((c_uint64, "stamp order"), (c_uint32, "has"),
                       (c_bool, "has_order from_decoder"),
                       (c_uint64 * FIELD_COUNT, "value unknown"))


class pto_lockstep_options(Structure):
    _fields_ = members((c_char_p, "readings"), (c_uint32, "ignored required"), (c_uint, "context"),
                       (c_bool, "loose_markers from_trace has_stop_pc"), (c_uint64, "stop_pc"))


class pto_outcome(Structure):
    _fields_ = members((c_int, "verdict"), (c_uint64, "agreed"),
                       (c_char_p, "details summary readings"),
                       (c_bool, "differs looks_loose lacks_values"))


# The result, then the arguments: p a pointer, s text, i an int, u unsigned, q 64 bits, z a size.
SIGNATURES = {
    "create": "isppp", "copy": "ipp", "destroy": "-p", "why": "sp", "load_elf": "ips",
    "read_elf": "isspp", "free_program": "-p", "set_finisher": "ipq",
    "disassemble": "ipqupz", "step": "ipp", "run": "ipqp", "step_count": "qp", "last_record": "pp",
    "interrupt": "ipup", "set_clocks": "ipqq", "state": "is", "get": "ipiqp", "set": "ipiqq",
    "read_memory": "ipqpz", "write_memory": "ipqpz", "save": "ips", "restore": "ips",
    "field_name": "su", "lockstep_create": "ipppp", "lockstep_destroy": "-p",
    "lockstep_retire": "ipp", "lockstep_interrupt": "ipqqu", "lockstep_raise": "ipqquq",
    "lockstep_device_value": "ipquq", "lockstep_device_range": "ipqq",
    "lockstep_write_memory": "ipquq", "lockstep_clocks": "ipqq", "lockstep_tile": "ipquqpz",
    "lockstep_finish": "ip", "lockstep_outcome": "pp", "lockstep_machine": "pp",
    "lockstep_save": "ipsp", "lockstep_restore": "issppp",
}


def load() -> ctypes.CDLL:
    kinds: dict[str, Any] = {"-": None, "p": c_void_p, "s": c_char_p, "i": c_int, "u": c_uint,
                             "q": c_uint64, "z": c_size_t}
    loaded = ctypes.CDLL(os.environ.get("PTO_LIBRARY") or str(Path(__file__).parent / "libpto.so"))
    for name, signature in SIGNATURES.items():
        function = getattr(loaded, "pto_" + name)
        function.restype, *arguments = (kinds[letter] for letter in signature)
        function.argtypes = arguments
    return loaded


lib = load()


def word(value: SupportsInt, bits: int = 64) -> int:
    """A negative number is two's complement. ctypes would cut a wide one down without a word."""
    number = int(value)
    if not -(1 << bits - 1) <= number < 1 << bits:
        raise ValueError(f"{number:#x} does not fit in {bits} bits")
    return number % (1 << bits)


def listed(names: Names) -> list[str]:
    return names.replace(",", " ").split() if isinstance(names, str) else list(names)


def check_made(result: int, why: c_char_p, subject: object = None) -> None:
    if result:
        reason = (why.value or b"an argument is bad").decode()
        raise Error(f"{subject}: {reason}" if subject else reason)
