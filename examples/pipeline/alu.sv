// Single-cycle results, and the addresses of accesses and jumps.
module alu import types::*, bugs::*; (
    input decoded_t decoded,
    input word_t pc, frame_base,
    input word_t [2:0] operand,
    output word_t left, result, unextended
);
  word_t right;
  logic less, selects_left;
  always_comb begin
    case (decoded.base)
      FROM_PC: left = pc;
      FROM_PC_WORD: left = pc & ~64'd3;
      FROM_FRAME: left = frame_base;
      default: left = operand[LEFT];
    endcase
    case (decoded.modifier)
      SIGNED_WORD: right = sign_extended(operand[RIGHT], 32);
      UNSIGNED_WORD: right = 64'(operand[RIGHT][31:0]);
      NEGATED: right = -operand[RIGHT];
      INVERTED: right = ~operand[RIGHT];
      default: right = operand[RIGHT];
    endcase
    right = decoded.has_immediate ? decoded.immediate : right << decoded.shift;
    if (bug(WORD_IS_EXTENDED_AFTER_SHIFT) && decoded.modifier == SIGNED_WORD)
      right = sign_extended(right, 32);
    less = bug(SIGNED_COMPARE_OVERFLOWS) ? $signed(left - right) < 0
                                         : $signed(left) < $signed(right);
    selects_left = !agree_in(operand[THIRD], 0, bug(SELECT_TESTS_32_BITS) ? 32 : 64);
    case (decoded.operation)
      SUB: unextended = left - right;
      AND: unextended = left & right;
      OR: unextended = left | right;
      XOR: unextended = left ^ right;
      SLL: unextended = left << right[5:0];
      SRL: unextended = left >> right[5:0];
      SRA: unextended = $signed(left) >>> right[5:0];
      SELECT: unextended = selects_left ? left : right;
      EQ, NE: unextended = 64'((left == right) == (decoded.operation == EQ));
      LT, GE: unextended = 64'(less == (decoded.operation == LT));
      LTU, GEU: unextended = 64'((left < right) == (decoded.operation == LTU));
      default: unextended = left + right;
    endcase
    result = decoded.word ? sign_extended(unextended, 32) : unextended;
  end
endmodule
