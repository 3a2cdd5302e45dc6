/* Finds the traits that tell a run's failures from its passes. Each rule is the one that gives the
 * most information about the failures that earlier rules left. */
#ifndef RUNNER_CAUSE_RULES_H
#define RUNNER_CAUSE_RULES_H

#include "runner/cause/facts.h"

typedef LIST(uint32_t) case_numbers;

struct rule {
    struct trait trait;
    struct trait narrowing; /* a second that its cases have; DETAIL_NONE of ANY_SUBJECT if none */
    case_numbers failures;
    size_t passes;    /* that have the traits too */
    size_t followers; /* the last of the failures, which had no say in the traits */
};

typedef LIST(struct rule) rule_list;

static inline bool is_narrowed(const struct rule *rule)
{
    return rule->narrowing.subject != ANY_SUBJECT || rule->narrowing.detail != DETAIL_NONE;
}

/* Each failure goes to one rule. Those past the last worth naming go to one of no trait. */
rule_list find_rules(struct facts *facts, const bool *is_failure);

bool are_mostly_programs(const struct facts *facts, const case_numbers *cases);

/* Whether the case steps the subject, or one of the group. */
bool case_has_subject(const struct facts *facts, uint32_t number, unsigned subject);

#endif
