"""The results and flags of the scalar floating-point forms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from generators.common import Value
from generators.isa.forms import FORMS, Fields, Form
from generators.isa.system_registers import CORE_STATE, ROUNDING_SHIFT

from .numeric import operations
from .numeric.formats import FLOATS, Integer, decode, width_of
from .numeric.rounding import NV, Result, round_to_integer
from .numeric.tolerance import ULP
from .state import State

# What CORE_STATE[39:37] selects. The four reserved codes fall back to the first.
ACTIVE_MODES = ("RNE", "RTM", "RTP", "RTZ", "RNE", "RNE", "RNE", "RNE")

FLOAT_CARRIERS = (64, 32, 19, 32, 16, 16, 8, 8, 8, 6, 6, 4, 4, 8, 9)
INTEGER_CARRIERS = [*(Integer(width, False) for width in (64, 32, 16, 8, 4, 2, 1, 1)),
                    *(Integer(width, True) for width in (64, 32, 16, 8, 4, 2, 1))]

UNARY = {"FSQRT": operations.sqrt, "FRECIP": operations.reciprocal, "FEXP": operations.exp}
BINARY = {"FADD": operations.add, "FSUB": operations.subtract, "FMUL": operations.multiply,
          "FDIV": operations.divide}
EXTREMES = {"FMIN": operations.minimum, "FMAX": operations.maximum}
FUSED = tuple(name for name, form in FORMS.items() if form.operation == "FMADD")
TRUE_ORDERS = {"FEQ": "=", "FNE": "<>", "FLT": "<", "FGE": ">="}
FIXED_MODES = {"FCVTA": "RNA", "FCVTM": "RTM", "FCVTN": "RNE", "FCVTP": "RTP", "FCVTZ": "RTZ"}
TO_FLOAT: dict[str, Sequence[str]] = {
    "FCVT": ("FP64", "FP32"), "SCVTF": ("S64", "S32"), "UCVTF": ("U64", "U32")}
ROUNDED = (*UNARY, *BINARY, *FUSED, *FIXED_MODES, *TO_FLOAT)


class FloatResult(NamedTuple):
    """What a register must hold afterwards. `open_flags` may have either value."""

    result: Value
    flags: int
    open_flags: int = 0


@dataclass(frozen=True)
class FloatOperation:
    """A mnemonic with its SrcType and, for a conversion, its DstType."""

    mnemonic: str
    source_code: int = 0
    to_code: int = 0

    @property
    def row(self) -> Form:
        return FORMS[self.mnemonic]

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

    def outcome(self, registers: Sequence[int], mode: str = "RNE") -> FloatResult:
        name, mnemonic = self.type, self.mnemonic
        operands = [value % (1 << width_of(name)) for value in registers]
        if self.converts:
            return self._converted(operands[0], mode)
        if mnemonic == "FABS":
            return FloatResult(operands[0] % FLOATS[name].sign, 0)
        if mnemonic in FUSED:
            return self._fused(operands, mode)
        if mnemonic in UNARY:
            bits, flags = UNARY[mnemonic](name, operands[0], mode)
            if mnemonic == "FEXP" and flags and 0 < decode(name, operands[0]).magnitude < 1000:
                return FloatResult({"value": bits, "type": name, "ulp": ULP}, flags)
            return FloatResult(bits, flags)
        left, right = operands
        if mnemonic in BINARY:
            return FloatResult(*BINARY[mnemonic](name, left, right, mode))
        if mnemonic in EXTREMES:
            return FloatResult(*EXTREMES[mnemonic](name, left, right))
        order, flags = operations.compare(name, left, right)
        signals = self.row.signals and order == "?"
        return FloatResult(int(order in TRUE_ORDERS[self.row.operation]), NV if signals else flags)

    def _converted(self, bits: int, mode: str) -> FloatResult:
        to = self.to
        if isinstance(to, str):
            result, flags = operations.convert(to, self.type, bits, mode)
            return FloatResult(result >> FLOATS[to].padding if to == "TF32" else result, flags)
        result, flags = round_to_integer(to, decode(self.type, bits), FIXED_MODES[self.mnemonic])
        return FloatResult((to.wrap(result - to.minimum) + to.minimum) % (1 << 64), flags)

    def _fused(self, operands: Sequence[int], mode: str) -> FloatResult:
        """A negating form may negate before or after it rounds: its contract allows both."""
        name, sign = self.type, FLOATS[self.type].sign
        left, right, addend = operands
        addend ^= sign * self.row.subtracts
        readings = [operations.fused_multiply_add(name, left, right, addend, mode)]
        if self.row.negates:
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
        return FloatResult(results[0] if len(results) == 1 else {"any": results},
                           readings[0].flags, open_flags)


def floating_operation(form: Form, fields: Fields, machine: State) -> Sequence[int]:
    """Where a core may give one of several results, this gives the first."""
    operation = FloatOperation(form.name, fields["source_type"], fields.get("result_type", 0))
    outcome = operation.outcome([machine.registers[fields[name]] for name in form.sources],
                                ACTIVE_MODES[machine.system[CORE_STATE] >> ROUNDING_SHIFT & 7])
    machine.raise_flags(outcome.flags)
    result = outcome.result
    if isinstance(result, Mapping):
        result = result["value"] if "value" in result else cast(list[int], result["any"])[0]
    return [cast(int, result)]
