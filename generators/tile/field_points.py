"""Every value of each small field, and every pair that a contract demands."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product as pairs
from random import Random

from generators.cases.script import STD, SYS, memory, write
from generators.common import Case, Vector, ram
from generators.common.identifiers import dashed
from generators.isa.forms import MASKS, REGISTER_NAMES
from generators.isa.system_registers import CORE_STATE, FLAGS_SHIFT
from generators.isa.tile_names import DATA_TYPES, LAYOUTS, PRODUCTS
from generators.isa.tile_operations import TILE
from generators.machine.numeric.rounding import MODES as ROUNDINGS
from generators.machine.tile.block import (LAYOUT_ENDS, Attributes, Block, PostProcess, Shared,
                                           layout_change)
from generators.machine.tile.data import BITS, CUBE_SIDES, Tile, power_of_two, transposed, wrap
from generators.machine.tile.lanes import RELATIONS
from generators.machine.tile.operations import INDEX_TYPES
from generators.machine.tile.post_process import MODES
from generators.machine.tile.transfers import WIDE_INDICES
from generators.machine.tile.type_sets import COMMON, INTEGERS, LEGAL, UNPACKED, both

from .builder import Program
from .call import InShared, Stage, refused, succeeds
from .elementwise import by_element, by_scalar, compare, fold
from .indexed_points import INDEXED
from .matrix import sized
from .matrix_points import of_type
from .operations import OPERATIONS, example
from .points import own
from .postprocess import parameter, passing, processed
from .rearrange import gather, scatter, sort
from .refusals import neutral
from .transfer import indexed
from .values import BOUNDARIES, Shape, number, operand, sample, tile

ATTRIBUTE_VALUES = {
    "layout": [name for name, ends in LAYOUT_ENDS.items()
               if name in LAYOUTS and CUBE_SIDES.keys().isdisjoint(ends)][1:],
    "type": list(DATA_TYPES)[1:], "pad": ["Max", "Min", "Null"], "compare": list(RELATIONS)[1:],
    "rounding": list(ROUNDINGS)}


def _stray_values(name: str) -> Iterator[Case]:
    call = example(name)
    for field, values in ATTRIBUTE_VALUES.items():
        if field not in OPERATIONS[name].fields:
            yield from (refused(f"{field} {value}", call, attributes=replace(neutral(call), **{
                field: value})) for value in values)


def _loaded_layouts() -> Iterator[Case]:
    """Only a tile of the target layout can be converted back from it."""
    for code in ATTRIBUTE_VALUES["layout"]:
        program, layout = Program(), LAYOUT_ENDS[code][1]
        given = operand("S32", Shape(3, 5, 8, 512))
        loaded = program.result(replace(program.loading(given),
                                        attributes=Attributes(code, "DTYPE_NONE")), [], 512)
        back = program.convert(loaded, given, layout_change(layout, "RowMajor"))
        yield program.holds(back, given).case(code)


def _selectors() -> Iterator[Case]:
    for base, stride in zip(REGISTER_NAMES[1:], [*REGISTER_NAMES[2:], REGISTER_NAMES[1]]):
        given = operand("U16", Shape())
        program = Program().given({base: ram(0x100), stride: given.row_bytes})
        loaded = program.result(replace(program.loading(given), registers=[base, stride]), [], 128)
        yield program.holds(loaded, given).case(f"{base} and {stride}")


def _every_shared_tile() -> Case:
    """Tile N holds the bytes from N on, and all are stored after all are loaded."""
    program, data = Program().keeping_numbers(), list(Random(0).randbytes(259))
    source, target = program.place(8, data), program.reserve(1024)
    for operation, pointer, step in (("TLOAD", program.register(ram(source)), 1),
                                     ("TSTORE.SPART", program.register(ram(target)), 4)):
        for index in range(256):
            binding = Shared(index, 128 * (operation == "TLOAD"), "1000")
            program.do(*Block(operation, "U8", (4, 1, 4), [binding], [pointer]).header(), STD,
                       f"addi {pointer}, {step}, ->{pointer}")
    stored = [byte for index in range(256) for byte in data[index:index + 4]]
    return program.end_block().want({memory(8, target): stored}).case("all 256 at once")


def _dimension_bits() -> Iterator[Case]:
    """A sum shows how many columns or rows the tile has."""
    for bit in range(1, 16):
        count, size = min((1 << bit) + 1, 1 << 15), max(128, min(4 << bit, 1 << 16))
        for name, dimensions, total in (("TROWSUM", (count, None, power_of_two(count)), "columns"),
                                        ("TCOLSUM", (1, count, None), "rows")):
            program = Program()
            ones = program.result(Block("TEXPANDS", "U16", dimensions, (), [program.register(1)]),
                                  [], size, "1000")
            summed = program.result(Block(name, "U16", dimensions), [ones], 128, "1000")
            yield program.holds(summed, Tile("U16", [[count]]), "1000").case(f"{count} {total}")


def _shift_counts(name: str) -> Iterator[Case]:
    for data_type in INTEGERS:
        counts = range(BITS[data_type] + 2)
        value = wrap(data_type, 0x9e3779b97f4a7c15 >> 64 - BITS[data_type] | 1)
        yield succeeds(data_type, by_element(name, Tile(data_type, [[value] * len(counts)]),
                                             Tile(data_type, [counts])))
    for count in range(34):
        yield succeeds(f"{name}S by {count}",
                       by_scalar(name + "S", tile("S32", "0x9e3779b9 77"), count))


def _every_byte(name: str) -> Iterator[Case]:
    for data_type in ("S8", "U8", "E4M3", "E5M2"):
        if data_type in LEGAL[name]:
            yield succeeds(data_type, by_element(name, Tile(data_type, [range(256)])))


def _relations(name: str) -> Iterator[Case]:
    for data_type, relation in pairs(COMMON, RELATIONS):
        left = operand(data_type, BOUNDARIES)
        right: Tile | int = operand(data_type, BOUNDARIES, 1) if name == "TCMP" else 0
        yield succeeds(f"{relation} of {data_type}", compare(left, right, relation))


def _winning_places(name: str) -> Iterator[Case]:
    """A later element equals each winner. One place has each bit, and one none."""
    least, most = (0, 1) if TILE[name].kernel == "MAX" else (1, 0)
    for place in (0, *(1 << bit for bit in range(10)), 1023):
        line = [[most if column in (place, 1024) else least for column in range(1025)]]
        yield succeeds(f"place {place}", fold(name, Tile("U8", line if TILE[name].by_row
                                                         else transposed(line))))


def _group_widths() -> Iterator[Case]:
    """Few different values, so that the order of equal ones shows."""
    draw = Random(0)
    for width in range(1, 65):
        data_type = ("FP32", "FP16")[width % 2]
        values = [number(data_type, draw.randint(-4, 4)) for _ in range(width + 3)]
        yield succeeds(f"{width}", sort(Tile(data_type, [values]), width, width // 2 % 2))


def _row_pairs(name: str) -> Iterator[Case]:
    """The bits of `sample` are no valid encoding of the types that have spare ones."""
    for data_type, index_type in pairs(UNPACKED, INDEX_TYPES):
        source, indices = sample(data_type, 2, 1), Tile(index_type, [[1], [0]])
        yield succeeds(f"{data_type} by {index_type}", gather(source, indices) if name == "TGATHER"
                       else scatter(source, indices, 2))


def _lane_pairs(name: str) -> Iterator[Case]:
    for data_type, index_type in pairs(UNPACKED, WIDE_INDICES):
        table, new = sample(data_type, 1, 3), sample(data_type, 1, 2, 7)
        data = [] if TILE[name].gathers else [new]
        if TILE[name].swaps:
            data = [replace(table, rows=[[table.rows[0][2]] * 2]), new]
        yield succeeds(f"{data_type} by {index_type}", indexed(
            name, table, 0, Tile(index_type, [[BITS[data_type] // 4, 0]]), data,
            [[1, 1]] if TILE[name].masked else None))


def _product_controls(name: str) -> Iterator[Case]:
    local = sized(name, of_type(name), 1, 2, 2)
    for mask in MASKS[1:]:
        call = replace(local.call(), mask=mask)
        if mask[0] == "1":
            yield succeeds(f"PEs {mask}", call)
        else:  # whose result PE0 cannot store
            program = Program()
            yield program.commit(Stage(program).staged(call)).case(f"PEs {mask}")
    for left, right in ((1, 0), (0, 1)):
        post = PostProcess(transpose_left=left, transpose_right=right)
        yield refused(f"TransA {left} and TransB {right} of Local tiles", local.call(), post=post)
        if not TILE[name].one_row:
            shared = replace(sized(name, of_type(name), 2, 4, 2, "both"), post=post).call()
            yield succeeds(f"TransA {left} and TransB {right} of Shared tiles", shared)
            place = 1 + TILE[name].accumulates - left
            yield refused(f"Shared side {right} lacks PE3",
                          shared.with_source(place, InShared(shared.tile(place), "1110")))


def _parameter_fields() -> Iterator[Case]:
    values = tile("S32", "0x7654321 0xf89abcdf -1 77")
    for shift in range(1, 17):
        yield succeeds(f"a shift of {shift}", processed(passing(values), PostProcess(13),
                                                        [parameter(13, "1", shift=shift)]))
    for code in (17, 3, 19):
        for bit in range(MODES[code].offset_bits):
            yield succeeds(f"mode {code}, bit {bit} of the offset", processed(
                passing(tile("S32", "0 3 -2 1")), PostProcess(code),
                [parameter(code, "1", 1 << bit)],
                attributes=Attributes(saturate=1)))


def _earlier_state() -> Iterator[Case]:
    for name in ("TADDS", "TSQRT", "TROWSUM", "TCMP", "TSORT", "TQUANT", "TMATMUL", "TMOV"):
        stage, call = Stage(), example(name, "FP32")
        program = stage.program
        program.do(SYS, write(program.register(0x1f << FLAGS_SHIFT), CORE_STATE)).end_block()
        stage.show(call, stage.perform(replace(call, flags=0x1f).with_flags()))
        yield program.case(name)


def generate() -> Iterator[Vector]:
    for name in ("TADD", "TSTORE", "TSORT", "TMATMUL"):
        yield own(f"{name}-STRAY-VALUES", "f", f"{name} refuses each value but zero in a field of "
                  "B.DATR that it has no use for.", *_stray_values(name))
    yield own("TLOAD-EVERY-LAYOUT", "e", "TLOAD gives its tile the layout that each code ends in.",
              *_loaded_layouts())
    yield own("TLOAD-EVERY-GPR", "e", "Each GPR can be a base and a stride.", *_selectors())
    yield own("TLOAD-EVERY-SHARED", "e", "S0 to S255 are 256 different tiles.",
              _every_shared_tile())
    yield own("DIMENSION-BITS", "b", "Each bit of LB0, LB1 and LB2 counts.", *_dimension_bits(),
              of="TEXPANDS TROWSUM TCOLSUM")
    for name in ("TSHL", "TSHR"):
        yield own(f"{name}-COUNTS", "b", f"{name} and {name}S shift by each count.",
                  *_shift_counts(name), of=f"{name} {name}S")
    for name in "TABS TNEG TNOT TRELU TSQRT TRECIP".split():
        yield own(f"{name}-EVERY-BYTE", "b", f"{name} takes each value of its 8-bit types.",
                  *_every_byte(name))
    for name in ("TCMP", "TCMPS"):
        yield own(f"{name}-RELATIONS", "b", f"{name} has each relation in each common type.",
                  *_relations(name))
    for name in both("MAX MIN", "TROWARG* TCOLARG*").split():
        yield own(f"{name}-PLACES", "b", f"{name} finds the first winner, however far in it lies.",
                  *_winning_places(name))
    yield own("TSORT-WIDTHS", "b", "TSORT is stable in groups of each width.", *_group_widths())
    for name in ("TGATHER", "TSCATTER", *INDEXED):
        yield own(f"{dashed(name)}-PAIRS", "b", f"{name} moves the raw bits of each type by each "
                  "type of index.", *(_lane_pairs if name in INDEXED else _row_pairs)(name),
                  of=name)
    for name in PRODUCTS:
        yield own(f"{dashed(name)}-CONTROLS", "b",
                  f"{name} takes each PE mask, and transposes only "
                  "a Shared tile that all PEs have.", *_product_controls(name), of=name)
    yield own("POST-PARAMETER-FIELDS", "b", "Each shift, and each bit of an offset, counts.",
              *_parameter_fields(), of="TMATMUL_ACC")
    yield own("STICKY-FLAGS", "s", "A tile operation clears no flag.", *_earlier_state(),
              of="TADDS TSQRT TROWSUM TCMP TSORT TQUANT TMATMUL TMOV")
