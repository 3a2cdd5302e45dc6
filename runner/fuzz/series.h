/* Which programs of a seed a command takes. */
#ifndef RUNNER_FUZZ_SERIES_H
#define RUNNER_FUZZ_SERIES_H

#include <stdint.h>

struct series {
    uint64_t first, count;       /* in all shards */
    uint64_t shard, shard_count; /* it has the numbers that leave this remainder */
};

static inline uint64_t series_end(const struct series *series)
{
    return series->first + series->count;
}

/* The shard's first number from that one on. It may be past the end. */
static inline uint64_t next_in_series(const struct series *series, uint64_t number)
{
    uint64_t count = series->shard_count;
    return number + (series->shard + count - number % count) % count;
}

#endif
