// 64 MiB of RAM at address 0, with two ports and seeded wait states. Elsewhere, reads give 0.
module memory import types::*; (
    input logic clock, reset,
    input logic [31:0] seed,
    input request_t code_request, data_request,
    output response_t code_response, data_response
);
  word_t doublewords[int];  // sparse, since clearing all of it would take longer than most programs
  logic [31:0] random;
  logic [2:0] code_wait, data_wait, data_waited;
  word_t last_read;

  function automatic word_t doubleword(word_t address);
    int index = int'(address[25:3]);
    return address[63:26] == 0 && doublewords.exists(index) != 0 ? doublewords[index] : 0;
  endfunction

  function automatic logic [7:0] read_byte(word_t address);
    return 8'(doubleword(address) >> 8 * address[2:0]);
  endfunction

  function automatic void write_doubleword(word_t address, word_t value);
    if (address[63:26] == 0) doublewords[int'(address[25:3])] = value;
  endfunction

  function automatic void write_byte(word_t address, logic [7:0] value);
    word_t whole = doubleword(address);
    whole[8 * address[2:0] +: 8] = value;
    write_doubleword(address, whole);
  endfunction

  function automatic void load_hex(string path);
    logic [7:0] bytes[int];
    $readmemh(path, bytes);
    foreach (bytes[address]) write_byte(64'(address), bytes[address]);
  endfunction

  // A read waits up to 3 cycles. A write waits 2 to 5, so that the store buffer fills.
  always_comb begin
    code_response = '{code_request.valid && code_wait == 0, 0};
    if (code_response.done) code_response.data = doubleword(code_request.address);
  end
  always_comb begin
    data_response.done =
        data_request.valid && data_waited >= data_wait + (data_request.writes ? 2 : 0);
    data_response.data = last_read;
    if (data_response.done) data_response.data = doubleword(data_request.address);
  end

  always @(posedge clock) begin
    random <= random * 1664525 + 1013904223;
    if (code_request.valid) code_wait <= code_wait == 0 ? 3'(random[31:30] == 0) : code_wait - 1;
    data_waited <= data_request.valid && !data_response.done ? data_waited + 1 : 0;
    if (data_response.done) begin
      data_wait <= random[29] ? 0 : 3'(random[28:27]);
      last_read <= data_response.data;
    end
    if (reset) {random, code_wait, data_wait} <= {seed, 6'b0};
  end

  always @(negedge clock)
    if (data_response.done && data_request.writes)
      for (int b = 0; b < 8; b++)
        if (data_request.bytes[b])
          write_byte(data_request.address + 64'(b), data_request.data[8 * b +: 8]);
endmodule
