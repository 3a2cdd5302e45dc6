"""The words that start tile blocks: selectors, data types and fixed bits."""

from dataclasses import replace
from itertools import chain

from generators.cases.reasons import CONTROL, ILLEGAL
from generators.cases.script import STD, STOP
from generators.common import Case, ram
from generators.common.identifiers import dashed
from generators.isa.forms import FORMS, Form
from generators.isa.syntax import raw
from generators.isa.tile_names import DATA_TYPES, NO_TYPE, OPERATIONS, PRODUCTS
from generators.isa.tile_operations import TILE
from generators.machine.tile.block import Attributes, Block, Local, bind
from generators.machine.tile.data import Tile
from generators.tile.call import judged, ran
from generators.tile.values import sample

from . import gmov, indexed, matrices, prefetch, shared
from .forms import RESERVED_TYPES, with_words
from .points import Cases, Points
from .product import product
from .script import Script
from .shared import PAIR

point = Points("BSTART.TEPL")
TEPL = "BSTART.TEPL"
TILE_FORMS = [form for form in FORMS.values() if form.family == "TILE"]


def opens(start: str, state: dict[str, int]) -> Script:
    """A tile block that selects no PE commits whatever else it lacks."""
    script = Script().do(start)
    script.steps.append({"probe": state})
    return script.do("B.IOT mask=0000, last, ->T<1>", STOP)


def type_codes(form: Form) -> Cases:
    moves = form.mnemonic == "BSTART.TMOV"
    for code in [*DATA_TYPES.values(), *[NO_TYPE] * moves]:
        yield opens(raw(form.name, code), {"header.type": code}).case(f"{form.name} of type {code}")
    for code in [*RESERVED_TYPES, *[NO_TYPE] * (not moves)]:
        yield Script().trap(raw(form.name, code), ILLEGAL).case(f"{form.name} of type {code}")


def at_work(form: Form) -> Case:
    """A block that only this form's operation gets right, started by its raw word."""
    if form.name == TEPL:
        return elementwise("TSUB", "U8", [8, 5], raw(TEPL, DATA_TYPES["U8"], OPERATIONS["TSUB"]))
    operation, data_type = TILE[form.operation].spelling, "U16"
    script = Script()
    if operation in indexed.OPERATIONS:
        script = indexed.Access(operation).run()
    elif operation in matrices.OPERATIONS:
        data_type = "FP16" if TILE[operation].scaled else "S8"
        script = ran(matrices.example(operation, data_type))
    elif operation in ("TMOV", "GMOV"):
        script.commit(replace(gmov.global_move(script, PAIR), operation=operation)).holds(
            "U#1", PAIR)
    elif operation == "TPREFETCH":
        script.refuse(prefetch.prefetch(script, [0x101], [2]), "data-alignment", 0x101)
    else:
        source = script.load(PAIR)
        shared.to_shared(script, source, 1, "INSERT")
        shared.to_shared(script, source, 2, "PUBLISH")
        shared.fetched(shared.fetched(script, 1, "EXTRACT", PAIR), 2, "BROADCAST", PAIR)
        script.shared_holds(1, PAIR, "1000")
    return with_words(script.case(f"{form.name} at work"),
                      {f"BSTART.{operation} {data_type}": raw(form.name, DATA_TYPES[data_type])})


def with_shared_factors(form: Form) -> Cases:
    """A TMATMUL form takes them, and a TGEMV form does not."""
    operation = form.operation
    for sides in ("B", "AB") if operation in PRODUCTS else ():
        call = replace(product(operation, "FP16", (1, 2, 2), sides),
                       word=form.word(DATA_TYPES["FP16"]))
        yield judged(f"with a Shared {sides}", call, not TILE[operation].one_row)


def elementwise(operation: str, data_type: str, result: list[int], start: str) -> Case:
    script = Script()
    sources = [script.load(Tile(data_type, [row])) for row in ([9, 7], [1, 2])]
    block = Block(operation, data_type, (2, None, None), bind(sources, [(script.hand(), 128)]))
    script.do(start, *block.header()[1:], STOP).holds("M#1", Tile(data_type, [result]))
    return script.case(f"{start} computes {operation}")


EXAMPLES = {"VEC": {"TADD": [10, 9], "TMUL": [9, 14], "TXOR": [8, 5]},
            "SFU": {"TDIV": [9, 3], "TREM": [0, 1], "TPARTMIN": [1, 2]}}

for form in TILE_FORMS:
    if form.name == form.mnemonic:
        point.add(
            f"{dashed(form.name)}-DECODE-001", "decode-positive",
            f"The word of {form.name} starts its operation, with each assigned type and no other.",
            [at_work(form), *with_shared_factors(form), *type_codes(form)], form.name)

