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

    uint64_t unspecified; /* bits by place: the unspecified outcomes that the target may take */
};

/* The case of an exchange, which may be that of an outcome. */
static inline const struct test_case *case_of(const struct exchange *exchange)
{
    return exchange->test->parent ? exchange->test->parent : exchange->test;
}

/* Bits by place: the unspecified outcomes of the case whose readings are limits. */
uint64_t limits_of(const struct test_case *test);

/* `exchanges` has one for each outcome of a case, in order. */
struct case_verdict judge_outcomes(const struct exchange *exchanges);

#endif
