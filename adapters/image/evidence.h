/* What legs left behind, as the replies that a stepped target would have given. */
#ifndef ADAPTERS_IMAGE_EVIDENCE_H
#define ADAPTERS_IMAGE_EVIDENCE_H

#include "program/leg.h"
#include "suite/exchange.h"

/* What one run of a leg showed. A zeroed one is of a leg that has not run. */
struct evidence {
    enum { EVIDENCE_NONE, EVIDENCE_SLOTS, EVIDENCE_PASSED, EVIDENCE_FAILED } kind;
    uint64_t *slots;
    struct reply traced_number, traced_argument; /* of the last step's trap */
    bool has_traced_number, has_traced_argument;
    bool traps_elsewhere; /* the trace has that trap at another address */
    char *problem, *log;  /* why it gives no pass */
    char *progress;       /* how far a program got that did not come to its end; may be NULL */
    bool is_out_of_room;  /* that is why its self-check failed */
    bool is_failure;      /* the problem shows that the core is wrong */
    bool needs_history;   /* the problem showed only after other legs */
};

extern const char unsealed_text[];

void evidence_clear(struct evidence *evidence);

/* Gives the exchange of these legs, which are all of one case, its replies and its outcome. */
void answer_case(struct exchange *exchange, const struct leg *legs, const struct evidence *evidence,
                 size_t count, const struct board *board);

/* Makes the case a failure, whatever its replies would have been. Takes the message. */
void fail_case(struct exchange *exchange, char *message);

#endif
