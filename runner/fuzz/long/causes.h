/* Groups findings by the kinds of instruction that are left in them. */
#ifndef RUNNER_FUZZ_LONG_CAUSES_H
#define RUNNER_FUZZ_LONG_CAUSES_H

#include "runner/fuzz/long/shrinker.h"

struct kept_finding {
    const char *path;
    uint64_t number; /* of its program */
    size_t instructions;
    unsigned kinds;
};

unsigned kinds_in(const struct shrunk *shrunk);

/* A finding goes with a smaller one that has no kind that it lacks. Sorts them. */
void print_causes(struct kept_finding *findings, size_t count);

#endif
