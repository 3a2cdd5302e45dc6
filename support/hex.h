#ifndef SUPPORT_HEX_H
#define SUPPORT_HEX_H

#include <stdint.h>

/* Writes at most 16 digits and no NUL, with x for a digit that has unknown bits. Returns the end.
 */
static inline char *put_hex(char *out, uint64_t value, uint64_t unknown)
{
    int top = (63 - __builtin_clzll(value | unknown | 1)) & ~3;
    if (unknown >> top && top < 60)
        *out++ = '0'; /* a leading x would stand for all the digits above it too */
    for (int shift = top; shift >= 0; shift -= 4)
        *out++ = unknown >> shift & 15 ? 'x' : "0123456789abcdef"[value >> shift & 15];
    return out;
}

#endif
