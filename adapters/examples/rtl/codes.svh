// The codes that the modules of the example share. Each module uses some of them.
/* verilator lint_off UNUSEDPARAM */

// What the header unit makes of a word.
localparam logic [3:0] FOREIGN = 0, ILLEGAL = 1, START = 2, TRACE = 3, STOP = 4, CATR = 5, DATR = 6,
    FPATR = 7, DIM = 8, HINT = 9, IOR = 10, IOT = 11, IOS = 12;

// Block kinds, transfers and fault classes, numbered as in docs/state.md.
localparam logic [2:0] STD = 0, FP = 1, SYS = 2, TEPL = 5, TLSU = 6, CUBE = 7;
localparam logic [2:0] FALL = 0, DIRECT = 1, COND = 2, CALL = 3, RET = 4, IND = 5, ICALL = 6;
localparam logic [3:0] NO_FAULT = 0, ILLEGAL_INSTRUCTION = 2, INSTRUCTION_PC = 3,
    TILE_LEGALITY = 11, BUNDLE_CONTROL = 13, BUNDLE_POST_COMMIT = 14;

/* verilator lint_on UNUSEDPARAM */
