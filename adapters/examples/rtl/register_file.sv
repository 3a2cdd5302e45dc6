// The GPRs and the T and U queues, addressed by the five-bit codes of scalar instructions.
module register_file (
    input  logic        clock,
    input  logic        reset,
    input  logic [ 4:0] source,
    output logic [63:0] source_value,
    output logic        source_valid,  // a queue entry must have been pushed
    input  logic        write,
    input  logic [ 4:0] destination,
    input  logic [63:0] value
);
  localparam logic [4:0] GPR_COUNT = 24, PUSH_U = 30, PUSH_T = 31;

  // Clearing the written bits resets the GPRs in one cycle. That of r0 is never set.
  logic [63:0] gprs[0:GPR_COUNT-1];
  logic [GPR_COUNT-1:0] written;
  logic [255:0] t, u;  // the newest entry is the lowest
  logic [3:0] t_valid, u_valid;

  wire [511:0] queues = {u, t};
  wire [31:0] valid = {u_valid, t_valid, {24{1'b1}}};

  assign source_valid = valid[source];
  assign source_value = source >= GPR_COUNT ? queues[64*source[2:0]+:64] :
                        written[source] ? gprs[source] : 0;

  always_ff @(posedge clock)
    if (reset) begin
      written <= 0;
      {t_valid, u_valid} <= 0;
    end else if (write && destination == PUSH_T)
      {t, t_valid} <= {t[191:0], value, t_valid[2:0], 1'b1};
    else if (write && destination == PUSH_U)
      {u, u_valid} <= {u[191:0], value, u_valid[2:0], 1'b1};
    else if (write && destination != 0 && destination < GPR_COUNT) begin
      gprs[destination] <= value;
      written[destination] <= 1;
    end
endmodule
