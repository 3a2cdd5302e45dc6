"""Tile arithmetic at the corners of each float type: the results, and each element's own flags."""

from collections.abc import Iterator, Sequence
from itertools import chain

from generators.cases.script import SYS, memory, read, write
from generators.common import Case, Vector, ram
from generators.isa.system_registers import CORE_STATE, FLAGS_SHIFT
from generators.isa.tile_operations import TILE
from generators.machine.numeric.formats import decode, width_of
from generators.machine.tile.data import Tile
from generators.machine.tile.lanes import lane
from generators.machine.tile.type_sets import COMMON_FLOATS, FLOATS
from generators.program.loop import RESULTS, SCRATCH, program
from generators.program.tile_text import Tiles, freeing
from generators.tile.call import Call, succeeds
from generators.tile.elementwise import by_element, expand
from generators.tile.points import own

from .corners import SOLVED, Operands, rounding_corners, special_corners

# The broadcast forms take every type and record their flags, whatever the readings.
OPERATIONS = {"TCOLEXPANDADD": "ADD", "TCOLEXPANDSUB": "SUB", "TCOLEXPANDMUL": "MUL",
              "TCOLEXPANDDIV": "DIV", "TCOLEXPANDMAX": "MAX", "TCOLEXPANDMIN": "MIN",
              "TREM": "REM", "TRECIP": "RECIP", "TSQRT": "SQRT", "TRELU": "RELU", "TFMA": "FMA"}
UNARY = ("RECIP", "SQRT", "RELU")
ROW = 64
KEPT = 0xC00


def corners(kernel: str, name: str) -> list[Operands]:
    count = 1 if kernel in UNARY else 3 if kernel == "FMA" else 2
    like = kernel if kernel in SOLVED else "RECIP" if kernel in UNARY else "SUB"
    return [*rounding_corners(like, name), *special_corners(name, count)]


def _call(operation: str, name: str, elements: Sequence[Operands]) -> Call:
    sources = [Tile(name, [line]) for line in zip(*elements)]
    if TILE[operation].expands:
        return expand(operation, sources[0], sources[1])
    return by_element(operation, *sources)


def result_cases(operation: str, name: str) -> Iterator[Case]:
    elements = corners(OPERATIONS[operation], name)
    for start in range(0, len(elements), ROW):
        yield succeeds(f"{name} from {start}", _call(operation, name, elements[start:start + ROW]))


def flags_case(operation: str, name: str) -> Case:
    """Flags gather over a tile, so a loop takes the elements one at a time. It leaves out those
    that differ from an earlier one in nothing that bears on the flags."""
    kernel, kept = OPERATIONS[operation], dict[object, Operands]()
    for place, operands in enumerate(corners(kernel, name)):
        result = lane(kernel, name, *operands)
        kinds = tuple(decode(name, bits).kind for bits in operands)
        rounds = kernel in SOLVED and place < len(rounding_corners(kernel, name))
        if not result.allowed:
            kept.setdefault(place if rounds and name in COMMON_FLOATS else (
                result.flags, kinds, decode(name, result.bits).is_zero), operands)
    elements, cell, step = list(kept.values()), Tiles(name, 1, 1), width_of(name) // 8
    hands = "TUM"[:len(elements[0])]
    loads = "; ".join(f"{cell(f'TLOAD s2 ->{hand}')}; {SYS}; addi s2, {step}, ->s2"
                      for hand in hands)
    # Alone, an element also takes the quick path that a special one beside it would rule out.
    keeps = f"{cell('TSTORE N#1 s3')}; {SYS}; addi s3, {step}, ->s3" * (name in COMMON_FLOATS)
    case = program(name, f"""again: {loads}; {write("zero", CORE_STATE)}
        {cell(" ".join((operation, *(f"{hand}#1" for hand in hands), "->N")))}
        {SYS}; {read(CORE_STATE, "a0")}; srli a0, {FLAGS_SHIFT}, ->a0; andi a0, 31, ->a0; {keeps}
        BSTART.STD COND, <again>; sbi a0, [s0, 0]; addi s0, 1, ->s0; setc.ne s0, s1; {SYS}""", {
        "s0": ram(RESULTS), "s1": ram(RESULTS + len(elements)), "s2": ram(SCRATCH),
        "s3": ram(KEPT),
        memory(width_of(name), SCRATCH): list(chain(*elements))})
    return freeing(case) if len(elements) > 16 else case


def vectors() -> Iterator[Vector]:
    for operation in OPERATIONS:
        yield own(f"{operation}-CORNERS", "b", f"{operation} rounds each kind of result in each "
                  "part of the range, and takes each class of value in each place.",
                  *(case for name in FLOATS for case in result_cases(operation, name)))
    for operation in (name for name in OPERATIONS if name != "TREM"):  # erratum 27
        yield own(f"{operation}-CORNER-FLAGS", "s",
                  f"{operation} raises the flags of each kind of result, and no others.",
                  *(flags_case(operation, name)
                    for name in (FLOATS if TILE[operation].expands else COMMON_FLOATS)))
