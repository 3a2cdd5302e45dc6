"""Instructions as the text of docs/assembly.md, and back."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product
from string import Formatter

from generators.common import raw_word

from .forms import (DESTINATION_FIELDS, FORMS, MASKS, PREFETCH_LEVELS, REGISTER_NAMES,
                    SOURCE_FIELDS, SOURCE_NAMES, TO_T, TO_U, Fields, Form, Instruction)
from .tile_names import DATA_TYPES, LAYOUTS, NO_TYPE, OPERATIONS
from .tile_operations import TILE

Names = Mapping[int, str]


def counted(text: str) -> Names:
    return dict(enumerate(text.split(" ")))


def inverted(codes: Mapping[str, int]) -> Names:
    return {code: name for name, code in codes.items()}


def control_attributes(bits: int) -> str:
    names = ("trap" * (bits >> 4), "atomic" * (bits >> 2 & 1), ("", "rl", "aq", "aqrl")[bits & 3],
             "far" * (bits >> 3 & 1))
    return ", ".join(filter(None, names))


GPRS = dict(enumerate(REGISTER_NAMES))
TILES = {code: f"{'TUMN'[code // 16]}#{code % 16 + 1}" for code in range(64)}
NAMES: dict[str, Names] = {
    **dict.fromkeys(SOURCE_FIELDS, dict(enumerate(SOURCE_NAMES))),
    **dict.fromkeys(DESTINATION_FIELDS, {**GPRS, TO_U: "u", TO_T: "t"}),
    **dict.fromkeys(("gpr", "gpr2", "gpr3", "gpr_dst", "begin", "end"), GPRS),
    "shift": {amount: f"<<{amount}" if amount else "" for amount in range(32)},
    "transfer": {1: "FALL", 5: "IND", 7: "RET"}, "edge": counted("begin end"),
    "attributes": {bits: control_attributes(bits) for bits in range(32)}, "dr": counted(" dr"),
    "selector": inverted(OPERATIONS), "type": {**inverted(DATA_TYPES), NO_TYPE: "DTYPE_NONE"},
    "layout": inverted(LAYOUTS), "pad": counted("Zero Max Min Null"),
    "cmode": counted("EQ NE LT GT LE GE"), "rmode": counted("Default RNE RTZ RTM RTP RNA RTO RHB"),
    "branch": {1: "BR."}, "likely": counted("unlikely likely"),
    "heat": counted("none cool warm hot"), "tile": TILES, "tile2": TILES,
    "mask": dict(enumerate(MASKS)), "final": counted(" last"), "hand": counted("T U M N")}
OTHER_NAMES = {**{f"r{number}": number for number in GPRS},
               **{f"byteid{number}": number for number in range(4)}}
# The fields that follow the mnemonic, in their order.
FLAG_LETTERS = {"aq": "aq", "rl": "rl", "far": "f", "initialize": "i", "head": "h", "event": "e",
                "suspend": "s", "restore": "r", "relaxed": "r"}
IN_MNEMONIC = (*FLAG_LETTERS, "level", "source_type", "result_type")
NUMBER = r"-?(?:0x[0-9a-f]+|\d+)"


def raw(name: str, *values: int) -> str:
    """A form's word, from its fields in the table's order."""
    return raw_word(FORMS[name].word(*values), FORMS[name].length)


def number(value: int) -> str:
    return str(value) if -100 < value < 100 else f"{value:#x}"


@cache
def names_of(form: Form, field: str) -> Names:
    if field == "shift" and form.family == "BRU":
        return {**NAMES[field], 0: "<<0"}  # or the assembler would choose a shift itself
    if field != "modifier":
        return NAMES.get(field, {})
    meanings = form.modifiers
    return {code: meaning if meanings.index(meaning) == code else f".{code}"
            for code, meaning in enumerate(meanings)}


@cache
def units_of(form: Form, field: str) -> tuple[int, int]:
    """The text has the field's value times the first of these, plus the second."""
    if field == "imm" and (form.family == "START" or form.operation in ("J", "JR", "SETRET")):
        return 2, 0
    if field == "imm" and form.family == "AGU":
        return 1 << form.scale, 0
    return {"size": (1, form.name != "REV"), "link": (2, 2), "frame": (8, 0)}.get(field, (1, 0))


def operand_text(form: Form, field: str, value: int) -> str:
    scale, bias = units_of(form, field)
    return names_of(form, field).get(value, number(value * scale + bias))


def float_suffix(form: Form, source: int, result: int | None) -> str:
    sources = {"SCVTF": ("sd", "sw"), "UCVTF": ("ud", "uw")}.get(form.name, ("fd", "fs"))
    if result is None:
        return sources[source]
    to_float = form.name in ("FCVT", "SCVTF", "UCVTF")
    results = {0: "fd", 1: "fs"} if to_float else {0: "ud", 1: "uw", 8: "sd", 9: "sw"}
    return f"{sources[source]}2{results[result]}" if result in results else f"{source}.{result}"


