/* The report files that a command can write. */
#ifndef RUNNER_CLI_OUTPUTS_H
#define RUNNER_CLI_OUTPUTS_H

#include "reports/result.h"
#include "runner/cli/flags.h"

struct report_format {
    const char *flag, *help;
    const char *file_name; /* in a certificate */
    void (*write)(FILE *stream, const struct report *report);
};

enum { REPORT_FORMAT_COUNT = 4 };
extern const struct report_format report_formats[REPORT_FORMAT_COUNT];

struct outputs {
    const char *paths[REPORT_FORMAT_COUNT]; /* NULL where none is asked for */
};

void add_output_flags(struct command_line *line, struct outputs *outputs, enum file_use json_use);

bool write_report_file(const struct report_format *kind, const char *path,
                       const struct report *report);
bool write_outputs(const struct outputs *outputs, const struct report *report);

/* The report's exit status; never a pass if something could not be written. */
enum exit_status closing_status(const struct report *report, bool written);

#endif
