"""Comparisons, branch conditions, jumps and PC-relative values."""

from collections.abc import Iterator
from dataclasses import replace

from generators.cases.reasons import CONTROL
from generators.cases.script import STD, STOP, SYS, Action
from generators.common import Case, Vector
from generators.isa.forms import A7, FORMS, QUEUE_SOURCES, U4, Form, family, op
from generators.machine import arithmetic

from . import operands
from .alu_setups import immediate_limits, value
from .commands import CONDITIONAL_BLOCK, DIRECT_BLOCK, block_start
from .points import Subject
from .program import CODE, Ram
from .setup import Setup, cases_of

LAST_ADDRESSES = "The ASL has no fetch, so code may run at the top of the address space."
OVERLAP = "A jump into its own bytes can be stepped, but no program can end there."
MIDDLE = Ram(0x441000)  # from where J reaches RAM, and no image's harness, in both directions
RETURN = (block_start("STD", "RET"), STD)


def comparison(form: Form, name: str, **values: int) -> Setup:
    if form.operation == "SETC":
        return Setup(name, form, values, opening=[CONDITIONAL_BLOCK], closing=[STD])
    return Setup(name, form, values)


def around(form: Form, name: str, **right: int) -> Iterator[Setup]:
    """Left operands on each side of what the right operand becomes."""
    edge = arithmetic.second_operand(form, right)(right.get("right", 0))
    if form.relation in ("AND", "OR"):
        lefts = {"0": 0, "its complement": ~edge, "bit 63": 1 << 63, "bit 0": 1}
    else:
        lefts = {"itself": edge, "one less": edge - 1, "one more": edge + 1,
                 "the other sign": edge ^ 1 << 63}
    for title, left in lefts.items():
        yield comparison(form, f"{name} against {title}", left=arithmetic.unsigned(left), **right)


def comparison_limits(form: Form) -> Iterator[Setup]:
    rights: dict[str, dict[str, int]]
    if "imm" in form.pieces:
        limits = immediate_limits(form)
        rights = {str(imm): {"imm": imm} for imm in (*limits, 0)}
        if "shift" in form.pieces:
            rights.update({f"{imm}<<31": {"imm": imm, "shift": 31} for imm in limits[1:]})
    else:
        rights = {name: {"right": value(name)} for name in ("0", "min", "-1")}
    if "modifier" in form.pieces:
        rights.update(modifier_rights(form))
    for name, right in rights.items():
        yield from around(form, name, **right)
    if form.relation == "OR" and "modifier" in form.pieces:
        for code, right_name in ((0, "2^32"), (1, "2^32"), (2, "2^32"), (3, "-1")):
            yield comparison(form, f"0 or {right_name} with modifier {code}", left=0,
                             right=value(right_name), modifier=code)


def modifier_rights(form: Form) -> dict[str, dict[str, int]]:
    return {f"p{modifier or f' with modifier {code}'}": {"right": value("p"), "modifier": code}
            for code, modifier in enumerate(form.modifiers)}


def outcomes(form: Form, name: str = "", **right: int) -> list[Setup]:
    """A setup that is true, at the very edge if it can be, and then one that is false."""
    right = right or {"imm" if "imm" in form.pieces else "right": 12}
    setups = [*around(form, "", **right), comparison(form, "", left=-1, **right),
              comparison(form, "", **dict.fromkeys(["left", *right], 0))]
    found = {}
    for setup in reversed(setups):
        numbers = {key: word for key, word in setup.operands.items() if isinstance(word, int)}
        holds = arithmetic.comparison(form, numbers)
        found[holds(numbers["left"], numbers.get("right", 0))] = setup
    return [replace(found[truth], name=f"{name}{truth}".lower()) for truth in (True, False)]


def pc_relative(form: Form, name: str, imm: int) -> Setup:
    if form.operation == "JR":
        return Setup(name, form, {"left": Ram(0x1400 - 2 * imm), "imm": imm})
    if form.operation == "J" and not 1 < abs(imm) < 0x80:
        return Setup(name, form, {"imm": imm}, address=MIDDLE,
                     bound=None if abs(imm) > 1 else OVERLAP)
    return Setup(name, form, {"imm": imm})


