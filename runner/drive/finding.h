/* What a report shows of a run that did not pass: the mismatch, the steps up to it, and the values
 * around it. */
#ifndef RUNNER_DRIVE_FINDING_H
#define RUNNER_DRIVE_FINDING_H

#include "reports/result.h"
#include "suite/judge.h"

struct finding *make_finding(const struct exchange *exchange, struct verdict verdict,
                             const char *rerun_prefix, struct arena *arena);

/* NULL if the prefix is. */
const char *rerun_command(const struct test_case *test, const char *prefix, struct arena *arena);

#endif
