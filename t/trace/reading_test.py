#!/usr/bin/python3
"""The dialects of commit traces, and traces that are damaged."""

import json
from pathlib import Path

from harness import ROOT, avs, contains, main
from programs import as_text, build, changed, check, sample, without
from schemas import validate_file

SUM, WIDE, LOAD = 2, 3, 6


def decoder_dialect(record):
    """As linx-model writes it: len in bits, and a next_pc that ignores branches."""
    rest = {key: value for key, value in record.items() if not key.startswith("wb_")}
    return rest | {"schema_version": "1.0", "lane_id": -1, "asm": 'a "12345678901234567890123" \\',
                   "len": record["len"] * 8, "next_pc": record["pc"] + record["len"],
                   "dst0_valid": record["wb_valid"], "dst0_kind": record["wb_valid"],
                   "dst0_value": record["wb_rd"], "dst0_data": record["wb_data"]}


def nested_dialect(record):
    return {"valid": True, "pc": record["pc"], "insn": record["insn"], "len": record["len"],
            "wb": {"valid": bool(record["wb_valid"]), "reg": record["wb_rd"],
                   "data": record["wb_data"]},
            "mem": {"valid": record["mem_valid"], "isStore": record["mem_is_store"],
                    **{key: record["mem_" + key] for key in ("addr", "size", "wdata", "rdata")}},
            "trap": {"valid": record["trap_valid"], "cause": record["trap_cause"],
                     "arg0": record["traparg0"]},
            "nextPc": record["next_pc"]}


def dst_dialect(record):
    names = {"wb_valid": "dst_valid", "wb_rd": "dst_reg", "wb_data": "dst_data"}
    return {names.get(key, key): value for key, value in record.items()}


def spelt(spell):
    return lambda record: {key: spell(value) for key, value in record.items()}


def test_each_dialect_passes_and_fails():
    records = sample()
    for dialect in (decoder_dialect, nested_dialect, dst_dialect, spelt(hex), spelt(str),
                    spelt("0X{:016X}".format), spelt(lambda n: n - (n >> 63 << 64))):
        assert "not in the trace" not in check(map(dialect, records))
        wrong = changed(records, WIDE, wb_data=0x8000000100000001)
        contains(check(map(dialect, wrong), status=1),
                 "wb_data: the model has 0x8000000100000000, the trace has 0x8000000100000001")


def test_a_fall_through_next_pc_is_excused_only_from_a_decoder():
    records = sample()
    contains(check(map(decoder_dialect, records)), "do not give next_pc: 2\n")
    contains(check([r | {"next_pc": r["pc"] + r["len"]} for r in records], status=1), "next_pc:")
    contains(check(changed([*map(decoder_dialect, records)], 0, next_pc=2), status=1), "next_pc:")


def test_bits_beyond_a_length_or_a_size_are_ignored():
    records = changed(sample(), LOAD, mem_rdata=0xffffffff80000001)
    check([r | {"insn": r["insn"] | 1 << 63, "trap_cause": r["trap_cause"] | 0x300}
           for r in records])


def test_lines_that_hold_no_instruction():
    lines = as_text(sample()).splitlines()
    others = ["", " \t", '{"type": "start", "pc": 4}', '{"tool": {"pc": [1.5]}}', "{}",
              '{"valid": 0, "pc": 8, "wb_valid": 1}', '{"pc": 0, "insn": 0, "len": 0}']
    text = "\ufeff" + "\r\n".join([*others, *lines[:4], *others, *lines[4:], '{"type": "end"}'])
    assert "unchecked" not in check(text)


def test_unknown_bits_fail_only_where_they_count():
    records = sample()
    check(changed(records, SUM, mem_addr="0xxxxx", traparg0="0xZZ"))
    contains(check(changed(records, SUM, wb_data="0xxc"), status=1), "with bits 0xf0 unknown")
    check(changed(records, SUM, trap_valid="0xx"), status=1)


def test_bad_lines_are_named():
    records = sample()
    start, rest = as_text(records[:2]), as_text(records[3:])
    for value in (2**64, -2**63 - 1, 12.5, 1e30, "c", "010", "0x", "", "0x1" + "0" * 16, [12]):
        contains(check(changed(records, SUM, wb_data=value), status=2),
                 "trace.jsonl:3: wb_data is not a whole number")
    for line, cause in (("log text", "JSON object"), ("[1]", "JSON object"), ("\0", "JSON object"),
                        ('{"pc": 1, "pc": 2}', "duplicate"), (" " * (2**20 + 1), "1 MiB")):
        output = check(start + line + "\n" + rest, status=2)
        contains(output, "trace.jsonl:3: ")
        contains(output, cause)


