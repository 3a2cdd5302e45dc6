// Stage 2. It turns queue positions into registers of a ring, so that they bypass as GPRs do. The
// rings' pointers run ahead of execution, and a redirect puts them back.
module rename import types::*, bugs::*; (
    input logic clock, reset,
    input fetched_t fetched,
    input logic advance, redirect,
    input queues_t redirect_queues,
    output register_t [2:0] source,
    input word_t [2:0] operand,
    output micro_op_t micro_op
);
  decoded_t whole, part;
  logic is_first, is_last, writes_scratch, reads_empty_queue, pushes;
  queues_t queues, pushed;
  register_t destination;
  logic [15:0] push_count;

  decoder decoder (.bits(fetched.bits), .length(fetched.length), .decoded(whole));
  frame_sequencer frames (.*);

  always_comb begin
    reads_empty_queue = 0;
    for (int i = LEFT; i <= THIRD; i++) begin
      automatic queue_t queue = queues[part.source[i][2]];
      automatic logic [2:0] age = 3'(part.source[i][1:0]), index = queue.newest - age;
      if (bug(QUEUE_RING_WRAPS_WRONGLY) && age == 3 && queue.newest == 2) index = 0;
      source[i] = part.source[i] < 24 ? 6'(part.source[i]) :
          ring_register(int'(part.source[i][2]), index);
      if (bug(U_IS_CHECKED_AGAINST_T)) queue.depth = queues[T].depth;
      reads_empty_queue |= part.source[i] >= 24 && age >= queue.depth &&
          !(bug(THIRD_READS_EMPTY_QUEUE) && i == THIRD);
    end
    if (part.kind == FRAME_RETURN) source[LEFT] = SCRATCH;
  end

  always_comb begin
    automatic int queue = part.destination == PUSH_T ? T : U;
    pushed = queues;
    pushes = part.destination >= PUSH_U;
    destination = writes_scratch ? SCRATCH : part.destination < 24 ? 6'(part.destination) : 0;
    if (pushes && !(bug(PUSH_65536_IS_DROPPED) && &push_count)) begin
      pushed[queue].newest++;
      if (pushed[queue].depth < 4) pushed[queue].depth++;
      else if (bug(QUEUE_DEPTH_WRAPS) && push_count[7:0] == 255) pushed[queue].depth = 1;
      destination = ring_register(queue, pushed[queue].newest);
    end
  end

  assign micro_op = '{fetched, part, is_first, is_last, source, destination, reads_empty_queue,
                      queues, pushed, operand};

  always_ff @(posedge clock) begin
    if (advance || (fetched.valid && bug(STALLED_PUSH_COUNTS_TWICE))) begin
      queues <= pushed;
      push_count <= push_count + 16'(pushes);
    end
    if (redirect && !(bug(SQUASHED_PUSH_COUNTS) && advance && pushes)) queues <= redirect_queues;
    if (reset) {queues, push_count} <= 0;
  end
endmodule
