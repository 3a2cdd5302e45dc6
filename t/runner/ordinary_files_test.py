#!/usr/bin/python3
"""JSON, merge keys, numbers and names as other tools and people write them."""

import json
import random
import struct
from pathlib import Path

import yaml
from fixtures import FAILS, PASSES, vector
from harness import avs, cases_of, contains, equal, main, run_report
from schemas import validate

HEAD = "format: 1\nid: T\nsummary: s\ncases:\n"


def save(text, path="v.yaml"):
    Path(path).write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def passes(*steps):
    text = HEAD + "  - name: c\n    steps:\n" + "".join(f"      - {step}\n" for step in steps)
    avs("run", save(text))
    validate(yaml.safe_load(text), "vector")


def refused(value, cause):
    text = HEAD + f"  - name: c\n    steps: [expect: {{mem64@0: {value}}}]\n"
    contains(avs("run", save(text), status=2).stderr, cause)


def document(name="c", steps=PASSES):
    return {"$schema": "vector.schema.json", "format": 1, "id": "T", "summary": "s",
            "cases": [{"name": name, "steps": steps}]}


def test_any_valid_json_is_read():
    name = "\x7f\x85\uffff\u2028😀/" + "k" * 2000
    for options in ({}, {"ensure_ascii": False}, {"indent": "\t", "sort_keys": True},
                    {"separators": ("\r\n,", "\n:\t")}):
        text = json.dumps(document(name), **options)
        for saved in text, f"\ufeff\t{text}\n\t\n":
            equal(len(cases_of(run_report(save(saved, "v.json")))), 1)
    validate(document(), "vector")


def test_json_integers_keep_all_64_bits():
    def check(value):
        return save(json.dumps(document(steps=[{"set": {"a0": -1}}, {"expect": {"a0": value}}])))
    avs("run", check(2**64 - 1))
    avs("run", check(2**64 - 2), status=1)
    contains(avs("run", check(2**64), status=2).stderr, "out of range")


def test_json_errors_say_where():
    text = '{"format": 1,\n "id": "é", "id": "U", "summary": "s", "cases": []}'
    contains(avs("run", save(text), status=2).stderr, "v.yaml:2:13: repeated key")
    contains(avs("run", save(text.replace("é", "\\udc00")), status=2).stderr, "2:8: this text")
    contains(avs("run", save(text.replace("é", "\\u0000")), status=2).stderr, "NUL")
    contains(avs("run", save('{"a":' * 99 + "1" + "}" * 99), status=2).stderr, "limit of 32")


def test_yaml_in_braces_is_still_yaml():
    avs("run", save("{format: 1, id: T, summary: s, cases: [{name: c, steps: [set: {a0: 0}, "
                    "expect: {a0: 0}]},]}"))


def test_schema_is_ignored_in_every_file():
    profile = {"$schema": "x", "format": 1, "name": "n", "revision": "r", "isa": "0.58.3",
               "features": ["ALU"], "data_types": ["fp32"], "ram_base": "0x1_0000"}
    validate(profile, "profile")
    known = {"$schema": "x", "format": 1,
             "known-failures": [{"id": "T-v", "case": "bad", "status": "fail"}]}
    avs("run", "--profile", save(json.dumps(profile), "p.json"), "--known-failures",
        save(json.dumps(known), "k.json"), vector({"bad": FAILS, "good": PASSES}))


def test_merge_keys():
    passes("set: &a {a0: 1, a1: 1}", "set: &b {a1: 2, a2: 2}", "set: {a0: 3, <<: [*b, *a]}",
           "expect: {a0: 3, a1: 2, a2: 2}")
    report = run_report(save(HEAD + "  - &c {name: one, steps: [expect: {a0: 0}]}\n"
                             "  - {<<: *c, name: two}\n"))
    equal([case["name"] for case in cases_of(report)], ["one", "two"])
    avs("run", save("<<: {format: 1, id: T, summary: s, "
                    "cases: [{name: c, steps: [expect: {a0: 1}]}]}\n"), status=1)
    refused("{<<: 1}", "takes a mapping")
    refused("{<<: {value: 1}, <<: {mask: 1}}", "repeated key")


def test_integers_and_names():
    passes("set: {A0: 0b1100, MEM16@RAM+0x1_0: 0o17, PE1.a0: 1_000, T#1: 0x_ff}",
           "{exec: 0x0631_0205, fault: NONE}",
           "expect: {r2: 12, Mem8@16: 15, pe1.A0: 1000, t#1: 255, TPC: 4}")
    for value in "1_", "_1", "0b2", "1__0":
        refused(value, "is not a decimal")
    refused("0_10", "octal")


def bits_of(code, number):
    return int.from_bytes(struct.pack("<" + code, number), "little")


def test_decimal_floats_agree_with_python():
    draw = random.Random(1)
    for name, code, lowest, highest in ("FP64", "d", -320, 300), ("FP32", "f", -44, 37), (
            "FP16", "e", -7, 3):
        numbers = [draw.choice((-1, 1)) * draw.uniform(1, 10) * 10.0**draw.randint(
            lowest, highest) for _ in range(300)] + [0.0, -0.0, float("inf"), float("-inf")]
        avs("run", vector({"c": [
            {"set": {"mem64@0": {"value": list(map(repr, numbers)), "type": name}}},
            {"expect": {"mem64@0": [bits_of(code, number) for number in numbers]}}]}))


def test_a_decimal_float_is_rounded_once():
    for name, text, bits in (("FP16", "2049.0", 0x6800), ("FP16", "2051.0", 0x6802),
                             ("FP16", "2049.00000000000000000000001", 0x6801),
                             ("FP16", "2050.99999999999999999999999", 0x6801),
                             ("FP16", "65519.0", 0x7bff), ("FP32", ".nan", 0x7fc00000),
                             ("E4M3", "448.0", 0x7e), ("E8M0", "1.0", 127), ("HiF8", "1.0", 0x08),
                             ("TF32", "-1.5", 0xbfc00000), ("E2M1X2", "6.0", 7)):
        passes(f"set: {{a0: {bits}}}", f"expect: {{a0: {{value: {text}, type: {name}}}}}")
    passes("set: {tile@0: {type: BF16, capacity: 512, valid_rows: 1, valid_columns: 2, "
           "data: [[1.5, 0]]}}", "expect: {tile@0: {data: [[0x3fc0, 0]]}}")


def test_a_decimal_float_that_is_unclear_is_refused():
    refused("{value: 65520.0, type: FP16}", "out of the range")
    refused("{value: 1e-9, type: FP16}", "out of the range")
    refused("{value: 1e999, type: FP64}", "out of the range")
    refused("{value: inf, type: E4M3}", "E4M3 has no inf")
    refused("{value: 0.0, type: E8M0}", "out of the range")
    refused("{value: 1.5.2, type: FP32}", "not a decimal float")
    refused("{value: 1.5, type: S32}", "floating-point type")
    refused("{value: [2, 1.5], type: FP32}", "write 2.0")


main(globals())
