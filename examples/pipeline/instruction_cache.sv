// Direct-mapped, 32 lines of 32 bytes. It does not see stores: only FENCE.I empties it.
module instruction_cache import types::*, bugs::*; (
    input logic clock, reset, invalidate,
    input word_t pc,
    output logic hit, refilling,
    output word_t bits,
    output logic [3:0] length,
    output request_t request,
    input response_t response
);
  word_t data[128], tags[32];
  logic [31:0] valid;
  word_t refill;  // the address of the next doubleword to read

  function automatic logic holds(word_t address);
    int width = bug(CACHE_TAG_HAS_16_BITS) ? 16 : bug(CACHE_TAG_HAS_20_BITS) ? 20 : 64;
    return valid[address[9:5]] && agree_in(tags[address[9:5]], address & ~64'd31, width);
  endfunction

  word_t second, window, missing;
  logic [3:0] needed;
  always_comb begin
    second = (pc | 7) + 1;
    if (bug(WORD_WRAPS_IN_PAGE)) second[63:12] = pc[63:12];
    window = 64'({data[second[9:3]], data[pc[9:3]]} >> 8 * pc[2:0]);
    if (window[3:1] == 7) length = window[0] ? 8 : 6;
    else length = window[0] || (window[31:0] & 32'hf83f000f) == 32'h50160002 ? 4 : 2;
    bits = window & ~(~64'd0 << 8 * length);

    // What may be the first half of a call needs its second half to say so.
    needed = window[3:0] == 2 ? 4 : length;
    if (bug(LONG_WORD_MISSES_SECOND_LINE) && needed > 4) needed = 4;
    missing = holds(pc) ? second : pc;
    hit = holds(pc) && (4'(pc[2:0]) + needed <= 8 || holds(second) ||
                        (bug(SECOND_LINE_IS_NOT_CHECKED) && valid[second[9:5]]));
  end

  assign request = '{valid: refilling, address: refill, default: 0};

  always_ff @(posedge clock) begin
    if (refilling && response.done) begin
      data[refill[9:3]] <= response.data;
      refill <= refill + 8;
      if (refill[4:3] == 2 && bug(LINE_IS_VALID_A_BEAT_EARLY)) valid[refill[9:5]] <= 1;
      if (refill[4:3] == 3) begin
        refilling <= 0;
        valid[refill[9:5]] <= 1;
        if (bug(REFILL_FOLLOWS_REDIRECT) && pc[9:5] == refill[9:5]) tags[pc[9:5]] <= pc & ~64'd31;
      end
    end else if (!refilling && !hit) begin
      refilling <= 1;
      refill <= missing & ~64'd31;
      tags[missing[9:5]] <= missing & ~64'd31;
      if (!bug(REFILL_KEEPS_LINE_VALID)) valid[missing[9:5]] <= 0;
    end
    if (reset || (invalidate && !bug(FENCE_KEEPS_CACHE))) begin
      valid <= !reset && bug(FENCE_KEEPS_LAST_LINE) ? valid & 32'h8000_0000 : 0;
      if (reset || !bug(FENCE_KEEPS_REFILL)) refilling <= 0;
    end
  end
endmodule
