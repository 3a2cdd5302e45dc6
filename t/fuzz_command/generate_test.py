#!/usr/bin/python3
"""`pto-avs generate`: programs that end, check themselves, keep to a profile and never change."""

import hashlib
import json
import re
import struct
from pathlib import Path

import schemas
from harness import ROOT, avs, contains, equal, main
from targets import allowed_readings

PIPELINE = ROOT / "examples/pipeline/profile.yaml"
HEADING = 'format: 1\nname: small\nrevision: "1"\nisa: 0.58.3\n'
FEWEST = ("ADD, SUB, AND, XOR, ADDI, SUBI, ANDI, LUI, LDI, SWI, CMP.LTU, SETC.EQ, SETC.NE, J, "
          "BSTART.STD, BSTOP")
SCHEMA = json.loads((ROOT / "schemas/weights.schema.json").read_text())["properties"]
SIGNS = {"multiply": r"rem", "memory": r"sh", "atomic": r"sc\.", "float": r"fadd", "tile": "TSTORE",
         "branch": r"skip_", "loop": r"again_", "far": r"far_", "jump": r"land_", "call": r"RET",
         "frame": r"FEXIT", "system": r"GLOBAL_PTR", "trap": r"acre", "rewrite": r"fence\.i",
         "arithmetic": r"sra"}


def generate(*flags, out="out", status=0):
    out = str(out)
    done = avs("generate", "--out", out, *flags, status=status)
    return done.stderr if status else sorted(Path(out).glob("random-*.elf"))


def write(name, text):
    Path(name).write_text(text)
    return name


def steps(program, *flags):
    return int(re.search(r"0x5555 after (\d+) steps", avs("sim", *flags, program).stdout)[1])


def executed(program, *flags):
    """The mnemonics that it runs."""
    avs("sim", *flags, "--trace", "trace.jsonl", program)
    records = map(json.loads, Path("trace.jsonl").read_text().splitlines())
    words = {f"0x{record['insn']:0{2 * record['len']}x}" for record in records}
    return {line.split()[0].upper()
            for line in avs("disasm", stdin="\n".join(words)).stdout.splitlines()}


def test_programs_pass_in_about_the_length_asked_for():
    for length in 100, 3000, 200000:
        for program in generate("--length", length, "--count", 2, out=length):
            assert 0.99 * length <= steps(program) <= 1.05 * length + 320, (length, program)


def test_a_folder_holds_a_program_that_must_fail():
    said = avs("generate", "--length", 100, "--first", 3, "--count", 2, "--out", "out").stdout
    equal(said.count("out/must-fail.elf: it must finish with 0x3333"), 1)
    assert "0x3333" in avs("sim", "out/must-fail.elf", status=1).stdout


def memory_of(program):
    data = Path(program).read_bytes()
    entry, table, count = struct.unpack_from("<QQ16xH", data, 24)
    headers = (struct.unpack_from("<I4xQQ8xQ", data, table + 56 * i) for i in range(count))
    return entry, {address + i: data[offset + i]
                   for kind, offset, address, size in headers if kind == 1 for i in range(size)}


def test_the_source_assembles_to_the_same_program():
    for program in generate("--length", 5000, "--count", 2):
        avs("asm", "-o", "again.elf", program.with_suffix(".s"))
        assert memory_of("again.elf") == memory_of(program)


def test_a_log_names_the_labels_of_the_source():
    program, = generate("--length", 500)
    avs("sim", "--log", "log", program)
    label = re.search(r"pass_0_\d+", program.with_suffix(".s").read_text())[0]
    contains(Path("log").read_text(), label)


def test_a_seed_gives_the_same_bytes_under_any_compiler_and_in_any_shard():
    """A change to the generator, or to what the model leaves open, changes the digest."""
    flags = "--readings", "default", "--seed", 7
    whole = [program.read_bytes() for program in generate(*flags, "--count", 4)]
    equal(len(set(whole)), 4)
    part = generate(*flags, "--first", 1, "--count", 3, "--shard", "2/2", out="part")
    equal([program.read_bytes() for program in part], whole[1::2])
    equal(hashlib.sha256(b"".join(whole)).hexdigest()[:16], "b0df65a1124acbc7")


def test_any_allowed_core_passes_when_no_reading_is_declared():
    others = [group[1] for group in allowed_readings()]
    for preset in SCHEMA["preset"]["enum"]:
        program, = generate("--weights", preset, "--length", 6000, out=preset)
        for readings in others, others[::2], others[1::2]:
            steps(program, "--readings", ",".join(readings))


