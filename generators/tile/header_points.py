"""Headers that are unusual and need not be wrong. A reading decides most of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from generators.cases.reasons import CONTROL, ILLEGAL, LEGALITY
from generators.cases.script import NOTHING, STOP
from generators.common import Case, Vector
from generators.common.identifiers import dashed
from generators.isa.tile_names import OPERATIONS as SELECTORS, TRANSFERS
from generators.machine.tile.block import Attributes, Block, Local, Shared, bind
from generators.machine.tile.data import Tile

from .builder import Program, fetch, share
from .call import Destinations, Predicate, Stage, refused, succeeds
from .conversion import conversion
from .elementwise import select
from .operations import OPERATIONS, example
from .points import own
from .rearrange import insert
from .rearrange_points import MISCODED
from .refusals import unterminated
from .shared_points import OLD, published
from .values import Shape, operand, tile


def _result_first(tiles: Sequence[str], hands: Destinations, mask: str) -> list[Local]:
    return [*unterminated((), hands, mask), *bind(tiles, (), mask)]


def _products() -> Iterator[Case]:
    call = example("TMATMUL_ACC")
    yield succeeds("the destination comes first", replace(call, stream=_result_first))
    yield succeeds("DTYPE_NONE", replace(call, attributes=Attributes(type="DTYPE_NONE")))


def _partly_stated(name: str) -> Iterator[Case]:
    """The ASL takes what is missing from the source, and the contract has defaults of its own."""
    yield succeeds("no LB1 for two rows", example(name).with_dimension(1, None))
    yield succeeds("no LB2 for a wider tile",
                   example(name, shape=Shape(1, 2, 4)).with_dimension(2, None))


def _late_empty_masks() -> Iterator[Case]:
    for binding in (Local(["T#1"], mask="0000"), Shared(1, mask="0000")):
        program = Program().do(*Block("TADD", "S32", (1, None, None)).header(), NOTHING)
        yield program.do(str(binding)).trap(STOP, CONTROL).case(str(binding))


def _cube_layouts() -> Iterator[Case]:
    """The ASL decodes the selector as one of TLSU's."""
    for name, selector in SELECTORS.items():
        if selector < 24:
            block = Block(name, "S32", attributes=Attributes("ND2M16", "DTYPE_NONE"))
            yield Program().refuse(block, LEGALITY if selector in TRANSFERS.values()
                                   else ILLEGAL).case(name)


def _shared_refusals() -> Iterator[Case]:
    program, pair = Program(), tile("U32", "1 2")
    yield program.refuse(replace(program.loading_shared(pair, 1), attributes=Attributes(
        "ND2ZN", "DTYPE_NONE"))).case("a load of part of a fractal")
    program = Program()
    yield program.refuse(Block("TSTORE", "U32", (2, 1, 2), [Shared(1)], program.output(
        Tile("U32", [[0, 0]])), Attributes("ND2NZ", "DTYPE_NONE"))).case(
        "a store of part of a fractal")
    yield published().refuse(replace(fetch(OLD, "U"), attributes=Attributes())).case(
        "a B.DATR that names FP64 for a move of U64")
    stage = Stage()
    mask = stage.local(Predicate(tile("U32", "1 0; 0 1")))
    yield stage.program.refuse(share(mask, tile("U8", "0"))).case(
        "a move of a predicate whose rows are not those of a U8 tile")


def _zero_offsets() -> Iterator[Case]:
    for place in range(3):
        call = insert(tile("S32", "1 2; 3 4"), tile("S32", "9"), 0, 0)
        yield succeeds(f"LB{place}", call.with_dimension(place, 0))


def _shared_reload() -> Case:
    program, pair = Program(), tile("U32", "1 2", 4)
    program.load_shared(pair, 1)
    return program.refuse(replace(program.loading_shared(pair, 1), dimensions=(2, 1, None))).case(
        "a tile of four columns is there")


def _canonicalized() -> Iterator[Case]:
    for target in ("FP16", "E4M3", "E8M0"):
        call = conversion(tile("FP32", "snan 2"), Attributes(type=target, canonicalize=1))
        yield succeeds(f"to {target}", call)
    # The profile replaces a NaN before the operation, which then sees no signaling one.
    for target, text in product(("FP16", "E8M0", "S16"), ("snan 2", "snan 0.1")):
        call = conversion(tile("FP32", text), Attributes(type=target, canonicalize=1))
        yield succeeds(f"flags of {text} to {target}", call.with_flags())


def generate() -> Iterator[Vector]:
    yield own("TMATMUL-ACC-UNUSUAL-HEADERS", "b", "The order of the bindings is free, and B.DATR "
              "may leave the right side the type of the left.", *_products())
    for name, operation in OPERATIONS.items():
        if operation.stream == "loose" and operation.is_by_element:
            yield own(f"{dashed(name)}-PARTLY-STATED", "b", f"{name} fills in a dimension that its "
                      "header leaves out.", *_partly_stated(name))
    yield own("TADD-LATE-EMPTY-MASK", "f", "An empty PE mask in the body excuses no missing "
              "operand.", *_late_empty_masks())
    yield own("CUBE-LAYOUT-BY-SELECTOR", "f", "No VEC or SFU operation takes a CUBE layout.",
              *_cube_layouts(), of=" ".join(name for name in SELECTORS if SELECTORS[name] < 24))
    yield own("SHARED-UNFIT", "f", "A Shared transfer needs whole fractals, and one type.",
              *_shared_refusals(), of="TLOAD TSTORE TMOV")
    yield own("TLOAD-SHARED-COLUMNS", "f", "A Shared TLOAD never takes LB2 from the old tile.",
              _shared_reload())
    yield own("TINSERT-ZERO-DIMENSION", "b", "TINSERT takes a dimension of zero.", *_zero_offsets())
    yield own("TSELS-ENCODING", "b", "The ASL checks the encodings of the source of TSELS.",
              refused("a TF32 value with a low bit set", select(
                  [[1, 0]] * MISCODED.height, operand("TF32", Shape(MISCODED.height, 2)), 0
              ).with_source(1, MISCODED)))
    yield own("TCVT-CANONICALIZE", "b", "Where TCVT takes Canonicalize, a NaN becomes that of "
              "the result's type.", *_canonicalized())
