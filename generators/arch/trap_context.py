"""What a handler finds in the trap-context registers, and what ACRE makes of them."""

from collections.abc import Iterator
from dataclasses import replace

from generators.block.script import Script
from generators.block.starts import EVERY_START
from generators.cases.reasons import CONTEXT_LAYOUT, CONTROL, MISALIGNED
from generators.cases.script import CODE, COMPUTED, HANDLER, NOTHING, STD, STOP, SYS, listed, read
from generators.common import Case, Step, Value, Vector, execute, ram
from generators.isa.system_registers import EBARG0, EBARG_T
from generators.machine.state import KINDS
from generators.machine.tile.block import Block, Local
from generators.machine.traps import ACTIVE, ECSTATE_IN_BODY, IN_BODY, KIND, TRANSFER, VALID
from generators.program.loop import program
from generators.program.traps import VECTORED, suspending
from generators.tile.values import sample

# Traps in a body, and starts the handler at X0. A second trap would go to X3.
IN_HANDLER: list[str | Step] = [SYS, "ssrset x0, 0xf01", execute("assert zero", "assert"), SYS,
                                "ssrset x3, 0xf01"]
RETURN_TO_X2 = "ssrset x2, 0xf43"
HANDLERS: dict[str, Value] = {"x0": ram(HANDLER), "x3": ram(HANDLER + 0x100)}
RESUMING: dict[str, Value] = {**HANDLERS, "x2": ram(CODE + 12)}  # the word after the trap


def _saved_contexts() -> Iterator[Case]:
    saved = ACTIVE | IN_BODY | KINDS["SYS"] * KIND
    yield listed("a trap in a body", RESUMING,
                 [*IN_HANDLER, RETURN_TO_X2, "ssrget 0xf00, ->a0", "ssrget 0xf40, ->a1"],
                 {"a0": ECSTATE_IN_BODY, "a1": saved | VALID})
    yield listed("a trap outside a body clears that bit of ECSTATE",
                 {**HANDLERS, "x1": ECSTATE_IN_BODY},
                 [SYS, "ssrset x0, 0xf01", "ssrset x1, 0x20", "BSTOP",
                  execute("BSTOP", "bundle-control"), SYS, "ssrget 0xf00, ->a0"], {"a0": 0})
    yield listed("ACRE clears the valid bit, and no other", RESUMING,
                 [*IN_HANDLER, RETURN_TO_X2, "acre 0", "ssrget 0xf40, ->a0"], {"a0": saved})
    yield listed("a valid bit does not make a context", {**HANDLERS, "x1": VALID},
                 [SYS, "ssrset x0, 0xf01", "ssrset x1, 0xf40",
                  execute("acre 0", "execution-state")], {"tpc": ram(HANDLER)})
    yield listed("a context serves once", {**RESUMING, "x1": saved | VALID},
                 [*IN_HANDLER, RETURN_TO_X2, "acre 0", "ssrset x1, 0xf40",
                  execute("acre 0", "execution-state")], {"tpc": ram(HANDLER + 0x100)})


def _each_start() -> Iterator[Case]:
    """Unless the trap suspends a block that branches, the handler's own start commits it."""
    starts = {(start.kind, start.transfer): start for start in EVERY_START}
    for start in starts.values():
        script = start.prepared(Script().handled())
        script.do(str(start), NOTHING).trap("B.CATR {aq}", CONTROL).do(SYS)
        script.expected.clear()
        # Fetched in halves, a call is a DIRECT block (erratum 12).
        for place, register in enumerate(range(EBARG0 + (start.transfer == "CALL"), EBARG_T)):
            script.do(read(register, f"s{place}")).want({f"s{place}": COMPUTED})
        yield replace(script.case(f"a trap in {start.assembly}"), needs=("trap-suspends-block",))


def _refused_return() -> Case:
    """The trap of the refused ACRE overwrites the registers, which the second handler puts back."""
    control = VALID | ACTIVE | IN_BODY | KINDS["SYS"] * KIND
    return listed("a refused ACRE keeps the queue entries of its context",
                  {**RESUMING, "x1": control, "x2": ram(CODE + 16)},
                  ["addi zero, 5, ->t", *IN_HANDLER, "addi zero, 6, ->t", "ssrset zero, 0xf40",
                   execute("acre 0", "execution-state"), SYS, "ssrset x1, 0xf40", RETURN_TO_X2,
                   "acre 0", execute("addi t#2, 0, ->a0", "illegal-instruction")],
                  {"trap.argument": ram(CODE + 16)})


