/* Gathers legs into as few images as their needs allow. */
#ifndef PROGRAM_PACKING_H
#define PROGRAM_PACKING_H

#include "program/leg.h"

/* How many cases are packed together. Their legs are in memory at once. */
enum { CASES_IN_A_BATCH = 1024 };

/* The legs of one image. Any of them may be left out, and the rest still run in this order. */
struct load {
    LIST(struct leg *) legs;
    size_t bytes;
    bool queues_filled, is_closed;
};

struct packing {
    leg_list legs; /* those of a case stand together, in order */
    LIST(struct load) loads;
};

/* An exchange that cannot become an image is declined, with the reason. One that already has a
 * problem is passed over. */
void pack_cases(struct packing *packing, struct exchange *exchanges, size_t count,
                const struct board *board);

void packing_free(struct packing *packing);

#endif
