#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "runner/cli/commands.h"
#include "runner/cli/random_flags.h"
#include "runner/cli/readings_flag.h"
#include "runner/cli/target_flags.h"
#include "runner/fuzz/campaign.h"
#include "runner/fuzz/exclusions.h"
#include "runner/fuzz/long/campaign.h"
#include "support/interrupt.h"

enum { PROGRAMS = 10000, LONG_PROGRAMS = 20, FINDINGS = 10, MOST_FINDINGS = 10000 };

struct fuzz_options {
    struct target_options target;
    struct profile profile;
    const char *profile_path, *only;
    struct readings declared;
    bool lists_exclusions;
    struct random_options random;
    double seconds;
};

static struct target *open_copy(void *options)
{
    return open_target(options);
}

static void print_reach(const struct coverage *coverage)
{
    unsigned completed = 0, trapped = 0, operations = 0, pairs = 0;
    for (unsigned form = 0; form < FORM_COUNT; form++) {
        const size_t *steps = coverage->forms[form].steps;
        bool any = false;
        for (unsigned fault = 0; fault < FAULT_COUNT; fault++)
            any |= steps[fault];
        completed += steps[FAULT_NONE] > 0;
        trapped += any && !steps[FAULT_NONE];
    }
    for (unsigned operation = 0; operation < TILE_OP_COUNT; operation++) {
        unsigned before = pairs;
        for (unsigned type = 0; type < TYPE_CODES; type++)
            pairs += coverage->operations[operation][type].completed > 0;
        operations += pairs > before;
    }
    printf("Those that passed completed %u of %d forms, and trapped on %u more.\n"
           "They committed %u of %d tile operations, in %u pairs of operation and data type.\n",
           completed, FORM_COUNT, trapped, operations, TILE_OP_COUNT, pairs);
}

static void print_note(const char *label, const char *text)
{
    if (!text)
        return;
    fputs(label, stdout);
    print_line_safely(stdout, text);
    putchar('\n');
}

static enum exit_status conclude(const struct campaign *campaign)
{
    if (campaign->differences.count)
        printf("%zu more programs differ; --findings sets how many causes are followed up.\n",
               campaign->differences.count);
    print_note("The first program without a verdict: ", campaign->obstacle);
    print_note("The first that this kind of target cannot judge: ", campaign->first_decline);
    print_note("The target ended in failure: ", campaign->fault);
    print_note("Its last words: ", campaign->last_words);
    if (!campaign->ran_all)
        printf("The search ended before all %" PRIu64 " programs had run.\n", campaign->count);
    printf("Seed %" PRIu64 ": %" PRIu64 " programs, of which %" PRIu64 " have no trap.\n",
           campaign->seed, campaign->programs, campaign->legal_programs);
    print_reach(campaign->coverage);
    uint64_t passed = campaign->statuses[STATUS_PASS];
    bool complete = passed && passed + campaign->declined == campaign->programs &&
                    campaign->ran_all && !campaign->fault && !interrupted();
    enum exit_status status = campaign->statuses[STATUS_FAIL] ? EXIT_FAILED
                              : complete                      ? EXIT_PASSED
                                                              : EXIT_NO_VERDICT;
    printf("%s: %" PRIu64 " pass", verdict_name(status), passed);
    for (enum status other = STATUS_FAIL; other < STATUS_COUNT; other++)
        if (campaign->statuses[other])
            printf(", %" PRIu64 " %s", campaign->statuses[other], status_names[other]);
    if (campaign->declined)
        printf("; %" PRIu64 " that this kind of target cannot judge", campaign->declined);
    putchar('\n');
    return status;
}

static enum exit_status run_campaign(struct campaign *campaign)
{
    catch_interrupts();
    if (!search(campaign))
        return EXIT_BAD_INPUT;
    if (!campaign->programs && !interrupted()) {
        complain("the profile's scope has no such program; one of tiles needs TLOAD and TSTORE");
        return EXIT_BAD_INPUT;
    }
    bool written = report_findings(campaign);
    enum exit_status status = conclude(campaign);
    return written ? status : EXIT_BAD_INPUT;
}

static bool read_scope(struct fuzz_options *options, struct arena *arena)
{
    default_profile(&options->profile);
    return (!options->profile_path ||
            load_profile(options->profile_path, &options->profile, arena)) &&
           declared_readings(options->target.reading_names, &options->profile, &options->declared);
}

static bool prepare(struct fuzz_options *options, struct campaign *campaign)
{
    campaign->has_scalar = !options->only || same_text(options->only, "scalar");
    campaign->has_tile = !options->only || same_text(options->only, "tile");
    if (!campaign->has_scalar && !campaign->has_tile)
        return complain("--only takes scalar or tile");
    struct stat folder;
    if (stat(campaign->folder, &folder) == 0 && !S_ISDIR(folder.st_mode))
        return complain("%s is not a folder", campaign->folder);
    struct run_identity identity = {0};
    return prepare_target(&options->target, &options->profile, &identity);
}

