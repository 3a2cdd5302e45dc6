/* Any text gives a program whose pieces do not overlap, or errors that say where. */
#include "suite/assembler/source.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct assembly assembly;
    char *text = memcpy(allocate(size + 1, 1), data, size);
    bool assembled = assemble_source(text, 0x1000, 0, &arena, &assembly);
    for (size_t i = 1; assembled && i < assembly.segment_count; i++)
        assert(assembly.segments[i - 1].address + assembly.segments[i - 1].size <=
               assembly.segments[i].address);
    for (size_t i = 0; i < assembly.error_count; i++)
        assert(assembly.errors[i].line && assembly.errors[i].column <= size + 1);
    arena_free(&arena);
    free(text);
    return 0;
}
