"""How B.IOT names tiles: four hands of sixteen, newest first."""

from collections.abc import Iterator
from dataclasses import replace

from generators.cases.reasons import MISALIGNED, TILE_FILE
from generators.cases.script import STD, STOP, memory
from generators.common import Case, Outcome, Vector, ram
from generators.machine.tile.block import HANDS, NO_DIMENSIONS, Block, Local, PostProcess, bind
from generators.machine.tile.data import Tile
from generators.machine.tile.type_sets import FLOATS

from .builder import Program
from .call import Stage
from .matrix import sized
from .operations import example
from .points import own
from .postprocess import processed
from .values import sample

RELATIVE = ("absolute-tile-sources",)


def made(program: Program, hand: str, number: int, size: int = 128) -> str:
    """TCI takes no memory, and a different width for each number takes no GPR."""
    return program.result(Block("TCI", "U16", (number, None, 64)), [], size, hand=hand)


def counted(number: int) -> Tile:
    return Tile("U16", [list(range(number))])


def full_hand(hand: str, count: int) -> Case:
    program = Program()
    names = [made(program, hand, number) for number in range(1, count + 1)]
    for number in (count, count - 1, count - 15):
        program.holds(names[number - 1], counted(number))
    return program.case(f"{count} tiles to {hand}")


def _positions(hand: str) -> Case:
    """Each position as the first source of a B.IOT and as the second. Tile n holds 3 to the n, so
    a sum of differences shows which two each one took."""
    program = Program()
    first = Tile("U32", [[3]])
    names = [program.load(first, hand)]
    for _ in range(15):
        names.append(program.result(Block("TMULS", "U32", (1, None, None), (),
                                          [program.register(3)]), names[-1:], 128, hand=hand))
    others, address = HANDS.replace(hand, ""), program.reserve(64)
    pointer = program.register(ram(address))
    for place, name in enumerate(names):
        pair = program.result(Block("TSUB", "U32", (1, None, None)), [name, names[place - 5]], 128,
                              hand=others[place % 3])
        program.do(*Block("TSTORE", "U32", bindings=bind([pair]), registers=[pointer]).header())
        program.do(STD, f"addi {pointer}, 4, ->{pointer}").end_block()
    program.want({memory(32, address): [3 ** (place + 1) - 3 ** ((place - 5) % 16 + 1) & 0xffffffff
                                        for place in range(16)]})
    return program.case(f"each position of {hand}")


def _past_the_oldest(hand: str, count: int) -> Case:
    program = Program()
    for number in range(1, count + 1):
        made(program, hand, number)
    return program.refuse(Block("TSTORE", "U16", bindings=bind([f"{hand}@0"]), registers=[
        program.register(ram(program.filled(32)))])).case(f"{hand}#{count + 1} after {count}")


def _beside_shared(number: int) -> Case:
    """Shared tiles may follow the Local ones in a core's file, but no position reaches them."""
    program = Program().keeping_numbers()
    program.load_shared(sample("U16", 1, 2), number)
    return program.refuse(Block("TMOV", "U16", (2, 1, 2), bind(["N@0"], [("T", 512)]))).case(
        f"an empty hand, beside S{number}")


def _naming() -> Iterator[Case]:
    for hand in HANDS:
        program = Program().ruling_out(*RELATIVE)
        names = [made(program, hand, number) for number in (1, 2, 3)]
        yield program.holds(names[2], counted(3)).holds(names[0], counted(1)).case(
            f"{hand}#1 is the newest")
        yield _positions(hand)
        yield from (_past_the_oldest(hand, count) for count in (1, 15))
    program = Program()
    for number, name in [(number, made(program, hand, number))
                         for number, hand in enumerate("NMUTTUMN", 1)]:
        program.holds(name, counted(number))
    yield program.case("a write to one hand moves no other")
    yield from map(_beside_shared, (0, 1, 255))
    program = Program()
    made(program, "T", 1), made(program, "T", 2)
    program.commit(Block("TCI", "U16", (3, None, 64), [Local((), "T", mask="0000")]))
    yield program.holds("T#1", counted(2)).case("a block that selects no PE pushes nothing")


