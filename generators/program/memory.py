"""Loads, stores and reservations, close enough to be in flight together."""

from collections.abc import Iterator
from itertools import product
from random import Random

from generators.cases.listing import lay_out
from generators.cases.script import COMPUTED, STD, SYS, memory
from generators.common import Case, Vector, ram

from .loop import FIRST, SCRATCH, SECOND, SPACE, STACK, STEP, State, idle, program, repeated, vector

FAMILY = "memory"
LETTERS = {1: "b", 2: "h", 4: "w", 8: "d"}
# Each byte of a0 and a1 differs from every other, and changes its sign from pass to pass.
FRESH = f"{STD}; add a0, a2, ->a0; sub a1, a2, ->a1"
VALUES: State = {"a0": 0xF1E2D3C4B5A69788, "a1": 0x19283746556473FA, "a2": 0x8182838485868787}
WINDOW: State = {**VALUES, "s2": ram(SCRATCH), memory(64, SCRATCH): [FIRST, SECOND]}
# Every address that is one bit away from this lies in the first MiB, and above SPACE.
ALIASED = 0xC8100
# Stores for later ones to wait behind.
QUEUE_UP = "sdi zero, [s0, 0x80]; sdi zero, [s0, 0xc0]"


def store(size: int, offset: int, source: str = "a0", base: str = "s2") -> str:
    return f"s{LETTERS[size]}i {source}, [{base}, {offset}]"


def load(size: int, offset: int, target: str = "a4", is_signed: bool = True) -> str:
    letters = LETTERS[size] + "u" * (size < 8 and not is_signed)
    return f"l{letters}i [s2, {offset}], ->{target}"


def span(size: int, offset: int) -> str:
    return f"{size} at {offset}"


def store_then_load() -> Iterator[Case]:
    for size, other, distance in product(LETTERS, LETTERS, range(1, 5)):
        for offset in range(0, 8, size) if size < other or distance == 1 else [8 - size]:
            for place in range(offset & -other, offset + max(size, other) + 1, other):
                if place < 16 and (distance < 3 or place < offset + size):
                    for is_signed in (True, False)[:1 + (other < 8 and distance % 2 == 0)]:
                        yield repeated(
                            f"a store of {span(size, offset)}, "
                            f"{'a' if is_signed else 'an unsigned'} load of {span(other, place)} "
                            f"at distance {distance}", f"""{FRESH}; {store(size, offset)}
                            {idle(distance - 1)}; {load(other, place, "a4", is_signed)}""", WINDOW)


def two_stores() -> Iterator[Case]:
    for first, second, third, gap in product(LETTERS, LETTERS, LETTERS, (1, 2)):
        for name, bytes_at in (("the same byte", (5, 5, 5)), ("both halves", (1, 6, 1))):
            one, other, read = (at & -size for at, size in zip(bytes_at, (first, second, third)))
            yield repeated(
                f"stores of {span(first, one)} and {span(second, other)}, a load of "
                f"{span(third, read)} at distance {gap}, for {name}",
                f"""{FRESH}; {store(first, one)}; {store(second, other, "a1")}; {idle(gap - 1)}
                {load(third, read)}""", WINDOW)


def load_then_store() -> Iterator[Case]:
    for size, other, distance in product(LETTERS, LETTERS, (1, 2)):
        yield repeated(f"a load of {size}, a store of {other} over it at distance {distance}",
                       f"{FRESH}; {load(size, 0)}; {idle(distance - 1)}; {store(other, 0)}", WINDOW)
    slow = "divu a3, a3, ->a5; mul a5, s2, ->a5"
    for name, text in {
            "a load with a late address, then a store": f"{slow}; ldi [a5, 0], ->a4; {store(8, 0)}",
            "a store with a late address, then a load": f"{slow}; sdi a0, [a5, 0]; {load(8, 0)}",
            "a store with a late address, then a store": f"""{slow}; sdi a0, [a5, 0]
                {store(4, 4, "a1")}; {load(8, 0)}""",
            "a store with late data, then a load": "divu a0, a3, ->a5; sdi a5, [s2, 0]; "
            f"{load(8, 0)}",
            "a load, a store and the same load": f"{load(8, 0, 'a5')}; {store(2, 2)}; "
            f"{load(8, 0)}; sub a4, a5, ->a4",
            "a copy through a register": f"{store(8, 0)}; {load(8, 0, 't')}; {store(8, 8, 't#1')}; "
            f"{load(8, 8)}",
    }.items():
        yield repeated(name, f"{FRESH}; {text}", {**WINDOW, "a3": 3})


