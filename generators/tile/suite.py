"""The vectors of the tile surface."""

from collections.abc import Iterator

from generators.common import Omitted, Vector

from . import (address_points, allocation_points, arithmetic_points, axis_points, conversion_points,
               counting_points, cube_points, edge_points, every_operation, field_points,
               hand_points, header_points, indexed_points, layout_points, matrix_points,
               memory_points, omitted, postprocess_points, predicate_points, rearrange_points,
               shared_points, single_check_points, sort_points, survey_points)


def generate() -> Iterator[Vector | Omitted]:
    for part in (every_operation, arithmetic_points, predicate_points, axis_points,
                 conversion_points, rearrange_points, counting_points, sort_points, memory_points,
                 indexed_points, cube_points, shared_points, allocation_points, hand_points,
                 matrix_points, postprocess_points, survey_points, single_check_points, edge_points,
                 address_points, field_points, header_points, layout_points, omitted):
        yield from part.generate()
