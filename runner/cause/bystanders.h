/* Which instructions the vectors that are about them clear. One of those in a failing case is more
 * likely a bystander, as TSTORE is to TADD. */
#ifndef RUNNER_CAUSE_BYSTANDERS_H
#define RUNNER_CAUSE_BYSTANDERS_H

#include "runner/cause/facts.h"

/* By subject: how many of its instructions have such vectors that fail, and that all pass. */
struct bystanders {
    uint16_t accused[SUBJECT_LIMIT], cleared[SUBJECT_LIMIT];
};

struct bystanders find_bystanders(struct facts *facts, const bool *is_failure);

bool is_of_bystander(const struct bystanders *bystanders, struct trait trait);

#endif