def store_runs() -> Iterator[Case]:
    """More stores than a buffer holds, and then a load of each end of the run."""
    layouts = {"one doubleword": (8, 0), "bytes in turn": (1, 1), "doublewords in turn": (8, 8),
               "lines in turn": (4, 64)}
    for count, (name, (size, stride)) in product((2, 3, 4, 5, 6, 9, 17, 33), layouts.items()):
        stores = ";".join(store(size, place * stride, ("a0", "a1", "s1")[place % 3])
                          for place in range(count))
        for end, offset in (("oldest", 0), ("newest", (count - 1) * stride))[not stride:]:
            if count * stride < 600:
                yield repeated(f"{count} stores to {name}, and a load of the {end}",
                               f"{FRESH}; {stores}; {load(8, offset & -8)}", WINDOW, passes=3)


def read_runs() -> Iterator[Case]:
    """Each store of a run is read while it may still wait, wherever in a ring the run begins."""
    for count, size, order in product((3, 4, 5, 7, 9), (8, 2), ("oldest", "newest")):
        stores = ";".join(store(size, 8 * place, ("a0", "a1", "s1")[place % 3])
                          for place in range(count))
        loads = ";".join(f"{load(8, 8 * place, 't')}; sub t#1, a4, ->a4"
                         for place in range(count)[::1 if order == "oldest" else -1])
        yield repeated(f"{count} stores of {size}, and a load of each from the {order}",
                       f"{FRESH}; {stores}; {loads}", WINDOW, 8, expected={"a4": COMPUTED},
                       watches_memory=False)
    for size, other in (8, 8), (8, 2), (2, 8), (4, 4), (1, 1):
        runs = (";".join(store(size, 8 * place, ("a0", "a1", "a4")[place % 3])
                         for place in range(9))
                + f"; {load(other, 8 * read, 't')}; add a4, t#1, ->a4; {FRESH}"
                for read in range(9))
        yield repeated(f"runs of 9 stores of {size}, each with one load of {other} at once",
                       f"{FRESH}; {';'.join(runs)}", WINDOW, watches_memory=False,
                       expected={"a4": COMPUTED})


def mixed_runs() -> Iterator[Case]:
    for seed in range(32):
        draw, lines = Random(seed), []
        for _ in range(20):
            size = draw.choice(list(LETTERS))
            offset = draw.randrange(0, 16, size)
            lines.append(store(size, offset, draw.choice(("a0", "a1", "a4")))
                         if draw.random() < 0.55
                         else load(size, offset, "a5", draw.random() < 0.5 or seed >= 16)
                         + "; add a4, a5, ->a4")
        yield repeated(f"seed {seed}", f"{FRESH}; {';'.join(lines)}", WINDOW)


def aliases(bits: range) -> Iterator[Case]:
    orders = {"a store, and a load of the other": "sdi a0, [s2, 0]; ldi [s3, 0], ->a4",
              "two stores, and a load of the first":
                  "sdi a0, [s2, 0]; sdi a1, [s3, 0]; ldi [s2, 0], ->a4",
              "two stores that wait behind others": f"""{QUEUE_UP}; sdi a0, [s2, 0]
                  sbi a1, [s3, 1]; ldi [s2, 0], ->a5; ldi [s3, 0], ->a4; sub a4, a5, ->a4""",
              "two reservations, and SC.D of the first":
                  "lr.d [s2], ->a5; lr.d [s3], ->a5; sc.d a1, [s2], ->a4",
              "two loads": "ldi [s2, 0], ->a5; ldi [s3, 0], ->a4; sub a4, a5, ->a4; "
              "sdi a0, [s3, 0]",
              "a reservation, and a store to the other":
                  "lr.d [s2], ->a5; sdi a0, [s3, 0]; sc.d a1, [s2], ->a4",
              "a reservation, and SC.D of the other": "lr.d [s2], ->a5; sc.d a1, [s3], ->a4"}
    for bit, (name, text) in product(bits, orders.items()):
        other = ALIASED ^ 1 << bit
        yield repeated(f"{name}, where bit {bit} differs", f"{FRESH}; {text}",
                       {**VALUES, "s2": ram(ALIASED), "s3": ram(other),
                        memory(64, ALIASED): FIRST, memory(64, other): SECOND}, passes=3)


