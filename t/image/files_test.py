#!/usr/bin/python3
"""`image` writes programs, and `sim` runs them."""

import json
import struct
from pathlib import Path

from harness import avs, contains, equal, main
from machines import CASES, OUTCOMES, STRICT, meant, only, profile
from schemas import validate

LOAD, NOTE, SHT_NOTE, SHF_ALLOC = 1, 4, 7, 2
IDENTITY = {"encoding_abi": "pto-isa-0.58.3-mode-function-v1", "release": "0.58.3",
            "encoding_projection_sha256":
                "8a48b80e04484c70870f155bf9efc79d2a805cf99e809f4e4e8a7e6a7eb34172"}


def make(*flags, out="out", cases=CASES):
    avs("image", "--out", out, *flags, cases)
    return json.loads(Path(out, "images.json").read_text())


def segments(path, kind):
    elf = Path(path).read_bytes()
    (table,), (size, count) = struct.unpack_from("<Q", elf, 32), struct.unpack_from("<HH", elf, 54)
    headers = [struct.unpack_from("<IIQQQQ", elf, table + i * size) for i in range(count)]
    return [(address, elf[offset:offset + length])
            for found, _, offset, address, _, length in headers if found == kind]


def test_the_index_accounts_for_every_case():
    index = make()
    validate(index, "images")
    made = {leg["case"] for image in index["images"] + index["alternatives"]
            for leg in image["legs"]}
    reasons = {entry["case"]: entry["reason"] for entry in index["declined"]}
    equal(set(meant(made).values()), {"pass", "fail"})
    equal(set(meant(reasons).values()), {"not-run"})
    equal(len(made) + len(reasons), len(avs("list", "--cases", CASES).stdout.splitlines()))
    contains(reasons["no image, two words that are one"], "erratum 12")
    assert len(index["images"]) < len(made) / 2, "cases must share images"


def finish_of(image, readings):
    return avs("sim", "--readings", readings, f"out/{image['name']}.elf", status=None).returncode


def test_each_image_is_right_for_the_cores_that_it_is_for():
    text = CASES.read_text()
    Path("right.yaml").write_text(text[:text.index("  - name: wrong")])
    index = make(OUTCOMES, cases="right.yaml")
    validate(index, "images")
    equal({path.name for path in Path("out").glob("if-*")},
          {"if-trap-suspends-block", "if-late-datr-accepted", "if-late-datr-refused",
           "if-return-reads-copy", "if-return-reads-ra"})
    for image in index["images"] + index["alternatives"]:
        for readings in [image["readings"]] if "readings" in image else [["default"], [STRICT]]:
            equal(finish_of(image, ",".join(readings)), 0)
        if {"late-datr-refused", "return-reads-ra"} & set(image.get("readings", [])):
            assert image in index["alternatives"]
            equal(finish_of(image, "default"), 1)


def test_declared_readings_need_no_subfolder():
    index = make(*profile(readings=["trap-suspends-block", "late-datr-refused", "return-reads-ra"]),
                 OUTCOMES)
    equal((list(Path("out").glob("if-*")), index["alternatives"]), ([], []))


def test_a_folder_holds_a_program_that_must_fail():
    contains(avs("image", "--out", "out", *only("sum"), CASES).stdout, "must-fail.elf must finish")
    index = json.loads(Path("out/images.json").read_text())
    equal(finish_of(index["must_fail"], "default"), 1)
    assert "must_fail" not in make("--no-self-check", *only("sum"), out="unchecked")


def test_it_lists_what_it_leaves_out_and_fails_if_that_is_all():
    contains(avs("image", "--out", "out", *only("no image, inner state"), CASES, status=3).stdout,
             "T-IMAGE: no image, inner state: no image: it needs inner state")
    equal(list(Path("out").iterdir()), [])
    avs("image", "--out", "out", *only("no image, inner state", "sum"), CASES)
    contains(avs("image", "--out", "out", CASES, status=2).stderr, "not empty")


def test_an_image_suits_other_tools():
    make(*only("sum"))
    avs("sim", "--trace", "trace", "out/00000.elf")
    words = ["0x%0*x" % (2 * line["len"], line["insn"])
             for line in map(json.loads, Path("trace").read_text().splitlines())]
    text = avs("disasm", *words).stdout
    assert text.startswith("C.BSTART") and ".pcr" not in text.lower()
    elf = Path("out/00000.elf").read_bytes()
    (table,) = struct.unpack_from("<Q", elf, 40)
    equal(struct.unpack_from("<IQ", elf, table + 64 + 4), (SHT_NOTE, SHF_ALLOC))


