format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-IOR-DEFAULTS-EXEC-001
summary: An omitted B.IOR gives the operation's defaults, while a selector of zero reads zero. Reserved, repeated and surplus selectors trap.
mnemonic: B.IOR
kind: execution
source: contract
requirements: [PTO-INST-BLOCK-B-IOR]
cases:
  - name: $field $selector is reserved
    sweep:
      field: [RegSrc0, RegSrc1, RegSrc2, RegDst]
      selector: [24..31]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.TLOAD U32
      - exec: B.IOR @$field=$selector
        fault: illegal-instruction
      - expect: {trap.argument: ram+0x1004}
      - probe: {ior.present: 0}

  - name: B.IOR $second after B.IOR $first
    sweep:
      first, second: [[a0, a1], [a0, a0], [zero, a1], [a0, zero]]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.VEC TADDS, U32
      - exec: B.IOR $first
      - exec: B.IOR $second
        fault: bundle-control
      - expect: {trap.argument: ram+0x1008}

  - name: a second B.IOR leaves the first
    bound: Under one reading the handler's first word traps, so no program would leave it.
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.VEC TADDS, U32
      - exec: B.IOR a0
      - exec: B.IOR a1
        fault: bundle-control
    outcomes:
      - readings: [trap-suspends-block]
        steps: [{exec: BSTOP, fault: bundle-control}]
      - readings: [trap-keeps-block]
        steps: [probe: {ior.source@0: 2}, {exec: B.IOR zero, fault: bundle-control}]

  - name: TADDS with $what
    sweep:
      what, operands, result:
        - [no B.IOR, [], 11]
        - [selector zero, [exec: B.IOR zero], 11]
        - [a GPR, [exec: B.IOR a2], 111]
    steps:
      - &start-tadds
        - set: {tpc: ram+0x1000, a0: ram+0x100, a1: ram+0x200, a2: 100, mem32@ram+0x100: 11}
        - exec: BSTART.TLOAD U32
        - exec: B.IOT mask=1111, last, ->T<1>
        - exec: B.IOR a0
        - exec: BSTOP
        - exec: BSTART.VEC TADDS, U32
        - exec: B.DIM zero, 1, ->LB0
        - exec: B.IOT T#1, mask=1111, last, ->U<1>
      - $operands
      - exec: BSTOP
      - exec: BSTART.TSTORE U32
      - exec: B.IOT U#1, mask=1111, last
      - exec: B.IOR a1
      - exec: BSTOP
      - expect: {mem32@ram+0x200: $result}

  # a3 holds zero: it is the selector that must be zero, not the value.
  - name: TADDS refuses B.IOR $operands
    sweep:
      operands: ["a2, a3", "a2, zero, a3", "a2, ->a3"]
    steps:
      - *start-tadds
      - exec: B.IOR $operands
      - exec: BSTOP
        fault: bundle-control
      - expect: {trap.argument: ram+0x1020}
      - probe: {tile.allocated@16: 0}

  # The default multiplier is 1.0, and a multiplier of zero is illegal. The source is 5.0.
  - name: TQUANT with no B.IOR multiplies by one
    steps:
      - &start-tquant
        - set: {tpc: ram+0x1000, a0: ram+0x100, a1: ram+0x200, mem32@ram+0x100: 0x40a00000}
        - exec: BSTART.TLOAD FP32
        - exec: B.IOT mask=1111, last, ->T<1>
        - exec: B.IOR a0
        - exec: BSTOP
        - exec: BSTART.SFU TQUANT, FP32
        - exec: B.DATR {NORM, U8, Zero, EQ, Default, 0, 0}
        - exec: B.DIM zero, 1, ->LB0
        - exec: B.IOT T#1, mask=1111, last, ->U<1>
      - exec: BSTOP
      - exec: BSTART.TSTORE U8
      - exec: B.IOT U#1, mask=1111, last
      - exec: B.IOR a1
      - exec: BSTOP
      - expect: {mem8@ram+0x200: 5}

  - name: TQUANT with selector zero has a multiplier of zero
    steps:
      - *start-tquant
      - exec: B.IOR zero
      - exec: BSTOP
        fault: tile-legality
      - expect: {trap.argument: ram+0x1024}

  - name: TLOAD with $what
    bound: $bound
    sweep:
      what, operands, data, result, bound:
        - [a stride in bytes, [exec: "B.IOR a0, a1"], ram+0x100, [1, 2, 4, 5], null]
        - [a stride of zero, [exec: "B.IOR a0, zero"], ram+0x100, [1, 2, 1, 2], null]
        - [selectors of zero, [exec: "B.IOR zero, zero"], 0, [1, 2, 1, 2], &low The ASL model has memory at address 0.]
        - [no B.IOR and so dense rows, [], 0, [1, 2, 5, 6], *low]
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100, a1: 12, a2: ram+0x200, a3: 8, mem32@$data: [1, 2, 3, 4, 5, 6]}
      - exec: BSTART.TLOAD U32
      - exec: B.DIM zero, 2, ->LB0
      - exec: B.DIM zero, 2, ->LB1
      - exec: B.DIM zero, 4, ->LB2
      - exec: B.IOT mask=1111, last, ->T<1>
      - $operands
      - exec: BSTOP
      - exec: BSTART.TSTORE U32
      - exec: B.IOT T#1, mask=1111, last
      - exec: B.IOR a2, a3
      - exec: BSTOP
      - expect: {mem32@ram+0x200: $result}

  - name: an all-zero B.IOR in TCVT, which reads no GPR
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100}
      - exec: BSTART.TLOAD U32
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR a0
      - exec: BSTOP
      - exec: BSTART.VEC TCVT, U32
      - exec: B.DIM zero, 1, ->LB0
      - exec: B.IOT T#1, mask=1111, last, ->U<1>
      - exec: B.IOR zero, zero, zero, ->zero
    outcomes:
      - readings: [zero-ior-refused]
        steps: [{exec: BSTOP, fault: tile-legality}]
      - readings: [zero-ior-accepted]
        steps: [exec: BSTOP]
