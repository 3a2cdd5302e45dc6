#include "support/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/text.h"

enum { MOST_LINKS = 40 };

char *read_file(const char *path, size_t limit, size_t *size)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    struct stat status;
    size_t expected = fstat(descriptor, &status) ? 0 : status.st_size;
    LIST(char) bytes = {0};
    ssize_t got = 1;
    while (got > 0 && expected <= limit && bytes.count <= limit) {
        LIST_RESERVE(bytes, (bytes.count > expected ? bytes.count : expected) + 2);
        got = read(descriptor, bytes.items + bytes.count, bytes.capacity - bytes.count - 1);
        bytes.count += got > 0 ? got : 0;
    }
    int cause = got > 0 ? EFBIG : errno;
    close(descriptor);
    if (got) {
        free(bytes.items);
        errno = cause;
        return NULL;
    }
    bytes.items[bytes.count] = '\0';
    *size = bytes.count;
    return bytes.items;
}

bool is_stream_path(const char *path)
{
    struct stat status;
    return !fnmatch("/dev/std*", path, 0) || !fnmatch("/dev/fd/*", path, 0) ||
           (!stat(path, &status) && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static char *resolve_within(const char *path, int links_left)
{
    char *resolved = realpath(path, NULL);
    if (resolved)
        return resolved;
    char *head = copy_text(path), *tail = copy_text(path), link[PATH_MAX] = "";
    const char *parent = dirname(head);
    char *folder = strcmp(parent, path) ? resolve_within(parent, links_left) : copy_text(parent);
    if (links_left && readlink(path, link, sizeof link - 1) > 0) {
        char *behind = link[0] == '/' ? copy_text(link) : format("%s/%s", folder, link);
        resolved = resolve_within(behind, links_left - 1);
        free(behind);
    } else {
        resolved = format("%s/%s", strcmp(folder, "/") ? folder : "", basename(tail));
    }
    free(folder);
    free(head);
    free(tail);
    return resolved;
}

char *resolve_path(const char *path)
{
    return resolve_within(path, MOST_LINKS);
}

/* What remove_old_output took away, so that its successor can have its mode. */
struct removed_file {
    const char *path;
    struct stat status;
};
static LIST(struct removed_file) removed;

static bool former_status(const char *path, struct stat *status)
{
    if (!stat(path, status))
        return true;
    for (size_t i = 0; i < removed.count; i++)
        if (!strcmp(removed.items[i].path, path)) {
            *status = removed.items[i].status;
            return true;
        }
    return false;
}

static void open_draft(struct atomic_file *file)
{
    struct stat former;
    bool replaces = former_status(file->path, &former);
    int descriptor = -1;
    for (unsigned attempt = 0; descriptor < 0; attempt++) {
        char *draft = format("%s.%d.%u.tmp", file->path, getpid(), attempt);
        descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                          replaces ? S_IRUSR | S_IWUSR : DEFFILEMODE);
        if (descriptor >= 0)
            file->draft = draft;
        else
            free(draft);
        if (descriptor < 0 && errno != EEXIST)
            return;
    }
    if (replaces) {
        /* Another group must not inherit what the former one was allowed. */
        bool same_group = !fchown(descriptor, -1, former.st_gid);
        fchmod(descriptor, former.st_mode & ACCESSPERMS & ~(same_group ? 0 : S_IRWXG));
    }
    file->stream = allocated(fdopen(descriptor, "w"));
}

bool atomic_open(struct atomic_file *file, const char *path)
{
    *file = (struct atomic_file){0};
    struct stat status;
    if (!*path || path[strlen(path) - 1] == '/' ||
        (!stat(path, &status) && S_ISDIR(status.st_mode)))
        return complain("cannot write '%s': it is not the name of a file", path);
    if (is_stream_path(path)) {
        file->path = copy_text(path);
        file->stream = fopen(path, "ae");
    } else {
        file->path = resolve_path(path);
        open_draft(file);
    }
    if (file->stream)
        return true;
    complain("cannot write %s: %m", path);
    atomic_abandon(file);
    return false;
}

bool atomic_commit(struct atomic_file *file)
{
    bool written = !fflush(file->stream) && !ferror(file->stream) &&
                   (!file->draft || ((file->skips_sync || !fsync(fileno(file->stream))) &&
                                     !rename(file->draft, file->path)));
    if (!written)
        complain("cannot write %s: %m", file->path);
    atomic_abandon(file);
    return written;
}

void atomic_abandon(struct atomic_file *file)
{
    if (file->stream)
        fclose(file->stream);
    if (file->draft)
        unlink(file->draft);
    free(file->draft);
    free(file->path);
    *file = (struct atomic_file){0};
}

bool write_file(const char *path, const char *bytes, size_t size)
{
    struct atomic_file file;
    if (!atomic_open(&file, path))
        return false;
    fwrite(bytes, 1, size, file.stream);
    return atomic_commit(&file);
}

bool make_folders(const char *path)
{
    bool made = true;
    for (const char *end = path; made && *end;) {
        end = strchrnul(end + 1, '/');
        char *folder = allocated(strndup(path, end - path));
        made = !mkdir(folder, ACCESSPERMS) || errno == EEXIST ||
               complain("cannot make the folder %s: %m", folder);
        free(folder);
    }
    return made;
}

bool folder_is_empty(const char *folder)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return complain("%s: %m", folder);
    int entries = 0;
    while (readdir(listing))
        entries++;
    closedir(listing);
    return entries <= 2 || /* . and .. */
           complain(
               "%s is not empty, and nothing is written over; remove it or name another folder",
               folder);
}

bool make_empty_folder(const char *folder)
{
    if (!make_folders(folder))
        return false;
    /* The lock lasts as long as the process. A file system may have none to give. */
    if (flock(open(folder, O_RDONLY | O_CLOEXEC), LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
        return complain("another run is writing %s; name another folder", folder);
    return folder_is_empty(folder) &&
           (!access(folder, W_OK) || complain("cannot write in %s: %m", folder));
}

const char *path_in(struct arena *arena, const char *folder, const char *name)
{
    return arena_adopt(arena, format("%s/%s", folder, name));
}

bool can_write_file(const char *path)
{
    if (is_stream_path(path))
        return !access(path, W_OK) || complain("cannot write %s: %m", path);
    struct atomic_file file;
    bool opened = atomic_open(&file, path);
    atomic_abandon(&file);
    return opened;
}

bool remove_old_output(const char *path)
{
    struct removed_file file;
    if (is_stream_path(path) || stat(path, &file.status) || !S_ISREG(file.status.st_mode))
        return true;
    file.path = resolve_path(path);
    APPEND(removed) = file;
    return !unlink(file.path) || !truncate(file.path, 0) ||
           complain("cannot remove the old %s: %m", path);
}

bool restore_old_mode(const char *path)
{
    struct stat status;
    char *resolved = resolve_path(path);
    bool was_removed = access(resolved, F_OK) && former_status(resolved, &status);
    free(resolved);
    return !was_removed || write_file(path, "", 0);
}

bool same_file(const char *one, const char *other)
{
    struct stat a, b;
    return !stat(one, &a) && !stat(other, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool file_has_content(const char *path)
{
    struct stat status;
    return !is_stream_path(path) && !stat(path, &status) && S_ISREG(status.st_mode) &&
           status.st_size;
}
