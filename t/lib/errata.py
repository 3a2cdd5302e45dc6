"""The readings that a certificate allows."""

from collections import defaultdict

from harness import avs


def allowed_readings():
    """Those of each erratum, the default first."""
    errata = defaultdict(list)
    for line in avs("list", "--readings").stdout.splitlines():
        name, number, marks, _ = line.split("\t")
        if "allowed" in marks.split(","):
            errata[number].insert(0 if "default" in marks else len(errata[number]), name)
    return list(errata.values())


def can_hold(readings):
    return not avs("serve", "--readings", ",".join(readings), status=None).returncode
