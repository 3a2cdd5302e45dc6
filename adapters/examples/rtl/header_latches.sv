// Checks where a header command stands and whether it repeats, and latches it.
module header_latches (
    input  logic        clock,
    input  logic        clear,
    input  logic        opens_trace,     // with clear: B.HINT TRACE is its block's hint
    input  logic        execute,
    input  logic [ 3:0] command,
    input  logic        compressed,
    input  logic [31:6] word,
    input  logic [15:0] source,          // the GPR that B.DIM names
    input  logic        in_header,
    input  logic        takes_fpatr,
    input  logic        to_shared_tile,  // the block is a TMOV from a Local to a Shared tile
    output logic [ 3:0] fault,
    output logic [ 5:0] catr,            // {dr, trap, far, atomic, aq, rl}
    output logic [19:0] datr,            // {CMode, Pad, Sat, Canonicalize, DataType, RMode, Layout}
    output logic [19:0] ior,             // {RegDst, RegSrc2, RegSrc1, RegSrc0}
    output logic [47:0] dimensions,      // {LB2, LB1, LB0}
    output logic        has_catr,
    output logic        has_datr,
    output logic        has_ior,
    output logic [ 2:0] has_dimension
);
  `include "codes.svh"

  localparam logic [19:0] OMITTED_DATR = 3 << 15;  // pads with Null

  logic has_fpatr, has_hint, iot_closed;
  logic [4:0] iot_count;
  logic [2:0] iot_mode, ios_mode;  // 0 until there is one
  logic [3:0] has_shared;
  logic [31:0] shared_ids;

  wire [1:0] loop = compressed ? word[15:14] : word[13:12];
  wire [15:0] extent = compressed ? {8'b0, word[13:6]} : source + {word[10:7], word[31:20]};
  wire [2:0] pe_mode = word[11:9];
  wire [7:0] shared_id = word[27:20];
  wire has_destination = word[18:15] != 0;
  wire selects_no_pe = (command == IOT || command == IOS) && pe_mode == 0;
  wire iot_mode_differs = iot_mode != 0 && iot_mode != pe_mode;
  wire ios_mode_differs = ios_mode != 0 && ios_mode != pe_mode;
  wire has_operands = has_ior || iot_count != 0 || has_shared != 0;

  wire row_max = word[18], group_max = word[17], row_max_init = word[16], max_abs = word[15];
  wire fpatr_consistent = (row_max || !row_max_init) && group_max == (word[22:19] != 0) &&
      (row_max || group_max || !max_abs);

  wire [3:0] same_shared;
  for (genvar slot = 0; slot < 4; slot++) begin : compare
    assign same_shared[slot] = has_shared[slot] && shared_ids[8*slot+:8] == shared_id;
  end

`ifdef BUG_SECOND_DATR
  wire datr_repeats = 0;
`else
  wire datr_repeats = has_datr;
`endif

  logic misplaced, illegal;

  always @* begin
    {misplaced, illegal} = 0;
    case (command)
      CATR: misplaced = has_catr;
      DATR: misplaced = datr_repeats;
      DIM:  misplaced = has_dimension[loop];
      HINT: misplaced = has_hint;
      IOR:  misplaced = has_ior;
      FPATR: begin
        misplaced = has_fpatr || !takes_fpatr || has_operands;
        illegal   = !fpatr_consistent;
      end
      IOT: begin
        misplaced = iot_closed;
        illegal   = iot_mode_differs || to_shared_tile && has_destination || iot_count == 16;
      end
      IOS: begin
        illegal   = iot_mode_differs || ios_mode_differs;
        misplaced = !illegal && (same_shared != 0 || &has_shared);
      end
      default: ;
    endcase
  end

  assign fault = selects_no_pe ? NO_FAULT :
                 !in_header || misplaced ? BUNDLE_CONTROL :
                 illegal ? TILE_LEGALITY : NO_FAULT;

  always_ff @(posedge clock)
    if (clear) begin
      {has_catr, has_datr, has_fpatr, has_ior, has_shared} <= 0;
      {catr, ior, iot_closed, iot_count, iot_mode, ios_mode, shared_ids} <= 0;
      has_dimension <= 0;
      dimensions <= 0;
      datr <= OMITTED_DATR;
      has_hint <= opens_trace;
    end else if (execute && fault == NO_FAULT && !selects_no_pe)
      case (command)
        CATR: {has_catr, catr} <= {1'b1, word[26], word[19:15]};
        DATR: {has_datr, datr} <= {1'b1, word[31:20], word[17:15], word[11:7]};
        IOR: {has_ior, ior} <= {1'b1, word[11:7], word[31:27], word[24:15]};
        DIM: begin
          has_dimension[loop] <= 1;
          dimensions[16*loop+:16] <= extent;
        end
        HINT: has_hint <= 1;
        FPATR: has_fpatr <= 1;
        IOT: {iot_closed, iot_mode, iot_count} <= {word[19], pe_mode, iot_count + 5'd1};
        IOS: begin
          has_shared <= {has_shared[2:0], 1'b1};
          shared_ids <= {shared_ids[23:0], shared_id};
          ios_mode   <= pe_mode;
        end
        default: ;
      endcase
endmodule
