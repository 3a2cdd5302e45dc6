"""Checks the pipelined core in lock-step from cocotb. docs/lockstep.md says how to run it."""

import sys
from pathlib import Path
from typing import Any

import cocotb  # type: ignore[import]
from cocotb.clock import Clock  # type: ignore[import]
from cocotb.triggers import FallingEdge  # type: ignore[import]
from cocotb_tools.check_results import get_results  # type: ignore[import]
from cocotb_tools.runner import get_runner  # type: ignore[import]
from pto_avs import Lockstep

FIELDS = ("pc insn len next_pc wb_valid wb_rd wb_data mem_valid mem_is_store mem_addr mem_size "
          "mem_wdata mem_rdata trap_valid trap_cause traparg0").split()
MOST_CYCLES = 1_000_000


@cocotb.test()  # type: ignore[misc]
async def the_core_agrees_with_the_model(dut: Any) -> None:
    check = Lockstep(cocotb.plusargs["elf"])
    Clock(dut.clock, 2, "step").start()
    for cycle in range(MOST_CYCLES):
        await FallingEdge(dut.clock)
        if dut.tracer.valid.value:
            check.retire(cycle, **{name: getattr(dut.tracer, name).value for name in FIELDS})
        if check.ended:
            break
    cocotb.log.info(check.finish().report)


def main(folder: str, library: str, package: str, *plusargs: str) -> int:
    """The example's own testbench loads the program, for which it is linked with libpto."""
    here = Path(__file__).resolve().parent
    runner = get_runner("verilator")
    runner.build(sources=[package, here / "bugs.sv", here / "types.sv", here / "testbench.sv"],
                 hdl_toplevel="testbench", build_dir=folder,
                 build_args=["-y", str(here), "-Wno-fatal", "-LDFLAGS", f"{library} -lelf"])
    results = runner.test(Path(__file__).stem, "testbench", plusargs=plusargs, build_dir=folder)
    tests, failures = get_results(results)
    return int(not tests or failures > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
