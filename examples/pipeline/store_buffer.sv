// Four doublewords that wait for memory, oldest first. A store may merge into the newest, and a
// load takes each byte from the newest that has it.
module store_buffer import types::*, bugs::*; (
    input logic clock, reset,
    input request_t access,
    input logic push, pop,
    output logic empty, accepts,
    output request_t oldest,
    output word_t forwarded,
    output logic [7:0] forwarded_bytes
);
  request_t entries[4];
  logic [1:0] head, newest;
  logic [2:0] count;
  logic merges;

  assign empty = count == 0;
  assign oldest = entries[head];
  assign newest = head + count[1:0] - 2'd1;

  // The oldest entry may be on the bus already.
  assign merges = count > (bug(STORE_MERGES_INTO_DRAINING_ENTRY) ? 0 : 1) &&
                  agree_in(entries[newest].address, access.address, bug(MERGING_COMPARES_12_BITS) ?
                      12 : 64);
  assign accepts = merges || count < 4 || bug(FULL_BUFFER_DROPS_STORE);

  always_comb begin
    automatic int width = bug(FORWARDING_COMPARES_12_BITS) ? 12 :
        bug(FORWARDING_COMPARES_16_BITS) ? 16 :
                bug(FORWARDING_COMPARES_20_BITS) ? 20 : 64;
    {forwarded, forwarded_bytes} = 0;
    for (logic [2:0] age = 0; age < 4; age++) begin
      automatic logic [1:0] index = head + age[1:0];
      if (age < count + 3'(bug(DRAINED_ENTRY_IS_FORWARDED)) &&
          agree_in(entries[index].address, access.address, width) &&
          !(bug(FORWARDING_STOPS_AT_WRAP) && index < head)) begin
        if (bug(ONLY_NEWEST_STORE_IS_FORWARDED)) forwarded_bytes = 0;
        for (int b = 0; b < 8; b++)
          if (entries[index].bytes[b] && !(bug(OLDEST_STORE_IS_FORWARDED) && forwarded_bytes[b]))
              begin
            forwarded[8 * b +: 8] = entries[index].data[8 * b +: 8];
            forwarded_bytes[b] = 1;
          end
      end
    end
  end

  always_ff @(posedge clock) begin
    if (push && merges) begin
      for (int b = 0; b < 8; b++)
        if (access.bytes[b] && !(bug(MERGE_KEEPS_OLDER_BYTES) && entries[newest].bytes[b]))
          entries[newest].data[8 * b +: 8] <= access.data[8 * b +: 8];
      entries[newest].bytes <=
          access.bytes | (bug(MERGED_STORE_LOSES_BYTES) ? 0 : entries[newest].bytes);
    end else if (push && count < 4) begin
      entries[newest + 2'd1] <= access;
    end
    count <= count + 3'(push && !merges && count < 4) -
        3'(pop && !(bug(PUSH_HIDES_POP) && push && !merges));
    head <= head + 2'(pop);
    if (reset) {head, count} <= 0;
  end
endmodule
