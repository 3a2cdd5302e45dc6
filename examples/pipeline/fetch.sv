// Stage 1. A branch target buffer guesses the next address; the execute stage checks every guess.
module fetch import types::*, bugs::*; (
    input logic clock, reset,
    input word_t entry,
    input logic wanted,  // the next stage takes a new word
    input logic redirect, invalidate,
    input word_t redirect_pc,
    input retired_t resolved,
    output fetched_t fetched,
    output request_t request,
    input response_t response
);
  word_t pc, bits, predicted;
  logic hit, refilling;
  logic [3:0] length;
  instruction_cache cache (.*);

  // The tag is short, so any word can be taken for a branch.
  typedef struct packed {
    logic [5:0] tag;
    logic [1:0] confidence;
    word_t target;
  } guess_t;
  guess_t guesses[32], guess, old;
  logic guessed, branched;

  always_comb begin
    guess = guesses[pc[5:1]];
    guessed = guess.tag == pc[11:6] && guess.confidence[1];
    predicted = guessed ? guess.target : pc + 64'(length);
    old = guesses[resolved.pc[5:1]];
    branched = resolved.next_pc != resolved.pc + 64'(resolved.length);
  end

  always_ff @(posedge clock) begin
    if (wanted) begin
      fetched <= '{hit, pc, bits, predicted, length, guessed && guess.confidence == 3};
      if (hit) pc <= bug(FETCH_WRAPS_AT_64_KIB) && !guessed ? {pc[63:16], predicted[15:0]} :
          predicted;
    end
    if (!hit && bug(MISS_DROPS_STALLED_WORD)) fetched.valid <= 0;
    if (redirect) begin
      fetched.valid <= 0;
      if (!(bug(REDIRECT_IS_LOST_IN_A_MISS) && refilling && response.done) &&
          !(bug(PREDICTION_BEATS_REDIRECT) && wanted && hit && guessed))
        pc <= redirect_pc;
    end
    if (resolved.valid && resolved.is_last && !resolved.trap.valid) begin
      if (branched)
        guesses[resolved.pc[5:1]] <=
            '{resolved.pc[11:6], old.tag == resolved.pc[11:6] && old.confidence[1] ? 3 : 2,
              resolved.next_pc};
      else if (old.tag == resolved.pc[11:6] && old.confidence != 0)
        guesses[resolved.pc[5:1]].confidence <= old.confidence - 1;
    end
    if (reset) begin
      pc <= entry;
      fetched.valid <= 0;
      guesses <= '{default: '0};
    end
  end
endmodule
