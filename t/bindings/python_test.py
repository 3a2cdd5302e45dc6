#!/usr/bin/python3
"""The Python module, as pip installs it."""

import ctypes
import importlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "trace"))
from harness import BUILD, ROOT, contains, equal, main  # noqa: E402
from programs import BASE, DATA, build, changed, sample, writes  # noqa: E402

# Python cannot load a library that was built with a sanitizer.
if BUILD.name != "build":
    print("1..0 # SKIP it needs the plain build")
    sys.exit(0)

SITE = tempfile.TemporaryDirectory()
subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--no-index",
                "--no-build-isolation", "--root-user-action=ignore", "--target", SITE.name,
                ROOT / "bindings/python"], check=True, stdout=sys.stderr,
               env=os.environ | {"PTO_LIBRARY": str(BUILD / "libpto.so")})
sys.path.insert(0, SITE.name)
pto = importlib.import_module("pto_avs")


def raised(kind, call, *arguments, **options):
    try:
        call(*arguments, **options)
    except kind as error:
        return str(error)
    raise AssertionError(f"no {kind.__name__}")


def follow(records, check=None, **options):
    check = check or pto.Lockstep("program.elf", **options)
    for cycle, record in enumerate(records, 100):
        check.retire(cycle, **record)
    return check


def test_the_structures_are_those_of_the_header():
    lines = ['#include "model/pto.h"']
    for name, kind in vars(pto.library).items():
        if name.startswith("pto_"):
            lines.append(f'_Static_assert(sizeof(struct {name}) == {ctypes.sizeof(kind)}, "");')
            lines += [f"_Static_assert(offsetof(struct {name}, {member}) == "
                      f'{getattr(kind, member).offset}, "{member}");'
                      for member, _ in kind._fields_]
    assert len(lines) > 70
    subprocess.run(["cc", "-fsyntax-only", f"-I{ROOT}", "-xc", "-"], input="\n".join(lines),
                   text=True, check=True)
    assert Path(SITE.name, "pto_avs/py.typed").exists()


def test_a_machine_steps_copies_and_is_restored():
    records = sample()
    program = pto.read_elf("program.elf")
    equal((program.entry, program.segments),
          (BASE, [(BASE, Path("program.elf").read_bytes()[120:])]))
    machine = pto.Machine("program.elf")
    steps = [machine.step() for _ in range(6)]
    equal([(s.pc, s.insn, s.length) for s in steps],
          [(r["pc"], r["insn"], r["len"]) for r in records[:6]])
    equal((steps[2].writes, steps[5].accesses),
          ([(4, 12)], [pto.Access(DATA + 8, 8, 0x8000000100000000, True)]))
    contains(machine.disassemble(steps[2].insn, 4), "add")
    twin = machine.copy()
    machine.save("saved")
    equal((machine.run(), machine.last_step.finish, machine.steps),
          (pto.Ending.FINISHED, 0x5555, 19))
    twin.write_memory(DATA + 12, b"\7\0\0\0")
    equal(twin.step().writes, [(2, 7)])
    machine.restore("saved")
    equal((machine.steps, machine.read_memory(DATA + 12, 4)), (6, b"\1\0\0\x80"))
    machine.set("gpr", 5, -1)
    equal(machine.get("gpr", 5), 2**64 - 1)
    equal(machine.interrupt(3).trap, pto.Trap(44, 3))


def test_bad_arguments():
    sample()
    machine = pto.Machine()
    contains(raised(pto.Error, pto.Machine, "absent.elf"), "absent.elf: ")
    contains(raised(pto.Error, pto.Machine, readings=["none-such"]), "reading")
    contains(raised(pto.Error, machine.get, "gp"), "gp: ")
    contains(raised(pto.Error, machine.restore, "program.elf"), "not a checkpoint")
    raised(ValueError, machine.set, "gpr", 1, 2**64)
    contains(raised(ValueError, pto.Lockstep, "program.elf", ignore="wb_dat"), "wb_data")
    raised(TypeError, pto.Lockstep("program.elf").retire, wb_dat=1)
    raised(ValueError, pto.Lockstep("program.elf").retire, pc=10**20)
    contains(raised(pto.BadInput, pto.Lockstep("program.elf").interrupt, 0, BASE, 64), "0 to 63")


