#ifndef RUNNER_CLI_COMMANDS_H
#define RUNNER_CLI_COMMANDS_H

#include "runner/cli/flags.h"

#define COMMAND(name, synopsis, summary) enum exit_status name##_command(struct command_line *line);
#include "runner/cli/commands.def"
#undef COMMAND

#endif
