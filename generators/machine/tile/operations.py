"""The VEC and SFU operations: the operands that each takes, and the checks of its family.

A family's function raises the fault of an illegal block, or gives the results, still empty. What it
checks after `allocate` comes after a `tile-allocation` fault too."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from generators.machine.numeric.formats import decode, is_valid
from generators.machine.state import Trap

from . import kernels
from .block import NO_DIMENSIONS
from .commit import Commit, Shape, alike, is_encoded, need, usable, valid_shape
from .data import BITS, Rows, integer, is_integer, places, power_of_two, wrap
from .kernels import BYTE_IDS, ONE, Kernel, filter_rows, sorted_places
from .lanes import flags_of
from .registers import Held
from .type_sets import COMMON_FLOATS, both

INDEX_TYPES = ("S16", "U16", "S32", "U32", "S64", "U64")
WITHOUT_FLAGS_IN_ASL = ("TADD", "TSUB", "TMUL", "TDIV", "TREM", "TMAX", "TMIN")


def _stated(block: Commit) -> Shape:
    need(block.is_packed)
    block.check_type()
    return block.stated_shape()


def _inherited(block: Commit) -> Shape:
    """The ASL takes any stream of B.IOT here, and has defaults that the contract lacks."""
    dimensions, shape = block.block.dimensions, block.inherited_shape(block.sources[0])
    usual = block.is_packed and dimensions[0] and 0 not in dimensions
    if (not usual or shape != block.stated_shape()) and block.takes("legality-by-contract"):
        return _stated(block)
    return shape


def _check_divisors(block: Commit, divisors: Rows) -> None:
    if is_integer(block.type) and block.row.divides:
        need(all(map(all, divisors)))


def _elementwise(block: Commit, shape: Shape, encoded: bool = True) -> Sequence[Held]:
    result = block.allocate(shape)
    alike(result, *(usable(source, layout="RowMajor") for source in block.sources))
    block.check_type(result.type)
    need(not encoded or all(map(is_encoded, block.sources)))
    _check_divisors(block, block.sources[-1].rows)
    return [result]


def arithmetic(block: Commit) -> Sequence[Held]:
    return _elementwise(block, _stated(block), encoded=False)


def checked_arithmetic(block: Commit) -> Sequence[Held]:
    if block.operation == "TFMA":
        block.read_as_numbers()
    return _elementwise(block, _stated(block))


def loose_arithmetic(block: Commit) -> Sequence[Held]:
    return _elementwise(block, _inherited(block))


def _scalar_source(block: Commit, shape: Shape) -> Held:
    scalar = wrap(block.type, sum(block.scalars()[:1]))
    need(is_valid(block.type, scalar))
    _check_divisors(block, [[scalar]])
    return block.shaped(block.sources[0], shape)


def with_scalar(block: Commit) -> Sequence[Held]:
    shape = _stated(block)
    source, result = _scalar_source(block, shape), block.allocate(shape)
    alike(result, source)
    return [result]


def comparison(block: Commit) -> Sequence[Held]:
    shape, binding = _stated(block), block.destinations[0]
    source = _scalar_source(block, shape)
    alike(source, block.shaped(block.sources[-1], shape))
    elements = source.physical_rows * source.physical_columns
    need(elements <= 8 * binding.capacity and block.file.has_room([binding], block.takes),
         "tile-allocation")
    need(elements <= binding.capacity or block.takes("predicate-needs-bits"))
    pad = block.pad("U8")
    return [Held("U8", source.rows, source.columns, binding.capacity, mask=binding.mask,
                 predicate_rows=source.physical_rows, pad=pad and 1)]


def selection(block: Commit) -> Sequence[Held]:
    shape, (mask, chosen, *other) = _stated(block), block.sources
    alike(usable(chosen, block.type, "RowMajor"), *map(usable, other))
    need((*valid_shape(chosen), chosen.physical_columns) == shape)
    block.legal(other or is_encoded(chosen), True)
    need(mask.predicate_rows and mask.geometry == chosen.geometry)
    result = block.allocate(shape)
    alike(result, chosen)
    return [result]


def filling(block: Commit) -> Sequence[Held]:
    return [block.allocate(_stated(block))]


def generation(block: Commit) -> Sequence[Held]:
    height, width, columns = shape = _stated(block)
    need(width <= columns and (height == 1 or block.operation == "TTRI"))
    result = block.allocate(shape)
    block.check_type(result.type)
    return [replace(result, pad=None)]


def reduction(block: Commit) -> Sequence[Held]:
    height, width, columns = shape = _stated(block)
    block.shaped(block.sources[0], shape)
    return [block.allocate((height, 1, 1) if block.row.by_row else (1, width, columns),
                           "U32" if block.row.gives_index else block.type)]


def broadcast(block: Commit) -> Sequence[Held]:
    height, width, columns = shape = _stated(block)
    *sources, line = block.sources
    widens = block.row.kernel == "EXPDIF"
    need(not widens or block.result_type in (block.type, "FP32"))
    block.shaped(line, (height, 1, 1) if block.row.by_row else (1, width, columns))
    for source in sources:
        block.shaped(source, shape)
    _check_divisors(block, line.rows)
    result = block.allocate(shape)
    need((widens or result.type == block.type)
         and all(source.geometry == result.geometry for source in sources))
    return [result]


def partial(block: Commit) -> Sequence[Held]:
    height, width, columns = block.stated_shape()
    block.check_type()
    shapes = [valid_shape(usable(source, block.type, "RowMajor")) for source in block.sources]
    need(not block.block.attributes and width <= columns and (height, width) in shapes
         and all(down <= height and across <= width for down, across in shapes))
    inherited = block.inherited_shape(block.sources[0])[2]
    if inherited != columns and not block.takes("columns-from-lb0"):
        columns = inherited
    return [block.allocate((height, width, columns))]


def conversion(block: Commit) -> Sequence[Held]:
    shape = _stated(block)
    block.read_as_numbers()
    source = usable(block.sources[0], block.type, block.source_layout)
    need(is_encoded(source) and (block.result_type != "E8M0" or block.type in COMMON_FLOATS))
    need(not block.attributes.canonicalize or block.takes("canonicalize-nans"))
    result = block.allocate(shape)
    need(result.geometry[:4] == source.geometry[:4])
    return [result]


def quantization(block: Commit) -> Sequence[Held]:
    shape, quantizes = _stated(block), block.operation == "TQUANT"
    narrow, wide = (block.type, block.attributes.type)[::-1 if quantizes else 1]
    need(narrow in ("S8", "U8") and wide == "FP32")
    scale, zero, _ = block.scalars() or (ONE, 0, 0)
    multiplier = decode("FP32", wrap("FP32", scale))
    need(multiplier.kind == "finite" and multiplier.number > 0
         and integer("S64", zero) == integer(narrow, zero))
    block.shaped(block.sources[0], shape)
    return [replace(block.allocate(shape), pad=None)]


def histogram(block: Commit) -> Sequence[Held]:
    (source, prefix), byte = block.sources, BYTE_IDS.index(block.attributes.pad)
    block.check_type()
    block.check_type(usable(source, layout="RowMajor").type)
    need(block.is_packed and block.block.dimensions == NO_DIMENSIONS
         and block.attributes.type == "U32" and 8 * byte < BITS[source.type])
    usable(replace(prefix, defined=True), "U8")
    need(all(place < prefix.height and (place, 0) not in prefix.undefined
             for row in range(source.height) for place in filter_rows(source, byte, row)))
    return [replace(block.allocate((source.height, 256, 256)), pad=None)]


def sorting(block: Commit) -> Sequence[Held]:
    group, *others = block.block.dimensions
    block.check_type()
    source = usable(block.sources[0], block.type, "RowMajor")
    need(others == [None, None] and (group or 0) <= 64)
    shape = *valid_shape(source), source.physical_columns
    results = [replace(block.allocate(shape, data_type, place), pad=None)
               for place, data_type in enumerate((source.type, "U32"))]
    need(all(result.geometry == source.geometry for result in results))
    return results


def merging(block: Commit) -> Sequence[Held]:
    block.check_type()
    need(block.block.dimensions == NO_DIMENSIONS)
    for source in block.sources:
        order = sorted_places(block.type, usable(source, block.type, "RowMajor").rows[0],
                              sum(block.scalars()[:1]))
        need(source.height == 1 and order == sorted(order))
    width = sum(source.width for source in block.sources)
    return [replace(block.allocate((1, width, power_of_two(width)), block.type), pad=None)]


def _moved(block: Commit, *sources: Held) -> Held:
    """The result of an operation that moves its sources' elements. Their bits are not checked."""
    block.legal(True, block.is_packed
                and (0 not in block.block.dimensions or block.operation == "TINSERT"))
    result = block.allocate(block.inherited_shape(block.sources[0]))
    block.check_type(result.type)
    for source in sources:
        usable(source, result.type)
    return replace(result, pad=None)


