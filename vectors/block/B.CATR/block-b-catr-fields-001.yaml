format: 2
isa: 0.58.3
id: PTO-AVS-BLOCK-B-CATR-FIELDS-001
summary: Each bit of B.CATR is latched on its own. The body reads five through LSRGET, and trap shows at the commit.
mnemonic: B.CATR
kind: state-transition
source: contract
requirements: [PTO-INST-BLOCK-B-CATR]
cases:
  - name: the body reads {$bits}
    sweep:
      bits, control, fault:
        - ["", 0, none]
        - [atomic, 0x100, none]
        - [aq, 0x200, none]
        - [rl, 0x400, none]
        - [far, 0x800, none]
        - [dr, 0x1000, none]
        - [trap, 0, bundle-post-commit]
        - [aqrl, 0x600, none]
        - ["trap, atomic, aqrl, far, dr", 0x1f00, bundle-post-commit]
    steps:
      - set: {tpc: ram+0x1000, a0: -1}
      - exec: BSTART.VEC TADD, U32
      - exec: B.CATR {$bits}
      - exec: B.IOT mask=0000, last, ->T<1>
      - exec: lsrget 2, ->a0
      - exec: BSTART.STD FALL
        fault: $fault
      - expect: {a0: {value: $control, mask: 0x1f00}}

  - name: the commit after {$bits}
    sweep:
      bits, fault, trap, atomic, acquire, release, far, dr:
        - ["", none, 0, 0, 0, 0, 0, 0]
        - [trap, bundle-post-commit, 1, 0, 0, 0, 0, 0]
        - [atomic, none, 0, 1, 0, 0, 0, 0]
        - [aq, none, 0, 0, 1, 0, 0, 0]
        - [rl, none, 0, 0, 0, 1, 0, 0]
        - [far, none, 0, 0, 0, 0, 1, 0]
        - [dr, bundle-control, 0, 0, 0, 0, 0, 1]
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.STD FALL
      - exec: B.CATR {$bits}
      - probe: {catr.present: 1, catr.trap: $trap, catr.atomic: $atomic, catr.acquire: $acquire,
                catr.release: $release, catr.far: $far, catr.dr: $dr}
      - exec: BSTOP
        fault: $fault

  - name: a block without B.CATR has every bit clear
    steps:
      - set: {tpc: ram+0x1000, a0: -1}
      - exec: BSTART.STD FALL
      - exec: B.CATR {atomic, aqrl, far}
      - exec: BSTOP
      - exec: BSTART.STD FALL
      - exec: lsrget 2, ->a0
      - exec: BSTOP
      - expect: {a0: {value: 0, mask: 0x1f00}}

  - name: a copy under {$bits} gives the same data
    sweep:
      bits: [atomic, aq, rl, far, "atomic, aqrl, far"]
    steps:
      - set: {tpc: ram+0x1000, a0: ram+0x100, a1: ram+0x200, mem32@ram+0x100: [11, 12, 13]}
      - exec: BSTART.TLOAD U32
      - exec: B.CATR {$bits}
      - exec: B.DIM zero, 2, ->LB0
      - exec: B.IOT mask=1111, last, ->T<1>
      - exec: B.IOR a0
      - exec: BSTOP
      - exec: BSTART.TSTORE U32
      - exec: B.CATR {$bits}
      - exec: B.IOT T#1, mask=1111, last
      - exec: B.IOR a1
      - exec: BSTOP
      - expect: {mem32@ram+0x200: [11, 12, 0]}
