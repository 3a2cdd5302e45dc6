"""Tile blocks that depend on one another, on scalar code and on the path taken.

A tile unit works beside the scalar pipeline and takes many cycles, so each order that the program
gives is one that a core has to keep. No program writes more than sixteen tiles to a hand unless it
says so."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from random import Random

from generators.cases.script import COMPUTED, STD, SYS, memory
from generators.common import Case, Vector, ram
from generators.machine.tile.block import HANDS, HAND_SIZE

from .control import NEXT_BIT, PATTERN
from .loop import RESULTS, SCRATCH, TABLE, State, program, repeated, vector
from .tile_text import Products, Tiles, freeing, scalar, scattered, shared_number
from .traps import REPAIRING, VECTORED

FAMILY = "tiles"
PASSES = 3
SMALL, INDICES = Tiles("U16", 2, 2), Tiles("U32", 2, 2, 256)
CUBE = Products("U8", "U32", 1, 2, 4)
# s2 moves over fresh operands and s3 over results. a1 is the stride of both.
OUTPUT = 0x200
WALKING: State = {"s2": ram(TABLE), "s3": ram(OUTPUT), "a1": 4,
                  memory(16, TABLE): scattered(24, 16)}
ONWARD = scalar("addi s2, 8, ->s2", "addi s3, 16, ->s3")
FRESH, SHOW = SMALL("TLOAD s2 a1 ->U"), SMALL("TSTORE M#1 s3 a1")
CONSTANT = SMALL("TLOAD a2 a1 ->N")
LANES, FAULTING = 0x600, "a TLOAD that would trap"
STATE: State = {**WALKING, "a2": ram(TABLE + 40), "a3": ram(LANES), "a5": 8}
PERMUTING: State = {memory(32, LANES): [6, 0, 4, 2]}


def walking(name: str, body: str, state: State = STATE, before: str = CONSTANT,
            passes: int = PASSES) -> Case:
    return program(name, f"""{before}; again: {body}; {ONWARD}
        BSTART.STD COND, <again>; subi s1, 1, ->s1; setc.ne s1, zero; {STD}""",
                   {"s1": passes, **state}, {memory(64, OUTPUT): [COMPUTED] * 2 * passes}, False)


def producers(number: int) -> dict[str, tuple[str, str]]:
    """What comes before each, and the block that writes T from the fresh tile in U."""
    plain = ("TLOAD s2 a1", "TADD U#1 N#1", "TDIVS U#1 a5", "TMULS U#1 a5", "TEXPANDS s1",
             "TMOV U#1", "TTRANS U#1")
    return {**{line.split()[0]: ("", SMALL(f"{line} ->T")) for line in plain},
            "MGATHER": (INDICES("TLOAD a3 a5 ->U"), SMALL("MGATHER U#1 s2 ->T")),
            "a move from Shared": (SMALL.shared("TMOV.L2S.PUBLISH U#1", number),
                                   SMALL.shared("TMOV.S2L.BROADCAST ->T", number))}


def consumers(source: str, number: int) -> dict[str, tuple[str, str]]:
    """What comes before the producer, and the blocks that take `source` to memory."""
    plain = {"the left of TSUB": "TSUB {} N#1", "the right of TSUB": "TSUB N#1 {}",
             "TREM": "TREM {} N#1", "TTRANS": "TTRANS {}", "TCOLSUM": "TCOLSUM {}"}
    return {"TSTORE": ("", SMALL(f"TSTORE {source} s3 a1")),
            **{name: ("", SMALL(f"{line.format(source)} ->M")
                      + f"; {SHOW}") for name, line in plain.items()},
            "MSCATTER": (INDICES("TLOAD a3 a5 ->M"), SMALL(f"MSCATTER {source} M#1 s3")),
            "a move to Shared": ("", SMALL.shared(f"TMOV.L2S.PUBLISH {source}", number) + "; "
                                 + SMALL.shared("TMOV.S2L.BROADCAST ->M", number) + f"; {SHOW}")}


def results() -> Iterator[Case]:
    """At distance 2, a quicker block writes the same hand between the two."""
    for first, second, distance in product(producers(0), consumers("T#1", 0), (1, 2)):
        if distance == 1 or second in ("TSTORE", "the right of TSUB"):
            name = f"{first} into {second}, at distance {distance}"
            prepare, produce = producers(shared_number(name))[first]
            ready, consume = consumers(f"T#{distance}", shared_number(name) ^ 1)[second]
            between = SMALL("TMOV N#1 ->T") * (distance - 1)
            yield walking(name, f"{FRESH}; {prepare}; {ready}; {produce}; {between}; {consume}",
                          {**STATE, **PERMUTING} if prepare or ready else STATE)


def factors() -> Iterator[Case]:
    left, right = CUBE.load_left("s2 ->U"), CUBE.load_right("s2 a5 ->M")
    start, show = CUBE.move_sums("TLOAD s2 ->N"), CUBE.move_sums("TSTORE N#1 s3")
    multiply, accumulate = CUBE("TMATMUL U#1 M#1 ->N"), CUBE("TMATMUL_ACC N#1 U#1 M#1 ->N")
    bias = Tiles("U32", 1, 2)("TLOAD s2 ->T")
    shared = Tiles("U8", 4, 2).shared("TLOAD s2 a5", 77)
    for name, blocks in {
            "TLOAD into the left factor": (right, left, multiply),
            "TLOAD into the right factor": (left, right, multiply),
            "TLOAD into a Shared factor": (left, shared, CUBE("TMATMUL U#1 ->N", 77)),
            "TLOAD over a Shared factor in use": (
                left, shared, CUBE("TMATMUL U#1 ->N", 77),
                Tiles("U8", 4, 2).shared("TLOAD a2 a5", 77)),
            "TLOAD into the accumulator": (left, right, start, accumulate),
            "TLOAD into the bias": (left, right, bias, CUBE("TMATMUL_BIAS U#1 M#1 T#1 ->N")),
            "TMATMUL into the accumulator": (left, right, multiply, accumulate),
            "four sums in a row": (left, right, start, *[accumulate] * 4),
            "TGEMV into the accumulator": (left, right, CUBE("TGEMV U#1 M#1 ->N"),
                                           CUBE("TGEMV_ACC N#1 U#1 M#1 ->N"))}.items():
        yield walking(name, "; ".join((*blocks, show)), {**STATE, "a5": 2}, "")


# Each leaves in a7 what a6 holds, the slow way.
SCALAR_PRODUCERS = {"ADDI": "addi a6, 0, ->a7", "MUL": "mul a6, s4, ->a7",
                    "DIVU": "divu a6, s4, ->a7", "LDI": "sdi a6, [s5, 0]; ldi [s5, 0], ->a7"}


def register_users() -> dict[str, tuple[str, str, str]]:
    """What makes each pass's value in a6, the block that reads a7, and the store of its result."""
    stride, width = "slli s1, 2, ->a6", "addi s1, 0, ->a6"
    counted = Tiles("U16", 1, 4)("TCI s1 ->M").replace(
        "zero, 4, ->LB0", "a7, 0, ->LB0; B.DIM zero, 4, ->LB2")
    rows = Tiles("U16", 4, 2)("TLOAD s2 a1 ->M").replace("zero, 4, ->LB1", "a7, 0, ->LB1")
    return {"the base of TLOAD": ("addi s2, 0, ->a6", SMALL("TLOAD a7 a1 ->M"), SHOW),
            "the stride of TLOAD": (stride, SMALL("TLOAD s2 a7 ->M"), SHOW),
            "the base of TSTORE": ("addi s3, 0, ->a6", SMALL("TSTORE N#1 a7 a1"), ""),
            "the stride of TSTORE": (stride, SMALL("TSTORE N#1 s3 a7"), ""),
            "the operand of TADDS": (width, SMALL("TADDS N#1 a7 ->M"), SHOW),
            "the columns of TCI": (width, counted, SHOW),
            "the rows of TLOAD": (width, rows, SHOW)}


