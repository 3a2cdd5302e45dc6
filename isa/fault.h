/* Fault classes and the trap numbers that hardware shows for them. */
#ifndef ISA_FAULT_H
#define ISA_FAULT_H

/* The values are those of trap.class on the wire. */
enum fault {
    FAULT_NONE,
    FAULT_EXECUTION_STATE,
    FAULT_ILLEGAL_INSTRUCTION,
    FAULT_INSTRUCTION_PC,
    FAULT_INSTRUCTION_PAGE,
    FAULT_DATA_ALIGNMENT,
    FAULT_DATA_PAGE,
    FAULT_SOFTWARE_BREAKPOINT,
    FAULT_HARDWARE_BREAKPOINT,
    FAULT_HARDWARE_WATCHPOINT,
    FAULT_ASSERT,
    FAULT_TILE_LEGALITY,
    FAULT_TILE_ALLOCATION,
    FAULT_BUNDLE_CONTROL,
    FAULT_BUNDLE_POST_COMMIT,
    FAULT_SERVICE_REQUEST,
    FAULT_INTERRUPT,
    FAULT_COUNT
};

/* NULL for a value that is not a class. */
const char *fault_name(unsigned fault);

/* Returns -1 for an unknown name. */
int fault_by_name(const char *name);

unsigned fault_trap_number(enum fault fault);

#endif
