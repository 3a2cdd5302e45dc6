"""Instructions as the text of docs/assembly.md."""

from generators.common import raw_word

from .forms import (DESTINATION_FIELDS, REGISTER_NAMES, SOURCE_FIELDS, SOURCE_NAMES,
                    TO_T, TO_U, Form, Instruction)
from .traits import PREFETCH_LEVELS, modifiers_of

DESTINATION_NAMES = {**dict(enumerate(REGISTER_NAMES)), TO_U: "u", TO_T: "t"}


def number(value: int) -> str:
    return str(value) if -100 < value < 100 else f"{value:#x}"


def operand_text(form: Form, name: str, value: int) -> str:
    if name in SOURCE_FIELDS:
        return SOURCE_NAMES[value]
    if name in DESTINATION_FIELDS:
        return DESTINATION_NAMES.get(value, str(value))
    if name == "modifier":
        meanings = modifiers_of(form)
        return meanings[value] if meanings.index(meanings[value]) == value else f".{value}"
    if name == "shift":
        return f"<<{value}" if value else ""
    if name == "imm" and (form.stem in ("J", "JR") or form.stem.endswith(".PCR")):
        return number(value * (4 if form.family == "AGU" else 2))
    return number(value + 1 if name == "size" else value)


def assembly(instruction: Instruction) -> str:
    form, operands = instruction.form, instruction.operands
    if instruction.raw or operands.get("level", 0) >= len(PREFETCH_LEVELS):
        return raw_word(instruction.word, form.length)
    suffix = "".join(text for name, text in (("aq", "aq"), ("rl", "rl"), ("far", "f"))
                     if operands.get(name))
    suffix = PREFETCH_LEVELS[operands["level"]] if "level" in operands else suffix and "." + suffix
    texts = {name: operand_text(form, name, value) for name, value in operands.items()}
    text = f"{form.mnemonic.lower()}{suffix} {form.syntax.format_map(texts)}".rstrip()
    if operands.get("ignored"):
        return f"{text} @{'RegDst' if form.family == 'AGU' else 'SrcZero'}={operands['ignored']}"
    return text
