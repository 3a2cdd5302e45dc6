format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-IOR-ORDERED-GPR-EXECUTION-001
summary: Each slot of B.IOR is checked by its role. A flag is 0 or 1, a diagonal lies within 65535 of zero, and a start is free.
mnemonic: B.IOR
kind: execution
source: contract
requirements: [PTO-INST-BLOCK-B-IOR]
cases:
  - name: $operation with $first and $second
    sweep:
      operation, first, second, fault:
        - [TCI, -1, 1, none]
        - [TCI, 65536, 0, none]
        - [TCI, 0, 2, tile-legality]
        - [TCI, 0, -1, tile-legality]
        - [TCI, 0, 0x100000001, tile-legality]
        - [TTRI, 65535, 1, none]
        - [TTRI, -65535, 1, none]
        - [TTRI, 65536, 0, tile-legality]
        - [TTRI, -65536, 0, tile-legality]
        - [TTRI, 0x100000000, 0, tile-legality]
        - [TTRI, 0, 2, tile-legality]
    steps:
      - set: {tpc: ram+0x1000, a0: $first, a1: $second}
      - exec: BSTART.SFU $operation, U32
      - exec: B.DIM zero, 2, ->LB0
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR a0, a1
      - exec: BSTOP
        fault: $fault

  # The sources are 1.0 and 2.0.
  - name: TSORT takes the direction $direction from its first slot
    sweep:
      direction, result: [[0, [0x3f800000, 0x40000000]], [1, [0x40000000, 0x3f800000]]]
    steps:
      - set: {a1: $direction}
      - &start-tsort
        - set: {tpc: ram+0x1000, a0: ram+0x100, a2: ram+0x200, mem32@ram+0x100: [0x3f800000, 0x40000000]}
        - exec: BSTART.TLOAD FP32
        - exec: B.DIM zero, 2, ->LB0
        - exec: B.IOT mask=1111, last, ->T<1>
        - exec: B.IOR a0
        - exec: BSTOP
        - exec: BSTART.SFU TSORT, FP32
        - exec: B.IOT T#1, mask=1111, ->U<1>
        - exec: B.IOT mask=1111, last, ->M<1>
      - exec: B.IOR a1
      - exec: BSTOP
      - exec: BSTART.TSTORE FP32
      - exec: B.IOT U#1, mask=1111, last
      - exec: B.IOR a2
      - exec: BSTOP
      - expect: {mem32@ram+0x200: $result}

  - name: TSORT refuses B.IOR $operands with $direction in a1
    sweep:
      operands, direction, fault:
        - [a1, 2, tile-legality]
        - ["zero, a1", 1, bundle-control]
        - ["a1, zero, sp", 1, bundle-control]
        - ["a1, ->sp", 1, bundle-control]
    steps:
      - set: {a1: $direction}
      - *start-tsort
      - exec: B.IOR $operands
      - exec: BSTOP
        fault: $fault
      - expect: {trap.argument: ram+0x1024}
      - probe: {tile.allocated@16: 0, tile.allocated@32: 0}
