format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-IOR-PLACEMENT-001
summary: B.IOR belongs between a block's start and its first scalar instruction, and traps anywhere else.
mnemonic: B.IOR
kind: fault
source: contract
requirements: [PTO-INST-BLOCK-B-IOR]
cases:
  - name: before any block
    steps:
      - set: {tpc: ram+0x1000}
      - exec: B.IOR a0
        fault: bundle-control
      - expect: {trap.argument: ram+0x1000}
      - probe: {ior.present: 0}

  - name: after the block has ended
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.STD FALL
      - exec: BSTOP
      - exec: B.IOR a0
        fault: bundle-control
      - expect: {trap.argument: ram+0x1008}

  - name: in the header of $start
    sweep:
      start: &starts [BSTART.TLOAD U32, BSTART.TSTORE U32, "BSTART.VEC TADDS, U32"]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: $start
      - exec: B.IOR a0
      - expect: {tpc: ram+0x1008}
      - probe: {ior.present: 1}

  - name: in the body of $start
    sweep:
      start: *starts
    steps:
      - set: {tpc: ram+0x1000}
      - exec: $start
      - exec: addi zero, 1, ->a7
      - exec: B.IOR a0
        fault: bundle-control
      - expect: {trap.argument: ram+0x1008}
      - probe: {ior.present: 0}

  - name: an all-zero B.IOR outside a block is no no-op
    steps:
      - set: {tpc: ram+0x1000}
      - exec: B.IOR zero, zero, zero, ->zero
        fault: bundle-control
      - expect: {trap.argument: ram+0x1000}

  - name: a reserved selector traps before the placement does
    steps:
      - set: {tpc: ram+0x1000}
      - exec: B.IOR 24
        fault: illegal-instruction
      - expect: {trap.argument: ram+0x1000}
