#!/usr/bin/python3
"""Tiles are compared as they are made, and what follows from an open value fails no core."""

import json
from pathlib import Path

from harness import avs, contains, equal, main
from programs import A0, A1, A2, A3, BASE, DATA, build, changed, check, loads, stores, traps, writes

ONE, TWO, E = 0x3f800000, 0x40000000, 0x402df854  # in FP32
ADD = ("BSTART.VEC TADD, FP32", "B.IOT t#1, t#1, mask=1000, last, ->t<1>")
EXP = ("BSTART.SFU TEXP, FP32", "B.IOT t#1, mask=1000, last, ->t<1>")


def block(start, *commands):
    return [(text, {}) for text in (start, "C.B.DIMI 2, ->LB0", "C.B.DIMI 2, ->LB1", *commands,
                                    "BSTOP")]


def through_tiles(operations, result, *tiles):
    """Load 2 x 2 elements, of which the third is 1.0 and the rest 0, apply the operations, store
    the tile and read that element back. Each of `tiles` is handed over after its operation."""
    records = build(("lui 2, ->a0", writes(A0, DATA)), ("lui 0x3f800, ->a1", writes(A1, ONE)),
                    ("addi a0, 8, ->a3", writes(A3, DATA + 8)),
                    ("swi a1, [a3, 0]", stores(DATA + 8, 4, ONE)),
                    ("c.movi 8, ->a2", writes(A2, 8)),
                    *block("BSTART.TLOAD FP32", "B.IOR a0, a2", "B.IOT mask=1000, last, ->t<1>"),
                    *(line for operation in operations for line in block(*operation)),
                    *block("BSTART.TSTORE FP32", "B.IOR a0, a2", "B.IOT t#1, mask=1000, last"),
                    ("lwi [a3, 0], ->a3", loads(DATA + 8, 4, result) | writes(A3, result)))
    for number, elements in reversed([*enumerate(tiles)]):
        if elements:
            records.insert(16 + 5 * number, {"event": "tile", "elements": elements})
    return records


def test_a_mismatch_names_the_element():
    output = check(through_tiles([ADD], TWO, [0, 0, TWO, 0]))
    contains(output, "checked, tile elements: 4\n")
    contains(output, "unchecked, tiles not given whole: 1\n")
    output = check(through_tiles([ADD], TWO, [0, 0, TWO + 1, 0]), status=1)
    contains(output, "row 1, column 0 (FP32): the model has 0x40000000, the trace has 0x40000001")
    contains(output, "fail: line 17 differs")


def test_a_tile_may_come_in_pieces_but_not_out_of_nowhere():
    records = through_tiles([ADD], TWO, [0, 0])
    pieces = [*records[:17], {"event": "tile", "first": 2, "elements": [hex(TWO), 0]},
              *records[17:]]
    contains(check(pieces), "tiles not given whole: 1\n")
    contains(check(records), "tiles not given whole: 2\n")
    contains(check(changed(pieces, 17, first=3), status=1), "only 4 valid elements")
    contains(check(changed(pieces, 17, result=1), status=1), "latest tile block made 1")
    for elements in ([], [1.5], 3, [[1]], [None]):
        contains(check(changed(pieces, 17, elements=elements), status=2), "elements is not a list")


def test_a_predicate_has_a_bit_to_an_element():
    records = build(*block("BSTART.TLOAD U8", "B.IOR zero, zero", "B.IOT mask=1000, last, ->t<1>"),
                    *block("BSTART.VEC TCMP, U8", "B.IOT t#1, t#1, mask=1000, last, ->u<1>"))
    records.insert(11, {"event": "tile", "elements": [1, 1, 1, 1]})
    check(records)
    contains(check(changed(records, 11, elements=[1, 0]), status=1), "column 1 (predicate)")


def test_the_model_goes_on_with_an_element_that_is_within_its_tolerance():
    for steps in (-1, 0, 1):
        given = [ONE, ONE, E + steps, ONE]
        doubled = [TWO, TWO, E + steps + (1 << 23), TWO]
        check(through_tiles([EXP, ADD], doubled[2], given, doubled))
        check(through_tiles([EXP, ADD], doubled[2] + 1, given, None), status=1)
        check(through_tiles([EXP], E + steps + 1, given), status=1)
    check(through_tiles([EXP], E + 2, [ONE, ONE, E + 2, ONE]), status=1)


def test_an_exact_result_has_no_tolerance_beside_one_that_has():
    contains(check(through_tiles([EXP], E, [ONE, ONE + 1, E, ONE]), status=1), "row 0, column 1")
    log = ("BSTART.SFU TLOG, FP32", EXP[1])  # of 1, 1, e and 1
    exps, almost_one = [ONE, ONE, E, ONE], ONE - 1
    for steps in 0, 1:
        check(through_tiles([EXP, log], almost_one + steps, exps, [0, 0, almost_one + steps, 0]))
    check(through_tiles([EXP, log], almost_one, exps, [0, 0, almost_one, 1]), status=1)


def test_an_open_tile_that_is_not_handed_over_withholds_the_verdict():
    check(through_tiles([ADD], TWO + 1), status=1)
    check(through_tiles([EXP], E))
    contains(check(through_tiles([EXP], E + 1), status=3), "came from a tile")
    late = [TWO, TWO, E + 1 + (1 << 23), TWO]
    contains(check(through_tiles([EXP, ADD], late[2], None, late), status=3), "not handed over")


def test_sim_writes_tiles_on_request_and_a_checkpoint_holds_them():
    through_tiles([ADD], TWO)
    avs("sim", "--trace", "whole", "--trace-tiles", "program.elf")
    lines = [json.loads(line) for line in Path("whole").read_text().splitlines()]
    equal([line["elements"] for line in lines if "event" in line], [[0, 0, ONE, 0], [0, 0, TWO, 0]])
    assert "tiles not given" not in check(lines)
    avs("sim", "--steps", 13, "--save", "saved", "program.elf", status=3)
    contains(check(lines[14:], "--restore", "saved"), "checked, tile elements: 4\n")


def test_a_core_keeps_to_a_side_of_an_erratum_for_each_operation_by_itself():
    def program(*blocks):
        """A block with an all-zero B.IOR either commits, or traps to the instruction after it."""
        at = 20
        lines = block("BSTART.TLOAD FP32", "B.IOR zero, zero", "B.IOT mask=1000, last, ->t<1>")
        for operation, commits in blocks:
            at += 16 + 20
            lines += [("lui 1, ->a1", writes(A1, BASE)),
                      (f"addi a1, {at}, ->a1", writes(A1, BASE + at)),
                      ("C.BSTART.SYS FALL", {}), ("ssrset a1, 0xf01", {}), ("C.BSTOP", {}),
                      *block(f"BSTART.TEPL {operation}, FP32", "B.IOR zero, zero",
                             "B.IOT t#1, mask=1000, last, ->u<1>")[:-1],
                      ("BSTOP", {} if commits else traps(5, BASE + at - 4))]
        return build(*lines)
    contains(check(program(("TROWSUM", True), ("TROWSUM", True))), "zero-ior-accepted")
    output = check(program(*[("TROWSUM", True), ("TROWMAX", False)] * 2))
    assert "zero-ior" not in output
    contains(check(program(("TROWSUM", True), ("TROWMAX", False), ("TROWSUM", False)), status=1),
             "zero-ior-refused, but took another side of erratum 10 before")


main(globals())
