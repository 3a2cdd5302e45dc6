/* How the runner sees any target: requests go in and replies come out, a case at a time. */
#ifndef ADAPTERS_TARGET_H
#define ADAPTERS_TARGET_H

#include <stdbool.h>
#include <stdio.h>

#include "adapters/pto_adapter.h"
#include "isa/state.h"
#include "support/memory.h"

enum verb {
    VERB_RESET,
    VERB_SET,
    VERB_STEP,
    VERB_GET,
    VERB_HELLO,
    VERB_FLUSH,
    VERB_QUIT,
    VERB_COUNT
};

struct request {
    uint64_t index, value;
    uint32_t action; /* of the case, that this serves */
    enum state state : 16;
    enum verb verb : 4;
    unsigned role : 3; /* the judge's business */
    bool optional : 1; /* `unsupported` does not decide the case */
};

/* What a reply rests on. Only an image gives any but the first, and the value is then 0. */
enum basis {
    BASIS_OBSERVED,
    BASIS_UNOBSERVED, /* the status is known, and the value is not */
    BASIS_SELF_CHECK, /* the image found the value right */
    BASIS_FAILED_SELF_CHECK
};

struct reply {
    uint64_t value, unknown;
    enum pto_status status;
    enum basis basis;
};

enum outcome {
    OUTCOME_NOT_RUN,  /* the run was stopped, or the target is gone */
    OUTCOME_DECLINED, /* this kind of target can never run the case */
    OUTCOME_BROKEN,   /* the target crashed, hung or broke the protocol */
    OUTCOME_ANSWERED
};

/* One case's traffic. */
struct exchange {
    const struct test_case *test;
    LIST(struct request) requests;
    LIST(struct reply) replies; /* to the first so many requests */
    enum outcome outcome;
    char *remark;  /* the text of the first reply that refused a request which must be answered */
    char *problem; /* why the outcome is not OUTCOME_ANSWERED */
    char *log;     /* the tail of the target's log, if something went wrong */
};

/* Forgets the replies and keeps the requests. */
void exchange_restart(struct exchange *exchange);

/* Takes the reply to the next request. `text` may be NULL. */
void exchange_reply(struct exchange *exchange, struct reply reply, const char *text);

/* Takes `problem`, which is allocated. */
void exchange_abandon(struct exchange *exchange, enum outcome outcome, char *problem);

void exchange_free(struct exchange *exchange);

static inline bool exchange_complete(const struct exchange *exchange)
{
    return exchange->replies.count == exchange->requests.count;
}

/* One thread at a time uses a target, and the last one to run it closes it. */
struct target {
    /* May be NULL. False, after a complaint, if this is no target for the suite. One that merely
     * fails to start says so through its first case. */
    bool (*greet)(struct target *target);

    /* Gives every exchange an outcome. */
    void (*run)(struct target *target, struct exchange *exchanges, size_t count);
    void (*close)(struct target *target);

    char *name;         /* what it calls itself; NULL until it has */
    size_t batch_size;  /* how many cases it would like next */
    bool needs_batches; /* single cases would be very slow */
};

/* What targets that are other processes have in common. */
struct process_limits {
    double case_seconds, startup_seconds;
    uint64_t restarts;
    FILE *log; /* takes all that the target logs; may be NULL */
};

struct target *in_process_target(const struct pto_adapter *adapter);

#endif
