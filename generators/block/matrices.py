"""The twelve matrix starts: operand roles, types, shapes, layouts and masks."""

from dataclasses import replace

from generators.cases.reasons import ALLOCATION, CONTROL, LEGALITY
from generators.cases.script import STOP
from generators.common.identifiers import dashed
from generators.isa.tile_names import DATA_TYPES, PRODUCTS
from generators.isa.tile_operations import TILE
from generators.machine.tile.block import Attributes, Block, Local, PostProcess, Shared
from generators.machine.tile.data import Tile
from generators.machine.tile.matrix import accumulator_type
from generators.machine.tile.type_sets import MATRIX
from generators.tile.call import Call, ran, refused, succeeds
from generators.tile.matrix import Product
from generators.tile.values import sample

from .points import Cases, Points
from .product import M16, M32, N8, product, staged
from .script import Script

point = Points("BSTART.TMATMUL")
OPERATIONS = [TILE[name].spelling for name in PRODUCTS]
OF_ONE_ROW = [name for name in OPERATIONS if TILE[name].one_row]
ACC, BIAS, MX, GEMV = (f"BSTART.{name}"
                       for name in ("TMATMUL.ACC", "TMATMUL.BIAS", "TMATMULMX", "TGEMV"))
CLASSES = [[name for name in MATRIX if accumulator_type(name) == total]
           for total in ("FP32", "S32", "U32")]
PLAIN, PAIR = product(), product(types="U16 U8", shared="AB")
ACCUMULATING, TO_FP16 = product("TMATMUL.ACC"), PostProcess(quantize=1)


def example(operation: str, types: str = "FP16") -> Call:
    return product(operation, types, (1 if TILE[operation].one_row else 2, 3, 2))


def describe(tile: Tile, **members: int | str) -> dict[str, int | str]:
    return {"type": tile.type, "layout": tile.layout, "valid_rows": tile.height,
            "valid_columns": tile.width, **members}


for name in OPERATIONS:
    addition = (" and adds C" if TILE[name].accumulates
                else " and adds the bias to each row" * TILE[name].biased)
    point.add(f"{dashed(name)}-EXEC-001", "execution", f"{name} multiplies A by B{addition}.",
              (succeeds(types, example(name, types)) for types in (
                  ("FP16", "BF16 FP16") if TILE[name].scaled else ("FP16", "S16 S8", "U8"))),
              f"BSTART.{name}")

point.add("TGEMV-CUBE-002", "execution", "TGEMV reads a B of several cells in each direction.",
          (succeeds(types, product("TGEMV", types, (1, 10, depth)))
           for types, depth in (("FP16", 9), ("S8", 17))), GEMV)
point.add("TGEMV-CUBE-M-003", "fault", "Every TGEMV form refuses an M of 2.",
          (refused(name, product(name, "FP16")) for name in OF_ONE_ROW), GEMV)
point.add("TGEMV-SHARED-001", "fault", "No TGEMV form takes a Shared factor.",
          (refused(f"{name} with {shared}", product(name, "FP16", (1, 2, 2), shared))
           for name in OF_ONE_ROW for shared in ("B", "AB")), GEMV)


@point("TMATMUL-MX-NOSCALE-001", "execution", "FP16 and BF16 sides of TMATMULMX bind no scale.", MX)
def mx_noscale() -> Cases:
    for types in ("FP16", "BF16", "FP16 E4M3"):
        yield succeeds(types, product("TMATMULMX", types))
    yield refused("a scale for FP16",
                  product("TMATMULMX", "FP16").with_source(2, Tile("E8M0", [[127, 127]])))


@point("TMATMUL-ACC-TYPES-022", "execution",
       "C has the accumulator type of its class, and persists.", ACC)
def acc_types() -> Cases:
    for acc in (product("TMATMUL.ACC", types) for types in ("FP16", "S8", "U8")):
        yield ran(acc).holds("T#1", acc.first).case(acc.first.type)
    yield refused("U32 beside signed factors", ACCUMULATING.varying(0, type="U32"))


