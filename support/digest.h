/* SHA-256, as 64 hex digits in an arena. */
#ifndef SUPPORT_DIGEST_H
#define SUPPORT_DIGEST_H

#include <nettle/sha2.h>

#include "support/memory.h"

const char *digest_of(struct arena *arena, const void *bytes, size_t size);

/* NULL with errno set. */
const char *digest_of_file(struct arena *arena, const char *path);

/* Adds the text and its NUL, so that fields cannot run together. Begin with sha256_init. */
void digest_field(struct sha256_ctx *hash, const char *text);

const char *digest_finish(struct sha256_ctx *hash, struct arena *arena);

#endif
