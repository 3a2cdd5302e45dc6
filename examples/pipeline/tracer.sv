// What retires, as the members of a commit trace, which goes to the file that +trace names. A frame
// command has a record for each of its micro-ops.
module tracer import types::*; (
    input logic clock, reset,
    input retired_t retired
);
  wire valid = !reset && retired.valid;
  wire word_t pc = retired.pc, insn = retired.bits, next_pc = retired.next_pc;
  wire [3:0] len = retired.length, mem_size = 4'd1 << retired.size;
  wire wb_valid = retired.destination != 0;
  wire [4:0] wb_rd = retired.destination;
  wire word_t wb_data = retired.result;
  wire mem_valid = retired.loads || retired.stores, mem_is_store = retired.stores;
  wire word_t mem_addr = retired.address, mem_wdata = retired.data, mem_rdata = retired.data;
  wire trap_valid = retired.trap.valid;
  wire [7:0] trap_cause = 8'(retired.trap.number);
  wire word_t traparg0 = retired.trap.argument;

  int file = 0;
  string path;
  initial if ($value$plusargs("trace=%s", path)) file = $fopen(path, "w");

  always_ff @(posedge clock)
    if (file != 0 && valid) begin
      $fwrite(file, "{\"pc\":%0d,\"insn\":%0d,\"len\":%0d,\"next_pc\":%0d,", pc, insn, len, next_pc);
      $fwrite(file, "\"wb_valid\":%0d,\"wb_rd\":%0d,\"wb_data\":%0d,", wb_valid, wb_rd, wb_data);
      $fwrite(file, "\"mem_valid\":%0d,\"mem_is_store\":%0d,\"mem_addr\":%0d,\"mem_size\":%0d,",
              mem_valid, mem_is_store, mem_addr, mem_size);
      $fwrite(file, "\"mem_wdata\":%0d,\"mem_rdata\":%0d,", mem_wdata, mem_rdata);
      $fwrite(file, "\"trap_valid\":%0d,\"trap_cause\":%0d,\"traparg0\":%0d}\n", trap_valid,
              trap_cause, traparg0);
    end
endmodule
