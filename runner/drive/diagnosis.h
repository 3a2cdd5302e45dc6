/* Asks the model whether a reading that a core may not take would explain its failure. The answer
 * goes into the message, and never into a verdict. */
#ifndef RUNNER_DRIVE_DIAGNOSIS_H
#define RUNNER_DRIVE_DIAGNOSIS_H

#include "adapters/target.h"
#include "reports/result.h"

/* A zeroed one is ready. */
struct diagnoser {
    struct readings declared; /* by the profile */
    struct target *model;
    struct pto_machine *machine; /* the model's instance */
    struct exchange exchange;
};

/* `exchanges` has one for each run of the case that gave the result. */
void diagnose(struct diagnoser *self, const struct exchange *exchanges, struct case_result *result,
              struct arena *arena);

/* Whether a core that takes these readings, and is right otherwise, fails this run of a case. */
bool readings_would_fail(struct diagnoser *self, const struct test_case *run,
                         struct readings named);

void diagnoser_free(struct diagnoser *self);

#endif
