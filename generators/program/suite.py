"""Every program."""

from collections.abc import Iterator

from generators.common import Vector

from . import (control, dependences, endurance, known_answers, memory, mixtures, scale,
               tile_extremes, tile_kernels, tile_sizes, tiles, traps)


def generate() -> Iterator[Vector]:
    for family in (dependences, memory, control, traps, mixtures, endurance, scale, known_answers,
                   tiles, tile_extremes, tile_kernels, tile_sizes):
        yield from family.vectors()
