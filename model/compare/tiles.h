/* Compares a core's tiles with the model's. */
#ifndef MODEL_COMPARE_TILES_H
#define MODEL_COMPARE_TILES_H

#include "model/compare/candidate.h"

struct tile_elements {
    uint64_t stamp;
    unsigned result;
    uint64_t first;
    const uint64_t *values;
    size_t count;
};

/* The model takes each of the core's elements that is within its tolerance. */
void compare_tile(struct candidate *candidate, const struct tile_elements *given);

#endif
