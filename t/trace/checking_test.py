#!/usr/bin/python3
"""What `pto-avs trace` finds, and what it says that it left unchecked."""

from harness import contains, equal, main
from programs import (A0, A1, A2, A3, BASE, DATA, FINISH, FINISHER, as_text, build, changed, check,
                      loads, sample, stores, traps, without, writes)

SUM, STORE, LOAD, START, STOP, TRAP = 2, 5, 6, 7, 8, 14


def test_a_correct_trace_passes_with_every_field_checked():
    equal(check(sample()),
          "checked: pc len insn trap_valid trap_cause traparg0 mem_valid mem_is_store mem_addr "
          "mem_size mem_wdata mem_rdata wb_valid wb_rd wb_data next_pc\n"
          "pass: 19 instructions agree in the fields checked, up to the store of 0x5555 to the "
          "finisher\n")


def test_the_first_difference_is_shown_after_its_context():
    records = changed(changed(sample(), SUM, wb_data=0), LOAD, wb_data=0)
    lines = check(records, "--context", 1, status=1).splitlines()
    equal([" ".join(line.split()) for line in lines[1:4]],
          ["2 0x00001004 c.movi 7, ->a1 a1 = 0x7",
           "> 3 0x00001006 add a0, a1, ->a2 a2 = 0xc",
           "wb_data: the model has 0xc, the trace has 0"])
    equal(lines[-1], "fail: line 3 differs, after 2 instructions that agree")


def test_each_field_is_compared():
    records = sample()
    places = {SUM: "pc len insn trap_valid mem_valid wb_valid wb_rd wb_data next_pc",
              STORE: "mem_valid mem_is_store mem_addr mem_size mem_wdata",
              LOAD: "mem_is_store mem_rdata wb_data", STOP: "next_pc",
              TRAP: "trap_valid trap_cause traparg0 next_pc", len(records) - 1: "mem_wdata"}
    for index, fields in places.items():
        for field in fields.split():
            wrong = changed(records, index, **{field: records[index][field] ^ 1})
            output = check(wrong, status=1)
            contains(output, f"\n{field}: the model has")
            contains(output, f"fail: line {index + 1} differs")


def test_writes_that_should_not_be_there():
    records = sample()
    for index in (STORE, START, TRAP):
        contains(check(changed(records, index, **writes(A0, 1)), status=1), "wb_valid:")
    contains(check(changed(records, SUM, wb_rd=0), status=1), "wb_rd:")


def test_a_word_of_no_form_must_trap_at_any_length():
    handler = BASE + 24
    records = build(("lui 1, ->a1", writes(A1, BASE)), ("addi a1, 24, ->a1", writes(A1, handler)),
                    ("C.BSTART.SYS FALL", {}), ("ssrset a1, 0xf01", {}), ("C.BSTOP", {}),
                    ("0xffffffffffffffff", traps(4, BASE + 16)))
    check(records)
    check(changed(records, 5, len=2, insn=0xffff))
    contains(check(changed(records, 5, trap_valid=0), status=1), "trap_valid:")


def test_a_missing_or_repeated_record_fails():
    records = sample()
    for index in range(len(records) - 1):
        check(records[:index] + records[index + 1:], status=1)
        check(records[:index + 1] + records[index:], status=1)


def test_loose_markers():
    records = sample()
    sparse = records[:START] + records[STOP + 1:]
    contains(check(sparse, "--loose-markers"), "markers with no record: 2\n")
    check(records[:START + 1] + records[START:], "--loose-markers")
    check(records[:SUM] + records[SUM + 1:], "--loose-markers", status=1)
    check(records[:SUM + 1] + records[SUM:], "--loose-markers", status=1)
    records = build(("C.BSTART DIRECT, 0", {}), ("C.BSTOP", {}))
    contains(check(records[2:], "--loose-markers", status=3), "loops through markers")


def test_lacking_fields_are_unchecked():
    records = sample()
    for field in records[0]:
        contains(check(without(records, field)), f"unchecked, not in the trace: {field}\n")
    check(without(changed(records, SUM, wb_data=0), "wb_valid", "pc"), status=1)
    holed = changed(records, SUM, wb_data=None)
    contains(check(holed), "instructions that do not give wb_data: 1\n")
    contains(check(holed, "--require", "wb_data", status=3), "wb_data is required")
    check(without(records, "traparg0"), "--require", "traparg0", status=3)
    check(records, "--require", "wb_data")
    contains(check(changed(records, TRAP, traparg0=0), "--ignore", "traparg0"),
             "unchecked, by --ignore: traparg0\n")


def test_where_a_program_starts_and_ends():
    records = build(("addi sp, 1, ->a0", writes(A0, 0x8001)))
    check(records, status=1)
    stack = ["--set", "sp=0x8000"]
    check(records, *stack)
    check(records + records, *stack, "--stop-pc", BASE + 4)
    contains(check(records[:1], *stack, "--stop-pc", BASE + 4), "up to 0x1004")
    check(records, *stack, "--finisher", DATA, status=3)


