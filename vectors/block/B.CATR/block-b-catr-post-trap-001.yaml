format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-CATR-POST-TRAP-001
summary: With trap set, a block commits in full and then traps at its continuation, where the handler returns.
mnemonic: B.CATR
kind: fault
source: contract
requirements: [PTO-INST-BLOCK-B-CATR]
cases:
  - name: $start traps at its continuation
    sweep:
      start, next:
        - [BSTART.STD FALL, ram+0x100c]
        - [BSTART.SYS FALL, ram+0x100c]
        - ["BSTART.STD DIRECT, 0x80", ram+0x1080]
        - ["BSTART.STD COND, 0x80", ram+0x100c]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: $start
      - exec: B.CATR {trap}
      - exec: BSTOP
        fault: bundle-post-commit
      - expect: {trap.argument: $next}
      - probe: {block.active: 0, catr.present: 0}

  - name: the next block does not trap again
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x2000}
      - exec: BSTART.SYS FALL
      - exec: ssrset a0, 0xf01  # EVBASE
      - exec: BSTART.STD FALL
      - exec: B.CATR {trap}
      - exec: BSTOP
        fault: bundle-post-commit
      - exec: BSTART.STD FALL
      - exec: BSTOP
      - expect: {tpc: ram+0x2008}

  - name: a commit that fails raises its own trap only
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.STD DIRECT, 0x80
      - exec: B.CATR {trap, dr}
      - exec: BSTOP
        fault: bundle-control
      - expect: {trap.argument: ram+0x1008}

  - name: the store is done before the trap
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100, a1: ram+0x200, mem32@ram+0x100: [11, 12]}
      - exec: BSTART.TLOAD U32
      - exec: B.DIM zero, 2, ->LB0
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR a0
      - exec: BSTOP
      - exec: BSTART.TSTORE U32
      - exec: B.CATR {trap}
      - exec: B.IOT T#1, mask=1111, last
      - exec: B.IOR a1
      - exec: BSTOP
        fault: bundle-post-commit
      - expect: {mem32@ram+0x200: [11, 12], trap.argument: ram+0x1028}

  - name: the handler returns to the continuation
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x2000}
      - exec: BSTART.SYS FALL
      - exec: ssrset a0, 0xf01  # EVBASE
      - exec: BSTOP
      - exec: BSTART.STD DIRECT, 0x74
      - exec: B.CATR {trap}
      - exec: BSTOP
        fault: bundle-post-commit
      - expect: {tpc: ram+0x2000}
      - exec: BSTART.SYS FALL
      - exec: ssrget 0xf02, ->a1  # TRAPNO
      - exec: ssrget 0xf03, ->a2  # TRAPARG0
      - exec: acre 0
      - probe: {block.active: 0, catr.present: 0}
      - exec: BSTART.STD FALL
      - exec: BSTOP
      - expect: {tpc: ram+0x1088, a1: {value: 5, mask: 0x3f}, a2: ram+0x1080}
