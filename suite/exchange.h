/* One case's requests, and a target's replies to them. */
#ifndef SUITE_EXCHANGE_H
#define SUITE_EXCHANGE_H

#include <stdbool.h>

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

/* The numbers of the adapter ABI. */
enum reply_status { REPLY_OK, REPLY_TRAP, REPLY_UNSUPPORTED, REPLY_ERROR };

struct reply {
    uint64_t value, unknown;
    unsigned status; /* enum reply_status */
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
    bool must_last; /* running the case again could hide its problem, so a journal keeps it */
    char *remark;   /* the text of the first reply that refused a request which must be answered */
    char *problem;  /* why the outcome is not OUTCOME_ANSWERED */
    char *log;      /* the tail of the target's log, if something went wrong */
};

/* Forgets the replies and keeps the requests. */
void exchange_restart(struct exchange *exchange);

/* Takes the reply to the next request. `text` may be NULL. */
void exchange_reply(struct exchange *exchange, struct reply reply, const char *text);

/* Takes `problem`, which is allocated. */
void exchange_abandon(struct exchange *exchange, enum outcome outcome, char *problem);

/* The same, for a target that crashed or broke the protocol. A correct core mismatches the outcomes
 * that it does not take, so those lose their replies: a mismatch would hide the breakage. */
void exchange_break(struct exchange *exchange, char *problem);

void exchange_free(struct exchange *exchange);

static inline bool exchange_complete(const struct exchange *exchange)
{
    return exchange->replies.count == exchange->requests.count;
}

#endif
