format: 2
isa: 0.58.3
id: T-IMAGE-PROGRAMS
summary: Whole programs, which an image runs with nothing between their instructions.
cases:
  - name: loop
    steps:
      - set: {a0: 100}
      - run: |
          loop: BSTART.STD COND, loop
                add a1, a0, ->a1
                subi a0, 1, ->a0
                setc.ne a0, zero
                BSTOP
      - expect: {a1: 5050}

  - name: traps
    steps:
      - set: {a0: 200, a2: handler, a3: 1, a4: done}
      - run: |
          _start:  BSTART.SYS FALL
                   ssrset a2, 0xf01
                   BSTOP
          again:   jr a3, 0
          handler: BSTART.STD COND, again
                   addi a1, 1, ->a1
                   setc.ne a1, a0
                   BSTOP
          done:
      - expect: {a1: 200}

  - name: data after the end
    steps:
      - set: {a0: word}
      - run: |
          _start: ldi [a0, 0], ->a1
                  sdi a1, [a0, 8]
          .data
          word: .dword 7, 0
      - expect: {mem64@word+8: 7}

  - name: far
    steps:
      - set: {a0: far}
      - run: |
          .org ram+0xe00000
          _start: jr a0, 0
          .org ram+0x1f00000
          far:    addi zero, 1, ->a1
          _end:
      - expect: {a1: 1}
