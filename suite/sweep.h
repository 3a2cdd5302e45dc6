/* A case's `sweep`: its combinations of values, and their substitution. */
#ifndef SUITE_SWEEP_H
#define SUITE_SWEEP_H

#include "suite/document.h"

enum { LIMIT_SWEEP_CASES = 100000, LIMIT_SWEEP_VARIABLES = 256 };

struct sweep_variable {
    const char *name;
    size_t name_length;
    const struct node *key;
    const struct node *rows; /* a value each, or for a table a list each */
    size_t row_count;
    size_t stride; /* the combinations for which one row holds */
    int column;    /* -1 unless it is one of a table's */
    bool used;
};

struct sweep {
    struct sweep_variable variables[LIMIT_SWEEP_VARIABLES];
    size_t variable_count;
    size_t combinations;
    size_t current;
    char short_text[1024], *text; /* that is being put together; in the arena if it is long */
    size_t room;
    struct arena *arena;
    struct input_error *error;
};

bool sweep_open(struct sweep *sweep, const struct node *mapping, struct arena *arena,
                struct input_error *error);

/* The node with the values of the current combination in it. New nodes go in the arena. */
bool sweep_substitute(struct sweep *sweep, const struct node *node, struct node *result);

/* After a substitution: rejects a variable that nothing mentions. */
bool sweep_all_used(const struct sweep *sweep);

#endif
