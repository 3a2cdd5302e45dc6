from collections.abc import Iterator

from generators.common import Omitted, Vector

from . import tile_checks, tile_results


def generate() -> Iterator[Vector | Omitted]:
    for part in (tile_checks, tile_results):
        yield from part.generate()
