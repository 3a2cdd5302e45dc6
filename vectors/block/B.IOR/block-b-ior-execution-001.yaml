format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-IOR-EXECUTION-001
summary: Every GPR serves in each slot of B.IOR. Slots are read in order, at the commit, and have defaults.
mnemonic: B.IOR
kind: execution
source: contract
requirements: [PTO-INST-BLOCK-B-IOR]
cases:
  - name: r$n is the base of a load
    sweep:
      n, other: [[1, 23], [2, 22], [3, 21], [4, 20], [5, 19], [6, 18], [7, 17], [8, 16], [9, 15], [10, 14], [11, 13],
                 [12, 11], [13, 12], [14, 10], [15, 9], [16, 8], [17, 7], [18, 6], [19, 5], [20, 4], [21, 3], [22, 2],
                 [23, 1]]
    steps:
      - set: {tpc: ram+0x1000, r$n: ram+0x100, r$other: 4, mem16@ram+0x100: [1, 2, 3, 4]}
      - exec: BSTART.TLOAD U16
      - exec: B.DIM zero, 2, ->LB1
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR r$n, r$other
      - exec: BSTOP
      - exec: BSTART.STD FALL
      - exec: addi r$n, 0x100, ->r$n
      - exec: addi r$other, 2, ->r$other
      - exec: BSTOP
      - exec: BSTART.TSTORE U16
      - exec: B.IOT T#1, mask=1111, last
      - exec: B.IOR r$n, r$other
      - exec: BSTOP
      - expect: {mem16@ram+0x200: [1, 0, 0, 3, 0], r$n: ram+0x200, r$other: 6}

  - name: TCI with $what
    sweep:
      what, operands, result:
        - [no B.IOR, [], [0, 1, 2, 3]]
        - [start and direction, [exec: "B.IOR a0, a1"], [5, 4, 3, 2]]
        - [one GPR in both slots, [exec: "B.IOR a1, a1"], [1, 0, -1, -2]]
        - [a start that the body changes, [exec: B.IOR a0, exec: "addi a0, 4, ->a0"], [9, 10, 11, 12]]
    steps:
      - &start-tci
        - set: {tpc: ram+0x1000, a0: 5, a1: 1, a2: ram+0x200}
        - exec: BSTART.SFU TCI, S32
        - exec: B.DIM zero, 4, ->LB0
        - exec: B.IOT mask=1111, last, ->T<1>
      - $operands
      - exec: BSTOP
      - exec: BSTART.TSTORE S32
      - exec: B.IOT T#1, mask=1111, last
      - exec: B.IOR a2
      - exec: BSTOP
      - expect: {mem32@ram+0x200: $result}

  - name: TCI with B.IOR $operands
    sweep:
      operands, fault:
        - ["a1, a0", tile-legality]
        - ["a0, a1, a1", bundle-control]
        - ["a0, a1, ->a0", bundle-control]
    steps:
      - *start-tci
      - exec: B.IOR $operands
      - exec: BSTOP
        fault: $fault
      - expect: {trap.argument: ram+0x1010}

  - name: the next block starts with no binding
    steps:
      - *start-tci
      - exec: B.IOR a0, a1
      - exec: BSTOP
      - exec: BSTART.SFU TCI, S32
      - exec: B.DIM zero, 2, ->LB0
      - exec: B.IOT mask=1111, last, ->U<1>
      - exec: BSTOP
      - exec: BSTART.TSTORE S32
      - exec: B.IOT U#1, mask=1111, last
      - exec: B.IOR a2
      - exec: BSTOP
      - expect: {mem32@ram+0x200: [0, 1]}
