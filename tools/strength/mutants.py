"""Every small change to a C file. It reads tokens, and relies on the project's format: an operator
is binary when it has space on both sides."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from strength.build import ROOT, Edit, included, source

TOKEN = re.compile(r"""(?P<skip>/\*.*?\*/|//[^\n]*|\#\s*(?:include|if|endif)[^\n]*|\\\n)
                       |"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+
                       |<<=|>>=|->|\+\+|--|&&|\|\||<<|>>|[-+*/%&|^<>=!]=|\S""", re.S | re.X)
NUMBER = re.compile(r"(0x[0-9a-f]+|\d+)([ul]*)", re.I)
ENUM = re.compile(r"\benum \w+ \{(.*?)\}", re.S)
HEADING = re.compile(r"(?m)^[^\s/].*?(\w+)(?:\(|\[.*=| =| \{)")

BINARY = {"==": "!=", "!=": "==", "<": "<=", "<=": "<", ">": ">=", ">=": ">",
          "+": "-", "-": "+", "*": "+", "/": "*", "%": "/", "<<": ">>", ">>": "<<",
          "&": "|", "|": "&", "^": "|", "&&": "||", "||": "&&",
          "+=": "-=", "-=": "+=", "*=": "+=", "/=": "*=", "%=": "/=", "<<=": ">>=", ">>=": "<<=",
          "&=": "|=", "|=": "&=", "^=": "|="}
UNARY = {"!": "", "~": "", "-": "", "++": "--", "--": "++"}
LOOSEST = set("? : , ; return = += -= *= /= %= <<= >>= &= |= ^=".split())  # than && and ||
BRACKETS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}

Tokens = list[re.Match[str]]
Change = tuple[int, int, str]  # the first token, the last, and what takes their place


class Mutant(NamedTuple):
    key: str  # its function and line, with the change marked, so that it outlives a move
    edit: Edit

    @property
    def line(self) -> int:
        return source(self.edit.file).count("\n", 0, self.edit.start) + 1


@cache
def stand_ins(text: str) -> dict[str, str]:
    """For each constant of a named enum, the next one; or 0, for a flag."""
    found = {}
    for body in ENUM.findall(re.sub(r"/\*.*?\*/", "", text, flags=re.S)):
        names = [] if "#" in body else re.findall(r"(?:^|,)\s*(\w+)", body)
        names = [name for name in names if not name.endswith(("_COUNT", "_CODES"))]
        for name, following in zip(names, names[1:] + names[:1]):
            found[name] = "0" if "1 <<" in body else following
    return found


def constants_seen_by(file: str) -> dict[str, str]:
    texts = [path.read_text("utf-8") for path in sorted((ROOT / "isa").glob("*.h"))]
    texts += [source(name) for name in sorted(included(file))]
    return {name: other for text in texts for name, other in stand_ins(text).items()}


def operand_end(tokens: Tokens, at: int, step: int, stops: set[str]) -> int:
    """The far end of the operand that lies on one side of a token."""
    depth = 0
    while 0 <= at + step < len(tokens) and (depth or tokens[at + step][0] not in stops):
        depth += step * BRACKETS.get(tokens[at + step][0], 0)
        if depth < 0:
            break
        at += step
    return at


def condition_changes(tokens: Tokens, at: int) -> Iterator[Change]:
    """A whole condition becomes true or false, and an operand of && or || drops out."""
    word = tokens[at][0]
    if word in ("if", "?"):
        first, last = ((at + 2, operand_end(tokens, at + 1, 1, set())) if word == "if" else
                       (operand_end(tokens, at, -1, LOOSEST), at - 1))
        yield from ((first, last, value) for value in ("true", "false"))
    elif word in ("&&", "||"):
        stops, neutral = LOOSEST | {word, "||"}, "true" if word == "&&" else "false"
        yield operand_end(tokens, at, -1, stops), at - 1, neutral
        yield at + 1, operand_end(tokens, at, 1, stops), neutral


def replacements(token: re.Match[str]) -> list[str]:
    word = token[0]
    if number := NUMBER.fullmatch(word):
        value, style = (int(number[1], 16), "#x") if "x" in word else (int(number[1]), "d")
        return [f"{other:{style}}{number[2]}" for other in (value + 1, value - 1) if other >= 0]
    if word in ("true", "false"):
        return ["false" if word == "true" else "true"]
    spaced = (token.string[token.start() - 1] + token.string[token.end():][:1]).isspace()
    operators = BINARY if spaced else UNARY
    return [operators[word]] if word in operators else []


def changes(tokens: Tokens, constants: dict[str, str]) -> Iterator[Change]:
    definitions = [range(*match.span()) for match in ENUM.finditer(tokens[0].string)]
    for at, token in enumerate(tokens):
        yield from condition_changes(tokens, at)
        yield from ((at, at, text) for text in replacements(token))
        is_label = tokens[at - 1][0] == "case" or token.string.startswith("] =", token.end())
        if token[0] in constants and not is_label and not any(
                token.start() in span for span in definitions):
            yield at, at, constants[token[0]]


def owner(text: str, position: int) -> str:
    """The name of the function or table that the position is in."""
    headings = HEADING.findall(text, 0, text.index("\n", position))
    return str(headings[-1]) if headings else "-"


def mutants_in(file: str, text: str, constants: dict[str, str]) -> Iterator[Mutant]:
    tokens = [token for token in TOKEN.finditer(text) if not token["skip"]]
    repeats = Counter[str]()
    for first, last, new in sorted(set(changes(tokens, constants))):
        start, end = tokens[first].start(), tokens[last].end()
        before, after = text[text.rfind("\n", 0, start) + 1:start], text[end:text.index("\n", end)]
        key = " ".join(f"{owner(text, start)}: {before}`{text[start:end]} => {new}`{after}".split())
        repeats[key] += 1
        yield Mutant(key if repeats[key] == 1 else f"{key} #{repeats[key]}",
                     Edit(file, start, end, new))


def mutants_of(file: str) -> Iterator[Mutant]:
    return mutants_in(file, source(file), constants_seen_by(file))
