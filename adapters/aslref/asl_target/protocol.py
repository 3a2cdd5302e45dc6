"""The requests and replies of the pipe protocol."""

import re
from typing import NamedTuple

from . import TargetError

NUMBER = r"([0-9a-fA-F]{1,16})"
REQUEST = re.compile(rf"\s*{NUMBER}\s+(\S+)\s+(\S+)\s+{NUMBER}\s+{NUMBER}\s*")


class Request(NamedTuple):
    verb: str
    name: str
    at: int  # the INDEX field
    value: int


# The requests from one reset to the next, without the reset itself.
Case = tuple[Request, ...]

# A reply is kept as the text that follows "@pto SEQ".
OK = "ok 0"


def unsupported(reason: str) -> str:
    return f"unsupported 0 {reason}"


def error(reason: str) -> str:
    return f"error 0 {reason}"


def parse_request(line: str, number: int) -> tuple[str, Request]:
    """The SEQ and the request on line `number`."""
    match = REQUEST.fullmatch(line)
    if not match:
        raise TargetError(f"line {number} is not SEQ VERB NAME INDEX VALUE: {line[:80].strip()!r}")
    sequence, verb, name, index, value = match.groups()
    return sequence, Request(verb, name, int(index, 16), int(value, 16))
