format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-DATR-DECODE-001
summary: B.DATR decodes with each assigned code of each field, and not with a reserved CMode or a stray bit.
mnemonic: B.DATR
kind: decode-positive
source: contract
requirements: [PTO-INST-BLOCK-B-DATR]
cases:
  - name: $word is B.DATR
    sweep:
      word: [0x00001023, 0xbff39f23]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.VEC TCVT, U32
      - exec: $word
      - &is-latched
        - probe: {datr.present: 1, catr.present: 0}
        # Only a B.DATR makes the next one a duplicate.
        - exec: B.DATR {NORM, FP64, Zero, EQ, Default, 0, 0}
          fault: bundle-control
        - expect: {trap.argument: ram+0x1008}

  - name: DataType $type
    sweep:
      type: [0..14, 16..20, 24..28, 31]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.VEC TCVT, U32
      - exec: B.DATR {NORM, $type, Zero, EQ, Default, 0, 0}
      - probe: {datr.type: $type}
      - *is-latched

  - name: CMode $cmode is reserved
    sweep:
      cmode: [6, 7]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.VEC TCMP, FP64
      - exec: B.DATR {NORM, FP64, Zero, $cmode, Default, 0, 0}
        fault: illegal-instruction
      - expect: {trap.argument: ram+0x1004}
      - probe: {datr.present: 0}

  - name: $word sets a bit that must be zero
    sweep:
      word: [0x00041023, 0x00081023, 0x00003023, 0x00005023]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.VEC TCVT, U32
      - exec: $word
        fault: illegal-instruction
      - expect: {trap.argument: ram+0x1004}
