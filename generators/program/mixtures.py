"""Seeded loops in which many hazards meet, and whose data steers their branches."""

from collections.abc import Iterator
from random import Random

from generators.cases.script import COMPUTED, STD, SYS, memory
from generators.common import Case, Value, Vector, ram

from .calls import PLAIN_RETURNS, PUSH
from .loop import SCRATCH, STACK, repeated, vector
from .memory import LETTERS, load, store
from .traps import SKIPPING

REGISTERS = ("a0", "a1", "a2", "a3")


class Draw(Random):
    """`is_plain` keeps to the common instructions."""

    is_plain = False

    def either(self, rare: str, common: str) -> str:
        return common if self.is_plain else rare


def source(draw: Draw) -> str:
    return draw.choice((*REGISTERS, "t#1", "t#1", "t#2", "t#4", "u#1", "u#1", "u#3", "a4"))


def instruction(draw: Draw) -> str:
    left, right, target = source(draw), source(draw), draw.choice((*REGISTERS, "t", "t", "u"))
    size = draw.choice(list(LETTERS))
    offset = draw.randrange(0, 16, size)
    return draw.choice((
        *(f"{name} {left}, {right}, ->{target}"
          for name in ("add", "sub", draw.either("xor", "or"), draw.either("addw", "add"), "mul")),
        f"addi {left}, {draw.randrange(4096)}, ->{target}",
        draw.either(f"c.movr {left}", f"slli {left}, 1") + f", ->{target}",
        f"srli {left}, {draw.randrange(1, 9)}, ->{target}", f"divu {left}, s1, ->{target}",
        draw.either(f"csel {source(draw)},", "cmp.ltu") + f" {left}, {right}, ->{target}",
        f"add a4, {left}, ->a4", f"add a4, {right}, ->a4",
        load(size, offset, target, draw.random() < 0.5 or draw.is_plain),
        load(size, offset, target, draw.is_plain), store(size, offset, left),
        store(size, offset, right)))


def block(draw: Draw, number: int, last: int) -> str:
    body = [instruction(draw) for _ in range(draw.randrange(1, 7))]
    target = f"<block{min(number + draw.choice((1, 2, 2, 3)), last)}>"
    falling, branching = (STD, draw.either("C.BSTART.STD FALL", STD)), f"BSTART.STD COND, {target}"
    start = draw.choice((*falling, *[branching] * 3,
                         draw.either(f"C.BSTART COND, {target}", branching)))
    if start not in falling:
        body.insert(draw.randrange(len(body) + 1), f"setc.ltu {source(draw)}, {source(draw)}")
    stop = draw.choice(("", "", "", "BSTOP", "C.BSTOP"))
    return f"block{number}: {start}; {';'.join(body)}; {stop}"


def eventful_block(draw: Draw, number: int, last: int) -> str:
    """One block in two has calls, frames, traps, reservations or system registers."""
    def some(*events: str) -> str:
        """The events in their order, with few instructions between them."""
        return ";".join(f"{event}; {instruction(draw) * draw.randrange(2)}" for event in events)

    first, end = sorted(draw.choices(REGISTERS, k=2))
    target, frame = draw.choice((*REGISTERS, "t", "u")), f"[{first} ~ {end}], sp!, 32"
    address = f"andi {source(draw)}, {draw.choice((1, 9, 12))}, ->x0; add x0, s2, ->x0"
    return block(draw, number, last) if draw.random() < 0.5 else f"block{number}: " + draw.choice((
        some(STD, draw.either(f"FENTRY {frame}", f"subi sp, 32, ->sp; sdi {first}, [sp, 8]"), STD,
             draw.either(f"FEXIT {frame}", f"ldi [sp, 8], ->{end}; addi sp, 32, ->sp")),
        some(f"BSTART.STD DIRECT, <{draw.choice(('leaf', 'framed'))}>; setret <back{number}>, ->ra",
             f"back{number}: {STD}"),
        some(STD, address, f"ldi [x0, 0], ->{target}"),
        some(STD, address, f"sdi {source(draw)}, [x0, 0]"),
        some(STD, f"ldi [s2, 0], ->{target}", f"sdi {source(draw)}, [s2, 0]") if draw.is_plain
        else some(STD, f"lr.d [s2], ->{target}", f"sc.d {source(draw)}, [s2], ->{target}"),
        some(SYS, f"ssrset {source(draw)}, 0", draw.choice(("", "ebreak 2")),
             f"ssrget 0, ->{target}")))


def routines(draw: Draw) -> str:
    enter = draw.either("FENTRY [ra ~ s1], sp!, 24", PUSH)
    leave = draw.either("FRET.STK [ra ~ s1], sp!, 24", PLAIN_RETURNS["JR"])
    return f"""leaf: BSTART.STD RET; {instruction(draw)}; {instruction(draw)}
        framed: {STD}; {enter}; {instruction(draw)}; {STD}; {instruction(draw)}
        {leave}; {SKIPPING}"""


def mixture(seed: int, is_eventful: bool = False, across: int = 0, is_plain: bool = False) -> Case:
    """With `across`, its code lies on both sides of that address, and its data above."""
    draw, count = Draw(seed), 14 if is_eventful else 10
    draw.is_plain = is_plain
    piece, scratch = eventful_block if is_eventful else block, across + SCRATCH
    state: dict[str, Value] = {name: draw.getrandbits(64) for name in (*REGISTERS, "a5")}
    # No value may die away, so each pass stirs a new one into every register.
    stir = ";".join(f"add {name}, a5, ->{name}; add a4, {name}, ->a4" for name in REGISTERS)
    body = ";".join(piece(draw, number, count) for number in range(count))
    if is_eventful:
        state |= {"sp": ram(across + STACK), "x2": "<there>"}
    state |= {"s2": ram(scratch), memory(64, scratch): [draw.getrandbits(64)] * 2}
    before = (f"{routines(draw)};" if is_eventful else "") + ";".join(
        f"addi {name}, 0, ->{queue}" for queue in "tu" for name in REGISTERS)
    if across:
        before, state["x3"] = f"home: {STD}; .org ram+{across - 0x100:#x}; {before}", "<home>"
    return repeated(f"seed {seed}", f"{body}; block{count}: {STD}; {stir}", state, 12, before,
                    "jr x3, 0" * bool(across), dict.fromkeys(REGISTERS, COMPUTED))


def vectors() -> Iterator[Vector]:
    yield vector("dependences", "MIXTURES", "Seeded loops of arithmetic, accesses and branches on "
                 "a few registers give their results. Seeds below 12 mix in rarer forms.",
                 (mixture(seed, is_plain=seed >= 12) for seed in range(32)))
    yield vector("control", "MIXTURES", "Seeded loops with calls and traps give their results. "
                 "Seeds below 124 mix in frames, reservations and rarer forms.",
                 (mixture(seed, True, is_plain=seed >= 124) for seed in range(100, 140)))
    yield vector("scale", "MIXTURES", "Calls, frames and traps keep the high bits of addresses.",
                 (mixture(seed, True, across << 20)
                  for seed, across in enumerate((1, 32, 32, 63), 200)))
