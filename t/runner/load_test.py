#!/usr/bin/python3
"""Vector files, as they should be and as they come."""

import codecs
import os
import re
from pathlib import Path

from fixtures import PASSES, unruly, vector
from harness import avs, cases_of, contains, equal, main, run_report

HEAD = "format: 1\nid: T\nsummary: s\ncases:\n"
CASE = HEAD + "  - name: c\n    steps:\n"
GOOD = CASE + "      - set: {a0: 1}\n      - expect: {a0: 1}\n"


def save(text):
    Path("v.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return "v.yaml"


def refused(text, place, cause):
    done = avs("run", "--pipe", "touch started", save(text), status=2)
    assert re.match(rf"v\.yaml:{place}: ", done.stderr), done.stderr
    contains(done.stderr, cause)
    assert not done.stdout and not Path("started").exists()


def step_refused(step, column, cause):
    refused(CASE + f"      - {step}\n", f"7:{column}", cause)


def names(text):
    return [case["name"] for case in cases_of(run_report(save(text)))]


def test_keys():
    refused(GOOD + "sumary: x\n", "9:1", "did you mean 'summary'")
    refused(GOOD + "id: U\n", "9:1", "repeated key 'id'")
    refused(GOOD + "cases: []\n", "9:1", "repeated key 'cases'")
    refused(GOOD.replace("id: T\n", ""), "1:1", "needs the key 'id'")
    step_refused("expct: {a0: 1}", 9, "did you mean 'expect'")
    step_refused("expect: {a0: 1, a0: 2}", 25, "repeated key")
    step_refused("expect: {a0: 1, r2: 1}", 25, "repeated key")
    step_refused("expect: {r24: 1}", 18, "unknown state")
    step_refused("expect: {a0:1}", 18, "space after the colon")
    step_refused("expect: {tile@0: {typ: U8}}", 27, "did you mean 'type'")
    step_refused("{set: {a0: 1}, expect: {a0: 1}}", 24, "separate steps")
    step_refused("fault: assert", 9, "same step as its exec")
    step_refused("{exec: 0x0000, fault: asert}", 31, "did you mean 'assert'")


def test_values_that_are_refused():
    step_refused("expect: {a0: 010}", 22, "octal")
    step_refused("expect: {a0: 18446744073709551616}", 22, "out of range")
    step_refused("expect: {a0: -9223372036854775809}", 22, "out of range")
    step_refused("expect: {mem8@0: 256}", 26, "8 bits")
    step_refused("expect: {a0: 1.5}", 22, "bits")
    step_refused("expect: {a0: }", r"\d+", "missing")
    step_refused("expect: {tile@64: {type: U8}}", 18, "out of range")
    step_refused("expect: {a0: {value: 1, mask: 0}}", 39, "checks nothing")
    step_refused("expect: {a0: {value: 1, type: FP32, ulp: 1}}", 50, "tolerance")
    step_refused("exec: 0x123", 15, "4, 8, 12 or 16")
    step_refused("exec: NOSUCH a0", 15, "NOSUCH")


def test_values_that_are_read():
    pairs = [("9223372036854775808", "0x8000000000000000"), ("-1", "18446744073709551615"),
             ("0XaB", "171"), ("ram+0x10+8", "24"), ("'0x10'", "16")]
    avs("run", save(CASE + "".join(f"      - set: {{a0: {one}}}\n      - expect: {{r2: {other}}}\n"
                                   for one, other in pairs)))
    avs("run", save(CASE + "      - set: {a0: 0x8000000000000000}\n"
                    "      - expect: {a0: 0x7fffffffffffffff}\n"), status=1)


def test_a_case_must_check_something():
    refused(CASE + "      - set: {a0: 1}\n", "5:5", "checks nothing")
    refused(CASE + "      - probe: {a0: 0}\n", "5:5", "checks nothing")
    step_refused("expect: {}", 17, "empty")
    step_refused("expect: {mem8@0: [null]}", 17, "empty")
    refused(HEAD, "4:7", "at least one case")
    refused("", "1:1", "empty")
    refused(GOOD + "    disputed: false\n", "9:15", "takes a reason")


def test_repeated_names():
    refused(GOOD + GOOD[len(HEAD):], "9:5", "repeated case name")
    vector({"c": PASSES}, "d/a.json", id="SAME")
    vector({"c": PASSES}, "d/b.json", id="SAME")
    assert re.match(r"d/.\.json:3:8: repeated id 'SAME'", avs("run", "d", status=2).stderr)


def test_an_id_is_any_one_line():
    odd = "my team/é #1 <b>"
    contains(avs("run", vector({"c": PASSES}, "d/v.json", id=odd)).stdout, "ok 1 - my team/é \\#1")
    avs("certify", "--suite", "d", "--out", "certificate")
    avs("verify", "--suite", "d", "certificate")
    for text in r'"a\tb"', r'"a\nb"', r'"a\e[2J"':
        refused(GOOD.replace("id: T", f"id: {text}"), "2:5", "one line")


def test_another_format_or_release():
    refused("cases: [{new: 1}]\nformat: 3\n", "2:9", "newer")
    refused(GOOD + "isa: 0.59.0\n", "9:6", "0.59.0")


def test_nothing_found_is_no_pass():
    Path("empty").mkdir()
    contains(avs("run", "empty", status=2).stderr, "holds no")
    contains(avs("run", "missing", status=2).stderr, "missing")
    contains(avs("run", "--id", "U*", save(GOOD), status=2).stderr, "selects no case")


def test_files_as_editors_save_them():
    text = GOOD.replace("name: c", "name: é😀")
    clean = cases_of(run_report(save(text)))
    for saved in (text.replace("\n", "\r\n"), text.replace("\n", "\r"), "\ufeff" + text,
                  text.encode("utf-16"), codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
                  text.rstrip(), "---\n" + text + "...\n", text.replace("\n", "  \n")):
        equal([(case["name"], case["status"]) for case in cases_of(run_report(save(saved)))],
              [(case["name"], case["status"]) for case in clean])
    equal(names(Path(vector({"é😀": PASSES})).read_text()), ["é😀"])
    refused(text.replace("😀", "").encode("latin-1"), r"5:\d+", "UTF-8")
    refused(GOOD.replace("      -", "\t-"), "7:1", "tab")
    refused(GOOD.replace("format: ", "format:\u00a0"), "1:8", "no-break space")
    refused(f"```yaml\n{GOOD}```\n", "1:1", "Markdown fence")
    refused(GOOD + "---\n" + GOOD, "10:1", "second document")


def test_sweeps():
    equal(names(HEAD + """
  - name: $a $b $$
    sweep:
      a: [1..2, 0x0a]
      b, c: [[x, 5], [y, 6]]
    steps:
      - set: {a0: $c+$a}
      - expect: {a0: "${a}+$c"}
"""), [f"{a} {b} $" for a in ("1", "2", "0x0a") for b in "xy"])
    swept = HEAD + "  - name: {}\n    sweep: {}\n    steps: [expect: {{a0: {}}}]\n"
    refused(swept.format("c", "{a: [0, 1]}", "$a"), "5:5", "put the sweep's variables in it")
    refused(swept.format("c$a", "{a: [0], b: [0]}", "$a"), r"6:\d+", "b")
    refused(swept.format("c$a", "{a: [0]}", "$z"), r"7:\d+", "z")
    refused(swept.format("c$a", "{a: []}", "$a"), r"6:\d+", "")
    refused(swept.format("c$a", "{a: 2..1}", "$a"), r"6:\d+", "backwards")


def test_limits():
    anywhere = r"\d+:\d+"
    swept = HEAD + "  - name: c$a $b\n    sweep: {}\n    steps: [expect: {{a0: 0}}]\n"
    refused(swept.format("{a: 0..0xffffffffffffffff, b: 0}"), anywhere, "limit of 100000")
    refused(swept.format("{a: 0..999, b: 0..999}"), anywhere, "limit of 100000")
    refused(CASE + "      - " + "[" * 100000, anywhere, "limit of 32")
    refused(GOOD.replace("s\n", "s" * 70000 + "\n", 1), "3:10", "limit of 65536")
    laughs = "".join(f"      - &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
    refused(CASE + "      - &a0 {exec: 0x0000}\n" + laughs, anywhere, "limit of 1000000")
    step_refused("&a [*a]", 13, "no anchor")
    with open("v.yaml", "wb") as file:
        file.truncate(300 << 20)
    contains(avs("run", "v.yaml", status=2).stderr, "v.yaml:1:1: the file is larger")


def test_folders_are_walked_in_a_stable_order():
    for path in "d/b/z.json", "d/a.yml", "d/c.YAML", "d/.hidden/x.json":
        vector({"c": PASSES}, path)
    Path("d/notes.txt").write_text("not a vector")
    equal([found["id"] for found in run_report("--pipe", unruly(), "d")["vectors"]],
          ["T-a", "T-z", "T-c"])


def test_many_files_keep_their_order_and_so_do_their_errors():
    for number in range(200):
        vector({"c": PASSES}, f"d/{number:03}.json")
    equal([found["id"] for found in run_report("d")["vectors"]], [f"T-{n:03}" for n in range(200)])
    for number in range(0, 200, 5):
        Path(f"d/{number:03}.json").write_text("[")
    equal(re.findall(r"^d/(\d+)", avs("run", "d", status=2).stderr, re.MULTILINE),
          [f"{n:03}" for n in range(0, 100, 5)])


def test_the_limit_of_a_run_is_on_all_its_files_together():
    Path("d").mkdir()
    for number in range(11):
        Path(f"d/{number}.yaml").write_text(HEAD.replace("T", f"T{number}") + (
            "  - {name: $a, sweep: {a: 1..100000}, steps: [expect: {a0: 0}]}\n"))
    contains(avs("list", "d", status=2).stderr, "limit of 1000000 cases in a run")


def test_what_is_no_vector_in_a_folder_is_named():
    vector({"c": PASSES}, "d/a.json")
    avs("run", "--json", "d/report.json", "d")
    os.mkfifo("d/pipe.yaml")
    complaints = avs("run", "d", status=2).stderr
    contains(complaints, "d/report.json:1:1: this is a report")
    contains(complaints, "d/pipe.yaml is not a plain file")


def test_a_part_of_the_suite_that_cannot_be_read_gives_no_verdict():
    vector({"c": PASSES}, "d/a.json")
    for name, target in ("tile", "/no/such/folder"), ("b.yaml", "gone.yaml"), ("loop", "loop"):
        os.symlink(target, f"d/{name}")
        for command in ["run"], ["list"], ["certify", "--out", "certificate", "--suite"]:
            contains(avs(*command, "d", status=2).stderr, f"d/{name}")
        os.unlink(f"d/{name}")


def test_a_block_scalar_serves_for_any_text():
    equal(names(HEAD + "  - name: >\n      folded\n      name\n    steps:\n"
                "      - exec: >\n          add a0, a1,\n          ->a2\n"
                "      - exec: |\n          0x06310205\n"), ["folded name"])


main(globals())
