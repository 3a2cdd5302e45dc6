format: 2
isa: 0.58.3
id: T-IMAGE-OUTCOMES
summary: Cases whose programs a core must fail, for the readings that it does not take.
cases:
  - name: late B.DATR $order
    sweep: {order: [0..3]}
    steps:
      - set: {tpc: ram+0x1000}
      - exec: BSTART.STD FALL
      - exec: 0x00000013
    outcomes:
      - readings: [late-datr-accepted]
        steps: [exec: 0x00101023]
      - readings: [late-datr-refused]
        steps: [{exec: 0x00101023, fault: bundle-control}]

  - name: return
    steps:
      - set: {tpc: ram+0x1000, ra: ram+0x2000}
      - exec: BSTART.STD RET
      - exec: BSTOP
    outcomes:
      - readings: [return-reads-copy]
        steps: [expect: {tpc: 0}]
      - readings: [return-reads-ra]
        steps: [expect: {tpc: ram+0x2000}]
