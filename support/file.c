#include "support/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/text.h"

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

static bool is_special(const char *path)
{
    struct stat status;
    return !strncmp(path, "/dev/std", strlen("/dev/std")) ||
           (!stat(path, &status) && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

bool atomic_open(struct atomic_file *file, const char *path)
{
    *file = (struct atomic_file){0};
    struct stat status;
    if (!*path || (!stat(path, &status) && S_ISDIR(status.st_mode)))
        return complain("cannot write '%s': it is not the name of a file", path);
    if (is_special(path)) {
        file->path = copy_text(path);
        file->stream = fopen(path, "ae");
    } else {
        char *behind_links = realpath(path, NULL);
        file->path = behind_links ? behind_links : copy_text(path);
        file->draft = format("%s.%d.tmp", file->path, getpid());
        file->stream = fopen(file->draft, "we");
    }
    if (file->stream)
        return true;
    complain("cannot write %s: %m", path);
    atomic_abandon(file);
    return false;
}

bool atomic_commit(struct atomic_file *file)
{
    bool written =
        !fflush(file->stream) && !ferror(file->stream) &&
        (!file->draft || (!fsync(fileno(file->stream)) && !rename(file->draft, file->path)));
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

bool make_empty_folder(const char *folder)
{
    if (!make_folders(folder))
        return false;
    DIR *listing = opendir(folder);
    if (!listing)
        return complain("%s: %m", folder);
    int entries = 0;
    while (readdir(listing))
        entries++;
    closedir(listing);
    if (entries > 2) /* . and .. */
        return complain(
            "%s is not empty, and nothing is written over; remove it or name another folder",
            folder);
    return !access(folder, W_OK) || complain("cannot write in %s: %m", folder);
}

const char *path_in(struct arena *arena, const char *folder, const char *name)
{
    return arena_adopt(arena, format("%s/%s", folder, name));
}

bool can_write_file(const char *path)
{
    if (is_special(path))
        return !access(path, W_OK) || complain("cannot write %s: %m", path);
    struct atomic_file file;
    bool opened = atomic_open(&file, path);
    atomic_abandon(&file);
    return opened;
}

void remove_old_output(const char *path)
{
    struct stat status;
    if (lstat(path, &status) || is_special(path))
        return;
    if (S_ISLNK(status.st_mode) ? truncate(path, 0) : unlink(path))
        complain("cannot remove the old %s: %m", path);
}

bool same_file(const char *one, const char *other)
{
    struct stat a, b;
    return !stat(one, &a) && !stat(other, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool file_has_content(const char *path)
{
    struct stat status;
    return !is_special(path) && !stat(path, &status) && S_ISREG(status.st_mode) && status.st_size;
}
