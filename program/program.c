#include "program/program.h"

#include <stdlib.h>

uint8_t *program_add_segment(struct program *program, uint64_t address, size_t size)
{
    uint8_t *bytes = allocate(size, 1);
    APPEND(program->segments) = (struct pto_segment){address, size, bytes};
    return bytes;
}

struct pto_program program_view(const struct program *program)
{
    return (struct pto_program){.entry = program->entry,
                                .finisher = program->finisher,
                                .result_address = program->result_address,
                                .result_size = program->result_size,
                                .segment_count = program->segments.count,
                                .segments = program->segments.items};
}

void program_free(struct program *program)
{
    for (size_t i = 0; i < program->segments.count; i++)
        free((void *)program->segments.items[i].bytes);
    free(program->segments.items);
    free(program->symbols.items);
    *program = (struct program){0};
}
