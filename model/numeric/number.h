/* The working form of a value, between unpacking and the one rounding. */
#ifndef REFERENCE_NUMERIC_NUMBER_H
#define REFERENCE_NUMERIC_NUMBER_H

#include "model/numeric/numeric.h"

typedef unsigned __int128 wide_unsigned;
typedef __int128 wide_signed;

/* Where a finite number's leading one is. The bit above it takes a carry. */
enum { LEADING_BIT = 126 };

/*
 * A finite number is significand * 2^(exponent - LEADING_BIT). An operation that drops bits sets
 * the lowest one, so its result still rounds correctly. An invalid operation gives a signaling
 * NaN, which raises the flag when it is packed.
 */
struct number {
    enum float_class kind;
    bool negative;
    int exponent;
    wide_unsigned significand;
};

static inline bool number_is_nan(struct number x)
{
    return x.kind >= FLOAT_QUIET_NAN;
}

static inline struct number number_negated(struct number x)
{
    x.negative = !x.negative;
    return x;
}

static inline struct number number_special(enum float_class kind, bool negative)
{
    return (struct number){.kind = kind, .negative = negative};
}

static inline struct number number_invalid(void)
{
    return number_special(FLOAT_SIGNALING_NAN, false);
}

/* The NaN to return when either operand is one. */
static inline struct number number_either_nan(struct number a, struct number b)
{
    return a.kind > b.kind ? a : b;
}

/* For numbers other than NaN: below, at or above 0 as |a| is to |b|. */
int number_compare_magnitudes(struct number a, struct number b);

wide_unsigned shift_right_sticky(wide_unsigned value, int count);

/* magnitude * 2^exponent. */
struct number number_make(bool negative, wide_unsigned magnitude, int exponent);
struct number number_from_integer(wide_signed value);
struct number number_unpack(enum data_type type, uint64_t bits);
wide_signed integer_unpack(enum data_type type, uint64_t bits);

/* The rounding decides only the sign of an exact cancellation. */
struct number number_add(struct number a, struct number b, enum rounding rounding);
struct number number_multiply(struct number a, struct number b);

/* Only the upper 64 bits of the divisor count. */
struct number number_divide(struct number a, struct number b);

/* Rounds to any floating type but E8M0. */
uint64_t round_and_pack(struct numeric_context *context, enum data_type type, struct number x);

/* As round_and_pack, but an infinity overflows where it cannot stay, and saturation clears a NaN.
 */
uint64_t convert_and_pack(struct numeric_context *context, enum data_type type, struct number x);

/* Shrinks a huge value to one that is still past every integer type and has the same low bits. */
static inline struct number number_capped(struct number x)
{
    if (x.exponent > LEADING_BIT - 4)
        x.exponent = LEADING_BIT - 4;
    return x;
}

/* Raises inexact. */
wide_signed round_to_integer(struct numeric_context *context, struct number x);

struct integer_range {
    wide_signed minimum, maximum;
};

struct integer_range integer_range(unsigned width, bool is_signed);
struct integer_range integer_type_range(enum data_type type);
wide_signed integer_clamp(struct integer_range range, wide_signed value);

/* Clamps or wraps, as the context says. */
uint64_t integer_pack(const struct numeric_context *context, struct integer_range range,
                      wide_signed value);

/* A NaN or an infinity as an integer, or any value that makes the conversion invalid. */
uint64_t integer_pack_invalid(struct numeric_context *context, struct integer_range range,
                              struct number x);

#endif
