/* Names failing programs by a vector, for when no instruction or hazard tells them from passes. */
#ifndef RUNNER_CAUSE_SCENARIO_H
#define RUNNER_CAUSE_SCENARIO_H

#include "runner/cause/case_numbers.h"

/* The most typical failure of the vector that is most plainly about these, which are in order. */
uint32_t find_scenario(const struct facts *facts, const case_numbers *failures);

/* As in `"A load sees a store" fails, as in 'SBI, and LDI at distance 1'`. */
void put_scenario(FILE *stream, const struct facts *facts, uint32_t example);

#endif
