/* How the runner sees any target: requests go in and replies come out, a case at a time. */
#ifndef ADAPTERS_TARGET_H
#define ADAPTERS_TARGET_H

#include <stdbool.h>
#include <stdio.h>

#include "adapters/pto_adapter.h"
#include "suite/exchange.h"
#include "suite/suite.h"

_Static_assert(+REPLY_OK == PTO_OK && +REPLY_TRAP == PTO_TRAP &&
                   +REPLY_UNSUPPORTED == PTO_UNSUPPORTED && +REPLY_ERROR == PTO_ERROR,
               "a reply keeps the ABI's status as it is");

/* All NULL if the target ended well. The caller frees the text. */
struct target_ending {
    char *failure; /* one line */
    char *log;     /* its last words; may be NULL */
};

/* One thread at a time uses a target, and the last one to run it closes it. */
struct target {
    /* May be NULL. False, after a complaint, if this is no target for the suite. One that merely
     * fails to start says so through its first case. */
    bool (*greet)(struct target *target);

    /* Gives every exchange an outcome. */
    void (*run)(struct target *target, struct exchange *exchanges, size_t count);

    /* May be NULL. Lets the target end, after its last case. */
    struct target_ending (*finish)(struct target *target);
    void (*close)(struct target *target);

    const char *command; /* the shell command that starts it, or NULL */
    char *name;          /* what it calls itself; NULL until it has */
    size_t batch_size;   /* how many cases it would like next */
    bool needs_batches;  /* single cases would be very slow */
    bool needs_mixture;  /* so would batches whose cases are all of one kind */
};

/* Call `run`, and `finish` and `close`, through these. They take the values that the command
 * assigns out of all that the target says. */
void target_run(struct target *target, struct exchange *exchanges, size_t count);
struct target_ending target_end(struct target *target);

/* What targets that are other processes have in common. */
struct process_limits {
    double case_seconds, startup_seconds;
    uint64_t restarts;
    FILE *log; /* takes all that the target logs; may be NULL */
};

/* Takes an instance of the adapter, and closes it. */
struct target *in_process_target(const struct pto_adapter *adapter, void *instance, double timeout);

#endif
