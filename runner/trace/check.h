/* Steps the model beside a commit trace, as far as the first difference. */
#ifndef RUNNER_TRACE_CHECK_H
#define RUNNER_TRACE_CHECK_H

#include "runner/trace/compare.h"
#include "runner/trace/reader.h"

enum { LONGEST_CONTEXT = 1000 };

struct check_options {
    uint64_t finisher;
    uint64_t stop_pc; /* the program also ends on reaching this; UINT64_MAX for none */
    bool loose_markers;
    bool ignored[TRACE_FIELD_COUNT];
};

enum check_ending {
    CHECK_FINISHED, /* by the finisher */
    CHECK_STOPPED,  /* at stop_pc */
    CHECK_DIFFERED,
    CHECK_OUT_OF_TRACE, /* the reader's state says how */
    CHECK_GAVE_UP
};

/* An instruction of the model, to show before a difference. */
struct recent_step {
    uint64_t line; /* 0 if the trace has no record of it */
    uint64_t tpc;
    struct instruction instruction;
    struct step_write write; /* the first; its selector is 0 if there is none */
    int trap;                /* -1 for none */
};

struct check_result {
    enum check_ending ending;
    uint32_t finish;
    uint64_t tpc; /* the model's, at the end */
    struct trace_difference difference;
    const char *reason; /* why the model gave up, or why the difference is no fault; else NULL */

    /* Counts of instructions, but for the effects. */
    uint64_t agreed;
    uint64_t compared[TRACE_FIELD_COUNT], unchecked[TRACE_FIELD_COUNT];
    uint64_t unplaced; /* with neither an address nor a word to compare */
    uint64_t unrecorded, adopted, branches_at_starts, unshown_effects;
    bool present[TRACE_FIELD_COUNT]; /* in any record */
    bool goes_on;                    /* the trace, past the program's end */

    uint64_t steps;
    struct recent_step recent[LONGEST_CONTEXT + 1]; /* step N is at N modulo the size */
};

/* The simulator holds the loaded program, and the result is zeroed. */
void check_trace(struct simulator *simulator, struct trace_reader *reader,
                 const struct check_options *options, struct check_result *result);

#endif
