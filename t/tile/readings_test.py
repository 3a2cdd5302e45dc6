#!/usr/bin/python3
"""Each reading of the tile errata, and what a step's record says of them and of open values."""

import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lib"))
from blocks import (BF16, E4M3, E8M0, FP16, FP32, M16, N8, NONE, S4, S8, S32, S64,  # noqa: E402
                    TF32, U4, U8, U16, U32, Block, Tile)
from harness import PROGRAM, equal, main  # noqa: E402
from pipe import exchange, with_reads  # noqa: E402
from random_blocks import random_blocks  # noqa: E402

RECORDS = str(Path(PROGRAM).parent / "t/tile/records")
REGISTER = (Path(__file__).resolve().parents[2] / "isa/errata.def").read_text()
ENTRIES = re.split(r"^ERRATUM\(", REGISTER, flags=re.M)[1:]
BITS = {name: 1 << place for place, entry in enumerate(ENTRIES)
        for name in re.findall(r'^READING\(\w+, "([\w-]+)"', entry, re.M)}

CONTROL, LEGALITY, ALLOCATION = "control", "legality", "allocation"
FAULTS = {0: None, 2: "illegal", 11: LEGALITY, 12: ALLOCATION, 13: CONTROL}
ACCURACY, CAPACITY, PADDING, ORDER, NUMERIC, SOURCE = 2, 64, 128, 256, 512, 1024
INVALID, OVERFLOW, INEXACT = 1, 4, 16
ONE, NAN, INFINITY = 0x3f800000, 0x7fc00000, 0x7f800000


@dataclass
class Outcome:
    fault: str
    flags: int
    values: list
    errata: int
    open: int
    open_flags: int
    open_stores: bool
    made: list  # of (tile, open, steps)


def run(readings, block, *reads):
    asked = [("trap.class", 0), ("sysreg", 0x20), *reads]
    setup = [("readings", readings, 0, 0), *block.setup()]
    replies = exchange(RECORDS, [[*setup, *block.steps(),
                                  *(("get", *read, 0) for read in asked)]])[0]
    equal({reply[0] for reply in replies[:len(setup)]}, {"ok"})
    _, errata, text = replies[-len(asked) - 1]
    fault, state, *values = (reply[1] for reply in replies[-len(asked):])
    why, flags, stores, *made = map(int, text.split())
    return Outcome(FAULTS[fault], state >> 32 & 31, values, errata, why & ~16, flags, bool(stores),
                   [*zip(*[iter(made)] * 3)])


def row(tile=16, count=1, kind="tile"):
    return [(f"{kind}.element", tile << 32 | column) for column in range(count)]


def sides(block, reads, **expected):
    """Under each reading, a fault or the values read. The record must name the erratum."""
    for name, result in expected.items():
        name = name.replace("_", "-")
        outcome = run(name, block, *reads)
        equal((name, outcome.fault or outcome.values), (name, result))
        assert outcome.errata & BITS[name], name


def row_block(name, kind, *rows, **more):
    return Block(name, kind, [len(rows[0]), 1, 4], [Tile(kind, [data], 4) for data in rows],
                 [[1, 128]], **more)


def dot(kind, left, right, name="TMATMUL", **more):
    sources = [Tile(kind, [left], 0, 2048, M16),
               Tile(kind, [[item] for item in right], 0, 2048, N8)]
    return Block(name, kind, [1, 1, len(left)], sources, [[1, 2048]], post_process={}, **more)


def filled(value, hand=0, capacity=128):
    """TCI takes its value from a GPR that all blocks share, so the length tells them apart."""
    return Block("TCI", U16, [value, 1, 32], results=[[hand, capacity]])


def copy_of(code, before, hand=1):
    return Block("TMOV", U16, numbers=[code], results=[[hand, 128]], before=before)


LENGTH = [("tile.valid_columns", 16)]


