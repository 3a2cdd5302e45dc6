"""The upstream points about a family as a whole."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice, product

from generators.cases.reasons import ILLEGAL
from generators.cases.script import SYS
from generators.common import Case, Omitted, Vector
from generators.isa.forms import (A0, A1, A2, A4, A7, DISCARDS, FORMS, QUEUE_SOURCES, RA,
                                  SOURCE_NAMES, T1, TO_T, Form, family, move, named, op)
from generators.isa.system_registers import REGISTERS, RINGS

from . import agu, alu_setups, amo, block_target, bru, operands, system, transfers, traps
from .alu import COMPUTING
from .alu_setups import bit_fields, boundary_values
from .points import combined, vector
from .program import Program
from .setup import Setup, cases_of

UNITS = ("AGU-ADDRESSING AGU-MEMORY ALU-SEMANTICS AMO-SEMANTICS BRU-SEMANTICS DISPATCH-AGU "
         "DISPATCH-ALU DISPATCH-AMO DISPATCH-BRU DISPATCH-DECODE DISPATCH-SYS DISPATCH-TOP-LEVEL "
         "SYS-REGISTERS SYS-SEMANTICS TYPES-OPERANDS TYPES-OPERATIONS").split()
CasesFor = Callable[[Form], Iterable[Case]]


def sample(form: Form) -> Setup:
    if form.operation in ("SETC.TGT", "LSRGET"):
        return block_target.sample(form)
    samples = {"AGU": agu.sample, "ALU": alu_setups.sample, "AMO": amo.sample, "BRU": bru.sample,
               "SYS": system.sample}
    return samples["BRU" if form.operation == "SETRET" else form.family](form)


def plain(form: Form) -> list[Case]:
    return [sample(form).case()]


def from_word(form: Form) -> list[Case]:
    if form.operation == "ACRE":
        return [traps.recovered(0, raw=True).case("from reset")]
    return [sample(form).attempt(raw=True).case("from reset")]


def extremes(form: Form) -> list[Case]:
    """A spread of a form's boundary values."""
    if form not in COMPUTING:
        return plain(form)
    setups = list(boundary_values(form))
    return cases_of(setups[1::max(1, len(setups) // 4)])


def every_source(setup: Setup) -> Iterator[Case]:
    for selector in range(1, T1):
        if selector not in setup.registers and selector not in (A4, A7):
            yield setup.attempt({"left": selector}).case(f"from {SOURCE_NAMES[selector]}")
    yield from operands.queue_sources(setup, QUEUE_SOURCES)
    yield from operands.shared_registers(setup)


def every_destination(setup: Setup) -> Iterator[Case]:
    for selector in range(1, T1):
        yield setup.attempt({"dst": selector}).case(f"to {SOURCE_NAMES[selector]}")
    yield from operands.queue_destinations(setup)
    yield from operands.discards(setup, DISCARDS)


def alu_points() -> Iterator[Vector]:
    def point(name: str, kind: str, summary: str, forms: list[Form], cases_for: CasesFor) -> Vector:
        return combined(name, kind, summary, "ALU", forms, cases_for)

    binary = [form for form in COMPUTING if form.operation in (
        "ADD", "SUB", "AND", "OR", "XOR", "SLL", "SRL", "SRA", "MIN", "MAX")]
    yield point("BINARY-EFFECTS", "execution", "Each two-operand ALU form writes its result and "
                "advances TPC by its length.", binary, plain)
    yield point("ALU-EFFECTS", "execution", "Each of the other ALU forms has its effect and "
                "advances TPC by its length.",
                [form for form in family("ALU") if form not in binary], plain)
    yield point("ALU-TOTALITY", "boundary", "Every ALU form has a result at the limits of its "
                "operands.", family("ALU"), extremes)
    yield point("TESTSCALARALUBOUNDARYMATRIX-BOUNDARY", "boundary", "Each kind of ALU operation at "
                "zero, all ones and the signed limits.",
                named("ADD SUB AND OR XOR SLL SRL SRA MIN MAX MINU MAXU ADDW SUBW SLLW SRAW MUL "
                      "MULW HL.MUL HL.MULU DIV REM DIVW REMUW BXS CLZ CTZ HL.BFI HL.CCAT"),
                lambda form: cases_of(islice(boundary_values(form), 3, 15)))
    yield point("TESTSCALARBITFIELDBOUNDARYCONTRACT-BOUNDARY", "boundary", "REV swaps whole bytes "
                "of any field, wrapping or not, and gives zero for any other size.", named("REV"),
                lambda form: [setup.attempt({"dst": A0}).case(setup.name) for setup in bit_fields(
                    form, tuple(product((0, 8, 60), (7, 8, 9, 16, 32, 40, 48, 63, 64))), "p")])
    yield point("ALU-GPR-ALIAS-EXEC-001", "execution", "An ALU result may go to any register, over "
                "a source, or nowhere.", named("ADD"),
                lambda form: [*every_destination(sample(form)),
                              *operands.shared_registers(sample(form))])
    yield point("ALU-QUEUE-ALIAS-EXEC-002", "execution", "An ALU source may be any entry of either "
                "queue, even the one that a push drops.", named("ADD"), lambda form: [
                    *operands.queue_sources(sample(form), QUEUE_SOURCES),
                    *(operands.from_queue(sample(form), "left", selector, dst=code).case(
                        f"{SOURCE_NAMES[selector]} and a push to {queue}")
                      for selector in QUEUE_SOURCES for queue, code in operands.QUEUES.items())])
    yield point("ALU-MULTI-ALIAS-EXEC-003", "execution", "Forms with three operands read them all "
                "before they write.", named("MADD HL.BFI CSEL"),
                lambda form: [*operands.shared_registers(sample(form)),
                              operands.through_queues(sample(form))])
    yield point("ALU-CONTROL-ALIAS-EXEC-004", "execution", "Moves, block targets and the "
                "compressed shifts use the queues as other forms do.",
                named("C.MOVI C.MOVR C.SETC.TGT C.SLLI C.SRLI"),
                lambda form: operands.aliasing(sample(form)))
    yield point("ALU-PAIR-ALIAS-EXEC-005", "execution", "A form with two results reads first, then "
                "writes them in order.", named("HL.DIV HL.MUL"), lambda form: [
                    *operands.results_over_sources(sample(form)),
                    *operands.destination_order(sample(form)),
                    operands.through_queues(sample(form), "tu")])
    integer = point("ADD-EXECUTION", "execution", "Integer arithmetic, comparison, extension and "
                    "bit fields, through one form of each kind.",
                    named("ADD SUB SLL ADDW CMP.EQ CMP.LT CMP.LTU DIVU REMU DIV REM HL.MULU "
                          "HL.DIVU DIVW REMUW MULW CSEL LUI HL.LIU C.MOVR HL.MIADD HL.MISUB "
                          "HL.BFI HL.CCAT HL.CCATW C.SEXT.B HL.MADD BXU BCNT CLZ BIS REV"),
                    extremes)
    yield replace(integer, folder="ADD")
    unknown = Program().trap("0x00007027", ILLEGAL).case("a word that is no form")
    yield combined("TESTSCALARDISPATCHEFFECTS-EXECUTION", "execution", "Words of the ALU and BRU "
                   "families reach their operations, and a word that is no form traps.", "ALU",
                   named("ADD ADDI MADDW C.ADD C.SETRET CMP.AND SETC.EQI JR"), from_word, unknown)


def memory_points() -> Iterator[Vector]:
    yield combined("TESTSCALARAGUDISPATCHEFFECTS-EXECUTION", "execution", "Each way to form an "
                   "address, for loads, stores, pairs and prefetches.", "AGU",
                   named("LB LHI LHI.U LB.PCR C.LWI C.SWI HL.LDI.PR HL.LD.PO HL.LWP SD SH.U SWI "
                         "SD.PCR HL.SDI.PO HL.SW.UPR HL.SDP HL.SHIP PRF HL.PRF.A HL.PRFI.UA"),
                   lambda form: cases_of(agu.results(form)))
    yield combined("TESTSCALARALIASINGORDER-EXECUTION", "execution", "The updated base is written "
                   "after the loaded value, and after the stored one is read.", "AGU",
                   named("HL.LDI.PO HL.SDI.PO"),
                   lambda form: [*plain(form), *operands.destination_order(sample(form)),
                                 *operands.shared_registers(sample(form))])
    yield combined("TESTSCALARMEMORY-EXECUTION", "execution", "Memory is little-endian, a "
                   "misaligned access traps first, and a prefetch never does.", "AGU",
                   named("SWI LWUI LDI HL.SHI.PR HL.LHUI.PO HL.SHIP HL.LHUIP HL.PRFI.UA"),
                   lambda form: [*plain(form), *(agu.access_faults(form) if form.elements
                                                 else islice(agu.prefetch_faults(form), 2))])
    yield combined("TESTSCALARPAIRMEMORYCOMPLETION-EXECUTION", "execution", "A pair completes both "
                   "accesses or neither.", "AGU", named("HL.LDIP HL.SDIP"),
                   lambda form: [*plain(form), *agu.access_faults(form)])
    yield combined("AMO-EFFECTS", "execution", "Each atomic form has its effect on memory and its "
                   "destination.", "AMO", family("AMO"), plain)
    yield combined("AMO-ALIASES", "execution", "Each atomic form reads its sources before it "
                   "writes a register or a queue.", "AMO", family("AMO"),
                   lambda form: [operands.through_queues(sample(form), "t"),
                                 *islice(operands.shared_registers(sample(form)), 2)])
    yield combined("AMO-TOTALITY", "boundary", "Each atomic form at the sign boundary, with its "
                   "ordering bits set, and misaligned; and what ends a reservation.", "AMO",
                   family("AMO"), lambda form: cases_of([
                       *(islice(amo.values(form), 5, 7) if form.operation != "DMA"
                         else [sample(form)]),
                       *list(amo.orderings(sample(form)))[-1:], *amo.misalignments(form)[-1:]]),
                   *reservations_and_stores())
    for name, summary, mnemonics in (
            ("TESTSCALARATOMICS", "A reservation, an update, a comparison and a copy each act on "
             "memory as one step.", "LR.D SC.D LD.ADD CASD LW.SMIN DMA"),
            ("TESTSCALARATOMICDISPATCHEFFECTS", "Each kind of atomic takes its width, operation "
             "and ordering bits from its word.",
             "LR.W SC.W LD.ADD SW.XOR LW.AND SWAPB CASH HL.CASD")):
        yield combined(f"{name}-ATOMICITY", "atomicity", summary, "AMO", named(mnemonics),
                       lambda form: [*from_word(form), *cases_of(
                           list(amo.orderings(sample(form)))[-1:] + amo.reservations(sample(form))
                           if form.operation != "DMA" else [])])


def reservations_and_stores() -> Iterator[Case]:
    for form in named("SB SHI SW.PCR C.SDI HL.SDIP HL.SDI.PO LDI PRF"):
        for setup in amo.reservations(agu.sample(form)):
            yield replace(setup, name=f"{form.mnemonic} {setup.name}").case()
    pair = agu.reaching(FORMS["HL.SDIP"], "", agu.DATA + 56)
    yield amo.with_reservation(pair, "a pair reaches the reserved line", agu.DATA + 72).case()


def transfer_points() -> Iterator[Vector]:
    """Upstream numbers the pairs of form and register in this order, and splits them by 256."""
    forms = named("C.SSRGET HL.SSRGET HL.SSRSET SSRGET SSRSET SSRSWAP")
    pairs = [(form, register) for form in forms for register in transfers.reachable(form)]
    for first in range(0, len(pairs), 256):
        part = pairs[first:first + 256]
        ends = [f"{form.mnemonic} of {register.name}" for form, register in (part[0], part[-1])]
        yield combined(
            f"SYS-REG-XFER-{first}-{first + len(part) - 1}", "state-transition",
            f"Each system register takes or refuses each transfer, from {ends[0]} to {ends[1]}.",
            "SYS", list(dict.fromkeys(form for form, _ in part)),
            lambda form: [transfers.transfer(form, register) for owner, register in part
                          if owner is form])
    yield combined("SYS-RW-ALIASES", "execution", "A system register can be read into any "
                   "destination and written from any source.", "SYS",
                   named("SSRGET HL.SSRGET LSRGET SSRSET HL.SSRSET"),
                   lambda form: (every_source if form.sources else every_destination)(sample(form)))
    for first in range(0, 32, 8):
        yield combined(f"SYS-SWAP-ALIAS-{first}-{first + 7}", "execution", f"SSRSWAP from sources "
                       f"{first} to {first + 7}, to each kind of destination.", "SYS",
                       named("SSRSWAP"), lambda form: swaps(range(first, first + 8)))


def swaps(sources: range) -> Iterator[Case]:
    """The old value arrives through T, which leaves every register free to be tested."""
    for source, destination in ((source, code) for source in sources for code in dict.fromkeys(
            (source, 0, (source + 7) % 23 + 1, DISCARDS[source % 6], *operands.QUEUES.values()))):
        program = Program({source: transfers.NEW} if 0 < source < T1 else {}).do(
            SYS, op("LUI", imm=0x12345, dst=TO_T), transfers.write(T1, 0),
            *(op("C.MOVI", imm=entry + 1, dst=code) for code in operands.QUEUES.values()
              for entry in range(code % 2 * 4, code % 2 * 4 + (4 if source >= T1 else 1))),
            op("SSRSWAP", left=source, imm=0, dst=destination))
        spare = [number for number in (A0, A1, A2, A4, A7) if number not in (source, destination)]
        program.do(*map(move, QUEUE_SOURCES[::4], spare), transfers.read(0, spare[2]))
        yield program.case(f"source {source} to destination {destination}")


def system_effects(form: Form) -> list[Case]:
    if form.operation == "ACRE":
        return list(traps.recoveries([0]))
    return [traps.reported(sample(form))] if form.operation == "EBREAK" else plain(form)


def system_points() -> Iterator[Vector]:
    def point(name: str, kind: str, summary: str, forms: list[Form], cases_for: CasesFor) -> Vector:
        return combined(name, kind, summary, "SYS", forms, cases_for)

    maintenance = [form for form in family("SYS") if form.group in ("CACHE", "TLB")]
    yield point("SYS-EFFECTS", "execution", "Each SYS form has its effect, or none that software "
                "sees.", family("SYS"), system_effects)
    yield point("SYS-FENCE-TOTALITY", "boundary", "FENCE.D takes every pair of masks, and ends a "
                "reservation with each.", named("FENCE.D"),
                lambda form: system.fences(form, list(product(range(16), range(16)))))
    yield point("SYS-MAINT-SELECTOR", "boundary", "Maintenance takes its operand from any register "
                "or queue entry.", [form for form in maintenance if form.sources],
                lambda form: every_source(sample(form)))
    yield point("SYS-MAINT-LEGALITY", "boundary", "Cache maintenance takes any operand in any "
                "ring; TLB maintenance needs ring 0 and an operand in range.", maintenance,
                lambda form: cases_of([*system.operand_limits(form), *system.rings(form)]))
    yield point("SYS-REQUEST-TOTALITY", "boundary", "Requests and SETC.TGT take their operand from "
                "any register or queue entry.", named("BSE BWE BWI BWT SETC.TGT"),
                lambda form: every_source(sample(form)))
    entries: dict[str, Iterable[Case]] = {
        "ACRC": traps.requests(RINGS),
        "ACRE": [*traps.recoveries((0, 1)), *traps.missing_contexts(), *traps.odd_contexts(),
                 *operands.reserved_values(sample(FORMS["ACRE"]))],
        "ASSERT": [*every_source(sample(FORMS["ASSERT"])),
                   *cases_of(system.operand_limits(FORMS["ASSERT"]))],
        **{name: system.breakpoints(FORMS[name], FORMS[name].values("imm"))
           for name in ("C.EBREAK", "EBREAK")}}
    yield point("SYS-TRAP-RECOVERY", "fault", "Every request from every ring, every breakpoint "
                "cause, and each way for ACRE to succeed or fail.", named(" ".join(entries)),
                lambda form: entries[form.mnemonic])
    yield point("TESTSERVICEREQUESTCONTROL-EXECUTION", "execution", "A service request goes to the "
                "ring that serves it, and ACRE comes back.", named("ACRC"),
                lambda form: [*traps.requests((0, 1, 2, 15), range(4)), *traps.served()])
    yield point("TESTSCALARSYSTEMDISPATCHEFFECTS-EXECUTION", "execution", "Words of the SYS family "
                "reach their operations.", named(
                    "SSRSET SSRGET SSRSWAP C.SSRGET HL.SSRSET DC.ISW BWE FENCE.D SETC.TGT ACRC "
                    "ACRE EBREAK ASSERT"), from_word)
    registers = [REGISTERS[address] for address in (0, 1, 0x10, 0x20, 0x22, 0xF02, 0xF08, 0xF0A)]
    yield combined("TESTSCALARSYSTEM-EXECUTION", "execution", "System registers, maintenance, "
                   "assertions and trap status work together.", "SYS",
                   named("SSRGET SSRSET SSRSWAP TLB.IV ASSERT"),
                   lambda form: [transfers.transfer(form, register) for register in registers]
                   if system.is_transfer(form) else
                   [traps.reported(setup) if setup.fault else setup.case()
                    for setup in system.operand_limits(form)], *traps.served())


def shared_encodings() -> Vector:
    """With ra as its destination, each of these words is a SETRET."""
    cases = []
    for wider, narrower in (("C.MOVI", "C.SETRET"), ("ADDTPC", "SETRET"),
                            ("HL.ADDTPC", "HL.SETRET")):
        setret = op(narrower, imm=15)
        assert op(wider, imm=15, dst=RA).word == setret.word
        cases.append(Program().do(replace(setret, raw=True), *bru.RETURN).case(f"{wider} to ra"))
    return vector("KIT-SCALAR-SETRET-OVERLAP", "boundary", "C.MOVI, ADDTPC and HL.ADDTPC cannot "
                  "write ra: that word is a SETRET.", named("C.MOVI ADDTPC HL.ADDTPC"), cases,
                  "BRU")


def vectors() -> Iterator[Vector | Omitted]:
    for name in ("AGU", "ALU", "AMO", "BRU", "SYS"):
        yield combined(f"{name}-CANON", "execution", f"A raw word of every {name} form runs from "
                       "reset.", name, family(name), from_word)
    yield from alu_points()
    yield from memory_points()
    yield from transfer_points()
    yield from system_points()
    yield shared_encodings()
    yield Omitted("scalar", "PTO-AVS-SYS-FENCE-D-VISIBLE-001",
                  "It is about when stores reach instruction fetch, which only a "
                  "program shows: KIT-PROGRAM-MEMORY-REWRITTEN-CODE.")
    for unit in UNITS:
        yield Omitted("scalar", f"PTO-AVS-SCALAR-MODEL-{unit}-STATIC-001",
                      "It checks only that a unit of the ASL compiles.")
