"""Upstream points about TCI, TTRI and THISTOGRAM."""

from collections.abc import Iterator
from dataclasses import replace

from generators.common import Vector
from generators.machine.tile.block import Attributes

from .call import Undefined, refused, succeeds
from .operations import example
from .points import point
from .rearrange import histogram, sequence, triangle
from .values import Shape, operand, tile


def _sequences() -> Iterator[Vector]:
    line, square = tile("U16", "0 0 0 0"), operand("FP16", Shape(3, 4))
    yield point("TCI-SHAPE", "b", "TCI makes one row, of four types, and only row-major.",
                succeeds("an LB1 of one", sequence(line, 7).with_dimension(1, 1)),
                refused("two rows", sequence(line).with_dimension(1, 2)),
                refused("U8", example("TCI", "U8")),
                refused("column-major", replace(sequence(line), attributes=Attributes("ND2DN"))))
    yield point("TCI-BUNDLE", "e", "TCI counts up from zero without a B.IOR.",
                succeeds("no B.IOR", sequence(line)))
    yield point("TCI-WRAP", "e", "TCI wraps at the width of its element, in both directions.",
                *(succeeds(f"{start:#x}, direction {down}", sequence(line, start, down))
                  for start, down in ((0xffff, 0), (0xffff, 1), (1, 1), (0x7fffe, 0))))
    yield point("TTRI-SHAPE", "b", "TTRI makes a row-major tile of one of its types.",
                succeeds("FP16", triangle(square)), refused("U8", example("TTRI", "U8")),
                refused("column-major", replace(triangle(square), attributes=Attributes("ND2DN"))))
    yield point("TTRI-BUNDLE", "e", "TTRI makes the lower triangle without a B.IOR.",
                succeeds("no B.IOR", triangle(square)))
    yield point("TTRI-TYPED", "e",
                "TTRI writes the one and the zero of its type on each side of a diagonal.",
                *(succeeds(f"diagonal {diagonal}, upper {upper}", triangle(square, diagonal, upper))
                  for diagonal in (-1, 0, 1) for upper in (0, 1)))
    yield point("TTRI-EDGE", "e", "TTRI takes a diagonal as far as 65,535 away, without wrapping.",
                *(succeeds(f"diagonal {diagonal}, upper {upper}", triangle(square, diagonal, upper))
                  for diagonal in (-65535, 65535) for upper in (0, 1)),
                *(refused(f"diagonal {diagonal}", triangle(square, diagonal))
                  for diagonal in (-65536, 65536, 1 << 32)))
    for name, call in (("TCI-DIRECTION", sequence(line)), ("TTRI-ORIENT", triangle(square))):
        yield point(name, "f", f"{call.operation} takes only 0 or 1 in its second GPR.",
                    *(refused(f"{flag:#x}", replace(call, scalars=[0, flag]))
                      for flag in (2, 1 << 32 | 1)))


def _histograms() -> Iterator[Vector]:
    halves = tile("U16", "0x0102 0x0103 0x0202 0xff00; 0x0102 0x02ff 0x0200 0x0200")
    words = tile("U32", "0x01020304 0x01020309 0x01020404 0x01030304 0x02020304 0x010203ff")
    prefix = tile("U8", "1; 2; 3")
    call = histogram(replace(halves, rows=halves.rows[:1]), prefix, 1)
    yield point(
        "THISTOGRAM-SCHEMA", "b", "THISTOGRAM gives 256 columns of U32, and needs a U8 filter.",
        succeeds("legal", call), refused("257 columns", call.with_dimension(0, 257)),
        refused("an S8 filter", call.with_source(1, replace(prefix, type="S8"))),
        refused("no B.DATR", replace(call, attributes=None)),
        *(refused(str(given), replace(call, attributes=given))
          for given in (Attributes(type="S32", pad="Max"), Attributes(type="U32", pad="Min"),
                        Attributes(type="U32", pad="Null"))))
    yield point("THISTOGRAM-BUNDLE", "e",
                "THISTOGRAM takes its shape from its source, and keeps it.",
                succeeds("one row", call, keeps_sources=True))
    yield point("THISTOGRAM-PREFIX", "e", "THISTOGRAM sums its counts up to each bin, and reads no "
                "filter for the top byte.", succeeds("U16", histogram(halves, tile("U8", "9"), 1)),
                succeeds("U32", histogram(words, prefix, 3).with_source(1, Undefined(prefix))))
    by_row = histogram(halves, prefix, 0)
    yield point("THISTOGRAM-U16-FILTER", "e",
                "THISTOGRAM filters each row of U16 by a byte of its own.",
                succeeds("two rows", by_row),
                refused("a filter of one row", by_row.with_source(1, tile("U8", "1 2"))))
    yield point("THISTOGRAM-U32-PREFIX", "e",
                "THISTOGRAM filters U32 by all the bytes above the counted one.",
                *(succeeds(f"byte {byte}",
                           histogram(words, replace(prefix, rows=prefix.rows[:3 - byte]), byte))
                  for byte in range(3)),
                refused("byte 1 with one row",
                        histogram(words, prefix, 1).with_source(1, tile("U8", "1"))))


def generate() -> Iterator[Vector]:
    yield from _sequences()
    yield from _histograms()
