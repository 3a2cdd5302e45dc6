"""The vectors that each operation has. A subject goes to its upstream point, where it has one."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from generators.common import Case, Vector
from generators.common.identifiers import dashed
from generators.machine.tile.type_sets import LEGAL, both

from . import refusals, results
from .operations import OPERATIONS, Operation
from .points import own, point

Rule = Callable[[Operation], Iterator[Case]]


class Subject(NamedTuple):
    group: str  # the kit's vector that takes it
    says: str
    rules: Sequence[Rule]


SUBJECTS = {
    "types": Subject("TYPES",
                     "gives its result on boundary values of each of its data types, and "
                     "refuses every other type",
                     [results.legal_types, refusals.illegal_types]),
    "selector": Subject("RESULTS", "is the operation that its selector starts", [results.selector]),
    "defaults": Subject("RESULTS",
                        "takes one row and LB0 physical columns when LB1 and LB2 are left " "out",
                        [results.defaults]),
    "regions": Subject("RESULTS", "",
                       [results.shapes, results.wide_rows, results.one_pe, results.flags]),
    "aliasing": Subject("RESULTS",
                        "reads its sources as they were when it writes to the hand of one",
                        [results.aliasing]),
    "no PEs": Subject("RESULTS", "checks nothing and makes no tile under an empty PE mask",
                      [results.no_pes]),
    "padding": Subject("RESULTS", "", [results.padding]),
    "schema": Subject("HEADER", "takes its own list of operands and no other", [refusals.schema]),
    "LB0": Subject("HEADER", "needs an LB0, and takes no dimension of zero",
                   [refusals.missing_dimensions]),
    "dimensions": Subject("HEADER", "refuses a destination whose shape is not that of its source",
                          [refusals.dimensions]),
    "inheritance": Subject("HEADER", "", [refusals.inherited_dimensions]),
    "attributes": Subject("HEADER", "refuses each field of B.DATR that it has no use for",
                          [refusals.attributes]),
    "capacity": Subject("HEADER", "needs a destination of a size that fits", [refusals.capacity]),
    "reserved": Subject("HEADER", "", [refusals.reserved_types]),
    "order": Subject("HEADER", "", [refusals.fault_order]),
    "defined": Subject("SOURCES", "refuses a source that is missing or partly undefined",
                       [refusals.sources("absent", "undefined")]),
    "kind": Subject("SOURCES", "refuses a source of another type or kind",
                    [refusals.sources("type", "float", "predicate", "numeric")]),
    "shape": Subject("SOURCES", "", [refusals.sources("width", "height", "columns", "size")]),
    "layout": Subject("SOURCES", "refuses a source that is not row-major",
                      [refusals.sources("layout", "cube", "rows")]),
    "encoding": Subject("SOURCES", "refuses a floating value whose unused bits are set",
                        [refusals.sources("encoding"), refusals.scalar_encoding])}
GROUPS = {
    "TYPES": ("boundary", SUBJECTS["types"].says),
    "RESULTS": ("execution",
                "gives its result for each shape of valid region, use of hands, PE mask "
                "and padding, with its numeric flags"),
    "HEADER": ("fault",
               "refuses reserved types, and wrong operands, dimensions, data attributes and sizes"),
    "SOURCES": ("fault", "refuses each source that does not suit it")}

SIMPLE = "TABS TNEG TNOT TRELU"
# The end of a point's name, its kind, its subjects, and the operations that have the point.
POINTS = [
    ("STATIC", "i", ["selector"], " ".join(OPERATIONS)),
    ("DATA-TYPES", "b", ["types"], "TADD"),
    ("DTYPE", "b", ["types"], "TPARTMUL"),
    ("TYPES", "b", ["types"],
     f"{SIMPLE} TFMA TCMP TSEL TEXP TSQRT TSORT TMRGSORT TADDS TREMS TEXPANDS TMATMUL_MX "
     "TGATHER TSCATTER "
     + both("MAX MIN MUL SUB AND OR XOR SHL SHR", "T* T*S")),
    ("LAYOUT", "b", ["layout"], f"{SIMPLE} TADD TMAX TMIN"),
    ("OPERANDS", "b", ["layout", "shape", "kind"], "TFMA"),
    ("DEFINEDNESS", "b", ["defined"], "TADD"),
    ("DEFINED", "b", ["defined"], f"{SIMPLE} TFMA TMAX TMIN"),
    ("DIM-DEFAULTS", "e", ["defaults"], "TADD TDIV"),
    ("DEFAULTS", "e", ["defaults"], f"{SIMPLE} TMAX TMIN"),
    ("MISSING-LB0", "f", ["LB0"], "TADD"),
    ("LB0", "f", ["LB0"], f"{SIMPLE} TFMA TMAX TMIN"),
    ("DATR", "b", ["attributes"], f"{SIMPLE} TFMA TCMP TSEL TCVT"),
    ("ENCODING", "b", ["encoding"], "TABS TNEG TRELU TFMA TMAX TMIN"),
    ("ALIAS", "e", ["aliasing"], f"{SIMPLE} TFMA TMAX TMIN"),
    ("ALIAS", "s", ["aliasing"], "TMUL"),
    ("ALIAS", "o", ["aliasing"], "TEXP TSQRT"),
    ("MASK-ZERO", "e", ["no PEs"], f"{SIMPLE} TFMA TMAX TMIN TSEL TQUANT"),
    ("CAPACITY", "f", ["capacity"], f"{SIMPLE} TFMA TCMP"),
    ("SCHEMA", "f", ["schema"], f"{SIMPLE} TFMA TMAX TMIN"),
    ("SCHEMA", "f", ["schema", "LB0", "kind"], "TCMP TCVT"),
    ("SCHEMA", "f", ["schema"], "TSEL"),
    ("MASK", "f", ["kind"], "TSEL"),
    ("MASK", "b", ["kind", "defined"], "TSELS"),
    ("SHAPE", "b", ["dimensions"], SIMPLE),
]
PADDING_POINTS = (
    "TADD TFMA TMAX TMIN TMUL TSUB TABS TCMP TNEG TRELU TSEL TDIV TEXP TREM TSQRT TADDS "
    "TEXPANDS TAND TOR TNOT TSHL TSHR").split()


def _cases(operation: Operation, subjects: Sequence[str]) -> list[Case]:
    return [case for subject in subjects for rule in SUBJECTS[subject].rules
            for case in rule(operation)]


def vectors_of(operation: Operation) -> Iterator[Vector]:
    name = operation.name
    # The types of TCVT have a point of their own, and generators/numeric has every pair.
    left = [subject for subject in SUBJECTS if (name, subject) != ("TCVT", "types")]
    for suffix, kind, subjects, operations in POINTS:
        if name in operations.split():
            left = [subject for subject in left if subject not in subjects]
            says = " It ".join(f"{SUBJECTS[each].says}."
                               for each in subjects if SUBJECTS[each].says)
            yield point(f"{dashed(name)}-{suffix}", kind, f"{name} {says}",
                        *_cases(operation, subjects), of=name)
    if name in PADDING_POINTS:
        left = [subject for subject in left if subject != "padding"]
        yield point(f"{name}-PADDING", "s",
                    f"{name} fills the padding of its result as B.DATR says.",
                    *results.padding(operation), *results.padding(operation, inner=True))
    for group, (kind, says) in GROUPS.items():
        cases = _cases(operation, [subject for subject in left if SUBJECTS[subject].group == group])
        if cases:
            yield own(f"{dashed(name)}-{group}", kind[0], f"{name} {says}.", *cases, of=name)


def generate() -> Iterator[Vector]:
    for operation in OPERATIONS.values():
        if LEGAL[operation.name]:
            yield from vectors_of(operation)
