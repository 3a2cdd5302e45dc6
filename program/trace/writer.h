/* The model's steps as a commit trace, and as a log for people. */
#ifndef PROGRAM_TRACE_WRITER_H
#define PROGRAM_TRACE_WRITER_H

#include <stdio.h>

#include "model/pto.h"

/* A line has room for one write and one access: the step's first write and last access. */
void write_trace_line(FILE *stream, const struct pto_record *step, uint64_t cycle);

/* An event for each tile that the machine's latest step made. */
void write_trace_tiles(FILE *stream, struct pto_machine *machine);

struct instruction_log {
    FILE *stream;
    const struct pto_program *program; /* for its symbols */
    uint64_t next_tpc;                 /* of a step that simply follows the latest; 0 at first */
};

/* Logs the machine's latest step. */
void log_step(struct instruction_log *log, struct pto_machine *machine);

#endif
