/* A machine as a file. The file holds the library's own structures, so it is marked with their
 * layout, and each part ends with a checksum. */
#ifndef MODEL_CHECKPOINT_H
#define MODEL_CHECKPOINT_H

#include <stdio.h>

#include "model/machine.h"

/* After a failure, `why` is set and further calls do nothing. */
struct checkpoint {
    FILE *stream;
    bool is_read;
    uint64_t checksum;
    const char *why;
    char *path, *draft; /* of one that is written */
};

/* These write or check the header. Either way, checkpoint_close follows. */
struct checkpoint checkpoint_create(const char *path);
struct checkpoint checkpoint_open(const char *path);

/* One that was written goes to its path. Returns why it failed, or NULL. */
const char *checkpoint_close(struct checkpoint *file);

/* Each reads or writes, as the file was opened. Nothing read may be trusted before its checksum. */
void transfer_bytes(struct checkpoint *file, void *bytes, size_t size);
void transfer_checksum(struct checkpoint *file);

/* Fails unless the file has the same number there. */
void transfer_layout(struct checkpoint *file, uint64_t number);

/* A machine to read into must be new. It includes its checksum. */
void transfer_machine(struct checkpoint *file, struct machine *m);

void checkpoint_damaged(struct checkpoint *file);

#endif