def immediate_setups(form: Form) -> list[Setup]:
    return [pc_relative(form, f"immediate {imm}", imm)
            for imm in dict.fromkeys([*immediate_limits(form), 0, 1])]


def returning(form: Form) -> Setup:
    """The return lands past the code, so the immediate must be large enough for that."""
    return replace(pc_relative(form, "a RET block goes there", 31), closing=RETURN)


def at_top(form: Form, imm: int) -> Setup:
    return replace(pc_relative(form, "wraps past the last address", imm), address=-form.length,
                   bound=LAST_ADDRESSES)


def sample(form: Form) -> Setup:
    return outcomes(form)[0] if form.relation else pc_relative(form, "plain", 24)


def words(form: Form) -> list[Setup]:
    names = ("first word", "second word")
    if not form.relation:
        return [pc_relative(form, name, imm) for name, imm in zip(names, form.patterns())]
    numbers = [name for name in form.pieces if name not in form.sources + form.destinations]
    right = {"right": value("p")} if "right" in form.pieces else {}
    return [replace(outcomes(form, "", **right, **{
        field: (1, 2)[which] if field == "modifier" else form.patterns(field)[which]
        for field in numbers})[0], name=name) for which, name in enumerate(names)]


def misplaced(setup: Setup, places: dict[str, list[Action]]) -> Iterator[Case]:
    for name, opening in places.items():
        yield replace(setup, opening=opening, fault=CONTROL).attempt().assuming(
            "system-needs-sys").case(name)
    if setup.form.sources:
        yield replace(setup, opening=(), fault=CONTROL).attempt({"left": U4}).case(
            "placement comes before a missing source")


def setter_placement(setup: Setup) -> Iterator[Case]:
    return misplaced(setup, {
        "outside a block": [], "in a FALL block": [block_start("STD")],
        "in a DIRECT block": [DIRECT_BLOCK], "in a SYS block": [SYS],
        "after the block has ended": [CONDITIONAL_BLOCK, STOP],
        "after another setter": [CONDITIONAL_BLOCK, op("C.SETC.NE")]})


def setter_blocks(form: Form) -> Iterator[Case]:
    true, false = outcomes(form)
    for setup in (true, false):
        yield replace(setup, name=f"{setup.name} at BSTOP", closing=[STOP]).case()
    yield replace(true, name="in an FP block", opening=[block_start("FP", "COND", 0x300)]).case()
    yield replace(true, name="once in each block", opening=[
        CONDITIONAL_BLOCK, op("C.SETC.NE"), STOP, CONDITIONAL_BLOCK]).case()
    yield false.program().do(CONDITIONAL_BLOCK, false.instruction()).trap(
        op("C.SETC.EQ"), CONTROL).case("false uses up the block's one setter")


def duplicate_setter(setup: Setup) -> Iterator[Case]:
    for truth, first in (("true", op("HL.SETC.EQI")), ("false", op("HL.SETC.EQI", imm=1))):
        second = outcomes(setup.form)[truth == "true"]
        yield replace(second, name=f"after a {truth} condition", fault=CONTROL,
                      opening=[CONDITIONAL_BLOCK, first]).case()
        program = second.program().handled().do(CONDITIONAL_BLOCK, first)
        yield program.trap(second.instruction(), CONTROL).do(STD).case(
            f"the {truth} condition stands")


def odd_jumps(form: Form) -> list[Setup]:
    odd = replace(sample(form).varied("odd target", left=Ram(0x1401)), fault="instruction-pc")
    return [odd, replace(odd, name="odd target inside a block", opening=[DIRECT_BLOCK])]


