"""HL.QMT, HL.QPUSH and HL.QPOP."""

import random
from itertools import product
from typing import Self

from generators.cases.reasons import ILLEGAL
from generators.cases.script import COMPUTED
from generators.common import ram, raw_word
from generators.isa.forms import FORMS
from generators.isa.syntax import raw

from .points import Cases, Points
from .script import Script

point = Points("HL.QMT")
QUEUES = {"a0": ram(0x100), "a1": ram(0x108), "a2": ram(0x300), "a3": ram(0x700)}
OPERAND = 9  # a7 carries each capacity and entry


class Session(Script):
    """Queue N is at the address in aN. Each result is stored, and all are checked at the end."""

    def __init__(self, encoded: bool = False) -> None:
        super().__init__(**QUEUES, s0=ram(0x800))
        self.encoded = encoded
        self.results = 0

    def issue(self, mnemonic: str, flags: str, operands: str, *fields: int) -> Self:
        order = {"HL.QMT": "iesr", "HL.QPUSH": "her", "HL.QPOP": "er"}[mnemonic]
        self.do(raw(mnemonic, *fields, *(flag in flags for flag in order)) if self.encoded
                else f"{mnemonic.lower()}{'.' if flags else ''}{flags} {operands}")
        for register in ("s1", "s2")[:len(FORMS[mnemonic].destinations)]:
            self.do(f"sdi {register}, [s0, {8 * self.results}]")
            self.results += 1
        return self.want({f"mem64@{ram(0x800)}": [COMPUTED] * self.results})

    def manage(self, flags: str = "", capacity: int = 0, number: int = 0) -> Self:
        if "i" in flags:
            self.do(f"hl.lis {capacity}, ->a7")
        return self.issue("HL.QMT", flags, f"a{number}, a7, ->s1", 2 + number, OPERAND, 12)

    def push(self, value: int, flags: str = "", number: int = 0) -> Self:
        return self.do(f"hl.lis {value}, ->a7").issue(
            "HL.QPUSH", flags, f"a{number}, a7, ->s1", 2 + number, OPERAND, 12)

    def pop(self, flags: str = "", number: int = 0) -> Self:
        return self.issue("HL.QPOP", flags, f"a{number}, ->s1, s2", 2 + number, 12, 13)


def suffixes(letters: str) -> list[str]:
    return ["".join(chosen) for chosen in product(*(("", letter) for letter in letters))]


def managed(encoded: bool) -> Cases:
    for flags in suffixes("iesr"):
        for state in ("i", "is") if not flags.endswith("sr") else ():
            session = Session(encoded).manage(state, 3).push(5).manage(flags, 2).push(6)
            yield session.pop().case(f"flags '{flags}' after '{state}'")


def pushed(encoded: bool) -> Cases:
    for flags in suffixes("her"):
        session = Session(encoded).manage("i", 3).push(11).push(-12, flags).push(13, flags)
        yield session.pop().pop().pop().case(f"flags '{flags}'")


def popped(encoded: bool) -> Cases:
    for flags in suffixes("er"):
        session = Session(encoded).manage("i", 4).push(-0x80000000).push(0x7FFFFFFF, "r")
        yield session.pop(flags).manage().pop(flags).pop(flags).case(f"flags '{flags}'")


for name, cases in (("QMT", managed), ("QPUSH", pushed), ("QPOP", popped)):
    point.add(f"HL-{name}-DECODE-001",
              "decode-positive", f"The word of HL.{name} gives its registers and each flag.",
              cases(True), f"HL.{name}")
point.add("HL-QPUSH-ORDER-001", "execution",
          "HL.QPUSH adds at the tail, or with h at the head, and returns the room left.",
          pushed(False), "HL.QPUSH")
point.add("HL-QPOP-ACQUIRE-001", "execution",
          "HL.QPOP takes the head that a releasing or a relaxed push left, and returns the count.",
          popped(False), "HL.QPOP")


@point("HL-QMT-CONTROL-001", "state-transition",
       "HL.QMT initializes before it suspends or restores, and does neither to a missing queue.")
def control() -> Cases:
    yield from managed(False)
    for flags in ("", "e", "s", "r"):
        yield Session().manage(flags).push(1).case(f"flags '{flags}' on a missing queue")


@point("HL-QMT-INIT-001", "execution",
       "Initializing returns the bytes of an empty queue, and a query returns the free entries.")
def initialize() -> Cases:
    for capacity in (0, 1, 3, 0x2AA, 0x3FF, 0x400, 0x402, -1):
        yield Session().manage("i", capacity).manage().push(9).manage().case(f"capacity {capacity}")
    yield Session().manage("is", 2).manage("i", 2).push(4).manage("i", 5).pop().case("replaced")


