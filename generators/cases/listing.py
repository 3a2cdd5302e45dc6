"""Lays out the text of a program: labels, instructions, `.org ram+N`, and `.rept N` to `.endr`.

An operand in angle brackets is the distance to that label."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from generators.isa.syntax import assemble, parse

ORIGIN = 0x1000
LABEL = re.compile(r"(?<!<)<([a-z_]\w*)>")


@dataclass(frozen=True)
class Layout:
    """Addresses are offsets in RAM."""

    words: list[tuple[int, int, int]]  # each with its address before it and its length after it
    labels: dict[str, int]


def statements(source: str) -> list[str]:
    """A semicolon separates them as a line break does, and a label is one of its own."""
    return [text.strip() for text in re.findall(r"\w+:|[^;\s][^;\n]*", source)]


def unrolled(lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        if line == ".endr":
            return
        yield from list(unrolled(lines)) * int(line[6:], 0) if line.startswith(".rept") else [line]


def word_of(text: str, address: int, labels: dict[str, int]) -> int:
    targets = LABEL.findall(text)
    if not targets:
        return assemble(text)[0]
    instruction = parse(LABEL.sub("2", text))
    fields = [name for name in ("imm", "link") if name in instruction.fields]
    return replace(instruction, fields={**instruction.fields, **{
        field: (labels[label] - address) // 2 - (field == "link")
        for field, label in zip(fields, targets)}}).word


@lru_cache(maxsize=4)
def lay_out(source: str) -> Layout:
    labels: dict[str, int] = {}
    placed, address = [], ORIGIN
    for text in unrolled(iter(statements(source))):
        if text.startswith(".org"):
            labels.setdefault("_end", address)
            address = int(text.removeprefix(".org ram"), 0)
        elif text.endswith(":"):
            labels[text[:-1]] = address
        else:
            length = assemble(LABEL.sub("2", text) if "<" in text else text)[1]
            placed.append((address, text, length))
            address += length
    labels = {"_start": placed[0][0], "_end": address, **labels}
    return Layout([(at, word_of(text, at, labels), length) for at, text, length in placed], labels)
