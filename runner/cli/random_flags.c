#include "runner/cli/random_flags.h"

#include "runner/cli/readings_flag.h"
#include "runner/select/selection.h"
#include "suite/case_program.h"

enum { SHORTEST = 100 };

void add_random_flags(struct command_line *line, struct random_options *options)
{
    ADD_FLAG(line, "--length", "N", "programs that execute about N instructions",
             .number = &options->length, .lowest = SHORTEST, .highest = LIMIT_INSTRUCTIONS);
    ADD_FLAG(line, "--weights", "PRESET|FILE",
             "mixed, integer, memory, control, traps, float, tile or a file (mixed)",
             .text = &options->weights);
    ADD_FLAG(line, "--first", "N", "begin with that program of the seed (0)",
             .number = &options->first, .highest = UINT32_MAX);
    ADD_FLAG(line, "--shard", "I/N", "only every Nth program, from the Ith",
             .text = &options->shard);
}

bool prepare_random(const struct random_options *options, const struct profile *profile,
                    const char *reading_names, struct generator *generator, struct series *series)
{
    struct selection shards = {.shard = 1, .shard_count = 1};
    struct weights weights;
    if (options->shard && !parse_shard(options->shard, &shards))
        return false;
    series->first = options->first;
    series->shard = shards.shard - 1;
    series->shard_count = shards.shard_count;
    if (next_in_series(series, series->first) >= series_end(series))
        return complain("shard %s has none of these programs; raise --count", options->shard);
    generator->length = options->length;
    generator->scope.profile = profile;
    return load_weights(options->weights, &weights) &&
           choose_readings(reading_names, profile, &generator->scope.whole) &&
           declared_readings(reading_names, profile, &generator->scope.declared) &&
           open_generator(generator, &weights);
}
