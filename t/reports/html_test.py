#!/usr/bin/python3
"""The HTML report, in Chromium."""

import json
from pathlib import Path

from browser import Browser
from harness import ROOT, avs, contains, equal, main, run_report
from samples import FAILS, MARKUP, PASSES, run_every_kind, run_with_odd_text, unruly, vector

HTML = "--html", "r.html"
OWN = "not for the whole bundled suite"


def show(*arguments, status):
    avs("run", *HTML, *arguments, status=status)
    page.open("r.html")


def listed():
    return page.texts("summary bdi")


def causes():
    return list(zip(page.texts("#causes h3 a"), page.texts("#causes .chip")))


def miscounts(instruction, expected):
    """A case that leaves 3 in a2."""
    return [{"set": {"a0": "3"}}, {"exec": f"{instruction} a0, zero, ->a2"},
            {"expect": {"a2": expected}}]


def test_the_verdict_comes_first_and_each_result_has_its_own_sign():
    run_every_kind(*HTML)
    page.open("r.html")
    equal(page.texts("body > :first-child h1"), [f"fail {OWN}, with waivers, with known failures"])
    names = ["fail", "stale", "error", "unsupported", "not-run", "known", "waived", "disputed",
             "pass"]
    equal(listed(), names)
    chips = page.texts("summary .chip")
    equal([chip[1:] for chip in chips], names)
    equal(len({chip[0] for chip in chips}), len(names))
    equal(page.texts("#gone li"), ["T-v: gone"])
    equal([event["request"]["url"] for event in page.seen("Network.requestWillBeSent")],
          [Path("r.html").resolve().as_uri()])


def test_the_verdict_needs_no_script():
    page.call("Emulation.setScriptExecutionDisabled", value=True)
    try:
        show("--pipe", unruly("--names", "tpc"), vector({"c": PASSES}), status=3)
    finally:
        page.call("Emulation.setScriptExecutionDisabled", value=False)
    equal(page.texts("#verdict, #summary, main"), ["incomplete", "0 pass, 1 unsupported"])
    equal(page.texts("#qualifiers"), [OWN])
    contains(page.texts("#no-script")[0], "need JavaScript")


def test_a_shard_does_not_pass_for_the_whole():
    show("--shard", "1/2", vector({"a": PASSES, "b": PASSES}), status=0)
    equal(page.texts("h1"), [f"pass {OWN}, for shard 1 of 2 only"])


def show_three_instructions():
    show(vector({"sum": miscounts("add", "3"), "carry": miscounts("add", "4")}, "add.json",
                mnemonic="add", kind="boundary"),
         vector({"probed": miscounts("sub", "3") + [{"probe": {"acr": "0"}}]}, "sub.json",
                mnemonic="SUB"),
         vector({"tile sum": PASSES}, "tadd.json", mnemonic=["TADD", "constructor"]), status=1)


def test_the_map_the_filters_and_the_search():
    show_three_instructions()
    equal(page.texts("#families .chip:not(.untested)"), ["✗ADD", "✓SUB"])
    assert {"○XOR", "○BSTOP", "○TADD"} < set(page.texts("#families .untested"))
    page.click("#families .fail")
    equal(listed(), ["carry", "sum"])
    for field, value, expected in [
            ("search", "SUM", ["sum", "tile sum"]), ("search", "tadd sum", ["tile sum"]),
            ("search", "observed 0x3", ["carry"]), ("search", "nothing", []),
            ("search", "->a2", ["carry"]), ("search", "--case", ["carry"]),
            ("search", "sub.json", ["probed"]), ("outcome", "fail", ["carry"]),
            ("family", "vec", ["tile sum"]), ("kind", "boundary", ["carry", "sum"])]:
        page.click("#clear")
        page.enter(field, value)
        equal(listed(), expected)


