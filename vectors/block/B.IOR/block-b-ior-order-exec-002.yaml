format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-IOR-ORDER-EXEC-002
summary: TCI takes its start and then its direction from B.IOR, and TTRI its diagonal and then its side. Neither writes a GPR.
mnemonic: B.IOR
kind: execution
source: contract
requirements: [PTO-INST-BLOCK-B-IOR]
cases:
  - name: TCI with B.IOR $operands
    sweep:
      operands, result:
        - ["a0, a1", [0, -1, -2, -3]]
        - ["a1, a0", [1, 2, 3, 4]]
        - ["a1, a1", [1, 0, -1, -2]]
    steps:
      - set: {tpc: ram+0x1000, a0: 0, a1: 1, a2: ram+0x200}
      - exec: BSTART.SFU TCI, S16
      - exec: B.DIM zero, 4, ->LB0
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR $operands
      - exec: BSTOP
      - exec: BSTART.TSTORE S16
      - exec: B.IOT T#1, mask=1111, last
      - exec: B.IOR a2
      - exec: BSTOP
      - expect: {mem16@ram+0x200: $result, a0: 0, a1: 1}

  # Two rows of four, end to end.
  - name: TTRI with diagonal $diagonal and upper $upper
    sweep:
      diagonal, upper, result:
        - [0, 0, [1, 0, 0, 0, 1, 1, 0, 0]]
        - [1, 0, [1, 1, 0, 0, 1, 1, 1, 0]]
        - [0, 1, [1, 1, 1, 1, 0, 1, 1, 1]]
        - [2, 1, [0, 0, 1, 1, 0, 0, 0, 1]]
        - [-1, 0, [0, 0, 0, 0, 1, 0, 0, 0]]
        - [65535, 0, [1, 1, 1, 1, 1, 1, 1, 1]]
        - [-65535, 0, [0, 0, 0, 0, 0, 0, 0, 0]]
        - [-65535, 1, [1, 1, 1, 1, 1, 1, 1, 1]]
    steps:
      - set: {a0: $diagonal, a1: $upper}
      - &start-ttri
        - set: {tpc: ram+0x1000, a2: ram+0x200, a3: 8, mem16@ram+0x200: [9, 9, 9, 9, 9, 9, 9, 9]}
        - exec: BSTART.SFU TTRI, U16
        - exec: B.DIM zero, 4, ->LB0
        - exec: B.DIM zero, 2, ->LB1
        - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR a0, a1
      - exec: BSTOP
      - exec: BSTART.TSTORE U16
      - exec: B.IOT T#1, mask=1111, last
      - exec: B.IOR a2, a3
      - exec: BSTOP
      - expect: {mem16@ram+0x200: $result, a0: $diagonal, a1: $upper}

  - name: TTRI refuses B.IOR $operands
    sweep:
      operands: ["a0, a1, sp", "a0, a1, ->sp", "a0, a1, ->a0"]
    steps:
      - *start-ttri
      - exec: B.IOR $operands
      - exec: BSTOP
        fault: bundle-control
      - expect: {trap.argument: ram+0x1014}
