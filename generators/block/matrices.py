"""The twelve matrix starts: operand roles, types, shapes, layouts and masks."""

from dataclasses import replace

from generators.cases.reasons import ALLOCATION, CONTROL, LEGALITY
from generators.isa.tile_names import DATA_TYPES
from generators.machine.tile.block import Attributes, Block, Local, PostProcess, Shared, bind
from generators.machine.tile.data import Tile

from .points import Cases, Points, stem
from .product import M16, M32, N8, Product, numbers, product, sums, tile_of
from .script import Script, sample

point = Points("BSTART.TMATMUL")
OPERATIONS = [base + mx + addend for base in ("TMATMUL", "TGEMV") for mx in ("", "MX")
              for addend in ("", ".BIAS", ".ACC")]
ACC, BIAS, MX, GEMV = (f"BSTART.{name}"
                       for name in ("TMATMUL.ACC", "TMATMUL.BIAS", "TMATMULMX", "TGEMV"))
FLOATS = "FP32 TF32 HF32 FP16 BF16 HiF8 E4M3 E5M2 E3M2 E2M3 E2M1X2 E1M2X2".split()
CLASSES = (FLOATS, ["S16", "S8", "S4X2"], ["U16", "U8", "U4X2"])
PLAIN, PAIR = product(), product(types="U16 U8", shared="AB")
TO_FP16 = PostProcess(quantize=1)


def example(operation: str, types: str = "FP16") -> Product:
    return product(operation, types, (1 if "GEMV" in operation else 2, 3, 2))


def describe(tile: Tile, **members: int | str) -> dict[str, int | str]:
    return {"type": tile.type, "layout": tile.layout, "valid_rows": tile.height,
            "valid_columns": tile.width, **members}


def with_addend(base: Product, **changes: object) -> Product:
    assert base.addend
    return replace(base, addend=replace(base.addend, **changes))


for name in OPERATIONS:
    addition = {"ACC": " and adds C", "BIAS": " and adds the bias to each row"}.get(
        name.partition(".")[2], "")
    point.add(f"{stem(name)}-EXEC-001", "execution", f"{name} multiplies A by B{addition}.",
              (example(name, types).case(types) for types in (
                  ("FP16", "BF16 FP16") if "MX" in name else ("FP16", "S16 S8", "U8"))),
              f"BSTART.{name}")

point.add("TGEMV-CUBE-002", "execution", "TGEMV reads a B of several cells in each direction.",
          (product("TGEMV", types, (1, 10, depth)).case(types)
           for types, depth in (("FP16", 9), ("S8", 17))), GEMV)
point.add("TGEMV-CUBE-M-003", "fault", "Every TGEMV form refuses an M of 2.",
          (product(name, "FP16").refused(name) for name in OPERATIONS if "GEMV" in name), GEMV)
point.add("TGEMV-SHARED-001", "fault", "No TGEMV form takes a Shared factor.",
          (product(name, "FP16", (1, 2, 2), shared).refused(f"{name} with {shared}")
           for name in OPERATIONS if "GEMV" in name for shared in ("B", "AB")), GEMV)


@point("TMATMUL-MX-NOSCALE-001", "execution", "FP16 and BF16 sides of TMATMULMX bind no scale.", MX)
def mx_noscale() -> Cases:
    for types in ("FP16", "BF16", "FP16 E4M3"):
        yield product("TMATMULMX", types).case(types)
    yield replace(product("TMATMULMX", "FP16"), parameters=[Tile("E8M0", [[127, 127]])]).refused(
        "a scale for FP16")


@point("TMATMUL-ACC-TYPES-022", "execution",
       "C has the accumulator type of its class, and persists.", ACC)
def acc_types() -> Cases:
    for acc in (product("TMATMUL.ACC", types) for types in ("FP16", "S8", "U8")):
        if acc.addend:
            yield acc.run().holds("T#1", acc.addend).case(acc.addend.type)
    yield with_addend(product("TMATMUL.ACC"), type="U32").refused("U32 beside signed factors")


