"""A case of one set, some instructions and one expect."""

from collections.abc import Mapping, Sequence

from generators.common import Case, Step, Value, execute, expect, ram, set_state

CODE, HANDLER = 0x1000, 0x2000
OLD, NEW = 0x1111111111111111, 0x2222222222222222


def case(name: str, before: Mapping[str, Value], program: Sequence[str | Step],
         after: Mapping[str, Value]) -> Case:
    steps = [execute(item) if isinstance(item, str) else item for item in program]
    return Case(name, [set_state({"tpc": ram(CODE), **before}), *steps, expect(after)])
