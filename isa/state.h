/* The names of architectural state, as targets see them. */
#ifndef ISA_STATE_H
#define ISA_STATE_H

#include <stdint.h>

enum { GPR_COUNT = 24 };

/* Register selectors above the GPRs: two as sources, and two as destinations. */
enum { NEWEST_OF_T = 24, NEWEST_OF_U = 28, PUSH_TO_U = 30, PUSH_TO_T = 31 };

enum state_flag {
    STATE_CORE = 1, /* any target can offer it; the rest is inner state */
    STATE_READ_ONLY = 2
};

enum state {
#define STATE(id, name, highest_index, bits, flags) STATE_##id,
#include "isa/state_names.def"
#undef STATE
    STATE_COUNT
};

struct state_info {
    const char *name;
    uint64_t highest_index;
    unsigned bits;
    unsigned flags;
};

extern const struct state_info state_table[STATE_COUNT];

/* Returns -1 for an unknown name. */
int state_by_name(const char *name);

/* The ABI name of a GPR, such as "a0". */
const char *gpr_name(unsigned number);

/* Takes r0..r23 and the ABI names, in either letter case. Returns -1 for anything else. */
int gpr_by_name(const char *name);

/* The index of tile.element and shared.element. */
static inline uint64_t element_index(uint64_t tile, uint64_t row, uint64_t column)
{
    return tile << 32 | row << 16 | column;
}

#endif
