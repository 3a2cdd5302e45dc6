format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-TMRGSORT-END-TO-END-EXECUTION-001
summary: TMRGSORT merges two sorted rows in the direction that B.IOR gives, and takes the left one first on a tie.
mnemonic: B.IOR
kind: execution
source: contract
requirements: [PTO-INST-BLOCK-B-IOR]
cases:
  # FP16: 0x3c00 is 1.0, 0x4000 is 2.0 and 0x4200 is 3.0. The two zeros are equal, so they show a tie.
  - name: $what
    sweep:
      what, operands, left, right, result:
        - [ascending, [exec: B.IOR a3], [0x3c00, 0x4200], [0x3c00, 0x4000], [0x3c00, 0x3c00, 0x4000, 0x4200]]
        - [descending, [exec: B.IOR a4], [0x4200, 0x3c00], [0x4000, 0x3c00], [0x4200, 0x4000, 0x3c00, 0x3c00]]
        - [ascending by default, [], [0x4000, 0x4200], [0xbc00, 0x3c00], [0xbc00, 0x3c00, 0x4000, 0x4200]]
        - [an ascending tie, [exec: B.IOR a3], [0, 0x4000], [0x8000, 0x3c00], [0, 0x8000, 0x3c00, 0x4000]]
        - [a descending tie, [exec: B.IOR a4], [0x4000, 0x8000], [0x3c00, 0], [0x4000, 0x3c00, 0x8000, 0]]
    steps:
      - &start-merge
        - set: {tpc: ram+0x1000, a0: ram+0x100, a1: ram+0x110, a2: ram+0x200, a3: 0, a4: 1, a5: 2,
                mem16@ram+0x100: $left, mem16@ram+0x110: $right}
        - exec: BSTART.TLOAD FP16
        - exec: B.DIM zero, 2, ->LB0
        - exec: B.IOT mask=1111, last, ->T<1>
        - exec: B.IOR a0
        - exec: BSTOP
        - exec: BSTART.TLOAD FP16
        - exec: B.DIM zero, 2, ->LB0
        - exec: B.IOT mask=1111, last, ->U<1>
        - exec: B.IOR a1
        - exec: BSTOP
        - exec: BSTART.SFU TMRGSORT, FP16
        - exec: B.IOT T#1, mask=1111, ->M<1>
        - exec: B.IOT U#1, mask=1111, last
      - $operands
      - exec: BSTOP
      - exec: BSTART.TSTORE FP16
      - exec: B.IOT M#1, mask=1111, last
      - exec: B.IOR a2
      - exec: BSTOP
      - expect: {mem16@ram+0x200: {value: $result, type: FP16}}

  - name: $what traps
    sweep:
      what, direction, left, right:
        - [a direction of 2, a5, [0x3c00, 0x3c00], [0x3c00, 0x3c00]]
        - [an ascending left row in a descending merge, a4, [0x3c00, 0x4000], [0x4000, 0x3c00]]
        - [a descending right row in an ascending merge, a3, [0x3c00, 0x4000], [0x4000, 0x3c00]]
    steps:
      - *start-merge
      - exec: B.IOR $direction
      - exec: BSTOP
        fault: tile-legality
      - expect: {trap.argument: ram+0x1038}
      - probe: {tile.allocated@32: 0}
