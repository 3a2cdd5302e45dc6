/* Streams the instructions and events of a JSONL commit trace, in constant memory. */
#ifndef PROGRAM_TRACE_READER_H
#define PROGRAM_TRACE_READER_H

#include <stdio.h>

#include "program/trace/line.h"

enum { LONGEST_TRACE_LINE = 1 << 20 };

enum trace_state {
    TRACE_READING,
    TRACE_ENDED,
    TRACE_CUT_SHORT, /* it ends within a line */
    TRACE_MALFORMED
};

enum trace_entry {
    ENTRY_NONE, /* the reader's state says why */
    ENTRY_INSTRUCTION,
    ENTRY_INTERRUPT, /* these are events, whose members are in the reader's parser */
    ENTRY_PLATFORM_TRAP,
    ENTRY_DEVICE,
    ENTRY_MEMORY,
    ENTRY_CLOCKS,
    ENTRY_TILE
};

struct trace_reader {
    enum trace_state state;
    uint64_t line;
    uint64_t other_lines;      /* those that held neither an instruction nor an event */
    struct pto_retired record; /* of the latest instruction; its stamp is the line */
    struct line_parser parser; /* has the problem, if the trace is malformed */

    FILE *stream;
    bool from_decoder;
    char *buffer;
    size_t start, end; /* of the bytes that have not been parsed */
};

/* Takes the stream. The dialect may be NULL. */
struct trace_reader *trace_open(FILE *stream, const struct dialect *dialect);

enum trace_entry trace_next(struct trace_reader *reader);

/* Passes over events. NULL at the end. */
const struct pto_retired *trace_next_instruction(struct trace_reader *reader);

void trace_close(struct trace_reader *reader);

#endif
