"""Every scalar point but those of floating point."""

from collections.abc import Iterator

from generators.common import Omitted, Vector

from . import across_forms, agu, alu, amo, block_target, bru, system


def generate() -> Iterator[Vector | Omitted]:
    for part in (agu, alu, amo, bru, block_target, system, across_forms):
        yield from part.vectors()
