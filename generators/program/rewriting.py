"""Programs that store over their own code."""

from collections.abc import Iterator
from itertools import product

from generators.cases.script import COMPUTED, NOTHING, STD, SYS
from generators.common import Case, Vector
from generators.isa.syntax import assemble

from .loop import idle, repeated, vector
from .memory import FAMILY, QUEUE_UP, store


def rewritten(name: str, body: str, old: str, new: str, fence: str = "fence.i") -> Case:
    """Each pass swaps two instructions of one length at `patch`, by halfwords."""
    (first, length), (second, _) = assemble(old), assemble(new)
    stores = ";".join(f"srli a0, {8 * offset}, ->t; {store(2, offset, 't#1')}"
                      for offset in range(0, length, 2))
    return repeated(name, body.format(rewrite=f"{SYS}; sub a1, a0, ->a0; {stores}; {fence}",
                                      patch=f"patch: {old}"),
                    {"a0": first, "a1": first + second, "s2": "<patch>"}, passes=6)


def rewritten_code() -> Iterator[Case]:
    changes = {"C.MOVI": ("c.movi 3, ->a4", "c.movi -4, ->a4"),
               "ADDI": ("addi a4, 1, ->a4", "slli a4, 4, ->a4"),
               "HL.ADDI": ("hl.addi a4, 0x1001, ->a4", "hl.subi a4, 0x20002, ->a4")}
    for name, (old, new) in changes.items():
        for distance in (1, 2, 3, 4, 6, 20):
            yield rewritten(f"{name}, {distance} after the fence",
                            f"{{rewrite}}; {idle(distance - 1)}; {{patch}}", old, new)
        yield rewritten(f"{name}, after FENCE.D of fetches", "{rewrite}; {patch}", old, new,
                        "fence.d 15, 15")
        yield rewritten(f"{name}, before the store", f"{STD}; {{patch}}; {{rewrite}}", old, new)
        yield rewritten(f"{name}, behind a jump",
                        f"{{rewrite}}; j <patch>; {idle(20)}; {{patch}}", old, new)
    for distance in (1, 2, 4):
        yield rewritten(f"HL.SSRGET, {distance} after the fence",
                        f"{{rewrite}}; {idle(distance - 1)}; {{patch}}", "hl.ssrget 0, ->a4",
                        "hl.ssrset s1, 0")
    old, new = changes["ADDI"]
    for masks in "8, 0", "0, 8", "8, 1", "1, 8", "8, 8":
        yield rewritten(f"after FENCE.D {masks}", "{rewrite}; {patch}", old, new,
                        f"fence.d {masks}")
    for lead, waiting, distance in product(range(8), (0, 3), (1, 4)):
        yield rewritten(
            f"from word {lead} of a line, behind {2 * waiting} stores, {distance} after the fence",
            f"""{STD}; .rept {lead}; {NOTHING}; .endr; .rept {waiting}; {QUEUE_UP}; .endr
            {{rewrite}}; {idle(distance - 1)}; {{patch}}""", old, new)
    word = assemble(old)[0]
    for lead in range(16):
        # The first fence empties the cache, and one store leaves the least time for a refill.
        yield repeated(f"from word {lead} of a line, into one that is being fetched", f"""{SYS}
            fence.i; sub a1, a0, ->a0; .rept {lead}; {NOTHING}; .endr; swi a0, [s2, 0]; fence.i
            patch: addi a4, 1, ->a4; add a4, a4<<5, ->a4""",
                       {"a0": word, "a1": 2 * word + (0xF0 << 20), "s2": "<patch>"}, 24,
                       expected={"a4": COMPUTED}, watches_memory=False)
    paths = f"{STD}; addi a4, 1, ->a4; {STD}; addi a4, 16, ->a4; {STD}; addi a4, 256, ->a4"
    for name, old, new in (
            ("a block's target", "BSTART.STD DIRECT, 12", "BSTART.STD DIRECT, 20"),
            ("a block that stops branching", "BSTART.STD DIRECT, 20", STD),
            ("a jump's target", "j 12", "j 20"), ("a jump that becomes a sum", "j 20",
                                                  "addi a4, 7, ->a4"),
            ("a word that becomes two", "addi a4, 7, ->a4", "0x31963156")):
        yield rewritten(name, f"{{rewrite}}; {{patch}}; {paths}", old, new)


def vectors() -> Iterator[Vector]:
    yield vector(FAMILY, "REWRITTEN CODE", "After FENCE.I, a core runs the code that was stored.",
                 rewritten_code())
