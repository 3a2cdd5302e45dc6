"""Every program."""

from collections.abc import Iterator

from generators.common import Vector

from . import (calls, control, dependences, dividers, endurance, every_form, fetch, handlers,
               implicit_operands, known_answers, memory, mixtures, rewriting, scale, tile_extremes,
               tile_headers, tile_kernels, tile_sizes, tiles, timing, traps)


def generate() -> Iterator[Vector]:
    for family in (dependences, implicit_operands, every_form, timing, dividers, memory, rewriting,
                   control, calls, fetch, traps, handlers, mixtures, endurance, scale,
                   known_answers, tiles, tile_extremes, tile_headers, tile_kernels, tile_sizes):
        yield from family.vectors()
