#include "model/numeric/unpacked.h"

static int leading_bit(wide_unsigned value)
{
    uint64_t high = value >> 64;
    return high ? 127 - __builtin_clzll(high) : 63 - __builtin_clzll((uint64_t)value);
}

wide_unsigned shift_right_sticky(wide_unsigned value, int count)
{
    wide_unsigned kept = count > 127 ? 0 : value >> count;
    return kept | (kept << (count & 127) != value);
}

struct unpacked unpacked_make(bool negative, wide_unsigned magnitude, int exponent)
{
    if (!magnitude)
        return unpacked_special(FLOAT_ZERO, negative);
    int leading = leading_bit(magnitude);
    wide_unsigned significand = shift_right_sticky(magnitude << (127 - leading), 127 - LEADING_BIT);
    return (struct unpacked){FLOAT_FINITE, negative, exponent + leading, significand};
}

struct unpacked unpacked_from_integer(wide_signed value)
{
    return unpacked_make(value < 0, value < 0 ? -value : value, 0);
}

wide_signed integer_unpack(enum data_type type, uint64_t bits)
{
    struct integer_range range = integer_type_range(type);
    return ((bits - range.minimum) & (range.maximum - range.minimum)) + range.minimum;
}

struct unpacked unpack(enum data_type type, uint64_t bits)
{
    if (!data_type_is_float(type))
        return unpacked_from_integer(integer_unpack(type, bits));
    struct float_value value = float_decode(type, bits);
    if (value.kind != FLOAT_FINITE)
        return unpacked_special(value.kind, value.negative);
    return unpacked_make(value.negative, value.significand, value.exponent);
}

int unpacked_compare_magnitudes(struct unpacked a, struct unpacked b)
{
    if (a.kind != b.kind)
        return (int)a.kind - (int)b.kind;
    if (a.exponent != b.exponent)
        return a.exponent - b.exponent;
    return (a.significand > b.significand) - (a.significand < b.significand);
}

struct unpacked unpacked_add(struct unpacked a, struct unpacked b, enum rounding rounding)
{
    if (unpacked_is_nan(a) || unpacked_is_nan(b))
        return unpacked_either_nan(a, b);
    int order = unpacked_compare_magnitudes(a, b);
    bool opposite = a.negative != b.negative;
    if (opposite && !order)
        return a.kind == FLOAT_INFINITE ? unpacked_invalid()
                                        : unpacked_special(FLOAT_ZERO, rounding == ROUND_DOWN);
    struct unpacked large = order < 0 ? b : a, small = order < 0 ? a : b;
    if (large.kind != FLOAT_FINITE || small.kind != FLOAT_FINITE)
        return large;
    wide_unsigned aligned = shift_right_sticky(small.significand, large.exponent - small.exponent);
    return unpacked_make(large.negative,
                         opposite ? large.significand - aligned : large.significand + aligned,
                         large.exponent - LEADING_BIT);
}

/* The upper half of the 256-bit product. The factors are below 2^127. */
static wide_unsigned multiply_sticky(wide_unsigned a, wide_unsigned b)
{
    wide_unsigned a_high = a >> 64, a_low = (uint64_t)a, b_high = b >> 64, b_low = (uint64_t)b;
    wide_unsigned middle = a_high * b_low + a_low * b_high + (a_low * b_low >> 64);
    return (a_high * b_high + (middle >> 64)) | (a * b != 0);
}

struct unpacked unpacked_multiply(struct unpacked a, struct unpacked b)
{
    if (unpacked_is_nan(a) || unpacked_is_nan(b))
        return unpacked_either_nan(a, b);
    bool negative = a.negative != b.negative;
    if (a.kind == FLOAT_INFINITE || b.kind == FLOAT_INFINITE)
        return a.kind == FLOAT_ZERO || b.kind == FLOAT_ZERO
                   ? unpacked_invalid()
                   : unpacked_special(FLOAT_INFINITE, negative);
    return unpacked_make(negative, multiply_sticky(a.significand, b.significand),
                         a.exponent + b.exponent + 128 - 2 * LEADING_BIT);
}

struct unpacked unpacked_divide(struct unpacked a, struct unpacked b)
{
    if (unpacked_is_nan(a) || unpacked_is_nan(b))
        return unpacked_either_nan(a, b);
    bool negative = a.negative != b.negative;
    if (a.kind != b.kind)
        return unpacked_special(a.kind > b.kind ? FLOAT_INFINITE : FLOAT_ZERO, negative);
    if (a.kind != FLOAT_FINITE)
        return unpacked_invalid();
    /* Long division, in two digits of 64 bits. */
    wide_unsigned divisor = b.significand >> (LEADING_BIT - 63);
    wide_unsigned rest = a.significand % divisor << 64;
    wide_unsigned quotient = a.significand / divisor << 64 | rest / divisor;
    return unpacked_make(negative, quotient | (rest % divisor != 0),
                         a.exponent - b.exponent - (LEADING_BIT + 1));
}
