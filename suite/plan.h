/* A case as requests. Stored transcripts list replies in this order, so it is part of their format.
 */
#ifndef SUITE_PLAN_H
#define SUITE_PLAN_H

#include "suite/exchange.h"
#include "suite/suite.h"

enum role {
    ROLE_OWN,    /* the reset, or the action itself */
    ROLE_BEFORE, /* reads what a trapping step must leave alone */
    ROLE_CLASS,  /* probes the class of its trap */
    ROLE_AFTER,  /* reads the same as ROLE_BEFORE, in the same order */
    ROLE_TYPE,   /* reads a tile's type, for the elements that follow */
    ROLE_VALID   /* reads whether the queue entry that is checked next holds a value */
};

/* Readies the exchange, which may have been used before. */
void plan_case(const struct test_case *test, struct exchange *exchange);

/* Readies an exchange for each run of the case, and returns how many that is. */
size_t plan_runs(const struct test_case *test, struct exchange *exchanges);

#endif
