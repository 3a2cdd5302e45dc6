// The rules of blocks and frame commands: where an instruction may stand, what it does to the open
// block, and where control goes. It holds no state.
module block_control import types::*, bugs::*; (
    input micro_op_t op,
    input word_t [2:0] operand,
    input word_t result,
    input block_t block, last_cycle_block,
    input frame_t frame,
    input logic loses_branch,
    output logic misplaced,
    output trap_t trap,
    output logic leaves,  // the block that it commits branches, so it does nothing itself
    output logic commits_first,  // that commit stands even if it then traps
    output word_t next_pc,
    output block_t next_block,
    output frame_t next_frame
);
  decoded_t d;
  word_t pc, following, target, continuation;
  logic has_target, taken, branches, resumes;

  assign d = op.decoded;
  assign pc = op.fetched.pc;
  assign following = pc + 64'(op.fetched.length);
  assign has_target = block.active && !block.is_system;
  assign resumes = d.kind == FRAME && frame.active;

  always_comb
    case (d.kind)
      ILLEGAL, START, FRAME, FRAME_RETURN, FRAME_END: misplaced = 0;
      STOP: misplaced = !block.active;
      SETC: misplaced = block.closing || !block.active || block.transfer != COND ||
          block.condition_set;
      SET_TARGET: misplaced = block.closing || !has_target ||
          (op.fetched.length == 2 && block.target_set);
      LSRGET: misplaced = block.closing || !block.active;
      SSRGET, SSRSET, ACRC: misplaced = block.closing || !block.active;
      FENCE_D, FENCE_I, BREAK, ASSERT, ACRE: misplaced = block.closing || !block.is_system;
      default: misplaced = block.closing;
    endcase

  function automatic trap_t odd(word_t address);
    return '{address[0], ODD_TARGET, 0, address};
  endfunction

  function automatic block_t opened();
    opened = '{active: 1, is_system: d.is_system, transfer: d.transfer, start: pc, default: 0};
    opened.taken = d.transfer != COND && !d.is_system;
    case (d.transfer)
      FALL: opened.target = d.is_system ? 0 : following;
      RET: opened.target = operand[LEFT];
      IND, ICALL:
        opened.target = !has_target ? following :
                        bug(INDIRECT_START_READS_OLD_TARGET) ? last_cycle_block.target :
                            block.target;
      default: opened.target = pc + d.immediate;
    endcase
    if (bug(CONDITION_OUTLIVES_BLOCK) && block.transfer == COND) opened.taken |= block.taken;
    if (bug(SETC_FLAG_OUTLIVES_BLOCK)) opened.condition_set = block.condition_set;
    if (bug(TARGET_FLAG_OUTLIVES_BLOCK)) opened.target_set = block.target_set;
  endfunction

  always_comb begin
    taken = bug(CONDITION_ARRIVES_LATE) ? last_cycle_block.taken : block.taken;
    target = bug(TARGET_ARRIVES_LATE) && last_cycle_block.start == block.start
        ? last_cycle_block.target : block.target;
    branches = block.active && (block.transfer == COND ? taken : block.transfer != FALL) &&
        !loses_branch;
    continuation = branches ? target : d.kind == STOP ? following : pc;

    {trap, leaves, commits_first} = 0;
    next_pc = following;
    next_frame = frame;
    next_block = block;
    next_block.in_body |= block.active && d.kind inside {[COMPUTE:ACRE]};
    case (d.kind)
      JUMP: begin
        next_pc = result;
        trap = odd(result);
      end
      SETC: {next_block.taken, next_block.condition_set} = {result[0], 1'b1};
      SET_TARGET: begin
        next_block.target = operand[LEFT];
        next_block.target_set |= op.fetched.length == 2;
      end
      STOP: begin
        trap = odd(bug(UNTAKEN_ODD_TARGET_TRAPS) && block.transfer == COND ? target : continuation);
        next_pc = continuation;
        next_block = '0;
      end
      START: begin
        next_block = opened();
        trap = odd(next_block.target[0] ? next_block.target : continuation);
        leaves = continuation != pc;
        if (leaves && !bug(UNTAKEN_START_OPENS)) next_block = '0;
        if (leaves) next_pc = continuation;
        if (bug(BRANCH_TO_NEXT_START_SKIPS_IT) && branches && !leaves) next_block = '0;
      end
      FRAME:
        if (resumes) begin
          trap = '{frame.pc != pc || frame.kind != d.frame, ILLEGAL_WORD, 0, pc};
        end else begin
          leaves = continuation != pc;
          commits_first = !leaves;
          next_block = '0;
          trap = odd(leaves ? continuation : operand[THIRD]);
          if (leaves) next_pc = continuation;
          else
            next_frame = '{1, d.frame, pc, d.frame == FENTRY ? operand[LEFT] : result,
                           d.frame == FRET_RA ? operand[THIRD] : following};
        end
      FRAME_RETURN: begin
        trap = odd(operand[LEFT]);
        next_frame.target = operand[LEFT];
      end
      FRAME_END: begin
        next_pc = frame.target;
        next_frame.active = 0;
      end
      default: ;
    endcase
  end
endmodule
