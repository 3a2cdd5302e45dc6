"""Events that meet in a pipeline: any three in a row, and each at any distance from a slow one."""

from collections.abc import Iterator
from itertools import product

from generators.cases.script import COMPUTED
from generators.common import Case, Vector

from .actions import ACTIONS, BYTES, FRAMES, PLAIN, RARE, RESERVATIONS, SYSTEM, TRAPS, Alphabet
from .dependences import FAMILY
from .loop import program, vector

# It counts, so that a write of its own that is lost shows too.
TICK = "addi s4, 1, ->s4"
NEAR, FAR = 13, 72  # a divider that finds a bit in each cycle is done by the second
SLOW = ("MUL", "DIVU", "DIVU to T", "LDI", "SDI", "eight stores")
ALPHABETS = (PLAIN, BYTES, RESERVATIONS, FRAMES, TRAPS, SYSTEM, RARE)
FOLLOWERS = {
    PLAIN: PLAIN.actions, RESERVATIONS: ("LR.D", "SC.D"), FRAMES: ("FENTRY", "FEXIT"),
    TRAPS: ("a load that traps", "a store that traps"), SYSTEM: ("SSRSET", "SSRGET", "EBREAK")}


def triples(alphabet: Alphabet) -> Iterator[Case]:
    for first, second in product((*alphabet.actions, "eight stores"), alphabet.actions):
        yield alphabet.case(
            f"{first}, {second} and each",
            (f"{ACTIONS[first]}; {ACTIONS[second]}; {ACTIONS[third]}"
             for third in alphabet.actions), 2)


def near_distances() -> Iterator[Case]:
    """One of the gaps puts the second event in the very cycle in which the first ends."""
    for alphabet, followers in FOLLOWERS.items():
        for slow, follower in product(SLOW, followers):
            yield alphabet.case(
                f"{slow}, and {follower} at distances 1 to {NEAR}",
                (f"{ACTIONS[slow]}; .rept {gap}; {TICK}; .endr; {ACTIONS[follower]}"
                 for gap in range(NEAR)), 2, "s4")


def far_distances() -> Iterator[Case]:
    """Each pass jumps one word further into the gap."""
    for alphabet, slow, followers, longest in (
            (PLAIN, "DIVU", ("SUB", "ADDI", "DIVU to T", "LDI"), FAR),
            (PLAIN, "FDIV", ("SUB", "ADDI"), FAR // 2),
            (PLAIN, "eight stores", ("LDI", "SHI"), FAR // 2),
            (TRAPS, "DIVU to T", ("a load that traps",), FAR),
            (RESERVATIONS, "LR.D", ("SC.D",), FAR // 2)):
        for follower in followers:
            yield program(f"{slow}, and {follower} at distances up to {longest}", f"""
                {alphabet.before}; again: {alphabet.start}; {ACTIONS[slow]}; jr x1, 0
                gap: .rept {longest}; {TICK}; .endr; last: {ACTIONS[follower]}; {alphabet.fold}
                BSTART.STD COND, <again>; addi x1, 4, ->x1; setc.ltu x1, x3; {alphabet.start}""",
                          {**alphabet.state, "x1": "<gap>", "x3": "<last>"},
                          dict.fromkeys(("a4", "s4"), COMPUTED), False)


def vectors() -> Iterator[Vector]:
    for alphabet in ALPHABETS:
        yield vector(FAMILY, f"TRIPLES {alphabet.name}",
                     "Any three of these in a row keep their order: "
                     f"{', '.join(alphabet.actions)}.", triples(alphabet))
    yield vector(FAMILY, "DISTANCES", "It does not matter in which cycle a slow instruction ends.",
                 [*near_distances(), *far_distances()])
