#include "runner/run/target_files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "support/digest.h"
#include "support/text.h"

struct watched_file {
    const char *path, *sha256;
    struct timespec changed;
};

const char *watch_file(struct target_files *files, const char *path)
{
    struct stat status;
    const char *sha256 = stat(path, &status) ? NULL : digest_of_file(&files->arena, path);
    if (sha256 && S_ISREG(status.st_mode)) /* a pipe cannot be read twice */
        APPEND(files->list) = (struct watched_file){path, sha256, status.st_ctim};
    return sha256;
}

static bool still_holds(struct watched_file *file, bool by_hash, struct arena *arena)
{
    struct stat status;
    if (stat(file->path, &status))
        return false;
    if (!by_hash && !memcmp(&file->changed, &status.st_ctim, sizeof file->changed))
        return true;
    file->changed = status.st_ctim;
    return same_text(digest_of_file(arena, file->path), file->sha256);
}

const char *changed_file(struct target_files *files, bool by_hash)
{
    for (size_t i = 0; i < files->list.count; i++)
        if (!still_holds(&files->list.items[i], by_hash, &files->arena))
            return files->list.items[i].path;
    return NULL;
}

void target_files_free(struct target_files *files)
{
    free(files->list.items);
    arena_free(&files->arena);
}
