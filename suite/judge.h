/* The one place where replies become a verdict. */
#ifndef SUITE_JUDGE_H
#define SUITE_JUDGE_H

#include "suite/plan.h"
#include "suite/status.h"

enum cause {
    CAUSE_NONE,
    CAUSE_NO_REPLY,   /* the exchange's outcome says why */
    CAUSE_REFUSED,    /* the reply was `unsupported` or `error` */
    CAUSE_STRAY_TRAP, /* `trap`, to a request that is no step */
    CAUSE_TRAP,       /* a step trapped when or as it should not, or failed to */
    CAUSE_CLASS,
    CAUSE_VALUE,
    CAUSE_EMPTY_ENTRY,
    CAUSE_SELF_CHECK,
    CAUSE_SIDE_EFFECT /* of a trapping step */
};

/* Checks, not probes, that an image could not observe. */
enum unseen { UNSEEN_TRAP_NUMBER = 1, UNSEEN_TRAP_ARGUMENT = 2, UNSEEN_OTHER = 4 };

struct verdict {
    enum status status;
    enum cause cause;
    size_t request;        /* that decided */
    size_t before;         /* for CAUSE_SIDE_EFFECT, the request that read the old value */
    unsigned element_bits; /* by the latest reply in ROLE_TYPE; 0 if it named no type */
    uint32_t unobserved;
    unsigned unseen; /* bits of enum unseen */
    bool self_checked;
    bool path_unseen; /* a program ran by itself */
};

struct verdict judge(const struct exchange *exchange);

/* The part of a reply that a check looks at. */
struct reply checked_part(const struct action *check, struct reply reply);

/* The check, with a negative element at the width that its tile turned out to have. */
struct action sized_check(const struct action *check, const struct verdict *verdict);

bool check_holds(const struct action *check, struct reply reply);

#endif
