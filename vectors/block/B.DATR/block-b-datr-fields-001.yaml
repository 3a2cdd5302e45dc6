format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-DATR-FIELDS-001
summary: Each field of B.DATR is latched on its own, and changes the result of an operation that takes it.
mnemonic: B.DATR
kind: state-transition
source: contract
requirements: [PTO-INST-BLOCK-B-DATR]
cases:
  - name: latches {$layout, $type, $pad, $cmode, $rmode, $sat, $canonicalize}
    sweep:
      layout, type, pad, cmode, rmode, sat, canonicalize:
        - [0, 24, 2, 5, 7, 1, 1]
        - [30, 0, 0, 0, 0, 0, 0]
        - [0, 31, 0, 0, 0, 0, 0]
        - [0, 0, 3, 0, 0, 0, 0]
        - [1, 1, 1, 1, 1, 0, 1]
        - [4, 2, 0, 2, 2, 1, 0]
        - [0, 0, 0, 4, 4, 0, 0]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.VEC TCVT, U32
      - exec: B.DATR {$layout, $type, $pad, $cmode, $rmode, $sat, $canonicalize}
      - expect: {tpc: ram+0x1008}
      - probe: {datr.layout: $layout, datr.type: $type, datr.pad: $pad, datr.cmode: $cmode, datr.rmode: $rmode,
                datr.sat: $sat, datr.canonicalize: $canonicalize}

  - name: DataType $type with Sat $sat
    sweep:
      type, sat, result:
        - [S16, 0, [5, -5, 0x2345, 0xdcbb]]
        - [S16, 1, [5, -5, 0x7fff, 0x8000]]
        - [U16, 1, [5, 0, 0xffff, 0]]
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100, a1: ram+0x200, mem32@ram+0x100: [5, -5, 0x12345, -0x12345]}
      - &load-four
        - exec: BSTART.TLOAD S32
        - exec: B.DIM zero, 4, ->LB0
        - exec: B.IOT mask=1111, last, ->T<2>
        - exec: B.IOR a0
        - exec: BSTOP
      - exec: BSTART.VEC TCVT, S32
      - exec: B.DATR {NORM, $type, Zero, EQ, Default, $sat, 0}
      - exec: B.DIM zero, 4, ->LB0
      - exec: B.IOT T#1, mask=1111, last, ->U<1>
      - exec: BSTOP
      - exec: BSTART.TSTORE $type
      - exec: B.IOT U#1, mask=1111, last
      - exec: B.IOR a1
      - exec: BSTOP
      - expect: {mem16@ram+0x200: $result}

  # 1.0, 2.0 and 3.0 against 2.0. Where the comparison fails, the element becomes 0.
  - name: CMode $cmode
    sweep:
      cmode, result:
        - [EQ, [0, 0x40000000, 0]]
        - [NE, [0x3f800000, 0, 0x40400000]]
        - [LT, [0x3f800000, 0, 0]]
        - [GT, [0, 0, 0x40400000]]
        - [LE, [0x3f800000, 0x40000000, 0]]
        - [GE, [0, 0x40000000, 0x40400000]]
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100, a1: ram+0x200, a2: 0x40000000, mem32@ram+0x200: [9, 9, 9],
              mem32@ram+0x100: [0x3f800000, 0x40000000, 0x40400000]}
      - exec: BSTART.TLOAD FP32
      - &three-columns
        - exec: B.DIM zero, 3, ->LB0
        - exec: B.DIM zero, 4, ->LB2
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR a0
      - exec: BSTOP
      - exec: BSTART.VEC TCMPS, FP32
      - exec: B.DATR {NORM, DTYPE_NONE, Zero, $cmode, Default, 0, 0}
      - *three-columns
      - exec: B.IOT T#1, mask=1111, last, ->U<1>
      - exec: B.IOR a2
      - exec: BSTOP
      - exec: BSTART.VEC TSELS, FP32
      - *three-columns
      - exec: B.IOT U#1, T#1, mask=1111, last, ->M<1>
      - exec: BSTOP
      - exec: BSTART.TSTORE FP32
      - exec: B.IOT M#1, mask=1111, last
      - exec: B.IOR a1
      - exec: BSTOP
      - expect: {mem32@ram+0x200: $result}

  # Padding cannot be stored, but THISTOGRAM reads the same field as the number of a byte.
  # The running count steps at that byte's value. The filter gives the bytes above it.
  - name: $byte
    sweep:
      byte, counts:
        - [ByteId0, [0, 1, 1, 1, 1]]
        - [ByteId1, [0, 0, 1, 1, 1]]
        - [ByteId2, [0, 0, 0, 1, 1]]
        - [ByteId3, [0, 0, 0, 0, 1]]
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100, a1: ram+0x110, a2: 1, a3: ram+0x200, mem32@ram+0x100: 0x04030201,
              mem8@ram+0x110: [4, 3, 2]}
      - exec: BSTART.TLOAD U32
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR a0
      - exec: BSTOP
      - exec: BSTART.TLOAD U8
      - exec: B.DIM zero, 3, ->LB1
      - exec: B.IOT mask=1111, last, ->U<1>
      - exec: B.IOR a1, a2
      - exec: BSTOP
      - exec: BSTART.SFU THISTOGRAM, U32
      - exec: B.DATR {NORM, U32, $byte, EQ, Default, 0, 0}
      - exec: B.IOT T#1, U#1, mask=1111, last, ->M<4>
      - exec: BSTOP
      - exec: BSTART.TSTORE U32
      - exec: B.IOT M#1, mask=1111, last
      - exec: B.IOR a3
      - exec: BSTOP
      - expect: {mem32@ram+0x200: $counts}

  - name: TCVT refuses $what
    sweep:
      what, layout, cmode:
        - [a CMode, NORM, NE]
        - [a Layout that its source lacks, DN2ND, EQ]
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100}
      - *load-four
      - exec: BSTART.VEC TCVT, S32
      - exec: B.DATR {$layout, S16, Zero, $cmode, Default, 0, 0}
      - exec: B.DIM zero, 4, ->LB0
      - exec: B.IOT T#1, mask=1111, last, ->U<1>
      - exec: BSTOP
        fault: tile-legality
      - expect: {trap.argument: ram+0x1024}

  - name: TCVT with Canonicalize
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100}
      - *load-four
      - exec: BSTART.VEC TCVT, S32
      - exec: B.DATR {NORM, S32, Zero, EQ, Default, 0, 1}
      - exec: B.DIM zero, 4, ->LB0
      - exec: B.IOT T#1, mask=1111, last, ->U<2>
    outcomes:
      - readings: [canonicalize-cube-source]
        steps: [{exec: BSTOP, fault: tile-legality}, expect: {trap.argument: ram+0x1024}]
      - readings: [canonicalize-nans]
        steps: [exec: BSTOP, expect: {tpc: ram+0x1028}]

  - name: TLOAD with $what
    sweep:
      what, type, pad, cmode, rmode, sat, canonicalize, fault:
        - [every field zero, FP64, Zero, EQ, Default, 0, 0, none]
        - [a pad value, FP64, Max, EQ, Default, 0, 0, tile-legality]
        - [a CMode, FP64, Zero, GE, Default, 0, 0, tile-legality]
        - [an RMode, FP64, Zero, EQ, RNE, 0, 0, tile-legality]
        - [Sat, FP64, Zero, EQ, Default, 1, 0, tile-legality]
        - [Canonicalize, FP64, Zero, EQ, Default, 0, 1, tile-legality]
        - [DTYPE_NONE, DTYPE_NONE, Zero, EQ, Default, 0, 0, none]
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100}
      - exec: BSTART.TLOAD FP64
      - exec: B.DATR {NORM, $type, $pad, $cmode, $rmode, $sat, $canonicalize}
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR a0
      - exec: BSTOP
        fault: $fault