def strided(stride: int, count: int) -> Case:
    """Writes each place and then reads each, so that a cache must give back what it evicted."""
    def sweep(label: str, access: str) -> str:
        return f"""{STD}; addi s2, 0, ->a5
            {label}: BSTART.STD COND, <{label}>; {access}; add a5, a3, ->a5; setc.ne a5, s3"""

    first = SPACE - min(stride, 0) * count
    return program(
        f"{count} places {stride:#x} bytes apart",
        f"""{sweep("fill", "add a0, a1, ->a0; sdi a0, [a5, 0]")}
        {sweep("change", "sbi a6, [a5, 3]; subi a6, 1, ->a6")}
        {sweep("sum", "ldi [a5, 0], ->a2; add a4, a4<<1, ->a4; add a4, a2, ->a4")}
        {STD}""", {"a0": FIRST, "a1": STEP, "a3": stride, "a6": count, "s2": ram(first),
                   "s3": ram(first + stride * count)}, {"a4": COMPUTED}, False)


def reservations() -> Iterator[Case]:
    between = {
        "nothing": "", "a load of the line": "ldi [s2, 8], ->a6", "a divide": "divu a0, a1, ->a6",
        "a store to the doubleword": "sdi a0, [s2, 0]", "a store to the line": "sbi a0, [s2, 63]",
        "a store to the next line": "sbi a0, [s2, 64]", "LR.D of another line": "lr.d [s3], ->a6",
        "SC.D": "sc.d a0, [s2], ->a6", "SC.D of another line": "sc.d a0, [s3], ->a6",
        "FENCE.I": f"{SYS}; fence.i", "a branch": f"j <on>; sdi a0, [s2, 0]; on: {STD}",
        "FENTRY over the line": "addi s2, 16, ->sp; FENTRY [a0 ~ a0], sp!, 8"}
    state: State = {**WINDOW, "s3": ram(SCRATCH + 0x80)}
    for (name, text), distance in product(between.items(), (1, 2, 3)):
        yield repeated(f"LR.D, {name}, and SC.D at distance {distance}", f"""{FRESH}
            lr.d [s2], ->a5; {text}; {idle(distance - 1)}; sc.d a1, [s2], ->a4; ldi [s2, 0], ->a5
            add a4, a5, ->a4""", state)
    for (first, second), (one, other) in product(product("wd", "wd"), (
            (0, 0), (0, 56), (56, 0), (56, 64), (64, 56))):
        yield repeated(f"LR.{first.upper()} at {one}, and SC.{second.upper()} at {other}",
                       f"""{FRESH}; addi s2, {one}, ->a5; addi s2, {other}, ->a6
            lr.{first} [a5], ->a5; sc.{second} a1, [a6], ->a4; add a4, a5, ->a4""", state, 2)
    stores = [*(store(size, offset) for size in LETTERS for offset in (0, 32 + size, 64 - size)),
              "sd a0, [s2, zero<<3]", "sbi a0, [s2, -1]", "sc.w a0, [s2], ->a6"]
    for text in stores:
        yield repeated(f"LR.D in the middle of a line, {text}, and SC.D", f"""{FRESH}
            addi s2, 24, ->a3; lr.d [a3], ->a5; {text}; sc.d a1, [a3], ->a4""", state, 2)
    for distance in (1, 2, 3):
        yield repeated(f"a store, and LR.D and SC.D at distance {distance}", f"""{FRESH}
            sdi a0, [s2, 0]; {idle(distance - 1)}; lr.d [s2], ->a5; sc.d a1, [s2], ->a4
            add a4, a5, ->a4""", state)
    yield repeated("a counter that retries", """BSTART.STD COND, <again>; lr.d [s2], ->a4
        addi a4, 1, ->a4; sc.d a4, [s2], ->t; setc.ne t#1, zero""", state, passes=8)


