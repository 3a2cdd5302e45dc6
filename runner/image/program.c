#include "runner/image/program.h"

#include <stdlib.h>

uint8_t *program_add_segment(struct program *program, uint64_t address, size_t size)
{
    uint8_t *bytes = allocate(size, 1);
    APPEND(program->segments) = (struct segment){address, size, bytes};
    return bytes;
}

void program_free(struct program *program)
{
    for (size_t i = 0; i < program->segments.count; i++)
        free(program->segments.items[i].bytes);
    free(program->segments.items);
    *program = (struct program){0};
}
