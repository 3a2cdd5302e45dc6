/* The working form of a value, between unpacking and the one rounding. */
#ifndef MODEL_NUMERIC_UNPACKED_H
#define MODEL_NUMERIC_UNPACKED_H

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
struct unpacked {
    enum float_class kind;
    bool negative;
    int exponent;
    wide_unsigned significand;
};

static inline bool unpacked_is_nan(struct unpacked x)
{
    return x.kind >= FLOAT_QUIET_NAN;
}

static inline struct unpacked unpacked_negated(struct unpacked x)
{
    x.negative = !x.negative;
    return x;
}

static inline struct unpacked unpacked_special(enum float_class kind, bool negative)
{
    return (struct unpacked){.kind = kind, .negative = negative};
}

static inline struct unpacked unpacked_invalid(void)
{
    return unpacked_special(FLOAT_SIGNALING_NAN, false);
}

/* The NaN to return when either operand is one. */
static inline struct unpacked unpacked_either_nan(struct unpacked a, struct unpacked b)
{
    return a.kind > b.kind ? a : b;
}

/* For numbers other than NaN: below, at or above 0 as |a| is to |b|. */
int unpacked_compare_magnitudes(struct unpacked a, struct unpacked b);

wide_unsigned shift_right_sticky(wide_unsigned value, int count);

/* magnitude * 2^exponent. */
struct unpacked unpacked_make(bool negative, wide_unsigned magnitude, int exponent);
struct unpacked unpacked_from_integer(wide_signed value);
struct unpacked unpack(enum data_type type, uint64_t bits);
wide_signed integer_unpack(enum data_type type, uint64_t bits);

/* The rounding decides only the sign of an exact cancellation. */
struct unpacked unpacked_add(struct unpacked a, struct unpacked b, enum rounding rounding);
struct unpacked unpacked_multiply(struct unpacked a, struct unpacked b);

/* Only the upper 64 bits of the divisor count. */
struct unpacked unpacked_divide(struct unpacked a, struct unpacked b);

/* Rounds to any floating type but E8M0. */
uint64_t round_and_pack(struct numeric_context *context, enum data_type type, struct unpacked x);

/* As round_and_pack, but an infinity overflows where it cannot stay, and saturation clears a NaN.
 */
uint64_t convert_and_pack(struct numeric_context *context, enum data_type type, struct unpacked x);

/* Shrinks a huge value to one that is still past every integer type and has the same low bits. */
static inline struct unpacked unpacked_capped(struct unpacked x)
{
    if (x.exponent > LEADING_BIT - 4)
        x.exponent = LEADING_BIT - 4;
    return x;
}

/* Raises inexact. */
wide_signed round_to_integer(struct numeric_context *context, struct unpacked x);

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
                              struct unpacked x);

#endif
