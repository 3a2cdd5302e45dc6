// Sorts a word into a command. It owns the major opcodes of the block starts, stops and header
// commands: a reserved word in one of those is ILLEGAL, and a word outside them is FOREIGN.
module header_decode (
    input  logic [ 3:0] length,    // in bytes
    input  logic [63:0] word,
    output logic [ 3:0] command,
    output logic [ 2:0] kind,      // these three describe a START or a TRACE
    output logic [ 2:0] transfer,
    output logic [63:0] distance   // in bytes
);
  `include "codes.svh"

  // Bit N is set if code N is assigned.
  localparam logic [31:0] DATA_TYPES = 32'h1f1f7fff;
  localparam logic [63:0] PRE_QUANT_MODES = 64'h000000ff1f9f303f;
  localparam logic [127:0] TEPL_SELECTORS = 128'h001ffdfd3fff3fff0c003fdf1cffbfdf;
  localparam logic [31:0] CUBE_FUNCTIONS = 32'h00770077;
`ifdef BUG_RESERVED_LAYOUT
  localparam logic [31:0] LAYOUTS = 32'h5ff6035b | 1 << 29;
`else
  localparam logic [31:0] LAYOUTS = 32'h5ff6035b;
`endif
  localparam logic [4:0] DTYPE_NONE = 31, GPR_COUNT = 24;

  wire [4:0] tile_type = word[31:27], tile_function = word[24:20], datr_type = word[24:20];
  wire [3:0] size_code = word[18:15];
  wire [63:0] distance_12 = {{51{word[15]}}, word[15:4], 1'b0};
  wire [63:0] distance_17 = {{46{word[31]}}, word[31:15], 1'b0};
  wire [63:0] distance_25 = {{38{word[31]}}, word[31:7], 1'b0};

  wire is_bare = word[31:15] == 0;
  wire ends_in_setret = word[31:27] == 'b01010 && word[21:16] == 'b010110;  // a C.SETRET
  wire is_tmov = tile_function == 2 || tile_function >= 9 && tile_function <= 12;
  wire tepl_legal = DATA_TYPES[tile_type] && TEPL_SELECTORS[word[26:20]];
  wire cube_legal = DATA_TYPES[tile_type] && CUBE_FUNCTIONS[tile_function];
  wire tlsu_legal = tile_function <= 14 &&
      (DATA_TYPES[tile_type] || is_tmov && tile_type == DTYPE_NONE);
  wire datr_legal = word[31:29] <= 5 && LAYOUTS[word[11:7]] &&
      (DATA_TYPES[datr_type] || datr_type == DTYPE_NONE);
  wire fpatr_legal = PRE_QUANT_MODES[word[31:26]] && word[25:23] <= 3 && word[22:19] <= 9;
  wire ior_legal = word[31:27] < GPR_COUNT && word[24:20] < GPR_COUNT &&
      word[19:15] < GPR_COUNT && word[11:7] < GPR_COUNT;

  // STD and FP starts differ in one bit: 8 in a 32-bit word, and 7 in a 16-bit one.
  wire [2:0] plain_kind = (length == 2 ? word[7] : word[8]) ? FP : STD;

  function automatic logic [9:0] other(input logic [3:0] which, input logic legal);
    other = {legal ? which : ILLEGAL, STD, FALL};
  endfunction

  function automatic logic [9:0] start(input logic [2:0] block, how, input logic legal);
    start = {legal ? START : ILLEGAL, block, how};
  endfunction

  logic [9:0] tile_row, short_row, row;

  always @*
    case (word[19:15])
      3: tile_row = start(TEPL, FALL, tepl_legal);
      2: tile_row = start(TLSU, FALL, word[26:25] == 0 && tlsu_legal);
      6: tile_row = start(CUBE, FALL, word[26:25] == 0 && cube_legal);
      default: tile_row = other(ILLEGAL, 0);
    endcase

  // Where rows overlap, the first wins.
  /* verilator lint_off CASEOVERLAP */
  always @*
    casez (word[15:0])
      16'b00_000_00000000000: short_row = other(STOP, 1);
      16'b00_001_000?0000000: short_row = start(plain_kind, FALL, 1);
      16'b00_101_000?0000000: short_row = start(plain_kind, IND, 1);
      16'b00_111_000?0000000: short_row = start(plain_kind, RET, 1);
      16'b00_???_000?0000000: short_row = other(ILLEGAL, 0);
      16'b00_001_00001000000: short_row = start(SYS, FALL, 1);
      16'b????????????_0010:  short_row = start(STD, DIRECT, 1);
      16'b????????????_0100:  short_row = start(STD, COND, 1);
      16'b??????????_111100:  short_row = other(DIM, word[15:14] != 3);
      default:                short_row = other(FOREIGN, 1);
    endcase

  always @*
    casez (word[14:0])
      15'b000_00000_0000001: row = other(STOP, is_bare);
      15'b001_000?0_0000001: row = start(plain_kind, FALL, is_bare);
      15'b010_000?0_0000001: row = start(plain_kind, DIRECT, 1);
      15'b011_000?0_0000001: row = start(plain_kind, COND, 1);
      15'b101_000?0_0000001: row = start(plain_kind, IND, is_bare);
      15'b111_000?0_0000001: row = start(plain_kind, RET, is_bare);
      15'b001_00001_0000001: row = start(SYS, FALL, is_bare);
      15'b110_00000_0000001: row = start(STD, ICALL, ends_in_setret && !word[15]);
      15'b001_00011_0000001: row = tile_row;
      15'b???_?????_???0010: row = ends_in_setret ? start(STD, CALL, 1) : other(FOREIGN, 1);
      15'b???_?????_0010001: row = start(STD, DIRECT, 1);
      15'b???_?????_0100001: row = start(STD, COND, 1);
      15'b000_00000_0100011: row = other(CATR, word[31:27] == 0 && word[25:20] == 0);
      15'b001_?????_0100011: row = other(DATR, word[19:18] == 0 && datr_legal);
      15'b010_000??_0100011: row = other(FPATR, fpatr_legal);
      15'b000_00000_0110011: row = other(HINT, !word[19]);
      15'b001_00000_0110011: row = other(TRACE, word[31:16] == 0);
      15'b0??_?????_1000011: row = other(DIM, word[13:12] != 3 && word[19:15] < GPR_COUNT);
      15'b000_?????_0010011: row = other(IOR, word[26:25] == 0 && ior_legal);
      15'b001_???00_0010011: row = other(IOS, word[31:28] == 0 && !word[19] && size_code <= 12);
      15'b100_?????_0010011: row = other(IOT, size_code <= 10);
      15'b101_?????_0010011: row = other(IOT, word[31:26] == 0 && size_code <= 10);
      15'b110_?????_0010011: row = other(IOT, word[31:20] == 0 && |size_code && size_code <= 10);
      15'b???_?????_0000001,
      15'b???_?????_0010011,
      15'b???_?????_01?0011,
      15'b???_?????_1000011: row = other(ILLEGAL, 0);
      default:               row = other(FOREIGN, 1);
    endcase
  /* verilator lint_on CASEOVERLAP */

  // L.BSTOP is the only 64-bit form.
  wire [9:0] long_row = length == 8 ? other(STOP, word == 64'h1_0000000f) : other(FOREIGN, 1);

  assign {command, kind, transfer} = length == 2 ? short_row : length == 4 ? row : long_row;
  assign distance = !word[0] ? distance_12 : word[6:0] == 1 ? distance_17 : distance_25;
endmodule
