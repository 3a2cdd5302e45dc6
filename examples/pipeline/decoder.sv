// The instructions of profile.yaml. Any other word is illegal.
module decoder import types::*, bugs::*; (
    input word_t bits,
    input logic [3:0] length,
    output decoded_t decoded
);
  localparam function_t BINARY[8] = '{ADD, SUB, AND, OR, XOR, SRL, SRA, SLL};
  localparam function_t COMPARISONS[8] = '{EQ, NE, EQ, EQ, LT, GE, LTU, GEU};
  localparam modifier_t INDEX_MODIFIERS[4] = '{PLAIN, SIGNED_WORD, UNSIGNED_WORD, NEGATED};

  function automatic decoded_t of(kind_t kind, selector_t left = 0, selector_t destination = 0);
    of = '0;
    of.kind = kind;
    of.source[LEFT] = left;
    of.destination = destination;
  endfunction

  function automatic decoded_t with_immediate(decoded_t d, word_t value, int signed_width = 64);
    d.has_immediate = 1;
    d.immediate = sign_extended(value, signed_width);
    return d;
  endfunction

  function automatic decoded_t from_pc(decoded_t d, base_t base = FROM_PC);
    d.base = base;
    return d;
  endfunction

  function automatic decoded_t start(transfer_t transfer, word_t halfwords = 0, int width = 63);
    start = with_immediate(of(START, transfer == RET ? RA : 0), halfwords << 1, width + 1);
    start.transfer = transfer;
  endfunction

  function automatic decoded_t call(decoded_t d, logic [4:0] link);
    d.destination = RA;
    d.link = link;
    return d;
  endfunction

  function automatic decoded_t access(decoded_t d, logic [2:0] code, logic scaled = 1);
    d.size = code[1:0];
    d.is_signed = !code[2];
    if (scaled) d.immediate <<= d.size;
    return d;
  endfunction

  function automatic decoded_t compressed(logic [15:0] w);
    decoded_t d = '0;
    selector_t low = w[10:6], high = w[15:11];
    casez (w)
      16'h0840: begin
        d = start(FALL);
        d.is_system = 1;
      end
      16'b00??_?000_0000_0000: begin
        if (w == 0) d = of(STOP);
        else d = start(w[13:11] == 5 ? IND : w[13:11] == 7 ? RET : FALL);
        d.reserved = !(w[13:11] inside {0, 1, 5, 7});
      end
      16'h???2: d = start(DIRECT, 64'(w[15:4]), 12);
      16'h???4: d = start(COND, 64'(w[15:4]), 12);
      16'b????_????_??01_0110:
        if (high == RA) d = from_pc(with_immediate(of(COMPUTE, 0, RA), 64'(low) << 1));
        else d = with_immediate(of(COMPUTE, 0, high), 64'(low), 5);
      16'b????_????_??00_0110: d = of(COMPUTE, low, high);
      16'b????_????_??00_1100: d = with_immediate(of(COMPUTE, low, PUSH_T), 64'(high), 5);
      16'b????_????_??00_1000: begin
        d = of(COMPUTE, low, PUSH_T);
        d.source[RIGHT] = high;
      end
      16'b0000_0???_??01_1100: d = of(SET_TARGET, low);
      16'b1100_0???_??10_1100: d = with_immediate(of(BREAK), 64'(low));
      default: ;
    endcase
    return d;
  endfunction

  function automatic decoded_t command(logic [31:0] w);
    decoded_t d = '0;
    casez (w)
      32'h0000_0001: d = of(STOP);
      32'h0000_5001: d = start(IND);
      32'h0000_7001: d = start(RET);
      {17'b?, 15'h1001}, {17'b?, 15'h1081}: begin
        d = start(FALL);
        d.is_system = w[7];
        d.reserved = w[31:15] != 0;
      end
      {17'b?, 15'h2001}: d = start(DIRECT, 64'(w[31:15]), 17);
      {17'b?, 15'h3001}: d = start(COND, 64'(w[31:15]), 17);
      {25'b?, 7'h11}: d = start(DIRECT, 64'(w[31:7]), 25);
      {25'b?, 7'h21}: d = start(COND, 64'(w[31:7]), 25);
      {5'b01010, 5'b?, 6'h16, 16'h???2}: d = call(start(CALL, 64'(w[15:4]), 12), w[26:22]);
      {5'b01010, 5'b?, 6'h16, 16'h6001}: d = call(start(ICALL), w[26:22]);
      {17'b?, 3'b0??, 5'b?, 7'h41}: begin
        d = with_immediate(of(FRAME, SP, SP), 64'({w[11:7], w[31:25], 3'b0}),
                           bug(FRAME_SIZE_IS_SIGNED) ? 15 : 64);
        d.frame = frame_kind_t'(w[13:12]);
        d.operation = d.frame == FENTRY ? SUB : ADD;
        d.source[THIRD] = d.frame == FRET_RA ? RA : 0;
        {d.last, d.first} = w[24:15];
        d.reserved = !(d.first inside {[2:23]}) || !(d.last inside {[2:23]}) ||
                     (d.frame == FRET_STK && d.first != RA);
      end
      default: ;
    endcase
    return d;
  endfunction

  function automatic decoded_t system(logic [31:0] w);
    decoded_t d = '0;
    casez (w)
      32'h1000_202b: d = of(FENCE_I);
      32'h0??0_202b:  // bit 3 of a mask is fetches
        d = of(w[27] || (w[23] && !bug(FENCE_D_IGNORES_SECOND_MASK)) ? FENCE_I : FENCE_D);
      32'h0?10_102b: d = with_immediate(of(BREAK), 64'(w[27:24]));
      32'h00?0_302b: d = with_immediate(of(ACRC), 64'(w[23:20]));
      32'h01?0_302b: begin
        d = of(ACRE);
        d.reserved = w[23:21] != 0;
      end
      {12'h0, 5'b?, 15'h102b}: d = of(ASSERT, w[19:15]);
      {12'h0, 5'b?, 15'h403b}: d = of(SET_TARGET, w[19:15]);
      {12'b?, 8'h00, 5'b?, 7'h3b}: d = with_immediate(of(SSRGET, 0, w[11:7]), 64'(w[31:20]));
      {12'b?, 8'h03, 5'b?, 7'h3b}: d = with_immediate(of(LSRGET, 0, w[11:7]), 64'(w[31:20]));
      {17'b?, 15'h103b}: d = with_immediate(of(SSRSET, w[19:15]), 64'(w[31:20]));
      default: ;
    endcase
    return d;
  endfunction

  function automatic decoded_t two_registers(kind_t kind, logic [31:0] w, function_t operation);
    two_registers = of(kind, w[19:15], w[11:7]);
    two_registers.source[RIGHT] = w[24:20];
    two_registers.operation = operation;
  endfunction

  function automatic decoded_t arithmetic(logic [31:0] w);
    decoded_t d = '0;
    logic [2:0] code = w[14:12];
    logic is_shift = code >= 5, is_logical = code inside {[2:4]};
    case (w[6:0])
      7'h05, 7'h25:
        if (w[5] ? code <= 1 : !is_shift || w[31:25] == 0) begin
          d = two_registers(COMPUTE, w, BINARY[code]);
          d.shift = w[31:27];
          if (!is_shift && w[26:25] != 3)
            d.modifier = !w[26] ? modifier_t'(w[26:25] + 3'd1) : is_logical ? INVERTED : NEGATED;
          d.word = w[5];
        end
      7'h15, 7'h35:
        if (w[5] ? code == 0 : !is_shift || w[31:26] == 0 || bug(SHIFT_IGNORES_RESERVED_BITS)) begin
          d = with_immediate(of(COMPUTE, w[19:15], w[11:7]), 64'(w[31:20]), is_logical ? 12 : 64);
          d.operation = BINARY[code];
          d.word = w[5];
        end
      7'h17: d = with_immediate(of(COMPUTE, 0, w[11:7]), 64'(w[31:12]) << 12, 32);
      7'h07:
        if (w[11:7] == RA) d = from_pc(with_immediate(of(COMPUTE, 0, RA), 64'(w[31:12]) << 1));
        else d = from_pc(with_immediate(of(COMPUTE, 0, w[11:7]), 64'(w[31:12]) << 12, 32));
      7'h77:
        if (code == 0) begin
          d = two_registers(COMPUTE, w, SELECT);
          d.source[THIRD] = w[31:27];
          d.modifier = w[26:25] == 3 ? NEGATED : PLAIN;
        end
      7'h45, 7'h65:
        if (w[31:27] == 0 && code[2:1] != 1 && !(w[5] && w[11:7] != 0)) begin
          d = two_registers(w[5] ? SETC : COMPUTE, w, COMPARISONS[code]);
          d.modifier = w[26:25] == 3 ? PLAIN : modifier_t'({1'b0, w[26:25]});
        end
      7'h47: if (w[31:25] == 0 && code == 0) d = two_registers(DIVIDE, w, MUL);
      7'h57:
        if (w[31:25] == 0 && !code[1])
          d = two_registers(DIVIDE, w, code[2] ? (code[0] ? REMU : REM) : (code[0] ? DIVU : DIV));
      7'h37:
        if (code == 0) d = from_pc(with_immediate(of(JUMP), 64'({w[11:7], w[31:15], 1'b0}), 23));
      7'h27:
        if (code == 6) d = with_immediate(of(JUMP, w[19:15]), 64'({w[11:7], w[31:25], 1'b0}), 13);
      default: ;
    endcase
    return d;
  endfunction

  function automatic decoded_t memory(logic [31:0] w);
    decoded_t d = '0;
    logic [2:0] code = w[14:12];
    casez (w)
      {25'b?, 7'h19}:
        if (code != 7)
          d = access(with_immediate(of(LOAD, w[19:15], w[11:7]), 64'(w[31:20]), 12), code);
      {17'b?, 3'b0??, 5'b?, 7'h59}: begin
        d = access(with_immediate(of(STORE, w[24:20]), 64'({w[11:7], w[31:25]}), 12), code);
        d.source[THIRD] = w[19:15];
      end
      {17'b?, 3'd3, 5'b?, 7'h09}: begin
        d = access(two_registers(LOAD, w, ADD), code);
        d.modifier = INDEX_MODIFIERS[w[26:25]];
        d.shift = w[31:27];
      end
      {17'b?, 15'h3049}: begin
        d = access(two_registers(STORE, w, ADD), code);
        d.modifier = INDEX_MODIFIERS[w[26:25]];
        d.shift = 3;
        d.source[THIRD] = w[31:27];
      end
      {3'b001, 14'b?, 3'd0, 5'b?, 7'h0b}:
        d = access(of(LR, w[19:15], w[11:7]), {bug(LR_W_IS_NOT_EXTENDED), 1'b1, w[28]});
      {3'b001, 14'b?, 3'd1, 5'b?, 7'h0b}: begin
        d = access(of(SC, w[24:20], w[11:7]), {2'b01, w[28]});
        d.source[THIRD] = w[19:15];
      end
      default: ;
    endcase
    return d;
  endfunction

  function automatic decoded_t half_long(logic [47:0] w);
    decoded_t d = '0;
    word_t register = 64'({w[15:4], w[47:36]});
    casez (w[47:16])
      {17'b?, 3'd3, 5'b?, 7'h39}: begin
        d = with_immediate(of(LOAD, 0, w[27:23]), 64'({w[15:4], w[47:31], 2'b0}), 31);
        d = from_pc(access(d, 3, 0), FROM_PC_WORD);
      end
      {17'b?, 3'd3, 5'b?, 7'h69}: begin
        d = with_immediate(of(STORE), 64'({w[15:4], w[27:23], w[47:36], 2'b0}), 31);
        d = from_pc(access(d, 3, 0), FROM_PC_WORD);
        d.source[THIRD] = w[35:31];
      end
      {12'b?, 8'h00, 5'b?, 7'h3b}: d = with_immediate(of(SSRGET, 0, w[27:23]), register);
      {17'b?, 15'h103b}: d = with_immediate(of(SSRSET, w[35:31]), register);
      default: ;
    endcase
    return d;
  endfunction

  always_comb
    case (length)
      2: decoded = compressed(bits[15:0]);
      4:
        casez (bits[3:0])
          4'h1, 4'h2: decoded = command(bits[31:0]);
          4'h5, 4'h7: decoded = arithmetic(bits[31:0]);
          default: decoded = bits[6:0] inside {7'h2b, 7'h3b} ? system(bits[31:0]) :
              memory(bits[31:0]);
        endcase
      6: decoded = half_long(bits[47:0]);
      default: decoded = of(bits == 64'h1_0000_000f ? STOP : ILLEGAL);
    endcase
endmodule
