format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-DATR-LAYOUT-MAP-001
summary: Each assigned Layout code takes one layout and gives one layout, which the next operation must name.
mnemonic: B.DATR
kind: boundary
source: contract
requirements: [PTO-INST-BLOCK-B-DATR]
cases:
  # A store reads logical rows, so a layout shows only in which conversion accepts the tile.
  - name: code $code is $name
    sweep:
      code, name, before, after, layout:
        - [0, NORM, NORM, NORM, RowMajor]
        - [1, ND2DN, NORM, DN2ND, ColumnMajor]
        - [3, ND2ZN, NORM, ZN2ND, ZN]
        - [4, ND2NZ, NORM, NZ2ND, NZ]
        - [6, DN2ND, ND2DN, NORM, RowMajor]
        - [8, DN2ZN, ND2DN, ZN2ND, ZN]
        - [9, DN2NZ, ND2DN, NZ2ND, NZ]
        - [17, ZN2ND, ND2ZN, NORM, RowMajor]
        - [18, ZN2DN, ND2ZN, DN2ND, ColumnMajor]
        - [20, ZN2NZ, ND2ZN, NZ2ND, NZ]
        - [27, NZ2ND, ND2NZ, NORM, RowMajor]
        - [28, NZ2DN, ND2NZ, DN2ND, ColumnMajor]
        - [30, NZ2ZN, ND2NZ, ZN2ND, ZN]
    steps:
      - &up-to-the-code
        - set: {tpc: ram+0x1000, a0: ram+0x100, a1: 12, a2: ram+0x200, mem32@ram+0x100: [1, 2, 3, 4, 5, 6]}
        - exec: BSTART.TLOAD U32
        - &shape
          - exec: B.DIM zero, 3, ->LB0
          - exec: B.DIM zero, 2, ->LB1
          - exec: B.DIM zero, 8, ->LB2
        - exec: B.IOT mask=1111, last, ->T<3>
        - exec: B.IOR a0, a1
        - exec: BSTOP
        - exec: BSTART.VEC TCVT, U32
        - exec: B.DATR {$before, U32, Null, EQ, Default, 0, 0}
        - *shape
        - exec: B.IOT T#1, mask=1111, last, ->U<3>
        - exec: BSTOP
        - exec: BSTART.VEC TCVT, U32
        - exec: B.DATR {$code, U32, Null, EQ, Default, 0, 0}
        - *shape
        - exec: B.IOT U#1, mask=1111, last, ->M<3>
      - exec: BSTOP
      - exec: BSTART.VEC TCVT, U32
      - exec: B.DATR {$after, U32, Null, EQ, Default, 0, 0}
      - *shape
      - exec: B.IOT M#1, mask=1111, last, ->N<3>
      - exec: BSTOP
      - exec: BSTART.TSTORE U32
      - exec: B.IOT N#1, mask=1111, last
      - exec: B.IOR a2, a1
      - exec: BSTOP
      - expect: {mem32@ram+0x200: [1, 2, 3, 4, 5, 6, 0]}
      - probe: {tile@32: {layout: $layout}}

  - name: code $code refuses what $before gave
    sweep:
      before, code:
        - [ND2DN, 0]
        - [ND2ZN, 1]
        - [ND2NZ, 3]
        - [ND2DN, 4]
        - [NORM, 6]
        - [ND2ZN, 8]
        - [ND2NZ, 9]
        - [NORM, 17]
        - [ND2DN, 18]
        - [ND2NZ, 20]
        - [NORM, 27]
        - [ND2DN, 28]
        - [ND2ZN, 30]
    steps:
      - *up-to-the-code
      - exec: BSTOP
        fault: tile-legality
      - expect: {trap.argument: ram+0x1050}
      - probe: {tile.allocated@32: 0}

  - name: codes $load and $store are the two ways of $layout
    sweep:
      load, store, layout: [[21, 24, CUBE_M32], [22, 25, CUBE_M16], [23, 26, CUBE_N8]]
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100, a2: ram+0x200, mem8@ram+0x100: [1, 2, 3]}
      - exec: BSTART.TLOAD U8
      - exec: B.DATR {$load, DTYPE_NONE, Zero, EQ, Default, 0, 0}
      - &one-row
        - exec: B.DIM zero, 2, ->LB0
        - exec: B.DIM zero, 1, ->LB1
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR a0
      - exec: BSTOP
      - exec: BSTART.TSTORE U8
      - exec: B.DATR {$store, DTYPE_NONE, Zero, EQ, Default, 0, 0}
      - *one-row
      - exec: B.IOT T#1, mask=1111, last
      - exec: B.IOR a2
      - exec: BSTOP
      - expect: {mem8@ram+0x200: [1, 2, 0]}
      - probe: {tile@0: {layout: $layout}}
