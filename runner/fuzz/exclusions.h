/* The gate that every step passes, in a new program and in a shrunken one. */
#ifndef RUNNER_FUZZ_EXCLUSIONS_H
#define RUNNER_FUZZ_EXCLUSIONS_H

#include "runner/fuzz/situation.h"

/* Ask these once the model has taken the step. */
bool is_excluded_step(const struct situation *now);
bool is_excluded_commit(const struct situation *now);

#endif
