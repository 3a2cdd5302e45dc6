"""The forms of forms.txt, and instructions as a form with a value for each field."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from .table import paragraphs, traits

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
SCALAR_FAMILIES = ("AGU", "ALU", "AMO", "BRU", "FSU", "SYS")
MASKS = ("0000", "1000", "0100", "0010", "0001", "1100", "1110", "1111")  # by PEMode
PREFETCH_LEVELS = (".l1", ".l2", ".l3")
PLAIN = ""
Fields = Mapping[str, int]


@dataclass(frozen=True, eq=False)
class Form:
    name: str
    family: str
    length: int
    match: int
    syntax: str
    pieces: Mapping[str, list[tuple[int, int]]]
    assigned: Mapping[str, frozenset[int]]  # of each field that has reserved values
    signed: bool  # its immediate
    operation: str  # whatever the length of the word, and the size and kind of the operands
    size: int = 8  # of the data, in bytes
    unsigned: bool = False  # the data
    pair: bool = False
    unscaled: bool = False  # the offset counts bytes
    post_index: bool = False
    relation: str = ""  # that a comparison tests
    may_read_empty: bool = False  # by one reading, an empty queue entry is zero to it
    group: str = ""  # of SYS forms: SSR, FENCE, CACHE or TLB
    by_address: bool = False  # its operand is an address to maintain
    signals: bool = False  # on a quiet NaN too
    subtracts: bool = False  # its last operand
    negates: bool = False  # its result
    from_integer: bool = False
    kind: str = "STD"  # of the block that it starts
    transfer: str = ""  # of that block, unless a field gives it
    returns: bool = False

    @cached_property
    def mnemonic(self) -> str:
        return self.name.partition("/")[0]

    @cached_property
    def variant(self) -> str:
        return self.name.partition("/")[2]

    @cached_property
    def is_scalar(self) -> bool:
        return self.family in SCALAR_FAMILIES

    @cached_property
    def elements(self) -> int:
        """How many an AGU form loads or stores."""
        return 1 + self.pair if self.operation in ("LOAD", "STORE") else 0

    @cached_property
    def pc_relative(self) -> bool:
        return self.family == "AGU" and "base" not in self.pieces

    @cached_property
    def scale(self) -> int:
        """The shift from an AGU form's offset to bytes."""
        if self.pc_relative:
            return 2
        return 0 if self.unscaled or "shift" in self.pieces else self.size.bit_length() - 1

    @cached_property
    def modifiers(self) -> tuple[str, ...]:
        """What each code of the modifier field does. The four groups of forms all differ."""
        if self.operation == "CSEL":
            return PLAIN, PLAIN, PLAIN, ".neg"
        if self.family == "ALU":
            return ".sw", ".uw", ".neg" if self.operation in ("ADD", "SUB") else ".not", PLAIN
        if self.family == "AGU":
            return PLAIN, ".sw", ".uw", ".neg"
        return PLAIN, ".sw", ".uw", ".not" if self.relation in ("AND", "OR") else PLAIN

    @cached_property
    def unmodified(self) -> Fields:
        """The field that leaves the right operand as it is, if the form has one."""
        return {"modifier": self.modifiers.index(PLAIN)} if "modifier" in self.pieces else {}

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
        return (1 << 8 * self.length) - 1 - (self.word(*[-1] * len(self.pieces)) ^ self.match)

    @cache
    def values(self, field: str) -> range:
        count = 1 << sum(width for _, width in self.pieces[field])
        return range(-count // 2, count // 2) if field == "imm" and self.signed else range(count)

    def patterns(self, field: str = "imm") -> tuple[int, int]:
        """Two irregular values of a field, each the other's complement."""
        values = self.values(field)
        first = values[0x6B8B4567 % len(values)]
        return first, values[0] + values[-1] - first

    def word(self, *values: int) -> int:
        """Takes the fields in the table's order. One that is left out is zero."""
        word = self.match
        for pieces, value in zip(self.pieces.values(), values):
            for low, width in pieces:
                word |= value % (1 << width) << low
                value >>= width
        return word

    def field(self, word: int, name: str) -> int:
        value = 0
        for low, width in reversed(self.pieces[name]):
            value = value << width | word >> low & (1 << width) - 1
        values = self.values(name)
        return value if value in values else value - len(values)


@dataclass(frozen=True)
class Instruction:
    """A field that is left out is zero. A raw instruction is written as its word."""

    form: Form
    fields: Fields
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
        return self.form.word(*(self.operands[name] for name in self.form.pieces))

    @property
    def is_reserved(self) -> bool:
        return any(self.operands[name] not in values for name, values in self.form.assigned.items())


def listed_values(text: str) -> frozenset[int]:
    spans = [[int(end) for end in span.split("-")] for span in text.split(",")]
    return frozenset(value for span in spans for value in range(span[0], span[-1] + 1))


def read_paragraph(lines: list[str]) -> Iterator[Form]:
    heading, layout, *rows = lines
    family, _, syntax = heading.partition(" ")
    pieces: dict[str, list[tuple[int, int]]] = {}
    assigned = {}
    for field in layout.strip("-").split():
        name, places, *values = field.replace("simm", "imm").replace("/", "=").split("=")
        pieces[name] = [(int(low), int(width))
                        for low, width in (place.split(":") for place in places.split("+"))]
        if values:
            assigned[name] = listed_values(values[0])
    for name, digits, operation, *words in map(str.split, rows):
        yield Form(name, family, len(digits) // 2, int(digits, 16),
                   syntax.replace("{variant}", name.partition("/")[2]), pieces, assigned,
                   "simm" in layout, operation, **traits(words))


FORMS = {form.name: form for lines in paragraphs("forms.txt") for form in read_paragraph(lines)}
COMMANDS = [form for form in FORMS.values() if not form.is_scalar]


@cache
def forms_by_opcode(length: int, opcode: int) -> list[Form]:
    """Where forms overlap, the one with more fixed bits has the word, so it comes first."""
    return sorted((form for form in FORMS.values()
                   if form.length == length and (opcode ^ form.match) & form.mask & 0x7F == 0),
                  key=lambda form: -form.mask.bit_count())


def form_of(word: int, length: int) -> Form | None:
    for form in forms_by_opcode(length, word & 0x7F):
        if word & form.mask == form.match:
            return form
    return None


def decode(word: int, length: int) -> Instruction | None:
    form = form_of(word, length)
    if not form:
        return None
    return Instruction(form, {name: form.field(word, name) for name in form.pieces})


def fetched_length(halfword: int) -> int:
    """The length that an instruction's first halfword gives it."""
    return 2 + 2 * (halfword & 1) + 4 * (halfword & 14 == 14)


def family(name: str) -> list[Form]:
    return sorted((form for form in FORMS.values() if form.family == name),
                  key=lambda form: form.name)


def named(mnemonics: str) -> list[Form]:
    return [FORMS[mnemonic] for mnemonic in mnemonics.split()]


def op(name: str, **fields: int) -> Instruction:
    return Instruction(FORMS[name], fields)


def move(source: int, destination: int) -> Instruction:
    return op("C.MOVR", left=source, dst=destination)
