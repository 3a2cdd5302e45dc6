format: 2
waivers:
  - id: SAMPLE-EVIDENCE
    cases: [wrong]
    status: fail
    message: "a0: expected 0x1, observed 0x2"
    reason: The vector is wrong on purpose.