def local_move(block: Commit) -> Sequence[Held]:
    source, = block.sources
    result = _moved(block, replace(source, defined=True, predicate_rows=0))
    alike(result, source)
    need(not source.predicate_rows and (source.defined or block.takes("tmov-copies-undefined")))
    return [replace(source, mask=result.mask)]


def concatenation(block: Commit) -> Sequence[Held]:
    left, right = block.sources
    result = _moved(block, left, right)
    need(left.height == right.height == result.height and result.width == left.width + right.width)
    return [result]


def transposition(block: Commit) -> Sequence[Held]:
    result = _moved(block, *block.sources)
    need(valid_shape(result) == valid_shape(block.sources[0])[::-1])
    return [result]


def _check_window(block: Commit, window: Held, whole: Held) -> None:
    top, left = block.use(window).offsets()
    need(top + window.height <= whole.height and left + window.width <= whole.width)


def extraction(block: Commit) -> Sequence[Held]:
    result = _moved(block, *block.sources)
    _check_window(block, result, block.sources[0])
    return [replace(result, pad=block.pad(result.type))]


def insertion(block: Commit) -> Sequence[Held]:
    old, window = block.sources
    result = _moved(block, old, window)
    alike(result, old)
    _check_window(block, window, result)
    return [replace(result, pad=old.pad)]


