format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-CATR-DECODE-001
summary: B.CATR decodes with any of its six bits set, and not with a bit set outside them.
mnemonic: B.CATR
kind: decode-positive
source: contract
requirements: [PTO-INST-BLOCK-B-CATR]
cases:
  - name: $word is B.CATR
    sweep:
      word: [0x00000023, 0x00008023, 0x00010023, 0x00020023, 0x00040023, 0x00080023, 0x04000023, 0x040f8023]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.TLOAD U32
      - exec: $word
      - probe: {catr.present: 1, datr.present: 0}
      # Only a B.CATR makes the next one a duplicate.
      - exec: B.CATR {}
        fault: bundle-control
      - expect: {trap.argument: ram+0x1008}

  - name: $word sets a bit that must be zero
    sweep:
      word: [0x000000a3, 0x00000123, 0x00000223, 0x00000423, 0x00000823, 0x00004023, 0x00100023, 0x00200023,
             0x00400023, 0x00800023, 0x01000023, 0x02000023, 0x08000023, 0x10000023, 0x20000023, 0x40000023,
             0x80000023]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.TLOAD U32
      - exec: $word
        fault: illegal-instruction
      - expect: {trap.argument: ram+0x1004}
      - probe: {catr.present: 0}
