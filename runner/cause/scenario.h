/* Names failures by their vector, for when no instruction or hazard tells them from the passes. */
#ifndef RUNNER_CAUSE_SCENARIO_H
#define RUNNER_CAUSE_SCENARIO_H

#include "runner/cause/rules.h"

/* For a rule that is_by_label: the summary of its vector, if it has but one, and what the names of
 * its failures share, as in
 * `"A load sees a store" fails for 'SBI, and ... at distance 1'`. */
void put_scenario(FILE *stream, const struct facts *facts, const struct rule *rule);

#endif
