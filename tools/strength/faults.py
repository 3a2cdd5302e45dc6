"""Faults of the kinds that have been reported in public PTO implementations and drafts."""

from typing import NamedTuple

from strength.build import Edit, Problem, source


class Fault(NamedTuple):
    summary: str
    file: str
    correct: str
    faulty: str

    def edit(self) -> Edit:
        if source(self.file).count(self.correct) != 1:
            raise Problem(f"{self.file} must hold `{self.correct}` once, to plant: {self.summary}")
        start = source(self.file).index(self.correct)
        return Edit(self.file, start, start + len(self.correct), self.faulty)


def refusing(summary: str, routine: str, condition: str) -> Fault:
    """A header command that takes some legal field values for reserved ones."""
    opening = f"bool {routine}(struct machine *m, const struct decoded *d)\n{{\n"
    return Fault(summary, "block/header.c", opening,
                 f"{opening}if ({condition}) return fail(m, FAULT_ILLEGAL_INSTRUCTION);\n")


FAULTS = {
    "addtpc-scale": Fault(
        "ADDTPC scales its immediate by 2", "scalar/bru.c", "(pages << 12)", "(pages << 1)"),
    "rem-swapped": Fault(
        "HL.REM's results are swapped", "scalar/alu.c",
        "[FORM_HL_REM] = {divide_pair, REM,", "[FORM_HL_REM] = {divide_pair, DIV,"),
    "lui-low": Fault(
        "HL.LUI fills the low half", "scalar/alu.c", "value <<= 32;", "value <<= 0;"),
    "csel-negate": Fault(
        "CSEL negates on selector 2", "scalar/alu.c",
        "FIELD_SrcRType) == INVERTED)", "FIELD_SrcRType) == 2)"),
    "stride-elements": Fault(
        "A row stride is taken in elements", "tile/strided.c",
        "pe_scalar(run, pe, 1) : dense", "pe_scalar(run, pe, 1) * walk.bytes : dense"),
    "type-31": refusing("DataType 31 is refused", "latch_data", "field(d, FIELD_DataType) == 31"),
    "trap-unraised": Fault(
        "B.CATR's trap is latched but never raised", "block/lifecycle.c",
        "control.trap ? fail(m, FAULT_BUNDLE_POST_COMMIT) : true", "true"),
    "pe-mask-reversed": Fault(
        "The PE mask is reversed", "block/header.c",
        "{0x0, 0x8, 0x4, 0x2, 0x1, 0xc, 0xe, 0xf}", "{0x0, 0x1, 0x2, 0x4, 0x8, 0x3, 0x7, 0xf}"),
    "transpose-refused": refusing(
        "B.FPATR's transpose bits are refused", "latch_fixed_point",
        "field(d, FIELD_TransA) || field(d, FIELD_TransB)"),
    "e4m3-truncated": Fault(
        "TCVT to E4M3 truncates", "tile/convert.c",
        "!run->header->data.rounding_mode && !data_type_is_float(to)",
        "to == TYPE_E4M3 || (!run->header->data.rounding_mode && !data_type_is_float(to))"),
    "unknown-retired": Fault(
        "Unknown instructions retire as no-ops", "reference.c",
        "return fail(m, FAULT_ILLEGAL_INSTRUCTION);", "return true;"),
}
