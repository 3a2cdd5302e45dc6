#include <inttypes.h>
#include <stdlib.h>

#include "runner/cli/commands.h"
#include "runner/cli/random_flags.h"
#include "runner/cli/readings_flag.h"
#include "support/file.h"

enum { USUAL_LENGTH = 20000 };

/* The program with a wrong checksum. It shows a flow, or a core, that reports 0x5555 regardless. */
static bool write_must_fail(const struct generator *generator, uint64_t number,
                            struct random_program program, const char *folder)
{
    char *stem = format("%s/must-fail", folder);
    program.checksum ^= UINT64_C(1) << 63;
    bool written = write_standalone(generator, number, &program, stem);
    if (written) {
        print_line_safely(stdout, stem);
        puts(".elf: it must finish with 0x3333, or no pass counts");
    }
    free(stem);
    return written;
}

static bool write_one(const struct generator *generator, uint64_t number, bool is_first,
                      const char *folder)
{
    struct random_program program;
    char *stem = format("%s/random-%" PRIu64 "-%" PRIu64, folder, generator->seed, number);
    bool written = make_random_program(generator, number, &program) &&
                   (!is_first || write_must_fail(generator, number, program, folder)) &&
                   write_standalone(generator, number, &program, stem);
    if (written) {
        print_line_safely(stdout, stem);
        printf(".elf: %" PRIu64 " instructions\n", program.instructions);
    }
    random_program_free(&program);
    free(stem);
    return written;
}

static bool write_series(const struct generator *generator, const struct series *series,
                         const char *folder)
{
    bool written = make_empty_folder(folder);
    uint64_t first = next_in_series(series, series->first);
    for (uint64_t number = first; written && number < series_end(series);
         number += series->shard_count)
        written = write_one(generator, number, number == first, folder);
    return written;
}

enum exit_status generate_command(struct command_line *line)
{
    struct random_options options = {.length = USUAL_LENGTH};
    struct generator generator = {.seed = 1};
    struct series series = {.count = 1};
    const char *folder = NULL, *profile_path = NULL, *reading_names = NULL;
    ADD_FLAG(line, "--out", "DIR", "write the programs into this new or empty folder",
             .text = &folder, .use = USE_FILL);
    ADD_FLAG(line, "--profile", "FILE", "keep to this scope, RAM and readings",
             .text = &profile_path, .use = USE_READ);
    add_readings_flag(line, &reading_names);
    ADD_FLAG(line, "--seed", "N", "which programs to make (1)", .number = &generator.seed,
             .highest = UINT64_MAX);
    ADD_FLAG(line, "--count", "N", "how many (1)", .number = &series.count, .lowest = 1,
             .highest = UINT32_MAX);
    add_random_flags(line, &options);
    if (!parse_flags(line, 0, 0) || !(folder || complain("generate needs --out DIR")))
        return EXIT_BAD_INPUT;
    struct arena arena = {0};
    struct profile profile;
    default_profile(&profile);
    bool written = (!profile_path || load_profile(profile_path, &profile, &arena)) &&
                   prepare_random(&options, &profile, reading_names, &generator, &series) &&
                   write_series(&generator, &series, folder);
    close_generator(&generator);
    arena_free(&arena);
    return written ? EXIT_PASSED : EXIT_BAD_INPUT;
}
