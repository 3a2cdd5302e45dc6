"""Runs with results of every kind, for the tests of the reports."""

import json
import sys
from pathlib import Path

from harness import ROOT, run_report

sys.path.append(str(ROOT / "t/runner"))
from fixtures import FAILS, PASSES, step, unruly, vector  # noqa: E402

MARKUP = "</script><!--<b id=\"x\">&amp; ']]> é😀"


def excuse_file(key, entries):
    Path(key).write_text(json.dumps({"format": 1, key: entries}))
    return f"--{key}", key


def run_every_kind(*flags):
    """Each case is named for what becomes of it."""
    cases = vector({
        "pass": PASSES, "fail": FAILS, "disputed": {"steps": FAILS, "disputed": "two readings"},
        "unsupported": [step("unsupported")], "waived": FAILS, "known": FAILS, "stale": PASSES,
        "error": [step("crash")], "not-run": PASSES})
    waivers = excuse_file("waivers", [{"id": "T-v", "cases": "waived", "reason": "erratum 1"}])
    known = excuse_file("known-failures", [{"id": "T-v", "case": name, "status": "fail"}
                                           for name in ("known", "stale", "gone")])
    return run_report("--pipe", unruly(), "--restarts", 0, *waivers, *known, *flags, cases,
                      status=1)


def run_with_odd_text(*flags):
    """Markup in a name, and bytes that are no text in a path and a log."""
    path = Path(vector({"c": [step("crash")]}))
    odd = Path("<\x01\udcff>.json")
    odd.write_text(path.read_text().replace('"c"', json.dumps(MARKUP, ensure_ascii=False)))
    return run_report("--pipe", r"printf '<i>\001\033\377\357\277\277&\n' >&2; " + unruly(),
                      *flags, odd, status=3)
