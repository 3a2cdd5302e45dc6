/* The flags that choose long random programs, for `generate` and `fuzz --length`. */
#ifndef RUNNER_CLI_RANDOM_FLAGS_H
#define RUNNER_CLI_RANDOM_FLAGS_H

#include "program/random/generator.h"
#include "runner/cli/flags.h"
#include "runner/fuzz/series.h"

struct random_options {
    uint64_t length, first;
    const char *weights, *shard;
};

void add_random_flags(struct command_line *line, struct random_options *options);

/* The generator comes with its seed, and the series with its count. False after a complaint. Close
 * the generator either way. */
bool prepare_random(const struct random_options *options, const struct profile *profile,
                    const char *reading_names, struct generator *generator, struct series *series);

#endif
