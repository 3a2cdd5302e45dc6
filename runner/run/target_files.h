/* The files whose hashes say which build a run is of, and which must stay as they are. */
#ifndef RUNNER_RUN_TARGET_FILES_H
#define RUNNER_RUN_TARGET_FILES_H

#include <stdbool.h>

#include "support/memory.h"

struct target_files {
    LIST(struct watched_file) list;
    struct arena arena;
};

/* Returns its hash, or NULL with errno set. */
const char *watch_file(struct target_files *files, const char *path);

/* The path of one whose hash no longer holds, or NULL. Unless `by_hash`, a file that nothing has
 * touched is not read again. */
const char *changed_file(struct target_files *files, bool by_hash);

void target_files_free(struct target_files *files);

#endif
