"""B.IOT and B.IOS: placement, streams, masks and sizes."""

from dataclasses import replace
from itertools import chain, product

from generators.cases.reasons import ALLOCATION, CONTROL, ILLEGAL, LEGALITY, TILE_FILE
from generators.cases.script import STOP
from generators.isa.forms import MASKS
from generators.isa.syntax import raw
from generators.machine.tile.block import Block, Local, Shared, bind, dimensions_of
from generators.machine.tile.data import Tile
from generators.tile.values import sample

from .forms import with_words
from .header import LOAD, misplaced
from .points import Cases, Points
from .script import Script, outside_a_header
from .shared import PAIR, merged_quarters, shared_load, subsets, to_shared

point = Points("B.IOT")
ADD, PRODUCT = "BSTART.VEC TADD, U8", "BSTART.TMATMUL S8"
LEFT, RIGHT, DIFFERENCE = (Tile("U8", [row]) for row in ([9, 7], [1, 2], [8, 5]))
WORD = sample("U64", 1, 1)
PE0, KIB = "1000", 1024


def subtracted(stream: list[Local], hand: str = "M") -> Script:
    """T#1 less U#1, by the given bindings."""
    script = Script()
    script.load(LEFT)
    script.load(RIGHT)
    return script.commit(Block("TSUB", "U8", (2, None, None), stream)).holds(
        f"{hand}#1", DIFFERENCE)