@point("TMATMUL-ACC-SHAPE-001", "fault", "C must be M by N.", ACC)
def acc_shape() -> Cases:
    for shape in ((1, 2), (3, 2), (2, 1), (2, 3)):
        yield with_addend(product("TMATMUL.ACC"), rows=sample("S32", *shape).rows,
                          size=128 * 2).with_result(size=256).refused(f"{shape[0]} by {shape[1]}")


@point("TMATMUL-ACC-CAP-001", "fault", "Unless D is converted, it has the size of C.", ACC)
def acc_cap() -> Cases:
    for size in (128, 512):
        for relu in (0, 1):
            yield replace(with_addend(product("TMATMUL.ACC"), size=size), post=PostProcess(
                relu=relu)).with_result(size=256).refused(f"C of {size} bytes with ReluMode {relu}")
    yield with_addend(product("TMATMUL.ACC"), size=256).with_result(size=256).case("equal sizes")


@point("TMATMUL-ORDINARY-PRIMARY-004", "fault", "A Local factor cannot be a tile in rows.")
def ordinary_primary() -> Cases:
    for left, right in (("RowMajor", "RowMajor"), ("RowMajor", N8), (M16, "RowMajor")):
        yield replace(PLAIN, left=[replace(PLAIN.left[0], layout=left)], right=[
            replace(PLAIN.right[0], layout=right)]).refused(f"{left} by {right}")


point.add("TMATMUL-MISSING-FPATR-001", "fault", "A matrix block needs B.FPATR.",
          (product(shared=shared).refused(f"Shared '{shared}'", CONTROL, post=None)
           for shared in ("", "B", "AB")))


@point("TMATMUL-UNUSED-IOR-001", "fault", "A plain product takes no scalar.")
def unused_ior() -> Cases:
    for registers in (["a0"], ["zero", "a0"], ["zero", "zero", "a0"], [
            "zero", "zero", "zero", "->a0"]):
        yield PAIR.refused(f"B.IOR {', '.join(registers)}", registers=registers)
    yield PAIR.run(registers=["zero"]).case("B.IOR zero")


@point("TMATMUL-PRESENCE-001", "boundary", "Without B.DATR, B has A's type. A zero there is FP64.")
def presence() -> Cases:
    yield product(types="FP32").case("no B.DATR")
    yield product(types="FP32").refused("DataType 0", attributes=Attributes())
    yield product(types="FP32").run(attributes=Attributes(type="FP32")).case("DataType FP32")


@point("TMATMUL-DEFAULT-001", "execution", "M, N and K are each 1 where their LB is not written.")
def defaults() -> Cases:
    for shape in ((1, 1, 1), (2, 1, 1), (1, 2, 1), (1, 1, 2)):
        given = tuple(size if size > 1 else None for size in shape)
        yield product(types="FP16" if max(shape) == 1 else "S8", shape=shape).run(
            dimensions=given).case(f"{shape}")


def zero_dimensions() -> Cases:
    for dimensions in ((0, 1, 1), (1, 0, 1), (1, 1, 0)):
        yield product(shape=(1, 1, 1)).refused(f"{dimensions}", dimensions=dimensions)


@point("TMATMUL-DIM-001", "boundary", "No dimension is zero or unlike the factors'.")
def bad_dimensions() -> Cases:
    yield from zero_dimensions()
    for dimensions in ((3, 2, 2), (2, 3, 2), (2, 2, 3), (1, 2, 2), (2, 1, 2), (2, 2, 1)):
        yield PLAIN.refused(f"{dimensions} for factors of 2 by 2", dimensions=dimensions)


@point("TMATMUL-CUBE-DIMENSIONS-003", "boundary",
       "Local factors take any positive M, N and K. With a Shared one they are powers of two.")
