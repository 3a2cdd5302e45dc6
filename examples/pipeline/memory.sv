// 16 MiB of RAM at address 0, with two ports and seeded wait states. Elsewhere, reads give 0.
module memory import types::*; (
    input logic clock, reset,
    input logic [31:0] seed,
    input request_t code_request, data_request,
    output response_t code_response, data_response
);
  logic [7:0] bytes[1 << 24];
  logic [31:0] random;
  logic [2:0] code_wait, data_wait;
  word_t last_read;

  function automatic word_t doubleword(word_t address);
    doubleword = 0;
    if (address[63:24] == 0)
      for (int b = 0; b < 8; b++) doubleword[8 * b +: 8] = bytes[{address[23:3], 3'(b)}];
  endfunction

  // A read waits up to 3 cycles. A write waits 2 to 5, so that the store buffer fills.
  logic [2:0] data_waited;
  always_comb begin
    code_response.done = code_request.valid && code_wait == 0;
    code_response.data = code_response.done ? doubleword(code_request.address) : 0;
    data_response.done = data_request.valid &&
        data_waited >= data_wait + (data_request.writes ? 2 : 0);
    data_response.data = data_response.done ? doubleword(data_request.address) : last_read;
  end

  always_ff @(posedge clock) begin
    random <= random * 1664525 + 1013904223;
    if (code_request.valid) code_wait <= code_wait == 0 ? 3'(random[31:30] == 0) : code_wait - 1;
    data_waited <= data_request.valid && !data_response.done ? data_waited + 1 : 0;
    if (data_response.done) begin
      data_wait <= random[29] ? 0 : 3'(random[28:27]);
      last_read <= data_response.data;
      if (data_request.writes && data_request.address[63:24] == 0)
        for (int b = 0; b < 8; b++)
          if (data_request.bytes[b])
            bytes[{data_request.address[23:3], 3'(b)}] <= data_request.data[8 * b +: 8];
    end
    if (reset) {random, code_wait, data_wait} <= {seed, 6'b0};
  end
endmodule
