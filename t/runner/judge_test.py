#!/usr/bin/python3
"""What passes, and what must not."""

from pathlib import Path

from fixtures import FAILS, PASSES, only_case, statuses, step, unruly, vector
from harness import avs, cases_of, contains, equal, main, run_report

PIPE = ("--pipe", unruly())
ILLEGAL = "illegal-instruction"


def check(name, expected, answer, status):
    return only_case([{"expect": {name: expected}}], "--pipe", unruly("--answer", answer),
                     status=status)


def holds(stored, expected):
    """Whether a check accepts each stored value, on the reference model."""
    cases = {hex(value): [{"set": {"a0": hex(value)}}, {"expect": {"a0": expected}}]
             for value in stored}
    return [status == "pass" for status in statuses(run_report(vector(cases), status=None))]


def test_a_case_stops_at_its_first_mismatch():
    case = only_case([*FAILS, {"expect": {"a1": "5"}}], status=1)
    equal(case["finding"]["message"], "a0: expected 0x2, observed 0x1")


def test_each_case_starts_from_reset():
    avs("run", vector({"first": PASSES, "second": [{"expect": {"a0": "0"}}]}))


def test_a_trap_must_come_when_and_as_it_is_named():
    equal(statuses(run_report(*PIPE, vector({
        "right": [step("trap", fault=ILLEGAL)],
        "unwanted": [step("trap")],
        "missing": [step("ok", fault=ILLEGAL)],
        "another number": [step("trap", fault="assert")],
        "no trap is not trap 0": [step("ok", fault="execution-state")],
        "unknown is not trap 0": [step("trap_x", fault="execution-state")]}), status=1)),
        ["pass"] + ["fail"] * 5)


def test_a_trapping_step_must_leave_registers_and_set_memory_alone():
    memory = {"set": {"mem8@ram+0x10": "1"}}
    equal(statuses(run_report(*PIPE, vector({
        "register": [step("clobber_gpr", fault=ILLEGAL)],
        "memory": [memory, step("clobber_memory", fault=ILLEGAL)],
        "second trap": [step("trap", fault=ILLEGAL), step("clobber_gpr", fault=ILLEGAL)],
        "allowed": [memory, step("clobber_gpr", fault=ILLEGAL, effects=True)]}), status=1)),
        ["fail", "fail", "fail", "pass"])


def test_a_target_that_cannot_show_its_registers_earns_no_trapping_case():
    case = only_case([step("trap", fault=ILLEGAL)], "--pipe", unruly("--names", "tpc"), status=3)
    equal(case["status"], "unsupported")


def test_the_fault_class_is_a_probe():
    equal(only_case([step("trap", fault=ILLEGAL)], *PIPE, status=0)["unobserved"], 1)
    twice = [{"exec": "BSTART.TLOAD U32"}, {"exec": "0x00101023"}]
    only_case([*twice, {"exec": "0x00101023", "fault": "bundle-control"}], status=0)
    case = only_case([*twice, {"exec": "0x00101023", "fault": "tile-legality"}], status=1)
    equal(case["finding"]["subject"], "trap.class")


def test_expect_must_be_answered_and_a_probe_need_not_be():
    report = run_report(*PIPE, vector({
        "expect": [{"expect": {"acr": "0"}}],
        "set": [{"set": {"acr": "0"}}, step("ok")],
        "step": [step("unsupported")],
        "unanswered probe": [step("ok"), {"probe": {"acr": "0"}}],
        "wrong probe": [step("ok"), {"probe": {"a0": "1"}}]}), status=1)
    equal(statuses(report), ["unsupported"] * 3 + ["pass", "fail"])
    equal(report["unobserved"], 1)


def test_one_pass_among_unsupported_cases_is_no_pass():
    avs("run", *PIPE, vector({"a": PASSES, "b": [step("unsupported")]}), status=3)


def test_a_dispute_excuses_a_mismatch_and_nothing_else():
    equal(only_case(FAILS, disputed="why", status=3)["status"], "disputed")
    equal(only_case(FAILS, bound="why", status=3)["status"], "disputed")
    equal(only_case(PASSES, disputed="why", status=0)["status"], "pass")
    for name, status in ("unsupported", "unsupported"), ("error", "error"), ("crash", "error"):
        equal(only_case([step(name)], *PIPE, disputed="why", status=3)["status"], status)
    equal(only_case([*FAILS, step("crash")], *PIPE, disputed="why", status=3)["status"], "error")


def test_a_crash_is_not_the_trap_that_was_wanted():
    equal(only_case([step("crash", fault=ILLEGAL)], *PIPE, status=3)["status"], "error")


def test_a_trap_is_no_answer_to_a_get():
    equal(check("a0", "0", "trap 0", 3)["status"], "error")


