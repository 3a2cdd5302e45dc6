format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-DATR-OMITTED-PAD-001
summary: A header without B.DATR pads with Null, and one with an encoded zero pads with Zero.
mnemonic: B.DATR
kind: execution
source: contract
requirements: [PTO-INST-BLOCK-B-DATR]
inner: Padding lies outside the valid region, which is all that a store reads, and Null padding may hold any value.
cases:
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