def pad_filling(block: Commit) -> Sequence[Held]:
    result = _moved(block, *block.sources)
    need(all(map(int.__ge__, result.geometry[:4], block.sources[0].geometry[:4])))
    return [replace(result, pad=wrap(result.type, sum(block.scalars()[:1])))]


def by_row_number(block: Commit) -> Sequence[Held]:
    """TGATHER reads only the elements that it selects, and TSCATTER writes no place twice."""
    (source, indices), gathers = block.sources, block.operation == "TGATHER"
    result = block.allocate(_inherited(block))
    block.check_type(usable(replace(source, defined=source.defined or gathers), result.type).type)
    near, far = (result, source) if gathers else (source, result)
    need(usable(indices).type in INDEX_TYPES and valid_shape(indices) == valid_shape(near))
    reached = [(integer(indices.type, indices.rows[row][column]), column)
               for row, column in places(indices)]
    need(all(0 <= row < far.height and column < far.width for row, column in reached))
    need(source.undefined.isdisjoint(reached) if gathers
         else len(set(reached)) == len(reached) and result.width == source.width)
    return [replace(result, pad=None if gathers else 0)]


def image_to_column(block: Commit) -> Sequence[Held]:
    """No instruction makes the feature map that it needs."""
    block.allocate(block.inherited_shape(block.sources[0]))
    raise Trap("tile-legality")


@dataclass(frozen=True)
class Rule:
    """`scalars` has a letter for each source of B.IOR: any value, a flag or a diagonal.
    `zero_ior` is who refuses an all-zero B.IOR, where there is no scalar."""

    check: Callable[[Commit], Sequence[Held]]
    kernel: Kernel
    sources: int
    scalars: str = ""
    fields: str = "pad"  # of B.DATR
    zero_ior: str = "contract"
    results: int = 1


def _moving(check: Callable[[Commit], Sequence[Held]], kernel: Kernel, sources: int,
            scalars: str = "") -> Rule:
    return Rule(check, kernel, sources, scalars, "layout", "")


