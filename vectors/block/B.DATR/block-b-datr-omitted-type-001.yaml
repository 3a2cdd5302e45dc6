format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-DATR-OMITTED-TYPE-001
summary: Without B.DATR, or with DTYPE_NONE, a block takes the type of its BSTART. An encoded zero is FP64.
mnemonic: B.DATR
kind: execution
source: contract
requirements: [PTO-INST-BLOCK-B-DATR]
cases:
  - name: a load and a store move two elements of $type
    sweep:
      type, result:
        - [U4X2, [0x9999999999999901, 0x9999999999999999]]
        - [U8, [0x9999999999990201, 0x9999999999999999]]
        - [FP16, [0x9999999904030201, 0x9999999999999999]]
        - [S32, [0x0807060504030201, 0x9999999999999999]]
        - [U64, [0x0807060504030201, 0x100f0e0d0c0b0a09]]
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100, a1: ram+0x200,
              mem64@ram+0x100: [0x0807060504030201, 0x100f0e0d0c0b0a09],
              mem64@ram+0x200: [0x9999999999999999, 0x9999999999999999]}
      - exec: BSTART.TLOAD $type
      - exec: B.DIM zero, 2, ->LB0
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR a0
      - exec: BSTOP
      - exec: BSTART.TSTORE $type
      - exec: B.IOT T#1, mask=1111, last
      - exec: B.IOR a1
      - exec: BSTOP
      - expect: {mem64@ram+0x200: $result}
      - probe: {tile@0: {type: $type}}

  # The source is the integer 3. As FP64 that is 0x4008000000000000.
  - name: TCVT with $what gives $type
    sweep:
      what, attributes, type, result:
        - [no B.DATR, [], U64, 3]
        - [DTYPE_NONE, [exec: "B.DATR {NORM, DTYPE_NONE, Zero, EQ, Default, 0, 0}"], U64, 3]
        - [an encoded zero, [exec: "B.DATR {NORM, 0, Zero, EQ, Default, 0, 0}"], FP64, 0x4008000000000000]
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100, a1: ram+0x200, mem64@ram+0x100: 3}
      - exec: BSTART.TLOAD U64
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR a0
      - exec: BSTOP
      - exec: BSTART.VEC TCVT, U64
      - $attributes
      - exec: B.DIM zero, 1, ->LB0
      - exec: B.IOT T#1, mask=1111, last, ->U<1>
      - exec: BSTOP
      - exec: BSTART.TSTORE $type
      - exec: B.IOT U#1, mask=1111, last
      - exec: B.IOR a1
      - exec: BSTOP
      - expect: {mem64@ram+0x200: $result}
      - probe: {tile@16: {type: $type}}

  - name: the type of an earlier B.DATR is not inherited
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100, a1: ram+0x200, mem8@ram+0x100: [1, 2]}
      - exec: BSTART.STD FALL
      - exec: B.DATR {NORM, U16, Zero, EQ, Default, 0, 0}
      - exec: BSTOP
      - exec: BSTART.TLOAD U8
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR a0
      - exec: BSTOP
      - exec: BSTART.TSTORE U8
      - exec: B.IOT T#1, mask=1111, last
      - exec: B.IOR a1
      - exec: BSTOP
      - expect: {mem8@ram+0x200: [1, 0]}
