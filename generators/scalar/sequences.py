"""Scalar forms and commands, in sequences that the vectors of one form do not hold."""

import operator
from collections.abc import Iterator

from generators.cases.script import CODE, HANDLER, NEW, OLD, listed
from generators.common import Case, Step, Vector, execute, ram
from generators.isa.system_registers import REGISTERS

# Four instructions, and then the first of the handler at X1.
POST_COMMIT_TRAP: list[str | Step] = ["BSTART.SYS FALL", "B.CATR {trap}", "ssrset x1, 0xf01",
                                      execute("BSTOP", "bundle-post-commit"), "BSTART.SYS FALL"]
WITH_IMMEDIATE = {prefix + name: operation for prefix in ("", "HL.") for name, operation in (
    ("ADDI", operator.add), ("SUBI", operator.sub), ("ANDI", operator.and_), ("ORI", operator.or_),
    ("XORI", operator.xor))}


def _top_bits_differ() -> Iterator[Case]:
    for value in (0x4000000000000100, 0x8000000000000100):
        for name, operation in WITH_IMMEDIATE.items():
            immediate = -6 if operation is operator.and_ else 6
            yield listed(f"{name} of {value:#x}", {"a0": value},
                         [f"{name.lower()} a0, {immediate}, ->a1"],
                         {"a1": operation(value, immediate)})
        yield listed(f"C.ADDI of {value:#x}", {"a0": value},
                     ["c.addi a0, 6, ->t", "addi t#1, 0, ->a1"], {"a1": value + 6})


def _or_of_equals() -> Iterator[Case]:
    for text in ("setc.or a0, a0", "setc.ori a0, 5", "hl.setc.ori a0, 5"):
        yield listed(text, {"a0": 5}, ["BSTART.STD COND, 0x100", text, "BSTOP"],
                     {"tpc": ram(CODE + 0x100)})
    for text in ("cmp.or a0, a0", "cmp.ori a0, 5", "hl.cmp.ori a0, 5"):
        yield listed(text, {"a0": 5}, [f"{text}, ->a1"], {"a1": 1})


def _beside_registers() -> Iterator[Case]:
    """Bits 15:12 name a ring only for the registers that a ring has."""
    lowest = [address for address in REGISTERS if address < 0x2000]
    near = {address + step for address in lowest for step in (-0x1000, -1, 1, 0x1000)}
    for address in sorted(near - set(REGISTERS) - set(range(-0x1000, 0))):
        yield listed(f"{address:#x}", {}, [
            "BSTART.SYS FALL", execute(f"hl.ssrget {address:#x}, ->a0", "illegal-instruction")],
            {"trap.argument": ram(CODE + 4)})


def _after_a_request() -> Iterator[Case]:
    """These commands are legal in any other block."""
    for text in ("MSET [a0, a1, a2]", "MCOPY [a0, a1, a2]", "HL.QMT a0, ->a3"):
        yield listed(text.split()[0], {"a0": ram(0x100), "a1": ram(0x200), "a2": 8, "x0": 2,
                                       "x1": ram(HANDLER), f"mem64@{ram(0x100)}": OLD},
                     ["BSTART.SYS FALL", "ssrset x1, 0xf01", "hl.ssrset x1, 0x1f01",
                      "ssrset x0, 32", execute("acrc 0", "service-request"), "BSTART.SYS FALL",
                      "acre 0", execute(text, "bundle-control")], {"trap.argument": ram(CODE + 22)})


def _resumed_between_blocks() -> Case:
    return listed("BSTOP finds no block", {"x1": ram(HANDLER), "x2": ram(HANDLER + 0x100)},
                  [*POST_COMMIT_TRAP, "ssrset x2, 0xf01", "acre 0",
                   execute("BSTOP", "bundle-control")], {"trap.argument": ram(CODE + 16)})


def _return_after_a_trap() -> Case:
    """The handler leaves ra alone, so RET has one target whichever copy of it is used."""
    return listed("RET goes where SETRET said", {"x1": ram(HANDLER)},
                  ["setret 0x200, ->ra", *POST_COMMIT_TRAP, "acre 0", "BSTART.STD RET", "BSTOP"],
                  {"ra": ram(CODE + 0x200), "tpc": ram(CODE + 0x200)})


def _tile_control_words() -> Iterator[Case]:
    for start, kind in (("BSTART.VEC TADD, U32", 5), ("BSTART.TLOAD U32", 6),
                        ("BSTART.TMATMUL S8", 7)):
        yield listed(start, {}, [start, "lsrget 2, ->a0"], {"a0": kind})