def alias_cases(setup: Setup) -> Iterator[Case]:
    form = setup.form
    if form.operation == "SETRET":
        yield replace(returning(form), name="overwrites ra and an older return address",
                      opening=[op("C.SETRET", imm=3)]).case()
        return
    yield from operands.aliasing(setup)
    if form.operation == "JR":
        yield from cases_of(odd_jumps(form))
        for code in (1, 23, 24, 31):
            yield setup.varied(f"ignored field {code}", ignored=code).case()
    elif form.mnemonic == "CMP.EQ":
        others = set(QUEUE_SOURCES) - set(operands.some(QUEUE_SOURCES, 4, form))
        yield from (case for case in operands.queue_sources(setup, sorted(others))
                    if case.name.startswith("left"))


def vectors_of(form: Form) -> Iterator[Vector]:
    setup, name = sample(form), form.mnemonic
    subject = Subject(form, setup, words(form))
    faults: list[Case] = []
    if form.relation:
        setter = form.operation == "SETC"
        subject.point("EXEC", "execution", "decides whether its block branches" if setter else
                      "gives 1 or 0", cases_of(outcomes(form)),
                      setter_blocks(form) if setter else (), group="BRU")
        subject.point("BOUND", "boundary", "changes its answer exactly at its right operand",
                      cases_of(comparison_limits(form)), group="BRU")
        faults += setter_placement(setup) if setter else ()
    else:
        effects = [setup, replace(setup, name="at an odd halfword", address=Ram(CODE + 2))]
        if form.operation == "SETRET":
            effects.append(returning(form))
        elif form.operation in ("J", "JR"):
            effects.append(replace(setup, name="inside a block", opening=[DIRECT_BLOCK],
                                   closing=[op("LSRGET", imm=0, dst=A7)]))
        subject.point("EXEC", "execution", "adds its scaled immediate to an address",
                      cases_of(effects), group="BRU")
        subject.point("BOUND", "boundary", "takes the limits of its immediate", cases_of(
            immediate_setups(form) + (odd_jumps(form) if name == "JR" else [])), group="BRU")
    if name in ("ADDTPC", "C.CMP.EQI", "C.SETC.EQ", "CMP.EQ", "JR", "SETRET"):
        subject.point("ALIAS", "execution", "takes overlapping, implied and ignored operands",
                      alias_cases(setup), group="BRU")
    if form.operation == "ADDTPC":
        subject.point("PAGE", "execution", "counts in pages of 4 KiB from its own address",
                      cases_of(pc_relative(form, f"{imm} pages", imm) for imm in (1, 2, 0x345)))
        subject.point("SIGNED", "boundary", "sign-extends its immediate, and wraps at 64 bits",
                      cases_of([*(pc_relative(form, f"{imm} pages", imm)
                                  for imm in (-1, -2, form.values("imm")[0])), at_top(form, 1)]))
    elif name == "CMP.EQ":
        subject.point("MODIFIER", "boundary", "extends a word on modifiers 1 and 2, and leaves its "
                      "source alone on 0 and 3", cases_of(
                          found for title, right in modifier_rights(form).items()
                          for found in around(form, title, **right)))
    elif name == "HL.SETC.EQI":
        subject.point("PLACE-002", "fault", "traps outside a conditional block", faults)
    elif name == "HL.SETC.NEI":
        subject.point("DUPLICATE-002", "fault", "cannot replace the condition of its block",
                      duplicate_setter(setup))
    return subject.finished(faults=faults)


def compressed_return() -> Iterator[Vector]:
    form = FORMS["C.SETRET"]
    subject = Subject(form, sample(form), words(form))
    subject.point("BOUND", "execution", "reaches 31 halfwords past its own address",
                  cases_of([pc_relative(form, "immediate 31", 31), returning(form)]))
    subject.point("ZERO", "boundary", "with zero gives its own address",
                  cases_of([pc_relative(form, "immediate 0", 0), replace(
                      pc_relative(form, "a RET block names it", 0),
                      closing=[*RETURN[:-1], op("LSRGET", imm=1, dst=A7)])]))
    subject.point("WRAP", "execution", "wraps its result and TPC at 64 bits",
                  cases_of([at_top(form, 31)]))
    return subject.finished(immediate_setups(form))


def vectors() -> Iterator[Vector]:
    for form in family("BRU"):
        yield from vectors_of(form)
    yield from compressed_return()