def _several_results() -> Iterator[Case]:
    """They are pushed in the order of their bindings."""
    maxima = processed(sized("TMATMUL", ("S8", "S8"), 2, 16, 2),
                       PostProcess(group_code=1, row_max=1, group_max=1))
    for call, choices in ((example("TSORT"), ("TT", "NN")), (maxima, ("TTT", "MNN", "UMU"))):
        for hands in choices:
            stage = Stage()
            sources = stage.sources(call)
            block = stage.block(call, sources, [stage.program.hand(hand) for hand in hands])
            stage.program.commit(block)
            stage.show(call, stage.program.destinations(block))
            yield stage.program.case(f"{call.operation} to {hands}")


def _after_a_trap() -> Case:
    """A block that traps pushes nothing, so the handler finds each tile where it was."""
    program = Program().handled()
    older, newer = (made(program, "T", number) for number in (1, 2))
    program.do("BSTART.TLOAD U16", "B.IOT mask=1111, last, ->T<1>",
               f"B.IOR {program.register(ram(1))}")
    program.pushed_hands = program.bound_hands = "TT"
    program.trap(STOP, MISALIGNED, 1)
    case = program.holds(newer, counted(2)).holds(older, counted(1)).case("a load that faults")
    return replace(case, needs=("trap-suspends-block",))


def _full_hands() -> Iterator[Case]:
    yield from (full_hand(hand, count) for hand in HANDS for count in (16, 17))
    yield full_hand("U", 40)
    program = Program()
    oldest, *_ = (made(program, "M", number) for number in range(1, 17))
    copied = program.result(Block("TMOV", "U16", (1, 1, 64)), [oldest], 128, hand="M")
    yield program.holds(copied, counted(1)).holds("M#16", counted(2)).case(
        "the block that frees a tile may read it")
    stage, call = Stage(), example("TSORT")
    sources = stage.sources(call)
    for number in range(1, 16):
        made(stage.program, "N", number)
    block = stage.block(call, sources, [stage.program.hand("N") for _ in call.results])
    stage.show(call, stage.program.commit(block).destinations(block))
    yield stage.program.case("two results for one free register")


def _seventeen_loads(data_type: str) -> Case:
    """It shows erratum 36 in any scope that has a program which needs one side of it."""
    program, given = Program(), sample(data_type, 1, 1)
    block = replace(program.loading(given), dimensions=NO_DIMENSIONS)
    for _ in range(17):
        program.result(block, [], given.capacity, hand="T")
    return program.holds("T#16", given).case(data_type)


def _whole_file() -> Case:
    """No size is given for a bounded file, so nothing says which block is the first to trap."""
    program = Program()
    names = [made(program, HANDS[number % 4], number % 60 + 1, 1 << 16) for number in range(64)]
    case = program.holds(names[0], counted(1)).holds(names[-1], counted(4)).case("64 of 64 KiB")
    return replace(case, steps=case.steps[:1], outcomes=[
        Outcome(("tile-file-holds-all",), case.steps[1:]),
        Outcome(("tile-file-is-bounded",), None, TILE_FILE)])


def generate() -> Iterator[Vector]:
    yield own("HANDS-NAMING", "e", "A source is a position in a hand, counted from the newest.",
              *_naming(), _after_a_trap(), of="TCI TSTORE TLOAD TMOV TMULS TSUB")
    yield own("HANDS-ORDER", "e", "The results of a block enter their hands in binding order.",
              *_several_results(), of="TSORT TMATMUL")
    yield own("HANDS-FULL", "b", "A hand holds sixteen tiles. One more frees the oldest, or traps.",
              *_full_hands(), of="TCI TSTORE TMOV TSORT")
    yield own("HANDS-FULL-OF-LOADS", "b", "A seventeenth load frees the oldest tile, or traps.",
              *map(_seventeen_loads, (*FLOATS, "U32", "S32", "U16", "U8", "S8")), of="TLOAD TSTORE")
    yield own("HANDS-CAPACITY", "b", "The tile file holds the largest tile in every position, or "
              "has a bound.", _whole_file(), of="TCI TSTORE")
