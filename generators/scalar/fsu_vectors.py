"""The vectors of each scalar floating-point instruction."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from generators.cases.reasons import UNNAMED_CARRIER
from generators.common import Case, Value, Vector, raw_word
from generators.isa.forms import FORMS, SOURCE_NAMES, T1, TO_T, TO_U, U1, form_of
from generators.machine.floating import FIXED_MODES, FLOAT_CARRIERS, ROUNDED, FloatResult
from generators.machine.numeric.formats import FLOATS, INTEGERS, Integer
from generators.numeric.samples import conversion_inputs, nearest, specials

from .fsu_cases import (ALL_FLAGS, OPERANDS, RESULT, SENTINEL, case_of, in_each_mode, operand_state,
                        plain, rejected, status, system_block, with_flags)
from .fsu_forms import MNEMONICS, Form, usual_forms
from .fsu_operands import hard_operands, ordinary, random_operands, special_operands, with_junk

# Each bit of a register field both ways, and the ends of the range.
GPR_CODES = (0, 1, 2, 4, 8, 10, 15, 16, 23)


def form_in_turn(mnemonic: str, index: int) -> Form:
    return usual_forms(mnemonic)[index % 2]


def quiet_nan(form: Form) -> int:
    return SENTINEL if form.type in INTEGERS else specials(form.type)["qNaN"]


def decoding(mnemonic: str) -> Iterator[Case]:
    form = Form(mnemonic)
    zeros = [0] * form.arity
    yield case_of("every field zero", {"a3": SENTINEL},
                  system_block(form.word(zeros, 0), "ssrget 0x20, ->s1"),
                  {"a3": SENTINEL, "zero": 0, "s1": status(form.outcome(zeros))})
    for form in usual_forms(mnemonic):
        sources, operands = (21, 10, 13)[:form.arity], ordinary(form)
        state: dict[str, Value] = {SOURCE_NAMES[code]: bits
                                   for code, bits in zip(sources, operands)}
        yield case_of(form.text(sources, 22), {**state, "x2": SENTINEL}, [form.word(sources, 22)],
                      {**state, "x2": form.outcome(operands).result})


def execution(mnemonic: str) -> Iterator[Case]:
    for form in usual_forms(mnemonic):
        for variant in range(3):
            operands = ordinary(form, variant)
            state = operand_state(operands)
            yield case_of(f"{form.suffix} {variant}", {**state, "a3": SENTINEL}, [plain(form)],
                          {**state, "a3": form.outcome(operands).result})


def queue_fill(values: dict[int, int], decoy: int) -> tuple[dict[str, Value], list[str]]:
    """Gives each queue entry its value, or the decoy, by way of the registers s0 to s7."""
    order = [*range(T1 + 3, T1 - 1, -1), *range(U1 + 3, U1 - 1, -1)]
    state: dict[str, Value] = {f"s{place}": values.get(code, decoy)
                               for place, code in enumerate(order)}
    return state, [f"addi s{place}, 0, ->{SOURCE_NAMES[code][0]}"
                   for place, code in enumerate(order)]


def sources(mnemonic: str) -> Iterator[Case]:
    for index in range(len(GPR_CODES)):
        form = form_in_turn(mnemonic, index)
        codes = [GPR_CODES[(index + 4 * place) % len(GPR_CODES)] for place in range(form.arity)]
        operands = [bits * (code != 0) for code, bits in zip(codes, ordinary(form))]
        state: dict[str, Value] = {SOURCE_NAMES[code]: bits
                                   for code, bits in zip(codes, operands) if code}
        yield case_of(", ".join(SOURCE_NAMES[code] for code in codes), {**state, "a3": SENTINEL},
                      [form.text(codes, RESULT)], {"a3": form.outcome(operands).result})
    for index in range(8):
        form = form_in_turn(mnemonic, index)
        codes = [T1 + (index + 3 * place) % 8 for place in range(form.arity)]
        state, fill = queue_fill(dict(zip(codes, ordinary(form))), quiet_nan(form))
        result = form.outcome(ordinary(form)).result
        # The second instruction shows that reading consumed nothing.
        yield case_of(", ".join(SOURCE_NAMES[code] for code in codes), state,
                      [*fill, form.text(codes, RESULT), form.text(codes, RESULT + 1)],
                      {"a3": result, "a4": result})
    form = usual_forms(mnemonic)[0]
    for place in range(form.arity):
        for missing, pushed in ((T1 + 1, "t"), (U1, "t")):
            codes = [missing if at == place else OPERANDS[at] for at in range(form.arity)]
            yield rejected(f"source {place + 1} is {SOURCE_NAMES[missing]}, which is empty",
                           form.text(codes, RESULT), ordinary(form), [f"addi a0, 0, ->{pushed}"])


def destinations(mnemonic: str) -> Iterator[Case]:
    """Two entries of each queue are read back, so a push, a stray write and none all show."""
    for code in (*GPR_CODES[:2], 5, 8, 10, 16, *range(23, 32)):
        form = form_in_turn(mnemonic, code)
        operands = ordinary(form)
        result = form.outcome(operands).result
        watched = SOURCE_NAMES[code] if 0 < code < T1 else "a3"
        queues: dict[int, list[Value]] = {TO_T: [0x12, 0x11], TO_U: [0x22, 0x21]}
        if code in queues:
            queues[code] = [result, queues[code][0]]
        yield case_of(
            f"RegDst {code}", {**operand_state(operands), watched: SENTINEL},
            [*(f"addi zero, {value:#x}, ->{queue}" for value, queue in zip(
                (0x11, 0x12, 0x21, 0x22), "ttuu")), form.text(OPERANDS[:form.arity], code),
             *(f"addi {entry}, 0, ->s{place}"
               for place, entry in enumerate(("t#1", "t#2", "u#1", "u#2")))],
            {watched: result if 0 < code < T1 else SENTINEL, "zero": 0,
             **dict(zip(("s0", "s1", "s2", "s3"), queues[TO_T] + queues[TO_U]))})


def snapshots(mnemonic: str) -> Iterator[Case]:
    for form in usual_forms(mnemonic):
        # FABS would leave a positive source as it is.
        operands = ordinary(form, int(mnemonic == "FABS"))
        codes, result = OPERANDS[:form.arity], form.outcome(operands).result
        for code in codes:
            yield case_of(f"{form.suffix} onto {SOURCE_NAMES[code]}", operand_state(operands),
                          [form.text(codes, code)],
                          {**operand_state(operands), SOURCE_NAMES[code]: result})
        if form.arity > 1:
            yield case_of(f"{form.suffix} with one register", {"a0": operands[0]},
                          [form.text([2] * form.arity, 2)],
                          {"a0": form.outcome([operands[0]] * form.arity).result})
        queue, first, push = ("t", T1, TO_T) if form.source_code else ("u", U1, TO_U)
        yield case_of(
            f"{form.suffix} from and to {queue}", operand_state(operands),
            [*(f"addi {SOURCE_NAMES[code]}, 0, ->{queue}" for code in reversed(codes)),
             form.text(range(first, first + form.arity), push),
             f"addi {queue}#1, 0, ->s0", f"addi {queue}#2, 0, ->s1"],
            {"s0": result, "s1": operands[0]})


def carrier_cases(form: Form) -> Iterator[Case]:
    to = form.to
    name = f"{form.type} to DstType {form.to_code}"
    if isinstance(to, Integer) and form.to_code != 7:
        inside = to.minimum * 2 // 3 or to.maximum * 2 // 3 or 1
        for label, number in (("in range", inside), ("too large", to.maximum + 1)):
            yield with_flags(f"{name}, {label}", form,
                             with_junk(form, [nearest(form.type, number)]))
        return
    operands = with_junk(form, conversion_inputs(form.type, to)[1 + (form.to_code == 13):][:1])
    if isinstance(to, str) and form.to_code < 2:
        yield with_flags(name, form, operands)
        return
    above = -1 << (FLOAT_CARRIERS[form.to_code] if isinstance(to, str) else 1)
    yield with_flags(f"{name}, width", form, operands,
                     outcome=FloatResult({"value": 0, "mask": above % (1 << 64)}, 0, ALL_FLAGS))
    yield with_flags(f"{name}, value", form, operands, bound=UNNAMED_CARRIER)
    for number in (1, -1, 2) if isinstance(to, Integer) else ():
        yield with_flags(f"{name}, value of {number}", form, [nearest(form.type, number)],
                         bound=UNNAMED_CARRIER)


def assigned_types(mnemonic: str) -> Iterator[Case]:
    for source_code in range(2):
        form = Form(mnemonic, source_code)
        if form.converts:
            for to_code in range(15):
                yield from carrier_cases(Form(mnemonic, source_code, to_code))
        else:
            for variant in range(3):
                yield with_flags(f"{form.suffix} {variant}", form,
                                 with_junk(form, ordinary(form, variant)))


def reserved_types(mnemonic: str) -> Iterator[Case]:
    legal = Form(mnemonic)
    # Were the instruction carried out, these would raise a flag.
    operands = [FLOATS["FP64"].largest + 2 | 0x7F800001] * legal.arity
    forms = {f"SrcType {code}": Form(mnemonic, code) for code in (2, 3)}
    if legal.converts:
        forms |= {f"DstType {code}": Form(mnemonic, code % 2, code) for code in range(15, 32)}
    for name, form in forms.items():
        yield rejected(name, form.word(OPERANDS[:legal.arity], RESULT), operands)
    yield from stray_bits(mnemonic)
    yield replace(next(execution(mnemonic)), name="an assigned type does not trap")


def stray_bits(mnemonic: str) -> Iterator[Case]:
    form = FORMS[mnemonic]
    word = form.word(RESULT, *OPERANDS[:1])
    for bit in range(7, 32):
        if form.mask >> bit & 1 and not form_of(word ^ 1 << bit, 4):
            yield rejected(f"bit {bit} inverted", raw_word(word ^ 1 << bit, 4), [1])


def boundaries(mnemonic: str) -> Iterator[Case]:
    for form, (label, operands) in special_operands(usual_forms(mnemonic)):
        yield with_flags(f"{form.suffix} {label}", form, operands)


def flag_raisers(mnemonic: str) -> dict[int, tuple[Form, list[int]]]:
    """For each set of flags that the instruction can raise, operands that raise it."""
    found = {}
    for form, (_, operands) in special_operands(usual_forms(mnemonic)):
        outcome = form.outcome(operands)
        if not outcome.open_flags:
            found[outcome.flags] = form, list(operands)
    return found


def sticky_flags(mnemonic: str) -> Iterator[Case]:
    for raised, (form, operands) in sorted(flag_raisers(mnemonic).items()):
        for before in (0, ALL_FLAGS ^ raised):
            yield with_flags(f"raises {raised:05b} onto {before:05b}", form, operands, 2, before)
        yield case_of(f"raises {raised:05b} with no destination", operand_state(operands),
                      system_block(form.text(OPERANDS[:form.arity], 0), "ssrget 0x20, ->s1"),
                      {"s1": status(form.outcome(operands))})


def telling_operands(form: Form) -> list[list[int]]:
    """A set of operands for each way in which the four active modes can part."""
    if form.mnemonic in FIXED_MODES:
        return [[nearest(form.type, number)] for number in ("2.5", "-1.5")]
    found: dict[tuple[bool, ...], list[int]] = {}
    for _, operands in hard_operands(form):
        results = [form.outcome(operands, mode).result for mode in ("RNE", "RTM", "RTP", "RTZ")]
        if len(set(map(str, results))) > 1 and not any("ulp" in str(x) for x in results):
            found.setdefault(tuple(result == results[0] for result in results), list(operands))
    return [operands for pattern, operands in found.items() if not pattern[3]] or [
        ordinary(form)]


def rounding_selection(mnemonic: str) -> Iterator[Case]:
    for form in usual_forms(mnemonic):
        for index, operands in enumerate(telling_operands(form)[:2]):
            for label, first in (("assigned", 0), ("reserved", 4)):
                yield in_each_mode(f"{form.suffix} {index}, {label} modes", form, operands, first)


def hard_rounding(mnemonic: str) -> Iterator[Case]:
    for form in usual_forms(mnemonic):
        for label, operands in (*hard_operands(form), *random_operands(form, 8)):
            yield in_each_mode(f"{form.suffix} {label}", form, operands)


def unsigned_results(mnemonic: str) -> Iterator[Case]:
    for form in (Form(mnemonic, 0, 0), Form(mnemonic, 0, 1)):
        for label, operands in islice(hard_operands(form), 20):
            yield with_flags(f"{form.suffix} {label}", form, operands)


POINTS: list[tuple[str, str, Callable[[str], Iterator[Case]], str]] = [
    ("SCALAR-{}-DECODE", "decode-positive", decoding,
     "The word of {} decodes as it, with each operand taken from its own field."),
    ("FSU-{}-EXEC", "execution", execution,
     "{} gives its result for ordinary operands, keeps its sources and advances TPC."),
    ("FSU-{}-SRC", "execution", sources,
     "{} reads GPRs and every T and U entry without consuming it; an empty entry traps."),
    ("FSU-{}-DST", "execution", destinations,
     "{} writes a GPR, pushes to T or U, or discards its result, as RegDst says."),
    ("FSU-{}-SNAP", "execution", snapshots,
     "{} reads all its sources before it writes a destination that is one of them."),
    ("FSU-{}-TYPE", "boundary", assigned_types,
     "{} accepts every assigned type, and ignores the upper half of a 32-bit source."),
    ("FSU-{}-RSVD", "fault", reserved_types,
     "{} with a reserved type or a stray bit traps and has no effect."),
    ("FSU-{}-BOUND", "boundary", boundaries,
     "{} gives the profile's result and flags for special and extreme operands."),
    ("FSU-{}-FLAGS", "state-transition", sticky_flags,
     "{} adds exactly its own flags to CORE_STATE, and clears none."),
]


def vectors_of(mnemonic: str) -> Iterator[Vector]:
    def vector(name: str, kind: str, cases: Callable[[str], Iterator[Case]],
               summary: str) -> Vector:
        return Vector(name.format(mnemonic), summary.format(mnemonic), "scalar", mnemonic, kind,
                      list(cases(mnemonic)),
                      "mpfr" if mnemonic in ("FSQRT", "FEXP") else "contract",
                      [f"PTO-INST-SCALAR-{mnemonic}"])

    for name, kind, cases, summary in POINTS:
        yield vector(f"PTO-AVS-{name}-001", kind, cases, summary)
    if mnemonic in FIXED_MODES:
        yield vector("PTO-AVS-FSU-{}-ROUND-001", "boundary", rounding_selection,
                     "{} keeps to its own rounding, whichever mode CORE_STATE selects.")
        yield vector("KIT-FSU-{}-UNSIGNED", "boundary", unsigned_results,
                     "{} rounds before it tests the range of an unsigned result.")
    elif mnemonic in ROUNDED:
        yield vector("PTO-AVS-FSU-{}-ROUND-001", "boundary", rounding_selection,
                     "{} rounds as CORE_STATE selects, and to nearest for a reserved code.")
        yield vector("KIT-FSU-{}-ROUNDING", "boundary", hard_rounding,
                     "{} handles ties, carries, overflow and underflow in each of the four modes.")


def vectors() -> Iterator[Vector]:
    for mnemonic in MNEMONICS:
        yield from vectors_of(mnemonic)
