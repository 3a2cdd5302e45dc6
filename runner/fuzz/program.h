/* A random program: the core state that it starts from, and the words that it steps. */
#ifndef RUNNER_FUZZ_PROGRAM_H
#define RUNNER_FUZZ_PROGRAM_H

#include <string.h>

#include "isa/form.h"
#include "isa/state.h"

/* Offsets in RAM. The data ends where the ASL's memory does in ring 2. */
enum { DATA_START = 0x100, DATA_END = 0xc00, CODE_START = 0x1000, CODE_END = 0x2000 };

/* A place is a GPR or, from GPR_COUNT on, a 64-bit word of data. */
enum { PLACE_COUNT = GPR_COUNT + DATA_END / 8, MOST_PROGRAM_STEPS = 64 };

enum { HAND_COUNT = 4, TILES_IN_A_HAND = 16 };

struct value {
    uint64_t bits;
    bool in_ram; /* the bits are an offset from `ram` */
};

struct fuzz_program {
    struct value state[PLACE_COUNT];
    struct instruction steps[MOST_PROGRAM_STEPS];
    unsigned step_count;
    bool of_tiles; /* whole tile blocks, each written to its operation's contract */
};

static inline unsigned place_of_word(uint64_t offset)
{
    return GPR_COUNT + offset / 8;
}

static inline bool is_set(struct value value)
{
    return value.bits || value.in_ram;
}

#endif
