"""A scalar floating-point form with its types, as the cases use it."""

from collections.abc import Sequence

from generators.isa.forms import DISCARDS, Instruction
from generators.isa.syntax import assembly, float_suffix
from generators.machine.floating import FIXED_MODES, TO_FLOAT, FloatOperation

MNEMONICS = """FADD FSUB FMUL FDIV FMADD FMSUB FNMADD FNMSUB FEQ FNE FLT FGE FMAX FMIN FEQS FNES
    FLTS FGES FCVT FCVTA FCVTM FCVTN FCVTP FCVTZ SCVTF UCVTF FABS FSQRT FRECIP FEXP""".split()


class Form(FloatOperation):
    @property
    def arity(self) -> int:
        return len(self.row.sources)

    @property
    def suffix(self) -> str:
        return float_suffix(self.row, self.source_code,
                            self.to_code if self.converts else None)

    def text(self, sources: Sequence[int], destination: int, raw: bool = False) -> str:
        form = self.row
        fields = {**dict(zip(form.sources, sources)), "dst": destination,
                  "source_type": self.source_code, **({"result_type": self.to_code}
                                                      if self.converts else {})}
        return assembly(Instruction(form, fields, raw or destination in DISCARDS))

    def word(self, sources: Sequence[int], destination: int) -> str:
        return self.text(sources, destination, raw=True)


def usual_forms(mnemonic: str) -> list[Form]:
    """Both source types, each converting to a type that the specification names."""
    if mnemonic in FIXED_MODES:
        return [Form(mnemonic, 0, 8), Form(mnemonic, 1, 9)]
    if mnemonic in TO_FLOAT:
        return [Form(mnemonic, 0, 1), Form(mnemonic, 1, int(mnemonic != "FCVT"))]
    return [Form(mnemonic, 0), Form(mnemonic, 1)]