def test_the_address_holds_the_view_and_back_undoes_it():
    show_three_instructions()
    for typed in "c", "ca", "carry":
        page.enter("search", typed)
    page.click("summary", "carry")
    equal(page.texts("[open] .steps span")[-1], "expect a2 = 0x4")
    address, view = page.evaluate("location.hash"), page.texts("#list")
    page.go_back()
    equal((listed(), page.texts("[open]")), (["carry"], []))
    page.go_back()
    equal(len(listed()), 4)
    page.open("r.html", address)
    equal(page.texts("#list"), view)
    equal(page.evaluate("document.forms[0].search.value"), "carry")
    page.open("r.html", "#cause=9&page=x&id=%3Ci%3E&mnemonic=%")
    equal(page.texts("#shown"), ["No case matches"])


def test_the_keyboard_reaches_a_case_through_the_map():
    def focused():
        return page.evaluate("document.activeElement.textContent")
    show_three_instructions()
    for _ in range(10):
        if focused() != "✗ADD":
            page.press("Tab", 9)
    page.press("ArrowRight", 39)
    equal(focused(), "✓SUB")
    equal(page.evaluate("getComputedStyle(document.activeElement).outlineStyle"), "solid")
    page.press("Enter", 13)
    for _ in range(10):
        if "probed" not in focused():
            page.press("Tab", 9)
    page.press("Enter", 13)
    equal(page.texts("[open] bdi"), ["probed"])


def test_a_command_can_be_copied():
    show(vector({"c": FAILS}), status=1)
    page.evaluate("navigator.clipboard.writeText = async text => { window.copied = text; }")
    page.click("#causes .copyable button")
    contains(page.evaluate("copied"), "pto-avs run --case c v.json")


def test_nothing_overflows_a_narrow_window():
    run_every_kind(*HTML)
    page.call("Emulation.setDeviceMetricsOverride", width=340, height=700, deviceScaleFactor=1,
              mobile=False)
    try:
        page.open("r.html", "#id=T-v&case=fail")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    finally:
        page.call("Emulation.clearDeviceMetricsOverride")


def test_an_unanswered_probe_leaves_the_page_calm():
    show("--pipe", unruly("--names", "gpr"),
         vector({"c": PASSES + [{"probe": {"acr": "0"}}]}), status=0)
    equal(page.texts("#summary, summary .chip, #causes, #missing"), ["1 pass", "✓pass"])


def test_a_stored_tile_is_drawn_in_its_shape_and_type_with_its_sources():
    shape = ["B.DIM zero, 3, ->LB0", "B.DIM zero, 2, ->LB1", "B.DIM zero, 4, ->LB2"]
    program = ["BSTART.TLOAD FP16", *shape, "B.IOT mask=1111, last, ->T<1>", "B.IOR a1, a0",
               "BSTOP", "BSTART.TSTORE FP16", "B.IOT T#1, mask=1111, last", "B.IOR a2, a0", "BSTOP"]
    halves = "0x3c00 0x4000 0x4200 0x4400 0x4500 0xc600".split()
    state = {"tpc": "0x1000", "a0": "6", "a1": "0x100", "a2": "0x200", "mem16@0x100": halves}
    show(vector({name: [{"set": state}, *({"exec": each} for each in program),
                        {"expect": {f"mem16@{address}": [*halves[:4], "0x4580", halves[5]]}}]
                 for name, address in [("stored", "0x200"), ("plain", "0x100")]}), status=1)
    page.click("summary", "stored")
    equal(page.texts("[open] .number"), [*"1234", "5.5", "5", "-6", *"12345", "-6"])
    equal(page.texts("[open] .difference, [open] .bits"), ["Δ -0.5"])
    equal(page.texts("[open] tr th:first-child"),
          ["", "mem16@0x200 (tile row 0)", "mem16@0x206 (tile row 1)", "", "row 0", "row 1"])
    page.click("[open] label")
    equal(page.texts("[open] .wrong .bits"), ["0x4580", "0x4500"])
    page.click("summary", "plain")
    equal(page.texts("[open] .wrong div"), ["0x4580", "✗ 0x4500", "Δ -128"])
    page.enter("search", "5.5")
    equal(listed(), ["stored"])


