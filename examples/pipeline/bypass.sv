// Gives the execute stage the newest value of each operand, or tells it to wait for one.
module bypass import types::*, bugs::*; (
    input micro_op_t op,
    input in_flight_t memory_stage, writeback,
    input logic unit_busy,
    input write_t slow_write,  // its register counts while the unit is busy
    output word_t [2:0] operand,
    output logic must_wait
);
  function automatic logic writes(in_flight_t stage, register_t source);
    register_t ignored = bug(BYPASS_TAG_LACKS_BIT_4) && !source[5] ? 16 :
                         bug(BYPASS_CONFUSES_T_AND_U) && source[5] ? 8 : 0;
    if (stage.record.valid && bug(ZERO_IS_BYPASSED) && stage.kind == COMPUTE && source == 0)
      return stage.physical == 0;
    if (stage.record.valid && bug(STORE_IS_BYPASSED_AS_A_WRITE) && stage.kind == STORE)
      return source != 0 && source == 6'(stage.record.bits[11:7]);
    return stage.writes && source != 0 && (stage.physical | ignored) == (source | ignored);
  endfunction

  function automatic logic is_cut(int i);
    kind_t from = memory_stage.kind, to = op.decoded.kind;
    return operand_bug(LEFT_MISSES_MEMORY_STAGE, i) ||
           (bug(T_IS_NOT_BYPASSED) && op.source[i][5:3] == 3'b100) ||
           (bug(U_IS_NOT_BYPASSED) && op.source[i][5:3] == 3'b101) ||
           (bug(LINK_IS_NOT_BYPASSED) && memory_stage.links) ||
           (bug(SC_RESULT_IS_NOT_BYPASSED) && from == SC) ||
           (bug(SSRGET_IS_NOT_BYPASSED) && from == SSRGET) ||
           (bug(SETC_IS_NOT_BYPASSED) && to == SETC) || (bug(JR_IS_NOT_BYPASSED) && to == JUMP) ||
           (bug(RETURN_IS_NOT_BYPASSED) && to == START) ||
           (bug(TARGET_IS_NOT_BYPASSED) && to == SET_TARGET) ||
           (bug(SSRSET_IS_NOT_BYPASSED) && to == SSRSET) ||
           (bug(DIVIDER_IS_NOT_BYPASSED) && to == DIVIDE) ||
           (bug(FRAME_IS_NOT_BYPASSED) && to == FRAME) ||
           (bug(PREDICATE_IS_NOT_BYPASSED) && to == COMPUTE && i == THIRD) ||
           (bug(ONE_BYPASS_FOR_TWO_OPERANDS) && i != LEFT && op.source[i] == op.source[LEFT]);
  endfunction

  always_comb begin
    operand = op.operand;
    must_wait = 0;
    for (int i = LEFT; i <= THIRD; i++) begin
      automatic logic older = writes(writeback, op.source[i]) &&
          !operand_bug(LEFT_MISSES_WRITEBACK, i);
      if (older)
        operand[i] = bug(LOAD_BYPASS_IS_NOT_EXTENDED) && writeback.record.loads
            ? writeback.record.data : writeback.record.result;

      if (unit_busy && slow_write.physical == op.source[i] && op.source[i] != 0) begin
        if (!slow_write.valid) must_wait |= !operand_bug(LEFT_USES_QUOTIENT_EARLY, i);
        else if (!bug(SLOW_RESULT_IS_NOT_BYPASSED)) operand[i] = slow_write.value;
      end

      if (writes(memory_stage, op.source[i])) begin
        if (bug(BYPASS_CANCELS_WAIT)) must_wait = 0;
        if (memory_stage.record.loads && !(bug(LR_IS_NOT_AWAITED) && memory_stage.kind == LR))
          must_wait |= !operand_bug(LEFT_USES_LOAD_EARLY, i) &&
                       !(bug(SECOND_LOAD_HIDES_FIRST) && writeback.record.valid &&
                           writeback.record.loads);
        else if (!is_cut(i) && !(bug(OLDER_WRITER_WINS) && older))
          operand[i] = bug(WORD_BYPASS_IS_NOT_EXTENDED) ? memory_stage.unextended
                                                        : memory_stage.record.result;
      end
    end
  end
endmodule
