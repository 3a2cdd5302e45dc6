#!/usr/bin/python3
"""libpto as it is installed: its names, its header, and the example built against it."""

import os
import shlex
import struct
import subprocess
from pathlib import Path

from harness import BUILD, ROOT, avs, contains, equal, main

EXAMPLE = ROOT / "examples/library/print_records.c"
SANITIZED = "sanitize" in BUILD.name
CC = ["clang", "-fsanitize=address,undefined"] if SANITIZED else ["cc"]
PROGRAM = ["C.BSTART DIRECT, 6", "c.movi 7, ->a0", "C.BSTART.STD FALL", "lui 0x10009, ->a1",
           "hl.liu 0x5555, ->t", "swi t#1, [a1, 0]"]


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def install():
    prefix = Path("my prefix").resolve()
    subprocess.run(["packaging/install", BUILD], cwd=ROOT, check=True,
                   env={**os.environ, "PREFIX": str(prefix)})
    os.environ["PKG_CONFIG_PATH"] = str(prefix / "lib/pkgconfig")
    return prefix / "lib"


def flags(*options):
    return shlex.split(output("pkg-config", *options, "libpto"))


def write_elf(path):
    lines = avs("asm", *PROGRAM).stdout.splitlines()
    words = [line.split()[0].removeprefix("0x") for line in lines]
    code = b"".join(bytes.fromhex(word)[::-1] for word in words)
    header = struct.pack("<16sHHIQQQIHHHHHH", b"\x7fELF\2\1\1", 2, 0xe9, 1, 0x1000, 64, 0, 0, 64,
                         56, 1, 0, 0, 0)
    segment = struct.pack("<IIQQQQQQ", 1, 5, 120, 0x1000, 0x1000, len(code), len(code), 1)
    Path(path).write_bytes(header + segment + code)


def check_example(program):
    write_elf("a.elf")
    lines = output(program, "a.elf").splitlines()
    equal([line.split(":")[0] for line in lines], ["1000", "1002", "1004", "1006", "100a", "1010"])
    equal([line.partition("; ")[2] for line in lines],
          ["", "r2 = 0x7", "branched to 0x1006", "r3 = 0x10009000", "r31 = 0x5555",
           "stored 0x5555 at 0x10009000"])
    done = subprocess.run([program, EXAMPLE], capture_output=True, text=True)
    equal(done.returncode, 1)
    contains(done.stderr, "not an ELF file")


def test_the_example_runs_on_either_library_and_the_header_is_also_cpp():
    lib = install()
    output(*CC, "-std=c99", "-pedantic", "-Wall", "-Werror", EXAMPLE, *flags("--cflags", "--libs"),
           f"-Wl,-rpath,{lib}", "-o", "shared")
    contains(output("readelf", "-d", "shared"), "[libpto.so.0]")
    check_example("./shared")
    output("c++", "-std=c++11", "-pedantic", "-Wall", "-Werror", "-c", "-x", "c++", EXAMPLE,
           "-include", "pto_adapter.h", *flags("--cflags"), "-o", "example.o")
    for library in lib.glob("libpto.so*"):
        library.unlink()
    output(*CC, "example.o", *flags("--static", "--libs"), "-o", "static")
    check_example("./static")


def test_only_pto_names_are_exported():
    for options, name in (["-g"], "libpto.a"), (["-D"], "libpto.so"):
        names = output("nm", "-j", "--defined-only", *options, BUILD / name).split()
        assert "pto_step" in names
        equal([name for name in names if not name.startswith(("pto_", "libpto.o"))], [])


def test_it_has_no_variables_and_no_way_to_end_the_process():
    called = set(output("nm", "-j", "--undefined-only", BUILD / "libpto.a").split())
    assert "calloc" in called
    equal(called & {"exit", "_exit", "_Exit", "abort", "__assert_fail", "raise"}, set())
    if BUILD.name == "build":  # the other builds are instrumented
        sections = [line.split() for line in output("size", "-A", BUILD / "libpto.o").splitlines()]
        equal([row for row in sections if row and row[0].startswith((".data", ".bss", ".tbss"))
               and not row[0].startswith(".data.rel.ro") and row[1] != "0"], [])


main(globals())
