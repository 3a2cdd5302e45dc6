"""Every scalar point."""

from collections.abc import Iterator

from generators.common import Omitted, Vector

from . import (across_forms, agu, alu, amo, block_target, bru, fields, fsu_unit, fsu_vectors,
               sequences, system)


def generate() -> Iterator[Vector | Omitted]:
    for part in (agu, alu, amo, bru, block_target, system, across_forms, fsu_vectors, fsu_unit,
                 sequences, fields):
        yield from part.vectors()
