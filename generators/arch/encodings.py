"""The encodings that PTO leaves to extensions, and the decoder as a whole."""

import random
from dataclasses import replace
from itertools import chain

from generators.block import control, tile_starts
from generators.block.forms import is_assigned
from generators.block.points import Cases, Points
from generators.block.script import Script
from generators.block.starts import EVERY_START, Start, refused_words
from generators.cases.reasons import ILLEGAL, LEGALITY, NO_FETCH
from generators.cases.script import STD, STOP
from generators.common import ram, raw_word
from generators.common.identifiers import dashed
from generators.isa.forms import COMMANDS
from generators.isa.syntax import raw
from generators.isa.tile_names import OPERATIONS, VEC
from generators.machine.tile.block import Block, bind
from generators.tile.values import sample

point = Points("BSTART", "arch", "ENCODINGS")
BRANCHES = {"B.EQ": 0x27, "B.NE": 0x1027, "B.LT": 0x2027, "B.GE": 0x3027, "B.LTU": 0x4027,
            "B.GEU": 0x5027, "B.Z": 0x1037, "B.NZ": 0x2037}
HALF_LONG = {"STD": 0x001, "FP": 0x101}
TRANSFERS = {"FALL": 0x1000, "DIRECT": 0x2000, "COND": 0x3000, "CALL": 0x4000}


def family(name: str, match: int, free: int, length: int = 4) -> dict[str, str]:
    """The family's word with its free bits clear, set, and mixed."""
    fills = (0, -1, 0x5A5A5A5A5A5A5A5A) if free else (0,)
    words = (raw_word(match | free & fill, length) for fill in fills)
    return {f"{name} {word}": word for word in words}


def branches(name: str) -> Cases:
    """The word traps whether or not its condition would hold."""
    yield from refused_words(family(name, BRANCHES[name], 0xFFFF8F80))
    word = raw_word(BRANCHES[name] | 2 << 15 | 3 << 20 | 8 << 25, 4)
    for left, right in ((0, 0), (1, 2), (2, 1)):
        yield Script(a0=left, a1=right).trap(word, ILLEGAL).case(f"on {left} and {right}")


def long_starts() -> dict[str, str]:
    words = family("HL.BSTART.SYS", 0x1081000E, 0xFFFF8000FFF0, 6)
    words |= family("L.BSTART.SYS", 0x1011 << 32 | 0xF, 0xFFFF8000FFFFFF80, 8)
    for kind, opcode in HALF_LONG.items():
        for transfer, code in TRANSFERS.items():
            words |= family(f"HL.BSTART.{kind} {transfer}", (code | opcode) << 16 | 0xE,
                            0xFFFF8000FFF0, 6)
            words |= family(f"L.BSTART.{kind} {transfer}",
                            (code | {"STD": 0x01, "FP": 0x81}[kind]) << 32 | 0xF,
                            0xFFFF8000FFFFFF80, 8)
    return words


for name in BRANCHES:
    point.add(f"ENCODING-OWNERSHIP-{dashed(name)}-001", "fault",
              f"{name} belongs to an extension, and is illegal in PTO.", branches(name), name)
point.add("ENCODING-OWNERSHIP-B-TEXT-001", "fault",
          "B.TEXT belongs to an extension, and is illegal in PTO.",
          refused_words(family("B.TEXT", 3, 0xFFFFFF80)), "B.TEXT")
point.add(
    "ENCODING-OWNERSHIP-FIXUP-001", "boundary",
    "A FALL start is legal only with an offset of zero.",
    chain(*([Start(f"BSTART.{kind}", "FALL", encoded=True).runs(), *control.fixups(kind)]
            for kind in ("STD", "FP", "SYS"))))


@point("ENCODING-OWNERSHIP-LONG-BSTART-001", "fault", "The 48-bit and 64-bit starts are illegal.")
def long_bstart() -> Cases:
    yield from refused_words(long_starts())
    for case in refused_words(family("HL.BSTART.CALL", 0x501600000011, 0x07C0FFFFFF80, 6)):
        yield replace(case, bound=NO_FETCH)


