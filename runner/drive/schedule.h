/* Spreads cases over targets, and hands the results on in the order of the cases. */
#ifndef RUNNER_DRIVE_SCHEDULE_H
#define RUNNER_DRIVE_SCHEDULE_H

#include "adapters/target.h"
#include "runner/drive/journal.h"

struct schedule {
    const struct test_case *const *cases; /* report->case_count of them */
    struct report *report;                /* gets their results */
    const char *rerun_prefix;
    FILE *traffic;           /* may be NULL */
    struct journal *journal; /* may be NULL */

    /* The profile's readings. If given, a failure names a reading that would explain it. */
    const struct readings *declared;

    /* For each case, a transcript line that stands in for running it, or NULL. May be NULL. */
    const char *const *recorded;

    /* Called for each run of results that is next in order, by one thread at a time. */
    void (*finished)(void *context, size_t first, size_t end);
    void *context;
};

/* Runs each target on a thread and closes it. None may have greeted but the first. With no target,
 * a case that is not recorded is not run. */
void run_schedule(const struct schedule *schedule, struct target *const *targets,
                  size_t target_count);

#endif
