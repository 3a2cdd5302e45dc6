// Checks a core against the PTO reference model, an instruction at a time. Link with libpto.
// docs/lockstep.md describes it.
package pto_lockstep_pkg;
  /* verilator lint_off UNUSEDPARAM */
  localparam string Release = "0.58.3";
  localparam longint unsigned None = '1;
  /* verilator lint_on UNUSEDPARAM */

  // The first four are final, and are the exit statuses of pto-avs.
  typedef enum int {
    PTO_PASS,
    PTO_FAIL,
    PTO_BAD_INPUT,
    PTO_NO_VERDICT,
    PTO_RUNNING,  // the core agrees so far
    PTO_ENDED     // it agrees up to the program's end; call pto_finish
  } pto_verdict_e;

  // The arguments of pto_retire, as they go to the library if one has an x or z bit.
  typedef struct packed {
    logic [3:0]  len;
    logic        wb_valid;
    logic [4:0]  wb_rd;
    logic        mem_valid;
    logic        mem_is_store;
    logic [3:0]  mem_size;
    logic        trap_valid;
    logic [7:0]  trap_cause;
    logic [63:0] pc;
    logic [63:0] next_pc;
    logic [63:0] insn;
    logic [63:0] wb_data;
    logic [63:0] mem_addr;
    logic [63:0] mem_wdata;
    logic [63:0] mem_rdata;
    logic [63:0] traparg0;
  } pto_retired_t;

  import "DPI-C" function chandle pto_dpi_load(string isa, string elf, output string why);
  import "DPI-C" function int pto_dpi_segment(
      string isa, string elf, int unsigned index, output longint unsigned address,
      output longint unsigned size);
  import "DPI-C" function int pto_dpi_get(chandle machine, string name, longint unsigned index,
                                          output longint unsigned value);
  import "DPI-C" function int pto_dpi_set(chandle machine, string name, longint unsigned index,
                                          longint unsigned value);
  import "DPI-C" function chandle pto_dpi_start(
      string isa, chandle machine, string checkpoint, string readings, string ignored,
      int unsigned context_lines, int loose_markers, longint unsigned stop_pc, output string why);
  import "DPI-C" function int pto_dpi_retire(
      chandle check, longint unsigned cycle, order, pc, next_pc, insn, wb_data, mem_addr, mem_wdata,
      mem_rdata, traparg0, int unsigned rest);
  import "DPI-C" function int pto_dpi_retire_unknown(chandle check, longint unsigned cycle, order,
                                                     pto_retired_t retired);
  import "DPI-C" function int pto_dpi_tile_element(
      chandle check, longint unsigned cycle, int unsigned result, longint unsigned index,
      longint unsigned element);
  import "DPI-C" function string pto_dpi_details(chandle check);
  import "DPI-C" function string pto_dpi_summary(chandle check);

  import "DPI-C" function int pto_dpi_interrupt(chandle check, longint unsigned cycle,
                                                longint unsigned pc, int unsigned id);
  import "DPI-C" function int pto_dpi_raise(
      chandle check, longint unsigned cycle, longint unsigned pc, int unsigned number,
      longint unsigned argument);
  import "DPI-C" function int pto_dpi_device_value(chandle check, longint unsigned address,
                                                   int unsigned size, longint unsigned value);
  import "DPI-C" function int pto_dpi_device_range(chandle check, longint unsigned first,
                                                   longint unsigned last);
  import "DPI-C" function int pto_dpi_write_memory(chandle check, longint unsigned address,
                                                   int unsigned size, longint unsigned value);
  import "DPI-C" function int pto_dpi_clocks(chandle check, longint unsigned time_now,
                                             longint unsigned cycles);
  import "DPI-C" function int pto_dpi_finish(chandle check);
  import "DPI-C" function int pto_dpi_save(chandle check, string path, output string why);
  import "DPI-C" function chandle pto_dpi_model(chandle check);
  import "DPI-C" function void pto_dpi_close(chandle check);
  import "DPI-C" function void pto_dpi_unload(chandle machine);

  // ---- A machine that holds a program. These end the simulation if they fail ----

  function automatic chandle pto_load(string elf);
    string  why;
    chandle machine = pto_dpi_load(Release, elf, why);
    if (machine == null) $fatal(1, "%s: %s", elf, why);
    return machine;
  endfunction

  // Where the file's bytes lie, to fill the core's memory. False past the last segment.
  function automatic bit pto_segment(string elf, int unsigned index,
                                     output longint unsigned address, output longint unsigned size);
    return pto_dpi_segment(Release, elf, index, address, size) != 0;
  endfunction

  // The names are those of docs/state.md: "tpc", "gpr", or "mem64" with an address as the index.
  function automatic longint unsigned pto_get(chandle machine, string name,
                                              longint unsigned index = 0);
    longint unsigned value;
    if (pto_dpi_get(machine, name, index, value) == 0)
      $fatal(1, "the model has no %s at 0x%0x", name, index);
    return value;
  endfunction

  function automatic void pto_set(chandle machine, string name, longint unsigned index,
                                  longint unsigned value);
    if (pto_dpi_set(machine, name, index, value) == 0)
      $fatal(1, "the model cannot set %s at 0x%0x to 0x%0x", name, index, value);
  endfunction

  function automatic void pto_unload(chandle machine);
    pto_dpi_unload(machine);
  endfunction

  // ---- Starting a check, from a copy of a machine or from a checkpoint. These do so too ----

  // `ignored` names the arguments of pto_retire that the testbench cannot give.
  function automatic chandle pto_start(chandle machine, string readings = "", string ignored = "",
                                       int unsigned context_lines = 8, bit loose_markers = 0,
                                       longint unsigned stop_pc = None);
    string why;
    chandle check = pto_dpi_start(Release, machine, "", readings, ignored, context_lines,
                                  int'(loose_markers), stop_pc, why);
    if (check == null) $fatal(1, "pto_start: %s", why);
    return check;
  endfunction

  function automatic chandle pto_restore(string path, string readings = "", string ignored = "",
                                         int unsigned context_lines = 8, bit loose_markers = 0,
                                         longint unsigned stop_pc = None);
    string why;
    chandle check = pto_dpi_start(Release, null, path, readings, ignored, context_lines,
                                  int'(loose_markers), stop_pc, why);
    if (check == null) $fatal(1, "%s: %s", path, why);
    return check;
  endfunction

  function automatic void pto_save(chandle check, string path);
    string why;
    if (pto_dpi_save(check, path, why) == 0) $fatal(1, "%s: %s", path, why);
  endfunction

  // The model's machine, for pto_get. It lasts until the next call with the check.
  function automatic chandle pto_model(chandle check);
    return pto_dpi_model(check);
  endfunction

  // ---- What the core did, in program order ----

  // One instruction that retired or trapped, with the members of a commit trace. Lengths and sizes
  // are in bytes. wb_rd is a GPR, 30 for a push to U or 31 for a push to T. `seq` is the core's own
  // count of its instructions, if it has one.
  function automatic pto_verdict_e pto_retire(
      chandle check, longint unsigned cycle, logic [63:0] pc, logic [63:0] insn, logic [3:0] len,
      logic [63:0] next_pc, logic wb_valid = 0, logic [4:0] wb_rd = 0, logic [63:0] wb_data = 0,
      logic mem_valid = 0, logic mem_is_store = 0, logic [63:0] mem_addr = 0,
      logic [3:0] mem_size = 0, logic [63:0] mem_wdata = 0, logic [63:0] mem_rdata = 0,
      logic trap_valid = 0, logic [7:0] trap_cause = 0, logic [63:0] traparg0 = 0,
      longint unsigned seq = None);
    logic [24:0] rest = {len, wb_valid, wb_rd, mem_valid, mem_is_store, mem_size, trap_valid,
                         trap_cause};
    if ($isunknown({rest, pc, next_pc, insn, wb_data, mem_addr, mem_wdata, mem_rdata, traparg0}))
      return pto_verdict_e'(pto_dpi_retire_unknown(
          check, cycle, seq,
          {rest, pc, next_pc, insn, wb_data, mem_addr, mem_wdata, mem_rdata, traparg0}));
    return pto_verdict_e'(pto_dpi_retire(check, cycle, seq, pc, next_pc, insn, wb_data, mem_addr,
                                         mem_wdata, mem_rdata, traparg0, 32'(rest)));
  endfunction

  // The core took an interrupt in place of the instruction at pc.
  function automatic pto_verdict_e pto_interrupt(chandle check, longint unsigned cycle,
                                                 longint unsigned pc, int unsigned id);
    return pto_verdict_e'(pto_dpi_interrupt(check, cycle, pc, id));
  endfunction

  // Likewise a page fault, or a hardware breakpoint or watchpoint.
  function automatic pto_verdict_e pto_platform_trap(chandle check, longint unsigned cycle,
                                                     longint unsigned pc, int unsigned number,
                                                     longint unsigned argument);
    return pto_verdict_e'(pto_dpi_raise(check, cycle, pc, number, argument));
  endfunction

  // An element of a result of the latest tile block. The index counts valid elements, row by row.
  // An x or z bit is tried as 0 and as 1, so it fails unless it lies past the element's width.
  function automatic pto_verdict_e pto_tile_element(chandle check, longint unsigned cycle,
                                                    int unsigned result, longint unsigned index,
                                                    logic [63:0] element);
    if ($isunknown(element))
      void'(pto_dpi_tile_element(check, cycle, result, index, ~longint'(~element)));
    return pto_verdict_e'(pto_dpi_tile_element(check, cycle, result, index, element));
  endfunction

  // ---- What the platform did. A bad argument shows in the next verdict ----

  // A device answered a read. The value waits for the load that retires with it.
  function automatic void pto_device_value(chandle check, longint unsigned address,
                                           int unsigned size, longint unsigned value);
    void'(pto_dpi_device_value(check, address, size, value));
  endfunction

  // A load from these addresses for which no value waits gets the core's mem_rdata.
  function automatic void pto_device_range(chandle check, longint unsigned first,
                                           longint unsigned last);
    void'(pto_dpi_device_range(check, first, last));
  endfunction

  // Something other than the core wrote memory.
  function automatic void pto_write_memory(chandle check, longint unsigned address,
                                           int unsigned size, longint unsigned value);
    void'(pto_dpi_write_memory(check, address, size, value));
  endfunction

  // What the next instruction must get if it reads TIME or CYCLE.
  function automatic void pto_clocks(chandle check, longint unsigned time_now,
                                     longint unsigned cycles);
    void'(pto_dpi_clocks(check, time_now, cycles));
  endfunction

  // ---- The end ----

  // Only this gives PTO_PASS.
  function automatic pto_verdict_e pto_finish(chandle check);
    return pto_verdict_e'(pto_dpi_finish(check));
  endfunction

  // The difference in its context, what went unchecked and, on the last line, the verdict.
  function automatic string pto_report(chandle check);
    string details = pto_dpi_details(check);
    return {details, pto_dpi_summary(check)};
  endfunction

  function automatic void pto_close(chandle check);
    pto_dpi_close(check);
  endfunction
endpackage
