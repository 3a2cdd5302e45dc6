// Joins the testbench to the example core. This is the file to rewrite for another core.
module example_target;
  logic clock, reset, set, step, get;
  logic [255:0] name;
  logic [63:0] index, value, state;
  logic known;

  logic retired, refused, trapped, active, has_catr, has_datr, has_ior;
  logic [2:0] has_dimension;
  logic [3:0] trap_class;
  logic [5:0] trap_number, catr;
  logic [7:0] ram_byte;
  logic [19:0] datr, ior;
  logic [47:0] dimensions;
  logic [63:0] trap_argument, tpc, gpr_value;

  wire is_gpr = name == "gpr" && index < 24;
  wire is_ram = name == "mem8" && index < 4096;
  wire is_tpc = name == "tpc";
  wire is_trap_argument = name == "trap.argument";
  wire can_set = is_gpr || is_ram || is_tpc || is_trap_argument;

  pto_testbench #(.NAME("example-header-unit")) testbench (
      .clock, .reset, .set, .step, .get, .name, .index, .value,
      .done(!step || retired),
      .unsupported(step && refused || set && !can_set || get && !known),
      .trap(trapped),
      .result(step ? 64'(trap_number) : state));

  example_core core (
      .clock, .reset, .issue(step && !retired), .length(index[3:0]), .word(value), .retired,
      .refused, .trapped, .trap_class, .trap_number, .trap_argument, .tpc,
      .write_gpr(set && is_gpr), .write_tpc(set && is_tpc),
      .write_trap_argument(set && is_trap_argument), .debug_gpr(index[4:0]), .debug_value(value),
      .gpr_value, .active, .catr, .datr, .ior, .dimensions, .has_catr, .has_datr, .has_ior,
      .has_dimension);

  ram memory (.clock, .reset, .write(set && is_ram), .address(index[11:0]), .value(value[7:0]),
              .result(ram_byte));

  always @* begin
    known = 1;
    state = 0;
    case (name)
      "gpr": {known, state} = {is_gpr, gpr_value};
      "mem8": {known, state} = {is_ram, 64'(ram_byte)};
      "tpc": state = tpc;
      "trap.argument": state = trap_argument;
      // Inner state is optional. It lets the probes of a vector find more.
      "trap.class": state = 64'(trap_class);
      "block.active": state = 64'(active);
      "catr.present": state = 64'(has_catr);
      "catr.release": state = 64'(catr[0]);
      "catr.acquire": state = 64'(catr[1]);
      "catr.atomic": state = 64'(catr[2]);
      "catr.far": state = 64'(catr[3]);
      "catr.trap": state = 64'(catr[4]);
      "catr.dr": state = 64'(catr[5]);
      "datr.present": state = 64'(has_datr);
      "datr.layout": state = 64'(datr[4:0]);
      "datr.rmode": state = 64'(datr[7:5]);
      "datr.type": state = 64'(datr[12:8]);
      "datr.canonicalize": state = 64'(datr[13]);
      "datr.sat": state = 64'(datr[14]);
      "datr.pad": state = 64'(datr[16:15]);
      "datr.cmode": state = 64'(datr[19:17]);
      "ior.present": state = 64'(has_ior);
      "ior.source": state = 64'(ior[5*index[1:0]+:5]);
      "ior.destination": state = 64'(ior[19:15]);
      "dim.present": state = 64'(has_dimension[index[1:0]]);
      "dim.value": state = 64'(dimensions[16*index[1:0]+:16]);
      default: known = 0;
    endcase
  end
endmodule
