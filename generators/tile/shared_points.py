"""Shared tiles, and the quarter that each PE has of one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from generators.cases.reasons import CONTROL, LEGALITY, MISALIGNED
from generators.cases.script import STD, memory
from generators.common import Case, Vector, ram
from generators.machine.tile.block import ALL_PES, Attributes, Block, Local, Shared, layout_change
from generators.machine.tile.data import Tile, grid
from generators.machine.tile.type_sets import ALL

from .builder import Program, fetch, share
from .call import Absent, Stage, Undefined, refused, succeeds
from .operations import example
from .points import own, point
from .values import Shape, operand

MASKS = ("1000", "0100", "0010", "0001", "1100", "1110", "1111")
# Each row is one quarter of the tile.
OLD, NEW = (Tile("U64", grid(4, 3, lambda row, column: first + 3 * row + column))
            for first in (0x10, 0x50))
UNTYPED_MOVE = 0xf8211181  # BSTART.TMOV DTYPE_NONE
PER_PE = "Only the GPRs of PE0 are core state."


def expect_shared(program: Program, tile: Tile, mode: str = "BROADCAST", number: int = 1) -> None:
    hand = program.hand()
    program.commit(fetch(tile, hand, mode, number=number))
    program.holds(program.newest(hand), tile)


def published(tile: Tile = OLD, mode: str = "PUBLISH", mask: str = ALL_PES) -> Program:
    program = Program()
    program.commit(share(program.load(tile), tile, mode, mask))
    return program


def ending(name: str, program: Program, block: Block, fault: str = LEGALITY,
           at: int | None = None) -> Case:
    return program.refuse(block, fault, at, STD).case(name)


def _updated(mask: str, mode: str) -> Case:
    program = published()
    program.commit(share(program.load(NEW), NEW, mode, mask))
    rows = [(NEW if bit == "1" else OLD).rows[quarter]
            for quarter, bit in enumerate(mask)] if mask != "0000" else OLD.rows
    expect_shared(program, replace(OLD, rows=rows))
    return program.case(f"{mode} of {mask}")


def _updates() -> Iterator[Case]:
    yield from (_updated(mask, "INSERT") for mask in ("0000", *MASKS))
    yield _updated("0010", "PUBLISH")
    for name, other in (
            ("type", replace(NEW, type="S64")), ("valid rows", replace(NEW, rows=NEW.rows[:3])),
            ("valid columns", operand("U64", Shape(4, 4))), ("size", replace(NEW, size=256)),
            ("layout", replace(NEW, layout="ColumnMajor"))):
        program = published()
        yield ending(f"an update of another {name}", program,
                     share(program.load(other), other, "INSERT", "1000"))
    program = published(mask="1100")
    yield ending("the first write fixes the PEs", program, share("T#1", OLD, "INSERT", "1110"))


def _moves() -> Iterator[Case]:
    for data_type in ALL:
        given = operand(data_type, Shape())
        program = published(given)
        expect_shared(program, given)
        yield program.case(data_type)
    program = published(mode="INSERT")
    expect_shared(program, OLD, "EXTRACT")
    yield program.case("EXTRACT needs no publication")
    program = published(mode="INSERT")
    program.commit(share("T#1", OLD, mask="0100"))
    expect_shared(program, OLD)
    yield program.case("PUBLISH of one quarter publishes a whole tile")
    program = Program()
    for number, given in ((0, OLD), (255, NEW)):
        program.commit(share(program.load(given), given, number=number))
    for number, given in ((0, OLD), (255, NEW)):
        expect_shared(program, given, number=number)
    yield program.keeping_numbers().case("the first and the last register")
    yield succeeds("DTYPE_NONE takes the type of a Local source",
                   replace(example("TMOV"), word=UNTYPED_MOVE))


def _wrong_moves() -> Iterator[Case]:
    back = fetch(OLD, "U")
    yield ending("BROADCAST of nothing", Program(), back)
    yield ending("BROADCAST before PUBLISH", published(mode="INSERT"), back)
    yield ending("BROADCAST of a tile that some PEs lack", published(mask="1110"), back)
    for name, block in (
            ("BROADCAST to some PEs", fetch(OLD, "U", mask="1110")),
            ("BROADCAST as another type", replace(back, type="S64")),
            ("BROADCAST to another size", fetch(replace(OLD, size=256), "U")),
            ("BROADCAST of more rows", replace(back, dimensions=(3, 5, 4))),
            ("BROADCAST of more columns", replace(back, dimensions=(4, 4, 4))),
            ("BROADCAST with other physical columns", replace(back, dimensions=(3, 2, 8))),
            ("BROADCAST in another layout", replace(back, attributes=Attributes("ND2DN"))),
            ("BROADCAST with no B.IOS", replace(back, bindings=back.bindings[1:])),
            ("BROADCAST with no B.IOT", replace(back, bindings=back.bindings[:1])),
            ("BROADCAST from two tiles", replace(back, bindings=[Shared(2), *back.bindings])),
            ("BROADCAST to a Shared tile",
             replace(back, bindings=[Shared(1, 128), back.bindings[1]])),
            ("BROADCAST with a Local source",
             replace(back, bindings=[Shared(1), Local(["T#1"], "U")])),
            ("BROADCAST with no last B.IOT",
             replace(back, bindings=[Shared(1), Local((), "U", last=False)])),
            ("the Local form with a B.IOS", replace(back, operation="TMOV")),
            ("PUBLISH to another size", share("T#1", replace(OLD, size=256), number=2)),
            ("PUBLISH of nothing", share("U#1", OLD, number=2)),
            ("PUBLISH to a source",
             replace(share("T#1", OLD), bindings=[Shared(1), Local(["T#1"])])),
            ("PUBLISH of two tiles",
             replace(share("T#1", OLD), bindings=[Shared(1, 128), Local(["T#1", "T#1"])])),
            ("PUBLISH with no last B.IOT",
             replace(share("T#1", OLD), bindings=[Shared(1, 128), Local(["T#1"], last=False)])),
            ("PUBLISH with a stray field",
             replace(share("T#1", OLD), attributes=Attributes(saturate=1)))):
        yield ending(name, published(), block)
    yield refused("DTYPE_NONE with no source to take a type from",
                  replace(example("TMOV"), sources=[Absent()], word=UNTYPED_MOVE))
    yield ending("PUBLISH with a GPR", published(), replace(share("T#1", OLD), registers=["sp"]),
                 CONTROL)
    stage = Stage()
    yield ending("PUBLISH of an undefined tile", stage.program,
                 share(stage.local(Undefined(OLD)), OLD))


def first_quarter(name: str, program: Program, given: Tile,
                  inside: Sequence[Sequence[int]]) -> Case:
    """Stores the quarter of PE0, which holds the elements that `inside` marks."""
    shown = replace(given,
                    rows=[[bits * mark for bits, mark in zip(*rows)]
                          for rows in zip(given.rows, inside)])
    change = layout_change("RowMajor", given.layout)
    layout = None if change == "NORM" else Attributes(change)
    program.commit(Block("TSTORE.SPART", given.type, bindings=[Shared(1, mask="1000")],
                         registers=program.output(shown), attributes=layout))
    return program.case(name)


def _fractals() -> Iterator[Case]:
    for layout in ("ZN", "NZ", "ColumnMajor"):
        for data_type, shape in (("U32", Shape(5, 3, 8, 512)), ("U8", Shape(5, 9, 32, 512)),
                                 ("U4X2", Shape(5, 18, 64, 512)), ("U32", Shape(17, 9, 32, 4096))):
            given = replace(operand(data_type, shape), layout=layout)
            yield first_quarter(
                f"{layout} {data_type} in {shape.size} bytes", published(given), given,
                grid(shape.height, shape.width, lambda *place: not given.quarter(*place)))


def _transfers() -> Iterator[Case]:
    for data_type in ("FP64", "S32", "BF16", "E4M3", "S4X2"):
        program, given = Program(), operand(data_type, Shape())
        size = program.load_shared(given, 1)
        program.shared_holds(1, given)
        expect_shared(program, replace(given, size=size))
        yield program.case(data_type)
    small, program = operand("U16", Shape()), Program()
    program.load_shared(small, 1)
    program.load_shared(operand("U16", Shape(), 1), 1)
    corner = operand("U16", Shape(1, 2), 1)
    program.commit(Block("TSTORE", "U16", (2, 1, 4), [Shared(1)], program.output(corner)))
    yield program.case("a second load, and a store of one corner")
    yield first_quarter("SPART writes one quarter", published(), OLD,
                        grid(4, 3, lambda row, _: row == 0))
    program = published()
    program.load_shared(replace(NEW, size=128), 1, "1000")
    expect_shared(program, replace(OLD, rows=[NEW.rows[0], *OLD.rows[1:]]))
    yield program.case("a load of one quarter")
    for size in (1 << 17, 1 << 18):
        program = Program()
        program.load_shared(replace(operand("U64", Shape()), size=size), 1, "1000")
        yield first_quarter(f"{size} bytes", program, operand("U64", Shape()), [[1] * 3] * 2)
    for name, dimensions in (("", (None, None, None)), (" of a wide tile", (1, 1, 1024))):
        program = Program()
        address = program.place(16, [7, 7])
        program.commit(Block("TSTORE", "U16", dimensions, [Shared(1)],
                             [program.register(ram(address))]))
        program.expected[memory(16, address)] = [None, 7]
        yield program.case(f"a store of nothing writes one element{name}")


def _wrong_transfers() -> Iterator[Case]:
    small = operand("U16", Shape())

    def loaded() -> Program:
        program = Program()
        program.load_shared(small, 1)
        return program

    # The load leaves its address in a1 and its stride in a0.
    put = Block("TLOAD", "U16", (3, 2, 4), [Shared(2, 512)], ["a1", "a0"])
    get = Block("TSTORE", "U16", bindings=[Shared(1)], registers=["a1", "a0"])
    for name, block in (
            *((f"TLOAD with dimensions {given}", replace(put, dimensions=given))
              for given in ((0, 2, 4), (3, 0, 4), (3, 2, 0), (3, 2, 2), (3, 2, 3), (3, 65, 4))),
            *((f"TSTORE with dimensions {given}", replace(get, dimensions=given))
              for given in ((0, 2, 4), (3, 0, 4), (3, 2, 0), (4, 2, 4), (3, 3, 4), (3, 2, 8))),
            ("TLOAD to a source", replace(put, bindings=[Shared(2)])),
            ("TLOAD to a Local tile too", replace(put, bindings=[Shared(2, 512), Local((), "T")])),
            ("TLOAD with padding", replace(put, attributes=Attributes(pad="Max"))),
            ("TSTORE of a destination", replace(get, bindings=[Shared(1, 512)])),
            ("TSTORE for some PEs", replace(get, bindings=[Shared(1, mask="1110")])),
            ("TSTORE as another type", replace(get, type="S16")),
            ("TSTORE in another layout", replace(get, attributes=Attributes("ND2DN"))),
            ("SPART of a Local tile",
             replace(get, operation="TSTORE.SPART", bindings=[Local(["T#1"])]))):
        yield ending(name, loaded(), block)
    program, square = Program(), operand("U16", Shape(2, 4), 1)
    program.commit(replace(program.loading_shared(square, 1), dimensions=(4, 2, None)))
    yield program.shared_holds(1, square).case("TLOAD with no LB2")
    program = loaded()
    program.load_shared(square, 1)
    yield program.shared_holds(1, square).case("TLOAD of another shape")
    for block in (put, get):
        program = loaded()
        yield ending(f"{block.operation} of a misaligned row", program,
                     replace(block, registers=["a1", program.register(7)]), MISALIGNED, 0x107)
        yield ending(f"{block.operation} with a GPR too many", loaded(),
                     replace(block, registers=["a1", "a0", "sp"]), CONTROL)


def _per_pe(mask: str) -> Case:
    """Each PE has a base of its own and a stride of zero, so its row lies at that base."""
    program = Program()
    bases = [(program.place(64, row), program.reserve(32)) for row in OLD.rows]
    for pe, (source, target) in enumerate(bases):
        prefix = f"pe{pe}." if pe else ""
        program.state |= {f"{prefix}r2": ram(source), f"{prefix}r3": ram(target)}
        program.expected[memory(64, target)] = [bits * int(mask[pe]) for bits in OLD.rows[pe]]
    program.commit(Block("TLOAD", "U64", (3, 4, 4), [Shared(1, 128)], ["a0"]))
    program.commit(Block("TSTORE.SPART", "U64", bindings=[Shared(1, mask=mask)], registers=["a1"]))
    return program.case(f"PEs {mask}")


def generate() -> Iterator[Vector]:
    yield point("TESTSHAREDREGISTERATOMICUPDATES-ATOMICITY", "a",
                "An update of a Shared tile changes the quarters "
                "of its PEs, and must suit the first write.",
                *_updates(), of="TMOV")
    yield own("TMOV-SHARED", "e", "TMOV takes a tile of any type to a Shared register and back.",
              *_moves())
    yield own("TMOV-SHARED-HEADER", "f", "The Shared forms of TMOV refuse what does not suit them.",
              *_wrong_moves())
    yield own("TLOAD-SHARED", "e", "TLOAD and TSTORE move the quarters of a Shared tile.",
              *_transfers(), of="TLOAD TSTORE")
    yield own("TLOAD-SHARED-HEADER", "f",
              "The Shared forms of TLOAD and TSTORE refuse what does not suit them.",
              *_wrong_transfers(), of="TLOAD TSTORE")
    yield own("TLOAD-SHARED-PES", "e",
              "Each PE moves its quarter of a Shared tile by its own GPRs.", *map(_per_pe, MASKS),
              of="TLOAD TSTORE", inner=PER_PE)
    yield point("TCVT-FRACTAL", "e",
                "ZN and NZ lay a tile out in fractals of 16 rows and 32 bytes, as the quarters of "
                "a Shared tile show.",
                *_fractals())
    dense = Tile("FP16", operand("FP16", Shape(16, 4)).rows, layout="CUBE_M16")
    program = Program()
    yield point("CUBE-SHARED-REJECT", "f", "A Shared tile cannot have a CUBE layout.",
                ending("PUBLISH", program, share(program.load(dense), dense)),
                *(ending(name, Program(),
                         Block(name, "FP16", (4, 16, None), [Shared(1, size)],
                               attributes=Attributes(layout, "DTYPE_NONE")))
                  for name, size, layout in (("TLOAD", 128, "ND2M16"), ("TSTORE", 0, "M162ND"))),
                of="TMOV TLOAD TSTORE")