def test_a_wrong_value_fails_soon_and_even_if_no_checkpoint_branches():
    program, = generate("--length", 10000)
    source = program.with_suffix(".s").read_text()
    spoilt = re.sub(r"(?s)(pass_1_.*?)add x3, (\w+), ->x3", r"\1sub x3, \2, ->x3", source, count=1)
    blind = re.sub(r"setc\.eq \w+, x3(?=\n.*BSTOP\n +j failed)", "setc.eq x3, x3", source)
    blind = re.sub(r"(verdict:\n.dword 0x)(.)", lambda at: at[1] + "12"[at[2] == "1"], blind)
    for text, lowest, highest in (spoilt, 0, 9000), (blind, 9900, 11000):
        avs("asm", "-o", "wrong.elf", write("wrong.s", text))
        done = avs("sim", "wrong.elf", status=1)
        assert lowest < int(re.search(r"0x3333 after (\d+)", done.stdout)[1]) < highest


def test_programs_keep_to_the_profile():
    for number, (mnemonics, more) in enumerate((
            (FEWEST, ""), (f"{FEWEST}, ADDTPC, JR", "ram_base: 0x8000000000\nentry: 0x1000\n"),
            (f"{FEWEST}, DIVU, SBI", "ram_base: 0x40000000\nfinisher: 0x100\n"))):
        profile = "--profile", write("core.yaml", f"{HEADING}mnemonics: [{mnemonics}]\n{more}")
        program, = generate(*profile, "--length", 3000, out=number)
        assert executed(program, *profile) <= set(mnemonics.split(", "))
        offsets = re.findall(r"\.org ram\+0x(\w+)", program.with_suffix(".s").read_text())
        assert max(int(offset, 16) for offset in offsets) < 1 << 20


def test_each_pattern_appears_with_a_weight_and_not_without():
    equal(set(SIGNS), set(SCHEMA["weights"]["propertyNames"]["enum"]))
    for pattern, sign in SIGNS.items():
        weights = write("weights.yaml", f"format: 1\nweights: {{{pattern}: 1}}\n")
        schemas.validate_file(weights, "weights")
        program, = generate("--weights", weights, "--length", 8000, out=pattern)
        source = program.with_suffix(".s").read_text()
        assert re.search(sign, source), pattern
        for other in {"atomic", "float", "tile", "frame", "rewrite"} - {pattern}:
            assert not re.search(rf"(?m)^ +(BSTART\.)?{SIGNS[other]}", source), (pattern, other)


def test_a_stored_weights_file_starts_from_its_preset():
    stored = ROOT / "t/formats/1/weights.yaml"
    schemas.validate_file(stored, "weights")
    source = generate("--weights", stored)[0].with_suffix(".s").read_text()
    assert "EVBASE" in source and "sc." in source and "FEXIT" not in source


def test_bad_weights_and_small_profiles_get_clear_errors():
    for text, message in (("format: 1\nweights: {memroy: 1}", "memory"),
                          ("format: 1\nweights: {memory: -1}", "weights.yaml:2:"),
                          ("format: 1\nweights: {memory: 0.5}", "weights.yaml:2:"),
                          ("format: 1\nweights: {memory: 0}", "every weight is 0"),
                          ("format: 1\npreset: tiles\nweights: {}", "tile"),
                          ("format: 2\nweights: {memory: 1}", "format"),
                          ("weights: {memory: 1}", "format"), ("", "weights.yaml")):
        contains(generate("--weights", write("weights.yaml", text), status=2), message)
        assert schemas.problem_in("weights.yaml", "weights") or "is 0" in message
    contains(generate("--weights", "memroy", status=2), "a file or a preset: mixed,")
    small = write("small.yaml", f"{HEADING}mnemonics: [{FEWEST.replace('SWI, ', '')}]\n")
    contains(generate("--profile", small, status=2),
             "too small for any random program: it lacks SWI")
    tiles = write("weights.yaml", "format: 1\nweights: {tile: 1}")
    contains(generate("--profile", PIPELINE, "--weights", tiles, status=2), "no instructions for")
    contains(generate("--readings", "asl", status=2), "ruled out")
    contains(generate("--shard", "2/2", status=2), "has none of these programs")
    assert not Path("out").exists()
    generate("--length", 100)
    contains(generate("--length", 100, status=2), "empty")


main(globals())
