"""Small programs, each with the trace that a correct core would write. No model computes these."""

import json
import struct
from pathlib import Path

from harness import avs

BASE, DATA, FINISHER = 0x1000, 0x2000, 0x10009000
T, U, RA = 31, 30, 10
A0, A1, A2, A3 = 2, 3, 4, 5
ALL_ONES = 2**64 - 1
QUIET = dict.fromkeys(["wb_valid", "wb_rd", "wb_data", "mem_valid", "mem_is_store", "mem_addr",
                       "mem_wdata", "mem_rdata", "mem_size", "trap_valid", "trap_cause",
                       "traparg0"], 0)


def writes(register, value):
    return {"wb_valid": 1, "wb_rd": register, "wb_data": value}


def loads(address, size, data):
    return {"mem_valid": 1, "mem_addr": address, "mem_size": size, "mem_rdata": data}


def stores(address, size, data):
    return {"mem_valid": 1, "mem_is_store": 1, "mem_addr": address, "mem_size": size,
            "mem_wdata": data}


def traps(number, argument):
    return {"trap_valid": 1, "trap_cause": number, "traparg0": argument}


NEVER_RUN = None
FINISH = [("lui 0x10009, ->x0", writes(20, FINISHER)),
          ("lui 5, ->x1", writes(21, 0x5000)),
          ("addi x1, 0x555, ->x1", writes(21, 0x5555)),
          ("swi x1, [x0, 0]", stores(FINISHER, 4, 0x5555))]


def symbol_sections(symbols, offset):
    """The bytes of a symbol table and its names, and the headers of the sections."""
    table, names = bytes(24), b"\0"
    for name, address in symbols.items():
        table += struct.pack("<IBBHQQ", len(names), 0x10, 0, 0xfff1, address, 0)
        names += name.encode() + b"\0"
    headers = bytes(64) + struct.pack("<II4QII2Q", 0, 2, 0, 0, offset, len(table), 2, 1, 1, 24)
    return table + names, headers + struct.pack("<II4QII2Q", 0, 3, 0, 0, offset + len(table),
                                                len(names), 0, 0, 1, 0)


def write_elf(code, symbols=None):
    body, sections = code, b""
    if symbols:
        body += bytes(-len(body) % 8)
        tables, sections = symbol_sections(symbols, 120 + len(body))
        body += tables + bytes(-len(tables) % 8)
    header = struct.pack("<4s4B8xHHIQQQI6H", b"\x7fELF", 2, 1, 1, 0, 2, 0xe9, 1, BASE, 64,
                         120 + len(body) if symbols else 0, 0, 64, 56, 1, 64,
                         len(sections) // 64, 0)
    segment = struct.pack("<II6Q", 1, 7, 120, BASE, BASE, len(code), len(code), 1)
    Path("program.elf").write_bytes(header + segment + body + sections)


def build(*lines, after=()):
    """Write program.elf from (assembly, effects) pairs and FINISH, and return its records."""
    lines = [*lines, *FINISH, *after]
    words = avs("asm", *(text for text, _ in lines)).stdout.split()
    code, records = b"", []
    for word, (_, effects) in zip(words, lines, strict=True):
        length = len(word) // 2 - 1
        if effects is not NEVER_RUN:
            records.append({"pc": BASE + len(code), "insn": int(word, 16), "len": length,
                            **QUIET, **effects})
        code += int(word, 16).to_bytes(length, "little")
    for record, following in zip(records, [*records[1:], {"pc": BASE + len(code)}]):
        record["next_pc"] = following["pc"]
    write_elf(code)
    return records


def sample():
    """Every length but 8, a value past 2^63, a push, a store, a load, a branch and a trap."""
    return build(("addi zero, 5, ->a0", writes(A0, 5)),
                 ("c.movi 7, ->a1", writes(A1, 7)),
                 ("add a0, a1, ->a2", writes(A2, 12)),
                 ("hl.lui 0x80000001, ->a3", writes(A3, 0x8000000100000000)),
                 ("lui 2, ->t", writes(T, DATA)),
                 ("sdi a3, [t#1, 8]", stores(DATA + 8, 8, 0x8000000100000000)),
                 ("lwi [t#1, 12], ->a0",
                  loads(DATA + 12, 4, 0x80000001) | writes(A0, 0xffffffff80000001)),
                 ("C.BSTART DIRECT, 8", {}),
                 ("C.BSTOP", {}),
                 ("addi zero, 1, ->a0", NEVER_RUN),
                 ("lui 1, ->a1", writes(A1, BASE)),
                 ("addi a1, 0x3c, ->a1", writes(A1, BASE + 0x3c)),
                 ("C.BSTART.SYS FALL", {}),
                 ("ssrset a1, 0xf01", {}),
                 ("C.BSTOP", {}),
                 ("ldi.u [t#1, 1], ->a0", traps(34, DATA + 1)),
                 ("addi zero, 1, ->a0", NEVER_RUN))


def as_text(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def check(trace, *flags, status=0):
    """What `pto-avs trace` prints for program.elf and these records, or this text."""
    Path("trace.jsonl").write_text(trace if isinstance(trace, str) else as_text(trace), "utf-8",
                                   newline="")
    done = avs("trace", *flags, "program.elf", "trace.jsonl", status=status)
    assert ("pass" in done.stdout) == (status == 0), done.stdout
    return done.stdout + done.stderr


def changed(records, index, **fields):
    return [record | fields if at == index else record for at, record in enumerate(records)]


def without(records, *fields):
    return [{key: value for key, value in record.items() if key not in fields}
            for record in records]