def test_a_plain_block_depends_on_no_erratum_and_leaves_nothing_open():
    outcome = run("default", row_block("TADD", S32, [1], [2]), *row())
    equal(outcome, Outcome(None, 0, [3], 0, 0, 0, False, [(16, 0, 0)]))


def test_dtype_none_lets_the_pad_field_be_used():
    block = row_block("TADD", FP32, [ONE], [ONE], attributes={"type": NONE, "pad": 1})
    sides(block, row(16, 2), dtype_none_accepted=[0x40000000, 0x7f7fffff],
          dtype_none_refused=LEGALITY)
    equal(run("default", replace(block, attributes={"type": FP32})).fault, LEGALITY)


def test_sources_count_from_the_newest():
    made = [filled(1), filled(2), filled(3)]
    sides(copy_of(0, made), LENGTH, relative_tile_sources=[3], absolute_tile_sources=[1])
    sides(copy_of(2, made), LENGTH, relative_tile_sources=[1], absolute_tile_sources=[3])
    equal(run("default", copy_of(3, made)).fault, LEGALITY)


def test_results_are_pushed_in_binding_order():
    sort = Block("TSORT", FP32, sources=[], numbers=[32], results=[[0, 128], [0, 128]])
    block = Block("TMOV", NONE, numbers=[0], results=[[1, 128]], before=[sort],
                  others={32: Tile(FP32, [[ONE]], 1)})
    equal(run("default", block, ("tile.type", 16)).values, [U32])


def test_an_mx_product_names_its_operands_in_one_hand():
    operands = [Tile(E4M3, [[0x38]], 0, 128, M16), Tile(E8M0, [[0x80]], 1),
                Tile(E4M3, [[0x40]], 0, 128, N8), Tile(E8M0, [[0x81]], 1)]
    block = Block("TMATMUL_MX", E4M3, [1, 1, 1], operands, [[1, 128]], post_process={},
                  before=[filled(1)], numbers=[1, 2, 3, 4])
    sides(block, row(), relative_tile_sources=[0x41800000], absolute_tile_sources=LEGALITY)


def test_an_empty_position_is_found_before_a_result_is_allocated():
    block = Block("TAND", U16, [128], numbers=[0, 0], results=[[1, 128]])
    sides(block, [], relative_tile_sources=LEGALITY, absolute_tile_sources=ALLOCATION)


def test_the_17th_write_to_a_hand():
    made = [filled(length) for length in range(1, 17)]
    oldest = copy_of(15, made, hand=0)  # which it both reads and frees
    sides(oldest, [("tile.valid_columns", 0)], full_hand_frees_oldest=[1],
          full_hand_traps=ALLOCATION)
    equal(run("default", copy_of(15, [*made, filled(17)]), *LENGTH).values, [2])
    equal(run("default", copy_of(0, [*made, filled(17), filled(18)]), *LENGTH).values, [18])


def test_a_block_that_traps_frees_nothing():
    block = Block("TAND", S32, numbers=[0, 1], results=[[0, 128]],
                  before=[filled(length) for length in range(1, 17)])
    outcome = run("default", block, ("tile.valid_columns", 0))
    equal((outcome.fault, outcome.values), (LEGALITY, [1]))


def test_the_size_of_the_file():
    block = replace(filled(1, 1), before=[filled(1, 0, 65536)])
    sides(block, LENGTH, tile_file_holds_all=[1], tile_file_is_bounded=ALLOCATION)
    equal(run("tile-file-is-bounded", block).open, CAPACITY)
    shared = Block("TLOAD", U32, [1, 1, 4], shared=[(None, 11)])
    equal(run("default", shared).fault, LEGALITY)


def test_canonicalize():
    block = row_block("TCVT", FP32, [NAN - 1], attributes={"type": TF32, "canonicalize": 1})
    sides(block, row(), canonicalize_nans=[NAN], canonicalize_cube_source=LEGALITY)
    equal(run("canonicalize-nans", block).flags, 0)
    block.attributes["type"] = S32
    equal(run("canonicalize-nans", block).flags, INVALID)