@point("TMATMUL-ACC-SHAPE-001", "fault", "C must be M by N.", ACC)
def acc_shape() -> Cases:
    for shape in ((1, 2), (3, 2), (2, 1), (2, 3)):
        yield refused(f"{shape[0]} by {shape[1]}", ACCUMULATING.varying(
            0, rows=sample("S32", *shape).rows, size=256).with_size(256))


@point("TMATMUL-ACC-CAP-001", "fault", "Unless D is converted, it has the size of C.", ACC)
def acc_cap() -> Cases:
    for size in (128, 512):
        for relu in (0, 1):
            yield refused(f"C of {size} bytes with ReluMode {relu}",
                          ACCUMULATING.varying(0, size=size).with_size(256),
                          post=PostProcess(relu=relu))
    yield succeeds("equal sizes", ACCUMULATING.varying(0, size=256).with_size(256))


@point("TMATMUL-ORDINARY-PRIMARY-004", "fault", "A Local factor cannot be a tile in rows.")
def ordinary_primary() -> Cases:
    for left, right in (("RowMajor", "RowMajor"), ("RowMajor", N8), (M16, "RowMajor")):
        yield refused(f"{left} by {right}", PLAIN.varying(0, layout=left).varying(1, layout=right))


point.add("TMATMUL-MISSING-FPATR-001", "fault", "A matrix block needs B.FPATR.",
          (refused(f"Shared '{shared}'", product(shared=shared), CONTROL, post=None)
           for shared in ("", "B", "AB")))


@point("TMATMUL-UNUSED-IOR-001", "fault", "A plain product takes no scalar.")
def unused_ior() -> Cases:
    for registers in (["a0"], ["zero", "a0"], ["zero", "zero", "a0"], [
            "zero", "zero", "zero", "->a0"]):
        yield refused(f"B.IOR {', '.join(registers)}", PAIR, registers=registers)
    yield succeeds("B.IOR zero", PAIR, registers=["zero"])


@point("TMATMUL-PRESENCE-001", "boundary", "Without B.DATR, B has A's type. A zero there is FP64.")
def presence() -> Cases:
    yield succeeds("no B.DATR", product(types="FP32"))
    yield refused("DataType 0", product(types="FP32"), attributes=Attributes())
    yield succeeds("DataType FP32", product(types="FP32"), attributes=Attributes(type="FP32"))


@point("TMATMUL-DEFAULT-001", "execution", "M, N and K are each 1 where their LB is not written.")
def defaults() -> Cases:
    for shape in ((1, 1, 1), (2, 1, 1), (1, 2, 1), (1, 1, 2)):
        yield succeeds(f"{shape}", product(types="FP16" if max(shape) == 1 else "S8", shape=shape),
                       dimensions=tuple(size if size > 1 else None for size in shape))


def zero_dimensions() -> Cases:
    for dimensions in ((0, 1, 1), (1, 0, 1), (1, 1, 0)):
        yield refused(f"{dimensions}", product(shape=(1, 1, 1)), dimensions=dimensions)


@point("TMATMUL-DIM-001", "boundary", "No dimension is zero or unlike the factors'.")
def bad_dimensions() -> Cases:
    yield from zero_dimensions()
    for dimensions in ((3, 2, 2), (2, 3, 2), (2, 2, 3), (1, 2, 2), (2, 1, 2), (2, 2, 1)):
        yield refused(f"{dimensions} for factors of 2 by 2", PLAIN, dimensions=dimensions)


@point("TMATMUL-CUBE-DIMENSIONS-003", "boundary",
       "Local factors take any positive M, N and K. With a Shared one they are powers of two.")
def any_dimensions() -> Cases:
    yield from (succeeds(f"Local {shape}", product(shape=shape))
                for shape in ((3, 9, 17), (5, 1, 3)))
    yield from zero_dimensions()
    yield refused("M of 3 with a Shared B", product(shape=(3, 2, 2), shared="B"))


