"""Every program."""

from collections.abc import Iterator

from generators.common import Vector

from . import (control, dependences, dividers, endurance, every_form, fetch, handlers,
               known_answers, memory, mixtures, scale, tile_extremes, tile_headers, tile_kernels,
               tile_sizes, tiles, timing, traps)


def generate() -> Iterator[Vector]:
    for family in (dependences, every_form, timing, dividers, memory, control, fetch, traps,
                   handlers, mixtures, endurance, scale, known_answers, tiles, tile_extremes,
                   tile_headers, tile_kernels, tile_sizes):
        yield from family.vectors()
