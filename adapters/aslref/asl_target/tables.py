"""Indexes the specification's generated tables, in which ASLRef spends most of its time.

A table is a run of statements such as `if form == 7 && ... then ... end;`, up to 1,670 of them.
Only those that name the actual `form` can do anything, so a binary search for these, kept word for
word and in their order, computes the same.
"""

import re
from collections import defaultdict

SHORTEST_TABLE = 40
FUNCTION = re.compile(r"(?ms)^((?:pure|readonly) func \w+\(.*?^begin\n)(.*?)^end;")


def row_pattern(key: str) -> str:
    """ASL cannot mix && with || without brackets, so the first comparison is a condition of all."""
    return rf"    if {key} == (\d+) (?:&&|then).*(?:end;\n|\n(?:        .*\n)+    end;\n)"


def search(key: str, rows: list[tuple[int, str]]) -> str:
    if len(rows) == 1:
        return rows[0][1]
    half = len(rows) // 2
    return (f"if {key} < {rows[half][0]} then\n{search(key, rows[:half])}"
            f"else\n{search(key, rows[half:])}end;\n")


def indexed_table(key: str, table: str) -> str:
    rows: defaultdict[int, str] = defaultdict(str)
    for row in re.finditer(row_pattern(key), table):
        rows[int(row[1])] += row[0]
    return search(key, sorted(rows.items()))


def indexed_body(key: str, body: str) -> str:
    return re.sub(rf"(?m)^(?:{row_pattern(key)}){{{SHORTEST_TABLE},}}",
                  lambda table: indexed_table(key, table[0]), body)


def indexed_functions(specification: str) -> str:
    """A replacement for each function that holds a table. Comments must be gone."""
    functions = []
    for heading, body in FUNCTION.findall(specification):
        # A parameter cannot be assigned to, so it holds one value through the whole table.
        key = re.search(r"\b(form|operation)\s*:", heading)
        if key and not re.search(r"\bels(e|if)\b", body):
            indexed = indexed_body(key[1], body)
            if indexed != body:
                functions.append(f"{heading}{indexed}end;\n")
    return "".join(functions)
