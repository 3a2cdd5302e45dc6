/* A command's flags. There are no abbreviations, so that a new flag can never break a script. */
#ifndef RUNNER_CLI_FLAGS_H
#define RUNNER_CLI_FLAGS_H

#include <stdint.h>

#include "support/exit_status.h"
#include "support/outputs.h"
#include "support/text.h"

/* One of the places is set. A flag without a list may be given once. */
struct flag {
    const char *name;
    const char *value_name; /* NULL for a switch */
    const char *help;
    bool *on;
    const char **text;
    text_list *list;
    double *seconds;
    uint64_t *number;
    uint64_t lowest, highest; /* of a number */
    enum file_use use;        /* of the file that the value names */
    const char *rewritten_by; /* a flag that may name the same file, to update it */
    const bool *sums;         /* a switch that makes the use USE_WRITE_SUM */
    bool seen;
};

struct command_line {
    const char *program; /* as it was typed */
    const struct command *command;
    char **arguments; /* after the command's name; ends with NULL */
    LIST(struct flag) flags;
    text_list operands;
    const char *mistaken_for_input; /* an output flag, which is spared if operands are lacking */
};

struct command {
    const char *name;
    const char *synopsis;
    const char *summary;
    enum exit_status (*run)(struct command_line *line);
};

/* ADD_FLAG(line, "--json", "FILE", "write a JSON report", .text = &path, .use = USE_WRITE) */
#define ADD_FLAG(line, ...) (APPEND((line)->flags) = (struct flag){.name = __VA_ARGS__})

/* Declares the files that the line names, and calls check_outputs even if the line is wrong. False
 * after a complaint. Exits after --help. A flag's list belongs to the caller. */
bool parse_flags(struct command_line *line, size_t fewest_operands, size_t most_operands);

void command_line_free(struct command_line *line);

#endif
