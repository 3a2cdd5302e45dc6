/* State, values and instructions as a vector would write them. The caller frees each string. */
#ifndef SUITE_NOTATION_H
#define SUITE_NOTATION_H

#include "suite/exchange.h"
#include "suite/suite.h"

char *state_text(enum state state, uint64_t index);

/* What a set or a check names. */
char *action_subject(const struct action *action);

/* In hex; with its name or, given a floating-point type, its number too. */
char *value_text(enum state state, enum data_type type, struct reply value);

/* All that a check accepts. */
char *expectation_text(const struct action *check);

char *instruction_text(const struct action *exec);

#endif
