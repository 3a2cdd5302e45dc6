// Speaks the pto-avs pipe protocol on standard input and output, in front of any core.
//
// It drives the clock and raises one of reset, set, step and get. The request is held until a
// rising edge at which done is 1, and the answer is what the inputs show just before that edge.
// A reset needs no done. A mem64 request arrives as eight mem8 requests.
module pto_testbench #(
    parameter NAME = "unnamed",  // one word, for reports
    parameter ISA = "0.58.3",
    parameter int RESET_CYCLES = 1
) (
    output logic         clock,
    output logic         reset,
    output logic         set,
    output logic         step,
    output logic         get,
    output logic [255:0] name,         // compare it with a string such as "gpr"
    output logic [ 63:0] index,        // for a step, the length in bytes
    output logic [ 63:0] value,        // for a step, the word
    input  logic         done,
    input  logic         unsupported,
    input  logic         trap,         // from a step only
    input  logic [ 63:0] result        // what a get read, or the trap number
);
  localparam int STDIN = 32'h8000_0000;

  logic [63:0] serial, request_index, request_value, reply_value;
  logic [255:0] request_name;
  logic [63:0] verb;
  logic [1:0] outcome;  // {unsupported, trap}
  logic [63:0] sampled;
  logic finished;

  task automatic cycle;
    #1;
    finished = done === 1'b1;
    outcome = {unsupported, step && trap};
    sampled = result;
    clock = 1;
    #1 clock = 0;
  endtask

  task automatic request(input logic [255:0] what, input logic [63:0] where, data);
    name = what;
    index = where;
    value = data;
    {set, step, get} = {verb == "set", verb == "step", verb == "get"};
    do cycle(); while (!finished);
    {set, step, get} = 0;
  endtask

  task automatic serve;
    if (request_name == "mem64") begin
      for (int place = 0; place < 8 && outcome === 0; place++) begin
        request("mem8", request_index + 64'(place), request_value >> 8 * place & 'hff);
        reply_value[8*place+:8] = sampled[7:0];
      end
    end else begin
      request(request_name, request_index, request_value);
      reply_value = sampled;
    end
  endtask

  task automatic reply;
    if (outcome[1] === 1'b1) $display("@pto %0h unsupported 0", serial);
    else if (outcome === 2'b01) $display("@pto %0h trap %h", serial, reply_value);
    else if (outcome !== 2'b00) $display("@pto %0h error 0 unsupported or trap is x or z", serial);
    else if (verb == "get") $display("@pto %0h ok %h", serial, reply_value);
    else if (verb == "hello") $display("@pto %0h ok 1 name=%0s isa=%0s", serial, NAME, ISA);
    else $display("@pto %0h ok 0", serial);
    $fflush;
  endtask

  // The format must not end in white space, which would wait for the next request.
  function automatic bit read_request();
    return $fscanf(STDIN, "%h %s %s %h %h", serial, verb, request_name, request_index,
                   request_value) == 5;
  endfunction

  initial begin
    {clock, reset, set, step, get, name, index, value, verb} = 0;
    while (verb != "quit") begin
      if (!read_request()) verb = "quit";
      else begin
        outcome = 0;
        if (verb == "reset") begin
          reset = 1;
          repeat (RESET_CYCLES) cycle();
          {reset, outcome} = 0;
        end else if (verb == "set" || verb == "step" || verb == "get") serve();
        else if (verb != "hello" && verb != "quit") outcome = 2'b10;
        reply();
      end
    end
    $finish;
  end
endmodule
