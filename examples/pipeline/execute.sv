// Stage 3. Every trap and branch is decided here, so what gets past it will retire. The word that
// was fetched behind a redirect comes through as well, squashed, and must have no effect.
module execute import types::*, bugs::*; (
    input logic clock, reset,
    input micro_op_t offered,
    output logic accepts,
    input in_flight_t memory_stage, writeback,
    input logic memory_stalls, drained,
    output in_flight_t finished,
    output write_t slow_write,
    output logic redirect, invalidate, cancels_load,
    output word_t redirect_pc,
    output queues_t queues, redirect_queues,
    input queue_values_t queue_values,
    output logic restore,
    output queue_values_t restored
);
  micro_op_t op;
  decoded_t d;
  logic squashed, follows_trap, fires, completes, must_wait, unit_busy;
  word_t [2:0] operand;
  word_t pc, following, left, result, unextended, address, quotient, next_pc, value;
  block_t block, last_cycle_block, next_block, trapped_block, resumed_block;
  frame_t frame, next_frame, resumed_frame;
  trap_t trap, control_trap;
  logic misplaced, leaves, commits_first, loses_branch, reserved;
  logic [15:0] instruction_count, block_count, block_length;

  assign d = op.decoded;
  assign pc = op.fetched.pc;
  assign following = pc + 64'(op.fetched.length);
  assign queues = op.queues_before;

  // Whether an effect takes place, given the bugs that let it through in spite of a squash or a
  // trap.
  function automatic logic lands(bug_t after_branch, bug_t after_trap = NONE);
    return fires && !trap.valid &&
        (!squashed || bug(follows_trap && after_trap != NONE ? after_trap : after_branch));
  endfunction

  bypass bypass (.*);
  alu alu (.decoded(d), .frame_base(frame.caller_sp), .*);
  block_control control (.trap(control_trap), .*);

  assign address = bug(ADDRESS_CARRY_STOPS_AT_64_KIB) && d.base == FROM_REGISTER && d.has_immediate
      ? {left[63:16], result[15:0]} : result;
  assign loses_branch = (bug(BLOCK_OF_256_LOSES_BRANCH) && block_length >= 256) ||
                        (bug(BLOCK_65536_LOSES_BRANCH) && &block_count);

  divider divider (
      .start(d.kind == DIVIDE && lands(SQUASHED_DIVIDE_LANDS)),
      .cancel(redirect && bug(trap.valid ? TRAP_OVERTAKES_DIVIDE : BRANCH_CANCELS_DIVIDE)),
      .operation(d.operation), .left(operand[LEFT]), .right(operand[RIGHT]),
      .destination(op.destination), .result(quotient), .busy(unit_busy), .*);

  reservation reservation (
      .reserves(d.kind == LR &&
          (lands(SQUASHED_LR_RESERVES) || (fires && !squashed && bug(TRAPPING_LR_RESERVES)))),
      .stores(d.kind == STORE && completes),
      .tries(d.kind == SC && !squashed && (!trap.valid || trap.number == MISALIGNED) &&
          (fires || (op.fetched.valid && memory_stalls && bug(STALLED_SC_LOSES_RESERVATION)))),
      .fences(d.kind inside {FENCE_D, FENCE_I} && completes), .holds(reserved), .*);

  logic may_read, may_write, may_resume, enter;
  logic [3:0] ring;
  word_t system_value, handler, resumed_pc;
  queues_t resumed_queues;
  system_registers system (
      .address(d.immediate[23:0]), .value(system_value),
      .write(d.kind == SSRSET &&
          (lands(SQUASHED_SSRSET_LANDS) || (enter && bug(REFUSED_SSRSET_LANDS)))),
      .written(operand[LEFT]), .leave(restore), .block(trapped_block),
      .resume_at(trap.number != SERVICE ? pc :
                 bug(SERVICE_RESUMES_AT_PREDICTION) ? op.fetched.predicted : following),
      .resumed_values(restored), .*);

  function automatic trap_t here(logic condition, logic [5:0] number, logic [4:0] cause = 0);
    return '{condition, number, cause, pc};
  endfunction

  always_comb begin
    if (misplaced && !(bug(EMPTY_QUEUE_BEATS_MISPLACEMENT) && op.reads_empty_queue))
      trap = here(1, BLOCK_CONTROL);
    else if (d.kind == ILLEGAL || d.reserved || op.reads_empty_queue) trap = here(1, ILLEGAL_WORD);
    else
      case (d.kind)
        LOAD, STORE, LR, SC:
          trap = '{(address & ~(~64'd0 << d.size)) != 0 &&
                   (d.kind != SC || reserved || bug(FAILED_SC_CHECKS_ALIGNMENT)),
                   MISALIGNED, 0, address};
        LSRGET: trap =
            here(d.immediate > 2 || (d.immediate == 1 && block.is_system), BLOCK_CONTROL);
        SSRGET: trap = here(!may_read, ILLEGAL_WORD);
        SSRSET: trap = here(!may_write, ILLEGAL_WORD);
        BREAK: trap = here(1, BREAKPOINT, d.immediate[4:0]);
        ASSERT: trap = here(operand[LEFT] == 0, ASSERTION);
        ACRC:
          trap = d.immediate > 2 || ring <= 4'(d.immediate == 1) ? here(1, ILLEGAL_WORD)
                                                                 : here(1, SERVICE,
                                                                     d.immediate[4:0]);
        ACRE: trap = here(!may_resume, BAD_STATE);
        default: trap = control_trap;
      endcase
    trapped_block = commits_first && !misplaced && !d.reserved ? '0 : block;
    trapped_block.in_body |= block.active && d.kind inside {[COMPUTE:ACRE]};
    trapped_block.closing |= trap.number == SERVICE;
  end

  // A trap and ACRE move whole queues, so they wait until nothing older has still to write.
  logic waits_for_older, waits_for_unit, waits_for_stores;
  always_comb begin
    waits_for_older = (trap.valid || (d.kind == ACRE && !bug(ACRE_OVERTAKES_PUSH))) &&
        ((unit_busy && !bug(TRAP_OVERTAKES_DIVIDE)) ||
         ((memory_stage.writes || writeback.writes) && !bug(TRAP_SAVES_QUEUES_EARLY) &&
          !(bug(TRAP_CANCELS_OLDER_LOAD) && memory_stage.record.loads)));
    waits_for_unit = unit_busy && !slow_write.valid &&
        ((d.kind == DIVIDE && !bug(BUSY_UNIT_RESTARTS)) ||
         (op.destination != 0 && op.destination == slow_write.physical &&
             !bug(SLOW_WRITE_LANDS_LAST)));
    waits_for_stores = d.kind == FENCE_I && !bug(FENCE_OVERTAKES_STORES) &&
        (!drained || (memory_stage.record.stores && !bug(FENCE_MISSES_STORE_IN_MEMORY_STAGE)));
    fires = op.fetched.valid && !memory_stalls &&
            (squashed || !(must_wait || waits_for_older || waits_for_unit || waits_for_stores));
  end

  assign accepts = !op.fetched.valid || fires;
  assign completes = fires && !squashed && !trap.valid;
  assign enter = fires && trap.valid &&
      (!squashed || (bug(SQUASHED_WORD_TRAPS) && !follows_trap && d.kind == ILLEGAL));
  assign restore = completes && d.kind == ACRE;
  assign invalidate = completes && d.kind == FENCE_I;
  assign cancels_load = enter && bug(TRAP_CANCELS_OLDER_LOAD) && memory_stage.record.loads;

  function automatic logic guessed_right();
    word_t guess = op.fetched.predicted;
    if (bug(PREDICTED_TARGET_IS_TRUSTED) && guess != following && next_pc != following) return 1;
    if (bug(STRONG_PREDICTION_IS_TRUSTED) && op.fetched.predicted_strongly &&
        block.transfer == COND) return 1;
    if (bug(PREDICTION_OF_PLAIN_WORD_IS_TRUSTED) && d.kind == COMPUTE) return 1;
    return agree_in(guess, next_pc, bug(PREDICTION_IS_CHECKED_IN_12_BITS) ? 12 :
                                    bug(PREDICTION_IS_CHECKED_IN_16_BITS) ? 16 : 64);
  endfunction

  always_comb begin
    redirect = enter || restore || (invalidate && !bug(FENCE_KEEPS_FETCHED_WORD)) ||
               (completes && (op.is_last ? !guessed_right() : leaves));
    redirect_pc = enter ? handler : restore ? resumed_pc : next_pc;
    if (bug(RECOVERY_ASSUMES_4_BYTES) && completes && !restore && op.is_last &&
        next_pc == following && op.fetched.predicted != following)
      redirect_pc = pc + 4;
    redirect_queues = enter && !bug(TRAPPING_PUSH_COUNTS) ? op.queues_before : op.queues_after;
    if (bug(MISPREDICTED_PUSH_IS_LOST)) redirect_queues = op.queues_before;
    if (restore && !bug(ACRE_KEEPS_QUEUE_DEPTH))
      for (int queue = T; queue <= U; queue++) redirect_queues[queue].depth =
          resumed_queues[queue].depth;
  end

  always_comb
    case (d.kind)
      DIVIDE: value = quotient;
      SC: value = 64'(!reserved);
      SSRGET: value = system_value;
      START: value = pc + 2 + 2 * 64'(d.link);
      LSRGET:
        value = d.immediate == 0 ? block.start : d.immediate == 1 ? block.target :
                block.is_system ? 2 : 64'({block.taken, block.transfer, 4'b0});
      default: value = result;
    endcase

  logic writes, loads, stores;
  always_comb begin
    loads = d.kind inside {LOAD, LR};
    stores = d.kind == STORE || (d.kind == SC && (reserved || bug(FAILED_SC_STORES)));
    writes = lands(loads ? SQUASHED_LOAD_LANDS : SQUASHED_WRITE_LANDS, WRITE_AFTER_TRAP_LANDS) ||
             (enter && loads && bug(TRAPPING_LOAD_WRITES));
    writes &= !leaves || bug(d.kind == START ? UNTAKEN_CALL_LINKS : UNTAKEN_FRAME_MOVES_SP);
    writes &= op.destination != 0 &&
        !(d.kind == FRAME && frame.active && !bug(RESUMED_FRAME_MOVES_SP_AGAIN));
    writes &= !(bug(INSTRUCTION_65536_IS_DROPPED) && instruction_count >= 16'hfffc);
    stores &= lands(SQUASHED_STORE_LANDS, STORE_AFTER_TRAP_LANDS) ||
        (enter && bug(TRAPPING_STORE_LANDS));
    loads &= completes || writes;

    finished = '{writes: writes && d.kind != DIVIDE, physical: op.destination, kind: d.kind,
                 links: op.destination == 6'(RA) && (d.kind == START || d.base == FROM_PC),
                 unextended: d.word ? unextended : value, default: 0};
    finished.record = '{
        valid: completes || enter, is_last: op.is_last || leaves || enter, pc: pc,
        bits: op.fetched.bits, length: op.fetched.length, next_pc: redirect_pc,
        destination: writes ? d.destination : 0, result: value, loads: loads, stores: stores,
        is_signed: d.is_signed, size: d.size, address: address,
        data: operand[THIRD] & ~(~64'd0 << (8 << d.size)), trap: enter ? trap : '0};
  end

  always_ff @(posedge clock) begin
    if (accepts) {op, squashed, follows_trap} <= {offered, redirect, enter};
    else if (!bug(STALLED_OPERAND_GOES_STALE) || !memory_stalls) op.operand <= operand;
    if (!accepts && bug(SQUASH_IS_LOST_IN_A_STALL)) squashed <= 0;

    last_cycle_block <= block;
    if (completes) begin
      block <= restore ? resumed_block : next_block;
      frame <= restore ? resumed_frame : next_frame;
      instruction_count <= instruction_count + 1;
      block_count <= block_count + 16'(d.kind == START && !leaves);
      block_length <= d.kind == START ? 0 : block_length + 1;
    end else if (fires && squashed && !follows_trap) begin
      if (bug(SQUASHED_START_OPENS) && d.kind == START) block <= next_block;
      if (bug(SQUASHED_SETC_LANDS) && d.kind == SETC) block.taken <= next_block.taken;
    end
    if (enter || reset) {block, frame} <= 0;
    if (reset) {op.fetched.valid, instruction_count, block_count, block_length} <= 0;
  end
endmodule
