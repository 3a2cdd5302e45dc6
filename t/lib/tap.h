/* TAP for the C tests, and a seeded generator for the property tests. */
#ifndef T_LIB_TAP_H
#define T_LIB_TAP_H

#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

static int tap_count, tap_failures;

__attribute__((format(printf, 2, 3))) static inline bool tap_ok(bool passed, const char *name, ...)
{
    va_list arguments;
    va_start(arguments, name);
    printf("%sok %d - ", passed ? "" : "not ", ++tap_count);
    vprintf(name, arguments);
    putchar('\n');
    va_end(arguments);
    tap_failures += !passed;
    return passed;
}

static inline bool tap_equal(uint64_t observed, uint64_t expected, const char *name)
{
    if (tap_ok(observed == expected, "%s", name))
        return true;
    printf("# observed 0x%" PRIx64 ", expected 0x%" PRIx64 "\n", observed, expected);
    return false;
}

/* The exit status of the test. */
static inline int tap_done(void)
{
    printf("1..%d\n", tap_count);
    return tap_failures || !tap_count;
}

/* SplitMix64. */
static inline uint64_t next_random(uint64_t *seed)
{
    uint64_t mixed = *seed += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
}

#endif
