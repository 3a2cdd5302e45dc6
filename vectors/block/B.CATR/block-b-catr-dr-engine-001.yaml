format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-CATR-DR-ENGINE-001
summary: A block with dr set commits on the VEC, SFU and TLSU engines, and traps at its commit anywhere else.
mnemonic: B.CATR
kind: fault
source: contract
requirements: [PTO-INST-BLOCK-B-CATR]
cases:
  - name: $start refuses dr
    sweep:
      start: [BSTART.STD FALL, BSTART.FP FALL, BSTART.SYS FALL, "BSTART.STD DIRECT, 0x40"]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: $start
      - exec: B.CATR {dr}
      - exec: BSTOP
        fault: bundle-control
      - expect: {trap.argument: ram+0x1008}

  - name: the other bits commit in a STD block
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.STD DIRECT, 0x40
      - exec: B.CATR {atomic, aqrl, far}
      - exec: BSTOP
      - expect: {tpc: ram+0x1040}

  # A block that selects no PE does nothing, so the engine alone decides.
  - name: $start with {$bits} and no PE
    sweep:
      start, bits, fault:
        - [BSTART.TMATMUL S8, far, none]
        - [BSTART.TMATMUL S8, dr, bundle-control]
        - [BSTART.TGEMV S8, dr, bundle-control]
        - ["BSTART.VEC TADD, U32", dr, none]
        - ["BSTART.SFU TEXP, FP32", dr, none]
        - [BSTART.TLOAD U32, dr, none]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: $start
      - exec: B.CATR {$bits}
      - exec: B.IOT mask=0000, last, ->T<1>
      - exec: BSTOP
        fault: $fault

  - name: SFU, VEC and TLSU blocks give their results
    steps:
      - set: {tpc: ram+0x1000, a0: 7, a1: 100, a2: ram+0x200}
      - exec: BSTART.SFU TCI, U32
      - exec: B.CATR {dr}
      - exec: B.DIM zero, 2, ->LB0
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR a0
      - exec: BSTOP
      - exec: BSTART.VEC TADDS, U32
      - exec: B.CATR {dr}
      - exec: B.DIM zero, 2, ->LB0
      - exec: B.IOT T#1, mask=1111, last, ->U<1>
      - exec: B.IOR a1
      - exec: BSTOP
      - exec: BSTART.TSTORE U32
      - exec: B.CATR {dr}
      - exec: B.IOT U#1, mask=1111, last
      - exec: B.IOR a2
      - exec: BSTOP
      - expect: {mem32@ram+0x200: [107, 108, 0]}
