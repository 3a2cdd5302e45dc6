#!/usr/bin/python3
"""What the words of the mandatory cases, programs apart, have between them."""

import subprocess
import sys
from collections import Counter, defaultdict
from functools import cache

from harness import ROOT, avs, equal, main

sys.path.insert(0, str(ROOT))

from generators.isa.forms import DESTINATION_FIELDS, FORMS, SOURCE_FIELDS, decode  # noqa: E402


@cache
def stepped():
    """Each instruction, and how often it is stepped."""
    avs("export", "--mandatory", "--out", "requests",
        *(ROOT / "vectors" / name for name in ("arch", "block", "scalar", "tile")))
    lines = subprocess.run(["grep", "-o", " step .*", "requests"], check=True, capture_output=True,
                           text=True).stdout.splitlines()
    words = ((decode(int(line.split()[3], 16), int(line.split()[2])), count)
             for line, count in Counter(lines).items())
    return [(instruction, count) for instruction, count in words if instruction]


def test_most_blocks_end_without_a_stop():
    families = Counter()
    for instruction, count in stepped():
        families[instruction.form.family] += count
    starts = families["START"] + families["TILE"]
    print(f"# {starts} starts, {families['STOP']} stops")
    assert 4 * families["STOP"] < starts


def test_each_small_field_takes_every_value():
    """Forms that have a register field at the same bits count as one. RAM need not be at 0, so
    `zero` need not be a base."""
    def place(form, field):
        is_register = field in SOURCE_FIELDS + DESTINATION_FIELDS
        return (form.family, form.length, field, *form.pieces[field]) if is_register else (
            form.mnemonic, field)

    seen = defaultdict(set, {place(form, field): {0} for form in FORMS.values()
                             for field in form.pieces.keys() & {"base", "target"}})
    for instruction, _ in stepped():
        for field, value in instruction.fields.items():
            seen[place(instruction.form, field)].add(value)
    missing = {place(form, field): sorted(values) for form in FORMS.values()
               for field in form.pieces
               if len(form.values(field)) <= 128 and (
                   values := set(form.assigned.get(field, form.values(field)))
                   - seen[place(form, field)])}
    equal(missing, {})


main(globals())