def test_the_self_check_reaches_the_finisher():
    for image in make("--per-image", 1, *only("sum", "wrong top bit"))["images"]:
        right = image["legs"][0]["case"] == "sum"
        avs("sim", "--status", "status", f"out/{image['name']}.elf", status=0 if right else 1)
        equal(Path("status").read_text(), "0x5555\n" if right else "0x3333\n")
    make("--no-self-check", *only("wrong top bit"), out="unchecked")
    avs("sim", "unchecked/00000.elf")


def test_the_note_names_the_release():
    make(*only("sum"))
    (_, note), = segments("out/00000.elf", NOTE)
    text = json.dumps(IDENTITY, sort_keys=True, separators=(",", ":")).encode()
    equal(note, struct.pack("<III4s", 4, len(text), 1, b"PTO") + text + bytes(-len(text) % 4))
    elf = Path("out/00000.elf").read_bytes()
    contains(elf, b"\0.note.pto.isa\0")
    Path("other.elf").write_bytes(elf.replace(b'"0.58.3"', b'"0.59.0"'))
    contains(avs("sim", "other.elf", status=2).stderr, "not that of PTO 0.58.3")


def test_the_three_forms_hold_the_same_bytes():
    base = 0x80000000
    make("--raw", "--hex", *profile(ram_base=base), *only("store", "branch"))
    loaded = [(address - base + i, byte) for address, data in segments("out/00000.elf", LOAD)
              for i, byte in enumerate(data)]
    memory, at = {}, 0
    for word in Path("out/00000.hex").read_text().split():
        if word.startswith("@"):
            at = int(word[1:], 16)
        else:
            memory[at], at = int(word, 16), at + 1
    equal(list(memory.items()), loaded)
    equal(Path("out/00000.raw").read_bytes(),
          bytes(memory.get(at, 0) for at in range(max(memory) + 1)))


def test_images_are_reproducible():
    make(), make(out="again")
    for path in Path("out").rglob("*.*"):
        equal(path.read_bytes(), Path("again", path.relative_to("out")).read_bytes())


def test_profiles_that_leave_no_room_are_refused():
    for members, flags, cause in [({"finisher": "ram+0x10400"}, [], "finisher lies in"),
                                  ({"entry": 0x40000000}, ["--raw"], "entry in RAM"),
                                  ({"entry": 0}, ["--small-preamble"], "no entry")]:
        contains(avs("image", "--out", "out", *flags, *profile(**members), CASES, status=2).stderr,
                 cause)


def test_sim_traces_each_step_and_stops_at_its_limit():
    size = make(*only("store"))["images"][0]["result_size"]
    avs("sim", "--trace", "trace", "--result", "result", "out/00000.elf")
    equal(Path("result").stat().st_size, size)
    lines = [json.loads(line) for line in Path("trace").read_text().splitlines()]
    store, = [line for line in lines if line["pc"] == 0x1000]
    equal([store[name] for name in ("len", "mem_is_store", "mem_addr", "mem_size", "mem_wdata")],
          [4, 1, 0x104, 4, 0xfffffffe])
    equal([line["pc"] for line in lines[1:]], [line["next_pc"] for line in lines[:-1]])
    equal((lines[-1]["mem_addr"], lines[-1]["mem_wdata"]), (0x10009000, 0x5555))
    contains(avs("sim", "--steps", len(lines) - 1, "--status", "status", "out/00000.elf",
                 status=3).stdout, "limit")
    equal(Path("status").read_text(), "")
    avs("sim", "--steps", 1000, "--finisher", "0x20000000", "out/00000.elf", status=3)


def test_a_segment_is_loaded_at_its_physical_address():
    make(*only("sum"))
    elf = bytearray(Path("out/00000.elf").read_bytes())
    (table,), (size, count) = struct.unpack_from("<Q", elf, 32), struct.unpack_from("<HH", elf, 54)
    for index in range(count):
        struct.pack_into("<Q", elf, table + index * size + 16, 0x700000)
    Path("moved.elf").write_bytes(elf)
    avs("sim", "moved.elf")


def test_sim_refuses_bad_files():
    make(*only("sum"))
    elf = Path("out/00000.elf").read_bytes()
    for content, cause in [(b"", "not an ELF"), (elf[:40], "not an ELF"),
                           (elf[:2000], "outside the file"),
                           (elf[:4] + b"\x01" + elf[5:], "32-bit"),
                           (elf[:18] + b"\x3e" + elf[19:], "another machine"),
                           (elf[:16] + b"\x01" + elf[17:], "link it first")]:
        Path("bad.elf").write_bytes(content)
        contains(avs("sim", "bad.elf", status=2).stderr, cause)
    contains(avs("sim", "--trace", "out/00000.elf", "out/00000.elf", status=2).stderr, "also read")
    equal(Path("out/00000.elf").read_bytes(), elf)


main(globals())
