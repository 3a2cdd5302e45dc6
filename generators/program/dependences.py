"""A value from each class of producer, into each operand, by each path and at each distance."""

from collections.abc import Iterator, Sequence
from itertools import product

from generators.cases.script import COMPUTED, NEW, STD, SYS
from generators.common import Case, Vector, ram
from generators.isa.forms import REGISTER_NAMES

from .loop import SCRATCH, SECOND, STACK, STALE, TABLE, State, idle, program, repeated, vector
from .operands import (ADDRESS_PRODUCERS, BRANCH, DATA, FRAME, FURTHER_CONSUMERS, MAIN_CONSUMERS,
                       MAIN_PRODUCERS, OTHER_CONSUMERS, OTHER_PRODUCERS, PATHS, QUEUE_PRODUCER,
                       Consumer, Producer)

FAMILY = "dependences"
DISTANCES = range(1, 5)
ADD, MUL, DIVU, LDI, _ = MAIN_PRODUCERS
# Writers that need no preparation, from the fastest to the slowest. Each gives its own value.
WRITERS = {"ADD": "add a0, a6, ->{}", "LDI": "ldi [s2, 0], ->{}", "MUL": "mul a0, a6, ->{}",
           "DIVU": "divu a0, a3, ->{}"}
WRITING: State = {**DATA, "a3": 3, "s2": ram(SCRATCH)}
REFRESH = f"{STD}; sdi a0, [s2, 0]; add a0, a1, ->a0; {idle(2)}"


def linked(producer: Producer, consumer: Consumer, path: str, distance: int) -> Iterator[Case]:
    """`path` is a GPR, t or u, or one of those queues with a push in each step between the two."""
    queue = path[0] if path[0] in "tu" else None
    pushes = distance - 1 if path.endswith("pushes") else 0
    register = queue or consumer.register
    between = [f"addi a5, 0, ->{queue}"] * pushes or idle(distance - 1).split(";")[:distance - 1]
    start = (None if producer.block == FRAME else producer.block) or consumer.block or STD
    if consumer.block and producer.block not in (None, consumer.block):
        if pushes or not between:
            return
        start, between[0] = STD if producer.block == FRAME else start, consumer.block
    if (queue and not (producer.reaches_queues and consumer.reaches_queues)
            or not (producer.gives_a0 or consumer.takes_any_value)
            or producer.block == FRAME and register == "sp" or "pushes" in path and not pushes):
        return
    source = f"{queue}#{pushes + 1}" if queue else register
    yield repeated(
        f"{producer.name} into {consumer.name} by {path} at distance {distance}",
        f"""{start}; add a0, a1, ->a0; addi a5, 0, ->{register}; {consumer.prepare}
        {producer.prepare}; {idle(2)}; {producer.text.format(to=register)}; {";".join(between)}
        {consumer.text.format(of=source)}; {consumer.finish}""",
        {**consumer.state, **producer.state})


def into(consumer: Consumer, producers: Sequence[Producer], paths: Sequence[str],
         distances: Sequence[int]) -> Iterator[Case]:
    for producer, path, distance in product(producers, paths, distances):
        yield from linked(producer, consumer, path, distance)


def operand_cases(consumer: Consumer) -> Iterator[Case]:
    if consumer.name == "HL.QPUSH":  # few, as no image can empty a queue for the next case
        yield from into(consumer, (ADD, LDI), ("GPR", "t"), DISTANCES[:1])
        return
    if consumer in FURTHER_CONSUMERS:
        yield from into(consumer, (ADD, DIVU, LDI), ("GPR", "t", "u"), DISTANCES[:3])
        return
    yield from into(consumer, MAIN_PRODUCERS, ("GPR", "t", "u"), DISTANCES)
    yield from into(consumer, (ADD, LDI, DIVU), ("t and pushes", "u and pushes"), DISTANCES)
    if consumer in MAIN_CONSUMERS:
        yield from into(consumer, OTHER_PRODUCERS, ("GPR", "t", "u"), DISTANCES[:3])
        yield from into(consumer, MAIN_PRODUCERS, ("GPR",), (5, 6, 9))
    if consumer.name == "SUB left":
        yield from into(consumer, [QUEUE_PRODUCER], ("GPR", "t"), DISTANCES[:2])
    if consumer.name in ("SUB left", "SDI data"):
        yield from into(consumer, ADDRESS_PRODUCERS, ("GPR", "t", "u"), DISTANCES[:3])


