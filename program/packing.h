/* Gathers legs into as few images as their needs allow. */
#ifndef PROGRAM_PACKING_H
#define PROGRAM_PACKING_H

#include "program/leg.h"

/* How many cases are packed together. Their legs are in memory at once. */
enum { CASES_IN_A_BATCH = 8192 };

/* The legs of one image. Any of them may be left out, and the rest still run in this order. */
struct load {
    LIST(struct leg *) legs;
    size_t bytes;
    struct sharing sharing;
};

typedef LIST(struct load) load_list;

load_list pack_legs(const leg_list *legs, const struct board *board);

void loads_free(load_list *loads);

#endif
