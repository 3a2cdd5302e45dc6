format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-CATR-DUPLICATE-001
summary: A header takes one B.CATR. A second one traps and changes nothing.
mnemonic: B.CATR
kind: fault
source: contract
requirements: [PTO-INST-BLOCK-B-CATR]
cases:
  - name: '{$first} then {$second}'
    sweep:
      first, second: [[rl, aq], [aq, aq], ["", aqrl], [aqrl, ""]]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.VEC TADD, U32
      - exec: B.CATR {$first}
      - exec: B.CATR {$second}
        fault: bundle-control
      - expect: {trap.argument: ram+0x1008}

  - name: with other commands between the two
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.TLOAD U32
      - exec: B.CATR {aq}
      - exec: B.DATR {NORM, FP64, Zero, EQ, Default, 0, 0}
      - exec: B.IOR a0
      - exec: B.CATR {rl}
        fault: bundle-control
      - expect: {trap.argument: ram+0x1010}

  - name: the next block takes its own
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.STD FALL
      - exec: B.CATR {aq}
      - exec: BSTOP
      - exec: BSTART.STD FALL
      - exec: B.CATR {rl}
      - expect: {tpc: ram+0x1014}
      - probe: {catr.acquire: 0, catr.release: 1}