def test_an_all_zero_ior():
    block = row_block("TROWSUM", S32, [1, 2], scalars=[])
    sides(block, row(), zero_ior_accepted=[3], zero_ior_refused=LEGALITY)
    block = row_block("TADD", S32, [1], [2], scalars=[])
    sides(block, row(), legality_by_asl=[3], legality_by_contract=LEGALITY)
    equal(run("legality-by-contract,zero-ior-accepted", block).fault, None)


def test_the_types_of_the_contracts():
    sides(row_block("TADD", S64, [1], [2]), row(), legality_by_asl=[3],
          legality_by_contract=LEGALITY)
    sort = Block("TSORT", BF16, sources=[Tile(BF16, [[2, 1]], 2)], results=[[1, 128], [2, 256]])
    sides(sort, row(16, 2), legality_by_contract=[1, 2], legality_by_asl=LEGALITY)
    gather = Block("MGATHER", U8, [1], [Tile(U16, [[0]], 1)], [[1, 128]], [0x100], memory=[7])
    sides(gather, row(), legality_by_asl=[7], legality_by_contract=LEGALITY)


def test_the_dimensions_of_the_contracts():
    block = replace(row_block("TAND", U8, [3], [6]), dimensions=[None] * 3)
    sides(block, row(), legality_by_asl=[2], legality_by_contract=LEGALITY)
    corner = Block("TSTORE", U8, [1], [Tile(U8, [[1, 2]], 2)], scalars=[0x100, 0])
    sides(corner, [("mem64", 0x100)], legality_by_asl=[0x201], legality_by_contract=[1])
    load = Block("TLOAD", U8, [2], shared=[(None, 1)], scalars=[0x100, 0], memory=[5])
    sides(load, row(0, 1, "shared"), legality_by_contract=[5], legality_by_asl=LEGALITY)


def test_the_offsets_of_a_window():
    source = Tile(U8, [[1, 2], [3, 4]], 2)
    block = Block("TEXTRACT", U8, [1, 1, 2], [source], [[1, 128]])
    sides(block, row(), offsets_from_dimensions=[4], offsets_from_gprs=[1])
    sides(replace(block, scalars=[1, 0]), row(), offsets_from_dimensions=CONTROL,
          offsets_from_gprs=[3])
    equal(run("offsets-from-gprs", replace(block, scalars=[1 << 32, 0])).fault, LEGALITY)


def test_the_size_of_a_predicate():
    sources = [Tile(U8, [[1, 2]], 2, 256), Tile(U8, [[1, 3]], 2, 256)]
    sides(Block("TCMP", U8, [2], sources, [[1, 128]]), row(16, 2), predicate_needs_bits=[1, 0],
          predicate_needs_bytes=LEGALITY)


def test_a_predicate_as_bytes():
    block = Block("TSTORE", U8, sources=[Tile(NONE, [[1, 0, 1]], 4)], scalars=[0x100, 0])
    sides(block, [("mem64", 0x100)], predicate_read_as_u8=[5], predicate_not_numeric=LEGALITY)


def test_a_stray_cube_layout():
    block = row_block("TNOT", U8, [1], attributes={"layout": 21})
    sides(block, [], cube_layout_illegal="illegal", cube_layout_tile_fault=LEGALITY)


def test_moving_undefined_elements():
    block = row_block("TMOV", U8, [1, None])
    sides(block, row(16, 2), tmov_copies_undefined=[1, None], tmov_refuses_undefined=LEGALITY)
    reader = Block("TNOT", U8, [2, 1, 4], numbers=[16], results=[[2, 128]], before=[block],
                   others={0: block.sources[0]})
    equal(run("tmov-copies-undefined", reader).fault, LEGALITY)


def test_quantizing_what_is_no_number():
    block = row_block("TQUANT", FP32, [NAN, INFINITY, 0x43488000], attributes={"type": S8})
    sides(block, row(16, 3), tquant_indefinite=[0x80, 0x80, 200], tquant_clamps=[0, 0x7f, 200])
    equal(run("tquant-clamps", block).flags, INVALID | OVERFLOW | INEXACT)


