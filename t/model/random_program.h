/* Seeded random programs that reach deep states: headers, traps, returns and resumed commands. */
#ifndef T_MODEL_RANDOM_PROGRAM_H
#define T_MODEL_RANDOM_PROGRAM_H

#include "isa/form.h"
#include "t/lib/tap.h"

/* Addresses cluster at the two ends of this much memory. */
enum { RANDOM_MEMORY_BYTES = 0x1000 };

/* How a program is run. It looks at state to choose what to do next. */
struct driver {
    void (*set)(const char *name, uint64_t index, uint64_t value);
    uint64_t (*peek)(const char *name, uint64_t index);
    void (*step)(struct instruction instruction);
};

/* Sets state and takes a few dozen steps, on a target that has just been reset. */
void run_random_program(const struct driver *driver, uint64_t *seed);

/* Likewise, but the program is one instruction of the form, in a block if it needs one. */
void run_random_instruction(const struct driver *driver, uint64_t *seed, enum form_id id);

#endif
