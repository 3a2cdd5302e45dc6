format: 1
id: BENCH-SCALAR
summary: A load in a block, which stands for the largest family of scalar forms.
cases:
  - name: copy $n
    sweep: {n: [1..2]}
    steps:
      - set: {tpc: 0x1000, a0: 0x100, mem64@0x108: 0x1122334455667788}
      - exec: BSTART.STD FALL
      - exec: ldi [a0, 1], ->a1
      - expect: {a0: 0x100, a1: 0x1122334455667788, tpc: 0x1008}
