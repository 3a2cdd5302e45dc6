"""The command forms of forms.txt, as raw words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from generators.common import Case, Step, raw_word
from generators.common.encoding import scatter
from generators.isa.tile_names import DATA_TYPES
from generators.scalar.forms import FORMS as SCALAR_FORMS

NO_TYPE = 31
RESERVED_TYPES = [code for code in range(NO_TYPE) if code not in DATA_TYPES.values()]
MASKS = ("0000", "1000", "0100", "0010", "0001", "1100", "1110", "1111")  # by PEMode


@dataclass(frozen=True)
class Form:
    name: str
    length: int
    match: int
    fields: list[list[tuple[int, int]]]

    @property
    def mnemonic(self) -> str:
        return self.name.partition("/")[0]

    @property
    def mask(self) -> int:
        free = sum((1 << width) - 1 << low for field in self.fields for low, width in field)
        return (1 << 8 * self.length) - 1 - free

    def word(self, *values: int) -> int:
        """A field that is left out is zero."""
        word = self.match
        for field, value in zip(self.fields, values):
            word |= scatter(value, field)
        return word


def read_forms() -> Iterator[Form]:
    for line in Path(__file__).with_name("forms.txt").read_text().splitlines():
        if not line.startswith("#"):
            name, digits, *fields = line.split()
            pieces = [[piece.split(":") for piece in field.split("+")] for field in fields]
            yield Form(name, len(digits) // 2, int(digits, 16),
                       [[(int(low), int(width)) for low, width in field] for field in pieces])


FORMS = {form.name: form for form in read_forms()}
PATTERNS = [(form.length, form.mask, form.match) for form in FORMS.values()] + [
    (form.length, form.mask, form.match) for form in SCALAR_FORMS.values()]


def raw(name: str, *values: int) -> str:
    return raw_word(FORMS[name].word(*values), FORMS[name].length)


def is_assigned(word: int, length: int) -> bool:
    """Whether a command or an integer scalar form has these fixed bits."""
    return any(size == length and word & mask == match for size, mask, match in PATTERNS)


def with_words(case: Case, words: dict[str, str]) -> Case:
    """The case with some of its assembly replaced by raw words."""
    def encoded(step: Step) -> Step:
        text = step.get("exec")
        return {**step, "exec": words.get(text, text)} if isinstance(text, str) else step

    steps = [encoded(step) for step in case.steps]
    if steps == list(case.steps):
        raise ValueError(f"{case.name} has none of {', '.join(words)}")
    return replace(case, steps=steps)
