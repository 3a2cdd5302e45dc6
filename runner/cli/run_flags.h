/* The flags that run, replay and certify have in common. */
#ifndef RUNNER_CLI_RUN_FLAGS_H
#define RUNNER_CLI_RUN_FLAGS_H

#include "runner/cli/report_flags.h"
#include "runner/cli/selection_flags.h"
#include "runner/cli/target_flags.h"
#include "runner/run/run.h"

/* The flags for selection, reports and exemptions. */
void add_run_flags(struct command_line *line, struct run *run);

void add_waiver_flags(struct command_line *line, struct run *run);

/* --dut and --journal. */
void add_evidence_flags(struct command_line *line, struct run *run);

/* execute_run, on the target that the flags name. */
bool execute_run_on(struct run *run, const struct command_line *line,
                    struct target_options *options);

#endif
