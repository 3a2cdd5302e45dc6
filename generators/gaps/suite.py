from collections.abc import Iterator

from generators.common import Omitted, Vector

from . import asl_profile, scalar, state, tile_checks, tile_results, trap_context


def generate() -> Iterator[Vector | Omitted]:
    for part in (asl_profile, scalar, state, tile_checks, tile_results, trap_context):
        yield from part.generate()
