"""Vectors under upstream's IDs, and the project's own for what those leave out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from generators.common import Case, Vector
from generators.common.identifiers import dashed, numbered
from generators.isa.forms import Form

from . import operands
from .setup import Setup, cases_of

NO_CORE_FAULT = ("Its only fault is a page fault, and core state cannot say where memory ends: "
                 "the cases set memory.limit.")


def needs_inner_state(case: Case) -> bool:
    return "memory.limit" in str(case.steps)


def vector(identifier: str, kind: str, summary: str, forms: Sequence[Form], cases: Iterable[Case],
           folder: str | None = None) -> Vector:
    listed, mnemonics = list(cases), [form.mnemonic for form in forms]
    requirements = [] if folder else [f"PTO-INST-SCALAR-{dashed(mnemonics[0])}"]
    return Vector(identifier, summary, "scalar", mnemonics if folder else mnemonics[0], kind,
                  listed, requirements=requirements,
                  inner=NO_CORE_FAULT if all(map(needs_inner_state, listed)) else None,
                  folder=folder)


@dataclass
class Subject:
    """A form, and the vectors made for it so far.

    `sample` is a setup that the operand cases vary. `words` are two setups whose fields
    are each other's complements, as far as the form allows."""

    form: Form
    sample: Setup
    words: Sequence[Setup]

    def __post_init__(self) -> None:
        self.vectors: list[Vector] = []

    def point(self, name: str, kind: str, summary: str, *cases: Iterable[Case],
              group: str = "SCALAR") -> None:
        """`summary` continues a sentence that begins with the mnemonic."""
        identifier = f"PTO-AVS-{group}-{dashed(self.form.mnemonic)}-{name}"
        self.vectors.append(vector(
            numbered(identifier), kind,
            f"{self.form.mnemonic} {summary}.", [self.form],
            [case for part in cases for case in part]))

    def finished(self, values: Iterable[Setup] = (),
                 faults: Iterable[Case] = ()) -> Iterator[Vector]:
        """Adds the decoding point, and a vector for each kind of case that no point has."""
        self.point("DECODE", "decode-positive",
                   "is decoded from raw words, with each field in its place",
                   operands.encodings(self.words))
        yield from self.vectors
        sample, taken = self.sample, {case.name for made in self.vectors for case in made.cases}
        rejected = [*faults, *operands.missing_sources(sample), *operands.reserved_values(sample),
                    *operands.wrong_fixed_bits(sample)]
        for name, kind, summary, cases in (
                ("VALUES", "boundary", "gives the right result on boundary values",
                 cases_of(values)),
                ("OPERANDS", "execution", "takes shared registers, queues and discards",
                 operands.aliasing(sample, per_source=2)),
                ("REJECTED", "fault", "traps without effect on an operand or encoding that it "
                 "cannot take", rejected)):
            left_out = [case for case in cases if case.name not in taken]
            if left_out:
                yield vector(f"KIT-SCALAR-{dashed(self.form.mnemonic)}-{name}", kind,
                             f"{self.form.mnemonic} {summary}.", [self.form], left_out)


def combined(name: str, kind: str, summary: str, folder: str, forms: Sequence[Form],
             cases_for: Callable[[Form], Iterable[Case]], *more: Case) -> Vector:
    """An upstream point about several forms. Each case's name starts with its form."""
    cases = []
    for form in forms:
        for case in cases_for(form):
            case.name = f"{form.mnemonic} {case.name}"
            cases.append(case)
    return vector(numbered(f"PTO-AVS-SCALAR-{name}"), kind, summary, forms, [*cases, *more], folder)