def any_dimensions() -> Cases:
    yield from (product(shape=shape).case(f"Local {shape}") for shape in ((3, 9, 17), (5, 1, 3)))
    yield from zero_dimensions()
    yield product(shape=(3, 2, 2), shared="B").refused("M of 3 with a Shared B")


@point("TMATMUL-TYPES-001", "boundary",
       "Factors of one class give FP32, S32 or U32. No others multiply.")
def type_classes() -> Cases:
    for members in CLASSES:
        for left, right in zip(members, [*members[1:], members[0]]):
            yield product(types=f"{left} {right}").case(f"{left} by {right}")
    for types in ("FP16 S8", "S8 FP16", "S8 U8", "U16 S16", "U8 E4M3"):
        yield product(types=types).refused(types.replace(" ", " by "))
    for name in ("S32", "U32", "E8M0"):
        yield replace(PLAIN, left=[Tile(name, [[1, 1]] * 2, layout=M16)],
                      right=[Tile(name, [[1, 1]] * 2, layout=N8)]).refused(name)
    for name in sorted(set(DATA_TYPES).difference(*CLASSES)):
        yield PLAIN.refused(f"a start of {name}", type=name)


@point("TMATMUL-CUBE-LAYOUT-002", "boundary", "A, C and D share an M layout that holds M. B is N8.")
def layouts() -> Cases:
    for layout, most in ((M16, 16), (M32, 32)):
        yield product("TMATMUL.ACC", shape=(most, 1, 1), layout=layout).case(
            f"{most} rows of {layout}")
        yield replace(PLAIN, right=[replace(PLAIN.right[0], layout=layout)]).refused(
            f"B as {layout}")
    yield replace(PLAIN, left=[replace(PLAIN.left[0], layout=N8)]).refused("A as CUBE_N8")
    yield with_addend(product("TMATMUL.ACC", shape=(2, 1, 2)), layout=M32).refused("C unlike A")
    script = Script()
    sources = [
        script.load(product(shape=(16, 1, 1)).left[0]),
        script.load(Tile("S8", [[1]], layout=N8))]
    yield script.refuse(Block("TMATMUL", "S8", (17, 1, 1), bind(sources, [(script.hand(), 256)]),
                              post=PostProcess())).case("17 rows of CUBE_M16")


@point("TMATMUL-CUBE-DESTINATION-005", "state-transition", "D is a new tile in the layout of A.")
def destination() -> Cases:
    for layout in (M16, M32):
        base = product(shape=(3, 5, 2), layout=layout)
        yield base.run().peek({"tile@32": describe(base.results[0], pe_mask=15)}).case(layout)


@point("TMATMUL-CUBE-CAPACITY-008", "fault", "D needs a size that holds all its cells.")
def capacities() -> Cases:
    for layout, width in ((M16, 3), (M16, 5), (M32, 2), (M32, 3)):
        base = product(shape=(2, width, 17), layout=layout)
        yield base.case(f"{width} columns of {layout} in the least size")
        yield base.with_result(size=base.results[0].capacity // 2).refused(
            f"{width} columns of {layout} in half that", ALLOCATION)


@point("TMATMUL-CUBE-DEFINEDNESS-009", "fault",
       "A product needs its factors' valid elements, and ignores the padding of their cells.")
def definedness() -> Cases:
    for pad in ("Max", "Min"):
        case = product(shape=(3, 3, 3)).case(f"{pad} padding")
        yield replace(case, steps=[
            {"exec": text.replace("Zero", pad)} if isinstance(text := step.get("exec"), str)
            and "{ND2" in text else step for step in case.steps])
    for number, tile in ((0, PLAIN.left[0]), (16, PLAIN.right[0])):
        script = Script()
        block = PLAIN.block(script)
        script.steps.append({"set": {f"tile@{number}": {
            **describe(tile, capacity=128), "data": [[1, 1], [1, None]]}}})
        yield script.refuse(block).case(f"an element of {'B' if number else 'A'} is undefined")


