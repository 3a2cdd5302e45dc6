#!/usr/bin/python3
"""The bundled suite exercises the whole ISA through core state."""

import json
from functools import cache
from pathlib import Path

from harness import ROOT, avs, equal, main

ALWAYS_TRAP = {"ACRC", "C_EBREAK", "EBREAK", "ERCOV", "ESAVE", "XB"}
NEVER_LEGAL = {"TIMG2COL"}  # no instruction gives the descriptor that it needs


@cache
def counts():
    avs("coverage", "--core", "--json", "c.json", ROOT / "vectors")
    return json.loads(Path("c.json").read_text())


def test_each_of_the_540_forms_has_core_only_cases():
    forms = counts()["forms"]
    equal(len(forms), 540)
    equal({name for name, form in forms.items() if not form["retired"]}, ALWAYS_TRAP)
    equal([name for name in ALWAYS_TRAP if not forms[name]["faults"]], [])


def test_each_of_the_109_operations_has_core_only_cases():
    operations = counts()["operations"]
    equal(len(operations), 109)
    for outcome, exceptions in (("completed", NEVER_LEGAL), ("refused", set())):
        equal({name for name, by_type in operations.items()
               if not any(commits[outcome] for commits in by_type.values())}, exceptions)


def test_each_reserved_field_value_has_a_core_only_case():
    equal([(name, field) for name, form in counts()["forms"].items()
           for field, goals in form["fields"].items() if goals.get("reserved", {}).get("missing")],
          [])


main(globals())
