format: 1
id: BENCH-TILE
summary: Two tiles of 4 x 4 words are loaded and added, and the sum is stored.
cases:
  - name: copy $n
    sweep: {n: [1..2]}
    steps:
      - set:
          tpc: 0x1000
          a0: 0x100
          a1: 0x200
          a2: 0x300
          a3: 16
          mem64@0x100: [1, 2, 3, 4, 5, 6, 7, 8]
          mem64@0x200: [10, 20, 30, 40, 50, 60, 70, 80]
      - exec: BSTART.TLOAD U32
      - &shape [{exec: 'B.DIM zero, 4, ->LB0'}, {exec: 'B.DIM zero, 4, ->LB1'}]
      - exec: B.IOR a0, a3
      - exec: B.IOT mask=1000, last, ->T<1>
      - exec: BSTOP
      - exec: BSTART.TLOAD U32
      - *shape
      - exec: B.IOR a1, a3
      - exec: B.IOT mask=1000, last, ->U<1>
      - exec: BSTOP
      - exec: BSTART.VEC TADD, U32
      - *shape
      - exec: B.IOT T#1, U#1, mask=1000, last, ->M<1>
      - exec: BSTOP
      - exec: BSTART.TSTORE U32
      - *shape
      - exec: B.IOR a2, a3
      - exec: B.IOT M#1, mask=1000, last
      - exec: BSTOP
      - expect:
          mem64@0x300: [11, 22, 33, 44, 55, 66, 77, 88]
