/* A program that is being made, as it will lie in memory before its first instruction. */
#ifndef PROGRAM_PROGRAM_H
#define PROGRAM_PROGRAM_H

#include <endian.h>
#include <string.h>

#include "model/pto.h"
#include "support/memory.h"

/* A zeroed one is empty. It owns the bytes of its segments, which do not overlap. */
struct program {
    LIST(struct pto_segment) segments;
    uint64_t entry, finisher;
    uint64_t result_address, result_size; /* the size is 0 if there is no result region */
    LIST(struct pto_symbol) symbols;      /* other than those two; it does not own their names */
};

/* Returns the new segment's bytes, which are zero. */
uint8_t *program_add_segment(struct program *program, uint64_t address, size_t size);

/* As libpto takes it. It lasts until the program changes. */
struct pto_program program_view(const struct program *program);

void program_free(struct program *program);

static inline void put_64(uint8_t *bytes, uint64_t value)
{
    value = htole64(value);
    memcpy(bytes, &value, sizeof value);
}

static inline uint64_t take_64(const uint8_t *bytes)
{
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return le64toh(value);
}

#endif
