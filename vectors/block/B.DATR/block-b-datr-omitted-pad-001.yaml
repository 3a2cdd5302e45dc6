format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-DATR-OMITTED-PAD-001
summary: A header without B.DATR pads with Null, and one with an encoded zero pads with Zero.
mnemonic: B.DATR
kind: execution
source: contract
requirements: [PTO-INST-BLOCK-B-DATR]
cases:
  # A store reads only the valid region, so core state shows no more than this.
  - name: the valid region is the same with $what
    sweep:
      what, attributes:
        - [no B.DATR, []]
        - [Zero, [exec: "B.DATR {NORM, DTYPE_NONE, Zero, EQ, Default, 0, 0}"]]
        - [Null padding, [exec: "B.DATR {NORM, DTYPE_NONE, Null, EQ, Default, 0, 0}"]]
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100, a1: 7, mem32@ram+0x100: [1, 2]}
      - exec: BSTART.VEC TEXPANDS, U32
      - $attributes
      - exec: B.DIM zero, 1, ->LB0
      - exec: B.DIM zero, 2, ->LB2
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR a1
      - exec: BSTART.TSTORE U32
      - exec: B.IOT T#1, mask=1111, last
      - exec: B.IOR a0
      - exec: BSTOP
      - expect: {mem32@ram+0x100: [7, 2]}

  - name: omitted is Null
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.TLOAD FP64
      - expect: {datr.present: 0, datr.pad: 3}

  - name: an encoded $pad is kept
    sweep:
      pad: [0..3]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.TLOAD FP64
      - exec: B.DATR {NORM, FP64, $pad, EQ, Default, 0, 0}
      - expect: {datr.present: 1, datr.pad: $pad}

  - name: the Zero of one block does not reach the next
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.STD FALL
      - exec: B.DATR {NORM, FP64, Zero, EQ, Default, 0, 0}
      - exec: BSTOP
      - exec: BSTART.TLOAD FP64
      - expect: {datr.present: 0, datr.pad: 3}
