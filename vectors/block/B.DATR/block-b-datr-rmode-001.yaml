format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-DATR-RMODE-001
summary: Each of the seven rounding modes gives its own result in TCVT, and code 0 gives the default of the conversion.
mnemonic: B.DATR
kind: boundary
source: contract
requirements: [PTO-INST-BLOCK-B-DATR]
cases:
  # In steps of FP16 above 1.0, the sources are 0.5, 1.5, -0.5, -1.5, 0.25, 1.75, -0.25 and 2.
  - name: FP32 to FP16 with code $code, $mode
    sweep:
      code, mode, result:
        - [0, as RNE, [0x3c00, 0x3c02, 0xbc00, 0xbc02, 0x3c00, 0x3c02, 0xbc00, 0x3c02]]
        - [1, RNE, [0x3c00, 0x3c02, 0xbc00, 0xbc02, 0x3c00, 0x3c02, 0xbc00, 0x3c02]]
        - [2, RTZ, [0x3c00, 0x3c01, 0xbc00, 0xbc01, 0x3c00, 0x3c01, 0xbc00, 0x3c02]]
        - [3, RTM, [0x3c00, 0x3c01, 0xbc01, 0xbc02, 0x3c00, 0x3c01, 0xbc01, 0x3c02]]
        - [4, RTP, [0x3c01, 0x3c02, 0xbc00, 0xbc01, 0x3c01, 0x3c02, 0xbc00, 0x3c02]]
        - [5, RNA, [0x3c01, 0x3c02, 0xbc01, 0xbc02, 0x3c00, 0x3c02, 0xbc00, 0x3c02]]
        - [6, RTO, [0x3c01, 0x3c01, 0xbc01, 0xbc01, 0x3c01, 0x3c01, 0xbc01, 0x3c02]]
        - [7, RHB, [0x3c01, 0x3c02, 0xbc00, 0xbc01, 0x3c00, 0x3c02, 0xbc00, 0x3c02]]
    steps:
      - set:
          mem32@ram+0x100: [0x3f801000, 0x3f803000, 0xbf801000, 0xbf803000,
                            0x3f800800, 0x3f803800, 0xbf800800, 0x3f804000]
      - &load
        - set: {tpc: ram+0x1000, a0: ram+0x100, a1: ram+0x200}
        - exec: BSTART.TLOAD FP32
        - exec: B.DIM zero, 8, ->LB0
        - exec: B.IOT mask=1111, last, ->T<2>
        - exec: B.IOR a0
        - exec: BSTOP
      - exec: BSTART.VEC TCVT, FP32
      - exec: B.DATR {NORM, FP16, Zero, EQ, $code, 0, 0}
      - exec: B.DIM zero, 8, ->LB0
      - exec: B.IOT T#1, mask=1111, last, ->U<1>
      - exec: BSTOP
      - exec: BSTART.TSTORE FP16
      - exec: B.IOT U#1, mask=1111, last
      - exec: B.IOR a1
      - exec: BSTOP
      - expect: {mem16@ram+0x200: {value: $result, type: FP16}}

  # The sources are 2.5, 3.5, -2.5, -3.5, 2.25, 3.75, -2.25 and 4. For code 0, see erratum 9.
  - name: FP32 to S32 with code $code, $mode
    sweep:
      code, mode, result:
        - [0, as RTZ, [2, 3, -2, -3, 2, 3, -2, 4]]
        - [1, RNE, [2, 4, -2, -4, 2, 4, -2, 4]]
        - [2, RTZ, [2, 3, -2, -3, 2, 3, -2, 4]]
        - [3, RTM, [2, 3, -3, -4, 2, 3, -3, 4]]
        - [4, RTP, [3, 4, -2, -3, 3, 4, -2, 4]]
        - [5, RNA, [3, 4, -3, -4, 2, 4, -2, 4]]
        - [6, RTO, [3, 3, -3, -3, 3, 3, -3, 4]]
        - [7, RHB, [3, 4, -2, -3, 2, 4, -2, 4]]
    steps:
      - set:
          mem32@ram+0x100: [0x40200000, 0x40600000, 0xc0200000, 0xc0600000,
                            0x40100000, 0x40700000, 0xc0100000, 0x40800000]
      - *load
      - exec: BSTART.VEC TCVT, FP32
      - exec: B.DATR {NORM, S32, Zero, EQ, $code, 0, 0}
      - exec: B.DIM zero, 8, ->LB0
      - exec: B.IOT T#1, mask=1111, last, ->U<2>
      - exec: BSTOP
      - exec: BSTART.TSTORE S32
      - exec: B.IOT U#1, mask=1111, last
      - exec: B.IOR a1
      - exec: BSTOP
      - expect: {mem32@ram+0x200: $result}