def several_writers() -> Iterator[Case]:
    for older, newer, gap, distance in product(WRITERS, WRITERS, (1, 2, 3), (1, 2, 4)):
        for path, reader in (("a7", "addi a7, 0"), ("t", "sub t#1, t#2"), ("u", "sub u#2, u#1")):
            if gap + distance < 7 and (path != "u" or gap == 1):
                second = WRITERS[newer].replace("a0", "s1").replace("s2, 0", "s0, -8")
                yield repeated(
                    f"{older}, {newer} {gap} later, and a reader of {path} at distance {distance}",
                    f"""{REFRESH}; {WRITERS[older].format(path)}; {idle(gap - 1)}
                    {second.format(path)}; {idle(distance - 1)}; {reader}, ->a4""",
                    {**WRITING, f"mem64@{ram(0xF8)}": NEW})
    for names in product(("ADD", "LDI", "DIVU"), repeat=3):
        for path, reader in (("a7", "addi a7, 0"), ("t", "sub t#1, t#3, ->a4; add a4, t#3<<2")):
            writers = (WRITERS[name].replace("a0", source).format(path)
                       for name, source in zip(names, ("a0", "a5", "a1")))
            yield repeated(f"{', '.join(names)} all write {path}",
                           f"{REFRESH}; {';'.join(writers)}; {reader}, ->a4", WRITING)
    for name, queue, pushes in product(WRITERS, "tu", (3, 4, 5, 7, 8, 9, 16)):
        later = ";".join(f"addi s1, {number}, ->{queue}" for number in range(pushes))
        yield repeated(f"{name} is pushed out of {queue} by {pushes} more", f"""{REFRESH}
            {WRITERS[name].format(queue)}; {later}; {STD}; mul {queue}#1, {queue}#4, ->a4
            mul a4, {queue}#2, ->a4; add a4, {queue}#3, ->a4""", WRITING)


def overtakers() -> Iterator[Case]:
    """Each class of producer writes over a slow result, and the reader waits for both to land."""
    older = {"DIVU": "divu a5, a1, ->a7", "LDI": "ldi [s0, 0x100], ->a7"}
    wait = ".rept 12; addi zero, 0, ->s4; .endr"
    for producer, (name, distance) in product((*MAIN_PRODUCERS, *OTHER_PRODUCERS),
                                              (("DIVU", 1), ("DIVU", 3), ("LDI", 1))):
        yield repeated(f"{name}, and {producer.name} at distance {distance}", f"""
            {SYS if producer.block == SYS else STD}; add a0, a1, ->a0; {producer.prepare}; {idle(2)}
            {older[name]}; {idle(distance - 1)}; {producer.text.format(to="a7")}; {wait}
            addi a7, 0, ->a4""", {**DATA, **producer.state}, 2)
    for register, command in product(("a5", "a6", "a7"), ("FENTRY", "FEXIT")):
        yield repeated(f"DIVU to {register}, and {command} of a5 to a7", f"""{REFRESH}
            addi s2, {24 * (command == "FENTRY")}, ->sp; divu a0, a3, ->{register}
            {command} [a5 ~ a7], sp!, 24; {wait}; addi {register}, 0, ->a4""", WRITING, 2)


def two_producers() -> Iterator[Case]:
    for left, right, distance in product(WRITERS, WRITERS, (1, 2)):
        for one, other, sources in (("a7", "x0", "a7, x0"), ("x0", "a7", "a7, x0"),
                                    ("t", "u", "t#1, u#1"), ("u", "a7", "a7, u#1")):
            yield repeated(
                f"{left} to {one} and {right} to {other}, read at distance {distance}",
                f"""{REFRESH}; {WRITERS[left].format(one)}
                {WRITERS[right].replace("a0", "s1").format(other)}; {idle(distance - 1)}
                sub {sources}, ->a4""", WRITING)
    for name, held, distance in product(WRITERS, ("sub a7, x0, ->a4", "sdi a7, [x1, 0]"),
                                        (1, 2, 3)):
        yield repeated(
            f"{held.split()[0]} waits for {name} while an operand {distance} older retires",
            f"""{REFRESH}; addi a0, 0, ->x0; addi s0, 0x200, ->x1; {idle(distance - 1)}
            {WRITERS[name].format("a7")}; {held}""", WRITING)


def overwritten_sources() -> Iterator[Case]:
    readers = {"MUL": "mul {}, a6, ->a4", "DIVU left": "divu {}, a3, ->a4",
               "DIVU right": "divu a6, {}, ->a4", "REMU right": "remu a6, {}, ->a4",
               "SDI": "sdi {}, [s0, 0x100]"}
    for name, path, distance in product(readers, ("a7", "t", "u"), (1, 2, 3)):
        yield repeated(f"{name} reads {path}, which is written {distance} later", f"""{REFRESH}
            addi a0, 0, ->{path}; {readers[name].format(path + "#1" * (path in "tu"))}
            {idle(distance - 1)}; addi a5, 0, ->{path}""", WRITING)


