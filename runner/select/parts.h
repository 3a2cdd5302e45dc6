/* Everything that a profile can declare, in one numbering. */
#ifndef RUNNER_SELECT_PARTS_H
#define RUNNER_SELECT_PARTS_H

#include "suite/profile.h"

enum {
    FIRST_OPERATION = FORM_COUNT,
    FIRST_TYPE = FIRST_OPERATION + TILE_OP_COUNT,
    ILLEGAL_WORD = FIRST_TYPE + TYPE_CODES,
    PART_COUNT
};

struct parts {
    bool has[PART_COUNT];
};

/* Adds those that the case steps, commits or names. */
void note_parts(const struct test_case *test, struct parts *parts);

struct parts parts_of(const struct profile *profile);
struct parts feature_parts(enum feature feature);

/* For a form, its mnemonic. */
const char *part_name(size_t part);

/* The first form of the same mnemonic, which stands for them all. Not for threads. */
size_t mnemonic_part(const struct form *form);

/* Of a mnemonic or an operation, in either letter case; -1 if there is none. */
int part_by_name(const char *name);

#endif