@point("TMATMUL-TYPES-001", "boundary",
       "Factors of one class give FP32, S32 or U32. No others multiply.")
def type_classes() -> Cases:
    for members in CLASSES:
        for left, right in zip(members, [*members[1:], members[0]]):
            yield succeeds(f"{left} by {right}", product(types=f"{left} {right}"))
    for types in ("FP16 S8", "S8 FP16", "S8 U8", "U16 S16", "U8 E4M3"):
        yield refused(types.replace(" ", " by "), product(types=types))
    for name in ("S32", "U32", "E8M0"):
        yield refused(name, replace(PLAIN, type=name, sources=[
            Tile(name, [[1, 1]] * 2, layout=layout) for layout in (M16, N8)]))
    for name in sorted(set(DATA_TYPES) - set(MATRIX)):
        yield refused(f"a start of {name}", PLAIN, type=name)


@point("TMATMUL-CUBE-LAYOUT-002", "boundary", "A, C and D share an M layout that holds M. B is N8.")
def layouts() -> Cases:
    for layout, most in ((M16, 16), (M32, 32)):
        yield succeeds(f"{most} rows of {layout}",
                       product("TMATMUL.ACC", shape=(most, 1, 1), layout=layout))
        yield refused(f"B as {layout}", PLAIN.varying(1, layout=layout))
    yield refused("A as CUBE_N8", PLAIN.varying(0, layout=N8))
    yield refused("C unlike A", product("TMATMUL.ACC", shape=(2, 1, 2)).varying(0, layout=M32))
    tallest = product(shape=(16, 1, 1)).varying(1, rows=[[1]])
    yield refused("17 rows of CUBE_M16", tallest.with_size(256).with_dimension(0, 17))


@point("TMATMUL-CUBE-DESTINATION-005", "state-transition", "D is a new tile in the layout of A.")
def destination() -> Cases:
    for layout in (M16, M32):
        base = product(shape=(3, 5, 2), layout=layout)
        yield ran(base).peek({"tile@32": describe(base.results[0], pe_mask=15)}).case(layout)


