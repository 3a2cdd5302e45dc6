"""The unassigned words next to each command form."""

from generators.cases.reasons import ILLEGAL
from generators.cases.script import STD
from generators.common import raw_word
from generators.common.identifiers import dashed
from generators.isa.forms import COMMANDS, Form

from .forms import is_assigned
from .points import Cases, Points
from .script import Script

point = Points("BSTART")


def stray_bits(forms: list[Form]) -> Cases:
    """Each fixed bit above the major opcode inverted, unless that makes another instruction."""
    for form in forms:
        word = form.word(*[1] * len(form.pieces))
        lowest = {2: 6, 4: 7, 6: 23, 8: 7}[form.length]
        for bit in range(lowest, 8 * form.length):
            if form.mask >> bit & 1 and not is_assigned(word ^ 1 << bit, form.length):
                yield Script().do(STD).trap(raw_word(word ^ 1 << bit, form.length), ILLEGAL).case(
                    f"bit {bit} of {form.name}")


# BSTART.CALL with a bit changed is two compressed instructions (erratum 12).
for name in sorted({form.mnemonic for form in COMMANDS} - {"BSTART.CALL"}):
    if cases := list(stray_bits([form for form in COMMANDS if form.mnemonic == name])):
        point.add(f"KIT-{dashed(name)}-STRAY-BITS", "fault",
                  f"A word one fixed bit away from {name} is illegal, and not a no-op.", cases,
                  name)
