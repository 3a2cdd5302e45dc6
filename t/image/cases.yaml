format: 1
id: T-IMAGE
summary: One case for each thing that an image must handle. The names say which ones are wrong.
cases:
  - name: sum
    steps:
      - set: {a0: 5, a1: 7, a2: 0x5a5a5a5a5a5a5a5a}
      - exec: add a0, a1, ->a2
      - expect: {a2: 12, a0: 5}

  - name: upper half
    steps:
      - set: {tpc: ram+0x1000}
      - exec: hl.lui 1, ->a0
      - expect: {a0: 0x100000000, tpc: ram+0x1006}

  - name: store
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100, a1: -2, mem8@ram: 9, mem64@ram+0x100: [1, 2]}
      - exec: swi a1, [a0, 1]
      - expect:
          mem32@ram+0x100: [1, -2]
          mem8@ram+0x105: 0xff
          mem64@ram+0x104: 0x2fffffffe
          mem8@ram: 9

  - name: finds none of that
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100}
      - exec: ldi [a0, 0], ->a2
      - expect: {a1: 0, a2: 0, mem8@ram: 0}

  - name: checks between steps
    steps:
      - set: {tpc: ram+0x1000}
      - exec: addi zero, 1, ->t
      - exec: addi t#1, 1, ->a0
      - expect: {a0: 2}
      - exec: addi a0, 1, ->a0
      - expect: {a0: 3}
      - probe: {t#1: 1}

  - name: needs an empty queue
    steps:
      - set: {tpc: ram+0x1000}
      - exec: addi t#1, 1, ->a0
        fault: illegal-instruction
      - expect: {trap.argument: ram+0x1000}

  - name: branch
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.STD DIRECT, 0x100
      - exec: BSTOP
      - expect: {tpc: ram+0x1100}

  - name: leaves a branch open
    steps:
      - set: {tpc: ram+0x1000, a0: 1}
      - exec: BSTART.STD DIRECT, 0x100
      - exec: ldi [a0, 0], ->a1
        fault: data-alignment

  - name: sets the return address
    steps:
      - set: {tpc: ram+0x1000, sp: ram+0x100, mem64@ram+0x100: 1}
      - exec: FEXIT [ra ~ ra], sp!, 8
      - expect: {ra: 1}

  - name: finds no return address
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.STD FALL
      - exec: B.CATR {trap}
      - exec: C.BSTART.STD RET
        fault: bundle-post-commit

  - name: own handler
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x2000}
      - exec: BSTART.SYS FALL
      - exec: ssrset a0, 0xf01
      - exec: ebreak 0
        fault: software-breakpoint
      - exec: BSTART.SYS FALL
      - exec: ssrget 0xf02, ->a1
      - expect: {a1: {value: 50, mask: 0x3f}, tpc: ram+0x2008}

  - name: own handler, and a block that cannot commit
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x2000}
      - exec: BSTART.SYS FALL
      - exec: ssrset a0, 0xf01
      - exec: BSTART.STD FALL
      - exec: B.CATR {dr}

  - name: finds no handler
    steps:
      - set: {tpc: ram+0x1000, a0: 1}
      - exec: BSTART.SYS FALL
      - exec: ssrget 0xf01, ->a0
      - expect: {a0: 0}

  - name: service request
    steps:
      - set: {tpc: ram+0x1000, a0: 2}
      - exec: BSTART.SYS FALL
      - exec: ssrset a0, 0x20
      - exec: acrc 1
        fault: service-request

  - name: tile $value
    sweep: {value: [3, 4]}
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100, a1: ram+0x200, mem32@ram+0x100: $value}
      - exec: BSTART.TLOAD U32
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR a0
      - exec: BSTOP
      - exec: BSTART.TSTORE U32
      - exec: B.IOT T#1, mask=1111, last
      - exec: B.IOR a1
      - exec: BSTOP
      - expect: {mem32@ram+0x200: $value}

  - name: store left open by a trap
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100, a1: ram+0x200, mem32@ram+0x100: 3}
      - exec: BSTART.TLOAD U32
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR a0
      - exec: BSTOP
      - exec: BSTART.TSTORE U32
      - exec: B.IOT T#1, mask=1111, last
      - exec: B.IOR a1
      - exec: XB 1, 2
        fault: illegal-instruction
      - expect: {mem32@ram+0x200: 0}

  - name: block that cannot commit
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.VEC TADD, U32
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOT mask=1111, last, ->U<1>
        fault: bundle-control
      - expect: {trap.argument: ram+0x1008}

  - name: header with no binding
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.VEC TADD, U32
      - exec: B.CATR {aq}
      - exec: B.CATR {rl}
        fault: bundle-control
      - expect: {trap.argument: ram+0x1008}

  - name: tile sum $order
    sweep: {order: [0..3]}
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100, a1: ram+0x200, mem32@ram+0x100: 3}
      - exec: BSTART.TLOAD U32
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR a0
      - exec: BSTOP
      - exec: BSTART.VEC TADD, U32
      - exec: C.B.DIMI 1, ->LB0
      - exec: B.IOT T#1, T#1, mask=1111, last, ->U<1>
      - exec: BSTOP
      - exec: BSTART.TSTORE U32
      - exec: B.IOT U#1, mask=1111, last
      - exec: B.IOR a1
      - exec: BSTOP
      - expect: {mem32@ram+0x200: 6}

  - name: atomic tile block that traps
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.VEC TADD, U32
      - exec: B.CATR {atomic}
      - exec: B.CATR {rl}
        fault: bundle-control

  - name: block whose commit would trap too
    steps:
      - set: {tpc: ram+0x1000, a0: 1}
      - exec: BSTART.STD FALL
      - exec: B.CATR {trap}
      - exec: ldi [a0, 0], ->a1
        fault: data-alignment

  - name: needs an empty hand
    steps:
      - set: {tpc: ram+0x1000, a1: ram+0x200}
      - exec: BSTART.TSTORE U32
      - exec: B.IOT T#1, mask=1111, last
      - exec: B.IOR a1
      - exec: BSTOP
        fault: tile-legality

  - name: open branch to its own start
    steps:
      - set: {tpc: ram+0x1000, a0: 1}
      - exec: BSTART.STD DIRECT, 0
      - exec: ldi [a0, 0], ->a1
        fault: data-alignment

  - name: ends on the word that trapped
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x2000}
      - exec: BSTART.SYS FALL
      - exec: ssrset a0, 0xf01
      - exec: c.ebreak 0
        fault: software-breakpoint
      - exec: BSTART.SYS FALL
      - exec: acre 0
      - expect: {tpc: ram+0x1008, a0: ram+0x2000}

  - name: traps in a closed block, to a handler that has run
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x2000, a1: 2}
      - exec: BSTART.SYS FALL
      - exec: hl.ssrset a0, 0x1f01
      - exec: ssrset a1, 0x20
      - exec: acrc 1
        fault: service-request
      - exec: BSTART.SYS FALL
      - exec: acre 0
      - exec: acrc 1
        fault: bundle-control

  - name: handler that traps at once
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x2000}
      - exec: BSTART.SYS FALL
      - exec: ssrset a0, 0xf01
      - exec: BSTOP
      - exec: BSTOP
        fault: bundle-control
      - exec: addi t#1, 1, ->a1
        fault: illegal-instruction
      - expect: {trap.argument: ram+0x2000, tpc: ram+0x2000}

  - name: steps what it has stored
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100c, a1: 0x06310205}
      - exec: BSTART.SYS FALL
      - exec: swi a1, [a0, 0]
      - exec: fence.i
      - exec: add a0, a1, ->a2
      - expect: {a2: ram+0x06311211}

  - name: finds THREAD_PTR as after reset $order
    sweep: {order: [0, 1]}
    steps:
      - set: {tpc: ram+0x1000, a0: 7}
      - exec: BSTART.SYS FALL
      - exec: ssrswap a0, 0, ->a1
      - expect: {a1: 0}

  - name: tolerance
    tolerance: A test.
    steps:
      - set: {tpc: ram+0x1000, a0: 0x3f800002, a1: 7, mem16@ram+0x102: 0x8001}
      - exec: addi a1, 0, ->a1
      - expect:
          a0: {value: 0x3f800000, type: FP32, ulp: 2}
          a1: {any: [1, 7, 9]}
          mem16@ram+0x102: {value: 1, type: FP16, ulp: 2}

  - name: wrong $name
    tolerance: A test.
    sweep:
      name, check:
        - [top bit, {a1: 0x8000000000000007}]
        - [tpc, {tpc: ram+0x1008}]
        - [byte, {mem8@ram+0x103: 0x81}]
        - [unaligned word, {mem64@ram+0x101: 0x0100000000800300}]
        - [choice, {a1: {any: [1, 6, 8]}}]
        - [masked bits, {a1: {value: 3, mask: 6}}]
        - [float, {a0: {value: 0x3f800000, type: FP32, ulp: 2}}]
        - [float past zero, {mem16@ram+0x102: {value: 1, type: FP16, ulp: 2}}]
    steps:
      - set: {tpc: ram+0x1000, a0: 0x3f800003, a1: 7, mem16@ram+0x102: 0x8003}
      - exec: addi a1, 0, ->a1
      - expect: $check

  - name: wrong between steps
    steps:
      - set: {tpc: ram+0x1000}
      - exec: addi zero, 1, ->a0
      - expect: {a0: 2}
      - exec: addi a0, 1, ->a0

  - name: wrong trap
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTOP
        fault: illegal-instruction

  - name: wrong trap argument
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTOP
        fault: bundle-control
      - expect: {trap.argument: ram+0x1004}

  - name: no image, inner state
    steps:
      - set: {t#1: 1}
      - expect: {t#1: 1}

  - name: no image, jump to itself
    steps:
      - set: {tpc: ram+0x1000}
      - exec: j 0

  - name: no image, two words that are one
    steps:
      - set: {tpc: ram+0x1000}
      - exec: C.BSTART DIRECT, 0x40
      - exec: c.setret 4, ->ra

  - name: no image, set after a step
    steps:
      - set: {tpc: ram+0x1000}
      - exec: addi zero, 1, ->a0
      - set: {a0: 2}
      - expect: {a0: 2}

  - name: no image, data under the harness
    steps:
      - set: {tpc: ram+0x1000, mem8@ram+0x20000: 1}
      - exec: addi zero, 1, ->a0
