#!/usr/bin/python3
"""What a comparison with the ASL cannot show: floating point, the model's departures from the ASL,
sizes past its bounds, and the names of tile state."""

import shlex
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lib"))
from blocks import (BF16, E2M1, E4M3, E8M0, FP16, FP32, M16, N8, NONE, S4, S8, S32,  # noqa: E402
                    U4, U8, U16, U32, ZN, Block, Tile)
from harness import PROGRAM, contains, equal, main  # noqa: E402
from pipe import exchange  # noqa: E402

ONE, TWO, NAN = 0x3f800000, 0x40000000, 0x7fc00000
LEGALITY, ALLOCATION = 11, 12
INVALID, DIVIDE_BY_ZERO, INEXACT = 1, 2, 16


def ask(*requests):
    return exchange(shlex.join([str(PROGRAM), "serve", "--readings=asl"]), [requests])[0]


def read(block, *names, changes=()):
    """Runs the block, and reads (name, index) pairs."""
    setup = [*block.setup(), *changes]
    replies = ask(*setup, *block.steps(), *(("get", name, index, 0) for name, index in names))
    equal({reply[0] for reply in replies[:len(setup)]}, {"ok"})
    return [reply[1] for reply in replies[-len(names):]]


def first_row(block, count=1):
    return read(block, *(("tile.element", 16 << 32 | column) for column in range(count)))


def flags(block):
    return read(block, ("sysreg", 0x20))[0] >> 32 & 31


def fault(block, changes=()):
    return read(block, ("trap.class", 0), changes=changes)[0]


def row_block(name, kind, *rows, **more):
    return Block(name, kind, [len(rows[0]), 1, 4], [Tile(kind, [row], 4) for row in rows],
                 [[1, 128]], **more)


def dot(kind, left, right, name="TMATMUL", **more):
    """A product of one row and one column."""
    sources = [Tile(kind, [left], 0, 2048, M16),
               Tile(kind, [[item] for item in right], 0, 2048, N8)]
    return Block(name, kind, [1, 1, len(left)], sources, [[1, 2048]], post_process={}, **more)


def test_terms_are_added_in_order_of_k():
    big = 0x4b800000  # 2^24, to which 1 adds nothing
    equal(first_row(dot(FP32, [big, ONE, ONE], [ONE] * 3)), [big])
    equal(first_row(dot(FP32, [ONE, ONE, big], [ONE] * 3)), [big + 1])


def test_c_comes_before_the_terms_and_the_bias_after():
    big = 0x4b800000
    block = dot(FP32, [ONE, ONE], [ONE, ONE], "TMATMUL_ACC")
    block.sources.insert(0, Tile(FP32, [[big]], 0, 2048, M16))
    equal(first_row(block), [big])
    block = dot(FP32, [ONE, ONE], [ONE, ONE], "TMATMUL_BIAS")
    block.sources.append(Tile(FP32, [[big]], 1))
    equal(first_row(block), [big + 1])


def test_a_term_is_fused():
    # (1 + 2^-23)^2 - (1 + 2^-22) is 2^-46, which a rounded product would lose.
    equal(first_row(dot(FP32, [0xbf800002, ONE + 1], [ONE, ONE + 1])), [0x28800000])


def test_sums_round_to_nearest_whatever_the_attributes_say():
    block = dot(FP32, [0x4b800000, ONE], [ONE, ONE], attributes={"type": FP32, "rounding": 4})
    equal((first_row(block), flags(block)), ([0x4b800000], 0))


def test_a_scale_serves_32_terms():
    block = dot(E4M3, [0x38] * 33, [0x38] * 33, "TMATMUL_MX")
    block.sources.insert(1, Tile(E8M0, [[0x7f, 0x80]], 2))
    block.sources.append(Tile(E8M0, [[0x80], [0x82]], 1))
    equal(first_row(block), [0x42a00000])  # 32 * 1 * 2 + 2 * 8
    block.sources[1].data[0][1] = 0xff
    equal(first_row(block), [NAN])


def test_only_the_narrow_side_of_an_mx_product_has_scales():
    block = dot(FP16, [0x4000], [0], "TGEMV_MX", attributes={"type": E2M1})
    block.sources[1:] = Tile(E2M1, [[0xb]], 0, 128, N8), Tile(E8M0, [[0x7e]], 1)
    equal(first_row(block), [0xbfc00000])  # 2 * -1.5 / 2


def test_four_bit_factors_are_signed_lanes_wherever_they_are():
    block = dot(S4, [0xf, 2], [3, 0x8])
    equal(first_row(block), [-19 % 2**32])
    block.shared = [(Tile(S4, [[3], [0x8]], 1), 0)]
    del block.sources[1]
    equal(first_row(block), [-19 % 2**32])


def test_dtype_none_gives_b_the_type_of_a():
    equal(first_row(dot(S8, [0xfe], [0xfd], attributes={"type": NONE})), [6])


def test_four_bit_offsets_are_lanes():
    block = Block("MGATHER", U8, [2, 1, 2], [Tile(U4, [[3, 1]], 2)], [[1, 128]], [0x100],
                  memory=[0x44332211])
    equal(first_row(block, 2), [0x44, 0x22])


def test_the_extreme_of_nans_alone_is_canonical_and_first():
    equal(first_row(row_block("TROWMAX", FP32, [0xff800001])), [NAN])
    equal(flags(row_block("TROWMAX", FP32, [0xff800001])), INVALID)
    equal(first_row(row_block("TROWARGMIN", FP32, [NAN + 1, NAN])), [0])


