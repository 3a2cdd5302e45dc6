#!/usr/bin/python3
"""What the ISA leaves open fails no core, and what lies next to it still does."""

from harness import contains, main
from programs import A0, A1, A2, A3, DATA, T, build, changed, check, loads, stores, traps, writes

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
    for upper, status in (0xc4000, 0), (0xc4800, 1):  # exp(-512) may be a step off, exp(-1024) not
        check(build((f"lui {upper}, ->a0", writes(A0, (upper << 12) - 2**32 + 2**64)),
                    ("fexp.fs a0, ->a1", writes(A1, 1))), status=status)
    check(floating("fsqrt.fs a0, ->a1", ONE + 1), status=1)
    for result, status in ((0, 0), (1 << 31, 0), (1, 1)):
        check(floating("fnmsub.fs a0, a0, a0, ->a1", result), status=status)
    contains(check(floating("fcvt.1.4 a0, ->a1", 1)), "open values taken from the trace: 1\n")
    check(floating("fcvt.1.4 a0, ->a1", 1 << 16), status=1)
    check(floating("fcvt.1.0 a0, ->a1", 1), status=1)


def test_a_reservation_may_be_lost_but_not_invented():
    def program(between, stored):
        return build(("lui 2, ->a0", writes(A0, DATA)), ("c.movi 9, ->a1", writes(A1, 9)),
                     *between, ("addi zero, 0, ->a3", writes(A3, 0)),
                     ("sc.d a1, [a0], ->a2",
                      writes(A2, 0) | stores(DATA, 8, 9) if stored else writes(A2, 1)),
                     ("ldi [a0, 0], ->a3", loads(DATA, 8, 9 * stored) | writes(A3, 9 * stored)))
    reserve = [("lr.d [a0], ->a2", loads(DATA, 8, 0) | writes(A2, 0))]
    assert "open values" not in check(program(reserve, True))
    contains(check(program(reserve, False)), "open values taken from the trace: 1\n")
    check(program([], True), status=1)


def test_traps_of_the_platform():
    records = build(("ldi [zero, 0], ->a0", loads(0, 8, 0) | writes(A0, 0)))
    for number, status in ((35, 3), (44, 3), (34, 1), (4, 1)):
        check(changed(records, 0, **traps(number, 0)), status=status)


main(globals())
