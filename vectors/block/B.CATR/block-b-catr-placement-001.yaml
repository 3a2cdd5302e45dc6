format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-CATR-PLACEMENT-001
summary: B.CATR belongs between a block's start and its first scalar instruction, and traps anywhere else.
mnemonic: B.CATR
kind: fault
source: contract
requirements: [PTO-INST-BLOCK-B-CATR]
cases:
  - name: before any block
    steps:
      - set: {tpc: ram+0x1000}
      - exec: B.CATR {rl}
        fault: bundle-control
      - expect: {trap.argument: ram+0x1000}
      - probe: {catr.present: 0}

  - name: after the block has ended
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.STD FALL
      - exec: BSTOP
      - exec: B.CATR {rl}
        fault: bundle-control
      - expect: {trap.argument: ram+0x1008}

  - name: in the header of $start
    sweep:
      start: &starts [BSTART.STD FALL, BSTART.SYS FALL, BSTART.TLOAD U32, "BSTART.VEC TADD, U32", BSTART.TMATMUL S8]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: $start
      - exec: B.CATR {rl}
      - expect: {tpc: ram+0x1008}
      - probe: {catr.present: 1}

  - name: in the body of $start
    sweep:
      start: *starts
    steps:
      - set: {tpc: ram+0x1000}
      - exec: $start
      - exec: addi zero, 1, ->a7
      - exec: B.CATR {rl}
        fault: bundle-control
      - expect: {trap.argument: ram+0x1008}
      - probe: {catr.present: 0}

  - name: after the operands
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.TLOAD U32
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR a0
      - exec: B.CATR {rl}
      - expect: {tpc: ram+0x1010}
