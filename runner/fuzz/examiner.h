/* Puts cases to the target under test. The verdicts are those of `run`. */
#ifndef RUNNER_FUZZ_EXAMINER_H
#define RUNNER_FUZZ_EXAMINER_H

#include "adapters/target.h"
#include "reports/result.h"
#include "suite/suite.h"

struct examiner {
    struct target *(*open)(void *context);
    void *context;
    size_t jobs;
    bool runs_images;

    bool has_started;    /* in the latest examine_on_all; one that runs images has no name to say */
    struct target *kept; /* the copy that `examine` uses */
};

/* Runs report->case_count cases on new copies of the target, and fills in the results. False,
 * after a complaint, if the target's greeting was refused. */
bool examine_on_all(struct examiner *examiner, const struct test_case *const *cases,
                    struct report *report);

/* Starts the copy that `examine` uses, in place of any that there was. */
void examiner_restart(struct examiner *examiner);
void examiner_stop(struct examiner *examiner);

/* The results' text goes into the arena. */
void examine(struct examiner *examiner, const struct test_case *const *cases, size_t count,
             struct case_result *results, struct arena *arena);

#endif