def _edited_contexts() -> Iterator[Case]:
    """A handler rewrites EBARG0 or the saved BPC, and sends ACRE to the word after the trap."""
    block = VALID | ACTIVE
    edits: list[tuple[str, int, Value, bool]] = [
        ("not valid", 0xf40, ACTIVE, False), ("bit 15", 0xf40, block | 1 << 15, False),
        ("another ring than ECSTATE", 0xf40, block | 1, False),
        ("a body with no block", 0xf40, VALID | IN_BODY, False),
        ("no block", 0xf40, VALID, True), ("an odd BPC", 0xf41, ram(CODE + 1), False)]
    edits += [(f"kind {kind}", 0xf40, block | kind * KIND, kind <= 2 or 5 <= kind <= 8)
              for kind in range(16)]
    edits += [(f"transfer {code}", 0xf40, block | code * TRANSFER, code <= 6) for code in (6, 7)]
    for name, address, value, resumes in edits:
        yield listed(name, {"x0": ram(HANDLER), "x1": value, "x2": ram(CODE + 12),
                            "x3": ram(HANDLER + 0x100)},
                     [*IN_HANDLER, f"ssrset x1, {address:#x}", RETURN_TO_X2,
                      execute("acre 0", None if resumes else "execution-state")],
                     {"tpc": ram(CODE + 12 if resumes else HANDLER + 0x100)})


def _misplaced_twice(*before: str) -> Script:
    """The handler moves EVBASE and returns to the command, so TPC tells the second trap."""
    command, second_handler = "B.CATR {aq}", HANDLER + 0x100
    script = Script(x1=ram(second_handler)).handled().do(*before)
    address = script.tpc
    script.trap(command, CONTROL).do(SYS, "ssrset x1, 0xf01")
    script.handler = second_handler
    return script.jump("acre 0", address).trap(command, CONTROL)


def _retried_store() -> Script:
    """The handler's BSTART may commit the store too (erratum 11), so that goes to a spare base."""
    script, tile = Script().handled(), sample("U16")
    source = script.load(tile)
    (base,) = script.output(tile)
    misaligned = script.reserve(64) + 1
    script.given({"x2": ram(misaligned)})
    script.do(*Block("TSTORE", tile.type, bindings=[Local([source])], registers=["x2"]).header())
    address = script.tpc
    script.trap(STOP, MISALIGNED, misaligned).do("subi x2, 1, ->x2", SYS, f"addi {base}, 0, ->x2")
    return script.jump("acre 0", address).do(STOP)


def _handler_without_block() -> Case:
    """The handler's BSTOP has no block to commit, so it is entered again and then leaves."""
    return suspending(program("a handler starts with no block open", f"""{VECTORED}; ebreak 3
        there: addi a4, 1, ->a4; addi a0, 0, ->a2; addi a1, 0, ->a0; jr a2, 0
        first: {STOP}; addi zero, 9, ->a4; second: {STD}""",
                              {"x2": "<there>", "a0": "<first>", "a1": "<second>"}, {"a4": 2}))


def _places() -> Iterator[Case]:
    """These are mandatory: they return to the word that trapped, and edit no saved context."""
    yield _misplaced_twice(STD, NOTHING).case("a header command traps again in a body")
    yield _misplaced_twice().case("a header command traps again with no block")
    yield _retried_store().case("a BSTOP that trapped commits its block")
    yield _handler_without_block()


def generate() -> Iterator[Vector]:
    yield Vector("KIT-SCALAR-ACRE-PLACE", "ACRE brings back whether the trap was in a header, in a "
                 "body or in no block.", "scalar", "ACRE", "state-transition", list(_places()))
    yield Vector("KIT-SCALAR-ACRE-CONTEXT", "A trap saves a context, and one ACRE uses it up.",
                 "scalar", "ACRE", "state-transition",
                 [*_saved_contexts(), *_each_start(), _refused_return()], bound=CONTEXT_LAYOUT)
    yield Vector("KIT-SCALAR-ACRE-EDITED", "ACRE refuses each malformed context that a handler can "
                 "write.", "scalar", "ACRE", "fault", list(_edited_contexts()),
                 bound=CONTEXT_LAYOUT)
