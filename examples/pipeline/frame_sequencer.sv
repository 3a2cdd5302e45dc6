// Splits a frame command into micro-ops: one that moves sp, an access for each register, and an
// end.
// FRET.STK loads its return address into the scratch register, and one more micro-op checks it.
module frame_sequencer import types::*, bugs::*; (
    input logic clock, reset, advance, redirect,
    input decoded_t whole,
    output decoded_t part,
    output logic is_first, is_last, writes_scratch
);
  logic [4:0] step, count, slot;
  logic checks_return;
  selector_t register;

  always_comb begin
    count = whole.last - whole.first + (whole.last < whole.first ? 23 : 1);
    checks_return = whole.frame == FRET_STK;
    slot = step - (checks_return && step > 1 ? 2 : 1);
    register = 5'(6'(whole.first) + 6'(slot) > 23 ? whole.first + slot - 5'd22 :
        whole.first + slot);
    if (bug(FRAME_RANGE_WRAPS_TO_SP) && register < whole.first) register--;
    is_first = step == 0;
    is_last = whole.kind != FRAME ||
              (!is_first && (slot == count || (bug(LONG_FRAME_STOPS_AT_16) && slot == 16)));
    writes_scratch = checks_return && step == 1;

    part = is_first ? whole : '0;
    if (is_first) begin
      part.reserved |= whole.kind == FRAME &&
          whole.immediate < (64'(count) - 64'(bug(FRAME_MAY_BE_A_SLOT_SHORT))) * 8;
    end else if (is_last) begin
      part.kind = FRAME_END;
    end else if (checks_return && step == 2) begin
      part.kind = FRAME_RETURN;
      part.destination = RA;
    end else begin
      part.kind = whole.frame == FENTRY ? STORE : LOAD;
      part.base = FROM_FRAME;
      part.has_immediate = 1;
      part.immediate = -8 * (64'(slot) + 1);
      part.size = 3;
      if (whole.frame == FENTRY) part.source[THIRD] = register;
      else if (!writes_scratch) part.destination = register;
    end
  end

  always_ff @(posedge clock) begin
    if (advance) step <= is_last ? 0 : step + 1;
    else if (bug(FRAME_STEPS_IN_A_STALL) && !is_first && !is_last) step <= step + 1;
    if (reset || (redirect && !bug(SQUASHED_FRAME_GOES_ON))) step <= 0;
  end
endmodule
