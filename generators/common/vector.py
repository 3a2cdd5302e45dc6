"""Vectors as generators build them. The fields are the keys of docs/vectors.md."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Union

# An integer from -9 to 9 is written in decimal, and any other in hex. A string stays as it is.
Value = Union[int, str, None, Sequence["Value"], Mapping[str, "Value"]]
Step = Mapping[str, Value]


@dataclass
class Outcome:
    readings: Sequence[str]
    steps: Sequence[Step] | None
    unspecified: str | None = None


@dataclass
class Case:
    """Without `sweep`, the writer folds cases that have the same shape into one sweep table."""

    name: str
    steps: Sequence[Step]
    source: str | Sequence[str] | None = None
    bound: str | None = None
    tolerance: str | None = None
    unless: str | None = None
    sweep: Mapping[str, Value] | None = None
    outcomes: Sequence[Outcome] = ()
    needs: Sequence[str] = ()  # readings without which it has no fixed result
    is_settled: bool = False  # the machine gave every expectation, and asked about no reading
    ruled_out: Sequence[str] = ()  # forbidden readings that get an outcome, so a failure names them


@dataclass
class Vector:
    id: str
    summary: str
    surface: str
    mnemonic: str | Sequence[str]
    kind: str
    cases: Sequence[Case]
    source: str | Sequence[str] = "contract"
    requirements: Sequence[str] = ()
    inner: str | None = None
    bound: str | None = None
    tolerance: str | None = None
    folder: str | None = None  # in place of the first mnemonic, for a subject wider than one
    unless: str | None = None

    @property
    def path(self) -> PurePosixPath:
        """Where the file goes, below vectors/."""
        first = self.mnemonic if isinstance(self.mnemonic, str) else self.mnemonic[0]
        point = self.id.lower().removeprefix("pto-avs-")
        return PurePosixPath(self.surface, self.folder or first, f"{point}.yaml")


@dataclass
class Omitted:
    """An upstream point that has no vector: a line of vectors/omitted/AREA.tsv."""

    area: str
    id: str
    reason: str


def ram(offset: int) -> str:
    """An address, or a value that moves with the base of RAM."""
    return f"ram{offset:+#x}"


def raw_word(word: int, length: int) -> str:
    """An instruction of `length` bytes, which the number of its digits tells."""
    if word >> 8 * length:
        raise ValueError(f"{word:#x} does not fit {length} bytes")
    return f"0x{word:0{2 * length}x}"


def set_state(state: Mapping[str, Value]) -> Step:
    return {"set": state}


def execute(instruction: str, fault: str | None = None, effects: bool = False) -> Step:
    step: dict[str, Value] = {"exec": instruction}
    if fault:
        step["fault"] = fault
    if effects:
        step["effects"] = True
    return step


def expect(state: Mapping[str, Value]) -> Step:
    return {"expect": state}


def probe(state: Mapping[str, Value]) -> Step:
    return {"probe": state}
