"""Upstream points about reductions, broadcasts and partial operations."""

from collections.abc import Iterator
from dataclasses import replace

from generators.common import Case, Vector
from generators.isa.tile_operations import TILE
from generators.machine.tile.block import Attributes
from generators.machine.tile.data import Tile, transposed
from generators.machine.tile.lanes import Lane
from generators.machine.tile.type_sets import COMMON_FLOATS

from .call import Call, refused, succeeds
from .elementwise import expand, fold, partial
from .operations import example
from .points import own, point
from .values import Shape, operand, tile

AXES = {"TROW": "row", "TCOL": "column"}

# The ends of the row and column points, what they say, and a type with the lines that are folded.
FOLDS = [("SUM-U8-WRAP", "SUM-COLUMNS", "adds each {} at the width of its element", "U8",
          "250 10; 1 3"),
         ("PROD-ONE", "PROD-COLUMNS", "multiplies each {} from a one of its own type",
          "U16 FP16 U8", "2 4; 3 5; 20 30"),
         ("MAX-U16", "MAX-U16", "orders each {} of U16 without a sign", "U16", "65535 1; 1 65535"),
         ("MAX-U16-DECODED", "", "gives the largest U16 of each {}", "U16", "3 0x8000 7; 9 2 1"),
         ("MIN-S8", "MIN-S8", "orders each {} of S8 with a sign", "S8", "-1 1; 2 -2"),
         ("ARGMAX-TIE", "ARGMAX-TIE", "gives the first place of the largest value of each {}",
          "U32 FP32", "1 9 9; 7 7 2; 4 3 4; 1 2 3"),
         ("ARGMIN-TIE", "ARGMIN-TIE", "gives the first place of the least value of each {}",
          "U32 FP32", "9 1 1; 2 2 7; 3 4 3; 3 2 1")]
BROADCASTS = [
    ("-COPY", "copies", "U16"), ("ADD-TYPED", "adds", "U8"), ("SUB-TYPED", "subtracts", "U8"),
    ("MUL-TYPED", "multiplies by", "U8"), ("DIV-SIGNED", "divides with a sign by", "S8"),
    ("MAX-UNSIGNED", "takes the unsigned maximum with", "U8"),
    ("MIN-SIGNED", "takes the signed minimum with", "S8")]


def along(operation: str, lines: Tile) -> Tile:
    return lines if TILE[operation].by_row else replace(lines, rows=transposed(lines.rows))


def spread(operation: str, data_type: str, lines: str, values: str,
           wider: str | None = None) -> Call:
    source = along(operation, tile(data_type, lines))
    broadcast = along(operation, tile(data_type, values.replace(" ", ";")))
    return expand(operation, source, broadcast, wider)


def _other_axis(operation: str) -> Case:
    call = example(operation, shape=Shape(2, 2))
    line = operand(call.type, Shape(1, 2) if TILE[operation].by_row else Shape(2, 1))
    return refused(operation, call.with_source(len(call.sources) - 1, line))


def _exponential_differences(axis: str) -> Iterator[Case]:
    name = axis + "EXPANDEXPDIF"
    for source, wider in (*((each, None) for each in COMMON_FLOATS), ("FP16", "FP32"),
                          ("BF16", "FP32")):
        yield succeeds(f"{name} {source} to {wider or source}",
                       spread(name, source, "1 2.5 -inf; 0.25 -3 nan", "1 -0.5", wider))
    # The profile gives these two results in full.
    for source, left, right, bits in (("FP16", "0x2000", "0x0001", 0x3f810100),
                                      ("BF16", "0x3f80", "0x3b00", 0x402da16e)):
        call = spread(name, source, left, right, "FP32")
        assert call.lanes[0].bits == bits
        yield succeeds(f"{name} widens {source} before it subtracts",
                       replace(call, lanes=[Lane(bits)]))
    call = spread(name, "FP16", "1 1; 2 -inf", "1 2")
    yield succeeds(f"{name} with DTYPE_NONE",
                   replace(call, attributes=Attributes(type="DTYPE_NONE", pad="Max")))
    for source, target in (("FP16", "FP64"), ("FP16", "BF16"), ("FP32", "FP16"), ("BF16", "S32"),
                           ("E4M3", "FP32")):
        yield refused(f"{name} {source} to {target}",
                      replace(example(name, source), attributes=Attributes(type=target)))