def registers() -> Iterator[Case]:
    state: State = {**STATE, "s4": 1, "s5": ram(SCRATCH), "a7": 0}
    for user, (value, block, show) in register_users().items():
        for name, text in SCALAR_PRODUCERS.items():
            yield walking(f"{name} into {user}", f"{scalar(value, text)}; {block}; {show}", state)
        busy = SMALL("TDIV N#1 N#1 ->T", "TDIV T#1 N#1 ->T")
        yield walking(f"a write to {user} just after it", f"""{scalar(value, "addi a6, 0, ->a7")}
            {busy}; {block}; {scalar("addi zero, 0, ->a7")}; {show}""", state)


PAGE, WORD = Tiles("U32", 16, 16), Tiles("U32", 1, 1)


def writers(value: str, hand: str, number: int) -> dict[str, tuple[str, str]]:
    """What comes before each, and the access, which gives the word at s4 this value."""
    return {"SWI": ("", scalar(f"swi {value}, [s4, 0]")),
            "TSTORE": (PAGE(f"TEXPANDS {value} ->{hand}"), PAGE(f"TSTORE {hand}#1 s5 a1")),
            "a Shared TSTORE": (
                f"{WORD(f'TEXPANDS {value} ->{hand}')}; "
                + WORD.shared(f"TMOV.L2S.PUBLISH {hand}#1", number),
                WORD.shared("TSTORE s4", number)),
            "MSCATTER": (WORD(f"TEXPANDS {value} ->{hand}"), WORD(f"MSCATTER {hand}#1 N#1 s4"))}


