/* A verdict in words. */
#ifndef RUNNER_DRIVE_EXPLAIN_H
#define RUNNER_DRIVE_EXPLAIN_H

#include "reports/result.h"
#include "suite/judge.h"

/* Judges a case by its exchanges, one for each of its runs. `rerun_prefix` is the start of a
 * command that runs on the same target. */
struct case_result case_result_of(const struct exchange *exchanges, const char *rerun_prefix,
                                  struct arena *arena);

#endif
