format: 1
id: SAMPLE-EVERY-KEY
summary: Uses every key and every way to write a value.
isa: 0.58.3
requirements: [PTO-INST-BLOCK-B-DATR]
mnemonic: [ADD, B.DATR]
kind: execution
source: contract
cases:
  - name: $left plus $right
    sweep:
      left: [0..1]
      right, sum: [[7, 7], [-2, -2]]
    steps:
      - &start
        - set: {tpc: ram+0x1000}
      - set: {a0: $left, r3: "${right}"}
      - exec: add a0, a1, ->a2
      - expect: {a2: $sum+$left, tpc: ram+0x1000+4}
  - name: second B.DATR
    source: [contract, aslref]
    steps:
      - *start
      - exec: BSTART.TLOAD U32
      - exec: B.DATR {NORM, U64, Zero, EQ, Default, 0, 0}
      - exec: 0x00101023
        fault: bundle-control
        effects: false
      - expect: {trap.argument: ram+0x1008}
      - probe: {acr: 0}
  - name: latitude
    tolerance: The sample's own.
    steps:
      - set: {mem32@ram+0x100: [0x3f800001, null, 0XFF], a0: 18446744073709551615}
      - expect:
          mem32@ram+0x100: {value: 0x3f800000, type: FP32, ulp: 1}
          mem16@ram+0x104: [0, null]
          mem8@ram+0x108: {any: [1, 255]}
          a0: {value: 0x0f, mask: 0x0f}
  - name: inner state
    steps:
      - set:
          t#1: 5
          tile@16: {type: FP16, layout: RowMajor, capacity: 128, columns: 2, valid_rows: 1,
                    valid_columns: 2, pe_mask: 8, data: [[0x3c00, null]]}
      - expect: {t#1: 5, tile@16: {type: FP16, data: [[0x3c00, null]]}}
  - name: disputed
    disputed: It can be read in two ways.
    steps: [expect: {a0: 1}]
  - name: bound
    bound: It rests on a bound of the model.
    steps: [expect: {a0: 1}]
