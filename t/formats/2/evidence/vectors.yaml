format: 2
isa: 0.58.3
id: SAMPLE-EVIDENCE
summary: A result of each kind. The steps are made up, so any core takes the same sides.
cases:
  - name: plain
    steps: [set: {a0: 1}, expect: {a0: 1}]
  - name: one side
    outcomes:
      - {readings: [late-datr-accepted], steps: [expect: {a0: 1}]}
      - {readings: [late-datr-refused], steps: [expect: {a0: 0}]}
  - name: wrong
    steps: [set: {a0: 2}, expect: {a0: 1}]
