// Runs one program on the core, until it stores to the finisher. See docs/pipeline.md.
module testbench import types::*, bugs::*, pto_lockstep_pkg::*; (
    input logic clock
);
  localparam word_t FINISHER = 64'h1000_9000;

  logic reset = 1;
  word_t entry = 64'h10000, result_address, result_size, cycle_limit = 20_000_000, cycles = 0;
  logic [31:0] seed = 1;
  request_t code_request, data_request;
  response_t code_response, data_response;
  retired_t retired;
  string text;

  core core (.*);
  memory memory (.*);
  tracer tracer (.*);
  lockstep lockstep (.*);

  task automatic plant(string name);
    logic lists = name == "list" || name == "list-fresh";
    for (bug_t each = planted.next(); each != NONE; each = each.next())
      if (name == (each < FIRST_FRESH ? "list" : "list-fresh")) $display("%s", each.name());
      else if (each.name() == name.toupper()) planted = each;
    if (lists) $finish;
    else if (planted == NONE && name.toupper() != "NONE")
      $fatal(1, "no bug is named %s: see +bug=list and +bug=list-fresh", name);
  endtask

  function automatic word_t address_argument(string name, word_t otherwise);
    string digits;
    word_t value = otherwise;
    if ($value$plusargs({name, "=0x%s"}, digits)) void'($sscanf(digits, "%h", value));
    return value;
  endfunction

  function automatic void load_elf(string elf);
    chandle machine = pto_load(elf);
    longint unsigned first, size;
    for (int unsigned segment = 0; pto_segment(elf, segment, first, size); segment++)
      for (word_t at = first & ~64'd7; at < first + size; at += 8)
        memory.write_doubleword(at, pto_get(machine, "mem64", at));
    entry = pto_get(machine, "tpc");
    pto_unload(machine);
  endfunction

  initial begin
    if ($value$plusargs("bug=%s", text)) plant(text);
    if ($value$plusargs("hex=%s", text)) memory.load_hex(text);
    else if ($value$plusargs("elf=%s", text) || $value$plusargs("lockstep=%s", text))
      load_elf(text);
    else if (text != "list" && text != "list-fresh")
      $fatal(1, "give the program as +hex=FILE, +elf=FILE or +lockstep=FILE");
    entry = address_argument("entry", entry);
    result_address = address_argument("result_address", 0);
    if (!$value$plusargs("result_size=%d", result_size)) result_size = 0;
    void'($value$plusargs("seed=%d", seed));
    if ($value$plusargs("instructions=%d", cycle_limit)) cycle_limit = 1000 + 40 * cycle_limit;
    void'($value$plusargs("cycles=%d", cycle_limit));
  end

  task automatic write_results(logic [31:0] status);
    int file;
    if ($value$plusargs("result=%s", text)) begin
      file = $fopen(text, "wb");
      for (word_t at = 0; at < result_size; at++)
        $fwrite(file, "%c", memory.read_byte(result_address + at));
      $fclose(file);
    end
    if ($value$plusargs("status=%s", text)) begin
      file = $fopen(text, "w");
      $fdisplay(file, "0x%0h", status);
      $fclose(file);
    end
  endtask

  // The store buffer drains in order, so memory is whole when the finisher's store comes out.
  always_ff @(posedge clock) begin
    reset <= 0;
    cycles <= cycles + 1;
    if (!reset && data_request.valid && data_request.writes &&
        data_request.address == FINISHER) begin
      write_results(data_request.data[31:0]);
      $finish;
    end
    if (cycles == cycle_limit) $fatal(1, "no end after %0d cycles", cycles);
  end
endmodule