def test_the_position_of_a_negative_extreme_does_not_depend_on_what_made_it():
    negate = row_block("TNEG", S32, [5, 1, 7])
    negate.results = [[2, 128]]
    block = row_block("TROWARGMAX", S32, [5, 1, 7], before=[negate], numbers=[32])
    equal(first_row(block), [1])


def test_a_sum_is_rounded_after_each_element():
    equal(first_row(row_block("TROWSUM", FP16, [0x6800, 0x3c00, 0x3c00])), [0x6800])
    equal(first_row(row_block("TROWSUM", FP16, [0x3c00, 0x3c00, 0x6800])), [0x6801])


def test_two_tiles_record_no_flags_but_a_tile_and_a_scalar_do():
    tiles = row_block("TDIV", FP32, [ONE], [0])
    with_scalar = row_block("TDIVS", FP32, [ONE], scalars=[0])
    equal((first_row(tiles), flags(tiles)), ([0x7f800000], 0))
    equal((first_row(with_scalar), flags(with_scalar)), ([0x7f800000], DIVIDE_BY_ZERO))


def test_a_mixed_exp_difference_widens_first():
    block = Block("TROWEXPANDEXPDIF", BF16, [1],
                  [Tile(BF16, [[0x3f80]], 1), Tile(BF16, [[0x3b00]], 1)],
                  [[1, 256]], attributes={"type": FP32})
    equal((first_row(block), flags(block)), ([0x402da16e], INEXACT))


def test_a_shared_move_infers_its_type():
    block = Block("TMOV.BROADCAST", NONE, results=[[1, 128]], shared=[(Tile(U16, [[7, 9]], 2), 0)])
    equal(first_row(block, 2), [7, 9])
    block.shared = [(None, 0)]
    equal(fault(block), LEGALITY)


def test_a_shared_tile_that_cannot_be_indexed_traps():
    block = Block("TLOAD", U32, [1, 1, 1], attributes={"layout": 3}, shared=[(None, 1)])
    equal(fault(block), LEGALITY)


def test_a_tile_may_have_more_elements_than_the_asl_can_hold():
    block = Block("TEXPANDS", U8, [256, 256, 256], results=[[1, 65536]], scalars=[0x15a])
    equal(read(block, ("tile.element", 16 << 32 | 255 << 16 | 255)), [0x5a])


def test_the_largest_prefetch_ends():
    no_limit = [("set", "memory.limit", 0, 0)]
    for base in 0, -2:
        block = Block("TPREFETCH", U16, [32768, 65535, 32768], scalars=[base, 0])
        equal(fault(block, no_limit), 0)
    block.scalars[0] = 0x100
    equal(read(block, ("trap.argument", 0)), [0x1000])


def test_a_released_tile_gives_its_room_back():
    block = Block("TEXPANDS", U8, [1], results=[[1, 128]], others={5: Tile(U16, [[0]], 1, 65536)})
    equal(fault(block), ALLOCATION)
    equal(fault(block, [("set", "tile.allocated", 5, 0)]), 0)


def test_reset_empties_the_tile_file():
    fill = [*Tile(U16, [[1]], 1, 65536, pe_mask=12).requests("tile", 63),
            *Tile(U16, [[1]], 1, 65536, pe_mask=3).requests("shared", 255)]
    reads = [("get", "tile.allocated", 63, 0), ("get", "shared.allocated", 255, 0)]
    replies = ask(*fill, *reads, ("reset", "-", 0, 0), *reads, *fill)
    equal({reply[0] for reply in replies}, {"ok"})
    equal([reply[1] for reply in replies[len(fill):len(fill) + 5]], [1, 1, 0, 0, 0])


def test_an_element_that_is_undefined_or_absent_is_unknown():
    places = [0, 1, 2, 64 << 16, 1 << 32]
    replies = ask(*Tile(U8, [[7, None]], 2).requests("tile", 0),
                  *(("get", "tile.element", place, 0) for place in places))
    equal([reply[1] for reply in replies[-5:]], [7, None, None, None, None])


def test_setting_one_element_twice_does_not_define_another():
    block = row_block("TNOT", U8, [1, None])
    equal(fault(block, [("set", "tile.element", 0, 2)]), LEGALITY)
    equal(fault(block, [("set", "tile.element", 1, 2)]), 0)


def test_an_impossible_tile_is_refused_with_its_cause():
    for kind, tile, cause in [
            ("tile", Tile(15, [[None]], 1), "reserved"),
            ("tile", Tile(U8, [[None]], 1, layout=7), "reserved"),
            ("tile", Tile(U8, [[None]], 1, pe_mask=0), "PE"),
            ("tile", Tile(U8, [[None]], 1, 0), "capacity is"),
            ("tile", Tile(U8, [[None]], 1, 192), "capacity is"),
            ("tile", Tile(U32, [[None]], 1, 1 << 17, pe_mask=1), "capacity is"),
            ("tile", Tile(U8, [[None]], 3), "shape"),
            ("tile", Tile(U8, [[None]], 1, layout=ZN), "shape"),
            ("tile", Tile(NONE, [[None] * 2], 1), "shape"),
            ("tile", Tile(NONE, [[None]], 1, layout=ZN), "RowMajor"),
            ("shared", Tile(U8, [[None]], 1, layout=M16), "CUBE"),
            ("shared", Tile(U32, [[None]], 1, 1 << 17), "no room")]:
        status, _, text = ask(*tile.requests(kind, 0))[-1]
        equal(status, "unsupported")
        contains(text, cause)
    equal(ask(("set", "tile.element", 0, 1))[0][0], "unsupported")


main(globals())
