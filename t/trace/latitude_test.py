#!/usr/bin/python3
"""What the ISA leaves open or disputes fails no core, and what lies next to it still does."""

from harness import contains, main
from programs import (A0, A1, A2, A3, BASE, DATA, NEVER_RUN, RA, T, build, changed, check, loads,
                      stores, traps, without, writes)

SYSTEM, STOP = ("C.BSTART.SYS FALL", {}), ("C.BSTOP", {})
ONE, E = 0x3f800000, 0x402df854  # in FP32


def read_and_use(address, destination="a0", source="a0", number=A0):
    return build(SYSTEM, (f"ssrget {address}, ->{destination}", writes(number, 1000)),
                 (f"addi {source}, 1, ->a1", writes(A1, 1001)), STOP)


def test_open_registers_are_taken_from_the_trace():
    for address in (0x10, 0x21, 0x27, 0x51, 0xc00, 0xf20, 0xf40, 0xf80):
        contains(check(read_and_use(address)), "open values taken from the trace: 1\n")
    records = read_and_use(0xc00, "t", "t#1", T)
    check(records)
    check(changed(records, 2, wb_data=1002), status=1)
    contains(check(changed(records, 1, wb_data=None), status=3), "did not give an earlier result")


def test_other_registers_are_not():
    for address in (0, 0x20, 0xf01, 0xf02):
        check(read_and_use(address), status=1)


def floating(text, result):
    return build(("lui 0x3f800, ->a0", writes(A0, ONE)), (text, writes(A1, result)),
                 ("addi a1, 0, ->a2", writes(A2, result)))


def test_floating_point_tolerance():
    for steps in (-2, -1, 0, 1, 2):
        check(floating("fexp.fs a0, ->a1", E + steps), status=int(abs(steps) > 1))
    check(floating("fexp.fs a0, ->a1", E | 1 << 40), status=1)
    check(floating("fsqrt.fs a0, ->a1", ONE + 1), status=1)
    for result, status in ((0, 0), (1 << 31, 0), (1, 1)):
        check(floating("fnmsub.fs a0, a0, a0, ->a1", result), status=status)
    contains(check(floating("fcvt.1.4 a0, ->a1", 1), status=3), "DstType")
    check(floating("fcvt.1.0 a0, ->a1", 1), status=1)


def test_a_branch_committed_by_a_start_may_go_either_way():
    def program(start, skipped):
        return build(("C.BSTART DIRECT, 8", {}), ("C.BSTART.STD FALL", start),
                     ("addi zero, 1, ->a0", skipped), ("C.BSTART.STD FALL", {}), STOP)
    assert "erratum 5" not in check(program({}, writes(A0, 1)))
    recorded = program({}, NEVER_RUN)
    for records in (recorded, without(recorded, "next_pc"), without(recorded, "pc"),
                    without(program(NEVER_RUN, NEVER_RUN), "next_pc")):
        contains(check(records), "(erratum 5): 1\n")
    check(recorded[4:], "--loose-markers")
    check(changed(recorded, 1, next_pc=BASE + 10), status=1)


def test_a_start_after_a_branch_not_taken_must_run_on():
    check(build(("C.BSTART COND, 8", {}), ("C.BSTART.STD FALL", {}),
                ("addi zero, 1, ->a0", NEVER_RUN), ("C.BSTART.STD FALL", {}), STOP), status=1)


def test_frame_commands():
    adjust, save = writes(A0, DATA - 16), stores(DATA - 8, 8, 0)
    records = build(("lui 2, ->a0", writes(A0, DATA)), ("FENTRY [ra ~ ra], sp!, 16", {}))
    in_parts = [records[0], records[1], records[1] | adjust, records[1] | save, *records[2:]]
    assert "unchecked" not in check(in_parts)
    contains(check(changed(in_parts, 2, wb_rd=1), status=3), "R1 or R2")
    contains(check(changed(changed(records, 1, **save), 2, wb_data=0), status=3), "R1 or R2")
    check(changed(in_parts, 4, wb_data=0), status=1)


def test_traps_of_the_platform():
    records = build(("ldi [zero, 0], ->a0", loads(0, 8, 0) | writes(A0, 0)))
    for number, status in ((35, 3), (44, 3), (34, 1), (4, 1)):
        check(changed(records, 0, **traps(number, 0)), status=status)


def test_disputed_instructions():
    records = build(("c.cmp.eqi t#1, 0, ->t", writes(T, 1)))
    contains(check(changed(records, 0, **traps(4, BASE)), status=3), "empty queue")
    check(changed(records, 0, wb_data=0), status=1)
    records = build(("BSTART.CALL 6, 6, ->ra", writes(RA, BASE + 6)), STOP)
    check(records)
    contains(check(changed(records, 0, len=2), status=3), "erratum 12")
    records = build(("BSTART.TLOAD U32", {}), ("B.IOR a0", {}),
                    ("B.DATR {NORM, U64, Zero, EQ, Default, 0, 0}", {}))
    contains(check(changed(records, 2, **traps(5, 0)), status=3), "erratum 3")
    check(changed(records, 1, **traps(5, 0)), status=1)


def test_a_handler_in_the_block_that_trapped():
    records = build(("lui 1, ->a1", writes(A1, BASE)),
                    ("addi a1, 0x12, ->a1", writes(A1, BASE + 0x12)),
                    SYSTEM, ("ssrset a1, 0xf01", {}), ("ldi.u [zero, 1], ->a0", traps(34, 1)),
                    SYSTEM, STOP)
    check(records)
    contains(check(changed(records, 5, **traps(5, 0)), status=3), "erratum 11")
    check(changed(records, 4, trap_cause=5), status=1)
    check(changed(records, 6, **traps(5, 0)), status=1)


def through_a_tile(operation, result):
    """Load 1.0, apply the operation, store the tile, and read its element back."""
    def block(start, *commands):
        shape = ["C.B.DIMI 1, ->LB0", "C.B.DIMI 1, ->LB1"]
        return [(text, {}) for text in (start, *shape, *commands, "BSTOP")]
    return build(("lui 2, ->a0", writes(A0, DATA)), ("lui 0x3f800, ->a1", writes(A1, ONE)),
                 ("swi a1, [a0, 0]", stores(DATA, 4, ONE)), ("c.movi 4, ->a2", writes(A2, 4)),
                 *block("BSTART.TLOAD FP32", "B.IOR a0, a2", "B.IOT mask=1000, last, ->t<1>"),
                 *block(*operation),
                 *block("BSTART.TSTORE FP32", "B.IOR a0, a2", "B.IOT u#1, mask=1000, last"),
                 ("lwi [a0, 0], ->a3", loads(DATA, 4, result) | writes(A3, result)))


def test_tile_results():
    add = ("BSTART.VEC TADD, FP32", "B.IOT t#1, t#1, mask=1000, last, ->u<1>")
    exp = ("BSTART.SFU TEXP, FP32", "B.IOT t#1, mask=1000, last, ->u<1>")
    check(through_a_tile(add, 0x40000000))
    check(through_a_tile(add, 0x40000001), status=1)
    contains(check(through_a_tile(exp, E + 1), status=3), "came from a tile")
    records = through_a_tile(exp, E)
    check(records)
    contains(check(changed(records, 9, **traps(5, 0)), status=3), "which tile blocks may commit")


main(globals())
