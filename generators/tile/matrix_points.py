"""Upstream points about the matrix operations and their post-processing."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product as pairs

from generators.cases.reasons import ALLOCATION, CONTROL, LEGALITY
from generators.common import Case, Vector
from generators.common.identifiers import dashed
from generators.isa.tile_names import PRODUCTS
from generators.isa.tile_operations import TILE
from generators.machine.tile.block import Attributes, Block, PostProcess, Shared, bind
from generators.machine.tile.data import Tile, is_integer, is_signed
from generators.machine.tile.type_sets import LEGAL, MATRIX

from .builder import Program
from .call import Call, InShared, Stage, refused, succeeds
from .matrix import Product, product, scale_tile, sized
from .operations import example
from .points import own, point
from .values import Shape, operand, tile

NAMES = list(PRODUCTS)
MX_TYPES = LEGAL["TMATMUL_MX"]


def of_type(name: str) -> tuple[str, str]:
    return ("FP16", "FP16") if TILE[name].scaled else ("S8", "S8")


def same_register(name: str) -> Case:
    """The accumulator is T#1, whose code is the number of the hand T."""
    stage, call = Stage(), example(name)
    block = stage.block(call, stage.sources(call), stage.program.hand("T"))
    stage.program.commit(block)
    stage.show(call, stage.program.destinations(block))
    return stage.program.case(f"{name} from T#1 to T")


def _simple() -> Iterator[Vector]:
    for name in NAMES:
        suffix = {"TMATMUL_MX": "UNSCALED", "TGEMV": "ROW"}.get(name, "EXEC")
        yield point(
            f"{dashed(name)}-{suffix}", "e", f"{name} of FP16 operands gives an FP32 result.",
            succeeds("one by one", product(name, tile("FP16", "2"), tile("FP16", "3")).call(),
                     keeps_sources=True),
            succeeds("one row", sized(name, ("FP16", "FP16"), 1, 2, 3).call()), of=name)
    for name in ("TMATMUL_ACC", "TMATMUL_MX_ACC"):
        yield point(f"{dashed(name)}-INDEX-002", "f",
                    f"{name} may refuse one code for its accumulator and its result.",
                    same_register(name), of=name)
    yield point(
        "TMATMUL-CUBE-STORAGE-003", "e",
        "TMATMUL works on logical places across the cells of its tiles.",
        succeeds("two by two",
                 product("TMATMUL", tile("U16", "1 2; 3 4"), tile("U16", "5 6; 7 8")).call()),
        *(succeeds(f"{data_type}, {m} by {n} by {k}",
                   sized("TMATMUL", (data_type, data_type), m, n, k).call())
          for data_type, m, n, k in (("S16", 3, 9, 9), ("U4X2", 2, 2, 35), ("S8", 16, 1, 2),
                                     ("S8", 17, 2, 2), ("U8", 32, 1, 5))),
        succeeds("two rows in CUBE_M32",
                 replace(sized("TMATMUL", ("S8", "S8"), 2, 3, 2), layout="CUBE_M32").call()))


def _class_of(data_type: str) -> tuple[bool, bool]:
    return is_integer(data_type), is_signed(data_type)


def mixed_types() -> Iterator[Case]:
    for left in MATRIX:
        peers = [name for name in MATRIX if _class_of(name) == _class_of(left)]
        right = peers[peers.index(left) - 1]
        yield succeeds(f"{left} by {right}", sized("TMATMUL", (left, right), 2, 2, 3).call())
    for left, right in (("S8", "U8"), ("U16", "S16"), ("FP16", "S8"), ("U8", "E4M3"), ("S8", "S32"),
                        ("FP16", "E8M0")):
        call = sized("TMATMUL", (left, left), 2, 2, 3).call()
        yield refused(
            f"{left} by {right}",
            replace(call.with_source(1, replace(operand(right, Shape(3, 2)), layout="CUBE_N8")),
                    attributes=Attributes(type=right)))


