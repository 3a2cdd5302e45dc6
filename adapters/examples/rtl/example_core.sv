// The least core around the header unit: registers, TPC, trap entry, and ADDI to open a body.
// It stays in ring 0 with EVBASE zero, where a trap sets TPC to its argument.
module example_core (
    input  logic        clock,
    input  logic        reset,
    input  logic        issue,
    input  logic [ 3:0] length,
    input  logic [63:0] word,
    output logic        retired,       // these three follow issue by a cycle
    output logic        refused,       // the word is not implemented, and did nothing
    output logic        trapped,
    output logic [ 3:0] trap_class,    // these three describe the latest trap
    output logic [ 5:0] trap_number,
    output logic [63:0] trap_argument,
    output logic [63:0] tpc,
    // The debug port, for use while nothing issues.
    input  logic        write_gpr,
    input  logic        write_tpc,
    input  logic        write_trap_argument,
    input  logic [ 4:0] debug_gpr,
    input  logic [63:0] debug_value,
    output logic [63:0] gpr_value,
    // The latched header. See header_latches.
    output logic        active,
    output logic [ 5:0] catr,
    output logic [19:0] datr,
    output logic [19:0] ior,
    output logic [47:0] dimensions,
    output logic        has_catr,
    output logic        has_datr,
    output logic        has_ior,
    output logic [ 2:0] has_dimension
);
  `include "codes.svh"

  localparam logic [4:0] RA = 10;

  logic source_valid, unit_refuses, calls;
  logic [3:0] unit_fault;
  logic [63:0] unit_tpc, link;

  wire is_addi = length == 4 && word[14:12] == 0 && word[6:0] == 'h15;
  wire adds = issue && is_addi && source_valid;
  wire refuses = !is_addi && unit_refuses;
  wire [3:0] fault = !is_addi ? unit_fault : source_valid ? NO_FAULT : ILLEGAL_INSTRUCTION;
  wire [63:0] next_tpc = !is_addi ? unit_tpc : source_valid ? tpc + 4 : tpc;
  wire traps = issue && !refuses && fault != NO_FAULT;

  header_unit unit (
      .clock, .reset, .execute(issue), .enter_body(issue && is_addi), .length, .word, .tpc,
      .source(gpr_value[15:0]), .unsupported(unit_refuses), .fault(unit_fault),
      .next_tpc(unit_tpc), .calls, .link, .active, .catr, .datr, .ior, .dimensions, .has_catr,
      .has_datr, .has_ior, .has_dimension);

  register_file registers (
      .clock, .reset, .source(issue ? word[19:15] : debug_gpr), .source_value(gpr_value),
      .source_valid, .write(adds || calls || write_gpr),
      .destination(adds ? word[11:7] : calls ? RA : debug_gpr),
      .value(adds ? gpr_value + 64'(word[31:20]) : calls ? link : debug_value));

  assign trap_number = trap_class == ILLEGAL_INSTRUCTION ? 4 :
                       trap_class == INSTRUCTION_PC ? 32 : 5;

  always_ff @(posedge clock) begin
    {retired, refused, trapped} <= {issue, issue && refuses, traps};
    if (issue && !refuses) tpc <= next_tpc;
    if (traps) {trap_class, trap_argument} <= {fault, next_tpc};
    if (write_tpc) tpc <= debug_value;
    if (write_trap_argument) trap_argument <= debug_value;
    if (reset) {retired, refused, trapped, tpc, trap_class, trap_argument} <= 0;
  end
endmodule
