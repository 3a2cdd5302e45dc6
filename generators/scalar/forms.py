"""The forms of forms.txt, and instructions as a form with a value for each field."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from generators.common.encoding import scatter

REGISTER_NAMES = ["zero", "sp", *(f"a{n}" for n in range(8)), "ra", *(f"s{n}" for n in range(9)),
                  *(f"x{n}" for n in range(4))]
SOURCE_NAMES = REGISTER_NAMES + [f"{queue}#{depth}" for queue in "tu" for depth in (1, 2, 3, 4)]
ZERO, SP, A0, A1, A2, A3, A4, A5, A6, A7, RA, S0, S1, S2, S3, S4, S5, S6, S7, S8 = range(20)
X0, X1, X2, X3 = range(20, 24)
QUEUE_SOURCES = T1, T2, T3, T4, U1, U2, U3, U4 = range(24, 32)
DISCARDS = range(24, 30)
TO_U, TO_T = 30, 31

SOURCE_FIELDS = ("left", "right", "addend", "predicate", "base", "index", "compare", "target",
                 "data", "data2")
DESTINATION_FIELDS = ("dst", "dst2")


@dataclass(frozen=True, eq=False)
class Form:
    mnemonic: str
    family: str
    length: int
    match: int
    syntax: str
    pieces: Mapping[str, list[tuple[int, int]]]
    signed: bool

    @cached_property
    def stem(self) -> str:
        """The mnemonic without the prefix that tells its length."""
        return self.mnemonic.removeprefix("HL.").removeprefix("C.")

    @cached_property
    def implied(self) -> dict[str, int]:
        """The operands that the syntax names and no field encodes."""
        operands = {}
        if self.syntax.startswith("t#1"):
            operands["data" if self.family == "AGU" else "left"] = T1
        if self.syntax.endswith(("->t", "->ra")):
            operands["dst"] = TO_T if self.syntax.endswith("t") else RA
        return operands

    @cached_property
    def sources(self) -> list[str]:
        return [name for name in SOURCE_FIELDS if name in self.pieces]

    @cached_property
    def destinations(self) -> list[str]:
        return [name for name in DESTINATION_FIELDS if name in self.pieces]

    @cached_property
    def mask(self) -> int:
        free = sum((1 << width) - 1 << low for field in self.pieces.values()
                   for low, width in field)
        return (1 << 8 * self.length) - 1 - free

    def values(self, field: str) -> range:
        count = 1 << sum(width for _, width in self.pieces[field])
        return range(-count // 2, count // 2) if field == "imm" and self.signed else range(count)

    def patterns(self, field: str = "imm") -> tuple[int, int]:
        """Two irregular values of a field, each the other's complement."""
        values = self.values(field)
        first = values[0x6B8B4567 % len(values)]
        return first, values[0] + values[-1] - first


@dataclass(frozen=True)
class Instruction:
    """A field that is left out is zero. A raw instruction is written as its word."""

    form: Form
    fields: Mapping[str, int]
    raw: bool = False

    @property
    def length(self) -> int:
        return self.form.length

    @cached_property
    def operands(self) -> dict[str, int]:
        for name, value in self.fields.items():
            if value not in self.form.values(name):
                raise ValueError(f"{self.form.mnemonic}: {name} cannot be {value}")
        return {**dict.fromkeys(self.form.pieces, 0), **self.form.implied, **self.fields}

    @property
    def word(self) -> int:
        word = self.form.match
        for name, pieces in self.form.pieces.items():
            word |= scatter(self.operands[name], pieces)
        return word


def read_forms() -> Iterator[Form]:
    _, *paragraphs = Path(__file__).with_name("forms.txt").read_text().split("\n\n")
    for paragraph in paragraphs:
        heading, layout, entries = paragraph.split("\n", 2)
        family, _, syntax = heading.partition(" ")
        pieces: dict[str, list[tuple[int, int]]] = {}
        for field in layout.strip("-").split():
            name, places = field.replace("simm", "imm").split("=")
            pieces[name] = [(int(low), int(width))
                            for low, width in (place.split(":") for place in places.split("+"))]
        for mnemonic, digits in (entry.split("=") for entry in entries.split()):
            yield Form(mnemonic, family, len(digits) // 2, int(digits, 16), syntax, pieces,
                       "simm" in layout)


FORMS = {form.mnemonic: form for form in sorted(read_forms(), key=lambda form: form.mnemonic)}


def family(name: str) -> list[Form]:
    return [form for form in FORMS.values() if form.family == name]


def named(mnemonics: str) -> list[Form]:
    return [FORMS[mnemonic] for mnemonic in mnemonics.split()]


def op(mnemonic: str, **fields: int) -> Instruction:
    return Instruction(FORMS[mnemonic], fields)


def move(source: int, destination: int) -> Instruction:
    return op("C.MOVR", left=source, dst=destination)
