"""Every program of scalar instructions and blocks."""

from collections.abc import Iterator

from generators.common import Vector

from . import control, dependences, endurance, known_answers, memory, mixtures, scale, traps


def generate() -> Iterator[Vector]:
    for family in (dependences, memory, control, traps, mixtures, endurance, scale, known_answers):
        yield from family.vectors()
