#ifndef RUNNER_FUZZ_EXCLUSIONS_H
#define RUNNER_FUZZ_EXCLUSIONS_H

#include <stdio.h>

#include "isa/errata.h"
#include "runner/fuzz/step_context.h"

/* By a row of exclusions.def. */
bool is_excluded_step(const struct step_context *now);

/* Those on which correct cores differ, and of which the target's side is not known. */
uint64_t undeclared_errata(struct readings declared);

void list_exclusions(FILE *stream, struct readings declared);

#endif
