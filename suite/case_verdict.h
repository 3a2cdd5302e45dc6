/* One verdict for a case, from the verdicts of its outcomes. */
#ifndef SUITE_CASE_VERDICT_H
#define SUITE_CASE_VERDICT_H

#include "suite/judge.h"

struct case_verdict {
    enum status status;
    size_t deciding; /* the exchange that shows why */

    /* Bits by the place of an outcome in the case. */
    uint64_t matched;   /* allowed ones that the target passed */
    uint64_t forbidden; /* others that it passed */
    bool takes_both;    /* it passed two that no one core can */
    bool may_be_unspecified;
};

/* The case of an exchange, which may be that of an outcome. */
static inline const struct test_case *case_of(const struct exchange *exchange)
{
    return exchange->test->parent ? exchange->test->parent : exchange->test;
}

/* `exchanges` has one for each outcome of a case, in order. */
struct case_verdict judge_outcomes(const struct exchange *exchanges);

#endif
