format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-IOR-DECODE-001
summary: B.IOR decodes with any GPR in each of its four fields, changes no GPR, and does not decode with a stray bit.
mnemonic: B.IOR
kind: decode-positive
source: contract
requirements: [PTO-INST-BLOCK-B-IOR]
cases:
  - name: $word is B.IOR
    sweep:
      word, source0, source1, source2, destination:
        - [0x00000013, 0, 0, 0, 0]
        - [0x20310293, 2, 3, 4, 5]
        - [0xb97b8b93, 23, 23, 23, 23]
        - [0x41008413, 1, 16, 8, 8]
    steps:
      - set: {tpc: ram+0x1000, a0: 2, a1: 3, a2: 4, a3: 5, a6: 8, x3: 23}
      - exec: BSTART.TLOAD U32
      - exec: $word
      - probe: {ior.source@0: $source0, ior.source@1: $source1, ior.source@2: $source2, ior.destination: $destination}
      # Only a B.IOR makes the next one a duplicate.
      - exec: B.IOR
        fault: bundle-control
      - expect: {trap.argument: ram+0x1008, a0: 2, a1: 3, a2: 4, a3: 5, a6: 8, x3: 23}

  - name: $word sets a bit that must be zero
    sweep:
      word: [0x02000013, 0x04000013, 0x00002013]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.TLOAD U32
      - exec: $word
        fault: illegal-instruction
      - expect: {trap.argument: ram+0x1004}
      - probe: {ior.present: 0}
