/* Files in gzip's format. */
#ifndef SUPPORT_GZIP_H
#define SUPPORT_GZIP_H

#include <stddef.h>

/* Frees the bytes, and returns them compressed. */
char *gzip_bytes(char *bytes, size_t *size);

/* The bytes of a compressed or a plain file, and a NUL after them. NULL if it cannot be read, or
 * holds more than the limit. */
char *read_gzip_file(const char *path, size_t limit, size_t *size);

#endif
