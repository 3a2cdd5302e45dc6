"""State that is set is what instructions then find."""

from collections.abc import Iterator, Mapping

from generators.cases.script import NEW, OLD, listed
from generators.common import Case, Value, Vector, ram
from generators.machine.tile.block import Block, Shared, bind


def _core() -> Iterator[Case]:
    for bits in (8, 64):
        yield listed(f"mem{bits} leaves the bytes on either side",
                     {"a0": ram(0xff), f"mem{bits}@{ram(0x100)}": (1 << bits) - 1},
                     ["lbui [a0, 0], ->a1", f"lbui [a0, {1 + bits // 8}], ->a2"],
                     {"a1": 0, "a2": 0})
    yield listed("register zero stays zero", {"r0": OLD}, ["addi zero, 1, ->a1"],
                 {"a1": 1, "r0": 0})


def _square(data: Value, **members: Value) -> Mapping[str, Value]:
    return {"capacity": 128, "valid_rows": 2, "valid_columns": 2, **members, "data": data}


def _inner() -> Iterator[Case]:
    yield listed("a system register", {"sysreg@0": OLD}, ["BSTART.SYS FALL", "ssrget 0, ->a0"],
                 {"a0": OLD})
    yield listed("a queue entry", {"t#1": OLD, "u#1": NEW}, ["add t#1, u#1, ->t"],
                 {"t#1": OLD + NEW, "t#2": OLD, "queue.t.valid@1": 1, "queue.t.valid@2": 0,
                  "queue.u.valid@0": 1, "queue.u.valid@1": 0})
    store = Block("TSTORE", "U8", bindings=[Shared(3)], registers=["a0", "a1"])
    yield listed("a Shared tile",
                 {"a0": ram(0x100), "a1": 2, "shared@3": _square([[1, 2], [3, 4]], type="U8")},
                 [*store.header(), "BSTOP"], {f"mem8@{ram(0x100)}": [1, 2, 3, 4, 0]})
    # A predicate that is set has as many physical rows as valid ones, so the tile must too.
    select = Block("TSELS", "U32", (2, 2, 16), bind(["T#1", "U#1"], [("M", 128)]), ["a0"])
    yield listed("a predicate", {"a0": 9, "tile@0": _square([[1, 0], [0, 1]], columns=16),
                                 "tile@16": _square([[1, 2], [3, 4]], type="U32", columns=16)},
                 [*select.header(), "BSTOP"],
                 {"tile@32": {"type": "U32", "data": [[1, 9], [9, 4]]}})


def generate() -> Iterator[Vector]:
    yield Vector("KIT-ARCH-SET-CORE", "Setting core state changes what it names, and no more.",
                 "arch", ["LBUI", "ADDI"], "state-transition", list(_core()), folder="STATE")
    yield Vector("KIT-ARCH-SET-INNER", "Instructions find the inner state that was set.", "arch",
                 ["SSRGET", "ADD", "TSTORE", "TSELS"], "state-transition", list(_inner()),
                 inner="Its subject is the inner names themselves.", folder="STATE")