def chains() -> Iterator[Case]:
    links = {"ADD": "add {0}, a6, ->{1}", "MUL": "mul {0}, a6, ->{1}",
             "DIVU": "divu {0}, a3, ->{1}"}
    for first, second in product(links, links):
        for source, target in (("a7", "a7"), ("t#1", "t")):
            pair = f"{links[first]}; {links[second]};".format(source, target)
            yield repeated(f"{first} and {second} in turn through {target}", f"""{REFRESH}
                addi a0, 0, ->{target}; {pair * 4} addi {source}, 0, ->a4""", WRITING)
    ring: State = {f"mem64@{ram(TABLE)}": [ram(TABLE + 8 * (entry * 5 + 3) % 64)
                                           for entry in range(8)]}
    for source, target in (("a4", "a4"), ("t#1", "t"), ("u#1", "u")):
        yield repeated(f"LDI follows pointers through {target}", f"""{STD}; addi a4, 0, ->{target}
            {f"ldi [{source}, 0], ->{target};" * 5} addi {source}, 0, ->a4""",
                       {"a4": ram(TABLE), **ring})


def across_branches() -> Iterator[Case]:
    ways = {"a taken COND": ("BSTART.STD COND, <on>", "setc.eq zero, zero; BSTART.STD FALL"),
            "an alternating COND": ("BSTART.STD COND, <on>", "setc.eq x1, zero; BSTART.STD FALL"),
            "a DIRECT block's BSTOP": ("BSTART.STD DIRECT, <on>", "BSTOP"), "J": (STD, "j <on>")}
    for name, way, path in product(WRITERS, ways, ("a7", "t", "u")):
        source = path + "#1" * (path in "tu")
        yield repeated(f"{name} to {path} across {way}", f"""{REFRESH}; andi s1, 1, ->x1
            {ways[way][0]}; {WRITERS[name].format(path)}; {ways[way][1]}; addi a5, 0, ->{path}
            on: {STD}; addi {source}, 0, ->a4""", WRITING, passes=6)


def across_other_transfers() -> Iterator[Case]:
    """What readies each, and the transfer. x2 has two targets in turn, so no guess is right."""
    link = "sdi x2, [sp, 0]; FEXIT [ra ~ ra], sp!, 8"
    ways = {"JR": ("", "jr x2, 0"), "IND": ("setc.tgt x2; BSTART.STD IND", "BSTOP"),
            "a call": ("setc.tgt x2; BSTART.ICALL 4, ->ra", STD),
            "RET to a link": ("setret <on>, ->ra; BSTART.STD RET", "C.BSTOP"),
            "RET": (f"{link}; BSTART.STD RET", "C.BSTOP"),
            "FRET.RA": (link, "FRET.RA [s4 ~ s4], sp!, 8"),
            "FRET.STK": ("sdi x2, [sp, 0]", "FRET.STK [ra ~ ra], sp!, 8"),
            "a frame command that ends a block": ("BSTART.STD DIRECT, <on>; setc.tgt x2",
                                                  "FEXIT [s4 ~ s4], sp!, 8"),
            "FENCE.I": (f"{SYS}; fence.i", "fence.i"), "FENCE.D": (SYS, "fence.d 3, 3")}
    for name, (way, (prepare, text)), path in product(("LDI", "DIVU"), ways.items(), ("a7", "t")):
        yield repeated(f"{name} to {path} across {way}", f"""{REFRESH}; add x2, x3, ->x2
            sub zero, x3, ->x3; {prepare}; {WRITERS[name].format(path)}; {text}; addi a4, 1, ->a4
            on: {STD}; {STD}; add a4, {path}{"#1" * (path == "t")}, ->a4""",
                       {**WRITING, "x2": "<on>", "x3": 4, "sp": ram(STACK)})