def _arithmetic() -> Iterator[Case]:
    def dot(name: str, data_type: str, left: str, right: str, extra: str = "") -> Call:
        made = product(name, tile(data_type, left), tile(data_type, right.replace(" ", ";")))
        return (replace(made, extra=tile(made.extra.type, extra)) if made.extra else made).call()

    big = str(1 << 24)
    yield succeeds("terms are added from first to last",
                   dot("TMATMUL", "FP32", f"{big} 1 1 -{big}; 1 1 {big} -{big}", "1 1 1 1"))
    yield succeeds("a product is not rounded by itself",
                   dot("TMATMUL", "FP32", "-1 0x3f800001", "1 0x3f7ffffe"))
    yield succeeds("the accumulator comes first", dot("TMATMUL_ACC", "FP32", "1 1", "1 1", big))
    yield succeeds("the bias comes last", dot("TMATMUL_BIAS", "FP32", "1 1", "1 1", big))
    yield succeeds("the sum starts at +0", dot("TMATMUL", "FP16", "-0; -1", "0"))
    yield succeeds("S32 wraps", dot("TMATMUL_ACC", "S16", "-32768 -32768", "-32768 -32768", "5"))
    yield succeeds("U32 wraps", dot("TMATMUL_BIAS", "U16", "65535 65535", "65535 65535", "0x40000"))
    signed = Product("TMATMUL", tile("S4X2", "-8 7; -1 -1"), tile("S4X2", "-8 1; 3 -2")).call()
    yield succeeds("S4X2 has a sign", signed)


def _scales() -> Iterator[Case]:
    one_side = sized("TMATMUL_MX", ("E4M3", "FP16"), 2, 2, 33)
    other_side = sized("TMATMUL_MX", ("BF16", "E5M2"), 2, 3, 33)
    yield succeeds("a left scale, for two blocks", one_side.call())
    yield succeeds("a right scale, for two blocks", other_side.call())
    yield succeeds("32 terms are one block",
                   sized("TMATMUL_MX", ("E2M1X2", "FP16"), 1, 1, 32).call())
    yield succeeds("both scales in Local tiles",
                   sized("TMATMUL_MX", ("E4M3", "E5M2"), 2, 2, 3).call())
    short = sized("TMATMUL_MX", ("E4M3", "FP16"), 3, 2, 2)
    yield succeeds("the least, the largest and the NaN scale",
                   replace(short, left_scale=Tile("E8M0", [[0], [254], [255]])).call())
    plain = sized("TMATMUL_MX", ("FP16", "FP16"), 2, 2, 2)
    yield refused("a scale for FP16", replace(plain, left_scale=scale_tile(2, 1, 0)).call())
    for side, place, call in (("left", 1, short.call()),
                              ("right", 2, sized("TMATMUL_MX", ("FP16", "E4M3"), 2, 3, 2).call())):
        scale = call.sources[place]
        assert isinstance(scale, Tile)
        yield refused(f"no {side} scale",
                      replace(call, sources=[*call.sources[:place], *call.sources[place + 1:]]))
        for name, wrong in (("of U8", replace(scale, type="U8")),
                            ("with a row more", scale_tile(scale.height + 1, scale.width, 0)),
                            ("with a column more", scale_tile(scale.height, scale.width + 1, 0)),
                            ("in a CUBE layout", replace(scale, layout="CUBE_M16"))):
            yield refused(f"a {side} scale {name}", call.with_source(place, wrong))


def _shared() -> Iterator[Case]:
    for name in NAMES[:6]:
        for shared in ("right", "both"):
            yield succeeds(f"{name}, {shared}", sized(name, of_type(name), 2, 4, 8, shared).call())
    both, right = (sized("TMATMUL", ("S8", "S8"), 2, 4, 8, shared) for shared in ("both", "right"))
    for left_turned, right_turned in ((1, 0), (0, 1), (1, 1)):
        post = PostProcess(transpose_left=left_turned, transpose_right=right_turned)
        yield succeeds(f"TransA {left_turned}, TransB {right_turned}",
                       replace(both, post=post).call())
    yield succeeds("TransB beside a Local left side",
                   replace(right, post=PostProcess(transpose_right=1)).call())
    floating = sized("TMATMUL", ("FP16", "FP16"), 2, 4, 8, "both")
    yield succeeds("both sides of FP16 transposed", replace(
        floating, post=PostProcess(transpose_left=1, transpose_right=1)).call())
    for m in (16, 32):
        yield succeeds(f"{m} rows", sized("TMATMUL", ("S8", "S8"), m, 1, 1, "both").call())
    for name, shared in (("TMATMUL_ACC", "both"), ("TMATMUL", "right")):
        yield succeeds(f"{name} keeps CUBE_M32",
                       replace(sized(name, ("S8", "S8"), 2, 2, 2, shared),
                               layout="CUBE_M32").call())
    yield succeeds("two blocks of scales",
                   sized("TMATMUL_MX", ("E4M3", "E2M1X2"), 2, 2, 64, "both").call())
    yield succeeds("only PE1 takes part", replace(both.call(), mask="0100"))


