"""A core beside the model, an instruction at a time."""

from __future__ import annotations

import os
import weakref
from ctypes import byref, c_char_p, c_uint64, c_void_p
from dataclasses import dataclass
from typing import Iterable, SupportsInt

from .library import (FIELD_COUNT, RELEASE, FilePath, Names, check_made, lib, listed,
                      pto_lockstep_options, pto_outcome, pto_retired, word)
from .machine import Machine

FIELDS = [lib.pto_field_name(field).decode() for field in range(FIELD_COUNT)]
PASS, FAIL, BAD_INPUT, NO_VERDICT, RUNNING, ENDED = range(6)


@dataclass(frozen=True)
class Outcome:
    agreed: int  # instructions
    readings: list[str]  # those that the core was seen to take
    report: str  # the difference in its context, what went unchecked, and the verdict


class Stopped(Exception):
    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome.report)
        self.outcome = outcome


class Mismatch(Stopped, AssertionError):
    """The core differs from the model."""


class NoVerdict(Stopped, AssertionError):
    """The core has not passed, and is not known to be wrong."""


class BadInput(Stopped, ValueError):
    """The testbench is wrong."""


ERRORS: dict[int, type[Stopped]] = {FAIL: Mismatch, BAD_INPUT: BadInput, NO_VERDICT: NoVerdict}


def four_state(value: SupportsInt) -> tuple[int, int]:
    """The value and its unknown bits. A simulator's vector prints as its bits, and has no int if
    one of them is x or z."""
    try:
        return word(value), 0
    except ValueError:
        bits = str(value).upper()
        if isinstance(value, int) or not 0 < len(bits) <= 64 or set(bits) - set("01XZUWLH-"):
            raise
    return (int("".join("01"[bit in "1H"] for bit in bits), 2),
            int("".join("01"[bit not in "01LH"] for bit in bits), 2))


def field_set(names: Names) -> int:
    unknown = set(listed(names)) - set(FIELDS)
    if unknown:
        raise ValueError(f"no field is named {min(unknown)}; there are {', '.join(FIELDS)}")
    return sum(1 << FIELDS.index(name) for name in set(listed(names)))


