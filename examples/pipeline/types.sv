// What the stages hand each other.
package types;
  typedef logic [63:0] word_t;

  // As instructions spell them. Sources from 24 are T#1..T#4 and U#1..U#4.
  typedef logic [4:0] selector_t;
  localparam selector_t SP = 1, RA = 10, PUSH_U = 30, PUSH_T = 31;

  // The GPRs, a scratch register for FRET.STK, and a ring of eight for each queue.
  typedef logic [5:0] register_t;
  localparam register_t SCRATCH = 24;
  localparam int T = 0, U = 1, LEFT = 0, RIGHT = 1, THIRD = 2;

  typedef struct packed {logic [2:0] newest, depth;} queue_t;
  typedef queue_t [1:0] queues_t;
  typedef word_t [1:0][3:0] queue_values_t;

  function automatic register_t ring_register(int queue, logic [2:0] index);
    return {2'b10, queue[0], index};
  endfunction

  typedef enum logic [4:0] {
    ILLEGAL, COMPUTE, DIVIDE, LOAD, STORE, LR, SC, JUMP, SETC, SET_TARGET, LSRGET,
    SSRGET, SSRSET, FENCE_D, FENCE_I, BREAK, ASSERT, ACRC, ACRE,  // those of SYS blocks
    START, STOP, FRAME,                                           // the commands
    FRAME_RETURN, FRAME_END                                       // later parts of a frame command
  } kind_t;

  typedef enum logic [4:0] {
    ADD, SUB, AND, OR, XOR, SLL, SRL, SRA, SELECT, EQ, NE, LT, GE, LTU, GEU,
    MUL, DIV, DIVU, REM, REMU
  } function_t;

  typedef enum logic [2:0] {PLAIN, SIGNED_WORD, UNSIGNED_WORD, NEGATED, INVERTED} modifier_t;
  typedef enum logic [2:0] {FALL, DIRECT, COND, CALL, RET, IND, ICALL} transfer_t;
  typedef enum logic [1:0] {FENTRY, FEXIT, FRET_RA, FRET_STK} frame_kind_t;
  typedef enum logic [1:0] {FROM_REGISTER, FROM_PC, FROM_PC_WORD, FROM_FRAME} base_t;

  typedef struct packed {
    kind_t kind;
    function_t operation;
    logic reserved;  // a field has a reserved value
    selector_t [2:0] source;
    selector_t destination;
    base_t base;  // of the left operand
    logic has_immediate;
    word_t immediate;
    modifier_t modifier;
    logic [4:0] shift;
    logic word;  // the result is 32 bits, sign-extended
    logic [1:0] size;  // of an access, as a power of two
    logic is_signed;
    logic is_system;  // the start of a SYS block
    transfer_t transfer;
    logic [4:0] link;  // halfwords from a call's second half to its return address
    frame_kind_t frame;
    selector_t first, last;
  } decoded_t;

  typedef struct packed {
    logic valid;
    word_t pc, bits, predicted;
    logic [3:0] length;
    logic predicted_strongly;
  } fetched_t;

  // An instruction, or one part of a frame command.
  typedef struct packed {
    fetched_t fetched;
    decoded_t decoded;
    logic is_first, is_last;
    register_t [2:0] source;
    register_t destination;
    logic reads_empty_queue;
    queues_t queues_before, queues_after;
    word_t [2:0] operand;
  } micro_op_t;

  typedef struct packed {
    logic valid;
    register_t physical;
    word_t value;
  } write_t;

  typedef struct packed {
    logic valid;
    logic [5:0] number;
    logic [4:0] cause;
    word_t argument;
  } trap_t;

  typedef struct packed {
    logic active, in_body, closing, condition_set, target_set, is_system;
    transfer_t transfer;
    logic taken;
    word_t start, target;
  } block_t;

  typedef struct packed {
    logic active;
    frame_kind_t kind;
    word_t pc, caller_sp, target;
  } frame_t;

  // What a micro-op did. It goes through the last two stages, and out to the testbench.
  typedef struct packed {
    logic valid, is_last;
    word_t pc, bits, next_pc;
    logic [3:0] length;
    selector_t destination;  // 0 for none
    word_t result;
    logic loads, stores, is_signed;
    logic [1:0] size;
    word_t address, data;
    trap_t trap;
  } retired_t;

  // The same, with what only the pipeline needs.
  typedef struct packed {
    retired_t record;
    logic writes;
    register_t physical;
    kind_t kind;
    logic links;
    word_t unextended;
  } in_flight_t;

  // A request stands until `done`, and the data of a read comes with that.
  typedef struct packed {
    logic valid, writes;
    word_t address, data;
    logic [7:0] bytes;
  } request_t;

  typedef struct packed {
    logic done;
    word_t data;
  } response_t;

  localparam logic [5:0] BAD_STATE = 0, ILLEGAL_WORD = 4, BLOCK_CONTROL = 5, SERVICE = 6,
                         ODD_TARGET = 32, MISALIGNED = 34, BREAKPOINT = 50, ASSERTION = 52;

  function automatic word_t sign_extended(word_t value, int width);
    return $signed(value << (64 - width)) >>> (64 - width);
  endfunction

  function automatic logic agree_in(word_t one, word_t other, int low_bits);
    return (one ^ other) << (64 - low_bits) == 0;
  endfunction
endpackage
