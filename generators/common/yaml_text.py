"""Compact YAML: flow style where a line has room, and block style where it has not.

PyYAML's emitter would quote every hex string and take most of the generators' time."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from .vector import Value

WIDTH = 120
LONGEST_OPEN_PROGRAM = 40  # in statements, each on its own line
NEEDS_QUOTES = re.compile(
    r"""^$|^[\s?:,\[\]{}#&*!|>'"%@`~]|^-(\s|$)|[\s:]$|: | #|^(?i:null|true|false|yes|no|on|off)$""")
FLOW_INDICATOR = re.compile(r"[,\[\]{}?:]")


class Verbatim(str):
    """YAML that is written as it stands."""


@lru_cache(maxsize=None)
def string(text: str, in_flow: bool) -> str:
    if not text.isprintable():
        return json.dumps(text)
    if NEEDS_QUOTES.search(text) or in_flow and FLOW_INDICATOR.search(text):
        return "'" + text.replace("'", "''") + "'"
    return text


def flow(value: Value, in_flow: bool = True) -> str:
    """A value on one line."""
    if isinstance(value, str):
        return value if isinstance(value, Verbatim) else string(value, in_flow)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return str(value) if -10 < value < 10 else f"{value:#x}"
    if value is None:
        return "null"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{flow(key)}: {flow(item)}" for key, item in value.items()) + "}"
    return "[" + ", ".join(map(flow, value)) + "]"


def wrapped(start: str, pieces: list[str], end: str, indent: str) -> Iterator[str]:
    """Pieces between commas, on as few lines as hold them."""
    line = start + pieces[0]
    for piece in pieces[1:]:
        if len(line) + len(piece) + 3 > WIDTH:
            yield line + ","
            line = indent + piece
        else:
            line += ", " + piece
    yield line + end


def program_lines(source: str, room: int) -> list[str]:
    """In a long program, a line runs from one label to the next if there is room."""
    statements, packed = source.split("\n"), list[str]()
    if len(statements) <= LONGEST_OPEN_PROGRAM:
        return statements
    for statement in statements:
        if not packed or statement[-1] == ":":
            packed.append(statement)
        elif len(packed[-1] + statement) + 2 > room:
            packed.append(f"  {statement}")
        else:
            packed[-1] += f" {statement}" if packed[-1][-1] == ":" else f"; {statement}"
    return packed


def lines(lead: str, value: Value, indent: str) -> Iterator[str]:
    """`value` after `lead`, a key with its colon or a dash. Further lines start with `indent`."""
    if lead.endswith(" run:") and isinstance(value, str):
        yield f"{lead} |"
        yield from (indent + line for line in program_lines(value, WIDTH - len(indent)))
        return
    text = flow(value, in_flow=False)
    if isinstance(value, (str, int)) or not value or len(lead) + len(text) < WIDTH:
        yield f"{lead} {text}"
    elif isinstance(value, Mapping):
        pieces = [f"{flow(key)}: {flow(item)}" for key, item in value.items()]
        if max(map(len, pieces)) < WIDTH // 2:
            yield from wrapped(lead + " {", pieces, "}", indent + "  ")
        elif lead.endswith("-"):
            yield from list_entry(value, indent[:-2])
        else:
            yield lead
            yield from members(value, indent)
    else:
        pieces = [flow(item) for item in value]
        is_table = not any(item is None or isinstance(item, (str, int)) for item in value)
        if not is_table and max(map(len, pieces)) < WIDTH:
            yield from wrapped(lead + " [", pieces, "]", indent)
        else:
            yield lead
            margin = indent[:-2] if lead.endswith(":") else indent
            for item in value:
                yield from lines(margin + "-", item, margin + "  ")


def members(mapping: Mapping[str, Value], indent: str) -> Iterator[str]:
    """A mapping in block style."""
    for key, value in mapping.items():
        yield from lines(f"{indent}{string(key, False)}:", value, indent + "  ")


def list_entry(mapping: Mapping[str, Value], indent: str) -> list[str]:
    """A mapping in block style after a dash."""
    first, *rest = members(mapping, indent + "  ")
    return [f"{indent}- {first.lstrip()}", *rest]