def test_lockstep_passes_fails_and_withholds_its_verdict():
    records = sample()
    check = follow(records)
    assert check.ended
    equal(check.finish().agreed, 19)
    check = follow(records[:2], context=1)
    assert not check.ended
    report = raised(pto.Mismatch, check.retire, 7, **records[2] | {"wb_data": 13})
    contains(report, "wb_data: the model has 0xc, the core has 0xd\n")
    assert report.endswith("fail: cycle 7 differs, after 2 instructions that agree")
    equal(raised(pto.Mismatch, check.finish), report)
    contains(raised(pto.NoVerdict, follow(records[:5]).finish), "the program goes on")
    follow(changed(records, 14, traparg0=0), ignore=["traparg0"]).finish()


class Vector(str):
    """As a simulator's: it prints as its bits, and has no int if one is unknown."""

    def __int__(self):
        return int(str(self), 2)


def test_unknown_bits_fail_only_where_they_count():
    records = sample()
    follow(changed(records, 2, mem_addr=Vector("X" * 64), wb_data=Vector("1100"))).finish()
    contains(raised(pto.Mismatch, follow, changed(records, 2, wb_data=Vector("11z0"))),
             "with bits 0x2 unknown")


def test_the_dpi_call_for_four_state_simulators():
    """Verilator has no x, so this packs the package's structure as such a simulator would."""
    package = (ROOT / "bindings/systemverilog/pto_lockstep_pkg.sv").read_text()
    layout = re.findall(r"(?m)^    logic +(?:\[(\d+):0\])? *(\w+);", package)

    def verdict(check, record, unknown):
        value = mask = 0
        for top, name in layout:
            value = value << int(top or 0) + 1 | record[name] | unknown.get(name, 0)
            mask = mask << int(top or 0) + 1 | unknown.get(name, 0)
        words = (ctypes.c_uint32 * 34)(*(part >> 32 * n & 0xffffffff for n in range(17)
                                         for part in (value, mask)))
        return pto.library.lib.pto_dpi_retire_unknown(check, *[ctypes.c_uint64(-1)] * 2, words)

    records = sample()
    check = pto.Lockstep("program.elf")
    equal([verdict(check, record, {"mem_wdata" if record["wb_valid"] else "wb_data": 0xf0})
           for record in records], [4] * 18 + [5])
    for name in ("pc", "wb_rd", "mem_valid"):
        check = pto.Lockstep("program.elf")
        equal(verdict(check, records[0], {name: 1}), 1)
        contains(check.outcome.report, f"{name}: the model has")


def test_what_the_testbench_knows_and_a_checkpoint():
    records = build(("C.BSTART.SYS FALL", {}), ("ssrget 0x10, ->a1", writes(3, 500)),
                    ("lwi [a0, 0], ->a1", writes(3, 9) | {"mem_valid": None}))
    machine = pto.Machine("program.elf")
    machine.set("gpr", 2, DATA)
    check = follow(records[:1], pto.Lockstep(machine))
    check.clocks(500, 900)
    check.save("saved")
    shutil.move("program.elf", "gone.elf")
    for time, data, passes in ((500, 9, True), (501, 9, False), (500, 8, False)):
        check = pto.Lockstep(checkpoint="saved")
        check.device_value(DATA, 4, data)
        rest = changed(changed(records, 1, wb_data=time), 2, mem_valid=1, mem_addr=DATA,
                       mem_size=4, mem_rdata=9)[1:]
        if passes:
            follow(rest, check).finish()
            equal(check.model().get("gpr", 3), 9)
        else:
            raised(pto.Mismatch, follow, rest, check)


def test_memory_does_not_grow_with_the_run():
    def resident():
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    build(("j 0", {}))
    check, record = pto.Lockstep("program.elf"), pto.library.pto_retired(has=1)
    record.value[0] = BASE
    sizes = []
    for _ in range(2):
        for cycle in range(100_000):
            pto.library.lib.pto_lockstep_clocks(check, cycle, cycle)
            pto.library.lib.pto_lockstep_retire(check, ctypes.byref(record))
        sizes.append(resident())
    equal(check.outcome.agreed, 200_000)
    assert sizes[1] - sizes[0] < 100_000, sizes


main(globals())
