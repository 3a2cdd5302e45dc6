format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-TESTBUNDLEDATAATTRIBUTES-EXECUTION-001
summary: The fields of one B.DATR reach a conversion together, and a reserved DataType traps before anything changes.
mnemonic: B.DATR
kind: execution
source: contract
requirements: [PTO-INST-BLOCK-B-DATR]
cases:
  # The sources are 2.75, -2.75, 1e6 and -1e6.
  - name: $layout to $type with $mode and Sat
    sweep:
      layout, back, type, mode, result:
        - [NORM, NORM, S16, RTZ, [2, -2, 0x7fff, 0x8000]]
        - [ND2DN, DN2ND, S16, RNE, [3, -3, 0x7fff, 0x8000]]
        - [NORM, NORM, U16, RTP, [3, 0, 0xffff, 0]]
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100, a1: ram+0x200,
              mem32@ram+0x100: [0x40300000, 0xc0300000, 0x49742400, 0xc9742400]}
      - exec: BSTART.TLOAD FP32
      - exec: B.DIM zero, 4, ->LB0
      - exec: B.IOT mask=1111, last, ->T<2>
      - exec: B.IOR a0
      - exec: BSTOP
      - exec: BSTART.VEC TCVT, FP32
      - exec: B.DATR {$layout, $type, Null, EQ, $mode, 1, 0}
      - exec: B.DIM zero, 4, ->LB0
      - exec: B.IOT T#1, mask=1111, last, ->U<1>
      - exec: BSTOP
      - exec: BSTART.VEC TCVT, $type
      - exec: B.DATR {$back, DTYPE_NONE, Null, EQ, Default, 0, 0}
      - exec: B.DIM zero, 4, ->LB0
      - exec: B.IOT U#1, mask=1111, last, ->M<1>
      - exec: BSTOP
      - exec: BSTART.TSTORE $type
      - exec: B.IOT M#1, mask=1111, last
      - exec: B.IOR a1
      - exec: BSTOP
      - expect: {mem16@ram+0x200: $result}

  - name: DataType $type is reserved, $place
    sweep:
      type: [15, 21..23, 29, 30]
      place, before, argument, after:
        - [with no block, [], ram+0x1000, [probe: {datr.present: 0}]]
        - [in a header, [exec: "BSTART.VEC TCVT, U32"], ram+0x1004, [probe: {datr.present: 0}]]
        - - after another B.DATR
          - [exec: "BSTART.VEC TCVT, U32", exec: "B.DATR {NORM, U64, Zero, EQ, Default, 0, 0}"]
          - ram+0x1008
          - []
    steps:
      - set: {tpc: ram+0x1000}
      - $before
      - exec: B.DATR {NORM, $type, Zero, EQ, Default, 0, 0}
        fault: illegal-instruction
      - expect: {trap.argument: $argument}
      - $after