def test_the_flags_of_two_tiles():
    for block, flags in [(row_block("TADD", FP32, [ONE], [1]), INEXACT),
                         (dot(FP32, [ONE, 1 << 23], [ONE, ONE]), INEXACT),
                         (dot(FP32, [0x7f000000], [0x7f000000]), OVERFLOW | INEXACT),
                         (dot(FP16, [0x7c00], [0]), INVALID), (dot(FP16, [0x7c00], [0x3c00]), 0)]:
        recorded, dropped = run("tile-flags-recorded", block), run("default", block)
        equal((recorded.flags, dropped.flags), (flags, 0))
        assert not flags or dropped.errata == BITS["tile-flags-dropped"]
    equal(run("default", dot(FP32, [ONE], [ONE])).errata, 0)


def test_a_load_of_zero_columns():
    sides(Block("TLOAD", U8, [0], results=[[1, 128]]), LENGTH, zero_columns_omitted=[1],
          zero_columns_refused=LEGALITY)


def test_an_accumulator_in_the_hand_of_the_result():
    block = dot(S8, [2], [3], "TMATMUL_ACC")
    block.sources.insert(0, Tile(S32, [[1]], 0, 2048, M16))
    block.results = [[0, 2048]]
    sides(block, row(3), accumulator_hand_accepted=[7], accumulator_hand_refused=LEGALITY)


def test_the_columns_of_a_partial_result():
    block = replace(row_block("TPARTADD", S32, [1, 2], [3]), dimensions=[2])
    sides(block, [("tile.columns", 16)], columns_from_source=[4], columns_from_lb0=[2])


def test_a_floating_remainder_has_the_sign_of_the_divisor():
    block = row_block("TREM", FP32, [0xc0e00000, 0x40e00000], [0x40400000, 0xc0400000])
    outcome = run("default", block, *row(16, 2))
    equal((outcome.values, outcome.open), ([0x40000000, 0xc0000000], 0))


def test_controls_that_a_product_has_no_use_for():
    block = dot(S8, [2], [3], attributes={"type": NONE, "saturate": 1})
    sides(block, row(), matrix_controls_ignored=[6], matrix_controls_refused=LEGALITY)
    block = replace(dot(FP32, [ONE], [ONE], attributes=block.attributes), post_process={"mode": 1})
    equal(run("matrix-controls-refused", block).fault, None)
    block.attributes["rounding"] = 1
    equal(run("matrix-controls-refused", block).fault, LEGALITY)


def test_the_last_half_of_a_four_bit_row():
    block = Block("TSTORE", U4, sources=[Tile(U4, [[1, 2, 3]], 4)], scalars=[0x100, 0],
                  memory=[0xffffff])
    sides(block, [("mem64", 0x100)], last_nibble_kept=[0xfff321], last_nibble_cleared=[0xff0321])


def test_the_sign_of_four_bit_factors():
    sides(dot(S4, [0xf], [2]), row(), s4_factors_signed=[2**32 - 2], s4_factors_unsigned=[30])


def test_loading_a_shared_tile_of_another_shape():
    block = Block("TLOAD", U8, [1, 1, 1], shared=[(Tile(U16, [[9]], 1), 1)])
    sides(block, [("shared.type", 0)], shared_reallocated=[U8], shared_shape_fixed=LEGALITY)


def test_an_approximate_tile_is_open_and_so_is_what_comes_of_it():
    exp = row_block("TEXP", FP32, [ONE])
    equal(run("default", exp).made, [(16, ACCURACY, 1)])
    equal(run("default", row_block("TEXP", FP32, [0, INFINITY])).made, [(16, 0, 0)])
    later = {"numbers": [16], "before": [exp], "others": {0: exp.sources[0]}}
    equal(run("default", Block("TMOV", FP32, results=[[2, 128]], **later)).made, [(32, SOURCE, 0)])
    assert run("default", Block("TSTORE", FP32, **later)).open_stores