def _copies_near_a_reservation() -> Iterator[Case]:
    """The reserved line is 0x140 to 0x17f."""
    for start, overlaps in ((0x138, 0), (0x139, 1), (0x13c, 1), (0x17c, 1), (0x17f, 1), (0x180, 0)):
        yield listed(f"8 bytes to {start:#x}",
                     {"a0": ram(start), "a1": ram(0x200), "a2": 8, "a3": ram(0x160), "a4": NEW,
                      "a6": 7, f"mem64@{ram(0x160)}": OLD},
                     ["lr.d [a3], ->a5", "MCOPY [a0, a1, a2]", "sc.d a4, [a3], ->a6"],
                     {"a6": overlaps, f"mem64@{ram(0x160)}": OLD if overlaps else NEW})


def _two_copies() -> Case:
    return listed("the second has its own operands",
                  {"a0": ram(0x100), "a1": ram(0x200), "a2": 8, "a3": ram(0x108), "a4": ram(0x208),
                   f"mem64@{ram(0x200)}": [OLD, NEW]}, ["MCOPY [a0, a1, a2]", "MCOPY [a3, a4, a2]"],
                  {f"mem64@{ram(0x100)}": [OLD, NEW, 0]})


def _copies_across(boundary: int) -> Iterator[Case]:
    start, other = ram(boundary - 4), ram(0x100)
    halves = {f"mem32@{start}": [0x44332211, 0x88776655]}
    whole = {f"mem64@{other}": 0x8877665544332211}
    yield listed(f"from {boundary:#x}", {"a0": other, "a1": start, "a2": 8, **halves},
                 ["MCOPY [a0, a1, a2]"], whole)
    yield listed(f"to {boundary:#x}", {"a0": start, "a1": other, "a2": 8, **whole},
                 ["MCOPY [a0, a1, a2]"], halves)


def _wrapping_frame() -> Case:
    return listed("R23, R2 and R3", {"r1": ram(0x200), "r2": 2, "r23": OLD, "r3": NEW},
                  ["FENTRY [r23 ~ r3], sp!, 24"],
                  {f"mem64@{ram(0x1e0)}": [0, NEW, 2, OLD]})


def vectors() -> Iterator[Vector]:
    yield Vector("KIT-SCALAR-IMMEDIATE-TOP-BITS", "An operation with an immediate keeps bit 63 "
                 "apart from bit 62.", "scalar", [*WITH_IMMEDIATE, "C.ADDI"], "boundary",
                 list(_top_bits_differ()), folder="ALU")
    yield Vector("KIT-SCALAR-OR-OF-EQUALS", "The OR of a value with itself is true.", "scalar",
                 ["SETC.OR", "SETC.ORI", "HL.SETC.ORI", "CMP.OR", "CMP.ORI", "HL.CMP.ORI"],
                 "boundary", list(_or_of_equals()))
    yield Vector("KIT-SCALAR-HL-SSRGET-NEIGHBOURS", "No register answers at an address beside its "
                 "own, or at its address in a ring that lacks it.", "scalar", "HL.SSRGET", "fault",
                 list(_beside_registers()))
    yield Vector("KIT-SCALAR-ACRC-COMMANDS", "After ACRC, a block takes no command but its end.",
                 "scalar", "ACRC", "fault", list(_after_a_request()))
    yield Vector("KIT-SCALAR-ACRE-NO-BLOCK", "ACRE opens no block where the trap found none.",
                 "scalar", "ACRE", "state-transition", [_resumed_between_blocks()])
    yield Vector("KIT-SCALAR-ACRE-RETURN-ADDRESS", "A trap and ACRE keep the return address.",
                 "scalar", "ACRE", "state-transition", [_return_after_a_trap()])
    yield Vector("KIT-SCALAR-LSRGET-TILE", "A tile block's control word has its kind, and no "
                 "branch fields.", "scalar", "LSRGET", "execution", list(_tile_control_words()))
    yield Vector("KIT-BLOCK-MCOPY-RESERVATION", "MCOPY ends a reservation if any byte of it is in "
                 "the line.", "block", "MCOPY", "atomicity", list(_copies_near_a_reservation()))
    yield Vector("KIT-BLOCK-MCOPY-TWICE", "A finished MCOPY leaves nothing to resume.", "block",
                 "MCOPY", "state-transition", [_two_copies()])
    yield Vector("KIT-BLOCK-MCOPY-STRADDLE", "Eight bytes move whole across a line, or 1 or 2 KiB.",
                 "block", "MCOPY", "boundary",
                 [made for line in (0x240, 0x400, 0x800) for made in _copies_across(line)])
    yield Vector("KIT-BLOCK-FENTRY-WRAP", "A range of registers goes on from R23 to R2.", "block",
                 "FENTRY", "boundary", [_wrapping_frame()])
