format: 1
waivers:
  - id: SAMPLE-WRONG
    cases: [wrong]
    reason: The vector is wrong on purpose.
