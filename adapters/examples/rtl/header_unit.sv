// The block-header unit: block starts and stops, and the commands of a header.
// The outputs describe the word at the inputs, and execute carries it out at the clock edge.
module header_unit (
    input  logic        clock,
    input  logic        reset,
    input  logic        execute,
    input  logic        enter_body,    // a scalar instruction executes
    input  logic [ 3:0] length,
    input  logic [63:0] word,
    input  logic [63:0] tpc,
    input  logic [15:0] source,        // the GPR in bits 19:15 of the word
    output logic        unsupported,   // another unit's word, or the commit of a tile operation
    output logic [ 3:0] fault,
    output logic [63:0] next_tpc,      // on a fault, the trap argument
    output logic        calls,         // write link to ra
    output logic [63:0] link,
    // The latched header, for an engine to read. See header_latches.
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

  logic [3:0] command, block_fault, header_fault;
  logic [2:0] new_kind, new_transfer;
  logic [63:0] distance, block_tpc;
  logic body, needs_engine, new_header, opens, takes_fpatr, to_shared_tile;

  wire [63:0] sequential = tpc + 64'(length);
  wire is_boundary = command == START || command == TRACE || command == STOP;
`ifdef BUG_HEADER_IN_BODY
  wire in_header = active;
`else
  wire in_header = active && !body;
`endif

  assign link = tpc + 2 + 64'({word[26:22], 1'b0});

  header_decode decode (.length, .word, .command, .kind(new_kind), .transfer(new_transfer),
                        .distance);

  block_lifecycle lifecycle (
      .clock, .reset, .execute(execute && is_boundary), .enter_body, .command, .new_kind,
      .new_transfer, .distance, .tpc, .sequential, .link, .catr_trap(catr[4]), .catr_dr(catr[5]),
      .active, .body, .needs_engine, .fault(block_fault), .next_tpc(block_tpc),
      .new_header, .opens, .calls);

  header_latches latches (
      .clock, .clear(reset || new_header), .opens_trace(!reset && opens && command == TRACE),
      .execute, .command, .compressed(length == 2), .word(word[31:6]), .source, .in_header,
      .takes_fpatr, .to_shared_tile, .fault(header_fault), .catr, .datr, .ior, .dimensions,
      .has_catr, .has_datr, .has_ior, .has_dimension);

  always_ff @(posedge clock)
    if (reset || new_header && !opens) {takes_fpatr, to_shared_tile} <= 0;
    else if (opens) begin
      takes_fpatr <= new_kind == CUBE || command == TRACE;  // a TRACE block has no operation
      to_shared_tile <= new_kind == TLSU && (word[24:20] == 9 || word[24:20] == 10);
    end

`ifdef BUG_PLACEMENT_FIRST
  wire is_illegal = command == ILLEGAL && (in_header || word[1:0] != 3);
`else
  wire is_illegal = command == ILLEGAL;  // before its placement is looked at
`endif

  assign unsupported = command == FOREIGN || is_boundary && needs_engine;
  assign fault = is_illegal ? ILLEGAL_INSTRUCTION : is_boundary ? block_fault : header_fault;
  assign next_tpc = is_boundary ? block_tpc : fault == NO_FAULT ? sequential : tpc;
endmodule