@point("TMATMUL-CUBE-POSTPROCESS-006", "state-transition",
       "A converted D has the cells of its own type.")
def converted_cells() -> Cases:
    narrow = replace(product(types="FP16", shape=(2, 4, 2), output="FP16"), post=TO_FP16)
    yield narrow.case("four columns of FP16 fit one cell")
    yield product(types="FP16", shape=(2, 4, 2)).with_result(size=128).refused(
        "four of FP32 do not", ALLOCATION)


@point("TMATMUL-ACC-CONVERT-023", "state-transition",
       "A converted D keeps C's layout and may be smaller. C does not change.", ACC)
def converted_accumulation() -> Cases:
    for layout, width in ((M16, 4), (M32, 2)):
        base = replace(product("TMATMUL.ACC", "FP16", (2, width, 2), layout=layout, output="FP16"),
                       post=TO_FP16)
        assert base.addend and base.addend.capacity > base.results[0].capacity
        yield base.run().holds("T#1", base.addend).case(layout)


@point("TMATMUL-ACC-INDEX-021", "fault", "The selector of C may not equal the code of D's hand.",
       ACC)
def same_index() -> Cases:
    base = product("TMATMUL.ACC", shared="AB")
    script = Script()
    block = base.block(script)
    script.run(replace(block, bindings=[*block.bindings[:2], Local(["T#1"], "T")]), LEGALITY)
    yield script.case("T#1 and the hand T")
    yield base.case("T#1 and the hand U")


@point("TMATMUL-ACC-REUSE-024", "execution", "One block's D can be the next one's C, and persists.",
       ACC)
def reuse() -> Cases:
    base, script = product("TMATMUL.ACC", shared="AB"), Script()
    block = base.block(script)
    script.commit(block).commit(replace(block, bindings=[*block.bindings[:2], Local(["U#1"], "M")]))
    first = [[int(value) for value in row] for row in base.results[0].rows]
    second = tile_of("S32", sums(numbers("S8", 2, 2, 0), numbers("S8", 2, 2, 1), first), M16)
    yield script.holds("M#1", second).holds("U#1", base.results[0]).case("two accumulations")


def bias_shapes() -> Cases:
    base = product("TMATMUL.BIAS", shape=(2, 4, 2))
    yield base.case("1 by N in rows")
    for shape in ((1, 1), (2, 1), (2, 4), (1, 8)):
        yield with_addend(base, rows=sample("S32", *shape).rows).refused(
            f"{shape[0]} by {shape[1]}")
    yield from (with_addend(base, type=name).refused(name) for name in ("S8", "U32"))
    yield from (with_addend(base, layout=layout).refused(layout) for layout in (M16, N8))


point.add("TMATMUL-BIAS-SHAPE-001", "boundary", "The bias is one row of N accumulators.",
          bias_shapes(), BIAS)


@point("TMATMUL-CUBE-AUX-007", "execution",
       "Beside CUBE factors, the bias is still a tile in rows.", BIAS)
def cube_aux() -> Cases:
    yield product("TMATMUL.BIAS", "FP16").case("in rows")
    yield with_addend(product("TMATMUL.BIAS", "FP16"), layout=M16).refused("in cells")


def idle(*bindings: Local | Shared, post: PostProcess | None = None) -> Script:
    return Script().commit(Block("TMATMUL", "U64", (0, None, None), bindings, post=post)).copies()


def masked(base: Product, mask: str) -> Cases:
    """A CUBE store needs its own PEs to hold the tile, which shows the mask of D."""
    part = replace(base, mask=mask)
    number = 0 if base.shared else 32
    if mask[0] == "1":
        yield part.run().peek({f"tile@{number}": {"pe_mask": int(mask, 2)}}).case(
            f"{mask} computes")
    for other in ("1000", "0100", "0010", "0001"):
        if not int(other, 2) & int(mask, 2):
            script = Script()
            block = part.block(script)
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
