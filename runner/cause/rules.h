/* Finds the traits that tell a run's failures from its passes. */
#ifndef RUNNER_CAUSE_RULES_H
#define RUNNER_CAUSE_RULES_H

#include "runner/cause/case_numbers.h"

enum { MOST_MEMBERS = 8 };

struct rule {
    struct trait trait;
    struct trait narrowing; /* a second that its cases have; DETAIL_NONE of ANY_SUBJECT if none */
    case_numbers failures;
    case_numbers victims; /* that are right alone, and go with it for want of a better */
    size_t passes;        /* that have the traits too */
    uint32_t example;     /* with DETAIL_VECTOR: the failure that its title names */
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

void rules_free(rule_list *rules);

#endif
