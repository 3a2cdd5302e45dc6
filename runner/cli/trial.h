/* A selection put to a target: what run, replay and certify have in common. */
#ifndef RUNNER_CLI_TRIAL_H
#define RUNNER_CLI_TRIAL_H

#include "reports/console.h"
#include "runner/cli/outputs.h"
#include "runner/cli/selection_flags.h"
#include "runner/cli/target_flags.h"
#include "runner/drive/schedule.h"
#include "runner/gate/excuses.h"

struct excuse_options {
    const char *read, *write;
    struct excuses list;
};

/* A zeroed one is ready for its flags. */
struct trial {
    struct selection_options selection_options;
    struct selection selection;
    struct outputs outputs;
    struct excuse_options waivers, known_failures;
    text_list dut_paths;
    const char *journal_path;
    bool shows_traffic, keeps_replies;

    struct journal journal;
    struct schedule schedule;
    struct console console;
    struct report report;
};

/* The flags for selection, reports and excuses. */
void add_trial_flags(struct command_line *line, struct trial *trial);

void add_waiver_flags(struct command_line *line, struct trial *trial);

/* --dut and --journal. */
void add_evidence_flags(struct command_line *line, struct trial *trial);

/* After the cases are selected: reads the other inputs and checks the outputs. */
bool prepare_trial(struct trial *trial);

/* Greets the first target, runs the cases and shows them. Closes the targets. False, after a
 * complaint, if nothing could run. */
bool hold_trial(struct trial *trial, struct target *const *targets, size_t target_count);

/* The same, on the target that the flags name. */
bool hold_trial_on(struct trial *trial, const struct command_line *line,
                   struct target_options *options);

/* Writes the files that were asked for. */
enum exit_status conclude_trial(struct trial *trial);

void trial_free(struct trial *trial);

#endif