for name in ("TMOV", "TSTORE"):
    family = [form for form in TILE_FORMS if form.mnemonic == f"BSTART.{name}"]
    point.add(f"{name}-FORMS-001", "decode-positive",
              f"Each Function of {name} has its own word and work.",
              chain(map(at_work, family), *map(type_codes, family[1:]),
                    shared.store_masks() if name == "TSTORE" else ()), f"BSTART.{name}")

for name in EXAMPLES:
    point.add(f"BSTART-{name}-DECODE-001", "decode-positive",
              f"BSTART.{name} is the TEPL word with the selector of its operation.",
              (elementwise(operation, "U32", result,
                           raw(TEPL, DATA_TYPES["U32"], OPERATIONS[operation]))
               for operation, result in EXAMPLES[name].items()), f"BSTART.{name}")


@point("BSTART-TEPL-ALIASES-001", "static-invariant",
       "An operation runs alike under BSTART.TEPL and under its engine's name.")
def tepl_aliases() -> Cases:
    for name, examples in EXAMPLES.items():
        for operation, result in examples.items():
            for start in (name, "TEPL"):
                yield elementwise(operation, "U32", result, f"BSTART.{start} {operation}, U32")


point.add("CMD-TILESTART-001", "execution",
          "Every tile start, and every variant of one, does its work.", map(at_work, TILE_FORMS))


@point("KIT-BSTART-TILE-KINDS", "state-transition",
       "The body of a tile block reads its engine's kind, and no target.")
def kinds() -> Cases:
    for form in TILE_FORMS:
        engine_kind = 5 if form.name == TEPL else 7 if form.match >> 17 & 1 else 6
        control = {"BSTART.TMOV": 5, "BSTART.GMOV": 0x80}.get(form.mnemonic, engine_kind)
        script = Script().do(raw(form.name, DATA_TYPES["U8"]), "lsrget 0, ->a0", "lsrget 2, ->a1")
        if form.mnemonic != "BSTART.GMOV":
            script.trap("lsrget 1, ->a2", CONTROL)
        yield script.want(a0=ram(0x1000), a1=control).case(form.name)


@point("BSTART-TEPL-RESERVED-001", "fault",
       "An unassigned selector or type is illegal, before the open block commits.")
def holes() -> Cases:
    words = {f"selector {selector}": raw(TEPL, 1, selector) for selector in range(128)
             if selector not in OPERATIONS.values()}
    words |= {f"type {code}": raw(TEPL, code) for code in (*RESERVED_TYPES, NO_TYPE)}
    for name, word in words.items():
        yield Script().do(STD, "B.CATR {trap}").trap(word, ILLEGAL).case(name)


@point("TESTBUNDLEOPERATIONDESCRIPTORFIELDS-EXECUTION-001", "execution",
       "A tile start keeps its selector and its data type for the commit.")
def descriptors() -> Cases:
    for data_type, larger in (("U32", -3), ("S32", 5), ("U8", -3), ("S8", 5)):
        script, tile = Script(), Tile(data_type, [[-3, 2]])
        block = Block("TMAXS", data_type, (2, None, None), bind([script.load(tile)], [("U", 128)]),
                      [script.register(5)])
        script.do(raw(TEPL, DATA_TYPES[data_type], OPERATIONS["TMAXS"]), *block.header()[1:], STOP)
        yield script.holds("U#1", Tile(data_type, [[larger, 5]])).case(f"TMAXS of {data_type}")


@point("DTYPE-NONE-RESOLUTION-001", "execution",
       "DTYPE_NONE leaves the type to the start, or in TMOV to the source. No other start takes "
       "it.", "BSTART.TMOV")
def no_type() -> Cases:
    for data_type in ("U16", "S8", "FP32"):
        script, tile = Script(), sample(data_type)
        script.commit(
            Block("TMOV", "DTYPE_NONE", (2, None, None), [Local([script.load(tile)], "U")]))
        yield script.holds("U#1", tile).peek({"tile@16": {"type": data_type}}).case(
            f"TMOV of {data_type}")
    for name, result in (("DTYPE_NONE", Tile("U16", [[1, 200]])),
                         ("FP16", Tile("FP16", [[0x3C00, 0x5A40]]))):
        script = Script()
        source = script.load(Tile("U16", [[1, 200]]))
        script.commit(Block("TCVT", "U16", (2, None, None), [Local([source], "U", 128)],
                            attributes=Attributes(type=name)))
        yield script.holds("U#1", result).case(f"TCVT to {name}")
    yield Script().trap(raw(TEPL, NO_TYPE), ILLEGAL).case("TEPL")
