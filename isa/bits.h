#ifndef ISA_BITS_H
#define ISA_BITS_H

#include <stdint.h>

/* A mask of the lowest `count` bits. */
static inline uint64_t low_bits(unsigned count)
{
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

#endif