def test_open_numbers():
    def convert(value, kind, **more):
        block = row_block("TCVT", FP32, [value], attributes={"type": kind, **more})
        block.sources[0].capacity = 512
        block.results = [[1, 512 * {E4M3: 1, S8: 1, FP16: 2}[kind] // 4]]
        outcome = run("default", block)
        return outcome.fault, outcome.open, outcome.open_flags

    equal(convert(NAN, FP16), (None, 0, 0))
    equal(convert(NAN, FP16, saturate=1), (None, NUMERIC, 0))
    equal(convert(0x44000000, E4M3), (None, 0, 0))
    equal(convert(0x44000000, E4M3, rounding=2), (None, NUMERIC, 0))
    equal(convert(INFINITY, E4M3), (None, 0, INVALID | OVERFLOW | INEXACT))
    equal(convert(0x44000000, S8, saturate=1), (None, 0, INVALID | OVERFLOW | INEXACT))
    equal(run("default", row_block("TROWMAX", FP32, [NAN, NAN])).open, NUMERIC)
    equal(run("default", row_block("TROWMAX", FP32, [NAN, ONE])).open, 0)


def test_stores_to_one_address_are_open():
    for offsets, why in ([2, 0, 1], 0), ([2, 0, 2], ORDER):
        sources = [Tile(U8, [[1, 2, 3]], 4), Tile(U32, [offsets], 4)]
        outcome = run("default", Block("MSCATTER", U8, [3, 1, 4], sources, scalars=[0x100]))
        equal((outcome.fault, outcome.open, outcome.open_stores), (None, why, bool(why)))
    for stride, why in (2, 0), (-2, 0), (1, ORDER):
        block = Block("TSTORE", U8, sources=[Tile(U8, [[1, 2]] * 2, 2)], scalars=[0x100, stride])
        equal(run("default", block).open, why)


def test_words_that_were_never_written_are_open():
    for data, why in ([1, 2], 0), ([1, None], PADDING):
        block = Block("TSTORE", U8, shared=[(Tile(U8, [data], 2), 0)], scalars=[0x100, 0])
        equal(run("default", block).open, why)
    sources = [Tile(U32, [[0, 0]], 2), Tile(NONE, [[1, 0]], 2)]
    gather = Block("MGATHER_MASK", U8, [2], sources, [[1, 128]], [0x100])
    equal(run("default", gather).open, PADDING)
    equal(run("default", replace(gather, attributes={"pad": 0})).open, 0)


def test_a_step_that_another_reading_changes_names_its_erratum():
    cases = with_reads(RECORDS, random_blocks(seed=2, rounds=3))
    names = [name for name in BITS if re.search(
        rf'(TILES|NUMBERS), (?:(?!^ERRATUM).)*"{name}", (?!DEFAULT)', REGISTER, re.M | re.S)]
    changed = 0

    def outcomes(readings):
        """For each block, what was read of it and the errata of its steps."""
        programs = [[("readings", readings, 0, 0), *block.setup(), *block.steps(),
                     ("get", "trap.class", 0, 0), *reads] for block, reads in cases]
        for program, replies in zip(programs, exchange(RECORDS, programs)):
            steps = [reply for request, reply in zip(program, replies) if request[0] == "step"]
            yield ([reply[:2] for request, reply in zip(program, replies) if request[0] != "step"],
                   [reply[1] for reply in steps])

    usual = [*outcomes("default")]
    for name in names:
        for (block, _), (seen, errata), (other, _) in zip(cases, usual, outcomes(name)):
            settable = all(status == "ok" for status, _ in other)
            if settable and seen != other:
                changed += 1
                implied = BITS["full-hand-traps"] * (name == "absolute-tile-sources")
                assert any(each & (BITS[name] | implied) for each in errata), (name, block)
    assert changed > 50, changed


main(globals())
