#!/usr/bin/python3
"""No mandatory case rests on an erratum in a way that shows in its steps."""

import json
import re
import subprocess
from pathlib import Path

from harness import PROGRAM, ROOT, avs, equal, main

# A rule is a pattern in a case's transcript, which has a line for each of these:
#   a step, as assembly, after "!" if it trapped; "SET GPR N VALUE" for R1 and R2; "LATCHED",
#   if the case reads something other than zero from the block or its header.
START, STOP = r"(?:C\.)?BSTART", r"(?:[CL]\.)?BSTOP"
IN_BLOCK = rf"(?:(?!{START}|{STOP}).*\n)*?"
RULES = {
    "erratum 3": rf"^B\.IO[RST].*\n{IN_BLOCK}!?B\.DATR",
    "erratum 5": rf"^{START}.*(?:DIRECT|CALL|RET|IND)\b.*\n"
                 rf"(?:(?!{START}|{STOP}|!{STOP}).*\n)*{START}",
    # A case that reads both tiles of a hand can take them in either order.
    "erratum 6": rf"^B\.IOT(?!.*MASK=0000).*->([TUMN])<.*\n{IN_BLOCK}{STOP}\n(?:.*\n)*?"
                 rf"B\.IOT(?!.*MASK=0000).*->\1<.*\n{IN_BLOCK}{STOP}\n"
                 r"(?!(?:.*\n)*?.*\b\1#2)(?:.*\n)*?B\.IOT.*\b\1#1",
    "erratum 10": r"^BSTART.* T(?:FMA|CVT|CMPS?|(?:ROW|COL)(?:SUM|PROD|(?:ARG)?M..)),.*\n"
                  rf"{IN_BLOCK}B\.IOR\n",
    "erratum 11": r"^!.*\nLATCHED",
    "erratum 13": r"\A(?!SET GPR [12] (\w+)\nSET GPR [12] \1\n)(?:.*\n)*?F(?:ENTRY|EXIT|RET)",
    "erratum 28": r"^(?!.*(?:SETRET|CALL)).*->RA\n(?:(?!.*SETRET).*\n)*?(?:.* RET\n|FRET\.RA)"}
LATCH = r"get (block|header|dim|hint|catr|datr|fpatr|io[rst])\."


def lines_of(command):
    return subprocess.run(command, shell=True, check=True, capture_output=True,
                          text=True).stdout.splitlines()


def transcripts(path):
    """grep drops the many requests that no rule needs, far sooner than Python would."""
    avs("export", "--mandatory", "--out", "all", path)
    Path("wanted").write_text(rf" (reset|step|set gpr [12] |{LATCH})")
    requests = [line.split() for line in lines_of("LC_ALL=C grep -Ef wanted all")]
    replies = lines_of(f"LC_ALL=C grep -v ' get [gm]' all | '{PROGRAM}' serve | grep -v ' ok 0$'")
    answered = {line.split(" ", 2)[1] for line in replies}
    words = sorted({f"0x{value:0>{2 * int(length)}}"
                    for _, verb, _, length, value in requests if verb == "step"})
    assembly = dict(zip(words, avs("disasm", stdin="\n".join(words)).stdout.upper().splitlines()))
    cases = []
    for sequence, verb, name, index, value in requests:
        if verb == "reset":
            cases.append([])
        elif verb == "step":
            text = assembly[f"0x{value:0>{2 * int(index)}}"]
            cases[-1].append("!" * (sequence in answered) + text)
        elif verb == "set":
            cases[-1].append(f"SET {name} {index} {value}".upper())
        elif sequence in answered:
            cases[-1].append("LATCHED")
    return ["\n".join(case) + "\n" for case in cases]


def broken_rules(path):
    patterns = {name: re.compile(rule, re.M) for name, rule in RULES.items()}
    return [(name, text) for text in dict.fromkeys(transcripts(path))
            for name, pattern in patterns.items() if pattern.search(text)]


def test_no_mandatory_case_breaks_a_rule():
    broken = broken_rules(ROOT / "vectors")
    assert not broken, "\n".join(f"{name}:\n{text}" for name, text in broken[:10])


def test_each_rule_finds_its_case():
    def steps(*instructions):
        return [{"exec": instruction} for instruction in instructions]

    load = steps("BSTART.TLOAD U8", "B.IOT mask=1111, last, ->T<1>", "BSTOP")
    cases = {
        "erratum 3": steps("BSTART.TLOAD U8", "B.IOR a0",
                           "B.DATR {NORM, U8, Zero, EQ, Default, 0, 0}"),
        "erratum 5": steps("BSTART DIRECT, 0x80", "BSTART.STD FALL"),
        "erratum 6": load * 2 + steps("BSTART.TSTORE U8", "B.IOT T#1, mask=1111, last"),
        "erratum 10": steps("BSTART.SFU TROWMAX, U32", "B.IOR zero"),
        "erratum 11": [*steps("BSTART.STD FALL"),
                       {"exec": "0x00007027", "fault": "illegal-instruction"},
                       {"probe": {"block.active": "1"}}],
        "erratum 13": [{"set": {"a0": "0x100"}}, *steps("FENTRY [ra ~ ra], sp!, 8")],
        "erratum 28": steps("addi zero, 8, ->ra", "BSTART.STD RET")}
    Path("case.json").write_text(json.dumps({
        "format": 1, "id": "BROKEN", "summary": "Each case breaks one rule.",
        "cases": [{"name": name, "steps": case} for name, case in cases.items()]}))
    equal([name for name, _ in broken_rules("case.json")], list(RULES))


main(globals())
