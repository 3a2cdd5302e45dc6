"""Sizes, and the room in the tile file."""

from collections.abc import Iterator
from dataclasses import replace

from generators.cases.reasons import ALLOCATION, ELEMENTS, LEGALITY, TILE_FILE
from generators.common import Case, Vector, ram
from generators.machine.tile.block import Attributes, Block, Local, Shared, bind, dimensions_of
from generators.machine.tile.data import BITS, Tile

from .builder import Program
from .call import Stage, refused, succeeds
from .hand_points import counted, made
from .operations import example
from .points import own, point
from .shared_points import ending
from .transfer import load
from .values import Shape, operand


def _sizes() -> Iterator[Case]:
    for code in range(1, 11):
        size = 64 << code
        call = replace(load(operand("U64", Shape(2, 1, size // 16, size))), mask="1000")
        yield succeeds(f"two rows in {size} bytes", call)
        yield refused(f"three rows in {size} bytes", call.with_dimension(1, 3), ALLOCATION)
    for columns in (3, 6, 32):
        yield refused(f"{columns} columns of U64 in 128 bytes",
                      load(operand("U64", Shape(1, 1))).with_dimension(2, columns), ALLOCATION)
    packed = load(operand("U4X2", Shape(1, 1, 256)))
    yield succeeds("256 columns of U4X2 in 128 bytes", packed)
    yield refused("512 columns of U4X2 in 128 bytes", packed.with_dimension(2, 512), ALLOCATION)


def _budget() -> Iterator[Case]:
    """Three PEs take 192 KiB. The next tile fits for one PE, and after that nothing does."""
    huge = operand("U64", Shape(1, 2, size=1 << 16))
    for name, mask, fault in (("the last 64 KiB", "0001", None),
                              ("128 KiB more", "1100", ALLOCATION)):
        program = Program()
        program.load(huge, mask="1110")
        program.refuse(Block("TLOAD", "U64", (2, None, None), bind([], [("U", huge.size)], mask),
                             ["a0"]),
                       fault)
        yield program.bounded(fault and TILE_FILE).case(name)
    small = Tile("S16", [[1, 2]])
    for name, fault, block in (
            ("a Local tile", ALLOCATION,
             Block("TEXPANDS", "U8", (1, None, None), bind([], [("N", 128)], "1000"))),
            ("a predicate", ALLOCATION,
             Block("TCMPS", "S16", dimensions_of(small), bind(["T#1"], [("N", 1 << 16)]))),
            ("a CUBE tile", ALLOCATION,
             Block("TLOAD", "S16", (2, 1, None), bind([], [("N", 1 << 16)]), ["a0"],
                   Attributes("ND2M16", "DTYPE_NONE"))),
            ("a Shared tile", LEGALITY,
             Block("TLOAD", "S16", (2, 1, 2), [Shared(2, 1 << 16)], ["a0"]))):
        program = Program()
        if name == "a Local tile":
            program.load_shared(huge, 1)
        else:
            program.load(small, mask="1000")
        yield replace(ending(f"no room for {name}", program, block, fault),
                      bound=TILE_FILE)


def _shared_budget() -> Iterator[Case]:
    """The first and the last Shared tile count as any other does."""
    for number in (0, 255):
        program = Program().keeping_numbers().bounded(TILE_FILE)
        program.load_shared(operand("U64", Shape(1, 2, size=1 << 16)), number)
        yield ending(f"S{number} fills the file", program,
                     Block("TLOAD", "U64", (2, 1, 2), [Shared(7, 128, "1000")], ["a0"]))


def _room_returned() -> Case:
    """On four PEs these come to 320 KiB. Every tile file holds the seventeen that are live when
    one pushes another out, so it does not matter whether the new one gets its room first."""
    program = Program()
    for number in range(1, 41):
        newest = made(program, "U", number, 1 << 11)
    return program.holds(newest, counted(40)).case("40 tiles of 2 KiB to one hand")


def _sliding(height: int, width: int, stored: str) -> Case:
    """A full tile of U4X2 whose rows start a byte apart, so that a little memory holds it all.
    Where the stored rows overlap, they agree."""
    line = operand("U4X2", Shape(1, width + 2 * (height - 1)))
    stage, shape, size = Stage(), (width, height, None), height * width // 2
    program = stage.program
    base = program.register(ram(program.place(8, line.in_memory())))
    held = stage.program.result(Block("TLOAD", "U4X2", shape,
                                      registers=[base, program.register(1)]), [],
                                size, "1000")
    if stored != "U4X2":
        held = stage.program.result(Block("TCVT", "U4X2", shape,
                                          attributes=Attributes(type=stored)),
                                    [held], size * BITS[stored] // 4, "1000")
    target, = program.output(replace(line, type=stored))
    program.commit(Block("TSTORE", stored, bindings=bind([held], mask="1000"),
                         registers=[target, program.register(BITS[stored] // 4)]))
    return program.case(f"{height} by {width}")


def _empty_bindings() -> Iterator[Case]:
    """A binding that selects no PE takes no place among the others."""
    nothing = Local(["N#1"], "N", last=False, mask="0000")
    yield succeeds("before a Local binding", replace(
        example("TADD"), stream=lambda tiles, hands, mask: [nothing, *bind(tiles, hands, mask)]))
    program, given = Program(), operand("U16", Shape())
    program.load_shared(given, 1)
    program.commit(Block("TSTORE", "U16", bindings=[Shared(2, mask="0000"), Shared(1)],
                         registers=program.output(given)))
    yield program.case("before a Shared binding")


def generate() -> Iterator[Vector]:
    yield point("TESTTILECAPACITYLEGALITY-BOUNDARY", "b",
                "The size of a tile fixes its rows, and all tiles share one store.", *_sizes(),
                *_budget(), *_shared_budget(), of="TLOAD")
    yield own("HANDS-ROOM", "b", "A tile that leaves its hand gives its room back.",
              _room_returned(), of="TCI TSTORE")
    yield point("TCVT-CAPACITY", "b",
                "TCVT reaches the last of the 16,384 elements in 8 KiB of U4X2.",
                _sliding(128, 128, "U8"))
    yield point(
        "PACKED-CAPACITY-BOUNDARY", "b", "The largest Local tile holds 131,072 elements of U4X2.",
        replace(_sliding(256, 512, "U4X2"), bound=ELEMENTS),
        _sliding(128, 256, "U4X2"),
        succeeds("a corner of 64 KiB", replace(load(operand("U4X2", Shape(2, 6, 512, 1 << 16))),
                                               mask="1000")), of="TLOAD TSTORE")
    yield own("EMPTY-BINDING", "e", "A block goes on past a binding whose PE mask is empty.",
              *_empty_bindings(), of="TADD TSTORE")
