/* Where a correct core may part from the model: what the ISA leaves open, and its errata. */
#ifndef RUNNER_TRACE_LATITUDE_H
#define RUNNER_TRACE_LATITUDE_H

#include "runner/trace/compare.h"

/* What the steps so far have left in doubt. A zeroed one is for a new program. */
struct latitude {
    bool in_tile_block;
    bool block_was_trapped; /* a handler is running in the block that took its trap */
    bool flags_open;
    bool tiles_open;                /* a tile may hold a value that is open or disputed */
    bool has_open_bytes;            /* such a tile was stored, */
    uint64_t open_first, open_last; /* somewhere in this range */
    const char *drift;              /* why the core's registers may no longer be the model's */

    const char *step_doubt, *previous_doubt; /* about how this step ends, and the one before */
};

/* Call before each step, with the form at TPC. */
void latitude_before(struct latitude *latitude, const struct simulator *simulator,
                     const struct form *form);

/* If the step's result is open, gives the model and the step the record's, and returns true. */
bool adopt_open_result(struct latitude *latitude, struct simulator *simulator,
                       struct model_step *step, const struct trace_record *record);

/* Why the difference need not be the core's fault, or NULL if it is. */
const char *excuse_difference(const struct latitude *latitude, const struct comparison *comparison,
                              const struct trace_record *record);

/* Call after each step that agreed. */
void latitude_after(struct latitude *latitude, const struct simulator *simulator,
                    const struct comparison *comparison);

#endif