static enum exit_status fuzz_short_programs(struct fuzz_options *options, struct campaign *campaign)
{
    campaign->count = campaign->count ? campaign->count : PROGRAMS;
    campaign->examiner = (struct examiner){.open = open_copy,
                                           .context = &options->target,
                                           .jobs = options->target.jobs,
                                           .runs_images = options->target.images.command};
    campaign->oracle = oracle_open(&options->profile, options->target.readings, options->declared);
    campaign->coverage = new_coverage();
    enum exit_status status = run_campaign(campaign);
    oracle_close(campaign->oracle);
    free(campaign->coverage);
    free(campaign->obstacle);
    free(campaign->first_decline);
    free(campaign->fault);
    free(campaign->last_words);
    free(campaign->differences.items);
    return status;
}

static enum exit_status fuzz_long_programs(struct fuzz_options *options,
                                           const struct campaign *common)
{
    uint64_t usual_count = options->seconds ? UINT32_MAX : LONG_PROGRAMS;
    struct generator generator = {.seed = common->seed};
    struct long_campaign campaign = {.generator = &generator,
                                     .series.count = common->count ? common->count : usual_count,
                                     .has_count = common->count || !options->seconds,
                                     .seconds = options->seconds,
                                     .most_findings = common->most_findings,
                                     .folder = common->folder,
                                     .rerun_prefix = common->rerun_prefix,
                                     .open = open_copy,
                                     .context = &options->target,
                                     .jobs = options->target.jobs,
                                     .limits = options->target.limits,
                                     .runs_images = options->target.images.command};
    enum exit_status status = EXIT_BAD_INPUT;
    if (prepare_random(&options->random, &options->profile, options->target.reading_names,
                       &generator, &campaign.series)) {
        catch_interrupts();
        status = run_long_campaign(&campaign);
    }
    close_generator(&generator);
    return status;
}

static bool flags_agree(const struct fuzz_options *options)
{
    const struct random_options *random = &options->random;
    if (!random->length)
        return !(random->weights || random->first || random->shard || options->seconds) ||
               complain("--weights, --first, --shard and --time go with --length");
    if (options->only || options->lists_exclusions)
        return complain("--only and --exclusions are for short programs; --length has --weights");
    return !options->target.style.small_preamble ||
           complain("--small-preamble cannot run the programs of --length");
}

static void add_fuzz_flags(struct command_line *line, struct fuzz_options *options,
                           struct campaign *campaign)
{
    add_target_flags(line, &options->target);
    ADD_FLAG(line, "--profile", "FILE", "keep to this scope and RAM",
             .text = &options->profile_path, .use = USE_READ);
    ADD_FLAG(line, "--seed", "N", "which programs to run (1)", .number = &campaign->seed,
             .highest = UINT64_MAX);
    ADD_FLAG(line, "--count", "N", "how many (10000, or 20 with --length)",
             .number = &campaign->count, .lowest = 1, .highest = UINT32_MAX);
    ADD_FLAG(line, "--only", "KIND", "run only scalar or only tile programs",
             .text = &options->only);
    ADD_FLAG(line, "--out", "DIR", "write vectors here (fuzz-findings)", .text = &campaign->folder,
             .use = USE_ADD_TO);
    ADD_FLAG(line, "--findings", "N", "shrink at most N differences (10)",
             .number = &campaign->most_findings, .highest = MOST_FINDINGS);
    ADD_FLAG(line, "--exclusions", NULL, "list what no program does, and why",
             .on = &options->lists_exclusions);
    add_random_flags(line, &options->random);
    ADD_FLAG(line, "--time", "SECONDS", "with --length, start no program after so long",
             .seconds = &options->seconds);
}

enum exit_status fuzz_command(struct command_line *line)
{
    struct fuzz_options options = {0};
    struct campaign campaign = {.seed = 1, .most_findings = FINDINGS, .folder = "fuzz-findings"};
    add_fuzz_flags(line, &options, &campaign);
    if (!parse_flags(line, 0, 0) || !flags_agree(&options))
        return EXIT_BAD_INPUT;
    struct arena arena = {0};
    enum exit_status status = EXIT_BAD_INPUT;
    bool has_scope = read_scope(&options, &arena);
    if (has_scope && options.lists_exclusions) {
        list_exclusions(stdout, options.declared);
        status = EXIT_PASSED;
    } else if (has_scope && prepare(&options, &campaign)) {
        campaign.rerun_prefix =
            arena_adopt(&arena, rerun_prefix(line, &options.target, options.profile_path));
        status = options.random.length ? fuzz_long_programs(&options, &campaign)
                                       : fuzz_short_programs(&options, &campaign);
        release_target(&options.target);
    }
    arena_free(&arena);
    return status;
}
