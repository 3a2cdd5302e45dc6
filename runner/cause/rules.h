/* Finds the traits that tell a run's failures from its passes. */
#ifndef RUNNER_CAUSE_RULES_H
#define RUNNER_CAUSE_RULES_H

#include "runner/cause/case_numbers.h"

enum { MOST_MEMBERS = 8 };

struct rule {
    struct trait trait;
    struct trait narrowing; /* a second that its cases have; DETAIL_NONE of ANY_SUBJECT if none */
    case_numbers failures;
    size_t passes;   /* that have the traits too */
    size_t sharpest; /* so many of the first failures chose the traits */
    /* If most of the trait's group is sound, the few instructions that are not; or none. */
    uint16_t members[MOST_MEMBERS];
    size_t member_count;
};

typedef LIST(struct rule) rule_list;

static inline bool is_narrowed(const struct rule *rule)
{
    return rule->narrowing.subject != ANY_SUBJECT || rule->narrowing.detail != DETAIL_NONE;
}

/* Each failure goes to one rule. Those past the last worth naming go to one of no trait. */
rule_list find_rules(struct facts *facts, const bool *is_failure);

#endif
