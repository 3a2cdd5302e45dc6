format: 1
known-failures:
- id: "SAMPLE-WRONG"
  case: "wrong"
  status: "fail"
  message: "r2 (a0): expected 0x1, observed 0x8000000000000000"
