/* Seeded choices, and values that tend to find faults. They are the same on every host, so no
 * expression may draw twice where C leaves the order open. */
#ifndef RUNNER_FUZZ_CHANCE_H
#define RUNNER_FUZZ_CHANCE_H

#include <stdint.h>

#include "isa/data_type.h"
#include "support/memory.h"

struct chance {
    uint64_t state;
};

/* Each program of a seed has a stream of its own. */
struct chance chance_for(uint64_t seed, uint64_t program);

uint64_t random_bits(struct chance *chance);

static inline uint64_t below(struct chance *chance, uint64_t bound)
{
    return random_bits(chance) % bound;
}

static inline bool one_in(struct chance *chance, uint64_t odds)
{
    return below(chance, odds) == 0;
}

#define ONE_OF(chance, ...)                                                                        \
    ((const uint64_t[]){__VA_ARGS__})[below(chance, COUNT_OF(((const uint64_t[]){__VA_ARGS__})))]

enum flavour {
    FLAVOUR_MIXED,
    FLAVOUR_MODERATE, /* near one, so that sums and products keep their low bits */
    FLAVOUR_SPECIAL,  /* zeros, infinities and NaNs; the ends of an integer's range */
    FLAVOUR_COUNT
};

uint64_t random_integer(struct chance *chance, unsigned bits);

/* Always a valid encoding. */
uint64_t random_element(struct chance *chance, enum data_type type, enum flavour flavour);

enum data_type random_type(struct chance *chance);

#endif
