"""Reads survivors.txt, whose head explains it."""

import re
from pathlib import Path
from typing import NamedTuple

from strength.build import Problem
from strength.mutants import Mutant

LIST = Path(__file__).with_name("survivors.txt")

UNSEEN = ("equivalent", "inner", "host", "ruled-out")
KINDS = (*UNSEEN, "open", "gap")
HEADING = re.compile(rf"({'|'.join(KINDS)}|caught(?= under))(?: under ([\w,-]+))?: .+")


class Label(NamedTuple):
    kind: str
    under: tuple[str, ...] = ()  # what the model must take to reach the mutant


def read_labels(path: Path = LIST) -> dict[str, Label]:
    labels: dict[str, Label] = {}
    label = None
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        if line.startswith("    ") and label and line.strip() not in labels:
            labels[line.strip()] = label
        elif heading := HEADING.fullmatch(line):
            label = Label(heading[1], tuple(heading[2].split(",")) if heading[2] else ())
        elif line and not line.startswith("#"):
            raise Problem(f"{path}:{number}: expected KIND: REASON, or a new key below one")
    return labels


def label_of(mutant: Mutant, labels: dict[str, Label]) -> Label:
    return labels.get(mutant.key) or labels.get(mutant.edit.file) or Label("unexplained")
