/* A case's replies as one line of JSON, from which it can be judged again. Journals, the reports
 * of shards and certificates hold such lines. */
#ifndef RUNNER_DRIVE_TRANSCRIPT_H
#define RUNNER_DRIVE_TRANSCRIPT_H

#include <jansson.h>

#include "suite/plan.h"

/* `exchanges` has one for each run of the case. */

/* Without a line ending. The caller frees it. */
char *transcript_line(const struct exchange *exchanges);

/* Gives planned exchanges the line's replies. False if the line is not a record of that case. */
bool transcript_restore(const char *line, struct exchange *exchanges);

/* The requests and replies as a pipe would carry them. */
void print_traffic(FILE *stream, const struct exchange *exchange);

#endif
