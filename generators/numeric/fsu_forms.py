"""The 30 scalar floating-point instructions: their text, their words and their results."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from generators.common import Value, raw_word
from generators.machine.numeric import operations
from generators.machine.numeric.formats import FLOATS, Integer, decode, width_of
from generators.machine.numeric.rounding import NV, Result, round_to_integer
from generators.machine.numeric.tolerance import ULP
from generators.scalar.forms import REGISTER_NAMES, SOURCE_NAMES

DESTINATIONS = {**dict(enumerate(REGISTER_NAMES)), 30: "u", 31: "t"}

# What CORE_STATE[39:37] selects. The four reserved codes fall back to the first.
ACTIVE_MODES = ("RNE", "RTM", "RTP", "RTZ", "RNE", "RNE", "RNE", "RNE")

FLOAT_CARRIERS = (64, 32, 19, 32, 16, 16, 8, 8, 8, 6, 6, 4, 4, 8, 9)
INTEGER_CARRIERS = [*(Integer(width, False) for width in (64, 32, 16, 8, 4, 2, 1, 1)),
                    *(Integer(width, True) for width in (64, 32, 16, 8, 4, 2, 1))]
TYPE_NAMES = {"FP64": "fd", "FP32": "fs", "S64": "sd", "S32": "sw", "U64": "ud", "U32": "uw"}

MATCHES = {
    "FADD": 0x4B, "FSUB": 0x104B, "FMUL": 0x204B, "FDIV": 0x304B,
    "FMADD": 0x404B, "FMSUB": 0x504B, "FNMADD": 0x604B, "FNMSUB": 0x704B,
    "FEQ": 0x5B, "FNE": 0x105B, "FLT": 0x205B, "FGE": 0x305B, "FMAX": 0x605B, "FMIN": 0x705B,
    "FEQS": 0x800005B, "FNES": 0x800105B, "FLTS": 0x800205B, "FGES": 0x800305B,
    "FCVT": 0x6B, "FCVTA": 0x106B, "FCVTM": 0x206B, "FCVTN": 0x306B, "FCVTP": 0x406B,
    "FCVTZ": 0x506B, "SCVTF": 0x606B, "UCVTF": 0x706B,
    "FABS": 0x7B, "FSQRT": 0x107B, "FRECIP": 0x207B, "FEXP": 0x307B,
}
UNARY = {"FSQRT": operations.sqrt, "FRECIP": operations.reciprocal, "FEXP": operations.exp}
BINARY = {"FADD": operations.add, "FSUB": operations.subtract, "FMUL": operations.multiply,
          "FDIV": operations.divide}
EXTREMES = {"FMIN": operations.minimum, "FMAX": operations.maximum}
FUSED = ("FMADD", "FMSUB", "FNMADD", "FNMSUB")
TRUE_ORDERS = {"FEQ": "=", "FNE": "<>", "FLT": "<", "FGE": ">="}
FIXED_MODES = {"FCVTA": "RNA", "FCVTM": "RTM", "FCVTN": "RNE", "FCVTP": "RTP", "FCVTZ": "RTZ"}
TO_FLOAT: dict[str, Sequence[str]] = {
    "FCVT": ("FP64", "FP32"), "SCVTF": ("S64", "S32"), "UCVTF": ("U64", "U32")}
ROUNDED = (*UNARY, *BINARY, *FUSED, *FIXED_MODES, *TO_FLOAT)


class Outcome(NamedTuple):
    """What a register must hold afterwards. `open_flags` may have either value."""

    result: Value
    flags: int
    open_flags: int = 0


@dataclass(frozen=True)
class Form:
    """A mnemonic with its SrcType and, for a conversion, its DstType."""

    mnemonic: str
    source_code: int = 0
    to_code: int = 0

    @property
    def type(self) -> str:
        return TO_FLOAT.get(self.mnemonic, TO_FLOAT["FCVT"])[self.source_code]

    @property
    def converts(self) -> bool:
        return self.mnemonic in TO_FLOAT or self.mnemonic in FIXED_MODES

    @property
    def to(self) -> str | Integer:
        if self.mnemonic in FIXED_MODES:
            return INTEGER_CARRIERS[self.to_code]
        return list(FLOATS)[self.to_code]

    @property
    def arity(self) -> int:
        if self.converts or self.mnemonic in (*UNARY, "FABS"):
            return 1
        return 3 if self.mnemonic in FUSED else 2

    @property
    def suffix(self) -> str:
        if not self.converts:
            return TYPE_NAMES[self.type]
        if self.to_code % 8 > 1 or self.mnemonic in TO_FLOAT and self.to_code > 1:
            return f"{self.source_code}.{self.to_code}"
        family = "f" if self.mnemonic in TO_FLOAT else "us"[self.to_code // 8]
        size = "d" if self.to_code % 8 == 0 else "s" if family == "f" else "w"
        return f"{TYPE_NAMES[self.type]}2{family}{size}"

    def word(self, sources: Sequence[int], destination: int) -> str:
        fields = sum(code << shift for code, shift in zip(sources, (15, 20, 27)))
        return raw_word(MATCHES[self.mnemonic] | fields | destination << 7
                        | self.source_code << 25 | self.to_code << 27, 4)

    def text(self, sources: Sequence[int], destination: int) -> str:
        if destination not in DESTINATIONS:
            return self.word(sources, destination)
        operands = [*(SOURCE_NAMES[code] for code in sources), "->" + DESTINATIONS[destination]]
        return f"{self.mnemonic.lower()}.{self.suffix} " + ", ".join(operands)

    def outcome(self, registers: Sequence[int], mode: str = "RNE") -> Outcome:
        name, mnemonic = self.type, self.mnemonic
        operands = [value % (1 << width_of(name)) for value in registers]
        if self.converts:
            return self._converted(operands[0], mode)
        if mnemonic == "FABS":
            return Outcome(operands[0] % FLOATS[name].sign, 0)
        if mnemonic in FUSED:
            return self._fused(operands, mode)
        if mnemonic in UNARY:
            bits, flags = UNARY[mnemonic](name, operands[0], mode)
            if mnemonic == "FEXP" and flags and 0 < decode(name, operands[0]).magnitude < 1000:
                return Outcome({"value": bits, "type": name, "ulp": ULP}, flags)
            return Outcome(bits, flags)
        left, right = operands
        if mnemonic in BINARY:
            return Outcome(*BINARY[mnemonic](name, left, right, mode))
        if mnemonic in EXTREMES:
            return Outcome(*EXTREMES[mnemonic](name, left, right))
        order, flags = operations.compare(name, left, right)
        signals = mnemonic.endswith("S") and order == "?"
        return Outcome(int(order in TRUE_ORDERS[mnemonic[:3]]), NV if signals else flags)

    def _converted(self, bits: int, mode: str) -> Outcome:
        to = self.to
        if isinstance(to, str):
            result, flags = operations.convert(to, self.type, bits, mode)
            return Outcome(result >> FLOATS[to].padding if to == "TF32" else result, flags)
        result, flags = round_to_integer(to, decode(self.type, bits), FIXED_MODES[self.mnemonic])
        return Outcome((to.wrap(result - to.minimum) + to.minimum) % (1 << 64), flags)

    def _fused(self, operands: Sequence[int], mode: str) -> Outcome:
        """A negating form may negate before or after it rounds: its contract allows both."""
        name, sign = self.type, FLOATS[self.type].sign
        left, right, addend = operands
        addend ^= sign * self.mnemonic.endswith("SUB")
        readings = [operations.fused_multiply_add(name, left, right, addend, mode)]
        if self.mnemonic.startswith("FN"):
            bits, flags = readings[0]
            readings = [
                operations.fused_multiply_add(name, left ^ sign, right, addend ^ sign, mode),
                Result(bits ^ sign * (bits != FLOATS[name].nan), flags)]
        results = list(dict.fromkeys(reading.bits for reading in readings))
        open_flags = readings[0].flags ^ readings[-1].flags
        product = operations.multiply(name, left, right)
        if decode(name, addend).kind == "qnan" and product.flags == NV and not any(
                decode(name, factor).is_nan for factor in (left, right)):
            open_flags |= NV  # IEEE 754 leaves zero times infinity plus a quiet NaN open
        return Outcome(results[0] if len(results) == 1 else {"any": results},
                       readings[0].flags, open_flags)


def usual_forms(mnemonic: str) -> list[Form]:
    """Both source types, each converting to a type that the specification names."""
    if mnemonic in FIXED_MODES:
        return [Form(mnemonic, 0, 8), Form(mnemonic, 1, 9)]
    if mnemonic in TO_FLOAT:
        return [Form(mnemonic, 0, 1), Form(mnemonic, 1, int(mnemonic != "FCVT"))]
    return [Form(mnemonic, 0), Form(mnemonic, 1)]