def test_a_record_may_give_any_of_several_effects():
    def program(atomic, pair):
        return build(("lui 2, ->a0", writes(A0, DATA)), ("c.movi 9, ->a1", writes(A1, 9)),
                     ("ld.add [a0], a1, ->a2", writes(A2, 0) | atomic),
                     ("hl.ldip [a0, 0], ->a2, a3", pair))
    first, second = loads(DATA, 8, 9) | writes(A2, 9), loads(DATA + 8, 8, 0) | writes(A3, 0)
    contains(check(program(loads(DATA, 8, 0), first)), "accesses with no record: 3\n")
    check(program(stores(DATA, 8, 9), second))
    check(program(stores(DATA, 8, 0), first), status=1)
    check(program(loads(DATA, 8, 0), first | writes(A3, 9)), status=1)
    check(program(loads(DATA, 8, 0), loads(DATA, 8, 9)), status=1)


def test_effects_that_a_core_may_or_may_not_report():
    for shown in (0, 1):
        check(build(("lui 2, ->a0", writes(A0, DATA)), ("c.movi 9, ->a1", writes(A1, 9)),
                    ("addi a0, 1, ->zero", writes(0, DATA + 1) | {"wb_valid": shown}),
                    ("hl.div a1, a1, ->zero, a2", writes(A2, 0) if shown else {}),
                    ("prfi.u [a0, 0]", loads(DATA, 8, 0) | {"mem_valid": shown}),
                    ("sc.d a1, [a0], ->a2",
                     writes(A2, 1) | stores(DATA, 8, 9) | {"mem_valid": shown}),
                    ("casd [a0], a1, a1, ->a2",
                     writes(A2, 0) | (stores(DATA, 8, 9) if shown else loads(DATA, 8, 0))),
                    ("MSET [a0, a1, a1]", stores(DATA, 1, 9) | {"mem_valid": shown})))


def test_a_decoder_need_not_report_an_implicit_destination():
    records = build(("c.add zero, zero, ->t", {}))
    bare = [record | {"dst0_valid": record["wb_valid"]} for record in records]
    check(bare, status=1)
    contains(check(without(bare, "wb_valid")), "do not give wb_valid: 1\n")


def test_a_long_trace_keeps_the_latest_context():
    records = build(("addi a0, 1, ->a0", writes(A0, 1)), ("j -4", {}))[:-len(FINISH)]
    records[1]["next_pc"] = BASE
    trace = [record for n in range(1, 1501) for record in changed(records, 0, wb_data=n)]
    lines = check(changed(trace, 2998, wb_data=0), "--context", 1000, status=1).splitlines()
    equal([int(line[1:].split()[0]) for line in lines[1:1002]], list(range(1999, 3000)))


def test_a_trace_with_no_value_gets_no_verdict():
    records = sample()
    values = ("wb_data", "mem_wdata", "mem_rdata")
    renamed = [without([r], *values)[0] | {"rd_wdata": 0xdead} for r in records]
    output = check(renamed, status=3)
    contains(output, "no verdict: no value was compared")
    contains(output, "--dialect FILE can name: rd_wdata\n")
    check(records, *(word for name in values for word in ("--ignore", name)), status=3)
    check(without(build(), "wb_data"), status=3)  # the finisher's value is known beforehand
    clock = build(("C.BSTART.SYS FALL", {}), ("ssrget 0x10, ->a0", writes(A0, 77)))
    check(clock[:2] + without(clock[2:], *values), status=3)
    for kept in values:
        check(without(sample(), *(name for name in values if name != kept)))


def test_after_its_end_a_core_may_drain_spin_or_idle():
    records = build(after=[("addi zero, 3, ->a0", writes(A0, 3)), ("j 0", {})])
    program, drain, spin = records[:-2], records[-2], records[-1] | {"next_pc": records[-1]["pc"]}
    contains(check([*program, drain, *[spin] * 500]), "records after the program's end: 501\n")
    check(program + [program[-1]] * 100)
    check([*program, spin | {"pc": 0, "insn": 0}])
    check(as_text([*program, drain, spin])[:-7])
    check(as_text(program) + "crash\n", status=2)
    for other in (program, [drain | {"wb_data": 4}], [program[-1] | {"mem_wdata": 0x3333}],
                  [spin | {"pc": 4 * n} for n in range(100)],
                  [drain, *[spin] * 500, spin | stores(DATA, 8, 1)]):
        contains(check(program + other, status=3), "goes on with other work")


def test_other_work_is_seen_without_a_pc():
    records = without(build(), "pc")
    for field in "next_pc", "insn":
        check(records + [{field: 4}] * 100)
        contains(check(records + [{field: 4 * n} for n in range(100)], status=3), "other work")


def test_a_program_that_goes_on_after_the_finisher_gets_no_verdict():
    work = [("addi a0, 1, ->a0", writes(A0, n)) for n in range(1, 71)]
    records = build(after=work)
    check(records[:-10])
    contains(check(records, status=3), "other work at line 69")
    failure = [("lui 3, ->x1", writes(21, 0x3000)), ("addi x1, 0x333, ->x1", writes(21, 0x3333)),
               ("swi x1, [x0, 0]", stores(FINISHER, 4, 0x3333))]
    check(build(after=failure), status=3)


def test_records_out_of_order_are_the_testbenchs_fault():
    records = [record | {"seq": 7 + n} for n, record in enumerate(sample())]
    check(records)
    swapped = [*records[:2], records[3], records[2], *records[4:]]
    contains(check(swapped, status=2), "out of order, or some are lost: number 10, at line 3, "
             "follows number 8")
    check(without(swapped, "seq"), status=1)
    check(changed(records, SUM, wb_data=0), status=1)
    check([record | {"seq": record["seq"] % 4} for record in records])


main(globals())
