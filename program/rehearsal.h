/* A case stepped on the model, to learn where it goes and what it touches. */
#ifndef PROGRAM_REHEARSAL_H
#define PROGRAM_REHEARSAL_H

#include "adapters/target.h"
#include "runner/image/simulator.h"

struct rehearsed_step {
    size_t request;
    struct instruction instruction;
    uint64_t tpc;
    uint64_t block_target; /* before the step */
    unsigned ring;         /* likewise */
    bool traps;
    size_t range_end; /* the ranges up to here are this step's or earlier ones' */
};

struct range {
    uint64_t address, size;
};

struct rehearsal {
    uint64_t start; /* TPC, unless the case sets it */
    LIST(struct rehearsed_step) steps;
    LIST(struct range) ranges; /* of memory that was read or written */
    uint64_t *values;          /* for each request: what a get read, or a step's trap number */
};

/* A value of block.kind. */
enum { FIRST_TILE_BLOCK_KIND = 5 };

/* Spans what the last step stored. Its size is 0 if that was nothing. */
struct range written_range(const struct simulator *model);

static inline bool reads_core_state(const struct request *request)
{
    return request->verb == VERB_GET && state_table[request->state].flags & STATE_CORE;
}

/* Returns why no program can do what the case asks, or NULL. Free the rehearsal either way.
 * A case that neither sets TPC nor shows where it is starts at `spare_start`, since 0 may be no
 * RAM. */
const char *rehearse(const struct exchange *exchange, uint64_t spare_start, struct simulator *model,
                     struct rehearsal *rehearsal);

void rehearsal_free(struct rehearsal *rehearsal);

#endif
