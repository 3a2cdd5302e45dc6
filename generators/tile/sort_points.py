"""Upstream points about TSORT and TMRGSORT."""

from collections.abc import Iterator
from dataclasses import replace

from generators.common import Vector
from generators.machine.tile.block import Attributes

from .call import refused, succeeds
from .points import own, point
from .rearrange import in_order, merge, sort
from .values import Shape, operand, tile


def generate() -> Iterator[Vector]:
    mixed, four = tile("FP32", "nan 0 2 -0 -snan -inf 0 2"), tile("FP32", "4 1 3 2")
    odd, even = tile("FP32", "1 3"), tile("FP32", "2 4")
    yield point("SORT-ORDER", "b",
                "Sorting keeps equal zeros in order and puts NaNs last, in both directions.",
                *(case
                  for down in (0, 1)
                  for case in (succeeds(f"TSORT, direction {down}", sort(mixed, None, down)),
                               succeeds(f"TMRGSORT, direction {down}",
                                        merge(in_order(tile("FP32", "-0 nan 1"), down),
                                              in_order(tile("FP32", "0 -nan 2"), down), down)))),
                of="TSORT TMRGSORT")
    yield point("TSORT-SNAN", "b", "TSORT puts a signaling NaN last and raises NV.",
                succeeds("signaling", sort(tile("FP32", "snan 1")).with_flags()),
                succeeds("quiet", sort(tile("FP32", "nan 1")).with_flags()))
    yield point("TMRGSORT-SNAN", "b", "TMRGSORT puts a signaling NaN last and raises NV.",
                *(succeeds(f"{left} with {right}",
                           merge(tile("FP32", left), tile("FP32", right)).with_flags())
                  for left, right in (("snan", "1"), ("1", "0 snan"), ("nan", "1"))))
    yield point("TSORT-SHAPE", "b",
                "Both results of TSORT must have the rows and columns of its source.",
                *(refused(f"result {place} has more rows", sort(four).with_size(256, place))
                  for place in (0, 1)))
    yield point("TSORT-LEGALITY", "b",
                "TSORT needs a second destination, of U32 and of the source's shape.",
                succeeds("FP16 takes indices of twice the size", sort(tile("FP16", "2 1"))),
                refused("indices of the same size", sort(tile("FP16", "2 1")).with_size(128, 1)),
                refused("no index destination", replace(sort(four), results=[four]),
                        "bundle-control"))
    yield point("TSORT-BUNDLE", "e",
                "TSORT takes LB0 as the width of a group, and its shapes from the source.",
                succeeds("groups of three", sort(four, 3), keeps_sources=True))
    yield point("TSORT-KERNEL", "e", "TSORT leaves a last group of one element where it is.",
                succeeds("four in threes", sort(tile("FP32", "3 1 2 0"), 3)))
    long = operand("FP16", Shape(1, 70))
    yield point("TSORT-GROUPS", "e",
                "TSORT sorts each group of each row by itself, and counts within it.",
                succeeds("two rows", sort(operand("FP32", Shape(2, 5)), 2, 1)),
                *(succeeds(f"LB0 of {group}", sort(long, group)) for group in (None, 0, 1, 64)),
                refused("LB0 of 65", sort(four, 65)))
    yield point(
        "TMRGSORT-ORDER", "b", "TMRGSORT refuses a source that is not in the order asked for.",
        refused("left", merge(in_order(odd, 1), even)),
        refused("right", merge(odd, in_order(even, 1))), refused("descending", merge(odd, even, 1)),
        refused("a NaN first", merge(tile("FP32", "nan 1"), even)),
        refused("only the last pair", merge(tile("FP32", "1 2 4 3"), even)))
    yield point("TMRGSORT-LEGALITY", "b", "TMRGSORT needs two sorted sources of one row.",
                succeeds("descending", merge(in_order(odd, 1), in_order(even, 1), 1)),
                refused("unsorted", merge(in_order(odd, 1), even, 0)),
                refused("two rows", merge(odd, even).with_source(0, tile("FP32", "1; 3"))))
    yield point("TMRGSORT-BUNDLE", "e",
                "The result of TMRGSORT is as wide as both sources together.",
                succeeds("two and two", merge(odd, even), keeps_sources=True),
                succeeds("one tile twice", merge(odd, odd)))
    yield point("TMRGSORT-KERNEL", "e", "TMRGSORT interleaves two rising sources.",
                succeeds("either source ends first",
                         merge(tile("FP32", "1 2 9"), tile("FP32", "2 3"))))
    yield point("TMRGSORT-STABLE", "e", "TMRGSORT takes the left of two equal zeros first.",
                *(succeeds(f"{left} first", merge(tile("FP32", left), tile("FP32", right)))
                  for left, right in (("0", "-0"), ("-0", "0"))))
    yield own("TSORT-CONTROLS", "f",
              "Sorting takes only 0 or 1 as its direction, and an all-zero B.DATR.",
              *(case
                for call in (sort(four), merge(tile("FP32", "1"), tile("FP32", "2")))
                for case in (refused(f"{call.operation}, direction 2", replace(call, scalars=[2])),
                             succeeds(f"{call.operation}, B.DATR",
                                      replace(call, attributes=Attributes())))),
              of="TSORT TMRGSORT")
