#!/usr/bin/python3
"""pto-avs diff."""

from pathlib import Path

from harness import avs, contains, equal, main
from samples import FAILS, PASSES, excuse_file, step, unruly, vector

FAILS_OTHERWISE = [{"expect": {"a1": "2"}}]
DISPUTED = {"steps": FAILS, "disputed": "two readings"}
UNSUPPORTED = [step("unsupported")]
ERROR = [step("error")]


def store(path, cases, *flags):
    avs("run", "--pipe", unruly(), "--json", path, *flags, vector(cases), status=None)


def diff(old, new, *flags, status):
    store("old.json", old)
    store("new.json", new)
    return avs("diff", *flags, "old.json", "new.json", status=status).stdout.splitlines()


def test_each_kind_of_change_is_listed():
    lines = diff({"g": PASSES, "f": FAILS, "c": FAILS, "n": PASSES, "p": PASSES, "s": FAILS},
                 {"a": PASSES, "n": FAILS, "c": FAILS_OTHERWISE, "f": PASSES, "p": PASSES,
                  "s": FAILS}, status=1)
    equal(lines, ["newly failing\tT-v\tn\tpass\tfail\ta0: expected 0x2, observed 0x1",
                  "changed\tT-v\tc\tfail\tfail\ta1: expected 0x2, observed 0x0",
                  "fixed\tT-v\tf\tfail\tpass\t-",
                  "added\tT-v\ta\t-\tpass\t-",
                  "gone\tT-v\tg\tpass\t-\t-",
                  *(f"# 1 {kind}: \"A test\" fails, as in '{name}'"
                    for kind, name in (("newly failing", "n"), ("changed", "n"), ("fixed", "f"))),
                  "# 1 newly failing, 1 changed, 1 fixed, 1 added, 1 gone, 2 unchanged"])


def test_exit_statuses():
    for old, new, status in [
            (FAILS, FAILS, 0), (FAILS, PASSES, 0), (None, PASSES, 0), (PASSES, DISPUTED, 0),
            (UNSUPPORTED, UNSUPPORTED, 0), (PASSES, FAILS, 1), (None, FAILS, 1),
            (DISPUTED, FAILS, 1), (FAILS, FAILS_OTHERWISE, 1), (PASSES, UNSUPPORTED, 1),
            (FAILS, UNSUPPORTED, 1), (PASSES, None, 1), (PASSES, ERROR, 3), (ERROR, ERROR, 3)]:
        diff(*({"other": PASSES, **({"c": steps} if steps else {})} for steps in (old, new)),
             status=status)


def test_the_first_release_s_name_for_a_register_is_no_change():
    store("new.json", {"c": FAILS})
    text = Path("new.json").read_text()
    contains(text, '"a0: expected')
    Path("old.json").write_text(text.replace('"a0: expected', '"r2 (a0): expected'))
    contains(avs("diff", "old.json", "new.json").stdout, "1 unchanged")


def test_gone_cases_can_be_allowed():
    lines = diff({"a": PASSES, "b": PASSES}, {"a": PASSES}, "--allow-gone", status=0)
    contains(lines[0], "gone\tT-v\tb")


def test_an_excused_failure_is_listed_and_passes():
    store("old.json", {"a": PASSES, "c": PASSES})
    store("new.json", {"a": PASSES, "c": FAILS},
          *excuse_file("waivers", [{"id": "T-v", "cases": "c", "reason": "erratum 1"}]))
    contains(avs("diff", "old.json", "new.json").stdout, "c\tpass\tfail (waived)")


def test_bad_input():
    store("old.json", {"c": PASSES})
    contains(avs("diff", "old.json", "missing.json", status=2).stderr, "missing.json")
    contains(avs("diff", "v.json", "old.json", status=2).stderr, "not a report")
    avs("diff", "old.json", status=2)


main(globals())
