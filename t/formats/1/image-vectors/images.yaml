format: 1
id: SAMPLE-IMAGES
summary: What an image sees, what it cannot see, and what cannot be one.
cases:
  - name: sum
    steps:
      - set: {a0: 5}
      - exec: addi a0, 7, ->a1
      - expect: {a1: 12}
  - name: second B.CATR
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.VEC TADD, U32
      - exec: B.CATR {aq}
      - exec: B.CATR {rl}
        fault: bundle-control
      - expect: {trap.argument: ram+0x1008}
  - name: inner state
    steps:
      - set: {t#1: 1}
      - expect: {t#1: 1}
