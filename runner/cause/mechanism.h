/* Chooses the kind of misstep that best explains a sample of failing programs. Most of them have
 * several explanations, so the likeliest is one that they share and that passes seldom risk. */
#ifndef RUNNER_CAUSE_MECHANISM_H
#define RUNNER_CAUSE_MECHANISM_H

#include "runner/cause/case_numbers.h"

/* A hazard, or no_trait if none explains enough of the failures, which are in order. */
struct trait find_mechanism(const struct facts *facts, const case_numbers *failures);

#endif
