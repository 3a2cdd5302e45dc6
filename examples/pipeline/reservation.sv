// The 64 bytes that the last LR reserved.
module reservation import types::*, bugs::*; (
    input logic clock, reset,
    input word_t address,
    input logic reserves, stores, tries, fences,
    output logic holds
);
  logic valid, was_valid;
  word_t reserved;

  assign holds = valid && (was_valid || !bug(RESERVATION_ARRIVES_LATE)) &&
                 agree_in(address & ~64'd63, reserved, bug(RESERVATION_COMPARES_12_BITS) ? 12 : 64);

  always_ff @(posedge clock) begin
    was_valid <= valid;
    if (reserves) begin
      valid <= 1;
      if (!(bug(SECOND_LR_KEEPS_ADDRESS) && valid)) reserved <= address & ~64'd63;
    end
    if (reset || fences ||
        (tries && !bug(SC_KEEPS_RESERVATION) && (holds || !bug(SC_ELSEWHERE_KEEPS_RESERVATION))) ||
        (stores && holds && !bug(STORE_KEEPS_RESERVATION)))
      valid <= 0;
  end
endmodule
