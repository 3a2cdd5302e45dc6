/* Hands a commit trace to the model's lock-step check. */
#ifndef PROGRAM_TRACE_CHECK_H
#define PROGRAM_TRACE_CHECK_H

#include "program/trace/reader.h"

struct trace_verdict {
    enum pto_verdict verdict; /* one of the first four */
    char *details;            /* whole lines */
    char *summary;            /* one line; for bad input it begins with the trace's name */
};

/* Hands over entries up to the first that ends at or past `last_line`, or to a verdict. */
enum pto_verdict follow_trace(struct pto_lockstep *lockstep, struct trace_reader *reader,
                              uint64_t last_line);

/* Follows the rest of the trace, and ends the check. The caller frees the verdict. */
struct trace_verdict check_trace(struct pto_lockstep *lockstep, struct trace_reader *reader,
                                 const char *trace_name);

void trace_verdict_free(struct trace_verdict *verdict);

#endif
