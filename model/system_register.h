/* System registers. Bits 15:12 of the address of a ring's register name the ring. */
#ifndef REFERENCE_SYSTEM_REGISTER_H
#define REFERENCE_SYSTEM_REGISTER_H

#include "model/machine.h"

/* Indices of a ring's registers, which are at 0xf00 plus the index. */
enum ring_register {
    ECSTATE = 0x00,
    EVBASE = 0x01,
    TRAPNO = 0x02,
    TRAPARG0 = 0x03,
    ECONFIG = 0x07,
    IPENDING = 0x08,
    TOPEI = 0x09,
    EOIEI = 0x0a,
    TIMER_TIME = 0x20,
    TIMER_TIMECMP = 0x21,
    EBARG0 = 0x40,
    EBARG_BPC_CUR = 0x41,
    EBARG_BPC_TGT = 0x42,
    EBARG_TPC = 0x43,
    EBARG_LRA = 0x44,
    EBARG_TQ0 = 0x45,
    EBARG_UQ0 = 0x49,
    EBARG_LB = 0x4d,
    EBARG_LC = 0x4e
};

enum { TRAPNO_CAUSE_SHIFT = 24, TRAPNO_HAS_ARGUMENT_SHIFT = 62 };

enum { MAY_READ = 1, MAY_WRITE = 2 };

/* What code in that ring may do with the address; 0 if there is no such register. */
unsigned system_register_access(unsigned address, unsigned ring);

/* The access must have been allowed. */
uint64_t read_system_register(const struct machine *m, unsigned address);
void write_system_register(struct machine *m, unsigned address, uint64_t value);

/* Sets those whose value after reset is not zero. */
void reset_system_registers(struct machine *m);

#endif
