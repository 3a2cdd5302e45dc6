"""Vectors about the scalar floating-point unit as a whole."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from generators.cases.script import CODE, HANDLER
from generators.common import Case, Vector, execute, expect, probe, ram, set_state
from generators.isa.forms import form_of
from generators.isa.syntax import assemble
from generators.machine.floating import FIXED_MODES, FloatResult
from generators.machine.numeric.rounding import DZ, NV, NX, OF, UF
from generators.numeric.samples import values_of

from .fsu_cases import (OPERANDS, RESULT, SENTINEL, case_of, core_state, in_each_mode, plain,
                        rejected, status, system_block, with_flags)
from .fsu_forms import MNEMONICS, Form, usual_forms
from .fsu_operands import ordinary, with_junk

DIVIDE = Form("FDIV", 1)


QUOTIENTS = {NV: "0 0", DZ: "1 0", OF | NX: "+max 0.5", UF | NX: "+least 4", NX: "1 3"}


def accumulation(name: str, order: Sequence[int], before: int = 0) -> Case:
    """Divisions that raise the given flags in turn, with CORE_STATE read after each."""
    state, instructions, expected = {"x0": core_state(0, before)}, ["ssrset x0, 0x20"], {}
    for place, raised in enumerate(order):
        codes = (2 + 2 * place, 3 + 2 * place)
        state.update(zip((f"r{code}" for code in codes), values_of(DIVIDE.type, QUOTIENTS[raised])))
        instructions += [DIVIDE.text(codes, 0), f"ssrget 0x20, ->s{place + 1}"]
        before |= raised
        expected[f"s{place + 1}"] = status(FloatResult(None, before))
    return case_of(name, state, system_block(*instructions), expected)


def flag_cases() -> Iterator[Case]:
    yield accumulation("NX first", [NX, OF | NX, UF | NX, DZ, NV])
    yield accumulation("NV first", [NV, DZ, UF | NX, OF | NX, NX])


def status_cases() -> Iterator[Case]:
    for raised in QUOTIENTS:
        for before in (NV, DZ, OF, UF, NX):
            yield accumulation(f"{raised:05b} onto {before:05b}", [raised], before)


def selection_cases() -> Iterator[Case]:
    for sign in "+-":
        for label, first in (("assigned", 0), ("reserved", 4)):
            yield in_each_mode(f"{sign}1/3, {label} modes", DIVIDE,
                               values_of(DIVIDE.type, f"{sign}1 3"), first)
    for mnemonic in FIXED_MODES:
        form = usual_forms(mnemonic)[0]
        for number in ("2.5", "3.5", "-2.5"):
            yield in_each_mode(f"{mnemonic} of {number}", form, values_of(form.type, number))


def listed(rows: str) -> Iterator[Case]:
    """Each row is a mnemonic and its operands, and runs in both types with NX set before."""
    for row in rows.split(";"):
        mnemonic, text = row.split(maxsplit=1)
        for form in usual_forms(mnemonic):
            yield with_flags(f"{mnemonic}.{form.suffix} {text}", form,
                             with_junk(form, values_of(form.type, text)), 2, NX)


def dispatch_cases() -> Iterator[Case]:
    yield from listed("FABS -1; FMAX -0 0; FMIN -0 0; FMAX -0 -0; FMIN 0 0; FEQ -0 0; FNE qNaN 1;"
                      "FEQS qNaN 1; FADD 0.1 0.2; FMADD 0.1 0.2 0.3; FCVTZ -7.5")
    for name, form in (("SrcType 2", Form("FADD", 2)), ("DstType 15", Form("FCVT", 0, 15))):
        yield rejected(name, form.word(OPERANDS[:form.arity], RESULT), [1, 2])


def lifecycle_cases() -> Iterator[Case]:
    operands = dict(zip(("a0", "a1"), values_of(DIVIDE.type, QUOTIENTS[DZ])))
    clear = status(FloatResult(None, 0))
    yield case_of("clear after reset", {"s0": core_state(7, 31)},
                  system_block("ssrget 0x20, ->s0"), {"s0": clear})
    yield case_of("no other bit changes", {**operands, "x0": 0xFFFFFF00FFFFFFF0}, system_block(
        "ssrset x0, 0x20", "ssrget 0x20, ->s0", plain(DIVIDE), "ssrget 0x20, ->s1",
        "xor s0, s1, ->s2"), {"s2": core_state(0, DZ)})
    yield case_of("software replaces them", {**operands, "x0": core_state(0, NV | OF)},
                  system_block(plain(DIVIDE), "ssrset x0, 0x20", "ssrget 0x20, ->s0"),
                  {"s0": status(FloatResult(None, NV | OF))})
    before = ("BSTART.SYS FALL", "ssrset x0, 0xf01", plain(DIVIDE))
    yield Case("kept by a trap, and restored by its return", [
        set_state({"tpc": ram(CODE), **operands, "a3": SENTINEL, "x0": ram(HANDLER)}),
        *map(execute, before),
        execute(replace(DIVIDE, source_code=2).word((0, 0), RESULT), "illegal-instruction"),
        *map(execute, ("BSTART.SYS FALL", "ssrget 0x20, ->s0", "ssrset zero, 0x20", "acre 0")),
        expect({"s0": status(FloatResult(None, DZ)), "tpc": ram(CODE + 4 * len(before))}),
        probe({"sysreg@0x20": status(FloatResult(None, DZ))})])


def register_cases() -> Iterator[Case]:
    form = usual_forms("FMADD")[0]
    for number in range(23):
        *sources, target = (1 + (number + 6 * place) % 23 for place in range(4))
        state = {f"r{code}": bits for code, bits in zip(sources, ordinary(form))}
        yield case_of(form.text(sources, target), state, [form.text(sources, target)],
                      {f"r{target}": form.outcome(ordinary(form)).result})


def vectors() -> Iterator[Vector]:
    def vector(name: str, kind: str, cases: Iterator[Case], summary: str) -> Vector:
        listing = list(cases)
        written = {str(step["exec"]) for case in listing for step in case.steps if "exec" in step}
        named = {form.mnemonic for text in written
                 if not text.startswith("0x") and (form := form_of(*assemble(text)))}
        used = [mnemonic for mnemonic in MNEMONICS if mnemonic in named]
        return Vector(f"PTO-AVS-{name}-001", summary, name.split("-")[0].lower(), used, kind,
                      listing, folder="FSU")

    forms = [form for mnemonic in MNEMONICS for form in usual_forms(mnemonic)]
    yield vector("SCALAR-FSU-CANON", "execution",
                 (with_flags(plain(form), form, ordinary(form)) for form in forms),
                 "Every FSU form executes from reset, in both source types.")
    yield Vector("KIT-FSU-REGISTER-CODES", "Each register field of an FSU form takes every GPR.",
                 "scalar", "FMADD", "boundary", list(register_cases()), folder="FSU")
    yield vector("SCALAR-FP-FLAGS", "state-transition", flag_cases(),
                 "All five flags gather in CORE_STATE, and no operation clears one.")
    yield vector("SCALAR-FP-ROUND", "boundary", selection_cases(),
                 "Each code of CORE_STATE, and each fixed conversion, has its assigned rounding.")
    yield vector("SCALAR-TESTSCALARFLOATING-EXECUTION", "execution", listed(
        "FADD 1.5 2.25; FMUL -2 4; FLT -1 0; FGE 5 5; FMADD 2 3 1; FSQRT 9; FCVTM 3.75;"
        "FCVTZ -3.75; FCVT 0.75"), "Scalar operations on exact values give the real result.")
    yield vector("SCALAR-TESTSCALARFPDISPATCHEFFECTS-EXECUTION", "execution", dispatch_cases(),
                 "Each kind of FSU form gives its result and flags, or traps with no effect.")
    yield vector("SCALAR-TESTSCALARFPFLAGLIFECYCLE-STATE-TRANSITION", "state-transition",
                 lifecycle_cases(),
                 "Flags start clear, are set by operations and by software, and survive a trap.")
    yield replace(vector("ARCH-NUMERIC-STATUS", "state-transition", status_cases(),
                         "Each flag has its own bit of CORE_STATE, and joins those already set."),
                  requirements=["PTO-NUMERIC-STATUS-STICKY-001"])
