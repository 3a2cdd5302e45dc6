"""Builds scalar floating-point cases that need core state only."""

from collections.abc import Mapping, Sequence

from generators.cases.script import Script
from generators.common import Case, Value
from generators.isa.forms import SOURCE_NAMES
from generators.machine.floating import ACTIVE_MODES, FloatResult
from generators.machine.numeric.tolerance import TOLERANCE

from .fsu_forms import Form

SENTINEL = 0x5A5A5A5A5A5A5A5A
OPERANDS = (2, 3, 4)
RESULT = 5
ALL_FLAGS = 0x1F


def core_state(mode: int = 0, flags: int = 0) -> int:
    return mode << 37 | flags << 32


def status(outcome: FloatResult, mode: int = 0, flags: int = 0) -> Value:
    """The rounding mode and the flags of CORE_STATE, after they were `mode` and `flags`."""
    checked = core_state(7, ALL_FLAGS & ~outcome.open_flags)
    return {"value": core_state(mode, flags | outcome.flags) & checked, "mask": checked}


def system_block(*instructions: str) -> list[str]:
    return ["BSTART.SYS FALL", *instructions, "BSTART.STD FALL"]


def case_of(name: str, state: Mapping[str, Value], instructions: Sequence[str],
            expected: Mapping[str, Value], bound: str | None = None) -> Case:
    tolerant = any(isinstance(value, Mapping) and "ulp" in value for value in expected.values())
    return Script().given(state).do(*instructions).want(expected).bounded(bound).case(
        name, TOLERANCE if tolerant else None)


def operand_state(operands: Sequence[int]) -> dict[str, Value]:
    return {SOURCE_NAMES[code]: value for code, value in zip(OPERANDS, operands)}


def plain(form: Form) -> str:
    return form.text(OPERANDS[:form.arity], RESULT)


def with_flags(name: str, form: Form, operands: Sequence[int], mode: int = 0, flags: int = 0,
               outcome: FloatResult | None = None, bound: str | None = None) -> Case:
    """One instruction, between a write and a read of CORE_STATE."""
    outcome = outcome or form.outcome(operands, ACTIVE_MODES[mode])
    return case_of(
        name, {**operand_state(operands), "a3": SENTINEL, "s0": core_state(mode, flags)},
        system_block("ssrset s0, 0x20", plain(form), "ssrget 0x20, ->s1"),
        {"a3": outcome.result, "s1": status(outcome, mode, flags)}, bound)


def in_each_mode(name: str, form: Form, operands: Sequence[int], first: int = 0) -> Case:
    """The same operands under four rounding codes: RNE, RTM, RTP and RTZ, or the reserved ones."""
    state, expected, instructions = operand_state(operands), {}, []
    for place, mode in enumerate(range(first, first + 4)):
        outcome = form.outcome(operands, ACTIVE_MODES[mode])
        state[f"x{place}"] = core_state(mode)
        state[f"a{4 + place}"] = SENTINEL
        instructions += [f"ssrset x{place}, 0x20", form.text(OPERANDS[:form.arity], 6 + place),
                         f"ssrget 0x20, ->s{place}"]
        expected.update({f"a{4 + place}": outcome.result, f"s{place}": status(outcome, mode)})
    return case_of(name, state, system_block(*instructions), expected)


def rejected(name: str, instruction: str, operands: Sequence[int],
             before: Sequence[str] = ()) -> Case:
    """The runner itself checks that a trap leaves the GPRs alone."""
    script = Script().given({**operand_state(operands), "a3": SENTINEL}).do(*before)
    return script.trap(instruction, "illegal-instruction").peek(
        {"sysreg@0x20": status(FloatResult(None, 0))}).case(name)