def test_a_cause_leads_to_its_cases():
    show(vector({"fine": miscounts("add", "3"), "one": miscounts("xor", "4"),
                 "two": miscounts("xor", "5"), "load": [{"exec": "ldi [zero, 0], ->a0"}, *FAILS]}),
         status=1)
    equal(causes(), [("XOR", "✗2 cases"), ("LDI", "✗1 case")])
    equal(page.texts("#families .chip:not(.untested)"), ["✓ADD", "✗XOR", "✗LDI"])
    page.click("#causes h3 a", "XOR")
    equal(listed(), ["one", "two"])
    page.click("#causes dd a", "fine")
    equal(page.texts("[open] bdi"), ["fine"])


def test_what_a_target_lacks_is_listed():
    lacks_all = "sed -uE 's/ hello .*/ ok 1 isa=0.58.3/; s/ step .*/ unsupported 0/;" \
                " s/ (reset|[gs]et|quit) .*/ ok 0/; s/^/@pto /'"
    show("--pipe", lacks_all, vector({name: [{"exec": f"{name} a0, a1, ->a2"}]
                                      for name in ("fadd.fs", "fmul.fs", "fmul.fd")}), status=3)
    equal(causes(), [("The target lacks FMUL", "⊘2 cases"), ("The target lacks FADD", "⊘1 case")])
    equal(page.texts("#missing li"), ["FMUL +2", "FADD +1"])


def test_a_report_of_format_1_opens():
    avs("report", *HTML, ROOT / "t/formats/1/report.json", status=1)
    page.open("r.html")
    equal(len(causes()), 1)
    contains(page.texts("summary .message")[0], "a0: expected")


def test_names_and_logs_stay_text():
    run_with_odd_text(*HTML)
    page.open("r.html")
    page.click("summary")
    equal(listed(), [MARKUP])
    contains(page.texts(".details")[0], r"<\x01\xff>.json")
    contains(page.texts(".details pre")[0], r"<i>\x01\x1b\xff\xef\xbf\xbf&")
    equal(page.evaluate("document.querySelectorAll('#x, i').length"), 0)


def test_100000_cases_put_one_page_in_the_dom():
    steps = [{"set": {"a0": "$n"}}, {"expect": {"a0": {"value": "0", "mask": "0x1f"}}}]
    passing = [{"set": {"a0": "$n"}}, {"expect": {"a0": "$n"}}]
    show(vector({"bad $n": {"sweep": {"n": list(range(1, 1601))}, "steps": steps},
                 "good $n": {"sweep": {"n": list(range(1, 98401))}, "steps": passing}}), status=1)
    equal(page.texts("#summary, #shown"), ["98450 pass, 1550 fail", "1 to 50 of 100,000 cases"])
    assert page.evaluate("document.querySelectorAll('*').length") < 3000
    page.click("#next")
    equal(listed()[0], "bad 52")
    page.enter("search", "98400")
    equal(listed(), ["good 98400"])


def test_a_stored_report_gives_the_same_page():
    report = run_report(*HTML, vector({"a": PASSES, "b": FAILS}), status=1)
    avs("report", "--html", "again.html", "report.json", status=1)
    pages = [Path(name).read_text().partition('"cases":')[2] for name in ("r.html", "again.html")]
    contains(pages[0], json.dumps(report["vectors"][0]["cases"][1]["finding"]["message"]))
    equal(*pages)


def test_a_certificate_holds_the_report():
    avs("certify", "--suite", vector({"c": PASSES}), "--out", "c")
    page.open("c/report.html")
    equal(page.texts("#verdict, summary bdi"), ["pass", "c"])


with Browser() as page:
    main(globals())
