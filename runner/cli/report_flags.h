/* The flags that ask for reports. */
#ifndef RUNNER_CLI_REPORT_FLAGS_H
#define RUNNER_CLI_REPORT_FLAGS_H

#include "reports/formats.h"
#include "runner/cli/flags.h"

void add_report_flags(struct command_line *line, struct report_files *files,
                      enum file_use json_use);

#endif