def test_an_unknown_bit_fails_where_it_is_checked():
    check("a0", "0x10", "ok 1x", 1)
    check("a0", {"value": "0x10", "mask": "0xf0"}, "ok 1z", 0)
    check("a0", {"value": "0", "mask": "0xf00"}, "ok x", 1)
    check("mem8@0", "0x12", "ok xxxxxxxxxxxxxx12", 0)
    check("mem8@0", "0x12", "ok 112", 1)
    only_case([step("trap", fault=ILLEGAL)], "--pipe", unruly("--answer", "ok x"), status=1)


def test_masks_and_sets():
    equal(holds([0x1f, 0x10, 0x20], {"value": "0x10", "mask": "0xf0"}), [True, True, False])
    equal(holds([1, 2, 3], {"any": ["1", "3"]}), [True, False, True])


def test_ulp_bounds():
    def within(value, stored):
        cases = {hex(bits): [{"set": {"a0": hex(bits)}},
                             {"expect": {"a0": {"value": hex(value), "type": "FP16", "ulp": "1"}}}]
                 for bits in stored}
        return statuses(run_report(vector(cases, tolerance="ours"), status=1))
    equal(within(0x3c00, [0x3bff, 0x3c01, 0x3c02, 0xbc00, 0x13c00]), ["pass"] * 2 + ["fail"] * 3)
    equal(within(0x7bff, [0x7bfe, 0x7c00]), ["pass", "fail"])
    equal(within(0x7e00, [0x7e00, 0x7e01]), ["pass", "fail"])


def test_narrow_memory_is_little_endian():
    only_case([{"set": {"mem16@0x10": ["0x1122", "0x3344", None, "-1"], "mem8@0x14": "0x55"}},
               {"expect": {"mem64@0x10": "0xffff005533441122", "mem32@0x14": "0xffff0055"}}],
              status=0)
    case = only_case([{"expect": {"mem16@0x10": ["0", None, "0", "1"]}}], status=1)
    contains(case["finding"]["message"], "mem16@0x16: expected 0x1")


def test_no_expected_value_reaches_the_target():
    only_case([{"expect": {"a0": "0xfeedface"}}, {"probe": {"a1": "0xfeedface"}}],
              "--pipe", unruly("--record", "requests"), status=1)
    equal(Path("requests").read_text().splitlines(), [
        "1 hello pto-avs 0 1", "2 reset - 0 0", "3 get gpr 2 0", "4 get gpr 3 0", "5 quit - 0 0"])


def test_a_negative_element_has_the_width_of_its_tile():
    def case(kind, stored, expected):
        tile = {"type": kind, "capacity": 128, "valid_rows": 1, "valid_columns": 2}
        return [{"set": {"tile@1": {**tile, "data": [["1", stored]]}}},
                {"expect": {"tile@1": {"data": [["1", expected]]}}}]
    report = run_report(vector({
        "S8": case("S8", "0x80", "-128"), "S32": case("S32", "0xffffffff", "-1"),
        "S64": case("S64", "-2", "-2"), "narrower": case("S32", "0xff", "-1"),
        "too wide": case("S8", "0x7f", "-129")}), status=1)
    equal(statuses(report), ["pass"] * 3 + ["fail"] * 2)
    finding = cases_of(report)[3]["finding"]
    equal(finding["message"], "tile@1[0][1]: expected 0xffffffff, observed 0xff")
    equal(finding["grid"][0]["observed"], [None, "0xff"])


def test_an_empty_queue_entry_is_not_zero():
    zero = {"expect": {"t#1": "0"}}
    contains(only_case([zero], status=1)["finding"]["message"], "observed an empty entry")
    only_case([*PASSES, {"probe": {"u#4": "0"}}], status=1)
    only_case([{"exec": "add zero, zero, ->t"}, zero], status=0)
    cannot_tell = "--pipe", unruly("--names", "queue.t")
    equal(only_case([zero], *cannot_tell, status=3)["status"], "unsupported")
    only_case([{"set": {"t#1": "5"}}, {"expect": {"t#1": "5"}}], *cannot_tell, status=0)


def test_a_transcript_with_no_word_on_validity_still_opens():
    path = vector({"c": [{"set": {"t#1": "5"}}, {"expect": {"t#1": "5"}}]})
    avs("run", "--journal", "journal", path)
    text = Path("journal").read_text()
    contains(text, '"0 0 v1 5"')
    for replies, status in ("0 0 5", 0), ("0 0 4", 1), ("0 0 v0 5", 1):
        Path("journal").write_text(text.replace("0 0 v1 5", replies))
        avs("run", "--journal", "journal", path, status=status)


main(globals())
