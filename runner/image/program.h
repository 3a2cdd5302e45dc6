/* A program as it lies in memory before its first instruction. */
#ifndef RUNNER_IMAGE_PROGRAM_H
#define RUNNER_IMAGE_PROGRAM_H

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "support/memory.h"

/* A program ends by storing 32 bits to the finisher. The upper half of a failure is a code. */
enum { DEFAULT_FINISHER = 0x10009000, FINISH_PASS = 0x5555, FINISH_FAIL = 0x3333 };

struct segment {
    uint64_t address;
    size_t size;
    uint8_t *bytes;
};

/* A zeroed one is empty. */
struct program {
    LIST(struct segment) segments;
    uint64_t entry, finisher;
    uint64_t result_address, result_size; /* the size is 0 if there is no result region */
};

/* Returns the new segment's bytes, which are zero. */
uint8_t *program_add_segment(struct program *program, uint64_t address, size_t size);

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
