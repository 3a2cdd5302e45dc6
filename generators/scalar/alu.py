"""Integer arithmetic. C.SETRET and C.SETC.TGT are with the control forms."""

from collections.abc import Iterator

from generators.common import Vector
from generators.isa.forms import A0, QUEUE_SOURCES, Form, family

from . import operands
from .alu_setups import (WRAPPING_FIELDS, bit_fields, boundary_values, immediates, is_shift, listed,
                         modifiers, sample, selections, shifts, words)
from .points import Subject
from .setup import cases_of

COMPUTING = [form for form in family("ALU") if form.operation not in ("SETRET", "SETC.TGT")]
WITH_IMMEDIATES = ("ADD", "SUB", "AND", "OR", "XOR")

# Points whose subject is the form's result: the mnemonics, the name and the summary.
RESULT_POINTS = (
    ("MADD MADDW HL.MADD HL.MADDW", "ACCUMULATE", "adds its third source to the product"),
    ("MAX MAXU MIN MINU", "BOUNDARY", "compares all 64 bits, across the sign boundary too"),
    ("HL.MIADD HL.MISUB", "IMMEDIATE", "multiplies its right source by an unsigned immediate"),
    ("C.MOVI C.MOVR C.SEXT.B C.SEXT.H C.SEXT.W C.ZEXT.B C.ZEXT.H C.ZEXT.W HL.LIS HL.LIU HL.LUI LUI",
     "MATERIALIZE", "places and extends its operand"),
    ("HL.DIV HL.DIVU HL.DIVUW HL.DIVW", "PAIR", "gives the quotient and then the remainder"),
    ("HL.REM HL.REMU HL.REMUW HL.REMW", "PAIR", "gives the remainder and then the quotient"),
    ("MUL MULU MULUW MULW", "PRODUCT", "gives the low part of the product"),
    ("HL.MUL HL.MULU", "PRODUCT", "gives the low and then the high half of the product"),
    ("HL.CCAT HL.CCATW", "SHIFT", "shifts its joined sources right and gives both halves"),
    ("DIV DIVU DIVUW DIVW REM REMU REMUW REMW", "TOTALITY",
     "has a result for every input, a zero divisor and overflow included"),
    ("CSEL", "SELECT", "takes any nonzero predicate as true, and negates only on modifier 3"),
)


def readiness(subject: Subject) -> None:
    setup = subject.sample
    subject.point("READINESS", "fault", "traps on an empty queue entry before any effect",
                  operands.missing_sources(setup, QUEUE_SOURCES), operands.trap_keeps_queues(setup))


def selectors(subject: Subject, *limits: str) -> None:
    setups = [setup for setup in boundary_values(subject.form) if setup.name.startswith(limits)]
    subject.point("SELECTORS", "boundary", "takes the limits of its fields, with queue sources and "
                  "every kind of destination", operands.aliasing(subject.sample),
                  [operands.through_queues(setup) for setup in setups])


def immediate_points(subject: Subject) -> None:
    form = subject.form
    subject.point("RESULT", "execution", "extends its immediate and wraps its result",
                  cases_of(boundary_values(form)),
                  [subject.sample.attempt({"dst": A0}).case("in place")])
    if form.length == 6:
        selectors(subject, "q and")
        readiness(subject)
    else:
        subject.point("ALIASES", "boundary", "takes the limits of its immediate and leaves a queue "
                      "source in place", operands.aliasing(subject.sample),
                      [operands.through_queues(setup, queue) for setup in immediates(form, "q")
                       for queue in "tu"])


def shift_points(subject: Subject) -> None:
    form = subject.form
    highest = 8 * form.size - 1
    by_register = "right" in form.pieces
    subject.point("MAXIMUM", "execution", f"shifts by {highest}", [
        setup.attempt({"dst": A0}).case(setup.name + " in place")
        for setup in shifts(form, (highest, -1))])
    counts, name, summary = (
        ((highest + 1, highest + 2, -62), "MASKED", "uses only the low bits of a queued count")
        if by_register else ((0,), "ZERO", "by zero copies a queue source at its own width"))
    subject.point(name, "boundary", summary, map(operands.through_queues, shifts(form, counts)))


