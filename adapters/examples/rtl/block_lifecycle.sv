// Starts and commits blocks. A start first commits the block before it, and has no other effect if
// that block goes elsewhere.
module block_lifecycle (
    input  logic        clock,
    input  logic        reset,
    input  logic        execute,      // a START, TRACE or STOP
    input  logic        enter_body,   // a scalar instruction
    input  logic [ 3:0] command,
    input  logic [ 2:0] new_kind,
    input  logic [ 2:0] new_transfer,
    input  logic [63:0] distance,
    input  logic [63:0] tpc,
    input  logic [63:0] sequential,   // the address of the next word
    input  logic [63:0] link,         // the return address, if this is a call
    input  logic        catr_trap,
    input  logic        catr_dr,
    output logic        active,
    output logic        body,
    output logic        needs_engine, // it would commit a tile operation
    output logic [ 3:0] fault,
    output logic [63:0] next_tpc,     // on a fault, the trap argument
    output logic        new_header,   // the header ends
    output logic        opens,        // another begins
    output logic        calls
);
  `include "codes.svh"

  // No instruction here sets a condition, so a COND block never jumps.
  logic jumps;
  logic [2:0] kind;
  logic [63:0] target, return_address;

  wire starts = command != STOP;
  wire is_indirect = new_transfer == IND || new_transfer == ICALL;
  wire [63:0] new_target = new_transfer == FALL ? sequential :
                           new_transfer == RET ? return_address :
                           is_indirect ? target : tpc + distance;
  wire [63:0] continuation = starts ? tpc : sequential;
  wire [63:0] commit_pc = jumps ? target : continuation;
  wire comes_here = starts && commit_pc == tpc;

`ifdef BUG_DR_ANYWHERE
  wire dr_refused = 0;
`else
  wire dr_refused = catr_dr && kind != TEPL && kind != TLSU;
`endif
`ifdef BUG_POST_COMMIT_ARGUMENT
  wire [63:0] post_commit_pc = tpc;
`else
  wire [63:0] post_commit_pc = commit_pc;
`endif

  // The checks, in the order in which they trap.
  always @* begin
    needs_engine = 0;
    fault = NO_FAULT;
    next_tpc = tpc;
    // Of the tile blocks, GMOV alone can supply an indirect target.
    if (starts && is_indirect && kind == TLSU) needs_engine = 1;
    else if (starts ? is_indirect && !(active && kind <= FP) : !active) fault = BUNDLE_CONTROL;
    else if (starts && new_target[0] && !(command == TRACE && active))
      {fault, next_tpc} = {INSTRUCTION_PC, new_target};
    else if (active && continuation[0]) {fault, next_tpc} = {INSTRUCTION_PC, commit_pc};
    else if (dr_refused) fault = BUNDLE_CONTROL;
    else if (kind >= TEPL) needs_engine = 1;
    else if (catr_trap) {fault, next_tpc} = {BUNDLE_POST_COMMIT, post_commit_pc};
    else next_tpc = comes_here ? sequential : commit_pc;
  end

  wire completes = execute && !needs_engine && fault == NO_FAULT;
  assign new_header = completes || execute && fault == BUNDLE_POST_COMMIT;
  assign opens = completes && comes_here;
  assign calls = opens && (new_transfer == CALL || new_transfer == ICALL);

  always_ff @(posedge clock) begin
    if (enter_body) body <= active;
    if (calls) return_address <= link;
    if (new_header) {active, body, kind, jumps, target} <= 0;
    if (opens) begin
      active <= 1;
      kind   <= new_kind;
      jumps  <= new_transfer != FALL && new_transfer != COND;
      target <= new_target;
    end
    if (reset) {active, body, kind, jumps, target, return_address} <= 0;
  end
endmodule
