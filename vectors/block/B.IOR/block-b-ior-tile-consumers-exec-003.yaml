format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-IOR-TILE-CONSUMERS-EXEC-003
summary: B.IOR drives TCI, TTRI and TSORT from the header to memory. A bad value traps and leaves no tile, unless no PE takes part.
mnemonic: B.IOR
kind: execution
source: contract
requirements: [PTO-INST-BLOCK-B-IOR]
cases:
  - name: TCI with $what
    sweep:
      what, operands, result:
        - [a start and a direction, [exec: "B.IOR a0, a1"], [5, 4, 3, 2]]
        - [no B.IOR, [], [0, 1, 2, 3]]
        - [selectors of zero, [exec: "B.IOR zero, zero"], [0, 1, 2, 3]]
    steps:
      - set: {tpc: ram+0x1000, a0: 5, a1: 1, a2: ram+0x200}
      - exec: BSTART.SFU TCI, U32
      - exec: B.DIM zero, 4, ->LB0
      - exec: B.IOT mask=1111, last, ->T<1>
      - $operands
      - exec: BSTOP
      - exec: BSTART.TSTORE U32
      - exec: B.IOT T#1, mask=1111, last
      - exec: B.IOR a2
      - exec: BSTOP
      - expect: {mem32@ram+0x200: $result}

  - name: $operation with $first and $second on PEs $mask
    sweep:
      operation, first, second: [[TCI, 5, 2], [TTRI, 65536, 1], [TTRI, -65536, 1]]
      mask, fault: [["1111", tile-legality], ["0000", none]]
    steps:
      - set: {tpc: ram+0x1000, a0: $first, a1: $second}
      - exec: BSTART.SFU $operation, U32
      - exec: B.DIM zero, 2, ->LB0
      - exec: B.IOT mask=$mask, last, ->T<1>
      - exec: B.IOR a0, a1
      - exec: BSTOP
        fault: $fault
      - probe: {tile.allocated@0: 0}

  # The sources are 2.0, 1.0, 2.0 and 0.0. Equal values keep their order.
  - name: TSORT with descending $descending
    sweep:
      descending, values, indices:
        - [0, [0, 0x3f800000, 0x40000000, 0x40000000], [3, 1, 0, 2]]
        - [1, [0x40000000, 0x40000000, 0x3f800000, 0], [0, 2, 1, 3]]
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100, a1: $descending, a2: ram+0x200, a3: ram+0x300,
              mem32@ram+0x100: [0x40000000, 0x3f800000, 0x40000000, 0]}
      - exec: BSTART.TLOAD FP32
      - exec: B.DIM zero, 4, ->LB0
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR a0
      - exec: BSTOP
      - exec: BSTART.SFU TSORT, FP32
      - exec: B.DIM zero, 4, ->LB0
      - exec: B.IOT T#1, mask=1111, ->U<1>
      - exec: B.IOT mask=1111, last, ->M<1>
      - exec: B.IOR a1
      - exec: BSTOP
      - exec: BSTART.TSTORE FP32
      - exec: B.IOT U#1, mask=1111, last
      - exec: B.IOR a2
      - exec: BSTOP
      - exec: BSTART.TSTORE U32
      - exec: B.IOT M#1, mask=1111, last
      - exec: B.IOR a3
      - exec: BSTOP
      - expect: {mem32@ram+0x200: $values, mem32@ram+0x300: $indices}

  - name: a second B.IOR in TCI
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.SFU TCI, U32
      - exec: B.IOR a0
      - exec: B.IOR a1
        fault: bundle-control
      - expect: {trap.argument: ram+0x1008}
