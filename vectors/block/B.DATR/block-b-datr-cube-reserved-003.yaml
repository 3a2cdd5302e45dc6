format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-DATR-CUBE-RESERVED-003
summary: Of the 32 Layout codes, B.DATR accepts nineteen and traps on the other thirteen.
mnemonic: B.DATR
kind: boundary
source: contract
requirements: [PTO-INST-BLOCK-B-DATR]
cases:
  - name: Layout $layout is reserved
    sweep:
      layout: [2, 5, 7, 10..16, 19, 29, 31]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.TLOAD FP16
      - exec: B.DATR {$layout, DTYPE_NONE, Zero, EQ, Default, 0, 0}
        fault: illegal-instruction
      - expect: {trap.argument: ram+0x1004}
      - probe: {datr.present: 0}

  - name: Layout $layout is assigned
    sweep:
      layout: [0, 1, 3, 4, 6, 8, 9, 17, 18, 20..28, 30]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.TLOAD FP16
      - exec: B.DATR {$layout, DTYPE_NONE, Zero, EQ, Default, 0, 0}
      - expect: {tpc: ram+0x1008}
      - probe: {datr.layout: $layout}
