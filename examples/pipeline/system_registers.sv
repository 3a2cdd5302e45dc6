// The system registers, and what a trap saves in them and ACRE takes back.
module system_registers import types::*, bugs::*; (
    input logic clock, reset,
    input logic [23:0] address,
    output logic may_read, may_write,
    output word_t value,
    input logic write,
    input word_t written,
    output logic [3:0] ring,

    input logic enter, leave,
    input trap_t trap,
    input word_t resume_at,
    input block_t block,
    input frame_t frame,
    input queues_t queues,
    input queue_values_t queue_values,
    output word_t handler,

    output logic may_resume,
    output word_t resumed_pc,
    output block_t resumed_block,
    output frame_t resumed_frame,
    output queues_t resumed_queues,
    output queue_values_t resumed_values
);
  localparam logic [7:0] ECSTATE = 'h00, EVBASE = 'h01, TRAPNO = 'h02, TRAPARG0 = 'h03,
                         ECONFIG = 'h07, EOIEI = 'h0a, TIMER_TIME = 'h20, EBARG0 = 'h40,
                         BPC = 'h41, BPCN = 'h42, TPC = 'h43, QUEUES = 'h45;
  localparam logic [7:0] CORE_STATE = 'h20;

  typedef struct packed {
    logic valid;
    block_t block;
    frame_t frame;
    queues_t queues;
  } context_t;

  word_t common[256], of_ring[16][256], cycle, control;
  context_t saved[2], returning;
  logic is_of_ring;
  logic [3:0] trap_ring, last_cycle_ring;
  logic [7:0] trap_count;
  struct packed {
    logic valid;
    logic [15:0] address;
    word_t value;
  } overwritten;  // by the last cycle's write

  function automatic word_t late(bug_t which, logic [3:0] bank, logic [7:0] index);
    return bug(which) && overwritten.valid && overwritten.address == {bank, 4'hf, index}
        ? overwritten.value : of_ring[bank][index];
  endfunction

  assign ring = common[CORE_STATE][3:0];
  assign is_of_ring = address[11:8] == 'hf;

  always_comb begin
    if (is_of_ring) begin
      may_write = address[7:0] inside {[0:3], [5:7], 'h21, 'h30, 'h31, ['h40:'h51], ['h90:'h97],
                                       'ha0, 'ha1, ['hb0:'hb7]} || address inside {['h1f10:'h1f16]};
      may_read = may_write || address[7:0] inside {8, 9, TIMER_TIME, 'h80};
      may_write |= address[7:0] == EOIEI;
      if ((bug(RING_ARRIVES_LATE) ? last_cycle_ring : ring) != 0 || address[23:16] != 0)
        {may_read, may_write} = 0;
      value = address[7:0] == TIMER_TIME ? cycle
                                         : late(SSRGET_READS_BEFORE_SSRSET, address[15:12],
                                             address[7:0]);
    end else begin
      may_write = address inside {0, 1, 'h20, 'h25};
      may_read = may_write || address inside {'h10, ['h21:'h27], 'h50, 'h51, 'hc00};
      value = address inside {'h10, 'hc00} ? cycle : common[address[7:0]];
    end
  end

  always_comb begin
    trap_ring = {3'b0, trap.number == SERVICE ? trap.cause == 1 : ring != 0};
    handler = late(EVBASE_ARRIVES_LATE, trap_ring, EVBASE);
    if (bug(HANDLER_COMES_FROM_OLD_RING)) handler = of_ring[ring][EVBASE];
    if (handler == 0) handler = trap.argument;
  end

  always_comb begin
    returning = saved[ring[0]];
    control = of_ring[ring][EBARG0];
    resumed_pc = late(RESUME_ADDRESS_ARRIVES_LATE, ring, TPC);
    resumed_frame = returning.frame;
    resumed_queues = returning.queues;
    resumed_block = returning.block;
    {resumed_block.in_body, resumed_block.active} = control[6:5];
    resumed_block.is_system = control[10:7] == 2;
    resumed_block.transfer = transfer_t'(control[13:11]);
    resumed_block.taken = control[14] && !(bug(ACRE_LOSES_CONDITION) && control[13:11] == COND);
    resumed_block.start = of_ring[ring][BPC];
    if (!bug(ACRE_IGNORES_NEW_TARGET)) resumed_block.target = of_ring[ring][BPCN];
    for (int i = 0; i < 8; i++) resumed_values[i / 4][i % 4] = of_ring[ring][QUEUES + 8'(i)];
    may_resume = ring < 2 && returning.valid && control[4] && control[63:15] == 0 &&
                 control[3:0] == of_ring[ring][ECSTATE][3:0] &&
                     control[10:7] inside {[0:2], [5:8]} &&
                 control[13:11] != 7 && control[6:5] != 2'b10 && !resumed_block.start[0] &&
                 !resumed_pc[0];
  end

  always_ff @(posedge clock) begin
    cycle <= cycle + 1;
    last_cycle_ring <= ring;
    overwritten <= '{write, address[15:0], value};
    if (write) begin
      if (!is_of_ring) common[address[7:0]] <= written;
      else if (address[7:0] == EOIEI) of_ring[address[15:12]][TRAPNO][63:62] <= 0;
      else
        of_ring[address[15:12]][address[7:0]] <=
            address[7:0] == TRAPNO ? written & 64'hc000_ffff_ff00_003f : written;
    end

    if (enter) begin
      trap_count <= trap_count + 1;
      saved[trap_ring[0]] <= '{1, block, frame, queues};
      of_ring[trap_ring][ECSTATE] <= {common[CORE_STATE][63:5], block.in_body, ring};
      of_ring[trap_ring][EBARG0] <= 64'({block.taken, block.transfer, 2'b0, block.is_system, 1'b0,
                                         block.in_body, block.active, 1'b1, ring});
      of_ring[trap_ring][BPC] <= block.start;
      of_ring[trap_ring][BPCN] <= block.target;
      of_ring[trap_ring][TPC] <= resume_at;
      for (int i = 0; i < 8; i++) of_ring[trap_ring][QUEUES + 8'(i)] <= queue_values[i / 4][i % 4];
      of_ring[trap_ring][TRAPNO] <=
          {2'b01, 33'b0, trap.cause, 18'b0, bug(TRAP_256_IS_MISNUMBERED) && &trap_count ? 6'b0 :
              trap.number};
      if (bug(TRAP_KEEPS_OLD_CAUSE) && !(trap.number inside {BREAKPOINT, SERVICE}))
        of_ring[trap_ring][TRAPNO][28:24] <= of_ring[trap_ring][TRAPNO][28:24];
      if (!(bug(THIRD_TRAP_KEEPS_ARGUMENT) && trap_count == 2))
        of_ring[trap_ring][TRAPARG0] <=
            bug(TRAP_ARGUMENT_HAS_32_BITS) ? 64'(trap.argument[31:0]) : trap.argument;
      common[CORE_STATE][3:0] <= trap_ring;
    end
    if (leave) begin
      saved[ring[0]].valid <= 0;
      of_ring[ring][EBARG0][4] <= 0;
      common[CORE_STATE] <= of_ring[ring][ECSTATE];
    end
    if (reset) begin
      {cycle, trap_count, saved[0].valid, saved[1].valid} <= 0;
      common['h23] <= 1;  // VERSION
      for (int bank = 0; bank < 16; bank++) of_ring[bank][ECONFIG] <= 3;
    end
  end
endmodule
