#!/usr/bin/python3
"""A core may take any allowed reading, if it keeps to it, and no reading that is ruled out."""

from pathlib import Path

from harness import contains, main
from programs import (A0, A1, BASE, DATA, NEVER_RUN, RA, T, build, changed, check, stores, traps,
                      without, writes)

SYSTEM, START, STOP = ("C.BSTART.SYS FALL", {}), ("C.BSTART.STD FALL", {}), ("C.BSTOP", {})
SP = 1


def short_setret(offset):
    return f"{0x5016 | offset // 2 << 6:#06x}"


def branch_at_a_start(start, skipped):
    return build(("C.BSTART DIRECT, 8", {}), ("C.BSTART.STD FALL", start),
                 ("addi zero, 1, ->a0", skipped), START, STOP)


def test_a_start_commits_a_branch_with_or_without_a_record():
    recorded = branch_at_a_start({}, NEVER_RUN)
    for records in (recorded, without(recorded, "next_pc"), without(recorded, "pc"),
                    without(branch_at_a_start(NEVER_RUN, NEVER_RUN), "next_pc")):
        check(records)
    check(recorded[4:], "--loose-markers")
    check(changed(recorded, 1, next_pc=BASE + 10), status=1)
    check(build(("C.BSTART COND, 8", {}), START, ("addi zero, 1, ->a0", NEVER_RUN), START, STOP),
          status=1)


def test_a_lost_branch_fails_and_names_the_ruling():
    records = branch_at_a_start({}, writes(A0, 1))
    for trace in (records, without(records, "next_pc")):
        contains(check(trace, status=1), "the core takes the reading start-drops-branch, which is "
                 "not allowed (erratum 5: Ruled a bug in the ASL by pto-spec c38182a4)")
    check(records, "--readings", "asl")
    check(branch_at_a_start({}, NEVER_RUN), "--readings", "asl", status=1)


def test_a_frame_command_in_parts_and_on_the_wrong_register():
    def in_parts(pointer):
        records = build(("lui 2, ->sp", writes(SP, DATA)), ("lui 2, ->a0", writes(A0, DATA)),
                        ("FENTRY [ra ~ ra], sp!, 16", {}))
        parts = [records[2] | part for part in ({}, writes(pointer, DATA - 16),
                                                stores(DATA - 8, 8, 0))]
        return records[:2] + parts + records[3:]
    assert "unchecked" not in check(in_parts(SP))
    contains(check(in_parts(A0), status=1), "frames-use-r2, which is not allowed (erratum 13")
    contains(check(changed(in_parts(SP), 4, mem_wdata=1), status=1), "fail: line 5 differs")
    assert "reading" not in check(changed(in_parts(SP), 3, wb_valid=0), status=1)
    check(in_parts(SP)[:3], status=3)
    check(in_parts(SP)[:5], "--stop-pc", BASE + 12)


def returns(*by_ra):
    """Each return goes where SETRET said, or 4 bytes on, where a plain write then pointed ra."""
    lines = []
    for number, reads_ra in enumerate(by_ra):
        target = BASE + 14 * number + 10
        lines += [(short_setret(10), writes(RA, target)),
                  ("addi ra, 4, ->ra", writes(RA, target + 4)), ("C.BSTART.STD RET", {}), STOP,
                  ("addi zero, 1, ->a0", NEVER_RUN if reads_ra else writes(A0, 1))]
    return build(*lines)


def test_either_side_of_an_open_erratum_passes_and_is_named():
    contains(check(returns(False, False)), "readings seen: return-reads-copy\n")
    contains(check(returns(True, True)), "readings seen: return-reads-ra\n")
    assert "readings seen" not in check(build())


def test_a_core_must_keep_to_its_side():
    for first in (False, True):
        contains(check(returns(first, not first), status=1), "fail: line")
    records = build(("C.BSTART DIRECT, 8", {}), START, ("addi zero, 1, ->a0", NEVER_RUN),
                    ("C.BSTART DIRECT, 8", {}), START, ("addi zero, 1, ->a0", writes(A0, 1)))
    contains(check(records, status=1), "start-drops-branch, which is not allowed")


def test_a_side_may_be_demanded_by_the_flag_or_the_profile():
    Path("p.yaml").write_text('format: 1\nname: p\nrevision: "1"\nisa: 0.58.3\n'
                              "features: [commands]\nreadings: [return-reads-ra]\n")
    for flags in (["--readings", "return-reads-ra"], ["--profile", "p.yaml"]):
        check(returns(True), *flags)
        check(returns(False), *flags, status=1)
    check(returns(False), "--profile", "p.yaml", "--readings", "return-reads-copy")
    contains(check(returns(True), "--readings", "return-reads", status=2), "return-reads-ra")


def with_handler(*lines):
    """The handler is the instruction after the first line, which has 4 bytes or 2."""
    handler = BASE + 16 + (2 if lines[0][0].startswith("c.") else 4)
    return [("lui 1, ->a1", writes(A1, BASE)),
            (f"addi a1, {handler - BASE}, ->a1", writes(A1, handler)),
            SYSTEM, ("ssrset a1, 0xf01", {}), STOP, *lines]


def test_a_reading_that_traps_and_a_second_one_beside_it():
    compare = "c.cmp.eqi t#1, 0, ->t"
    contains(check(build(*with_handler((compare, writes(T, 1))))), "empty-compare-reads-zero")
    records = build(*with_handler((compare, traps(4, BASE + 16))))
    contains(check(records), "readings seen: empty-compare-traps\n")
    check(changed(records, 5, trap_cause=5), status=1)
    contains(check(records, "--readings", "default", status=1),
             "empty-compare-traps, but another side of erratum 15 was demanded")
    halves = build(*with_handler((compare, traps(4, BASE + 16))),
                   ("C.BSTART DIRECT, 6", {}), (short_setret(4), writes(RA, BASE + 24)), STOP)
    contains(check(halves), "readings seen: call-fetched-in-halves,empty-compare-traps\n")


def test_a_side_that_never_shows_is_not_named():
    records = build(*with_handler(("addi zero, 0, ->a0", writes(A0, 0))), START, STOP)
    assert "readings seen" not in check(records)


main(globals())