def _wrong_shared() -> Iterator[Case]:
    both, right, local = (sized("TMATMUL", ("S8", "S8"), 2, 2, 2, shared).call()
                          for shared in ("both", "right", ""))
    yield refused("TransA of a Local tile", replace(right, post=PostProcess(transpose_left=1)))
    for post in (PostProcess(transpose_left=1), PostProcess(transpose_right=1)):
        yield refused(f"{post} with no Shared tile", replace(local, post=post))
    for m, n, k in ((3, 2, 2), (2, 3, 2), (2, 2, 3)):
        yield refused(f"{m} by {n} by {k}", sized("TMATMUL", ("S8", "S8"), m, n, k, "right").call())
    tall = sized("TMATMUL", ("S8", "S8"), 64, 1, 1, "both").call()
    yield refused("64 rows", tall)
    for place, side in enumerate(("left", "right")):
        good = operand("S8", Shape(2, 2))
        for name, wrong in (("of another type", InShared(replace(good, type="U8"))),
                            ("that some PEs lack", InShared(good, "1110")),
                            ("of too few rows", InShared(operand("S8", Shape(1, 2)))),
                            ("of other physical columns", InShared(replace(good, columns=4)))):
            yield refused(f"a {side} side {name}", both.with_source(place, wrong))
    scaled = sized("TMATMUL_MX", ("E4M3", "E4M3"), 2, 2, 2, "both").call()
    for place, wrong_scale in ((1, scale_tile(1, 1, 0)), (3, scale_tile(1, 1, 0))):
        yield refused(f"Shared source {place} is too small a scale",
                      scaled.with_source(place, InShared(wrong_scale)))
    yield refused("three Shared tiles of four", replace(scaled, sources=scaled.sources[1:]))
    for name in NAMES[6:]:
        yield refused(f"{name} of a Shared tile",
                      sized(name, of_type(name), 1, 2, 2, "right").call())
    square = operand("S8", Shape(2, 2))
    for name, mode, given, binding in (
            ("that is not published", "INSERT", square, Shared(7)),
            ("that is column-major", "PUBLISH", replace(square, layout="ColumnMajor"), Shared(7)),
            ("bound as a destination", "PUBLISH", square, Shared(7, 128))):
        program = Program()
        program.commit(Block(f"TMOV.L2S.{mode}", "S8",
                             bindings=[Shared(7, 128), *bind([program.load(given)])]))
        yield refused(
            f"a tile {name}",
            replace(local, sources=local.sources[:1],
                    stream=lambda tiles, hands, mask: [binding, *bind(tiles, hands, mask)]),
            program=program)


def _operands(name: str) -> Iterator[Case]:
    call = example(name)
    place = int(TILE[name].accumulates)
    left, right = call.sources[place:place + 2]
    assert isinstance(left, Tile) and isinstance(right, Tile)
    yield refused("no B.FPATR", replace(call, post=None), CONTROL)
    yield refused("the left side is CUBE_N8",
                  call.with_source(place, replace(left, layout="CUBE_N8")))
    yield refused("the right side is CUBE_M16",
                  call.with_source(place + 1, replace(right, layout="CUBE_M16")))
    yield succeeds("B.DATR names the same type",
                   replace(call, attributes=Attributes(type=call.type)))
    yield refused("B.DATR names FP64 by a code of zero", replace(call, attributes=Attributes()))
    if place:
        yield refused("the accumulator is CUBE_M32",
                      call.with_source(0, replace(call.first, layout="CUBE_M32")).with_size(
                          replace(call.first, layout="CUBE_M32").capacity))
        yield same_register(name)
    if TILE[name].one_row:
        yield refused("two rows", sized(name, of_type(name), 2, 3, 2).call())


