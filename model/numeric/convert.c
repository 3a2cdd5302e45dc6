#include "model/numeric/unpacked.h"

enum { E8M0_BIAS = 127, E8M0_LARGEST = 0xfe, E8M0_NAN = 0xff };

struct integer_range integer_range(unsigned width, bool is_signed)
{
    wide_signed values = (wide_signed)1 << width;
    wide_signed minimum = is_signed ? -values / 2 : 0;
    return (struct integer_range){minimum, minimum + values - 1};
}

struct integer_range integer_type_range(enum data_type type)
{
    return integer_range(data_type_bits(type), data_type_is_signed_integer(type));
}

wide_signed integer_clamp(struct integer_range range, wide_signed value)
{
    if (value < range.minimum)
        return range.minimum;
    return value > range.maximum ? range.maximum : value;
}

uint64_t integer_pack(const struct numeric_context *context, struct integer_range range,
                      wide_signed value)
{
    return (context->saturate ? integer_clamp(range, value) : value) &
           (range.maximum - range.minimum);
}

uint64_t integer_pack_invalid(struct numeric_context *context, struct integer_range range,
                              struct unpacked x)
{
    if (context->saturate && !unpacked_is_nan(x)) {
        context->flags |= FLAG_OVERFLOW | FLAG_INEXACT;
        return integer_pack(context, range, x.negative ? range.minimum : range.maximum);
    }
    context->flags |= FLAG_INVALID;
    wide_signed indefinite = range.minimum ? range.minimum : range.maximum;
    return context->saturate ? 0 : integer_pack(context, range, indefinite);
}

uint64_t float_to_integer(struct numeric_context *context, unsigned width, bool is_signed,
                          enum data_type from, uint64_t bits)
{
    struct integer_range range = integer_range(width, is_signed);
    struct unpacked x = unpack(from, bits);
    struct numeric_context own = {.rounding = context->rounding};
    wide_signed rounded = round_to_integer(&own, x);
    if (x.kind >= FLOAT_INFINITE || integer_clamp(range, rounded) != rounded)
        return integer_pack_invalid(context, range, x);
    context->flags |= own.flags;
    return integer_pack(context, range, rounded);
}

/* It is log2(x) that rounds, so the midpoint of two powers is their geometric mean. */
static uint64_t pack_e8m0(struct numeric_context *context, struct unpacked x)
{
    if (x.negative || x.kind == FLOAT_ZERO || unpacked_is_nan(x)) {
        context->flags |= FLAG_INVALID;
        return E8M0_NAN;
    }
    if (unpacked_compare_magnitudes(x, unpack(TYPE_E8M0, E8M0_LARGEST)) > 0) {
        context->flags |= FLAG_OVERFLOW | FLAG_INEXACT;
        return context->saturate ? E8M0_LARGEST : E8M0_NAN;
    }
    if (x.exponent < -E8M0_BIAS) {
        context->flags |= FLAG_UNDERFLOW | FLAG_INEXACT;
        return context->saturate ? 0 : E8M0_NAN;
    }
    /* log2(x) in quarters, which round as it does: its half comes from the exponent of x^2. */
    bool exact = x.significand == (wide_unsigned)1 << LEADING_BIT;
    struct unpacked logarithm =
        unpacked_from_integer(2 * unpacked_multiply(x, x).exponent + !exact);
    logarithm.exponent -= 2;
    return E8M0_BIAS + round_to_integer(context, logarithm);
}

uint64_t convert_and_pack(struct numeric_context *context, enum data_type type, struct unpacked x)
{
    if (x.kind == FLOAT_INFINITE && (context->saturate || !float_format(type)->has_infinity))
        context->flags |= FLAG_OVERFLOW | FLAG_INEXACT;
    uint64_t packed = round_and_pack(context, type, x);
    return context->saturate && unpacked_is_nan(x) ? 0 : packed;
}

uint64_t numeric_convert(struct numeric_context *context, enum data_type to, enum data_type from,
                         uint64_t bits)
{
    if (to == TYPE_E8M0)
        return pack_e8m0(context, unpack(from, bits));
    if (data_type_is_float(to))
        return convert_and_pack(context, to, unpack(from, bits));
    if (data_type_is_float(from))
        return float_to_integer(context, data_type_bits(to), data_type_is_signed_integer(to), from,
                                bits);
    return integer_pack(context, integer_type_range(to), integer_unpack(from, bits));
}
