#include "runner/cli/target_flags.h"

#include <inttypes.h>
#include <stdlib.h>

#include "adapters/pipe/pipe.h"
#include "adapters/plugin/plugin.h"
#include "adapters/reference/reference.h"
#include "runner/cli/readings_flag.h"
#include "suite/readings.h"
#include "support/secrets.h"

enum { CASE_SECONDS = 30, LEAST_STARTUP_SECONDS = 15, RESTARTS = 20, MOST_JOBS = 128 };
enum { LEGS_IN_AN_IMAGE = 100 };

void add_image_flags(struct command_line *line, struct image_style *style)
{
    *style = (struct image_style){.most_legs = LEGS_IN_AN_IMAGE};
    ADD_FLAG(line, "--per-image", "N", "at most N runs of cases in one image (100)",
             .number = &style->most_legs, .lowest = 1, .highest = UINT32_MAX);
    ADD_FLAG(line, "--small-preamble", NULL, "use LUI, ADDI, LWI and SWI alone; no case can pass",
             .on = &style->small_preamble);
}

void add_target_flags(struct command_line *line, struct target_options *options)
{
    *options = (struct target_options){
        .jobs = 1, .limits = {.case_seconds = CASE_SECONDS, .restarts = RESTARTS}};
    ADD_FLAG(line, "--pipe", "COMMAND", "the target is this shell command", .text = &options->pipe,
             .use = USE_RUN);
    ADD_FLAG(line, "--plugin", "FILE", "the target is this shared library",
             .text = &options->plugin, .use = USE_READ);
    ADD_FLAG(line, "--image", "COMMAND", "the target runs programs: {elf} in, {result} out",
             .text = &options->images.command, .use = USE_RUN);
    add_image_flags(line, &options->style);
    ADD_FLAG(line, "--keep-images", "DIR",
             "for images that go wrong only as a whole (pto-avs-images)",
             .text = &options->images.keep_folder, .use = USE_ADD_TO);
    add_readings_flag(line, &options->reading_names);
    ADD_FLAG(line, "--timeout", "SECONDS",
             "the deadline for a case, or 10,000 instructions of an image (30)",
             .seconds = &options->limits.case_seconds);
    ADD_FLAG(line, "--startup-timeout", "SECONDS",
             "the deadline for hello and for quit (the same, but at least 15)",
             .seconds = &options->limits.startup_seconds);
    ADD_FLAG(line, "--restarts", "N", "how often a broken target is started again (20)",
             .number = &options->limits.restarts, .highest = UINT32_MAX);
    ADD_FLAG(line, "--log", "FILE", "append all that the target logs", .text = &options->log_path,
             .use = USE_APPEND);
    ADD_FLAG(line, "-j", "N", "run N copies of the target, or 128 if N is more",
             .number = &options->jobs, .lowest = 1, .highest = UINT32_MAX);
}

bool names_a_target(const struct target_options *options)
{
    return options->pipe || options->plugin || options->images.command;
}

bool prepare_target(struct target_options *options, const struct profile *profile,
                    struct run_identity *identity)
{
    struct process_limits *limits = &options->limits;
    const struct {
        const char *name, *command;
    } kinds[] = {
        {"pipe", options->pipe}, {"plugin", options->plugin}, {"image", options->images.command}};
    identity->target_kind = "reference";
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!kinds[i].command)
            continue;
        if (identity->target_command)
            return complain("a run has one target, and this names more");
        identity->target_kind = kinds[i].name;
        identity->target_command = kinds[i].command;
    }
    options->platform = profile->platform;
    if (!choose_readings(options->reading_names, profile, &options->readings))
        return false;
    if (options->images.command &&
        !prepare_images(&options->images, profile, options->readings, options->style))
        return false;
    if (!options->images.command &&
        (options->style.small_preamble || options->style.most_legs != LEGS_IN_AN_IMAGE))
        return complain("--per-image and --small-preamble go with --image");
    if (options->jobs > MOST_JOBS) /* -j $(nproc) must work on any machine */
        options->jobs = MOST_JOBS;
    if (!limits->startup_seconds)
        limits->startup_seconds = limits->case_seconds > LEAST_STARTUP_SECONDS
                                      ? limits->case_seconds
                                      : LEAST_STARTUP_SECONDS;
    if (!options->log_path)
        return true;
    limits->log = fopen(options->log_path, "ae");
    if (!limits->log)
        return complain("cannot write %s: %m", options->log_path);
    setvbuf(limits->log, NULL, _IOLBF, 0);
    return true;
}

/* Its name has its readings, so that no journal or merge takes one model for another. */
static struct target *model_target(const struct target_options *options)
{
    void *model = on_platform(reference_open(options->readings), &options->platform);
    struct target *target =
        in_process_target(&reference_adapter, model, options->limits.case_seconds);
    char *unusual = reading_names(readings_without(options->readings, default_readings()));
    if (options->reading_names && *unusual) {
        free(target->name);
        target->name = format("%s with %s", reference_adapter.name, unusual);
    }
    free(unusual);
    return target;
}

static struct target *shell_target(const char *command, const struct process_limits *limits)
{
    struct target *target = pipe_target((const char *[]){"/bin/sh", "-c", command, NULL}, limits);
    target->command = command;
    return target;
}

struct target *open_target(struct target_options *options)
{
    if (options->images.command)
        return image_target(&options->images, &options->limits);
    if (options->pipe)
        return shell_target(options->pipe, &options->limits);
    if (options->plugin)
        return plugin_target(options->plugin, &options->limits);
    return model_target(options);
}

static void put_flag(FILE *stream, const char *name, const char *value)
{
    if (!value)
        return;
    char *word = shell_word(value);
    fprintf(stream, "%s%s", name, word);
    free(word);
}

static void put_command(FILE *stream, const char *name, const char *command)
{
    char *hidden = hide_assignments(command);
    put_flag(stream, name, hidden);
    free(hidden);
}

char *rerun_prefix(const struct command_line *line, const struct target_options *options,
                   const char *profile)
{
    const struct process_limits *limits = &options->limits;
    char *text;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    put_flag(stream, "", line->program);
    fputs(" run", stream);
    put_command(stream, " --pipe ", options->pipe);
    put_flag(stream, " --plugin ", options->plugin);
    put_command(stream, " --image ", options->images.command);
    if (options->style.small_preamble)
        fputs(" --small-preamble", stream);
    if (options->style.most_legs != LEGS_IN_AN_IMAGE)
        fprintf(stream, " --per-image %" PRIu64, options->style.most_legs);
    put_flag(stream, " --readings ", options->reading_names);
    put_flag(stream, " --profile ", profile);
    if (limits->case_seconds != CASE_SECONDS)
        fprintf(stream, " --timeout %g", limits->case_seconds);
    if (limits->startup_seconds > limits->case_seconds &&
        limits->startup_seconds > LEAST_STARTUP_SECONDS)
        fprintf(stream, " --startup-timeout %g", limits->startup_seconds);
    fclose(stream);
    return text;
}

void release_target(struct target_options *options)
{
    findings_free(&options->images.findings);
    if (options->limits.log && (ferror(options->limits.log) | fclose(options->limits.log)))
        complain("%s lacks some of the log", options->log_path);
}
