# A small integer core: 40 mnemonics, with those that the harness of an image is made of.
format: 1
name: integer-core
revision: r1
isa: 0.58.3
features: [illegal]
mnemonics: [
  LUI, ADD, ADDI, SUB, SUBI, AND, ANDI, OR, SLLI, SRLI, CMP.LTU, MUL, DIVU,
  LBI, LHI, LWI, LDI, SBI, SHI, SWI, SDI,
  J, JR, SETC.EQ, SETC.NE, SETC.LTU, SETC.TGT, SETRET,
  BSTART.STD, BSTART.SYS, C.BSTART.SYS, BSTOP, C.BSTOP,
  SSRGET, SSRSET, HL.SSRGET, HL.SSRSET, EBREAK, ACRE, FENCE.I]
