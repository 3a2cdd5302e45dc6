/* Streams the instructions of a JSONL commit trace, in constant memory. */
#ifndef RUNNER_TRACE_READER_H
#define RUNNER_TRACE_READER_H

#include <stdio.h>

#include "runner/trace/record.h"
#include "support/memory.h"

enum { LONGEST_TRACE_LINE = 1 << 20 };

enum trace_state {
    TRACE_READING,
    TRACE_ENDED,
    TRACE_CUT_SHORT, /* it ends within a line */
    TRACE_MALFORMED
};

struct trace_reader {
    FILE *stream;
    LIST(char) text; /* the latest line */
    enum trace_state state;
    uint64_t line;
    uint64_t other_lines;             /* those that held no instruction */
    char problem[TRACE_PROBLEM_SIZE]; /* with the line, if the trace is malformed */
    struct trace_record ahead;
    bool has_ahead;
};

/* Takes the stream. */
void trace_open(struct trace_reader *reader, FILE *stream);

/* The instruction that trace_next will give, or NULL; the state then says why. */
const struct trace_record *trace_peek(struct trace_reader *reader);

bool trace_next(struct trace_reader *reader, struct trace_record *record);

void trace_close(struct trace_reader *reader);

#endif