@point("TMATMUL-CUBE-CAPACITY-008", "fault", "D needs a size that holds all its cells.")
def capacities() -> Cases:
    for layout, width in ((M16, 3), (M16, 5), (M32, 2), (M32, 3)):
        base = product(shape=(2, width, 17), layout=layout)
        yield succeeds(f"{width} columns of {layout} in the least size", base)
        yield refused(f"{width} columns of {layout} in half that",
                      base.with_size(base.results[0].capacity // 2), ALLOCATION)


@point("TMATMUL-CUBE-DEFINEDNESS-009", "fault",
       "A product needs its factors' valid elements, and ignores the padding of their cells.")
def definedness() -> Cases:
    for pad in ("Max", "Min"):
        case = succeeds(f"{pad} padding", product(shape=(3, 3, 3)))
        yield replace(case, steps=[
            {"exec": text.replace("Zero", pad)} if isinstance(text := step.get("exec"), str)
            and "{ND2" in text else step for step in case.steps])
    for place in (0, 1):
        script = Script()
        block = staged(PLAIN, script)
        script.close(STOP)
        script.steps.append({"set": {f"tile@{16 * place}": {
            **describe(PLAIN.tile(place), capacity=128), "data": [[1, 1], [1, None]]}}})
        yield script.refuse(block).case(f"an element of {'AB'[place]} is undefined")


@point("TMATMUL-CUBE-POSTPROCESS-006", "state-transition",
       "A converted D has the cells of its own type.")
def converted_cells() -> Cases:
    yield succeeds("four columns of FP16 fit one cell",
                   product(types="FP16", shape=(2, 4, 2), post=TO_FP16))
    yield refused("four of FP32 do not", product(types="FP16", shape=(2, 4, 2)).with_size(128),
                  ALLOCATION)


@point("TMATMUL-ACC-CONVERT-023", "state-transition",
       "A converted D keeps C's layout and may be smaller. C does not change.", ACC)
def converted_accumulation() -> Cases:
    for layout, width in ((M16, 4), (M32, 2)):
        base = product("TMATMUL.ACC", "FP16", (2, width, 2), layout=layout, post=TO_FP16)
        assert base.first.capacity > base.results[0].capacity
        yield ran(base).holds("T#1", base.first).case(layout)


@point("TMATMUL-ACC-INDEX-021", "fault", "The selector of C may not equal the code of D's hand.",
       ACC)
def same_index() -> Cases:
    base, script = product("TMATMUL.ACC", shared="AB"), Script()
    block = staged(base, script)
    script.refuse(replace(block, bindings=[*block.bindings[:2], Local(["T#1"], "T")]), LEGALITY)
    yield script.case("T#1 and the hand T")
    yield succeeds("T#1 and the hand U", base)


@point("TMATMUL-ACC-REUSE-024", "execution", "One block's D can be the next one's C, and persists.",
       ACC)
def reuse() -> Cases:
    base, script = product("TMATMUL.ACC", shared="AB"), Script()
    block = staged(base, script)
    script.commit(block).commit(replace(block, bindings=[*block.bindings[:2], Local(["U#1"], "M")]))
    second, = Product("TMATMUL_ACC", base.tile(1), base.tile(2), base.results[0]).call().results
    yield script.holds("M#1", second).holds("U#1", base.results[0]).case("two accumulations")


@point("TMATMUL-BIAS-SHAPE-001", "boundary", "The bias is one row of N accumulators.", BIAS)
def bias_shapes() -> Cases:
    base = product("TMATMUL.BIAS", shape=(2, 4, 2))
    yield succeeds("1 by N in rows", base)
    for shape in ((1, 1), (2, 1), (2, 4), (1, 8)):
        yield refused(f"{shape[0]} by {shape[1]}", base.varying(2, rows=sample("S32", *shape).rows))
    yield from (refused(name, base.varying(2, type=name)) for name in ("S8", "U32"))
    yield from (refused(layout, base.varying(2, layout=layout)) for layout in (M16, N8))


@point("TMATMUL-CUBE-AUX-007", "execution",
       "Beside CUBE factors, the bias is still a tile in rows.", BIAS)
def cube_aux() -> Cases:
    yield succeeds("in rows", product("TMATMUL.BIAS", "FP16"))
    yield refused("in cells", product("TMATMUL.BIAS", "FP16").varying(2, layout=M16))


def idle(*bindings: Local | Shared, post: PostProcess | None = None) -> Script:
    return Script().commit(Block("TMATMUL", "U64", (0, None, None), bindings, post=post)).copies()


def masked(base: Call, mask: str) -> Cases:
    """A CUBE store needs its own PEs to hold the tile, which shows the mask of D."""
    part = replace(base, mask=mask)
    number = 32 if base is PLAIN else 0
    if mask[0] == "1":
        yield ran(part).peek({f"tile@{number}": {"pe_mask": int(mask, 2)}}).case(
            f"{mask} computes")
    for other in ("1000", "0100", "0010", "0001"):
        if not int(other, 2) & int(mask, 2):
            script = Script()
            block = staged(part, script)
            yield script.commit(block).refuse(Block(
                "TSTORE", base.results[0].type, (2, 2, None),
                [Local(script.destinations(block), mask=other)], script.pointer(
                    script.filled(16), base.results[0]), Attributes("M162ND", "DTYPE_NONE"))).case(
                f"{mask} leaves out {other}")


NO_PE = Local(["N#8", "N#9"], "T", mask="0000")
for name, kind, masks in (("TMATMUL-MASK-001", "boundary", ("1000", "0001")),
                          ("TMATMUL-CUBE-MASK-010", "execution", ("1100", "1110", "1111"))):
    point.add(name, kind,
              "A product gives D to the PEs that it selects, and with none checks nothing.",
              [idle(NO_PE).case("no PE"),
               *(case for mask in masks for case in masked(PLAIN, mask))])
