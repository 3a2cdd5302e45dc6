// With +lockstep=ELF, checks each instruction against the model in the cycle in which it retires.
module lockstep import types::*, pto_lockstep_pkg::*; (
    input logic clock, reset,
    input word_t cycles,
    input retired_t retired
);
  // Those of profile.yaml. The model would otherwise try each side that the program meets.
  localparam string READINGS = {
      "trap-suspends-block,trap-suspends-frame,frames-commit-block,",
      "indirect-starts-alone,system-runs-in-std,return-reads-ra,call-fetched-whole"};

  chandle check = null;
  logic checks = 0;

  initial begin
    string elf, readings;
    if (!$value$plusargs("readings=%s", readings)) readings = READINGS;
    if ($value$plusargs("lockstep=%s", elf)) begin
      automatic chandle machine = pto_load(elf);
      check = pto_start(machine, readings);
      checks = 1;
      pto_unload(machine);
    end
  end

  function automatic pto_verdict_e hand_over();
    return pto_retire(
        .check(check), .cycle(cycles),
        .pc(retired.pc), .insn(retired.bits), .len(retired.length), .next_pc(retired.next_pc),
        .wb_valid(retired.destination != 0), .wb_rd(retired.destination), .wb_data(retired.result),
        .mem_valid(retired.loads || retired.stores), .mem_is_store(retired.stores),
        .mem_addr(retired.address), .mem_size(4'd1 << retired.size),
        .mem_wdata(retired.data), .mem_rdata(retired.data),
        .trap_valid(retired.trap.valid), .trap_cause(8'(retired.trap.number)),
        .traparg0(retired.trap.argument));
  endfunction

  function automatic void conclude();
    pto_verdict_e verdict = pto_finish(check);
    $display("%s", pto_report(check));
    pto_close(check);
    checks = 0;
    if (verdict != PTO_PASS) $fatal(1, "lock-step gave %s", verdict.name());
  endfunction

  always @(posedge clock)
    if (checks && !reset && retired.valid) begin
      if (hand_over() != PTO_RUNNING) conclude();
    end

  final if (checks) conclude();
endmodule
