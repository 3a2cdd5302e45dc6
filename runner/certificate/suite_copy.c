/* For each vector: a line "==> SIZE ID", that many bytes, and a line ending. */
#include <stdlib.h>
#include <string.h>

#include "runner/certificate/certificate.h"
#include "suite/load.h"
#include "support/digest.h"
#include "support/gzip.h"

#define HEAD_MARK "==> "

bool write_suite_copy(FILE *stream, const struct suite *suite)
{
    struct arena digests = {0};
    bool copied = true;
    for (size_t i = 0; copied && i < suite->vectors.count; i++) {
        const struct vector_info *vector = &suite->vectors.items[i]->info;
        size_t size;
        char *bytes = read_input(vector->path, &size, &(struct input_error){0});
        copied = (bytes && same_text(digest_of(&digests, bytes, size), vector->sha256)) ||
                 complain("%s changed while it was being read", vector->path);
        if (copied) {
            fprintf(stream, HEAD_MARK "%zu %s\n", size, vector->id);
            fwrite(bytes, 1, size, stream);
            fputc('\n', stream);
        }
        free(bytes);
    }
    arena_free(&digests);
    return copied;
}

/* Returns the start of the next vector, or NULL. */
static char *load_next(struct suite *suite, char *head, const char *end)
{
    char *id, *head_end = strchr(head, '\n');
    if (!head_end || strncmp(head, HEAD_MARK, strlen(HEAD_MARK)) != 0)
        return NULL;
    *head_end = '\0';
    char *bytes = head_end + 1;
    size_t size = strtoull(head + strlen(HEAD_MARK), &id, 10);
    if (*id++ != ' ' || size >= (size_t)(end - bytes) || bytes[size] != '\n')
        return NULL;
    bytes[size] = '\0';
    struct input_error error = {0};
    if (load_vector(suite, id, bytes, size, &error))
        return bytes + size + 1;
    print_input_error(id, &error);
    return NULL;
}

bool load_suite_copy(struct suite *suite, const char *path)
{
    size_t size = 0;
    char *bytes = read_gzip_file(path, LIMIT_FILE_BYTES, &size), *at = bytes;
    while (at && at < bytes + size)
        at = load_next(suite, at, bytes + size);
    bool loaded = at && suite->vectors.count;
    free(bytes);
    return loaded || complain("%s is not a copy of a suite", path);
}
