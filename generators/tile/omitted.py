"""The upstream tile points that have no vector, and why."""

from collections.abc import Iterator

from generators.common import Omitted

UNITS = {
    "CAPACITY": "LOCAL SHARED",
    "DEFINEDNESS": "ELEMENTS PACKED-BOUNDARY",
    "DISPATCH": "ELEMENTWISE-TILE-TILE IRREGULAR-AND-COMPLEX LAYOUT-AND-REARRANGEMENT "
                "MATRIX-AND-MATRIX-VECTOR MEMORY-AND-DATA-MOVEMENT REDUCE-AND-EXPAND "
                "TILE-SCALAR-AND-IMMEDIATE TOP-LEVEL",
    "EXECUTION": "COMPARISON COMPLEX CUBE ELEMENTWISE EXPANSION FUSED-MULTIPLY-ADD GENERATION "
                 "IMAGE-TO-COLUMN INDEXED-REARRANGEMENT MINMAX POSTPROCESS REARRANGEMENT REDUCTION "
                 "SORTING UNARY",
    "LEGALITY": "ALLOCATION-CAPACITY DESCRIPTOR-SHAPE DTYPE-LAYOUT IMAGE-TO-COLUMN INDEXED-LAYOUT "
                "INDEXED-REARRANGEMENT LAYOUT-REARRANGEMENT MATRIX-CUBE-PRIMARY MATRIX-FUNCTIONS "
                "MATRIX-INFO-DESCRIPTOR MATRIX-OPERANDS MATRIX-POSTPROCESS MATRIX-SHAPE "
                "MEMORY-SCHEMA OPERAND-SCHEMA PE-MASK REDUCTION-AND-EXPANSION SORTING",
    "MEMORY": "ADDRESSING ATOMICS GATHER-SCATTER LOAD-STORE RESTART SHARED-MOVEMENT STRIDE",
    "NUMERIC": "EXCEPTIONS FORMATS ROUNDING",
    "ORDERING": "SORTING",
    "SHAPE": "CUBE-CELL ROWS-COLUMNS VALID-REGION",
    "STATE": "ALLOCATION DESCRIPTORS FEATURE-MAP-DESCRIPTORS LOCAL-REGISTERS "
             "SHARED-REGISTERS TYPES"}

REASONS = {
    "It checks only that a unit of the ASL compiles.":
        " ".join(f"MODEL-{folder}-{unit}-STATIC-001"
                 for folder, units in UNITS.items() for unit in units.split()),
    "No instruction makes a feature map.":
        "TIMG2COL-MAP-001 TIMG2COL-PAD-001 IMG2COL-OFFSET-001 IMG2COL-RANGE-001 "
        "FEATURE-MAP-STATE-001",
    "It is about Null padding, which may hold anything.": "TXOR-PADDING-001 TQUANT-PADDING-001",
    "No instruction shows the order of elements within CUBE storage.":
        "CUBE-CELL-M16-B4-002 CUBE-CELL-ORDER-003 TLOAD-CUBE-M16-B4-005",
    "No block can choose the type of an index result, which is always U32.":
        "TROWARGMIN-SHAPE-001 TROWARGMIN-INDEX-DTYPE-DECODED-001",
    "No instruction sets the location of a tile, or configures one again.":
        "CUBE-LOCATION-003 CUBE-RECONFIGURE-002 TCVT-CANONICAL-001",
    "A block refuses the badly encoded source that the point hands to the ASL's routine.":
        "STAGE4-COPY-001",
    "It is about the words in which the ASL keeps the elements of a tile.": "CARRIER-WIDTHS-002"}


def generate() -> Iterator[Omitted]:
    for reason, names in REASONS.items():
        for name in names.split():
            yield Omitted("tile", f"PTO-AVS-TILE-{name}", reason)
