#!/usr/bin/python3
"""The suite's mandatory cases reach every tile operation, with every data type."""

import re
import sys
from collections import Counter, defaultdict
from functools import cache
from itertools import product
from pathlib import Path

from harness import ROOT, avs, equal, main

sys.path.insert(0, str(ROOT))

from generators.machine.tile.type_sets import ALL, CONTRACT, LEGAL  # noqa: E402

OPERATIONS = re.findall(r"^OPERATION\((\w+),", (ROOT / "isa/tile_operations.def").read_text(), re.M)
TYPES = {"legality-by-asl": LEGAL, "legality-by-contract": CONTRACT}


def pair_of(instruction):
    """The operation and type that a BSTART names, from its assembly."""
    *_, name, data_type = re.split(r",? ", instruction)
    name = name.removeprefix("BSTART.").replace(".", "_")
    return re.sub(r"(?<!_)MX", "_MX", name), data_type


def traffic(reading, *selection):
    """Each run's steps, as a word and whether it trapped, and whether it reads memory back."""
    avs("export", "--mandatory", "--out", "requests", *selection)
    requests = Path("requests").read_text()
    replies = avs("serve", "--readings", reading, stdin=requests).stdout
    runs = []
    for request, reply in zip(requests.splitlines(), replies.splitlines()):
        _, verb, name, _, word = request.split()
        if verb == "reset":
            runs.append({"steps": [], "reads": False})
        elif verb == "step":
            runs[-1]["steps"].append((f"0x{word:0>8}", " trap " in reply))
        elif verb == "get" and name.startswith("mem"):
            runs[-1]["reads"] = True
    return runs


def blocks(reading, *selection):
    """The pairs whose blocks were refused, those that gave a result that was looked at, and how
    many blocks each kind of word ended."""
    runs = traffic(reading, *selection)
    words = sorted({word for run in runs for word, _ in run["steps"]})
    assembly = dict(zip(words, avs("disasm", stdin="\n".join(words)).stdout.splitlines()))
    found, ends = defaultdict(set), Counter()
    for run in runs:
        checked = run["reads"] and not any(trapped for _, trapped in run["steps"])
        pair = None
        for word, trapped in run["steps"]:
            text = assembly[word]
            if "mask=0000" in text:
                pair = None
            elif end := re.search("BSTART|BSTOP", text):
                if pair and (trapped or checked):
                    found["refused" if trapped else "result"].add(pair)
                    ends[end[0]] += 1
                pair = pair_of(text) if re.match(r"BSTART\.(VEC|SFU|[TMG])\S* ", text) else None
    return found, ends


@cache
def suite(reading):
    return blocks(reading, ROOT / "vectors/tile")


def legal_pairs(reading):
    return {(name, data_type) for name in OPERATIONS for data_type in TYPES[reading][name]}


def test_every_legal_pair_has_a_result():
    """But for TPREFETCH, which reads address 0 on the other PEs, where a core may have no RAM."""
    equal(len(OPERATIONS), 109)
    for reading in TYPES:
        equal({name for name, _ in legal_pairs(reading) - suite(reading)[0]["result"]},
              {"TPREFETCH"})


def test_every_other_pair_is_refused():
    """So the table of legal pairs leaves out none that the model takes."""
    for reading in TYPES:
        others, (found, _) = set(product(OPERATIONS, ALL)) - legal_pairs(reading), suite(reading)
        equal(sorted(others - found["refused"]), [])
        equal(sorted(others & found["result"]), [])


def test_most_blocks_end_by_the_next_start():
    _, ends = suite("legality-by-asl")
    print("#", dict(ends))
    assert ends["BSTART"] > 2 * ends["BSTOP"] > 0, ends


def test_a_block_that_shows_no_result_does_not_count():
    def results(case):
        return blocks("legality-by-asl", "--case", case, ROOT / "vectors/tile/TSUB")[0]["result"]

    assert ("TSUB", "S32") in results("one element")
    for name in ("an empty PE mask does nothing", "no LB0"):
        assert ("TSUB", "S32") not in results(name)


main(globals())