def filling(script: Script, size: int, mask: str, rows: int = 1,
            number: int | None = None) -> Block:
    """A load whose every row needs `size` bytes, to a Local tile or to a Shared one."""
    binding: Local | Shared = (Local([], script.hand(), size, mask=mask) if number is None
                               else Shared(number, size, mask))
    address = script.place(64, WORD.in_memory())
    return Block("TLOAD", "U64", (1, rows, size // 8), [binding], script.pointer(address, WORD))


def local_size(size: int, mask: str = PE0) -> Cases:
    script = Script()
    script.commit(filling(script, size, mask)).holds("T#1", WORD, mask)
    yield script.peek({"tile@0": {"capacity": size}}).case(f"{size} bytes hold one row")
    script = Script()
    yield script.refuse(filling(script, size, mask, 2), ALLOCATION).case(f"{size} bytes, not two")


def shared_size(size: int) -> Cases:
    script = Script()
    script.commit(filling(script, size, PE0, number=3))
    script.commit(Block("TSTORE.SPART", "U64", bindings=[Shared(3, mask=PE0)],
                        registers=script.output(WORD)))
    yield script.peek({"shared@3": {"capacity": size}}).case(f"{size} bytes hold one row")
    script = Script()
    yield script.refuse(filling(script, size, PE0, 2, 3)).case(f"{size} bytes, not two")


def reserved_sizes(words: dict[str, str]) -> Cases:
    for name, word in words.items():
        yield Script().do(LOAD).trap(word, ILLEGAL).peek({"iot.count": 0, "ios.count": 0}).case(
            name)
        yield Script().trap(word, ILLEGAL).case(f"{name}, before placement")


point.add("B-IOT-PLACEMENT-001", "fault", "A B.IOT that selects a PE stands only in a header.",
          misplaced([str(Local(["T#1", "U#1"][:count], hand)) for count, hand in (
              (0, "T"), (1, None), (1, "U"), (2, None), (2, "M"))], "iot.count"))
point.add("B-IOS-PLACEMENT-001", "fault", "A B.IOS that selects a PE stands only in a header.",
          misplaced([str(Shared(1)), str(Shared(1, 128))], "ios.count"), "B.IOS")
point.add("B-IOT-SIZECODES-002", "execution", "SizeCodes 1 to 10 give 128 bytes to 64 KiB.",
          chain(*(local_size(128 << step) for step in range(10))))
point.add("B-IOS-SIZECODES-003", "execution", "SizeCodes 1 to 12 give 128 bytes to 256 KiB.",
          chain(*(shared_size(128 << step) for step in range(12))), "B.IOS")
point.add("B-IOT-CONSUMER-001", "execution", "TLOAD can fill a 64 KiB tile, and no more.",
          local_size(64 * KIB))
point.add("B-IOS-CONSUMER-001", "execution", "TLOAD can fill a 256 KiB Shared tile, and no more.",
          shared_size(256 * KIB), "B.IOS")


@point("B-IOT-SIZECODE-010-001", "execution",
       "The last Local SizeCode is 10. The others are illegal, even where no PE is selected.")
def sizecode_010() -> Cases:
    yield from local_size(64 * KIB)
    yield from reserved_sizes({
        f"{form} with SizeCode {code} and PEMode {mode}":
            raw(f"B.IOT/{form}", *[0] * form.count("S"), mode, 1, 0, code)
        for form in ("D", "SD", "SSD") for code in range(11, 16)
        for mode in (0, 7)} | {"a destination alone with SizeCode 0": raw("B.IOT/D", 7, 1)})


@point("B-IOS-SIZECODE-012-001", "execution",
       "The last Shared SizeCode is 12. The others are illegal, even where no PE is selected.",
       "B.IOS")
def sizecode_012() -> Cases:
    yield from shared_size(256 * KIB)
    yield from reserved_sizes({
        f"SizeCode {code} and PEMode {mode}": raw("B.IOS", 1, mode, code) for code in range(13, 16)
        for mode in (0, 7)})


@point("B-IOT-PEMODE-004", "execution",
       "Each PEMode of a B.IOT source moves the quarters of its own PEs.")
def pemode() -> Cases:
    for mode, mask in enumerate(MASKS):
        yield with_words(
            merged_quarters(mask).case(f"PEMode {mode}"),
            {str(Local(["U#1"], mask=mask)): raw("B.IOT/S", 16, mode, 1)})


@point("MODEL-SCHEMA-PROFILE-ENCODING-PEMODE-001", "static-invariant",
       "The PEModes are fixed sets of PEs: each has its own quarters, and they nest as sets do.")
def model_schema_profile_encoding_pemode() -> Cases:
    for mask in MASKS:
        yield merged_quarters(mask).case(f"the quarters of {mask}")
    yield from subsets()


@point("B-IOS-PEMODE-005", "execution",
       "Each PEMode of a B.IOS source stores PE0's quarter only if it selects PE0.", "B.IOS")
def shared_modes() -> Cases:
    for mode, mask in enumerate(MASKS):
        script = Script()
        script.load_shared(PAIR, 1)
        script.shared_holds(1, PAIR if mask[0] == "1" else Tile("U16", [[0, 0]]), mask)
        yield with_words(script.keeping_numbers().case(f"PEMode {mode}"),
                         {str(Shared(1, mask=mask)): raw("B.IOS", 1, mode)})
        yield with_words(merged_quarters(mask).keeping_numbers().case(
            f"PEMode {mode} of a destination"),
                         {str(Shared(1, 128, mask)): raw("B.IOS", 1, mode, 1)})


@point("B-IOT-DECODE-001", "decode-positive",
       "The five forms of B.IOT give their sources, their destination and the end of the stream.")
def local_words() -> Cases:
    both, first, second = ["T#1", "U#1"], Local([], "T"), Local([], "U")
    loads = {str(first): raw("B.IOT/D", 7, 1, 0, 1), str(second): raw("B.IOT/D", 7, 1, 1, 1)}
    for code, hand in ((2, "M"), (3, "N")):
        stream = [Local(both, hand)]
        yield with_words(subtracted(stream, hand).case(f"two sources to {hand}"), {
            **loads, str(stream[0]): raw("B.IOT/SSD", 0, 16, 7, 1, code, 1),
            str(Local([f"{hand}#1"])): raw("B.IOT/S", 16 * code, 7, 1)})
    script = Script()
    script.commit(Block("TMOV", "U8", (2, None, None), [Local([script.load(LEFT)], "N")]))
    yield with_words(script.holds("N#1", LEFT).case("one source to a destination"),
                     {str(Local(["T#1"], "N")): raw("B.IOT/SD", 0, 7, 1, 3, 1)})
    script = Script()
    sources = [script.load(LEFT, "N"), script.load(Tile("U32", [[1, 0]]), "M")]
    script.commit(Block("MSCATTER", "U8", (2, None, None), [Local(sources)],
                        script.output(Tile("U8", [[7, 9]]))))
    yield with_words(script.case("two sources alone"),
                     {str(Local(["N#1", "M#1"])): raw("B.IOT/SS", 48, 32, 7, 1)})


def numbered(number: int) -> Script:
    """Two Shared tiles whose numbers differ in one bit are two tiles."""
    script = Script()
    script.load_shared(PAIR, number)
    script.load_shared(sample("U16", seed=9), number ^ 0x80)
    return script.shared_holds(number, PAIR).keeping_numbers()


@point("B-IOS-DECODE-001", "decode-positive",
       "The word of B.IOS names any Shared tile, as a source or with a size.", "B.IOS")
def shared_words() -> Cases:
    for number in (0, 0x55, 0xAA, 0xFF):
        yield with_words(numbered(number).case(f"S{number}"),
                         {str(Shared(number)): raw("B.IOS", number, 7),
                          str(Shared(number, 512)): raw("B.IOS", number, 7, 3)})


@point("B-IOS-ENCODING-002", "execution",
       "B.IOS reaches S0 and S255, its spare bits are zero, and it has no compressed form.",
       "B.IOS")
def shared_encoding() -> Cases:
    yield from (numbered(number).case(f"S{number}") for number in (0, 255))
    for bit in (7, 8, 19, 28, 29, 30, 31):
        word = f"{int(raw('B.IOS', 1, 7), 16) | 1 << bit:#010x}"
        yield Script().do(LOAD).trap(word, ILLEGAL).case(f"bit {bit}")
    yield Script().do(LOAD).trap("0xc03c", ILLEGAL).case("the former compressed word")


@point("B-IOT-CAPACITY-003", "boundary", "Four PEs with 64 KiB each fill the tile file.")
def local_capacity() -> Cases:
    def full() -> Script:
        script = Script()
        return script.commit(filling(script, 64 * KIB, "1111"))

    yield full().holds("T#1", WORD).case("it fits")
    script = full().bounded(TILE_FILE)
    yield script.refuse(filling(script, 128, PE0), ALLOCATION).case("nothing more does")


@point("B-IOS-CAPACITY-003", "boundary",
       "A Shared tile takes its size once for each PE, out of 256 KiB.", "B.IOS")
def shared_capacity() -> Cases:
    for size, mask in product((64, 128, 256), ("1000", "1100", "1110", "1111")):
        script = Script()
        load = filling(script, size * KIB, mask, number=3)
        if size * mask.count("1") <= 256:
            script.commit(load).shared_holds(3, WORD, mask)
        else:
            script.bounded(TILE_FILE).refuse(load).peek({"shared.allocated@3": 0})
        yield script.case(f"{size} KiB for {mask}")


@point("B-IOT-LAST-ORDER-001", "fault", "L ends the stream of B.IOT, and a stream must end.")
def last_binding() -> Cases:
    ended = str(Local(["T#1", "U#1"], "M"))
    for more in (Local(["T#1"]), Local([], "N", last=False), Local(["T#1"], mask=PE0)):
        yield Script().do(ADD, ended).trap(str(more), CONTROL).peek({"iot.count": 1}).case(
            str(more))
    script = Script()
    sources = [script.load(LEFT), script.load(RIGHT)]
    yield script.refuse(Block("TSUB", "U8", (2, None, None), [Local(sources, "M", last=False)]),
                        CONTROL).case("no binding is the last")
    for count in (4, 16):
        script = Script().do(ADD, *[str(Local(["T#1"], last=False))] * count)
        yield script.trap(str(Local(["T#1"])), LEGALITY).case(f"a binding after {count}")


@point("B-IOT-ZERO-MASK-001", "execution", "A B.IOT that selects no PE does nothing, anywhere.")
def idle_local() -> Cases:
    idle, real = Local(["N#9"], "N", mask="0000"), Local(["T#1", "U#1"], "M")
    yield subtracted([idle, real]).case("it does not end the stream")
    yield subtracted([real, idle]).case("it may follow the end")
    for place, script in outside_a_header().items():
        yield script.do(str(replace(idle, hand="T"))).copies().case(place)


@point("B-IOS-ZERO-MASK-001", "execution", "A B.IOS that selects no PE does nothing, anywhere.",
       "B.IOS")
def idle_shared() -> Cases:
    idle = Shared(1, 128, "0000")
    for name, bindings in (("before", [idle, idle, Shared(1)]), ("after", [Shared(1), idle])):
        script = Script()
        script.load_shared(PAIR, 1)
        yield script.commit(Block("TSTORE", "U16", bindings=bindings, registers=script.output(PAIR))
                            ).case(f"{name} a binding of the same tile")
    for place, script in outside_a_header().items():
        yield script.do(str(idle)).copies().case(place)


@point("B-IOT-SOURCE-PERSIST-001", "state-transition", "A source outlives the block that read it.")
def sources_persist() -> Cases:
    yield subtracted([Local(["T#1", "U#1"], "M")]).holds("T#1", LEFT).holds("U#1", RIGHT).case(
        "after TSUB")
    script = Script()
    yield script.holds(script.load(LEFT), LEFT).holds("T#1", LEFT).case("after TSTORE")


@point("B-IOT-SCHEMAS-001", "execution",
       "The operation decides which roles and masks B.IOT may have.")
def schemas() -> Cases:
    for variant in ("INSERT", "PUBLISH"):
        yield Script().do(f"BSTART.TMOV.L2S.{variant} U8").trap(
            str(Local(["T#1"], "U")), LEGALITY).case(f"{variant} takes no Local destination")
    yield Script().do(ADD, str(Local(["T#1"], last=False))).trap(
        str(Local(["U#1"], "M", mask="1110")), LEGALITY).case("the masks must agree")
    script = Script()
    to_shared(script, script.load(PAIR), 1, "PUBLISH")
    yield script.shared_holds(1, PAIR).case("a source has no size")
    script = Script()
    move = Block("GMOV", "U8", bindings=bind([script.load(LEFT)], [("U", 128)], "1100"))
    yield script.commit(move).holds("U#1", LEFT, "1100").case("GMOV to some PEs")


@point("B-IOS-MASK-CONSISTENCY-001", "fault", "A B.IOS has the mask of every binding before it.",
       "B.IOS")
def masks_agree() -> Cases:
    for first, second in (("1111", "1110"), (PE0, "0001"), ("1100", "1111")):
        for before in (Shared(1, mask=first), Local(["T#1"], mask=first)):
            yield Script().do(PRODUCT, str(before)).trap(str(Shared(2, mask=second)),
                                                         LEGALITY).case(f"{second} after {before}")
    script = Script()
    source = script.load(PAIR)
    yield script.refuse(Block("TMOV.L2S.INSERT", "U16", bindings=[
        Shared(1, 128, PE0), Local([source])])).case("a later B.IOT is checked at the commit")


def stream_limits() -> Cases:
    four = [str(Shared(number)) for number in (3, 0, 255, 7)]
    yield Script().do(PRODUCT, *four).trap(str(Shared(9)), CONTROL).peek({"ios.count": 4}).case(
        "a fifth binding")
    for count in range(1, 4):
        for place in range(count):
            yield Script().do(PRODUCT, *four[:count]).trap(four[place], CONTROL).peek(
                {"ios.count": count}).case(f"binding {place + 1} of {count} again")
    yield Script().do(PRODUCT, four[0]).trap(str(Shared(3, 128)), CONTROL).case(
        "a source again as a destination")


point.add("B-IOS-STREAM-LIMIT-001", "fault", "A header binds up to four different Shared tiles.",
          stream_limits(), "B.IOS")


@point("B-IOS-VEC-USE-001", "fault", "An operation that takes no Shared tile refuses one.", "B.IOS")
def unconsumed() -> Cases:
    for binding in (Shared(1), Shared(2, 128)):
        script = Script()
        script.commit(shared_load(script, PAIR, 1))
        stream = bind([script.load(LEFT), script.load(RIGHT)], [(script.hand(), 128)])
        script.do(*Block("TSUB", "U8", dimensions_of(LEFT), [binding, *stream]).header())
        yield script.trap(STOP, LEGALITY).case(str(binding))
