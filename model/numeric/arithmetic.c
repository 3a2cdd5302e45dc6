#include "model/numeric/unpacked.h"

static uint64_t pack_sum(struct numeric_context *context, enum data_type type, struct unpacked a,
                         struct unpacked b)
{
    return round_and_pack(context, type, unpacked_add(a, b, context->rounding));
}

uint64_t float_add(struct numeric_context *context, enum data_type type, uint64_t a, uint64_t b)
{
    return pack_sum(context, type, unpack(type, a), unpack(type, b));
}

uint64_t float_subtract(struct numeric_context *context, enum data_type type, uint64_t a,
                        uint64_t b)
{
    return pack_sum(context, type, unpack(type, a), unpacked_negated(unpack(type, b)));
}

static struct unpacked product(enum data_type type, uint64_t a, uint64_t b)
{
    return unpacked_multiply(unpack(type, a), unpack(type, b));
}

uint64_t float_multiply(struct numeric_context *context, enum data_type type, uint64_t a,
                        uint64_t b)
{
    return round_and_pack(context, type, product(type, a, b));
}

uint64_t float_fused_multiply_add(struct numeric_context *context, enum data_type type, uint64_t a,
                                  uint64_t b, uint64_t c)
{
    return pack_sum(context, type, product(type, a, b), unpack(type, c));
}

static struct unpacked scaled(struct matrix_factor factor)
{
    return unpacked_multiply(unpack(factor.type, factor.bits), unpack(TYPE_E8M0, factor.scale));
}

uint64_t matrix_scale(struct numeric_context *context, enum data_type to,
                      struct matrix_factor factor)
{
    return round_and_pack(context, to, scaled(factor));
}

uint64_t matrix_accumulate(struct numeric_context *context, uint64_t sum, struct matrix_factor left,
                           struct matrix_factor right)
{
    return pack_sum(context, TYPE_FP32, unpacked_multiply(scaled(left), scaled(right)),
                    unpack(TYPE_FP32, sum));
}

static struct unpacked quotient(struct numeric_context *context, struct unpacked a,
                                struct unpacked b)
{
    if (a.kind == FLOAT_FINITE && b.kind == FLOAT_ZERO)
        context->flags |= FLAG_DIVIDE_BY_ZERO;
    return unpacked_divide(a, b);
}

static struct unpacked reciprocal(struct numeric_context *context, struct unpacked x)
{
    return quotient(context, unpacked_from_integer(1), x);
}

uint64_t float_divide(struct numeric_context *context, enum data_type type, uint64_t a, uint64_t b)
{
    return round_and_pack(context, type, quotient(context, unpack(type, a), unpack(type, b)));
}

uint64_t float_reciprocal(struct numeric_context *context, enum data_type type, uint64_t a)
{
    return round_and_pack(context, type, reciprocal(context, unpack(type, a)));
}

static struct unpacked square_root(struct unpacked x)
{
    if (unpacked_is_nan(x) || x.kind == FLOAT_ZERO)
        return x;
    if (x.negative)
        return unpacked_invalid();
    if (x.kind == FLOAT_INFINITE)
        return x;
    int odd = x.exponent & 1;
    wide_unsigned square = x.significand << odd, root = 0;
    for (uint64_t bit = UINT64_C(1) << 63; bit; bit >>= 1)
        if ((root | bit) * (root | bit) <= square)
            root |= bit;
    return unpacked_make(false, root | (root * root != square),
                         (x.exponent - odd - LEADING_BIT) / 2);
}

uint64_t float_sqrt(struct numeric_context *context, enum data_type type, uint64_t a)
{
    return round_and_pack(context, type, square_root(unpack(type, a)));
}

uint64_t float_rsqrt(struct numeric_context *context, enum data_type type, uint64_t a)
{
    /* Taking the root last keeps the result exact; taking it first gets -0 and -infinity right. */
    struct unpacked x = unpack(type, a);
    return round_and_pack(context, type,
                          x.kind == FLOAT_FINITE ? square_root(reciprocal(context, x))
                                                 : reciprocal(context, square_root(x)));
}

/* Exact, and with the sign of a. */
static struct unpacked truncated_remainder(struct unpacked a, struct unpacked b)
{
    if (unpacked_compare_magnitudes(a, b) < 0)
        return a;
    wide_unsigned rest = a.significand % b.significand;
    for (int exponent = a.exponent; exponent > b.exponent; exponent--)
        rest = 2 * rest % b.significand;
    return unpacked_make(a.negative, rest, b.exponent - LEADING_BIT);
}

static struct unpacked floored_remainder(struct unpacked a, struct unpacked b,
                                         enum rounding rounding)
{
    if (unpacked_is_nan(a) || unpacked_is_nan(b))
        return unpacked_either_nan(a, b);
    if (a.kind == FLOAT_INFINITE || b.kind == FLOAT_ZERO)
        return unpacked_invalid();
    struct unpacked rest = truncated_remainder(a, b);
    if (rest.kind == FLOAT_ZERO)
        return unpacked_special(FLOAT_ZERO, b.negative);
    return rest.negative == b.negative ? rest : unpacked_add(rest, b, rounding);
}

uint64_t float_remainder(struct numeric_context *context, enum data_type type, uint64_t a,
                         uint64_t b)
{
    return round_and_pack(context, type,
                          floored_remainder(unpack(type, a), unpack(type, b), context->rounding));
}

/* With -0 below +0. */
static enum float_order signed_order(struct numeric_context *context, struct unpacked a,
                                     struct unpacked b)
{
    if (unpacked_either_nan(a, b).kind == FLOAT_SIGNALING_NAN)
        context->flags |= FLAG_INVALID;
    if (unpacked_is_nan(a) || unpacked_is_nan(b))
        return ORDER_UNORDERED;
    int order = a.negative != b.negative ? 1 : unpacked_compare_magnitudes(a, b);
    if (!order)
        return ORDER_EQUAL;
    return (order < 0) != a.negative ? ORDER_LESS : ORDER_GREATER;
}

enum float_order float_compare(struct numeric_context *context, enum data_type type, uint64_t a,
                               uint64_t b)
{
    struct unpacked left = unpack(type, a), right = unpack(type, b);
    if (left.kind == FLOAT_ZERO && right.kind == FLOAT_ZERO)
        return ORDER_EQUAL;
    return signed_order(context, left, right);
}

static uint64_t extreme(struct numeric_context *context, enum data_type type, uint64_t a,
                        uint64_t b, enum float_order wanted)
{
    struct unpacked left = unpack(type, a), right = unpack(type, b);
    bool take_left = signed_order(context, left, right) == wanted || unpacked_is_nan(right);
    return round_and_pack(context, type, take_left ? left : right);
}

uint64_t float_minimum(struct numeric_context *context, enum data_type type, uint64_t a, uint64_t b)
{
    return extreme(context, type, a, b, ORDER_LESS);
}

uint64_t float_maximum(struct numeric_context *context, enum data_type type, uint64_t a, uint64_t b)
{
    return extreme(context, type, a, b, ORDER_GREATER);
}
