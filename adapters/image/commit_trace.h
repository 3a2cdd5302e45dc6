/* The {trace} of an image. */
#ifndef ADAPTERS_IMAGE_COMMIT_TRACE_H
#define ADAPTERS_IMAGE_COMMIT_TRACE_H

#include "adapters/image/attempt.h"

/* Compares it with the model, and gives the attempt a problem unless they agree. Adds to the
 * evidence the traps that no handler could read. */
void take_commit_trace(struct attempt *attempt, const char *path, const struct board *board);

/* For an attempt of one leg that has a problem. Adds to that where the trace, if there is one,
 * first differs from the model, or else where it ends. */
void locate_by_trace(struct attempt *attempt, const char *path, const struct board *board);

#endif