@point("HL-QMT-FLAGS-001", "fault", "HL.QMT cannot both suspend and restore.")
def both_flags() -> Cases:
    for initializes, notifies in product((0, 1), (0, 1)):
        word = raw("HL.QMT", 2, OPERAND, 12, initializes, notifies, 1, 1)
        yield Session().handled().manage("i", 2).push(7).trap(word, ILLEGAL).push(8).pop().case(
            f"with i {initializes} and e {notifies}")


@point("HL-QPUSH-STATUS-001", "boundary",
       "A push reports a full, suspended or missing queue, and leaves it alone.", "HL.QPUSH")
def push_status() -> Cases:
    for flags in ("", "h"):
        end = "head" if flags else "tail"
        yield Session().manage("i", 1).push(1).push(2, flags).pop().pop().case(
            f"full, at the {end}")
        yield Session().manage("i", 3).push(1).manage("s").push(2, flags).pop().pop().case(
            f"suspended, at the {end}")
        yield Session().manage("i", 1).push(2, flags, 1).pop().case(f"missing, at the {end}")


@point("HL-QPOP-STATUS-001", "boundary",
       "A pop gives zero and tells an empty queue from a missing one.", "HL.QPOP")
def pop_status() -> Cases:
    def session() -> Session:
        return Session().given({"s1": -1, "s2": -1})

    yield session().pop().case("no queue at all")
    yield session().manage("i", 2).pop().manage().case("empty")
    yield session().manage("i", 0).pop().case("no capacity")
    yield session().manage("i", 2).push(3).pop(number=1).pop().case("another address")


@point("HL-QPOP-RESERVED-001", "fault", "Bits 40 to 36 of HL.QPOP must be zero.", "HL.QPOP")
def pop_reserved() -> Cases:
    for bits in range(1, 32):
        word = raw_word(FORMS["HL.QPOP"].word(2, 12, 13) | bits << 36, 6)
        script = Script(**QUEUES, a7=1).do("hl.qmt.i a0, a7, ->s1", "hl.qpush a0, a7, ->s1")
        yield script.trap(word, ILLEGAL).case(f"they are {bits}")


@point("KIT-HL-QPUSH-SEQUENCES", "execution",
       "Seeded runs over four small queues wrap each around, and keep them apart.", "HL.QPUSH")
def sequences() -> Cases:
    for seed in range(6):
        draw, session, count = random.Random(seed), Session(), 4 if seed > 3 else 1
        for number in range(count):
            session.manage("i", 2 + (seed + number) % 3, number)
        for value in range(1, 25):
            number = draw.randrange(count)
            if draw.random() < 0.55:
                session.push(value, draw.choice(("", "h")), number)
            else:
                session.pop(number=number)
        yield session.case(f"seed {seed}")


@point("KIT-HL-QMT-OPERANDS", "execution",
       "The queue commands read and write T and U, share registers, and trap on an empty entry.")
def operands() -> Cases:
    def ready() -> Script:
        return Script(a0=ram(0x100), a1=2, a2=1 << 63 | 5).do("hl.qmt.i a0, a1, ->zero")

    def holding() -> Script:
        return ready().do("hl.qpush a0, a2, ->zero")

    entry, both = 1 << 63 | 5, ("addi a0, 0, ->t", "addi a1, 0, ->u")
    yield ready().do(*both, "hl.qmt.i t#1, u#1, ->t", "addi t#1, 0, ->a3").want(a3=16).case(
        "HL.QMT from T and U to T")
    yield ready().do(*both, "hl.qpush t#1, u#1, ->u", "addi u#1, 0, ->a3",
                     "hl.qpop t#1, ->a4, zero").want(a3=1, a4=2).case("HL.QPUSH from T and U to U")
    yield holding().do("hl.qpop a0, ->t, t", "addi t#2, 0, ->a3", "addi t#1, 1, ->a4").want(
        a3=entry, a4=1).case("HL.QPOP pushes the data and then the result")
    yield holding().do("hl.qpop a0, ->a2, a2").want(a2=0).case("the result overwrites the data")
    yield holding().do("hl.qpop a0, ->a0, a1").want(a0=entry, a1=0).case("the data replaces SrcL")
    yield ready().do("hl.qpush a0, a0, ->a1", "hl.qpop a0, ->a3, zero").want(
        a1=1, a3=ram(0x100)).case("a queue holds its own address")
    yield ready().do("hl.qmt a0, t#1, ->a0").want(a0=2).case("a query does not read SrcR")
    for code in range(24, 30):
        script = holding().do(raw("HL.QPOP", 2, code, code), "hl.qmt a0, ->a3")
        yield script.want(a3=2).case(f"destination {code} discards")
    for empty in ("hl.qmt t#1, ->a3", "hl.qmt.i a0, u#1, ->a3", "hl.qmt.i u#4, a1, ->a3",
                  "hl.qpush t#1, a1, ->a3", "hl.qpush a0, u#1, ->a3", "hl.qpop u#1, ->a3, a4"):
        yield holding().trap(empty, ILLEGAL).case(empty)
