/* Why a case did not pass, in words. */
#ifndef SUITE_MISMATCH_H
#define SUITE_MISMATCH_H

#include "suite/judge.h"

/* Only the message is always there. */
struct mismatch {
    const char *message; /* one line, free of paths and line numbers */
    const char *subject; /* the state that was checked, or "trap" */
    const char *expected, *observed;
    const char *instruction; /* the last one stepped, disassembled */
};

/* The verdict is the exchange's, and no pass. */
struct mismatch describe_mismatch(const struct exchange *exchange, struct verdict verdict,
                                  struct arena *arena);

/* Whether the verdict was reached at one of the case's steps. */
bool is_at_a_step(const struct exchange *exchange, struct verdict verdict);

#endif
