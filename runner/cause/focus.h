/* Where a failure shows: the step or tile block that went wrong, or that made what was wrong. */
#ifndef RUNNER_CAUSE_FOCUS_H
#define RUNNER_CAUSE_FOCUS_H

#include "reports/result.h"
#include "suite/suite.h"

struct focus {
    uint32_t first, last; /* steps, from 0. Only a tile block has several */
    bool went_wrong_itself;
};

static inline bool is_tile_block(struct focus focus)
{
    return focus.first < focus.last;
}

/* The action at which a case with this finding was decided, or its last. NULL if it has none. */
const struct action *deciding_action(const struct test_case *test, const struct finding *finding);

struct focus focus_of(const struct test_case *test, const struct finding *finding);

#endif
