"""Accesses to the page that a profile declares unmapped, and to the last bytes of RAM before it.

A case that names no memory below the page holds wherever the page lies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from generators.block.frames import Frame
from generators.cases.reasons import ADDRESS_ZERO, MISALIGNED, PAGE
from generators.cases.script import (COMPUTED, FILLER, HANDLER, STD, SYS, UNMAPPED, UNMAPPED_BYTES,
                                     Script, memory, read, write)
from generators.common import Case, Value, Vector, ram
from generators.isa.forms import REGISTER_NAMES, Form, family
from generators.isa.system_registers import EVBASE, TRAPARG0, TRAPNO
from generators.isa.tile_operations import TILE
from generators.machine.tile.block import Attributes, Block, Shared, bind
from generators.machine.tile.data import BITS, Tile
from generators.program.effects import EFFECTS
from generators.program.loop import State, idle, repeated
from generators.program.traps import ASTRAY, VECTORED
from generators.scalar import agu, amo
from generators.scalar.program import value_of
from generators.scalar.setup import Setup
from generators.tile.builder import Program
from generators.tile.call import Stage, predicate
from generators.tile.values import sample

DATA = 0x100
NEAR = UNMAPPED - 0x800  # for code that must reach the page by a displacement


def ending(script: Script, count: int) -> Script:
    """The last bytes of RAM hold a pattern, which must still be there at the end."""
    last: dict[str, Value] = {memory(8, UNMAPPED - count): [0x80 + n for n in range(count)]}
    return script.given(last).want(last) if count else script


def scalar_access(setup: Setup, fault: str | None, argument: int, inside: int = 0) -> Case:
    """`inside` is how many of the last bytes of RAM it may touch."""
    script = Script().with_unmapped_page().given({
        REGISTER_NAMES[number]: value_of(word)
        for number, word in setup.program().registers.items()})
    if "base" not in setup.operands:
        script.state["tpc"], script.tpc = ram(NEAR), NEAR
    ending(script, inside).do(*setup.implied_push).trap(setup.instruction(), fault, argument)
    if not fault:
        script.want({name: [COMPUTED] * inside if "@" in name else COMPUTED
                     for name in script.state if "@" in name or name in ("a4", "a5")})
    return script.case(f"{setup.form.name} {setup.name}")


def reaching(form: Form, name: str, address: int) -> Setup:
    if form.pc_relative:
        return agu.reaching(form, name, address, imm=(address - NEAR) // 4)
    return agu.reaching(form, name, address)


def loads_and_stores() -> Iterator[Case]:
    forms = [form for form in family("AGU") if form.elements]
    for form in forms:
        yield scalar_access(reaching(form, "at the page", UNMAPPED), PAGE, UNMAPPED)
        if form.elements == 2:
            yield scalar_access(reaching(form, "across its edge", UNMAPPED - form.size), PAGE,
                                UNMAPPED, form.size)
    kinds = {(form.size, form.elements, form.operation): form for form in forms
             if not form.pc_relative and not form.implied}
    for (size, elements, _), form in kinds.items():
        span, last = size * elements, UNMAPPED + UNMAPPED_BYTES - size * elements
        yield scalar_access(reaching(form, "just below it", UNMAPPED - span), None, 0, span)
        yield scalar_access(reaching(form, "at its end", last), PAGE, last)
        for address in (UNMAPPED - 1, UNMAPPED + 1)[:2 * (size > 1)]:
            yield scalar_access(reaching(form, f"misaligned by {address - UNMAPPED}", address),
                                MISALIGNED, address)


def atomics() -> Iterator[Case]:
    for form in family("AMO"):
        if form.operation not in ("DMA", "SC"):
            yield scalar_access(amo.at(form, "at the page", UNMAPPED), PAGE, UNMAPPED)


def bulk(text: str, name: str, target: int, source: int, length: int, argument: int | None,
         effects: bool = False) -> Case:
    """a0 is the target and a1 the source. Memory on either side is checked, as far as it is RAM."""
    script = Script(a0=ram(target), a1=ram(source), a2=length, a3=0x77).with_unmapped_page()
    for start, first in ((target, FILLER), (source, 1)):
        count = min(length, UNMAPPED - start)
        if count > 0:
            script.given({memory(8, start): [first + n for n in range(count)]})
            script.want({memory(8, start): [COMPUTED] * count})
    return script.trap(text, None if argument is None else PAGE, argument, effects).case(name)


def copies() -> Iterator[Case]:
    """DMA and MSET check the whole range first. MCOPY keeps its steps before the fault."""
    dma, copy, fill = "dma [a1], a0", "MCOPY [a0, a1, a2]", "MSET [a0, a3, a2]"
    for text, length in ((dma, 64), (copy, 23), (fill, 23)):
        mnemonic = text.split()[0].upper()
        for inside in (0, 1, 8, 16, 20, length - 1, length):
            start = UNMAPPED - inside
            done = max(step for step in (0, 8, 16, 20, 22) if step <= inside) * (text == copy)
            argument = None if inside == length else start + done
            yield bulk(text, f"{mnemonic} to {inside} bytes below", start, DATA, length, argument,
                       bool(done and argument))
            if text != fill:
                yield bulk(text, f"{mnemonic} from {inside} bytes below", DATA, start, length,
                           argument, bool(done and argument))
    for text, length in ((dma, 64), (copy, 8)):
        yield bulk(text, f"{text.split()[0].upper()} reports its source first", UNMAPPED,
                   UNMAPPED + 0x100, length, UNMAPPED + 0x100)
    for text in (copy, fill):
        yield bulk(text, f"{text.split()[0]} of no bytes", UNMAPPED, UNMAPPED + 8, 0, None)


def resumed_copies() -> Iterator[Case]:
    """The handler changes the operands, and the bytes that were copied, before ACRE. The page is
    still unmapped, so MCOPY faults where it did, and goes to a second handler."""
    for inside, (role, other) in product((0, 8, 16), (("a0", "a1"), ("a1", "a0"))):
        start, copy = UNMAPPED - inside, "MCOPY [a0, a1, a2]"
        script = Script(a2=24, a3=ram(DATA), x1=ram(HANDLER + 0x100)).with_unmapped_page()
        ending(script.given({role: ram(start), other: ram(DATA), memory(64, DATA): [1, 2, 3, 4]}),
               inside).handled()
        address = script.tpc
        script.trap(copy, PAGE, UNMAPPED, bool(inside))
        script.do(SYS, "sdi zero, [a3, 0]", "addi zero, 1, ->a2", f"addi a3, 24, ->{role}",
                  write("x1", EVBASE))
        script.handler = HANDLER + 0x100
        script.jump("acre 0", address).trap(copy, PAGE, UNMAPPED)
        script.want({name: [COMPUTED] * len(values) for name, values in script.state.items()
                     if isinstance(values, list)})
        yield script.case(f"MCOPY goes on with its first {role}, after {inside} bytes")


def frames() -> Iterator[Case]:
    """The stack pointer has moved when the first slot faults."""
    for mnemonic, above in product(("FENTRY", "FEXIT", "FRET.RA", "FRET.STK"), (8, 0x20)):
        frame = Frame(mnemonic, top=UNMAPPED + above)
        before, after = frame.pointers
        script = Script(sp=before, s0=5, s1=6).with_unmapped_page().returning_to(0x1800)
        ending(script, 16 * (above == 8)).trap(str(frame), PAGE, frame.top - 8, effects=True)
        yield script.want(sp=after, ra=ram(0x1800), s0=5, s1=6).case(
            f"{mnemonic} with {above // 8} slots in the page")


def commit_or_fault(program: Program, block: Block, argument: int | None) -> Program:
    return program.commit(block) if argument is None else program.refuse(block, PAGE, argument, STD)


def strided(operation: str, data_type: str, place: str, last_row: int, fits: bool) -> Case:
    """Three elements in each of two rows. The second row starts at `last_row`."""
    program = Program().with_unmapped_page()
    layout = "CUBE_M16" if place == "CUBE" else "RowMajor"
    tile = replace(sample(data_type, 2, 3), layout=layout)
    size = tile.memory_bits // 8
    program.given({"x2": ram(program.filled(3 * size)), "x3": ram(last_row)}).do("sub x3, x2, ->x3")
    ending(program, min(max(UNMAPPED - last_row, 0), 3 * size))
    block = program.loading_shared(tile, 1) if place == "Shared" else program.loading(tile)
    if operation == "TLOAD" and place != "Shared":
        block = replace(block, bindings=bind([], [(program.hand(), tile.capacity)]))
    elif operation == "TSTORE" and place == "Shared":
        program.commit(block)
        block = Block("TSTORE", data_type, bindings=[Shared(1)])
    elif operation == "TSTORE":
        back = Attributes("M162ND", "DTYPE_NONE") if place == "CUBE" else None
        block = replace(block, operation=operation, bindings=bind([program.load(tile)]),
                        attributes=back)
    commit_or_fault(program, replace(block, registers=["x2", "x3"]),
                    None if fits else max(last_row, UNMAPPED))
    if fits and operation == "TSTORE":
        program.want({name: [COMPUTED] * len(values) for name, values in program.expected.items()
                      if isinstance(values, list)})
    return program.case(f"{operation} of a {place} {data_type} tile, with a row at "
                        f"{last_row - UNMAPPED}")


def transfers() -> Iterator[Case]:
    tiles = [*product(("U8", "U16", "U32", "U64", "U4X2"), ["Local"]), ("FP16", "CUBE"),
             ("U16", "Shared")]
    for operation, (data_type, place) in product(("TLOAD", "TSTORE"), tiles):
        size, row_bytes = max(BITS[data_type] // 8, 1), sample(data_type, 1, 3).row_bytes
        yield strided(operation, data_type, place, UNMAPPED + 0x40, False)
        yield strided(operation, data_type, place, UNMAPPED - row_bytes + size, False)
        if data_type != "U4X2" or operation == "TLOAD":
            yield strided(operation, data_type, place, UNMAPPED - row_bytes, True)


def prefetches() -> Iterator[Case]:
    """Two rows of four, eight elements apart, which end at the last byte of RAM or one element on.
    Unless PE0 faults, the other PEs read from address 0."""
    for data_type, past in product(("U4X2", "U8", "U16", "U32", "U64"), (0, 1)):
        size, span = max(BITS[data_type] // 8, 1), 12 * BITS[data_type] // 8
        program = Program(a0=ram(UNMAPPED - span + past * size), a1=8).with_unmapped_page()
        block = Block("TPREFETCH", data_type, (4, 2, None), registers=["a0", "a1"])
        ending(program, 1).bounded(None if past else ADDRESS_ZERO)
        yield commit_or_fault(program, block, UNMAPPED if past else None).case(
            f"TPREFETCH of {data_type} that ends {('before', 'in')[past]} the page")
    for name, start, count in (("begins in", UNMAPPED + UNMAPPED_BYTES - 4, 4),
                               ("spans", UNMAPPED - 4, 2048)):
        program = Program(a0=ram(start)).with_unmapped_page()
        block = Block("TPREFETCH", "U32", (count, None, None), registers=["a0"])
        ending(program, max(UNMAPPED - start, 0))
        yield commit_or_fault(program, block, max(start, UNMAPPED)).case(
            f"TPREFETCH of a row that {name} the page")


def lanes(operation: str, offsets: Sequence[int], enabled: Sequence[int]) -> Case:
    """Lanes of U32 at offsets from the page. One at most lies in it."""
    program = Program().with_unmapped_page()
    stage, count = Stage(program), len(offsets)
    ending(program, 8 * (min(offsets) < 0))
    indices = Tile("S32", [[offset & 0xFFFFFFFF for offset in offsets]])
    data = sample("U32", 1, count)
    row = TILE[operation]
    sources = [data, indices] if row.scatters else [indices]
    if row.swaps:
        sources += [Tile("U32", [[0x83828180] * count]), data]
    registers = [stage.local(source) for source in sources]
    if row.masked:
        registers.append(stage.local(predicate([enabled])))
    results = [(program.hand(), 128)] * row.gathers
    block = Block(operation, "U32", (count, 1, data.physical_columns), bind(registers, results),
                  [program.register(ram(UNMAPPED))])
    faults = [UNMAPPED + offset for offset, on in zip(offsets, enabled) if on and offset >= 0]
    commit_or_fault(program, block, faults[0] if faults else None)
    if not faults:
        program.want({memory(8, UNMAPPED - 8): [COMPUTED] * 8})
    return program.case(f"{operation} at {list(offsets)}{' but for one' * (0 in enabled)}")


def indexed() -> Iterator[Case]:
    for operation in ("MGATHER", "MSCATTER", "MGATHER_CAS", "MGATHER_MASK", "MSCATTER_MASK"):
        for offsets in ([8], [-8, -4, 0], [4, -8, -4], [-8, -4]):
            yield lanes(operation, offsets, [1] * len(offsets))
        if TILE[operation].masked:
            yield lanes(operation, [-8, 0, -4], [1, 0, 1])


def precision() -> Iterator[Case]:
    """A page fault is found later in a pipeline than any other, when more has gone past it."""
    def abandoned(name: str, prepare: str, text: str, observe: str) -> Case:
        state: State = {**ASTRAY, "x0": ram(UNMAPPED), "memory.limit": ram(UNMAPPED)}
        return repeated(name, f"{STD}; {prepare}; {SYS}; {text}; there: {STD}; {observe}", state, 3,
                        VECTORED)

    accesses = {"a load": "ldi [x0, 0], ->a7", "a store": "sdi s1, [x0, 0]"}
    for (access, text), effect in product(accesses.items(), EFFECTS):
        yield abandoned(f"{effect.name} after {access}", effect.prepare, f"{text}; {effect.text}",
                        effect.observe)
        if effect.name in ("ADD", "DIVU", "LDI", "SDI"):
            yield abandoned(f"{effect.name} in slot 2 after {access}", effect.prepare,
                            f"{text}; {idle(1)}; {effect.text}", effect.observe)
            yield abandoned(f"{effect.name} before {access}", effect.prepare,
                            f"{effect.text}; {text}", effect.observe)
    report = f"{SYS}; {read(TRAPNO, 'a4')}; {read(TRAPARG0, 'a5')}; sdi a5, [s0, 128]"
    for (access, text), (name, younger) in product(accesses.items(), {
            "an illegal word": "0x00007027", "a misaligned load": "ldi [s2, 0], ->a7"}.items()):
        yield abandoned(f"{access} is reported, and not {name} after it",
                        "addi s0, 1, ->s2" * ("load" in name), f"{text}; {younger}", report)
    for name, prepare, text, observe in (
            ("LDI pushes nothing", "addi s1, 0, ->t", "ldi [x0, 0], ->t", "addi t#1, 0, ->a4"),
            ("LR.D keeps an older reservation", "lr.d [s2], ->a7", "lr.d [x0], ->a7",
             "sc.d zero, [s2], ->a4")):
        yield abandoned(name, prepare, text, observe)


def generate() -> Iterator[Vector]:
    for name, summary, mnemonics, cases in (
            ("SCALAR", "A load or store of the unmapped page traps, and changes nothing.",
             ["LDI", "SDI"], loads_and_stores()),
            ("ATOMIC", "An atomic access to the unmapped page traps, and changes nothing.",
             ["LR.D", "LD.ADD"], atomics()),
            ("COPY", "A copy or fill that reaches the unmapped page traps where its contract says.",
             ["DMA", "MCOPY", "MSET"], [*copies(), *resumed_copies()]),
            ("FRAME", "A frame command whose first slot is unmapped moves only the stack pointer.",
             ["FENTRY", "FEXIT", "FRET.RA", "FRET.STK"], frames()),
            ("TRANSFER", "A tile with one element in the unmapped page is not moved at all.",
             ["TLOAD", "TSTORE"], transfers()),
            ("PREFETCH", "TPREFETCH faults if any of its elements is unmapped.", ["TPREFETCH"],
             prefetches()),
            ("INDEXED", "One enabled lane in the unmapped page stops every lane.",
             ["MGATHER", "MSCATTER", "MGATHER_CAS", "MGATHER_MASK", "MSCATTER_MASK"], indexed()),
            ("PRECISE", "All that is older than a page fault has happened, and nothing younger.",
             ["LDI", "SDI"], precision())):
        yield Vector(f"KIT-ARCH-UNMAPPED-{name}", summary, "arch", mnemonics, "fault", list(cases),
                     folder="UNMAPPED")
