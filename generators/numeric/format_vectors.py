"""What each encoding of each format stands for, seen through conversions."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from generators.common import Case, Vector
from generators.isa.tile_names import DATA_TYPES
from generators.machine.numeric.formats import FLOATS, TYPES, decode, is_valid, width_of
from generators.machine.numeric.rounding import MODES
from generators.machine.tile.block import Attributes, Block, bind, dimensions_of
from generators.machine.tile.data import Tile
from generators.tile.builder import Program
from generators.tile.call import succeeds
from generators.tile.elementwise import by_element, compare

from .samples import magnitude_at, nearest, specials
from .tile_conversions import Setting, conversion_case, convert, flag_case, row_of

INVALID_ENCODINGS = {"TF32": (1, 0x3F801000), "HF32": (1, 0x3F800800), "E3M2": (0x40, 0x8C),
                     "E2M3": (0x40, 0x88)}
WITH_SUBNORMALS = [name for name, form in FLOATS.items() if form.width > 4 and name != "E8M0"]


def encodings(name: str) -> list[int]:
    """All of a small format. Of a larger one, the special values and each bit of 1.0 flipped."""
    form = FLOATS[name]
    if form.width <= 8:
        return [bits for bits in range(1 << form.width) if is_valid(name, bits)]
    flipped = (nearest(name, 1) ^ 1 << bit for bit in range(form.padding, form.width))
    return list(dict.fromkeys([*specials(name).values(), *flipped]))


def wider(name: str) -> str:
    return "FP32" if width_of(name) <= 16 else "FP64"


def there_and_back(name: str, values: Sequence[int], label: str) -> Case:
    program, tile = Program(), row_of(name, values, wider(name))
    convert(program, *convert(program, program.load(tile), tile, wider(name)), name)
    return program.case(label)


def refused_source(name: str, bits: int) -> Case:
    program, tile = Program(), row_of(name, [0, bits], "FP32")
    register = program.load(tile)
    block = Block("TCVT", name, dimensions_of(tile), attributes=Attributes(type="FP32"),
                  bindings=bind([register], [("U", tile.capacity * 32 // width_of(name))]))
    program.refuse(block, "tile-legality")
    return program.case(f"{name} {bits:#x} is no encoding")


def decomposition(name: str) -> Iterator[Case]:
    values = encodings(name)
    if name == "FP64":
        # No type is wider, so two narrower ones each show a part.
        yield conversion_case(name, "FP32", values, [Setting("RTM"), Setting("RTP", True)])
        yield conversion_case(name, "S64", [nearest(name, 2 ** 52) | 1 << bit for bit in range(52)],
                              [Setting()])
        return
    for start in range(0, len(values), 64):
        yield there_and_back(name, values[start:start + 64], f"from {values[start]:#x}")
    for bits in INVALID_ENCODINGS.get(name, ()):
        yield refused_source(name, bits)


def value_classes() -> Iterator[Case]:
    for name in FLOATS:
        values = [0, 0xFE, 0xFF, 0x7F] if name == "E8M0" else [*specials(name).values()]
        yield there_and_back(name, values, f"classes of {name}")
        for bits in values:
            if decode(name, bits).is_nan:
                yield flag_case(name, "FP16", bits, Setting())
    for name, (bits, _) in INVALID_ENCODINGS.items():
        yield refused_source(name, bits)


def subnormals() -> Iterator[Case]:
    for name in WITH_SUBNORMALS:
        values = specials(name)
        edges = [values[sign + label] for label in ("least", "subnormal", "normal")
                 for sign in "+-"]
        yield there_and_back(name, edges, f"{name} keeps them")
        if name != "FP64":
            between = nearest("FP64", magnitude_at(name, Fraction(7, 4)))
            yield flag_case("FP64", name, between, Setting())


def special_rules() -> Iterator[Case]:
    for name in ("FP32", "FP16"):
        values = {**specials(name), "1": nearest(name, 1)}
        for labels in ("qNaN 1 qNaN +0 -0 -0 +0", "sNaN 1 sNaN qNaN"):
            line = [values[label] for label in labels.split()]
            left, right = Tile(name, [line[:-1]]), Tile(name, [line[1:]])
            kind = f"{name} with a {labels[:4]},"
            for relation in ("EQ", "NE", "LT", "GT", "LE", "GE"):
                yield succeeds(f"{kind} {relation}", compare(left, right, relation))
            for operation in ("TMIN", "TMAX"):
                yield succeeds(f"{kind} {operation}", by_element(operation, left, right))
    for name, form in FLOATS.items():
        if form.nan and name != "E8M0":
            yield there_and_back(name, [specials(name)["qNaN"], form.sign * (name != "HiF8")],
                                 f"canonical NaN and zero of {name}")


def integer_rounding() -> Iterator[Case]:
    numbers = [sign + text for text in "2 2.1 2.25 2.5 3 3.5".split() for sign in "+-"]
    for mode in MODES:
        yield conversion_case("FP32", "S32", [nearest("FP32", x) for x in numbers], [Setting(mode)])


def type_codes() -> Iterator[Case]:
    for name in TYPES:
        program = Program()
        tile = Tile(name, [[1 << FLOATS[name].padding if name in FLOATS else 1, 0, 0, 0]])
        program.holds(program.load(tile), tile)
        yield program.case(f"{DATA_TYPES[name]} is {name}")
    for code in sorted(set(range(32)) - set(DATA_TYPES.values())):
        program = Program()
        program.step(f"BSTART.TLOAD {code}", "illegal-instruction")
        yield program.case(f"{code} is reserved")


def vectors() -> Iterator[Vector]:
    def vector(name: str, kind: str, cases: Iterator[Case], summary: str,
               mnemonic: str | Sequence[str] = "TCVT", requirements: Sequence[str] = ()) -> Vector:
        return Vector(f"PTO-AVS-ARCH-{name}", summary, "arch", mnemonic, kind, list(cases),
                      requirements=requirements, folder="FORMATS")

    for name in FLOATS:
        yield vector(f"{name.upper()}-DECOMP-001", "boundary", decomposition(name),
                     f"The sign, exponent and fraction of {name} give the profile's values.",
                     requirements=["PTO-NUMERIC-FINITE-DECOMPOSITION-001"])
    yield vector("CONCRETE-VALUE-CLASSES-EXEC-003", "execution", value_classes(),
                 "Zeros, subnormals, infinities, both kinds of NaN and invalid encodings differ.")
    yield vector("CONCRETE-SUBNORMAL-EXEC-001", "execution", subnormals(),
                 "Every format with subnormals keeps them as inputs and underflows gradually.")
    yield vector("CONCRETE-SPECIAL-VALUES-EXEC-002", "execution", special_rules(),
                 "NaNs and signed zeros compare, select and convert as the profile says.",
                 ["TCMP", "TMIN", "TMAX", "TCVT"])
    yield vector("CONCRETE-ROUNDING-EXEC-004", "execution", integer_rounding(),
                 "Each of the seven modes rounds to its own integers.")
    yield vector("TILEDATATYPE-RESERVED-001", "boundary", type_codes(),
                 "Twenty-five DataType codes start a block, and the other seven trap.",
                 "BSTART.TLOAD")
