#include "support/digest.h"

#include <nettle/base16.h>
#include <nettle/version.h>
#include <stdio.h>
#include <string.h>

const char *digest_of(struct arena *arena, const void *bytes, size_t size)
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    sha256_update(&hash, size, bytes);
    return digest_finish(&hash, arena);
}

const char *digest_of_file(struct arena *arena, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    struct sha256_ctx hash;
    uint8_t bytes[BUFSIZ];
    sha256_init(&hash);
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, file));)
        sha256_update(&hash, size, bytes);
    const char *digest = ferror(file) ? NULL : digest_finish(&hash, arena);
    fclose(file);
    return digest;
}

void digest_field(struct sha256_ctx *hash, const char *text)
{
    sha256_update(hash, strlen(text) + 1, (const uint8_t *)text);
}

const char *digest_finish(struct sha256_ctx *hash, struct arena *arena)
{
    uint8_t digest[SHA256_DIGEST_SIZE];
    char text[BASE16_ENCODE_LENGTH(SHA256_DIGEST_SIZE) + 1] = "";
#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(hash, digest);
#else
    sha256_digest(hash, sizeof digest, digest);
#endif
    base16_encode_update(text, sizeof digest, digest);
    return arena_text(arena, text);
}
