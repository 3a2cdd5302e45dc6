/* The flags that pick cases. */
#ifndef RUNNER_CLI_SELECTION_FLAGS_H
#define RUNNER_CLI_SELECTION_FLAGS_H

#include "runner/cli/flags.h"
#include "runner/select/selection.h"

void add_selection_flags(struct command_line *line, struct selection_options *options);

/* Selects, and keeps the outputs off the vectors. */
bool select_for_outputs(const struct selection_options *options, struct selection *selection);

/* Parses the line, whose operands are paths, and selects. Free the selection either way. */
bool parse_and_select(struct command_line *line, struct selection_options *options,
                      struct selection *selection);

#endif
