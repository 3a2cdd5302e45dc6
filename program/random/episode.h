/* An episode is a loop over a few patterns, and then a checkpoint. It needs nothing from those
 * before it but GPRs and memory, so a failing program can be cut at any of them. */
#ifndef PROGRAM_RANDOM_EPISODE_H
#define PROGRAM_RANDOM_EPISODE_H

#include "program/random/writer.h"

/* Offsets in RAM. */
enum { STACK_BOTTOM = 0x400, STACK_TOP = 0x800, ENDING = 0x900, FIRST_EPISODE = 0x1000 };

struct episode_plan {
    unsigned number;
    uint32_t start;          /* where the one before ended */
    uint32_t place;          /* where its code goes; the start jumps there if they differ */
    uint64_t length;         /* about how many instructions are still to run */
    unsigned pass_factor;    /* for very long programs, whose code must stay small */
    const uint32_t *windows; /* their middles */
    size_t window_count;
};

struct episode {
    line_list lines;
    const char *check, *expected, *end; /* labels: the checkpoint, its word, and what follows */
    size_t check_line, failing_line, expected_line; /* the second is the checkpoint's last */
};

/* The writer comes with its rng, scope, repertoire, weights and arena. A failed checkpoint jumps to
 * `failed`. The caller frees the lines. */
struct episode write_episode(struct writer *w, const struct episode_plan *plan);

#endif