def no_dependences() -> Iterator[Case]:
    """Codes that match, or nearly match, a destination that is in flight."""
    for name, distance in product(WRITERS, DISTANCES[:3]):
        for reader in ("sub zero, a6, ->a4", "sub a6, zero, ->a4", "sdi zero, [s0, 0x100]"):
            yield repeated(f"{name} to zero, and {reader} at distance {distance}",
                           f"{REFRESH}; {WRITERS[name].format('zero')}; {idle(distance - 1)}; "
                           f"{reader}",
                           {**WRITING, f"mem64@{ram(0x200)}": [STALE] * 4})
        yield repeated(f"{name} to zero, and SETC at distance {distance}", f"""{REFRESH}; {BRANCH}
            {WRITERS[name].format("zero")}; {idle(distance - 1)}; setc.eq zero, x0; {PATHS}""",
                       WRITING)
    for producer in (*MAIN_PRODUCERS, *OTHER_PRODUCERS):
        if producer.reaches_queues:
            yield repeated(f"{producer.name} to zero, and three readers", f"""
                {producer.block or STD}; {producer.prepare}; {producer.text.format(to="zero")}
                add a4, zero, ->a4; add zero, a4, ->a4; add a4, zero, ->a4""",
                           {**DATA, **producer.state}, 2)
    fill = ";".join(f"addi s1, {number}, ->{'tu'[number % 2]}" for number in range(8))
    for name, distance, (code, source) in product(("ADD", "LDI"), (1, 2), (
            ("t", "u#4"), ("u", "u#3"), ("t", "u#1"), ("u", "t#1"), ("24", "t#1"), ("28", "u#1"),
            ("a6", "t#1"), ("t", "x3"), ("u", "x2"))):
        yield repeated(f"{name} to {code}, and a reader of {source} at distance {distance}",
                       f"""{REFRESH}; {fill}; {WRITERS[name].format(code)}; {idle(distance - 1)}
                       sub {source}, a1, ->a4""", WRITING)
    for name, distance in product(("ADD", "LDI"), (1, 2)):
        for reader in ("addi a5, 9, ->a4", "lui 0x948, ->a4"):  # 9 is the code of a7
            yield repeated(f"{name} to a7, and {reader} at distance {distance}",
                           f"{REFRESH}; {WRITERS[name].format('a7')}; {idle(distance - 1)}; "
                           f"{reader}",
                           WRITING)
    for store, distance in product(("sdi a0, [s2, 0]", "sbi a0, [s3, 0x480]"), (1, 2)):
        yield repeated(f"{store} writes no register at distance {distance}",
                       f"{REFRESH}; {store}; {idle(distance - 1)}; sub a7, zero, ->a4",
                       {**WRITING, "a7": SECOND, "s3": ram(0)})


def every_register() -> Iterator[Case]:
    """Each is forwarded to its own readers, and to those of no register one bit away."""
    for number, name in enumerate(REGISTER_NAMES):
        others = [REGISTER_NAMES[near] for bit in range(5) if (near := number ^ 1 << bit) < 24]
        count, total = [spare for spare in REGISTER_NAMES[1:] if spare not in (name, *others)][:2]
        steps = ";".join(f"addi {count}, {0x111 * place}, ->{name}; "
                         f"add {total}, {reader}, ->{total}"
                         for place, reader in enumerate([*others, name, name], 1))
        yield program(f"register {name}", f"""again: BSTART.STD COND, <again>; {steps}
            subi {count}, 1, ->{count}; setc.ne {count}, zero; {STD}""",
                      {count: 3, **{other: 0x10000 << 4 * place for place,
                                    other in enumerate(others)
                                    if other != "zero"}}, {total: COMPUTED})


def vectors() -> Iterator[Vector]:
    for consumer in (*MAIN_CONSUMERS, *OTHER_CONSUMERS, *FURTHER_CONSUMERS):
        yield vector(FAMILY, consumer.name, f"{consumer.name} takes the newest value of its "
                     "operand, however near and slow its producer is.", operand_cases(consumer))
    for name, summary, cases in (
            ("WRITERS",
             "Of several writers in flight, the newest wins, and pushes keep their order.",
             several_writers),
            ("OVERTAKERS", "A slow result does not land on a newer one.", overtakers),
            ("TWO SOURCES", "Both operands are forwarded, and neither is lost in a stall.",
             two_producers),
            ("OVERWRITTEN", "A slow reader keeps the value that a later writer replaces.",
             overwritten_sources),
            ("CHAINS", "Each instruction of a chain waits for the one before.", chains),
            ("BRANCHES", "A result that is in flight survives a branch.", across_branches),
            ("TRANSFERS", "A result that is in flight survives a call, a return or a fence.",
             across_other_transfers),
            ("NONE", "Nothing is forwarded from zero, a discard, a store or the other queue.",
             no_dependences),
            ("REGISTERS", "Forwarding tells each register from its neighbours.", every_register)):
        yield vector(FAMILY, name, summary, cases())