def generate() -> Iterator[Vector]:
    yield from _simple()
    for name in NAMES:
        yield own(f"{dashed(name)}-OPERANDS", "f",
                  f"{name} needs a B.FPATR, and each operand in its own layout.", *_operands(name),
                  of=name)
    yield own("TMATMUL-MIXED", "b", "The two sides may differ in type, within one class.",
              *mixed_types())
    yield own("TMATMUL-ARITHMETIC", "b",
              "A matrix sum has a fixed order and one rounding for each term, or wraps.",
              *_arithmetic(), of="TMATMUL TMATMUL_ACC TMATMUL_BIAS")
    yield own("TMATMUL-SHARED", "e",
              "Shared tiles may stand for the right side or for both, and may be transposed.",
              *_shared(), of=" ".join(NAMES[:6]))
    yield own("TMATMUL-SHARED-HEADER", "f",
              "A Shared operand must be whole, published and of the right shape.", *_wrong_shared(),
              of=" ".join(NAMES))
    yield point("TMATMUL-MX-SCALE", "b",
                "Each side takes an E8M0 scale for each 32 terms, unless it is FP16 or BF16.",
                *_scales())
    yield own("TMATMUL-MX-PAIRS", "b", "TMATMUL_MX takes every pair of its six types.",
              *(succeeds(f"{left} by {right}",
                         sized("TMATMUL_MX", (left, right), 2, 2, 2, "both").call())
                for left, right in pairs(MX_TYPES, repeat=2)))
    yield point("MATRIX-FN-BOUND", "b",
                "There are twelve matrix functions, and each scale adds a source.",
                *(succeeds(name, example(name, shape=Shape(1, 1))) for name in NAMES),
                *(succeeds(f"{left} by {right}", sized("TMATMUL_MX", (left, right), 1, 2, 2).call())
                  for left, right in pairs(("FP16", "E4M3"), repeat=2)),
                of=" ".join(NAMES))
    biased = sized("TMATMUL_BIAS", ("FP16", "FP16"), 2, 2, 2).call()
    yield point("MATRIX-BIAS-DESC", "b", "A bias is one row of the accumulator's type.",
                succeeds("one row", biased),
                refused("one column", biased.with_source(2, operand("FP32", Shape(2, 1)))),
                refused("FP16", biased.with_source(2, operand("FP16", Shape(1, 2)))),
                of="TMATMUL_BIAS")
    call = example("TMATMUL")
    yield point("MATRIX-SOURCE-DESC", "b",
                "A matrix source has exactly the shape, type and layout that its block names.",
                succeeds("exact", call),
                *(refused(name, call.with_source(0, source))
                  for name, source in (("an ordinary tile", Tile(call.type, call.first.rows)),
                                       ("another type", replace(call.first, type="S8")),
                                       ("a row more",
                                        replace(call.first,
                                                rows=[*call.first.rows, call.first.rows[0]])))),
                of="TMATMUL")
    yield point("TESTMATRIXPHYSICALACCUMULATORCLASSES-EXECUTION", "e",
                "Floating, signed and unsigned sides sum in FP32, S32 and U32.",
                *(succeeds(f"{name} {data_type}", example(name, data_type))
                  for name in ("TMATMUL", "TMATMUL_BIAS") for data_type in ("E4M3", "S8", "U8")),
                of="TMATMUL TMATMUL_BIAS")
    scaled = [sized(name, ("E4M3", "E5M2"), 2, 2, 2, "right").call()
              for name in ("TMATMUL_MX", "TMATMUL_MX_ACC")]
    yield point("TESTMATRIXNUMERICCONTRACTLEGALITY-BOUNDARY", "b",
                "An MX product of E4M3 and E5M2 needs scales of the right type and shape.",
                *(succeeds(each.operation, each) for each in scaled),
                refused("a scale of FP32", scaled[0].with_source(1, operand("FP32", Shape(2, 1)))),
                refused("a scale of two columns", scaled[0].with_source(1, scale_tile(2, 2, 0))),
                of="TMATMUL_MX TMATMUL_MX_ACC")
    yield point("CUBE-PREFLIGHT-BOUND-002", "b",
                "A matrix block checks its aliases and its last operand before it makes a tile.",
                *(same_register(name) for name in NAMES if TILE[name].accumulates),
                *(refused(f"{name} with a wrong bias",
                          example(name).with_source(2, operand("U8", Shape(1, 3))), LEGALITY)
                  for name in NAMES if TILE[name].biased),
                refused("no room for the result", call.with_size(128), ALLOCATION),
                of=" ".join(NAMES))