def readers() -> dict[str, tuple[str, str]]:
    """The access to the word at s4, and what brings the value to a4."""
    def copied(tiles: Tiles, address: str) -> str:
        return f"{tiles(f'TSTORE M#1 {address} a1')}; {scalar('lwui [s6, 0], ->a4')}"

    return {"LWUI": (scalar("lwui [s4, 0], ->a4"), ""),
            "TLOAD": (PAGE("TLOAD s5 a1 ->M"), copied(PAGE, "s7")),
            "MGATHER": (WORD("MGATHER N#1 s4 ->M"), copied(WORD, "s6"))}


def ordered(name: str, body: str, offset: int) -> Case:
    """The two accesses meet at one word of a tile of 1 KiB."""
    page, copy = 0x4000, 0x5000
    return repeated(name, f"{scalar('addi s1, 16, ->a2', 'addi s1, 32, ->a3')}; {body}", {
        "a1": 64, "s4": ram(page + offset), "s5": ram(page), "s6": ram(copy + offset),
        "s7": ram(copy)}, PASSES, WORD("TEXPANDS ->N"),
        expected={memory(64, RESULTS): [COMPUTED] * PASSES}, watches_memory=False)


def access_pairs(end: str) -> Iterator[tuple[str, str, str]]:
    """The older access, the younger and their program. One of the two writes."""
    for first, second in product(writers("", "T", 0), [*readers(), *writers("", "T", 0)]):
        number = shared_number(f"{first} {second} {end}")
        prepare, write = writers("a2", "T", number)[first]
        if second in readers():
            read, show = readers()[second]
            yield first, second, f"{prepare}; {write}; {read}; {show}"
            yield second, first, f"{prepare}; {read}; {write}; {show}"
        else:
            ready, again = writers("a3", "U", number ^ 1)[second]
            yield first, second, f"{prepare}; {ready}; {write}; {again}; {readers()['LWUI'][0]}"


def memory_order() -> Iterator[Case]:
    for end, offset in (("first", 0), ("last", 1020)):
        for older, younger, body in access_pairs(end):
            both = {older, younger}
            if both - {"SWI", "LWUI"} and (offset or both & {"TLOAD", "TSTORE"}):
                yield ordered(f"{younger} after {older}, at the {end} word", body, offset)


def skippable(number: int) -> dict[str, tuple[str, str, str]]:
    """What comes first, a block that may not run, and the block that shows whether it did."""
    show = SMALL("TSTORE T#1 s3 a1")
    return {"TLOAD": ("", SMALL("TLOAD s2 a1 ->T"), show),
            "TADD": ("", SMALL("TADD T#1 N#1 ->T"), show),
            "TSTORE": ("", SMALL("TSTORE N#1 s3 a1"), STD),
            "a Shared TLOAD": (SMALL.shared("TLOAD a2 a1", number),
                               SMALL.shared("TLOAD s2 a1", number),
                               SMALL.shared("TSTORE s3 a1", number)),
            FAULTING: ("", SMALL("TLOAD x0 a1 ->T"), show)}


CALL = "BSTART.STD DIRECT, <there>; setret <{0}>, ->ra; {0}: " + STD
# What comes before the loop, and the way round the block. The first three never run it.
WAYS = {"after a DIRECT block": ("", "BSTART.STD DIRECT, <there>; {0}; there:"),
        "after a taken branch": ("", "BSTART.STD COND, <there>; setc.ne s1, zero; {0}; there:"),
        "after a trap that does not return": (VECTORED, SYS + "; ldi [x0, 0], ->a7; {0}; there:"),
        "under a branch that varies": (
            "", NEXT_BIT + "; BSTART.STD COND, <there>; setc.eq x1, zero; {0}; there:"),
        "on each side of a trap that returns": (
            REPAIRING, "{0}; " + scalar("addi s2, 1, ->x0", "ldi [x0, 0], ->a7") + "; {0}"),
        "in a routine that is called twice": ("there: {0}; BSTART.STD RET; _start:",
                                              f"{CALL.format('once')}; {CALL.format('twice')}")}


