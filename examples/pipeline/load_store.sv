// Stage 4. Loads and the store buffer share the data port, and a load goes first.
module load_store import types::*, bugs::*; (
    input logic clock, reset,
    input in_flight_t given,
    output in_flight_t finished,
    output logic stalls, drained,
    output request_t request,
    input response_t response
);
  request_t access, oldest;
  logic push, pop, accepts, draining, reads, covered, loaded_last_cycle;
  word_t forwarded, merged;
  logic [7:0] forwarded_bytes;
  retired_t record;

  store_buffer buffer (.empty(drained), .*);

  always_comb begin
    record = given.record;
    access.valid = 1;
    access.writes = record.stores;
    access.address = record.address & ~64'd7;
    if (bug(DATA_ADDRESS_LACKS_BIT_21)) access.address[21] = 0;
    access.data = record.data << 8 * record.address[2:0];
    access.bytes = ~(8'hff << (1 << record.size)) << record.address[2:0];
  end

  always_comb begin
    covered = bug(PARTIAL_STORE_COVERS_LOAD) ? (access.bytes & forwarded_bytes) != 0
                                             : (access.bytes & ~forwarded_bytes) == 0;
    reads = record.loads && !covered;
    request = reads && !draining ? access : drained ? '0 : oldest;
  end

  always_comb begin
    pop = request.valid && request.writes && response.done;
    push = record.stores && accepts;
    stalls = (record.stores && !accepts) ||
             (reads && ((draining && !bug(LOAD_TAKES_STORE_RESPONSE)) ||
                 !(response.done || (bug(SECOND_LOAD_IGNORES_WAIT) && loaded_last_cycle))));
    for (int b = 0; b < 8; b++)
      merged[8 * b +: 8] = forwarded_bytes[b] ? forwarded[8 * b +: 8] : response.data[8 * b +: 8];

    finished = stalls ? '0 : given;
    if (record.loads && !stalls) begin
      finished.record.data = merged >> 8 * record.address[2:0] & ~(~64'd0 << (8 << record.size));
      finished.record.result = record.is_signed && !(bug(FORWARDED_LOAD_IS_NOT_EXTENDED) && covered)
          ? sign_extended(finished.record.data, 8 << record.size) : finished.record.data;
      if (bug(SIGN_IGNORES_FORWARDED_BYTE) && record.is_signed && !covered)
        finished.record.result = finished.record.data | ~64'd0 << (8 << record.size) &
            sign_extended(response.data >> 8 * record.address[2:0], 8 << record.size);
    end
  end

  always_ff @(posedge clock) begin
    draining <= !reset && request.valid && request.writes && !response.done;
    loaded_last_cycle <= record.loads && !stalls;
  end
endmodule
