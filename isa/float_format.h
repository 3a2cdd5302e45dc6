/* The floating-point formats: what their bits mean. There is no arithmetic here. */
#ifndef ISA_FLOAT_FORMAT_H
#define ISA_FLOAT_FORMAT_H

#include "isa/data_type.h"

#include <stdint.h>

/*
 * A magnitude's rank is its place in ascending order, zero being 0. Infinity, where there is one,
 * follows the largest finite value. A rank is odd when its encoding is.
 */
struct float_format {
    unsigned sign_bit;
    unsigned fraction_bits; /* of the smallest normal value */
    unsigned padding_bits;  /* zeros below the fraction */
    int normal_exponent;    /* of the smallest normal value */
    uint64_t largest_rank;
    bool has_infinity;
    uint64_t canonical_nan; /* 0 if the format has no NaN */
};

/* In this order, so that the greater of two operands' classes is the one that propagates. */
enum float_class { FLOAT_ZERO, FLOAT_FINITE, FLOAT_INFINITE, FLOAT_QUIET_NAN, FLOAT_SIGNALING_NAN };

/* A finite value is significand * 2^exponent. */
struct float_value {
    enum float_class kind;
    bool negative;
    uint64_t significand;
    int exponent;
    uint64_t rank;
};

/* A run of evenly spaced values: n * 2^unit has the rank base + n. */
struct float_binade {
    int unit;
    uint64_t base;
};

const struct float_format *float_format(enum data_type type);

/* Ignores padding and the bits above the sign. A packed type is one lane. */
struct float_value float_decode(enum data_type type, uint64_t bits);

/* Neither of these is for E8M0, which has no zero to count from. */
uint64_t float_encode(enum data_type type, bool negative, uint64_t rank);
struct float_binade float_binade(enum data_type type, int exponent);

/* The bits of an element that must be zero. An integer has none. */
uint32_t float_reserved_bits(enum data_type type);
bool float_encoding_valid(enum data_type type, uint64_t bits);

/* Exact for every format. */
double float_to_double(enum data_type type, uint64_t bits);

/* The two zeros are one value. False for a NaN, an infinity or an invalid encoding. */
bool float_steps_apart(enum data_type type, uint64_t a, uint64_t b, uint64_t *steps);

#endif
