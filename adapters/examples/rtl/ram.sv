// Bytes in rows of eight. A row reads as zero until it is written, so a reset takes one cycle.
module ram #(
    parameter int ADDRESS_BITS = 12
) (
    input  logic                    clock,
    input  logic                    reset,
    input  logic                    write,
    input  logic [ADDRESS_BITS-1:0] address,
    input  logic [             7:0] value,
    output logic [             7:0] result
);
  localparam int ROWS = 1 << ADDRESS_BITS - 3;

  logic [63:0] rows[0:ROWS-1];
  logic [ROWS-1:0] written;

  wire [ADDRESS_BITS-4:0] row = address[ADDRESS_BITS-1:3];
  wire [5:0] shift = {address[2:0], 3'b0};
  wire [63:0] bytes = written[row] ? rows[row] : 0;

  assign result = bytes[shift+:8];

  always_ff @(posedge clock)
    if (reset) written <= 0;
    else if (write) begin
      rows[row] <= bytes & ~(64'hff << shift) | 64'(value) << shift;
      written[row] <= 1;
    end
endmodule
