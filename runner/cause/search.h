/* Finds rules one at a time. Each is the one that gives the most information about the failures
 * that earlier rules left. */
#ifndef RUNNER_CAUSE_SEARCH_H
#define RUNNER_CAUSE_SEARCH_H

#include "runner/cause/bystanders.h"
#include "runner/cause/rules.h"

enum { MOST_RULES = 48, MOST_NARROWED_RULES = 8 };

/* Adds rules, with no failures yet, until each of these fits one. Takes `failures`. All the cases
 * have their STEP_DETAILS gathered. */
void search_for_rules(struct facts *facts, const struct bystanders *bystanders,
                      case_numbers failures, const case_numbers *passes, rule_list *rules);

#endif