def _partial() -> Iterator[Vector]:
    def both_ways(name: str, data_type: str, whole: str, part: str) -> Iterator[Case]:
        tiles = tile(data_type, whole), tile(data_type, part)
        yield succeeds("the left source is whole", partial(name, *tiles), keeps_sources=True)
        yield succeeds("the right source is whole", partial(name, *reversed(tiles)))

    for name, says, *operands in (
            ("TPARTADD-BUNDLE", "takes its shape from B.DIM", "S16", "1 2 3; 4 5 6", "10 20"),
            ("TPARTADD-OVERLAP", "adds where both sources lie, and copies the rest", "S16",
             "32767 -2 3 4", "1 -20"),
            ("TPARTMUL-WRAP", "wraps a product, and copies the rest", "U8", "16 3 200", "16 5"),
            ("TPARTMAX-U8", "orders U8 without a sign", "U8", "250 5 9", "5 250"),
            ("TPARTMIN-S8", "orders S8 with a sign", "S8", "-1 1 9", "1 -1")):
        operation = name.partition("-")[0]
        yield point(name, "e", f"{operation} {says}.", *both_ways(operation, *operands))
    for operation in ("TPARTADD", "TPARTMUL", "TPARTMAX", "TPARTMIN"):
        call = example(operation)
        wide, tall = operand("S32", Shape(1, 3)), operand("S32", Shape(2, 2))
        yield own(
            f"{operation}-COVER", "b",
            f"{operation} needs one source that covers its result, " "and takes no B.DATR.",
            refused("neither source is whole", replace(call, sources=[wide, tall])),
            *(refused(f"the right source is {name}", call.with_source(1, operand("S32", shape)))
              for name, shape in (("too wide", Shape(2, 4)), ("too tall", Shape(3, 3)))),
            refused("an all-zero B.DATR", replace(call, attributes=Attributes())),
            succeeds("room for the columns of LB0, and not for those of the left source", partial(
                operation,
                *[operand("S32", Shape(8, 2, 8))] * 2).with_dimension(2, None).with_size(128)),
            succeeds("one tile as both sources", partial(operation, tall, tall)),
            succeeds("a copied signaling NaN raises nothing",
                     partial(operation, tile("FP32", "2"), tile("FP32", "3 snan")).with_flags()))


def generate() -> Iterator[Vector]:
    for *names, says, types, lines in FOLDS:
        for (axis, word), name in zip(AXES.items(), names):
            operation = axis + name.partition("-")[0]
            if name:
                yield point(axis + name, "e", f"{operation} {says.format(word)}.", *(
                    succeeds(each, fold(operation, along(operation, tile(each, lines))))
                    for each in types.split()))
    for axis, word in AXES.items():
        for name, says, data_type in BROADCASTS:
            operation = f"{axis}EXPAND{name.partition('-')[0]}"
            call = spread(operation, data_type, "250 7 0x80; 9 0xf9 100", "10 0xfd")
            yield point(f"{axis}EXPAND{name}", "e",
                        f"{operation} {says} the one value of each {word}.",
                        succeeds(data_type, call, keeps_sources=True))
        name = axis + "EXPANDEXPDIF"
        yield point(
            f"{name}-COMPOSE", "e", f"{name} subtracts the value of each {word}, then takes exp.",
            succeeds("FP32", spread(name, "FP32", "3 4 2; -1 0 -inf", "3 -1"), keeps_sources=True))
        names = [f"{axis}EXPAND{kernel}" for kernel in ("", "ADD", "EXPDIF")]
        yield own(f"{axis}EXPAND-AXIS", "f",
                  f"A broadcast to each {word} refuses a source that lies along the other axis.",
                  *map(_other_axis, names), of=" ".join(names))
        name = axis + "EXPANDDIV"
        yield own(f"{name}-ZERO", "b", f"{name} refuses an integer zero in its broadcast source.",
                  *(refused(f"divisors {text}", spread(name, "S32", "1 2; 3 4", text))
                    for text in ("0 1", "1 0")))
        yield own(f"{axis}SUM-ORDER", "b",
                  f"{axis}SUM rounds after each element, from first to last.",
                  succeeds("FP16",
                           fold(axis + "SUM",
                                along(axis + "SUM",
                                      tile("FP16",
                                           "2048 1 1 -2048; 1 1 2048 -2048; max max -max -max; -0 "
                                           "-0 -0 -0")))))
    yield point("EXPDIF-STAGE3-DECODED", "e",
                "Both EXPDIF operations take five pairs of types, and "
                "widen before they subtract.",
                *(case for axis in AXES for case in _exponential_differences(axis)),
                of="TROWEXPANDEXPDIF TCOLEXPANDEXPDIF")
    yield from _partial()