def mnemonic_text(form: Form, fields: Fields) -> str:
    if "selector" in fields:
        return f"BSTART.{TILE[NAMES['selector'][fields['selector']]].engine}"
    if "level" in fields:
        suffix = PREFETCH_LEVELS[fields["level"]][1:]
    elif form.family == "FSU":
        suffix = float_suffix(form, fields["source_type"], fields.get("result_type"))
    elif form.family == "TILE":
        suffix = form.variant
    else:
        suffix = "".join(letter for name, letter in FLAG_LETTERS.items() if fields.get(name))
    stem = form.mnemonic.lower() if form.is_scalar or form.family == "QUEUE" else form.mnemonic
    return f"{stem}.{suffix}" if suffix else stem


@cache
def templates_of(form: Form) -> list[tuple[str, list[str]]]:
    """Each way to write the operands, with the fields that it leaves at zero."""
    return [(template.strip(), [name for name in form.pieces
                                if name not in IN_MNEMONIC and f"{{{name}}}" not in template])
            for template in form.syntax.split(" | ")]


def is_spelled(instruction: Instruction) -> bool:
    fields, assigned = instruction.operands, instruction.form.assigned
    return (not instruction.raw and fields.get("likely", 0) <= fields.get("branch", 0)
            and fields.get("selector", 0) in NAMES["selector"]
            and all(fields[name] in assigned[name] for name in assigned if name in IN_MNEMONIC))


def assembly(instruction: Instruction) -> str:
    """The raw word, where the syntax has no way to say a field's value."""
    form, fields = instruction.form, instruction.operands
    for template, left_out in templates_of(form) if is_spelled(instruction) else ():
        if not any(fields[name] for name in left_out):
            operands = template.format_map({name: operand_text(form, name, fields[name])
                                            for name in form.pieces})
            if not form.is_scalar:
                operands = re.sub(r"(?<={), |, (?=[},]|$)", "", operands)
            return f"{mnemonic_text(form, fields)} {operands}".rstrip()
    return raw_word(instruction.word, form.length)


def mnemonic_texts(form: Form) -> Iterator[tuple[str, Fields]]:
    names = [name for name in form.pieces if name in IN_MNEMONIC]
    for values in product(*(form.assigned.get(name, form.values(name)) for name in names)):
        fields = dict(zip(names, values))
        yield mnemonic_text(form, fields), fields
    if "selector" in form.pieces:
        yield "BSTART.VEC", {}
        yield "BSTART.SFU", {}


@cache
def forms_by_text() -> dict[str, list[tuple[Form, Fields]]]:
    table: dict[str, list[tuple[Form, Fields]]] = {}
    for form in FORMS.values():
        for text, fields in mnemonic_texts(form):
            table.setdefault(text.lower(), []).append((form, fields))
    return table


@cache
def codes_of(form: Form, field: str) -> dict[str, int]:
    return {name.lower(): code for code, name in names_of(form, field).items()}


def field_pattern(form: Form, field: str) -> str:
    names = sorted(codes_of(form, field), key=len, reverse=True)
    if names and not all(name[:1].isalnum() for name in names) or field in ("branch", "likely"):
        return "|".join(map(re.escape, names))
    return r"[\w#]+(?![\w#])" if names else NUMBER + r"\b"


@cache
def patterns_of(form: Form) -> list[re.Pattern[str]]:
    def pattern(template: str) -> Iterator[str]:
        for literal, field, _, _ in Formatter().parse(template.lower()):
            yield "[ ,]*".join(map(re.escape, re.split("[ ,]+", literal)))
            if field:
                yield f"(?P<{field}>{field_pattern(form, field)})"

    return [re.compile("".join(pattern(template))) for template, _ in templates_of(form)]


def operand_value(form: Form, field: str, text: str) -> int:
    if text in codes_of(form, field):
        return codes_of(form, field)[text]
    if text in OTHER_NAMES:
        return OTHER_NAMES[text]
    scale, bias = units_of(form, field)
    value, rest = divmod(int(text, 0) - bias, scale)
    if rest:
        raise ValueError(f"{form.mnemonic}: {text} is no multiple of {scale}")
    return value


def mnemonic_in(text: str) -> str:
    """The first word of an instruction, whole and as it is written."""
    return text.partition(" ")[0]


def parse(text: str) -> Instruction:
    mnemonic, _, operands = text.lower().partition(" ")
    for form, fields in forms_by_text().get(mnemonic, ()):
        for pattern in patterns_of(form):
            if found := pattern.fullmatch(operands):
                return Instruction(form, {**fields, **{
                    field: operand_value(form, field, part)
                    for field, part in found.groupdict().items()}})
    raise ValueError(f"cannot assemble {text!r}")


@cache
def assemble(text: str) -> tuple[int, int]:
    """The word and its length in bytes."""
    if text.startswith("0x"):
        return int(text, 16), len(text) // 2 - 1
    instruction = parse(text)
    return instruction.word, instruction.length
