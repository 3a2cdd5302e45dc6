format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-DATR-CUBE-LAYOUTS-002
summary: Layout codes 21 to 23 load the M32, M16 and N8 layouts, and 24 to 26 store the same three.
mnemonic: B.DATR
kind: decode-positive
source: contract
requirements: [PTO-INST-BLOCK-B-DATR]
cases:
  - name: $load then $store gives the data back
    sweep:
      load, store, layout:
        - [21, 24, CUBE_M32]
        - [22, 25, CUBE_M16]
        - [23, 26, CUBE_N8]
    steps:
      - &load-then-start-store
        - set: {tpc: ram+0x1000, a0: ram+0x100, a1: 6, a2: ram+0x200, a3: 8, mem16@ram+0x100: [1, 2, 3, 4, 5, 6],
                mem16@ram+0x200: [9, 9, 9, 9, 9, 9, 9, 9]}
        - exec: BSTART.TLOAD U16
        - exec: B.DATR {$load, DTYPE_NONE, Null, EQ, Default, 0, 0}
        - exec: B.DIM zero, 3, ->LB0
        - exec: B.DIM zero, 2, ->LB1
        - exec: B.IOT mask=1111, last, ->T<2>
        - exec: B.IOR a0, a1
        - exec: BSTOP
        - exec: BSTART.TSTORE U16
        - exec: B.DATR {$store, DTYPE_NONE, Null, EQ, Default, 0, 0}
        - exec: B.DIM zero, 3, ->LB0
        - exec: B.DIM zero, 2, ->LB1
        - exec: B.IOT T#1, mask=1111, last
        - exec: B.IOR a2, a3
      - exec: BSTOP
      - expect: {mem16@ram+0x200: [1, 2, 3, 9, 4, 5, 6, 9]}
      - probe: {tile@0: {layout: $layout}}

  # The last three rows give a load's code to a store.
  - name: $store does not store what $load loaded
    sweep:
      load, store: [[21, 25], [21, 26], [22, 24], [22, 26], [23, 24], [23, 25], [21, 21], [22, 22], [23, 23]]
    steps:
      - *load-then-start-store
      - exec: BSTOP
        fault: tile-legality
      - expect: {trap.argument: ram+0x1034}

  # M16 holds at most 16 rows and M32 at most 32. N8 takes more, in cells of 8 columns.
  - name: $layout loads $rows rows, or not
    sweep:
      layout, rows, fault:
        - [22, 16, none]
        - [22, 17, tile-allocation]
        - [21, 32, none]
        - [21, 33, tile-allocation]
        - [23, 33, none]
        - [24, 1, tile-legality]
        - [25, 1, tile-legality]
        - [26, 1, tile-legality]
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100}
      - exec: BSTART.TLOAD U8
      - exec: B.DATR {$layout, DTYPE_NONE, Null, EQ, Default, 0, 0}
      - exec: B.DIM zero, 1, ->LB0
      - exec: B.DIM zero, $rows, ->LB1
      - exec: B.IOT mask=1111, last, ->T<3>
      - exec: B.IOR a0
      - exec: BSTOP
        fault: $fault
