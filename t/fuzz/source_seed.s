.byte -1, '#', 1 + 2 << 1
.ascii "a;b//", "\x41\n\0"
.balign 4, 9
.fill 2, 2, 0x102
.float 1.5
n = 1
.rept 2
.byte n
.set n, n + 1
.endr
.section .rodata.x,"a"
.org ram+8 /* x */
x: j x
setret x, ->ra
BSTART.STD COND, x
.p2align 2addtpc %tpcrel_hi(1f), ->a0
addi a0, %tpcrel_lo(1f), ->a0
1: BSTART.CALL x, 2f, ->ra
2: lw.pcr [x], ->a0
