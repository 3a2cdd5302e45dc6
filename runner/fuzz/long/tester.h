/* Puts one vector at a time to a copy of the target, as `run` would put it alone. A pipeline's
 * faults depend on timing, so no two share an image. */
#ifndef RUNNER_FUZZ_LONG_TESTER_H
#define RUNNER_FUZZ_LONG_TESTER_H

#include "adapters/target.h"
#include "program/random/model_run.h"
#include "suite/status.h"

struct tester {
    const struct core_scope *scope;
    struct target *(*open)(void *context);
    void *context;
    struct target *target; /* NULL until it is needed */

    struct target_ending fault; /* of the first copy that ended in failure */
};

struct answer {
    bool loaded, was_cut_off;
    enum status status;
    double seconds;
    char *message, *subject; /* either may be NULL */
};

struct answer test_vector(struct tester *tester, const char *text);
void answer_free(struct answer *answer);

/* Lets the target end. The next vector gets a new copy. */
void end_target(struct tester *tester);

#endif
