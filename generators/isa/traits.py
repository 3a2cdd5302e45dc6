"""What a form's mnemonic says about it."""

import re
from dataclasses import dataclass
from functools import cache

from .forms import Form

PLAIN = ""
MEMORY_MNEMONIC = re.compile(r"([LS])([BHWD])(U?)I?(P?)(?:\.(PCR)|\.(U?)(PO|PR)?)?")
PREFETCH_LEVELS = (".l1", ".l2", ".l3")


@dataclass(frozen=True)
class Access:
    """An AGU form. A prefetch has no elements."""

    size: int = 1
    elements: int = 0
    scale: int = 0
    stores: bool = False
    signed: bool = False
    pc_relative: bool = False
    post_index: bool = False


@cache
def access_of(form: Form) -> Access:
    parts = MEMORY_MNEMONIC.fullmatch(form.stem)
    if not parts:
        return Access()
    direction, letter, unsigned, pair, pc_relative, unscaled, update = parts.groups()
    power = "BHWD".index(letter)
    scale = 2 if pc_relative else 0 if unscaled or "shift" in form.pieces else power
    return Access(1 << power, 2 if pair else 1, scale, direction == "S", not unsigned,
                  bool(pc_relative), update == "PO")


@cache
def atomic_of(form: Form) -> tuple[str, int]:
    """The operation of an AMO form, and its size in bytes."""
    if form.stem == "DMA":
        return "DMA", 64
    if form.stem.startswith(("LR.", "SC.", "CAS", "SWAP")):
        return form.stem[:-1].rstrip("."), 1 << "BHWD".index(form.stem[-1])
    return form.stem[3:], 1 << "BHWD".index(form.stem[1])


@cache
def condition_of(form: Form) -> str | None:
    """EQ, LTU, AND and so on, for a comparison or a SETC."""
    kind, _, condition = form.stem.partition(".")
    return condition.removesuffix("I") if kind in ("CMP", "SETC") and condition != "TGT" else None


def sets_condition(form: Form) -> bool:
    return form.stem.startswith("SETC.") and form.stem != "SETC.TGT"


@cache
def modifiers_of(form: Form) -> tuple[str, ...]:
    """What each code of the modifier field does. The four groups of forms all differ."""
    if form.mnemonic == "CSEL":
        return PLAIN, PLAIN, PLAIN, ".neg"
    if form.family == "ALU":
        return ".sw", ".uw", ".neg" if form.stem.startswith(("ADD", "SUB")) else ".not", PLAIN
    if form.family == "AGU":
        return PLAIN, ".sw", ".uw", ".neg"
    return PLAIN, ".sw", ".uw", ".not" if condition_of(form) in ("AND", "OR") else PLAIN


def unmodified(form: Form) -> dict[str, int]:
    """The field that leaves the right operand as it is, if the form has one."""
    return {"modifier": modifiers_of(form).index(PLAIN)} if "modifier" in form.pieces else {}
