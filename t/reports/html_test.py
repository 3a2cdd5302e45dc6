#!/usr/bin/python3
"""The HTML report, in Chromium."""

import json
from pathlib import Path

from browser import Browser
from harness import avs, contains, equal, main, run_report
from samples import FAILS, MARKUP, PASSES, run_every_kind, run_with_odd_text, unruly, vector

HTML = "--html", "r.html"


def show(*arguments, status):
    avs("run", *HTML, *arguments, status=status)
    page.open("r.html")


def listed():
    return page.texts("summary bdi")


def causes():
    return list(zip(page.texts("#causes strong"), page.texts("#causes .chip")))


def miscounts(instruction, expected):
    """A case that leaves 3 in a2."""
    return [{"set": {"a0": "3"}}, {"exec": f"{instruction} a0, zero, ->a2"},
            {"expect": {"a2": expected}}]


def test_the_verdict_comes_first_and_each_result_has_its_own_sign():
    run_every_kind(*HTML)
    page.open("r.html")
    equal(page.texts("body > :first-child h1"), ["fail with waivers · with known failures"])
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
    contains(page.texts("#no-script")[0], "need JavaScript")


def test_a_shard_does_not_pass_for_the_whole():
    show("--shard", "1/2", vector({"a": PASSES, "b": PASSES}), status=0)
    equal(page.texts("h1"), ["pass shard 1 of 2 only"])


def test_the_map_the_filters_and_the_search():
    show("--pipe", unruly(),
         vector({"sum": PASSES, "carry": FAILS}, "add.json", mnemonic="add", kind="boundary"),
         vector({"unseen": PASSES + [{"probe": {"acr": "0"}}]}, "sub.json", mnemonic="SUB"),
         vector({"tile sum": PASSES}, "tadd.json", mnemonic=["TADD", "constructor"]), status=1)
    equal(page.texts("#families .chip:not(.untested)"), ["✗ADD", "◐SUB", "✓TADD", "✓CONSTRUCTOR"])
    assert {"○XOR", "○BSTOP", "○TMATMUL"} < set(page.texts("#families .untested"))
    page.click("#families .fail")
    equal(listed(), ["carry", "sum"])
    equal(page.texts("[open] .steps li")[-1].partition(": ")[2], "expect r2 (a0) = 0x2")
    for field, value, expected in [
            ("search", "SUM", ["sum", "tile sum"]), ("search", "tadd sum", ["tile sum"]),
            ("search", "observed 0x1", ["carry"]), ("search", "nothing", []),
            ("outcome", "unobserved", ["unseen"]), ("family", "vec", ["tile sum"]),
            ("kind", "boundary", ["carry", "sum"])]:
        page.click("#clear")
        page.enter(field, value)
        equal(listed(), expected)


def test_a_vector_about_a_family_fails_only_what_it_stepped():
    show(vector({"add": miscounts("add", "3"), "xor": miscounts("xor", "4")},
                mnemonic=["ADD", "XOR"]), status=1)
    equal(page.texts("#families .chip:not(.untested)"), ["✓ADD", "✗XOR"])


def test_a_stored_tile_is_drawn_in_its_shape():
    shape = ["B.DIM zero, 3, ->LB0", "B.DIM zero, 2, ->LB1", "B.DIM zero, 4, ->LB2"]
    program = ["BSTART.TLOAD U16", *shape, "B.IOT mask=1111, last, ->T<1>", "B.IOR a1, a0", "BSTOP",
               "BSTART.TSTORE U16", "B.IOT T#1, mask=1111, last", "B.IOR a2, a0", "BSTOP"]
    state = {"tpc": "0x1000", "a0": "6", "a1": "0x100", "a2": "0x200",
             "mem16@0x100": list("123456")}
    show(vector({name: [{"set": state}, *({"exec": each} for each in program),
                        {"expect": {f"mem16@{address}": list("123496")}}]
                 for name, address in [("stored", "0x200"), ("plain", "0x100")]}), status=1)
    page.click("summary", "stored")
    equal(page.texts(".grid tr")[1:], ["mem16@0x200 (tile row 0)0x10x20x3",
                                       "mem16@0x206 (tile row 1)0x40x9✗ 0x50x6"])
    page.click("summary", "plain")
    equal(page.texts(".grid tr")[-1], "mem16@0x1000x10x20x30x40x9✗ 0x50x6")


def test_failures_are_grouped_by_cause():
    upper = "0xffffffff00000003"
    files = [vector({"own": miscounts("xor", "0x30")}, "xor.json", mnemonic="XOR"),
             vector({"alone": FAILS}, "alone.json")]
    for name in "addw", "subw", "orw":
        files.append(vector({"upper": miscounts(name, upper), "uses xor": miscounts("xor", "0x50"),
                             **{f"fine {n}": miscounts(name, "3") for n in range(8)}},
                            f"{name}.json", mnemonic=name))
    show(*files, status=1)
    equal(causes(), [("XOR misbehaves", "✗4 cases"),
                     ("Only the upper 32 bits are wrong", "✗3 cases"),
                     ("T-alone fails", "✗1 case")])
    page.click("#causes button", "upper 32")
    equal(listed(), ["upper"] * 3)


def test_what_a_target_lacks_is_grouped_by_family_after_the_failures():
    lacks_all = "sed -uE 's/ hello .*/ ok 1 isa=0.58.3/; s/ step .*/ unsupported 0/;" \
                " s/ (reset|[gs]et|quit) .*/ ok 0/; s/^/@pto /'"
    show("--pipe", lacks_all, vector({"wrong": FAILS, **{
        name: [{"exec": f"{name} a0, a1, ->a2"}] for name in ("fadd.fs", "fmul.fd")}}), status=1)
    equal(causes(), [("T-v fails", "✗1 case"),
                     ("The target lacks instructions: Floating point (FSU)", "⊘2 cases")])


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
