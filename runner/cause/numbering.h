/* Numbers distinct keys from 0. */
#ifndef RUNNER_CAUSE_NUMBERING_H
#define RUNNER_CAUSE_NUMBERING_H

#include "runner/cause/trait.h"

struct numbering {
    LIST(uint64_t) keys;
    uint32_t *slots; /* a number plus one */
    size_t slot_count;
};

uint32_t number_of(struct numbering *numbering, uint64_t key);
void numbering_free(struct numbering *numbering);

uint32_t number_trait(struct numbering *numbering, struct trait trait);
int64_t find_trait(const struct numbering *numbering, struct trait trait); /* or -1 */
struct trait trait_at(const struct numbering *numbering, uint32_t number);

#endif
