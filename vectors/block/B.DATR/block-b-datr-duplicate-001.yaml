format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-DATR-DUPLICATE-001
summary: A header takes one B.DATR. A second one traps and changes nothing.
mnemonic: B.DATR
kind: fault
source: contract
requirements: [PTO-INST-BLOCK-B-DATR]
cases:
  - name: $first then $second in $start
    sweep:
      start: [BSTART.STD FALL, "BSTART.VEC TCVT, U32"]
      first, second: [[U64, FP32], [U64, U64], [FP64, U8], [DTYPE_NONE, U8]]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: $start
      - exec: B.DATR {NORM, $first, Zero, EQ, Default, 0, 0}
      - exec: B.DATR {NORM, $second, Zero, EQ, Default, 0, 0}
        fault: bundle-control
      - expect: {trap.argument: ram+0x1008}

  - name: with B.CATR between the two
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.VEC TCVT, U32
      - exec: B.DATR {NORM, U8, Zero, EQ, Default, 0, 0}
      - exec: B.CATR {}
      - exec: B.DATR {NORM, U16, Zero, EQ, Default, 0, 0}
        fault: bundle-control
      - expect: {trap.argument: ram+0x100c}

  - name: the next block takes its own
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.STD FALL
      - exec: B.DATR {NORM, U8, Zero, EQ, Default, 0, 0}
      - exec: BSTOP
      - exec: BSTART.STD FALL
      - exec: B.DATR {NORM, U16, Zero, EQ, Default, 0, 0}
      - expect: {tpc: ram+0x1014}
      - probe: {datr.type: 26}

  - name: the first one still decides the result
    bound: Under one reading the handler's first word traps, so no program would leave it.
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x2000, a1: ram+0x100, a2: ram+0x200, mem32@ram+0x100: -5}
      - exec: BSTART.SYS FALL
      - exec: ssrset a0, 0xf01  # EVBASE
      - exec: BSTOP
      - exec: BSTART.TLOAD S32
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR a1
      - exec: BSTOP
      - exec: BSTART.VEC TCVT, S32
      - exec: B.DATR {NORM, U32, Zero, EQ, Default, 0, 0}
      - exec: B.DATR {NORM, U32, Zero, EQ, Default, 1, 0}
        fault: bundle-control
    outcomes:
      - readings: [trap-suspends-block]
        steps:
          - exec: B.DIM zero, 1, ->LB0
            fault: bundle-control
          - expect: {trap.argument: ram+0x2000}
      - readings: [trap-keeps-block]
        steps:
          - exec: B.DIM zero, 1, ->LB0
          - exec: B.IOT T#1, mask=1111, last, ->U<1>
          - exec: BSTOP
          - exec: BSTART.TSTORE U32
          - exec: B.IOT U#1, mask=1111, last
          - exec: B.IOR a2
          - exec: BSTOP
          - expect: {mem32@ram+0x200: 0xfffffffb}
