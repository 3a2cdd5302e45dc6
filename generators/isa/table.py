"""Reads the rows of forms.txt and tile_operations.txt."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any


def paragraphs(file_name: str) -> list[list[str]]:
    """The lines of each paragraph after the first, which explains the table."""
    text = Path(__file__).with_name(file_name).read_text()
    return [paragraph.splitlines() for paragraph in text.split("\n\n")[1:]]


def traits(words: Iterable[str]) -> dict[str, Any]:
    """A trait is NAME, which is then true, or NAME=VALUE."""
    pairs = (word.partition("=")[::2] for word in words)
    return {name: int(value) if value.isdigit() else value or True for name, value in pairs}
