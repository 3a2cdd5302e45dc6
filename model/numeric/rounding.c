/* The one place where a result loses bits. */
#include "model/numeric/unpacked.h"

/* What is left below the last place, in quarters, the lower bit being sticky. */
enum { HALF = 2, QUARTERS = 4 };

static bool rounds_away(enum rounding rounding, bool negative, bool odd, unsigned rest)
{
    switch (rounding) {
    case ROUND_NEAREST_EVEN:
        return rest + odd > HALF;
    case ROUND_NEAREST_AWAY:
        return rest >= HALF;
    case ROUND_NEAREST_UP:
        return rest + !negative > HALF;
    case ROUND_DOWN:
        return rest && negative;
    case ROUND_UP:
        return rest && !negative;
    case ROUND_ODD:
        return rest && !odd;
    default:
        return false;
    }
}

/* base + |x| / 2^unit, as an integer. */
static wide_unsigned round_magnitude(struct numeric_context *context, struct unpacked x, int unit,
                                     uint64_t base)
{
    wide_unsigned quarters = shift_right_sticky(x.significand, LEADING_BIT - 2 + unit - x.exponent);
    wide_unsigned whole = base + quarters / QUARTERS;
    unsigned rest = quarters % QUARTERS;
    if (rest)
        context->flags |= FLAG_INEXACT;
    return whole + rounds_away(context->rounding, x.negative, whole & 1, rest);
}

wide_signed round_to_integer(struct numeric_context *context, struct unpacked x)
{
    wide_signed magnitude = (wide_signed)round_magnitude(context, unpacked_capped(x), 0, 0);
    return x.negative ? -magnitude : magnitude;
}

/* Tininess is judged after rounding to the full precision, with no bound on the exponent. */
static bool is_tiny(enum rounding rounding, const struct float_format *format, struct unpacked x)
{
    struct numeric_context unbounded = {.rounding = rounding};
    wide_unsigned rounded =
        round_magnitude(&unbounded, x, x.exponent - (int)format->fraction_bits, 0);
    return x.exponent + (int)(rounded >> (format->fraction_bits + 1)) < format->normal_exponent;
}

/* Infinity, or in its absence NaN, or in the absence of both the largest value. */
static uint64_t pack_unbounded(enum data_type type, bool negative, bool clamp)
{
    const struct float_format *format = float_format(type);
    if (clamp || !format->canonical_nan)
        return float_encode(type, negative, format->largest_rank);
    return format->has_infinity ? float_encode(type, negative, format->largest_rank + 1)
                                : format->canonical_nan;
}

uint64_t round_and_pack(struct numeric_context *context, enum data_type type, struct unpacked x)
{
    const struct float_format *format = float_format(type);
    if (unpacked_is_nan(x)) {
        if (x.kind == FLOAT_SIGNALING_NAN || !format->canonical_nan)
            context->flags |= FLAG_INVALID;
        return format->canonical_nan;
    }
    if (x.kind == FLOAT_INFINITE)
        return pack_unbounded(type, x.negative, context->saturate);
    if (x.kind == FLOAT_ZERO)
        return float_encode(type, x.negative, 0);

    struct float_binade binade = float_binade(type, x.exponent);
    struct numeric_context own = {.rounding = context->rounding};
    uint64_t rank = round_magnitude(&own, x, binade.unit, binade.base);
    if (rank > format->largest_rank) {
        context->flags |= FLAG_OVERFLOW | FLAG_INEXACT;
        bool stays = !rounds_away(context->rounding, x.negative, true, QUARTERS - 1);
        return pack_unbounded(type, x.negative, context->saturate || stays);
    }
    if (own.flags)
        context->flags |= FLAG_INEXACT | (is_tiny(own.rounding, format, x) ? FLAG_UNDERFLOW : 0);
    return float_encode(type, x.negative, rank);
}