def paths() -> Iterator[Case]:
    state: State = {**STATE, "x0": ram(SCRATCH + 1), "x2": "<there>", "s8": PATTERN >> 2}
    for effect in skippable(0):
        for way, (before, body) in list(WAYS.items())[:3 if effect == FAULTING else None]:
            name = f"{effect} {way}"
            first, block, show = skippable(shared_number(name))[effect]
            yield walking(name, f"{body.format(block)}; {show}", state,
                          f"{before.format(block)}; {CONSTANT}; {SMALL('TMOV N#1 ->T')}; {first}",
                          5)


class Chain:
    """Three strands of blocks. Each block keeps all that its strand knows, so that one wrong result
    reaches an end. A tile is its hand and its turn there."""

    def __init__(self, seed: int) -> None:
        self.draw = Random(seed)
        self.written = dict.fromkeys(HANDS, 1)
        self.ends = [(hand, 1) for hand in HANDS[:3]]

    def depth(self, strand: int) -> int:
        hand, turn = self.ends[strand]
        return self.written[hand] - turn + 1

    def position(self, strand: int) -> str:
        return f"{self.ends[strand][0]}#{self.depth(strand)}"

    def blocks(self, own: str, hand: str) -> str:
        other = self.draw.choice(HANDS)
        other += f"#{self.draw.randint(1, min(HAND_SIZE, self.written[other]))}"
        lines = [f"TMULS {own} a0", f"TADDS {own} a0", f"TTRANS {own}",
                 f"TSTORE {own} a3 a1; TLOAD a3 a1",
                 *(f"{name} {own} {other}" for name in ("TADD", "TSUB", "TXOR") if other != own)]
        return SMALL(*f"{self.draw.choice(lines)} ->{hand}".split("; "))

    def link(self) -> str:
        """The strand that has waited longest and the emptiest hand are the likeliest."""
        strand = max(range(3), key=lambda each: self.depth(each) + 8 * self.draw.random())
        hand = min(HANDS, key=lambda each: self.written[each] + 4 * self.draw.random())
        text = self.blocks(self.position(strand), hand)
        self.written[hand] += 1
        self.ends[strand] = hand, self.written[hand]
        odd = scalar("mul a0, a0, ->t", "add t#1, a0, ->t", "addi t#1, 1, ->a0")
        return f"{odd}; {text}" if self.draw.random() < 0.2 else text


def chains() -> Iterator[Case]:
    step = scalar("addi s2, 8, ->s2")
    first = "; ".join(f"{SMALL(f'TLOAD s2 a1 ->{hand}')}; {step}" for hand in HANDS)
    for seed, length in enumerate((8, 16, 32, 48, 48, 150)):
        chain = Chain(seed)
        body = "; ".join(chain.link() for _ in range(length))
        show = "; ".join(f"{SMALL(f'TSTORE {chain.position(strand)} s3 a1')}; {ONWARD}"
                         for strand in range(3))
        case = program(f"chain {seed} of {length} blocks", f"{first}; {body}; {show}",
                       {**STATE, "a0": 0x9E37})
        yield freeing(case) if length > 48 else case


def reuse() -> Iterator[Case]:
    """The write that frees a register comes while a slow block still has to read or write it."""
    quick = f".rept 16; {SMALL('TEXPANDS s1 ->T')}; .endr"
    slow = replace(PAGE, type="U16")
    load = slow("TLOAD s2 a1 ->T")
    for name, blocks in {
            "a source that is freed": (load, slow("TCOLSUM T#1 ->M"), quick,
                                       slow("TSTORE M#1 s3")),
            "a result that is freed": (load, quick, SMALL("TSTORE T#1 s3 a1")),
            "the oldest tile, read and freed": (
                load, quick.replace("16", "15", 1), slow("TCOLSUM T#16 ->T", "TSTORE T#1 s3"))
    }.items():
        yield freeing(walking(name, "; ".join(blocks), STATE, ""))


def vectors() -> Iterator[Vector]:
    for name, summary, cases in (
            ("RESULTS", "A tile block sees the result of each older one.", results),
            ("FACTORS", "A product waits for its operands, and they outlast it.", factors),
            ("REGISTERS", "A tile block takes each GPR as the program has it then.", registers),
            ("MEMORY", "Scalar and tile accesses to one word keep their order.", memory_order),
            ("PATHS", "A tile block has effects once each time that it is reached.", paths),
            ("CHAINS", "Tiles keep their names as blocks of all units fill the hands.", chains),
            ("REUSE", "A register is used again only when older blocks are done with it.", reuse)):
        yield vector(FAMILY, name, summary, cases())
