#include "runner/certificate/certificate.h"
#include "runner/cli/commands.h"
#include "runner/cli/run_flags.h"

enum exit_status run_command(struct command_line *line)
{
    struct run run = {0};
    struct target_options target;
    add_target_flags(line, &target);
    add_run_flags(line, &run);
    add_evidence_flags(line, &run);
    bool ready =
        parse_and_select(line, &run.selection_options, &run.selection) && prepare_run(&run);
    enum exit_status status = !ready                                ? EXIT_BAD_INPUT
                              : !run_can_test_its_scope(&run)       ? EXIT_NO_VERDICT
                              : execute_run_on(&run, line, &target) ? conclude_run(&run)
                                                                    : EXIT_BAD_INPUT;
    run_free(&run);
    return status;
}
