/* A selection put to a target: what run, replay and certify have in common. */
#ifndef RUNNER_RUN_RUN_H
#define RUNNER_RUN_RUN_H

#include "reports/console.h"
#include "reports/formats.h"
#include "reports/readings.h"
#include "runner/drive/schedule.h"
#include "runner/gate/exemptions.h"
#include "runner/run/target_files.h"
#include "runner/select/selection.h"

struct exemption_files {
    const char *read, *write;
    struct exemptions to_apply, to_rewrite;
};

/* A zeroed one is ready for its options. */
struct run {
    struct selection_options selection_options;
    struct report_files reports;
    struct exemption_files waivers, known_failures;
    text_list dut_paths;
    const char *journal_path;
    bool shows_traffic, keeps_replies;

    struct selection selection;
    struct target_files target_files;
    struct journal journal;
    struct schedule schedule;
    struct demands demands;
    struct console console;
    struct report report;
};

void write_headline(const struct selection *selection, struct selection_options options,
                    struct report *report);

/* After the cases are selected: reads the other inputs and clears the outputs. */
bool prepare_run(struct run *run);

/* Greets the first target, runs the cases and shows them. Closes the targets. False, after a
 * complaint, if nothing could run. */
bool execute_run(struct run *run, struct target *const *targets, size_t target_count);

/* The same with no target: judges the replies in a report. `earlier` must outlive the run. */
bool execute_recorded_run(struct run *run, const struct report *earlier, const char *path);

/* Writes the files that were asked for. */
enum exit_status conclude_run(struct run *run);

void run_free(struct run *run);

#endif
