"""The readings that the harness can give the ASL in place of its own."""

import argparse
import re
from collections.abc import Collection

from . import HARNESS, ISA

SWITCH = "AVS_TAKES_"


def available() -> list[str]:
    harness = "".join(path.read_text(encoding="utf-8") for path in HARNESS)
    switched = set(re.findall(rf"(?m)^(?!\s*//).*\b{SWITCH}(\w+)", harness))
    register = (ISA / "errata.def").read_text(encoding="utf-8")
    return [name for constant, name in re.findall(r'READING\((\w+),\s*"([^"]+)"', register)
            if constant in switched]


def ruled() -> list[str]:
    """Those whose other side no certificate allows."""
    errata = (ISA / "errata.def").read_text(encoding="utf-8").split("\nERRATUM(")
    return [name for name in available() for erratum in errata
            if f'"{name}"' in erratum and erratum.count("ALLOWED") == 1]


def chosen(text: str) -> list[str]:
    sets: dict[str, list[str]] = {"all": available(), "ruled": ruled(), "none": []}
    names = {name for word in text.split(",") for name in sets.get(word, [word])}
    for name in names - set(sets["all"]):
        raise argparse.ArgumentTypeError(
            f"no correction is named {name!r}; there are {', '.join([*sets, *sets['all']])}")
    return [name for name in sets["all"] if name in names]


def add_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--corrections", type=chosen, default="all", metavar="NAME,...",
                        help="readings to give the ASL, or all, ruled or none (default: all)")


def switches(corrections: Collection[str]) -> str:
    return "".join(f"constant {SWITCH}{name.upper().replace('-', '_')} = "
                   f"{str(name in corrections).upper()};\n" for name in available())
