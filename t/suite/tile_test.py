#!/usr/bin/python3
"""The suite's core cases reach every tile operation, with every data type."""

import re
import sys
from collections import defaultdict
from functools import cache
from itertools import product
from pathlib import Path

from harness import ROOT, avs, equal, main

sys.path.insert(0, str(ROOT))

from generators.machine.tile.type_sets import ALL, CONTRACT, LEGAL  # noqa: E402

OPERATIONS = re.findall(r"^OPERATION\((\w+),", (ROOT / "isa/tile_operations.def").read_text(), re.M)
LEGAL_PAIRS = {(name, data_type) for name in OPERATIONS for data_type in LEGAL[name]}
# A scale and a third operand make five tiles, and erratum 6 leaves only four undisputed.
CROWDED = set(product(("TGEMV_MX_ACC", "TGEMV_MX_BIAS"), ("E4M3", "E5M2", "E2M1X2", "E1M2X2")))


def pair_of(instruction):
    """The operation and type that a BSTART names, from its assembly."""
    *_, name, data_type = re.split(r",? ", instruction)
    name = name.removeprefix("BSTART.").replace(".", "_")
    return re.sub(r"(?<!_)MX", "_MX", name), data_type


def traffic(*selection):
    """Each case's steps, as a word and whether it trapped, and whether it reads memory back."""
    avs("export", "--out", "requests", *selection)
    requests = Path("requests").read_text()
    replies = avs("serve", stdin=requests).stdout
    cases = []
    for request, reply in zip(requests.splitlines(), replies.splitlines()):
        _, verb, name, _, word = request.split()
        if verb == "reset":
            cases.append({"steps": [], "reads": False})
        elif verb == "step":
            cases[-1]["steps"].append((f"0x{word:0>8}", " trap " in reply))
        elif verb == "get" and name.startswith("mem"):
            cases[-1]["reads"] = True
    return cases


def outcomes(*selection):
    """The pairs whose blocks were refused, and those that gave a result that was looked at."""
    cases = traffic("--core", *selection)
    rows = [row.split("\t") for row in avs("list", "--cases", "--core", *selection)
            .stdout.splitlines()]
    equal(len(rows), len(cases))
    words = sorted({word for case in cases for word, _ in case["steps"]})
    assembly = dict(zip(words, avs("disasm", stdin="\n".join(words)).stdout.splitlines()))
    found = defaultdict(set)
    for case, (*_, excuse, _) in zip(cases, rows):
        checked = case["reads"] and not any(trapped for _, trapped in case["steps"])
        pair = None
        for word, trapped in case["steps"]:
            text = assembly[word]
            if text.startswith("BSTART."):
                pair = pair_of(text)
            elif "mask=0000" in text:
                pair = None
            elif text == "BSTOP" and pair and (trapped or checked):
                outcome = "refused" if trapped else "result"
                found[outcome].add(pair)
                if excuse == "-":
                    found[f"undisputed {outcome}"].add(pair)
    return found


@cache
def suite():
    return outcomes(ROOT / "vectors/tile")


def test_every_legal_pair_has_a_result():
    equal(len(OPERATIONS), 109)
    equal(sorted(LEGAL_PAIRS - suite()["result"]), [])


def test_a_pair_is_undisputed_where_the_errata_allow():
    agreed = {(name, data_type) for name, data_type in LEGAL_PAIRS if data_type in CONTRACT[name]}
    equal(agreed - suite()["undisputed result"], CROWDED)


def test_every_other_pair_is_refused():
    """So the table of legal pairs leaves out none that the model takes."""
    others = set(product(OPERATIONS, ALL)) - LEGAL_PAIRS
    equal(sorted(others - suite()["refused"]), [])
    equal(sorted(others & suite()["result"]), [])


def test_every_operation_has_an_undisputed_fault():
    equal(sorted(set(OPERATIONS) - {name for name, _ in suite()["undisputed refused"]}), [])


def test_a_block_that_shows_no_result_does_not_count():
    folder = ROOT / "vectors/tile/TSUB"
    assert ("TSUB", "S32") in outcomes("--case", "one element", folder)["result"]
    for name in ("an empty PE mask does nothing", "no LB0"):
        assert ("TSUB", "S32") not in outcomes("--case", name, folder)["result"]


main(globals())
