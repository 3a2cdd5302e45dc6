#!/usr/bin/python3
"""The bundled vectors keep the rules of CONTRIBUTING.md, and each rule can be broken."""

import json
import re
from collections import defaultdict
from pathlib import Path

import yaml

from harness import ROOT, avs, contains, equal, main

VECTORS = ROOT / "vectors"
SURFACES = ("scalar", "block", "tile", "arch", "program")
MOST_BYTES = 25_000_000
GOOD = """format: 1
id: KIT-ONE
summary: An example.
mnemonic: ADD
kind: execution
source: contract
cases:
- {name: one, steps: [{exec: 'add a0, a1, ->a2'}, {expect: {a2: 0}}]}
"""


def rows(*arguments):
    return [line.split("\t") for line in avs("list", *arguments).stdout.splitlines()]


def heading(path):
    """A vector's keys without its cases, which PyYAML would take long to read."""
    text = re.sub(r"^cases:.*?(?=^\w|\Z)", "", path.read_text("utf-8"), flags=re.M | re.S)
    return yaml.load(text, Loader=yaml.CBaseLoader)


def broken_rules(folder):
    """The runner says which cases need inner state, and which source holds for each."""
    needs, sources = defaultdict(set), defaultdict(set)
    for identifier, _, _, state, _, source in rows("--cases", folder):
        needs[identifier].add(state)
        sources[identifier].update(source.split(","))
    for path in sorted(file for file in folder.rglob("*") if file.is_file()):
        parts = path.relative_to(folder).parts
        if parts[0] == "omitted" and path.suffix == ".tsv":
            continue
        if len(parts) != 3 or parts[0] not in SURFACES or path.suffix != ".yaml":
            yield f"{path} is not at SURFACE/MNEMONIC/POINT.yaml"
            continue
        keys = heading(path)
        identifier = keys["id"]
        rules = {
            "has an ID that begins with neither PTO-AVS- nor KIT-":
                identifier.startswith(("PTO-AVS-", "KIT-")),
            "is not named after its ID": path.stem == identifier.lower().removeprefix("pto-avs-"),
            "gives no mnemonic": "mnemonic" in keys,
            "gives no kind": "kind" in keys,
            "has a case without a source": not sources[identifier] & {"", "-"},
            "takes an expectation from the model": "model" not in sources[identifier],
            "has no core case and does not say why": "inner" in keys or "core" in needs[identifier],
            "gives inner but has a core case":
                "inner" not in keys or "core" not in needs[identifier]}
        yield from (f"{path} {rule}" for rule, kept in rules.items() if not kept)


def test_the_bundled_vectors_keep_the_rules():
    broken = list(broken_rules(VECTORS))
    assert not broken, "\n".join(broken[:40])


def test_only_a_bound_case_says_where_a_bounded_tile_file_ends():
    paths = [path for path in VECTORS.rglob("*.yaml") if b"file-is-bounded" in path.read_bytes()]
    fixed = [(path.name, "bound" in case) for path in paths
             for case in yaml.load(path.read_text("utf-8"), Loader=yaml.CBaseLoader)["cases"]
             for outcome in case.get("outcomes", [])
             if "tile-file-is-bounded" in outcome["readings"] and "steps" in outcome]
    assert fixed and all(is_bound for _, is_bound in fixed), fixed


def test_each_claimed_point_has_a_mandatory_case():
    claimed = {row[0] for row in rows(VECTORS) if row[0].startswith("PTO-AVS-")}
    equal(claimed - {row[0] for row in rows("--mandatory", VECTORS)}, set())


def test_each_broken_rule_is_found():
    faults = [("scalar/ADD/kit-one.yaml", "", "", None),
              ("scalar/kit-one.yaml", "", "", "is not at"),
              ("other/ADD/kit-one.yaml", "", "", "is not at"),
              ("scalar/ADD/kit-two.yaml", "", "", "not named after its ID"),
              ("scalar/ADD/my-one.yaml", "KIT-", "MY-", "neither PTO-AVS- nor KIT-")]
    faults += [("scalar/ADD/kit-one.yaml", *change) for change in (
        ("mnemonic: ADD\n", "", "no mnemonic"), ("kind: execution\n", "", "no kind"),
        ("source: contract\n", "", "without a source"),
        ("name: one,", "name: one, source: [contract, model],", "from the model"),
        ("a2: 0", "acr: 0", "does not say why"), ("kind:", "inner: Why.\nkind:", "has a core"))]
    for number, (name, old, new, complaint) in enumerate(faults):
        path = Path(str(number), name)
        path.parent.mkdir(parents=True)
        path.write_text(GOOD.replace(old, new))
        broken = list(broken_rules(Path(str(number))))
        equal(len(broken), 1 if complaint else 0)
        if complaint:
            contains(broken[0], complaint)


def test_the_suite_is_under_25_megabytes():
    size = sum(path.stat().st_size for path in VECTORS.rglob("*") if path.is_file())
    assert 0 < size < MOST_BYTES, f"{size:,} bytes"


def test_the_suite_holds_where_ram_starts_elsewhere():
    profile = {"format": 1, "name": "moved", "revision": "1", "isa": "0.58.3",
               "ram_base": "0x80010000"}
    Path("profile.json").write_text(json.dumps(profile))
    done = avs("run", "--profile", "profile.json", VECTORS, status=None)
    failed = [line for line in done.stdout.splitlines() if line.startswith("not ok")]
    assert done.returncode == 0 and not failed, "\n".join(failed[:20]) + done.stderr


main(globals())
