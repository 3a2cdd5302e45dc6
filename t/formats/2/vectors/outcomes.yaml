format: 2
isa: 0.58.3
id: SAMPLE-OUTCOMES
summary: Each way to write an outcome.
cases:
  - name: B.DATR after B.IOR
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.TLOAD U32
      - exec: B.IOR a0, a1, zero, ->zero
    outcomes:
      - readings: [late-datr-accepted]
        steps:
          - exec: 0x00101023
          - expect: {tpc: ram+0x100c}
      - readings: [late-datr-refused]
        steps:
          - {exec: 0x00101023, fault: bundle-control}
  - name: swept $value
    sweep: {value: [1, 2]}
    outcomes:
      - readings: late-datr-accepted
        steps: [set: {a0: $value}, expect: {a0: $value}]
      - readings: [late-datr-refused, empty-compare-reads-zero]
        steps: [expect: {a0: $value}]
      - readings: [late-datr-refused, empty-compare-traps]
        steps: null
        unspecified: Nothing fixes a result.
  - name: a reading that is not allowed
    steps: [set: {a0: 1}]
    outcomes:
      - {readings: [frames-use-r1], steps: [expect: {a0: 1}]}
      - {readings: [frames-use-r2], steps: [expect: {a0: 2}]}
  - name: bound
    bound: A size of the ASL model.
    steps: [expect: {a0: 1}]