_ROWS = {
    "TADD TSUB TMUL TDIV TREM": Rule(arithmetic, kernels.by_element, 2),
    "TMAX TMIN": Rule(checked_arithmetic, kernels.by_element, 2),
    "TABS TNOT TNEG TRELU": Rule(checked_arithmetic, kernels.by_element, 1),
    "TFMA": Rule(checked_arithmetic, kernels.by_element, 3, zero_ior="both"),
    "TAND TOR TXOR TSHL TSHR": Rule(loose_arithmetic, kernels.by_element, 2),
    "TEXP TLOG TRECIP TSQRT TRSQRT": Rule(loose_arithmetic, kernels.by_element, 1),
    both("ADD SUB MUL DIV REM AND OR XOR SHL SHR MAX MIN", "T*S"):
        Rule(with_scalar, kernels.by_element, 1, "v"),
    "TCMP": Rule(comparison, kernels.comparison, 2, "", "pad compare", "both"),
    "TCMPS": Rule(comparison, kernels.comparison, 1, "v", "pad compare"),
    "TSEL": Rule(selection, kernels.selection, 3, zero_ior="both"),
    "TSELS": Rule(selection, kernels.selection, 2, "v"),
    "TEXPANDS": Rule(filling, kernels.copy, 0, "v"),
    "TCI": Rule(generation, kernels.sequence, 0, "vf", ""),
    "TTRI": Rule(generation, kernels.triangle, 0, "df", ""),
    both("SUM MAX MIN PROD ARGMAX ARGMIN", "TROW* TCOL*"):
        Rule(reduction, kernels.reduction, 1, zero_ior="both"),
    "TROWEXPAND TCOLEXPAND": Rule(broadcast, kernels.broadcast, 1, zero_ior="both"),
    both("ADD SUB MUL DIV MAX MIN", "TROWEXPAND* TCOLEXPAND*"):
        Rule(broadcast, kernels.broadcast, 2, zero_ior="both"),
    both("ROW COL", "T*EXPANDEXPDIF"):
        Rule(broadcast, kernels.broadcast, 2, "", "pad type", "both"),
    both("ADD MUL MAX MIN", "TPART*"): Rule(partial, kernels.partial, 2, "", "", "both"),
    "TCVT": Rule(conversion, kernels.conversion, 1, "",
                 "pad saturate canonicalize type rounding layout", "both"),
    "TQUANT": Rule(quantization, kernels.affine, 1, "vv", "type rounding saturate"),
    "TDEQUANT": Rule(quantization, kernels.affine, 1, "vv", "type rounding"),
    "THISTOGRAM": Rule(histogram, kernels.histogram, 2, "", "pad type"),
    "TSORT": Rule(sorting, kernels.sorting, 1, "f", "", results=2),
    "TMRGSORT": Rule(merging, kernels.merging, 2, "f", ""),
    "TMOV": _moving(local_move, kernels.copy, 1),
    "TCONCAT": _moving(concatenation, kernels.concatenation, 2),
    "TTRANS": _moving(transposition, kernels.transposition, 1),
    "TEXTRACT": _moving(extraction, kernels.extraction, 1),
    "TINSERT": _moving(insertion, kernels.insertion, 2),
    "TFILLPAD": _moving(pad_filling, kernels.pad_filling, 1, "v"),
    "TGATHER": Rule(by_row_number, kernels.row_gather, 2, "", "layout"),
    "TSCATTER": Rule(by_row_number, kernels.row_scatter, 2, "", "layout"),
    "TIMG2COL": Rule(image_to_column, kernels.copy, 1, "", "", "")}
RULES = {name: rule for names, rule in _ROWS.items() for name in names.split()}


def _check_header(block: Commit, rule: Rule) -> None:
    scalars, fields = rule.scalars, rule.fields
    if (block.operation in ("TEXTRACT", "TINSERT") and any(block.registers)
            and block.takes("offsets-from-gprs")):
        scalars = "vv"
    block.check_operands(rule.sources, rule.results, len(scalars), "bundle-control")
    for kind, value in zip(scalars, block.scalars()):
        need({"v": True, "f": value < 2, "d": abs(integer("S64", value)) < 1 << 16}[kind])
    if block.operation == "TFILLPAD" and block.block.attributes:
        block.legal(block.attributes.pad == "Zero", True)
        fields += " pad"
    block.check_fields(fields)
    if block.registers and not scalars and rule.zero_ior and not block.takes("zero-ior-accepted"):
        block.legal(rule.zero_ior == "contract", False)


def execute(block: Commit) -> None:
    rule = RULES[block.operation]
    _check_header(block, rule)
    results = rule.check(block)
    if block.operation == "TMOV":
        return block.push(*results)
    grids = rule.kernel(block.use(results[0]))
    flags = flags_of(*grids)
    if flags and (block.operation not in WITHOUT_FLAGS_IN_ASL
                  or block.takes("tile-flags-recorded")):
        block.core.raise_flags(flags)
    return block.publish(results, grids)
