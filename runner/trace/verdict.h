/* What a check of a trace comes to. */
#ifndef RUNNER_TRACE_VERDICT_H
#define RUNNER_TRACE_VERDICT_H

#include "runner/trace/check.h"
#include "support/exit_status.h"

struct verdict_options {
    const char *trace_name;
    uint64_t context; /* instructions to show before a difference; LONGEST_CONTEXT at most */
    const bool *ignored;
    bool required[TRACE_FIELD_COUNT];
};

/* Prints the difference, what was not checked and, on the last line, the verdict. */
enum exit_status print_trace_verdict(const struct check_result *result,
                                     const struct trace_reader *reader,
                                     const struct verdict_options *options);

#endif
