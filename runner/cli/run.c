#include "runner/cli/commands.h"
#include "runner/cli/trial.h"

enum exit_status run_command(struct command_line *line)
{
    struct trial trial = {0};
    struct target_options target;
    add_target_flags(line, &target);
    add_trial_flags(line, &trial);
    add_evidence_flags(line, &trial);
    bool ran = parse_and_select(line, &trial.selection_options, &trial.selection) &&
               prepare_trial(&trial) && hold_trial_on(&trial, line, &target);
    enum exit_status status = ran ? conclude_trial(&trial) : EXIT_BAD_INPUT;
    trial_free(&trial);
    return status;
}
