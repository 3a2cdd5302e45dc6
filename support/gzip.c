#include "support/gzip.h"

#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "support/memory.h"

enum { GZIP_WINDOW_BITS = MAX_WBITS + 16, QUICK_LEVEL = 3, MEMORY_LEVEL = 8 };

char *gzip_bytes(char *bytes, size_t *size)
{
    z_stream stream = {.next_in = (Bytef *)bytes, .avail_in = *size};
    int failed = deflateInit2(&stream, QUICK_LEVEL, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
                              Z_DEFAULT_STRATEGY);
    allocated(failed ? NULL : &stream);
    stream.avail_out = deflateBound(&stream, *size);
    char *compressed = allocate(stream.avail_out, 1);
    stream.next_out = (Bytef *)compressed;
    deflate(&stream, Z_FINISH);
    *size = stream.total_out;
    deflateEnd(&stream);
    free(bytes);
    return compressed;
}

char *read_gzip_file(const char *path, size_t limit, size_t *size)
{
    gzFile file = gzopen(path, "rbe");
    if (!file)
        return NULL;
    char *bytes, block[1 << 16];
    FILE *stream = allocated(open_memstream(&bytes, size));
    int got;
    while ((got = gzread(file, block, sizeof block)) > 0 && (size_t)gztell(file) <= limit)
        fwrite(block, 1, got, stream);
    fclose(stream);
    if (gzclose(file) == Z_OK && !got)
        return bytes;
    free(bytes);
    return NULL;
}
