// Writes a commit trace to the file that +trace names.
module tracer import types::*; (
    input logic clock, reset,
    input retired_t retired
);
  int file = 0;
  string path;
  retired_t whole = '0, merged;

  initial if ($value$plusargs("trace=%s", path)) file = $fopen(path, "w");

  // A line has room for one write and one access, so a frame command shows its last of each.
  always_comb begin
    merged = retired;
    if (retired.destination == 0 || retired.destination inside {[24:29]})
      {merged.destination, merged.result} = {whole.destination, whole.result};
    if (!retired.loads && !retired.stores)
      {merged.loads, merged.stores, merged.size, merged.address, merged.data} =
          {whole.loads, whole.stores, whole.size, whole.address, whole.data};
  end

  always_ff @(posedge clock)
    if (file != 0 && !reset && retired.valid) begin
      whole <= retired.is_last ? '0 : merged;
      if (retired.is_last) begin
        $fwrite(file, "{\"pc\":%0d,\"insn\":%0d,\"len\":%0d,\"next_pc\":%0d,", merged.pc, merged.bits,
                merged.length, merged.next_pc);
        $fwrite(file, "\"wb_valid\":%0d,\"wb_rd\":%0d,\"wb_data\":%0d,", merged.destination != 0,
                merged.destination, merged.result);
        $fwrite(file, "\"mem_valid\":%0d,\"mem_is_store\":%0d,\"mem_addr\":%0d,\"mem_size\":%0d,",
                merged.loads || merged.stores, merged.stores, merged.address, 1 << merged.size);
        $fwrite(file, "\"mem_wdata\":%0d,\"mem_rdata\":%0d,", merged.data, merged.data);
        $fwrite(file, "\"trap_valid\":%0d,\"trap_cause\":%0d,\"traparg0\":%0d}\n", merged.trap.valid,
                merged.trap.number, merged.trap.argument);
      end
    end
endmodule
