/* The flags that name a target, and opening it. */
#ifndef RUNNER_CLI_TARGET_FLAGS_H
#define RUNNER_CLI_TARGET_FLAGS_H

#include "adapters/image/target.h"
#include "adapters/target.h"
#include "reports/result.h"
#include "runner/cli/flags.h"

struct target_options {
    const char *pipe, *plugin;
    struct image_setup images;
    struct image_style style;
    const char *reading_names; /* of --readings */
    struct readings readings;  /* the model's whole set, once the target is prepared */
    struct platform platform;  /* likewise */
    const char *log_path;
    uint64_t jobs;
    struct process_limits limits;
};

/* Gives the options their defaults too. */
void add_target_flags(struct command_line *line, struct target_options *options);

/* Those that `image` shares. Gives the style its defaults too. */
void add_image_flags(struct command_line *line, struct image_style *style);

/* Whether it is something other than the reference model. */
bool names_a_target(const struct target_options *options);

/* Checks the options, opens the log, and puts the kind and command in the identity. */
bool prepare_target(struct target_options *options, const struct profile *profile,
                    struct run_identity *identity);

/* It has not greeted yet. */
struct target *open_target(struct target_options *options);

/* The start of a command that runs cases on this target. `profile` is a path or NULL. */
char *rerun_prefix(const struct command_line *line, const struct target_options *options,
                   const char *profile);

void release_target(struct target_options *options);

#endif
