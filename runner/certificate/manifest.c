/* The manifest is what `sha256sum` prints for the folder's files, in the order of their names. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "runner/certificate/certificate.h"
#include "support/digest.h"
#include "support/file.h"

enum { LIMIT_MANIFEST_BYTES = 1 << 20 };

static int is_listed(const struct dirent *entry)
{
    static const char *const unlisted[] = {".", "..", MANIFEST_FILE, SIGNATURE_FILE};
    for (size_t i = 0; i < COUNT_OF(unlisted); i++)
        if (!strcmp(entry->d_name, unlisted[i]))
            return false;
    return true;
}

/* NULL after a complaint. */
static const char *file_line(const char *folder, const char *name, struct arena *arena)
{
    const char *path = path_in(arena, folder, name), *digest = NULL;
    struct stat status;
    if (!lstat(path, &status) && !S_ISREG(status.st_mode))
        complain("%s is not a plain file", path);
    else if (!(digest = digest_of_file(arena, path)))
        complain("%s: %m", path);
    return digest ? arena_adopt(arena, format("%s  %s\n", digest, name)) : NULL;
}

/* With a `stated` manifest, complains of each file that it does not have as it is. NULL on failure.
 */
static char *manifest_of(const char *folder, const char *stated)
{
    struct dirent **entries = NULL;
    struct arena arena = {0};
    char *text;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    int count = scandir(folder, &entries, is_listed, alphasort);
    bool sound = count >= 0 || complain("%s: %m", folder);
    for (int i = 0; i < count; i++) {
        const char *line = file_line(folder, entries[i]->d_name, &arena);
        sound &= line && (!stated || strstr(stated, line) ||
                          complain("%s/%s was changed or added", folder, entries[i]->d_name));
        fputs(line ? line : "", stream);
        free(entries[i]);
    }
    fclose(stream);
    free(entries);
    arena_free(&arena);
    if (sound)
        return text;
    free(text);
    return NULL;
}

bool write_manifest(const char *folder)
{
    char *path = format("%s/" MANIFEST_FILE, folder), *text = manifest_of(folder, NULL);
    bool written = text && write_file(path, text, strlen(text));
    free(text);
    free(path);
    return written;
}

bool check_manifest(const char *folder)
{
    size_t size;
    char *path = format("%s/" MANIFEST_FILE, folder);
    char *stated = file_has_content(path) ? read_file(path, LIMIT_MANIFEST_BYTES, &size) : NULL;
    char *found = stated ? manifest_of(folder, stated) : NULL;
    bool agrees = found && size == strlen(found) && !strcmp(stated, found);
    if (!stated)
        complain("%s is missing or cannot be read", path);
    else if (found && !agrees)
        complain("%s lists a file that is missing, or was itself changed", path);
    free(found);
    free(stated);
    free(path);
    return agrees;
}
