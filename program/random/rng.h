/* Seeded choices, and values that tend to find faults. They are the same on every host, so no
 * expression may draw twice where C leaves the order open. */
#ifndef PROGRAM_RANDOM_RNG_H
#define PROGRAM_RANDOM_RNG_H

#include <stdint.h>

#include "isa/data_type.h"
#include "support/memory.h"

struct rng {
    uint64_t state;
};

/* Each program of a seed has a stream of its own. */
struct rng rng_for(uint64_t seed, uint64_t program);

uint64_t random_bits(struct rng *rng);

static inline uint64_t below(struct rng *rng, uint64_t bound)
{
    return random_bits(rng) % bound;
}

static inline bool one_in(struct rng *rng, uint64_t odds)
{
    return below(rng, odds) == 0;
}

#define ONE_OF(rng, ...)                                                                           \
    ((const uint64_t[]){__VA_ARGS__})[below(rng, COUNT_OF(((const uint64_t[]){__VA_ARGS__})))]

enum flavour {
    FLAVOUR_MIXED,
    FLAVOUR_MODERATE, /* near one, so that sums and products keep their low bits */
    FLAVOUR_SPECIAL,  /* zeros, infinities and NaNs; the ends of an integer's range */
    FLAVOUR_COUNT
};

uint64_t random_integer(struct rng *rng, unsigned bits);

/* Always a valid encoding. */
uint64_t random_element(struct rng *rng, enum data_type type, enum flavour flavour);

enum data_type random_type(struct rng *rng);

#endif
