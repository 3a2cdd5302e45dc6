/* Reading whole files, and writing them so that no reader sees a part of one. */
#ifndef SUPPORT_FILE_H
#define SUPPORT_FILE_H

#include <stdbool.h>
#include <stdio.h>

#include "support/memory.h"

/* The bytes and a NUL after them, or NULL with errno set: EFBIG for a file past the limit. */
char *read_file(const char *path, size_t limit, size_t *size);

struct atomic_file {
    FILE *stream;
    char *path;
    char *draft;     /* NULL if the path is a device or a pipe, which is written in place */
    bool skips_sync; /* set it for a file that need not outlive a power cut */
};

/* These complain when they fail. Once opened, a file is either committed or abandoned. It gets the
 * mode of the one that it replaces. */
bool atomic_open(struct atomic_file *file, const char *path);
bool atomic_commit(struct atomic_file *file);
void atomic_abandon(struct atomic_file *file);

bool write_file(const char *path, const char *bytes, size_t size);

/* Like mkdir -p. */
bool make_folders(const char *path);

/* The same, and complains unless the folder is empty, can be written in and is no other run's. */
bool make_empty_folder(const char *folder);

/* Complains if not. */
bool folder_is_empty(const char *folder);

/* FOLDER/NAME. */
const char *path_in(struct arena *arena, const char *folder, const char *name);

/* Whether atomic_open would work. Complains if not. */
bool can_write_file(const char *path);

/* Whether it is a device, a pipe or an open descriptor, which nothing can replace. */
bool is_stream_path(const char *path);

/* The absolute path, behind any links, of a file that need not exist. The caller frees it. */
__attribute__((returns_nonnull)) char *resolve_path(const char *path);

/* Removes a regular file, so that it cannot be taken for the result of a run that dies. */
bool remove_old_output(const char *path);

/* For a file that a library writes, and that takes the mode of the one it finds: leaves an empty
 * one with the mode of what remove_old_output took away. Complains if it cannot. */
bool restore_old_mode(const char *path);

bool same_file(const char *one, const char *other);

/* Whether it is a regular file that is not empty. */
bool file_has_content(const char *path);

#endif
