format: 1
name: pipeline-example
revision: r1
isa: 0.58.3
mnemonics: [
  ADD, SUB, AND, OR, XOR, SLL, SRL, SRA, ADDI, SUBI, ANDI, ORI, XORI, SLLI, SRLI, SRAI, ADDW, SUBW,
  ADDIW, LUI, ADDTPC, CSEL, C.MOVI, C.MOVR, C.ADD, C.ADDI, MUL, DIV, DIVU, REM, REMU,
  CMP.EQ, CMP.NE, CMP.LT, CMP.GE, CMP.LTU, CMP.GEU,
  SETC.EQ, SETC.NE, SETC.LT, SETC.GE, SETC.LTU, SETC.GEU, SETC.TGT, C.SETC.TGT, SETRET, C.SETRET, J, JR,
  LBI, LBUI, LHI, LHUI, LWI, LWUI, LDI, LD, HL.LD.PCR, SBI, SHI, SWI, SDI, SD, HL.SD.PCR,
  LR.W, LR.D, SC.W, SC.D,
  FENCE.I, FENCE.D, EBREAK, C.EBREAK, ASSERT, ACRC, ACRE, LSRGET, SSRGET, SSRSET, HL.SSRGET, HL.SSRSET,
  BSTART, BSTART.STD, BSTART.SYS, BSTART.CALL, BSTART.ICALL, C.BSTART, C.BSTART.STD, C.BSTART.SYS,
  BSTOP, C.BSTOP, L.BSTOP, FENTRY, FEXIT, FRET.RA, FRET.STK]
readings: [trap-suspends-block, trap-suspends-frame, frames-commit-block, indirect-starts-alone,
           system-runs-in-std, return-reads-ra, call-fetched-whole]
ram_size: 0x4000000
