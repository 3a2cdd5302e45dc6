/* A file of replies as a target. */
#ifndef ADAPTERS_BATCH_REPLAY_H
#define ADAPTERS_BATCH_REPLAY_H

#include "adapters/target.h"

/* The sequence numbers of an export's first and last requests. */
struct export_span {
    uint64_t hello, quit;
};

/* It must be run on the exported cases, once each and in order. */
struct target *replay_target(const char *path, struct export_span span);

#endif
