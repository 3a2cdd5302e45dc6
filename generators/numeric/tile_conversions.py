"""TCVT: every legal pair of types, in every mode, and the flags of single elements."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from generators.cases.script import SYS, read
from generators.common import Case, Value, Vector
from generators.isa.system_registers import CORE_STATE
from generators.machine.numeric.formats import INTEGERS, TYPES, decode, width_of
from generators.machine.numeric.rounding import MODES, NV, OF
from generators.machine.numeric.tolerance import Allowed, allowed_conversion
from generators.machine.tile.block import Attributes, Block, bind, dimensions_of
from generators.machine.tile.data import Tile
from generators.tile.builder import Program

from .samples import conversion_inputs, specials

E8M0_SOURCES = ("FP32", "FP16", "BF16")
PAIR_ELEMENTS = 12
CONVERSIONS_IN_A_CASE = 5


class Setting(NamedTuple):
    rounding: str = "Default"
    saturate: bool = False

    def __str__(self) -> str:
        return self.rounding + " Sat" * self.saturate

    def allowed(self, to: str, source: str, bits: int) -> Allowed:
        default = "RTZ" if to in INTEGERS else "RNE"
        return allowed_conversion(to, source, bits, self.rounding.replace("Default", default),
                                  self.saturate)


SETTINGS = [Setting(), *(Setting(mode, saturate) for saturate in (False, True) for mode in MODES)]


def sources_of(to: str) -> Sequence[str]:
    return E8M0_SOURCES if to == "E8M0" else TYPES


def row_of(name: str, values: Sequence[int], *others: str) -> Tile:
    """Large enough that it has as many physical rows as a tile of any of the other types."""
    tile = Tile(name, [values])
    narrowest = min(map(width_of, (name, *others)))
    return replace(tile, size=max(tile.physical_columns, 1024 // narrowest) * width_of(name) // 8)


def cell(choices: Sequence[int] | None) -> Value:
    return None if not choices else choices[0] if len(choices) == 1 else {"any": list(choices)}


def convert(program: Program, register: str, source: Tile, to: str,
            setting: Setting = Setting()) -> tuple[str, Tile]:
    """Converts a loaded tile, stores the result and expects what the profile allows."""
    allowed = [setting.allowed(to, source.type, bits).bits for bits in source.rows[0]]
    result = Tile(to, [[choices[0] if choices else 0 for choices in allowed]],
                  size=source.capacity * width_of(to) // width_of(source.type))
    hand = program.hand()
    program.commit(Block("TCVT", source.type, dimensions_of(source),
                         bind([register], [(hand, result.capacity)]),
                         attributes=Attributes(type=to, rounding=setting.rounding,
                                               saturate=int(setting.saturate))))
    if width_of(to) == 4:
        assert all(choices and len(choices) == 1 for choices in allowed)
        program.holds(program.newest(hand), result)
    else:
        program.holds(program.newest(hand), result, accept=lambda _: list(map(cell, allowed)))
    return program.newest(hand), result


def fixed_inputs(source: str, to: str, values: Sequence[int]) -> list[int]:
    """Leaves out the NaNs that the destination cannot hold, and fills the last byte of a pair."""
    kept = [bits for bits in values if Setting().allowed(to, source, bits).bits]
    return kept + kept[:len(kept) % 2]


def conversion_case(source: str, to: str, values: Sequence[int],
                    settings: Sequence[Setting]) -> Case:
    program, tile = Program(), row_of(source, values, to)
    register = program.load(tile)
    for setting in settings:
        convert(program, register, tile, to, setting)
    return program.case(f"{source}: " + ", ".join(map(str, settings)))


def in_every_setting(source: str, to: str, values: Sequence[int]) -> Iterator[Case]:
    for start in range(0, len(SETTINGS), CONVERSIONS_IN_A_CASE):
        yield conversion_case(source, to, values, SETTINGS[start:start + CONVERSIONS_IN_A_CASE])


def pair_cases(to: str) -> Iterator[Case]:
    for index, source in enumerate(sources_of(to)):
        values = fixed_inputs(source, to, conversion_inputs(source, to))
        if source != finest_source(to):
            values = values[:PAIR_ELEMENTS]
        results = {tuple(Setting(mode).allowed(to, source, bits).bits for bits in values)
                   for mode in MODES}
        if len(results) > 1:
            yield from in_every_setting(source, to, values)
        else:
            # No mode can matter, so the pairs take them in turn.
            yield conversion_case(source, to, values, [
                Setting(), Setting(MODES[index % 7]), Setting(MODES[(index + 3) % 7], True)])


def finest_source(to: str) -> str:
    """The source that reaches every path of the destination's rounding."""
    return "FP32" if to == "E8M0" else "S64" if to == "FP64" else "FP64"


def expect_any_flags(program: Program, flags: Sequence[int]) -> None:
    register = program.free_registers.pop()
    program.do(SYS, read(CORE_STATE, register), f"srli {register}, 32, ->{register}",
               f"andi {register}, 31, ->{register}").end_block()
    program.expected[register] = cell(flags)


def flag_case(source: str, to: str, bits: int, setting: Setting) -> Case:
    """Flags gather over a tile, so only a tile of one value shows whose they are."""
    program, tile = Program(), row_of(source, [bits, bits], to)
    convert(program, program.load(tile), tile, to, setting)
    expect_any_flags(program, setting.allowed(to, source, bits).flags or ())
    return program.case(f"{source} {bits:#x}, {setting}")


def flag_cases(to: str) -> Iterator[Case]:
    """One case for each kind of source, set of flags and edge of the destination."""
    edges = {0, 0xFE} if to in (*INTEGERS, "E8M0") else {
        specials(to)[label] for label in ("+0", "+normal", "+max")}
    sources = [finest_source(to), *{"FP64": ["FP32"]}.get(to, ["S32"] * (to in INTEGERS))]
    chosen: dict[object, tuple[str, int, Setting]] = {}
    for source, setting in product(sources, (Setting(), Setting("RTP"), Setting("RNE", True))):
        for bits in conversion_inputs(source, to):
            results, flags = setting.allowed(to, source, bits)
            if results and flags:
                key = (source, decode(source, bits).kind, flags,
                       results[0] if results[0] in edges else None,
                       setting.saturate and flags[0] & (NV | OF))
                chosen.setdefault(key, (source, bits, setting))
    for source, bits, setting in chosen.values():
        yield flag_case(source, to, bits, setting)


def vectors() -> Iterator[Vector]:
    for to in TYPES:
        for suffix, kind, cases, summary in (
                ("", "execution", pair_cases,
                 f"TCVT gives {to} from every legal source type, in each mode and with Sat."),
                ("-FLAGS", "state-transition", flag_cases,
                 f"TCVT to {to} raises the flags of each class of value, and no others.")):
            yield Vector(f"KIT-TCVT-TO-{to.upper()}{suffix}", summary, "tile", "TCVT", kind,
                         list(cases(to)), requirements=["PTO-TCVT-CONTRACT-001"])
