#ifndef ISA_BITS_H
#define ISA_BITS_H

#include <stdint.h>

/* A mask of the lowest `count` bits. */
static inline uint64_t low_bits(unsigned count)
{
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

/* These take the lowest 1 to 64 bits of the value. */

static inline uint64_t zero_extended(uint64_t value, unsigned width)
{
    return value & UINT64_MAX >> (64 - width);
}

static inline uint64_t sign_extended(uint64_t value, unsigned width)
{
    return (int64_t)(value << (64 - width)) >> (64 - width);
}

#endif
