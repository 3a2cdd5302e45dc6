// Three read ports, and a write port each for the pipeline and the multi-cycle unit. A read sees a
// write of the same cycle. A trap reads both queues whole, and ACRE writes them whole.
module register_file import types::*, bugs::*; (
    input logic clock, reset,
    input register_t [2:0] source,
    output word_t [2:0] operand,
    input write_t write, slow_write,
    input logic write_is_load, memory_stalls,
    input queues_t queues,
    output queue_values_t queue_values,
    input logic restore,
    input queue_values_t restored
);
  word_t registers[48];

  always_comb
    for (int i = LEFT; i <= THIRD; i++) begin
      operand[i] = registers[source[i]];
      if ((write.valid || (bug(WRITE_THROUGH_IGNORES_ENABLE) && source[i] != 0)) &&
          write.physical == source[i] && !operand_bug(LEFT_MISSES_WRITE_THROUGH, i))
        operand[i] = write.value;
      if (slow_write.valid && slow_write.physical == source[i] &&
          !bug(SLOW_RESULT_MISSES_WRITE_THROUGH))
        operand[i] = slow_write.value;
    end

  always_comb
    for (int queue = T; queue <= U; queue++)
      for (int age = 0; age < 4; age++)
        queue_values[queue][age] = registers[ring_register(queue, queues[queue].newest - 3'(age))];

  always_ff @(posedge clock) begin
    if (write.valid && !(bug(LOAD_LOSES_WRITE_PORT) && write_is_load && slow_write.valid))
      registers[write.physical] <= write.value;
    if (slow_write.valid && !(bug(SLOW_RESULT_LOSES_WRITE_PORT) && write.valid) &&
        !(bug(QUOTIENT_IS_LOST_IN_A_STALL) && memory_stalls))
      registers[slow_write.physical] <= slow_write.value;
    if (restore)
      for (int queue = T; queue <= U; queue++)
        for (int age = 0; age < 4; age++)
          if (!(bug(ACRE_LOSES_U) && queue == U))
            registers[ring_register(queue, queues[queue].newest - 3'(age))] <= restored[queue][age];
    if (reset) for (int i = 0; i < 48; i++) registers[i] <= 0;
  end
endmodule