def test_a_difference_comes_before_a_later_bad_line():
    check(as_text(changed(sample(), SUM, wb_data=0)[:3]) + "crash\n", status=1)


def test_an_incomplete_trace_is_no_pass():
    records = sample()
    contains(check("", status=3), "empty")
    contains(check('{"cycle": 1}\n{"cycle": 2}\n', status=3), "no line of the trace")
    contains(check(as_text(records)[:-9], status=3), "cut short")
    for count in range(1, len(records)):
        contains(check(records[:count], status=3), f"goes on at {records[count]['pc']:#x}")
    contains(check(without(records, "pc", "insn", "next_pc"), status=3), "needs a pc")
    check(records, "--ignore", "pc", "--ignore", "insn", "--ignore", "next_pc", status=3)


def test_standard_input_and_bad_arguments():
    avs("trace", "program.elf", "-", stdin=as_text(sample()))
    for arguments, cause in ((["program.elf", "absent"], "absent: No such file"),
                             (["program.elf", "."], "Is a directory"),
                             ([__file__, "-"], "not an ELF file"),
                             (["--ignore", "cycle", "program.elf", "-"], "'cycle' is not a field"),
                             (["--set", "r99=1", "program.elf", "-"], "REGISTER=VALUE"),
                             (["--set", "sp=many", "program.elf", "-"], "--set: ")):
        contains(avs("trace", *arguments, status=2).stderr, cause)


def test_members_that_are_not_read_may_hold_anything():
    lines = as_text(sample()).splitlines()
    odd = r', "uart": "\u0000\ud800", "n": 1e999, "id": "x", "size": [{"pc": 1}], "event": "tile"}'
    assert "unchecked" not in check("".join(line[:-1] + odd + "\n" for line in lines))


def test_a_dialect_by_name():
    records = build(("C.BSTART.STD FALL", {}), ("C.BSTART.STD FALL", {}))
    twice = [records[0], records[1] | {"next_pc": records[1]["pc"]}, *records[1:]]
    contains(check(twice, status=3), "needs --dialect qemu, or --loose-markers")
    check(twice, "--dialect", "QEMU")
    sparse = [*map(nested_dialect, records[2:])]
    contains(check(sparse, status=1), "needs --dialect linxcore")
    check(sparse, "--dialect", "linxcore")
    assert "--dialect" not in check(changed(records, 2, wb_data=0), status=1)
    falling = [r | {"next_pc": r["pc"] + r["len"]} for r in sample()]
    check(falling, "--dialect", "linx-model")
    contains(check(falling, "--dialect", "spike", status=2), "qemu, linxcore, linx-model or a file")


def test_a_dialect_of_the_users_own():
    def rvfi(record):
        return without([record], "pc", "wb_data")[0] | {
            "rvfi": {"pc_rdata": record["pc"]}, "rd_wdata": record["wb_data"], "pc": "stage 3"}
    Path("rvfi.yaml").write_text("format: 1\nnames: {pc: rvfi.pc_rdata, wb_data: rd_wdata}\n")
    validate_file(Path("rvfi.yaml"), "dialect")
    records = sample()
    assert "unchecked" not in check(map(rvfi, records), "--dialect", "rvfi.yaml")
    check(map(rvfi, changed(records, SUM, wb_data=0)), "--dialect", "rvfi.yaml", status=1)
    check(map(rvfi, records), "--dialect", ROOT / "t/formats/1/dialect.yaml")
    for names, cause in (("{wb_dat: x}", "wb_data"), ("{pc: x, insn: x}", "already stands for pc"),
                         ("{pc: a.b.c}", "a.b")):
        Path("bad.yaml").write_text(f"format: 1\nnames: {names}\n")
        contains(check(records, "--dialect", "bad.yaml", status=2), cause)


def test_the_stored_sample_opens():
    build()
    check((ROOT / "t/formats/1/trace.jsonl").read_text())


def test_the_schema_describes_what_sim_writes():
    import jsonschema
    schema = json.loads((ROOT / "schemas/trace.schema.json").read_text())
    validator = jsonschema.Draft202012Validator(schema)
    records = sample()
    avs("sim", "--trace", "sim.jsonl", "program.elf")
    written = [json.loads(line) for line in Path("sim.jsonl").read_text().splitlines()]
    assert without(written, "cycle") == records
    for record in written:
        for dialect in (dict, decoder_dialect, nested_dialect, spelt(hex)):
            validator.validate(dialect(record))
    assert not validator.is_valid({"pc": "1000h"}) and not validator.is_valid({"wb_data": 2**64})


main(globals())
