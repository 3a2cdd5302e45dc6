// A five-stage, in-order PTO core: fetch, rename, execute, memory and writeback.
module core import types::*, bugs::*; (
    input logic clock, reset,
    input word_t entry,
    output request_t code_request, data_request,
    input response_t code_response, data_response,
    output retired_t retired
);
  fetched_t fetched;
  micro_op_t micro_op;
  in_flight_t executed, memory_stage, accessed, writeback;
  write_t write, slow_write;
  register_t [2:0] source;
  word_t [2:0] operand;
  word_t redirect_pc;
  queues_t queues, redirect_queues;
  queue_values_t queue_values, restored;
  logic accepts, advance, redirect, invalidate, restore, memory_stalls, drained, cancels_load;

  assign advance = fetched.valid && accepts;
  assign write = '{writeback.writes, writeback.physical, writeback.record.result};
  assign retired = writeback.record;

  fetch fetch (
      .wanted(!fetched.valid || (accepts && micro_op.is_last)), .resolved(executed.record),
      .request(code_request), .response(code_response), .*);
  rename rename (.*);
  register_file registers (.write_is_load(writeback.record.loads), .*);
  execute execute (.offered(micro_op), .finished(executed), .*);
  load_store load_store (
      .given(memory_stage), .finished(accessed), .stalls(memory_stalls), .request(data_request),
      .response(data_response), .*);

  always_ff @(posedge clock) begin
    if (!memory_stalls) memory_stage <= executed;
    else if (bug(STALLED_STORE_TAKES_NEXT_DATA)) memory_stage.record.data <= executed.record.data;
    writeback <= accessed;
    if (cancels_load) writeback.writes <= 0;
    if (reset) {memory_stage, writeback} <= 0;
  end
endmodule
