"""Every value of each small field, and the ends of the data area."""

from collections.abc import Iterator
from dataclasses import replace

from generators.cases.script import STD, SYS
from generators.common import Case, Vector
from generators.common.identifiers import dashed
from generators.isa.forms import (A6, A7, DESTINATION_FIELDS, DISCARDS, QUEUE_SOURCES, S0, S1, S2,
                                  SOURCE_FIELDS, SP, T1, ZERO, Form, family, named, op)
from generators.isa.system_registers import CORE_STATE, FLAGS_SHIFT

from . import agu, amo, bru, operands
from .across_forms import sample
from .alu import COMPUTING
from .alu_setups import value
from .points import vector
from .program import DATA_END, Ram
from .setup import Setup, cases_of
from .transfers import read, write

SMALL = 128
# Any register, even one that holds an address, can be any operand of these.
PLAIN = named("""ADD C.ADD C.AND C.LDI CASD CMP.ANDI HL.CASD HL.CMP.ANDI HL.LDI HL.MADD HL.MIADD
    HL.SDI HL.SETC.ANDI LDI MADD SC.D SD SDI SETC.AND SETC.ANDI SWAPD""")
FORMS = [form for name in ("AGU", "ALU", "AMO", "BRU", "SYS") for form in family(name)]


def with_field(form: Form, field: str, number: int) -> Iterator[Setup]:
    """Operands on which a neighbouring value of the field would give another result."""
    name = f"{field} {number}"
    if field == "ignored":
        yield sample(form).varied(name, ignored=number)
    elif form.family == "AGU":
        offset = {"index": 3, "shift": number} if field == "shift" else {"imm": number}
        yield agu.reaching(form, name, **offset)
    elif form.relation:
        right = {"imm": 1, "shift": number} if field == "shift" else {"imm": number}
        yield from bru.outcomes(form, f"{name} is ", **right)
    elif form.operation == "SETRET":
        yield bru.pc_relative(form, name, number)
    else:
        wide = {source: value("pq"[place % 2]) for place, source in enumerate(form.sources)}
        yield sample(form).varied(name, **wide, **{field: number})


def small_fields(form: Form) -> list[str]:
    """Other vectors have each modifier, ordering bit and level, and the fields of AMO and SYS."""
    return [field for field in form.pieces if form.family not in ("AMO", "SYS")
            and field not in (*SOURCE_FIELDS, *DESTINATION_FIELDS, "modifier", "level")
            and 2 < len(form.values(field)) <= SMALL]


def edges(form: Form) -> Iterator[Setup]:
    if form.family == "AMO":
        size = form.size
        yield from (amo.at(form, name, address) for name, address in (
            ("at address 0", 0), ("below the code", DATA_END - size)) if size < 64 or not address)
    elif form.family == "AGU" and form.elements:
        size = max(form.size * form.elements, 4 * form.pc_relative)
        yield agu.reaching(form, "at address 0", 0)
        yield agu.reaching(form, "below the code", DATA_END - size)


def register_codes(form: Form, field: str) -> Iterator[Case]:
    setup = sample(form)
    usual = setup.selectors({})
    for code in range(1, T1):
        displaced = {name: usual[field] for name in usual if usual[name] == code}
        yield setup.attempt({**displaced, field: code}).case(f"{form.mnemonic} {field} {code}")
    others = (operands.queue_sources(setup, QUEUE_SOURCES) if field in SOURCE_FIELDS
              else operands.discards(setup, DISCARDS))
    yield from (replace(case, name=f"{form.mnemonic} {case.name}") for case in others
                if case.name.startswith(f"{field} "))


def zero_bases() -> Iterator[Case]:
    """RAM need not be at 0, but a misaligned address traps wherever it is."""
    for form in family("AGU"):
        if "base" in form.pieces and form.size > 1 and not (form.scale or form.post_index):
            offset = {"index": 0x11} if "index" in form.pieces else {"imm": 0x11}
            setup = replace(agu.reaching(form, "", **offset), fault="data-alignment")
            yield setup.attempt({"base": ZERO}).case(f"{form.mnemonic} from zero")


def register_fields(name: str) -> Vector:
    """Forms that have a register field at the same bits share a decoder: one stands for all."""
    places = {(form.length, field, str(form.pieces[field])): (form, field)
              for form in sorted(family(name), key=PLAIN.__contains__)
              for field in (*form.sources, *form.destinations)
              if form.operation != "ADDTPC" and form.name != "C.MOVI"}
    return vector(f"KIT-SCALAR-{name}-REGISTER-CODES", "boundary",
                  f"Each register field of the {name} forms takes every code.",
                  list(dict.fromkeys(form for form, _ in places.values())),
                  (case for place in places.values() for case in register_codes(*place)), name)


def without_side_effects(form: Form) -> Case:
    setup = sample(form)
    return replace(
        setup, name=form.mnemonic,
        registers={SP: 0x15 << FLAGS_SHIFT, A6: Ram(amo.SPARE_LINE), A7: 7},
        opening=[SYS, write(SP, CORE_STATE), amo.RESERVE],
        closing=[read(CORE_STATE, S0), op("BXU", left=S0, first=FLAGS_SHIFT, size=7, dst=S0),
                 op("LSRGET", imm=0, dst=S1), op("LSRGET", imm=2, dst=S2), STD,
                 amo.TEST_RESERVATION]).case()


def vectors() -> Iterator[Vector]:
    for form in FORMS:
        if setups := [setup for field in small_fields(form) for number in form.values(field)
                      for setup in with_field(form, field, number)]:
            yield vector(f"KIT-SCALAR-{dashed(form.mnemonic)}-FIELDS", "boundary",
                         f"{form.mnemonic} takes every value of each small field.", [form],
                         cases_of(setups))
    for name in ("AGU", "AMO"):
        yield vector(f"KIT-SCALAR-{name}-EDGES", "boundary", f"Each {name} form reaches the first "
                     "and the last bytes of the data area.", family(name),
                     [replace(setup, name=f"{form.mnemonic} {setup.name}").case()
                      for form in family(name) for setup in edges(form)], name)
    yield from map(register_fields, ("AGU", "ALU", "AMO", "BRU", "SYS"))
    yield vector("KIT-SCALAR-AGU-ZERO-BASE", "fault", "A base may be zero.", family("AGU"),
                 zero_bases(), "AGU")
    yield vector("KIT-SCALAR-ALU-SIDE-EFFECTS", "execution", "No ALU form changes the block, the "
                 "flags or a reservation.", COMPUTING, map(without_side_effects, COMPUTING), "ALU")
