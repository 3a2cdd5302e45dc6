/* Widths are 1 to 64 bits. */
#ifndef REFERENCE_BITS_H
#define REFERENCE_BITS_H

#include <stdint.h>

static inline uint64_t low_bits(uint64_t value, unsigned width)
{
    return value & UINT64_MAX >> (64 - width);
}

static inline uint64_t sign_extended(uint64_t value, unsigned width)
{
    uint64_t sign = (uint64_t)1 << (width - 1);
    return (low_bits(value, width) ^ sign) - sign;
}

#endif