def modifier_points(subject: Subject) -> None:
    form = subject.form
    subject.point("MODIFIER", "execution", "modifies its right source before it shifts it",
                  cases_of(modifiers(form)), [setup.attempt({"dst": A0}).case(
                      setup.name + " in place") for setup in modifiers(form, (2,))])
    subject.point("ALIASES", "boundary", "reads queue sources before it pushes, at the greatest "
                  "shift too", operands.aliasing(subject.sample),
                  [operands.through_queues(setup, queue) for setup in modifiers(form, (3,))
                   for queue in "tu"])


def field_points(subject: Subject) -> None:
    subject.point("WRAP", "execution", "works on a field that wraps from bit 63 to bit 0",
                  cases_of(bit_fields(subject.form, WRAPPING_FIELDS, "p q r")))
    readiness(subject)
    if subject.form.operation == "BFI":
        subject.point("ALIAS", "boundary", "reads both sources before it overwrites either",
                      operands.aliasing(subject.sample),
                      [setup.attempt({"dst": A0}).case(setup.name + " in place")
                       for setup in bit_fields(subject.form, ((0, 64),), "p")])
    else:
        selectors(subject, "64 bits of 0", "64 bits of -1", "1 bits of q", "7 bits of p")


def special_points(subject: Subject) -> None:
    form, setup, name = subject.form, subject.sample, subject.form.mnemonic
    if name in ("C.ADD", "C.ADDI", "C.AND", "C.OR", "C.SUB", "C.SLLI", "C.SRLI"):
        subject.point("QUEUE", "execution", "reads its queue sources before it pushes to T",
                      map(operands.through_queues, boundary_values(form)))
        readiness(subject)
    elif name in ("MAX", "MAXU", "MIN", "MINU"):
        subject.point("ALIASES", "boundary", "reads queue sources and leaves them in place",
                      operands.aliasing(setup),
                      map(operands.through_queues, listed(form, "p q, q p", "left", "right")))
    elif name == "CSEL":
        subject.point("MODIFIER", "boundary", "leaves its false source alone on modifiers 0 to 2",
                      cases_of(selections(form, "0")))
        subject.point("ALIASES", "boundary", "reads its three sources from queues on each modifier",
                      map(operands.through_queues, selections(form, "0 1")),
                      operands.aliasing(setup))
        readiness(subject)
    elif form.operation == "CCAT":
        subject.point("OVERLAP", "boundary", "reads queue sources first, and writes its second "
                      "result last", operands.aliasing(setup), [operands.through_queues(setup)])
        readiness(subject)
    elif form.operation == "REM" and "dst2" in form.pieces:
        subject.point("ORDER-002", "execution", "leaves the quotient where both results go to one "
                      "place", operands.destination_order(setup))
    elif name == "HL.LUI":
        subject.point("UPPER-002", "execution", "puts each bit of its immediate in the upper half",
                      cases_of(setup.varied(f"bit {bit}", imm=1 << bit) for bit in range(32)))
    elif name == "HL.MADDW":
        subject.point("HALVES-002", "execution", "sign-extends each word of its 64-bit result",
                      cases_of(listed(form, "max32 2 1, min32 1 0, min32 2 1, max32 max32 0, "
                                      "max32 min32 -1", "left", "right", "addend")))


def vectors_of(form: Form) -> Iterator[Vector]:
    subject = Subject(form, sample(form), words(form))
    for mnemonics, name, summary in RESULT_POINTS:
        if form.mnemonic in mnemonics.split():
            subject.point(name, "execution", summary, cases_of(boundary_values(form)),
                          operands.results_over_sources(subject.sample))
    if "first" in form.pieces:
        field_points(subject)
    elif "shift" in form.pieces:
        modifier_points(subject)
    elif form.length > 2 and is_shift(form):
        shift_points(subject)
    elif form.length > 2 and "imm" in form.pieces and form.operation in WITH_IMMEDIATES:
        immediate_points(subject)
    else:
        special_points(subject)
    return subject.finished(boundary_values(form))


def vectors() -> Iterator[Vector]:
    for form in COMPUTING:
        yield from vectors_of(form)
