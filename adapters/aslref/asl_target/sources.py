"""What the adapter learns from the specification, its own harness and the state names."""

import hashlib
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from . import ADAPTER, HARNESS, ISA, TargetError
from .corrections import switches
from .tables import indexed_functions

GETTERS = ADAPTER / "harness/getters.txt"
STATE_TABLES = [ISA / "state_names.def", ISA / "tile_state_names.def"]
UPSTREAM = "Upstream_"


class StateName(NamedTuple):
    highest_index: int
    bits: int


def without_comments(text: str) -> str:
    return re.sub(r"(?m)^[ \t]*//.*$", "", text)


def state_names() -> dict[str, StateName]:
    table = "".join(path.read_text(encoding="utf-8") for path in STATE_TABLES)
    rows = re.findall(r'(?m)^STATE\(\w+,\s*"([^"]+)",\s*(\w+),\s*(\d+),', table)
    return {name: StateName(2**64 - 1 if highest == "UINT64_MAX" else int(highest, 0), int(bits))
            for name, highest, bits in rows}


def release() -> str:
    return str(re.findall(r'"(\d+\.\d+\.\d+)"', (ISA / "release.c").read_text(encoding="utf-8"))[0])


def accessor(verb: str, name: str) -> str:
    return f"Avs{verb.title()}_{name.replace('.', '_')}"


def getter_functions() -> str:
    rows = re.findall(r"(?m)^(\S+) +(.+)", without_comments(GETTERS.read_text(encoding="utf-8")))
    return "".join(f"func {accessor('get', name)}(at: integer) => Word\n"
                   f"begin\nreturn AvsWord({expression});\nend;\n" for name, expression in rows)


def global_variables(asl: str) -> list[str]:
    """The `var` declarations that stand outside every function."""
    outside = re.sub(r"(?ms)^begin\b.*?^end;", "", without_comments(asl))
    lists = re.findall(r"(?m)^\s*var\s+(\w+(?:\s*,\s*\w+)*)", outside)
    return [name for names in lists for name in re.findall(r"\w+", names)]


def upstream_copy(specification: str, name: str) -> str:
    """The specification's own function `name`, renamed so that a hook can call it."""
    heading = rf"(?m)^((?:(?:pure|readonly|impdef|implementation) )*)func {name}\("
    found = list(re.finditer(heading, specification))
    found = [match for match in found if "implementation" in match[1]] or found
    if len(found) != 1:
        raise TargetError(f"the specification defines {name} {len(found)} times, not once: "
                          f"is it the assembled pto-spec.asl of PTO {release()}?")
    qualifier = re.sub(r"impdef |implementation ", "", found[0][1])
    rest = specification[found[0].end():].partition("\nend;")[0]
    return f"{qualifier}func {UPSTREAM}{name}({rest}\nend;\n"


class Sources:
    def __init__(self, aslref: Path, specification_path: Path, corrections: Collection[str] = (),
                 index_tables: bool = False) -> None:
        specification = specification_path.read_text(encoding="utf-8", errors="replace")
        harness = "".join(path.read_text(encoding="utf-8") for path in HARNESS)
        getters = getter_functions()
        code = without_comments(harness) + getters
        wrapped = sorted(set(re.findall(rf"\b{UPSTREAM}(\w+)", code)))
        self.aslref = aslref
        self.specification = specification_path
        self.names = state_names()
        self.accessors = set(re.findall(r"\bfunc (Avs[GS]et_\w+)", code))
        self.variables = global_variables(specification) + global_variables(harness)
        self.functions = "".join([switches(corrections), getters,
                                  *(upstream_copy(specification, name) for name in wrapped)])
        self.tables = indexed_functions(without_comments(specification)) if index_tables else ""

    def digest(self) -> bytes:
        """Changes with anything that could change what ASLRef prints for a plan."""
        code = [Path(__file__).with_stem(name) for name in ("interpreter", "program", "sources")]
        paths = [self.aslref, self.specification, *HARNESS, GETTERS, *code]
        contents = [(self.functions + self.tables).encode(), *(path.read_bytes() for path in paths)]
        return b"".join(hashlib.sha256(content).digest() for content in contents)
