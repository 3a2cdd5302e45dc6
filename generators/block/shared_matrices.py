"""Matrix blocks with Shared factors."""

from dataclasses import replace
from itertools import product as pairs

from generators.cases.reasons import ALLOCATION
from generators.isa.forms import MASKS
from generators.machine.tile.block import Block, Local, PostProcess, Shared
from generators.tile.call import Call, ran, refused, succeeds

from .bindings import stream_limits
from .matrices import BIAS, MX, NO_PE, PAIR, idle, masked
from .points import Cases, Points
from .product import M16, M32, product, staged
from .script import Script
from .shared import fetching, to_shared

point = Points("BSTART.TMATMUL")


@point("TMATMUL-MX-SHARED-BOTH-001", "execution",
       "Four Shared sources are A, its scale, B and its scale.", MX)
def mx_shared_both() -> Cases:
    for types in ("E4M3", "E5M2 FP16", "FP16 E4M3"):
        yield succeeds(types, product("TMATMULMX", types, shared="AB"))


point.add("TMATMUL-MX-SHARED-RIGHT-001", "execution",
          "B and its scale may be Shared beside a Local A.",
          (succeeds(types, product("TMATMULMX", types, shared="B"))
           for types in ("E4M3", "FP16 E5M2")), MX)


@point("B-IOS-STREAM-001", "execution",
       "The order of up to four different B.IOS gives the Shared tiles their roles.", "B.IOS")
def stream() -> Cases:
    yield succeeds("four bindings", product("TMATMULMX", "E4M3", shared="AB"))
    yield succeeds("two bindings", PAIR)
    yield from stream_limits()


point.add("TMATMUL-BIAS-SHARED-001", "execution", "The bias stays Local beside Shared factors.",
          (succeeds(shared, product("TMATMUL.BIAS", "U8", shared=shared))
           for shared in ("B", "AB")), BIAS)
point.add("TMATMUL-SHARED-001", "execution", "B may be a published Shared tile.",
          (succeeds(types, product(types=types, shape=(2, 4, 2), shared="B"))
           for types in ("U16 U8", "S8", "FP16")))
point.add("TMATMUL-SHARED-PAIR-001", "execution", "A and B may both be Shared, in that order.",
          (succeeds(types, product(types=types, shape=(2, 4, 8), shared="AB"))
           for types in ("U16 U8", "S8", "FP16")))
point.add("TMATMUL-SHARED-ROLLBACK-019", "fault", "A D that is too small traps with no effect.",
          (refused(shared, product(shape=(2, 4, 2), shared=shared).with_size(128), ALLOCATION)
           for shared in ("B", "AB")))


@point("TMATMUL-LOCAL-TRANSPOSE-013", "fault", "Only a Shared factor can be transposed.")
def local_transpose() -> Cases:
    for shared, left, right in (("B", 1, 0), ("B", 1, 1), ("", 1, 0), ("", 0, 1)):
        yield refused(f"TransA {left} and TransB {right} with Shared '{shared}'", product(
            shared=shared, post=PostProcess(transpose_left=left, transpose_right=right)))


def transposing(left: int, right: int, shape: tuple[int, int, int] = (2, 2, 2)) -> Call:
    return product(shape=shape, shared="AB",
                   post=PostProcess(transpose_left=left, transpose_right=right))


@point("TMATMUL-SHARED-TRANSPOSE-011", "execution",
       "TransA and TransB each read their Shared factor by columns.")
def shared_transpose() -> Cases:
    for shape in ((2, 2, 2), (2, 8, 4)):
        for left, right in pairs((0, 1), (0, 1)):
            yield succeeds(f"TransA {left} and TransB {right} at {shape}",
                           transposing(left, right, shape))


@point("TMATMUL-SHARED-LAYOUT-014", "state-transition",
       "D has the layout of a Local A, else of C, else the smaller one that holds M.")
def cooperative_layouts() -> Cases:
    yield succeeds("from A", product(shared="B", layout=M32))
    yield succeeds("from C", product("TMATMUL.ACC", shared="AB", layout=M32))
    for rows, layout in ((16, M16), (32, M32)):
        yield succeeds(f"from an M of {rows}",
                       product(shape=(rows, 1, 1), shared="AB", layout=layout))
    yield refused("none holds an M of 64", product(shape=(64, 1, 1), shared="AB", layout=M32))


point.add("TMATMUL-SHARED-MASK-015", "execution",
          "Every mask reads whole Shared factors, and gives D to its own PEs.",
          (case for mask in MASKS[1:] for case in masked(PAIR, mask)))


@point("TMATMUL-SHARED-ZERO-016", "execution",
       "A Shared product that selects no PE checks nothing.")
def shared_zero() -> Cases:
    transposed = PostProcess(transpose_left=1, transpose_right=1)
    for name, post in (("no B.FPATR", None), ("transposed", transposed)):
        yield idle(Shared(8, mask="0000"), NO_PE, post=post).case(name)


@point("TMATMUL-MX-SHARED-GROUP-001", "fault",
       "A scaled Shared factor comes with its Shared scale.", MX)
def scale_groups() -> Cases:
    for shared, kept in (("B", 1), ("AB", 3)):
        script = Script()
        block = staged(product("TMATMULMX", "E4M3", shared=shared), script)
        bindings = [*block.bindings[:kept], block.bindings[-1]]
        yield script.refuse(replace(block, bindings=bindings)).case(f"{kept} Shared sources")


def from_local(variant: str, mask: str) -> tuple[Script, Block]:
    """A Shared A that TMOV made, beside a Shared B."""
    script = Script()
    block = staged(PAIR, script)
    left = PAIR.tile(0)
    to_shared(script, script.load(left), 9, variant, mask, left)
    return script, replace(block, bindings=[Shared(9), *block.bindings[1:]])


@point("TMATMUL-SHARED-READINESS-012", "fault",
       "A Shared factor must be published by all four PEs.")
def readiness() -> Cases:
    for variant, mask in (("PUBLISH", "1110"), ("PUBLISH", "1000"), ("INSERT", "1111")):
        script, block = from_local(variant, mask)
        yield script.refuse(block).case(f"{variant} by {mask}")
    script, block = from_local("PUBLISH", "1111")
    yield script.commit(block).holds("T#1", PAIR.results[0]).case("PUBLISH by 1111")


@point("TMATMUL-SHARED-UNDEF-020", "fault", "A Shared factor must exist.")
def absent_factors() -> Cases:
    for name, first, second in (("A", 9, 2), ("B", 1, 9)):
        yield refused(name, PAIR, bindings=[Shared(first), Shared(second), Local([], "T")])
    yield refused("a destination in place of B", PAIR,
                  bindings=[Shared(1), Shared(2, 512), Local([], "T")])


@point("TMATMUL-SHARED-READONLY-018", "state-transition",
       "A product leaves its Shared factors whole and published.")
def read_only() -> Cases:
    script = ran(PAIR)
    for place in (0, 1):
        script.shared_holds(place + 1, PAIR.tile(place))
    yield script.case("they can be stored")
    script, left = ran(PAIR), replace(PAIR.tile(0), size=512)
    yield script.commit(fetching(script, 1, "BROADCAST", left)).holds("U#1", left).case(
        "they can be broadcast")