class Lockstep:
    """Hand over what the core does, in program order, and then call finish. Each call may raise
    Mismatch, NoVerdict or BadInput, and every later one then does too."""

    def __init__(self, start: Machine | FilePath | None = None, *,
                 checkpoint: FilePath | None = None, readings: Names = (), ignore: Names = (),
                 require: Names = (), context: int = 8, loose_markers: bool = False,
                 stop_pc: int | None = None) -> None:
        """Starts from an ELF file, a copy of a machine or a checkpoint."""
        if (start is None) == (checkpoint is None):
            raise TypeError("give either a program or a checkpoint")
        options = pto_lockstep_options(
            ",".join(listed(readings)).encode(), field_set(ignore), field_set(require),
            word(context, 32), loose_markers, False, stop_pc is not None, word(stop_pc or 0))
        handle, why = c_void_p(), c_char_p()
        results = byref(options), byref(handle), byref(why)
        if checkpoint is not None:
            result = lib.pto_lockstep_restore(RELEASE.encode(), os.fsencode(checkpoint), *results)
        else:
            machine = start if isinstance(start, Machine) else Machine(start)
            result = lib.pto_lockstep_create(machine, *results)
        check_made(result, why, checkpoint)
        self._as_parameter_ = handle
        self._verdict = RUNNING
        weakref.finalize(self, lib.pto_lockstep_destroy, handle)

    def _take(self, verdict: int) -> None:
        self._verdict = verdict
        if verdict in ERRORS:
            raise ERRORS[verdict](self.outcome)

    @property
    def ended(self) -> bool:
        """Whether the core has agreed up to the program's end."""
        return self._verdict in (ENDED, PASS)

    @property
    def outcome(self) -> Outcome:
        raw = pto_outcome.from_address(lib.pto_lockstep_outcome(self))
        return Outcome(raw.agreed, listed(raw.readings.decode()),
                       (raw.details + raw.summary).decode())

    def model(self) -> Machine:
        """A copy of the model as it stands."""
        return Machine._copy_of(lib.pto_lockstep_machine(self))

    def retire(self, cycle: int = 0, *, pc: SupportsInt | None = None,
               len: SupportsInt | None = None, insn: SupportsInt | None = None,
               trap_valid: SupportsInt | None = None, trap_cause: SupportsInt | None = None,
               traparg0: SupportsInt | None = None, mem_valid: SupportsInt | None = None,
               mem_is_store: SupportsInt | None = None, mem_addr: SupportsInt | None = None,
               mem_size: SupportsInt | None = None, mem_wdata: SupportsInt | None = None,
               mem_rdata: SupportsInt | None = None, wb_valid: SupportsInt | None = None,
               wb_rd: SupportsInt | None = None, wb_data: SupportsInt | None = None,
               next_pc: SupportsInt | None = None, seq: SupportsInt | None = None) -> None:
        """One instruction that retired or trapped. The arguments are the members of a line of a
        commit trace, and one that is None goes unchecked."""
        record = pto_retired(word(cycle), 0 if seq is None else word(seq), 0, seq is not None)
        for field, value in enumerate((pc, len, insn, trap_valid, trap_cause, traparg0, mem_valid,
                                       mem_is_store, mem_addr, mem_size, mem_wdata, mem_rdata,
                                       wb_valid, wb_rd, wb_data, next_pc)):
            if value is not None:
                record.has |= 1 << field
                record.value[field], record.unknown[field] = four_state(value)
        self._take(lib.pto_lockstep_retire(self, byref(record)))

    def interrupt(self, cycle: int, pc: SupportsInt, number: SupportsInt) -> None:
        """The core took the interrupt in place of the instruction at pc."""
        self._take(lib.pto_lockstep_interrupt(self, word(cycle), word(pc), word(number, 32)))

    def platform_trap(self, cycle: int, pc: SupportsInt, number: SupportsInt,
                      argument: SupportsInt) -> None:
        """Likewise a page fault, or a hardware breakpoint or watchpoint."""
        self._take(lib.pto_lockstep_raise(self, word(cycle), word(pc), word(number, 32),
                                          word(argument)))

    def tile(self, cycle: int, elements: Iterable[SupportsInt], result: int = 0,
             first: int = 0) -> None:
        """The bits of a result of the latest tile block, row by row from valid element `first`."""
        values = [word(element) for element in elements]
        self._take(lib.pto_lockstep_tile(self, word(cycle), word(result, 32), word(first),
                                         (c_uint64 * len(values))(*values), len(values)))

    def device_value(self, address: SupportsInt, size: int, value: SupportsInt) -> None:
        """A device answered a read. The value waits for the load that retires with it."""
        self._take(lib.pto_lockstep_device_value(self, word(address), word(size, 32), word(value)))

    def device_range(self, first: int, last: int) -> None:
        """A load from these addresses for which no value waits gets the core's mem_rdata."""
        self._take(lib.pto_lockstep_device_range(self, word(first), word(last)))

    def write_memory(self, address: SupportsInt, size: int, value: SupportsInt) -> None:
        """Something other than the core wrote memory."""
        self._take(lib.pto_lockstep_write_memory(self, word(address), word(size, 32), word(value)))

    def clocks(self, time: SupportsInt, cycles: SupportsInt) -> None:
        """What the next instruction must get if it reads TIME or CYCLE."""
        self._take(lib.pto_lockstep_clocks(self, word(time), word(cycles)))

    def save(self, path: FilePath) -> None:
        why = c_char_p()
        check_made(lib.pto_lockstep_save(self, os.fsencode(path), byref(why)), why, path)

    def finish(self) -> Outcome:
        """Returns only if the core has passed."""
        self._take(lib.pto_lockstep_finish(self))
        return self.outcome