point.add("ENCODING-OWNERSHIP-MACHINE-BLOCK-001", "fault",
          "The starts of machine and vector blocks are illegal.",
          refused_words({name: word for block, long, short in (
              ("MPAR", 0x1181, 0x08C0), ("MSEQ", 0x9181, 0x48C0), ("VPAR", 0x21181, 0x88C0),
              ("VSEQ", 0x29181, 0xC8C0)) for name, word in (
              family(block, long, 0x06000000) | family(block, short, 0, 2)).items()}))


@point("ENCODING-OWNERSHIP-VECTOR-ROOT-001", "boundary",
       "Every 64-bit word with the opcode 0x7f is illegal, while L.BSTOP is not.")
def vector_root() -> Cases:
    yield from refused_words(
        family("V", 0x7F, -0x80 % (1 << 64), 8) | family("V", 1 << 32 | 0x7F, 0, 8))
    yield Script().do(STD, raw("L.BSTOP")).case("L.BSTOP")


def lengths() -> Cases:
    for name, word in (("C.MOVI", "0x1156"), ("ADDI", "0x00500115"), ("HL.ADDI", "0x00500115000e")):
        yield Script().do(word).want(a0=5).case(f"{name} is a scalar word")
    for name in control.STOPS:
        yield Script().do(STD, raw(name)).case(f"{name} is a command")


@point("DECODER-COVERAGE-001", "execution",
       "The decoders take a word of each class and selector, and refuse seeded words of no form.")
def decoders() -> Cases:
    for start in EVERY_START:
        yield Start(start.mnemonic, start.transfer, encoded=True).runs()
    for name, selector in sorted(OPERATIONS.items(), key=lambda item: item[0] not in VEC):
        yield tile_starts.opens(raw("BSTART.TEPL", 1, selector),
                                {"header.selector": selector}).case(name)
    yield from lengths()
    draw = random.Random(583)
    opcodes = sorted({
        form.match & 0x7F for form in COMMANDS if form.length == 4 and form.match & 1})
    words = (draw.getrandbits(25) << 7 | draw.choice(opcodes) for _ in range(120))
    yield from refused_words({f"{word:#010x}": raw_word(word, 4) for word in words
                              if not is_assigned(word, 4)})


@point("TESTUNIFIEDINSTRUCTIONDISPATCH-EXECUTION-001", "execution",
       "Scalar words and commands of each length share one stream, and any other word traps.")
def dispatch() -> Cases:
    yield from lengths()
    yield Script().do(raw("BSTART/DIRECT", 0x40), "0x00500115").jump(
        raw(STOP), 0x1080).want(a0=5).case("a scalar word between commands")
    for word in ("0x0000000000000000", "0x0000000000000001", "0x000000000001", "0x00000000"):
        script = Script(a0=0xAA).bounded(NO_FETCH).do(STD)
        yield script.trap(word, ILLEGAL).case(f"{word} has the wrong length")
    yield Script(a0=0xAA).trap("0x000000000000000f", ILLEGAL).case("a 64-bit word of no form")


@point("TESTCROSSDISPATCHEXECUTIONCONTRACT-EXECUTION-001", "execution",
       "A refused word or tile operation has no effect, and its trap does not stick.")
def refusals() -> Cases:
    for name, word in (("a scalar word", "0x00007027"), ("a command", raw("C.BSTART.STD", 2)),
                       ("a tile selector", raw("BSTART.TEPL", 24, 127))):
        script = Script(a0=0xAA, a1=ram(0x100)).handled()
        script.filled(8)
        yield script.trap(word, ILLEGAL).do("addi a0, 1, ->a0").want(a0=0xAB).case(name)
    script = Script()
    sources = [script.load(sample("U64")), "N#1"]
    yield script.refuse(
        Block("TADD", "U64", (2, None, None), bind(sources, [(script.hand(), 128)])),
        LEGALITY).case("a tile operation")
