/* Compares the records of one instruction with the model's step. */
#ifndef RUNNER_TRACE_COMPARE_H
#define RUNNER_TRACE_COMPARE_H

#include "runner/trace/record.h"
#include "runner/trace/step.h"

struct trace_difference {
    enum trace_field field;
    uint64_t expected, observed, unknown;
};

/* A zeroed one, with the step and in_tile_block set, has compared nothing. */
struct comparison {
    const struct model_step *step;
    bool in_tile_block; /* a tile block was active before the step */

    uint32_t shown_writes, shown_accesses; /* a bit to each of the step's */
    bool compared[TRACE_FIELD_COUNT];
    bool unchecked[TRACE_FIELD_COUNT]; /* the step has a value, and a record does not give it */

    bool differs;
    struct trace_difference difference; /* the first */
};

/* A template command may have a record for each of its parts; `last` marks the final one. */
void compare_record(struct comparison *comparison, const struct trace_record *record, bool last);

/* How many of the step's writes and accesses no record gave. */
unsigned unshown_effects(const struct comparison *comparison);

#endif
