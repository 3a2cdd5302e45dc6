format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-DATR-PLACEMENT-001
summary: B.DATR belongs between a block's start and its first scalar instruction, and traps anywhere else.
mnemonic: B.DATR
kind: fault
source: contract
requirements: [PTO-INST-BLOCK-B-DATR]
cases:
  - name: before any block
    steps:
      - set: {tpc: ram+0x1000}
      - exec: B.DATR {NORM, U64, Zero, EQ, Default, 0, 0}
        fault: bundle-control
      - expect: {trap.argument: ram+0x1000}
      - probe: {datr.present: 0}

  - name: after the block has ended
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.STD FALL
      - exec: BSTOP
      - exec: B.DATR {NORM, U64, Zero, EQ, Default, 0, 0}
        fault: bundle-control
      - expect: {trap.argument: ram+0x1008}

  - name: in the header of $start
    sweep:
      start: &starts [BSTART.STD FALL, "BSTART.VEC TCVT, U32", BSTART.TMATMUL S8]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: $start
      - exec: B.DATR {NORM, U64, Zero, EQ, Default, 0, 0}
      - expect: {tpc: ram+0x1008}
      - probe: {datr.present: 1}

  - name: in the body of $start
    sweep:
      start: *starts
    steps:
      - set: {tpc: ram+0x1000}
      - exec: $start
      - exec: addi zero, 1, ->a7
      - exec: B.DATR {NORM, U64, Zero, EQ, Default, 0, 0}
        fault: bundle-control
      - expect: {trap.argument: ram+0x1008}
      - probe: {datr.present: 0}

  - name: a reserved code traps before the placement does
    steps:
      - set: {tpc: ram+0x1000}
      - exec: B.DATR {NORM, 15, Zero, EQ, Default, 0, 0}
        fault: illegal-instruction
      - expect: {trap.argument: ram+0x1000}

  - name: after $operand
    sweep:
      operand: [B.IOR a0, "B.IOT mask=1111, last, ->T<1>", "B.IOS mask=1111, ->S0<1>"]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.TLOAD FP64
      - exec: $operand
    outcomes:
      - readings: [late-datr-accepted]
        steps:
          - exec: B.DATR {NORM, FP64, Zero, EQ, Default, 0, 0}
          - expect: {tpc: ram+0x100c}
      - readings: [late-datr-refused]
        steps:
          - exec: B.DATR {NORM, FP64, Zero, EQ, Default, 0, 0}
            fault: bundle-control
          - expect: {trap.argument: ram+0x1008}