def other_accesses() -> Iterator[Case]:
    writers = {"SDI": store(8, 0), "SBI": store(1, 5), "HL.SDIP": "hl.sdip a1, a0, [s2, -8]",
               "LD.ADD": "ld.add [s2], a0, ->a5", "SW.XOR": "sw.xor [s2], a0",
               "FENTRY": "addi s2, 16, ->sp; FENTRY [a0 ~ a1], sp!, 16",
               "MSET": "MSET [s2, a0, a3]",
               "MCOPY": "sdi a0, [s3, 0]; MCOPY [s2, s3, a3]",
               "DMA": "sdi a0, [s3, 0]; dma [s3], s2"}
    readers = {"LDI": load(8, 0), "HL.LDIP": "hl.ldip [s2, -8], ->a5, a4",
               "SWAPD": "swapd [s2], a1, ->a4", "LR.D": "lr.d [s2], ->a4",
               "FEXIT": "FEXIT [a4 ~ a4], sp!, 8", "MCOPY": "MCOPY [x0, s2, a3]; ldi [x0, 0], ->a4"}
    for writer, reader, distance in product(writers, readers, (1, 2)):
        yield repeated(f"{writer}, and {reader} at distance {distance}", f"""{FRESH}
            addi s2, 0, ->sp; {writers[writer]}; {idle(distance - 1)}; {readers[reader]}""",
                       {**WINDOW, "a3": 7, "s3": ram(SCRATCH + 0x80), "x0": ram(STACK)}, passes=3)


def from_tpc() -> Iterator[Case]:
    """An access whose address comes from TPC meets one whose address comes from a register."""
    orders = {"SDI, and HL.LD.PCR": "sdi a0, [s2, 0]; {}; here: hl.ld.pcr [{}], ->a4",
              "HL.LD.PCR, and its reader": "sdi a0, [s2, 0]; here: hl.ld.pcr [{1}], ->a7; {0}; "
              "addi a7, 0, ->a4",
              "ADDI into HL.SD.PCR": "addi a0, 0, ->a7; {}; here: hl.sd.pcr a7, [{}]; "
              + load(8, 0),
              "LDI into HL.SD.PCR": "sdi a0, [s2, 8]; ldi [s2, 8], ->a7; {}; "
              "here: hl.sd.pcr a7, [{}]; " + load(8, 0)}
    for (name, text), distance, lead in product(orders.items(), (1, 2), ("", "C.BSTART.SYS FALL")):
        body = f"{FRESH}; {lead}; {text}"
        here = lay_out(body.format(idle(distance - 1), 0)).labels["here"]
        yield repeated(f"{name} at distance {distance}, from byte {here % 4} of a word",
                       body.format(idle(distance - 1), SCRATCH - (here & -4)), WINDOW, 3)


def vectors() -> Iterator[Vector]:
    for name, summary, cases in (
            ("STORE LOAD", "A load sees the bytes of a store just before it, and no others.",
             store_then_load()),
            ("TWO STORES", "A load takes each byte from the newest store that wrote it.",
             two_stores()),
            ("ORDER", "Accesses keep their order, even where one's operand is late.",
             load_then_store()),
            ("STORE RUNS", "No store of a long run is lost or reordered.",
             [*store_runs(), *read_runs()]),
            ("MIXED RUNS", "Seeded runs of every size in sixteen bytes keep their order. Seeds "
             "below 16 have unsigned loads too.",
             mixed_runs()),
            ("ALIASES", "Addresses that differ in one bit are different.", aliases(range(3, 20))),
            ("EVICTIONS", "Data survives more lines of one set than a cache has ways.",
             [strided(stride, count) for stride, count in (
                 (8, 600), (64, 600), (0x400, 70), (0x1000, 70), (-0x1000, 70), (0x8000, 20))]),
            ("RESERVATIONS", "SC.D sees what happened to its line since LR.D.", reservations()),
            ("OTHER ACCESSES",
             "Pairs, atomics, frames and copies keep their order with each other.",
             [*other_accesses(), *from_tpc()])):
        yield vector(FAMILY, name, summary, cases)
