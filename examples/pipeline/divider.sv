// The multi-cycle unit. A product takes 3 cycles, and a quotient 5 to 12, by the size of the
// dividend. Younger instructions run on meanwhile.
module divider import types::*, bugs::*; (
    input logic clock, reset, start, cancel,
    input function_t operation,
    input word_t left, right,
    input register_t destination,
    output word_t result,  // at once, for the record of the instruction alone
    output logic busy,
    output write_t slow_write
);
  logic [3:0] cycles;
  register_t register;
  word_t value, last_left, last_right, quotient;
  logic is_signed, was_division;

  always_comb begin
    is_signed = operation inside {DIV, REM};
    if (right == 0 || operation == MUL) quotient = 0;
    else if (!is_signed) quotient = left / right;
    else if (&right) quotient = -left;
    else quotient = $signed(left) / $signed(right);
    if (bug(UNSIGNED_DIVIDE_ENDS_EARLY) && !is_signed && $signed(left) < $signed(right))
      quotient = 0;
    result = operation == MUL ? left * right :
             operation inside {DIV, DIVU} ? quotient : left - right * quotient;
    if (bug(REMAINDER_BY_ZERO_LOSES_SIGN) && operation == REM && right == 0 && left[63])
      result = -left;
    if (bug(DIVIDER_REUSES_LAST_RESULT) && was_division && operation != MUL &&
        {left, right} == {last_left, last_right})
      result = value;
  end

  assign busy = cycles != 0;
  assign slow_write =
      '{cycles == 1 && (register != 0 || bug(QUOTIENT_IS_WRITTEN_TO_ZERO)), register, value};

  always_ff @(posedge clock) begin
    if (busy) cycles <= cycles - 1;
    if (reset || cancel) cycles <= 0;
    if (start && !(bug(START_IN_LAST_CYCLE_IS_LOST) && busy)) begin
      cycles <= operation == MUL ? 3 : 5 + 4'($clog2(left >> 1) / 8);
      {register, value, last_left, last_right} <= {destination, result, left, right};
      was_division <= operation != MUL;
    end
  end
endmodule
