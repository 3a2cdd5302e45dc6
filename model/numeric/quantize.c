/* Scaling between accumulators, floats and narrow integers: TQUANT, TDEQUANT and B.FPATR. */
#include "model/numeric/unpacked.h"

uint64_t numeric_quantize(struct numeric_context *context, enum data_type to, uint64_t value,
                          uint64_t scale, int zero_point)
{
    struct integer_range range = integer_type_range(to);
    struct unpacked x = unpacked_multiply(unpack(TYPE_FP32, value), unpack(TYPE_FP32, scale));
    if (x.kind >= FLOAT_INFINITE)
        return integer_pack_invalid(context, range, x);
    x = unpacked_add(unpacked_capped(x), unpacked_from_integer(zero_point), context->rounding);
    return integer_pack(context, range, round_to_integer(context, x));
}

uint64_t numeric_dequantize(struct numeric_context *context, enum data_type from, uint64_t value,
                            uint64_t scale, int zero_point)
{
    struct unpacked steps = unpacked_from_integer(integer_unpack(from, value) - zero_point);
    return round_and_pack(context, TYPE_FP32, unpacked_multiply(steps, unpack(TYPE_FP32, scale)));
}

/* FP19 is TF32 without its padding. */
static struct unpacked unpack_fp19(uint32_t bits)
{
    return unpack(TYPE_TF32, bits << float_format(TYPE_TF32)->padding_bits);
}

static wide_signed clamp_and_report(struct numeric_context *context, struct integer_range range,
                                    wide_signed value)
{
    wide_signed clamped = integer_clamp(range, value);
    if (clamped != value)
        context->flags |= FLAG_OVERFLOW | FLAG_INEXACT;
    return clamped;
}

static uint64_t post_process_integer(struct numeric_context *context,
                                     const struct post_process *process, struct unpacked x)
{
    struct integer_range range = integer_type_range(process->to);
    if (x.kind >= FLOAT_INFINITE)
        return integer_pack_invalid(context, range, x);
    wide_signed value = round_to_integer(context, x);
    if (process->offset_bits)
        value = clamp_and_report(context, integer_range(process->offset_bits, true), value) +
                process->offset;
    clamp_and_report(context, range, value);
    return integer_pack(context, range, value);
}

/*
 * Unlike IEEE 754, B.FPATR judges tininess before rounding and overflows to infinity in every mode.
 * Its 8-bit results also overflow before rounding, and lose their sign when they round to zero.
 */
static uint64_t post_process_float(struct numeric_context *context, enum data_type to,
                                   struct unpacked x)
{
    if (x.kind != FLOAT_FINITE)
        return convert_and_pack(context, to, x);
    const struct float_format *format = float_format(to);
    bool narrow = data_type_bits(to) == 8;
    struct unpacked largest = unpack(to, float_encode(to, false, format->largest_rank));
    struct numeric_context own = {.rounding = context->rounding};
    uint64_t packed = round_and_pack(&own, to, x);
    if (own.flags & FLAG_OVERFLOW || (narrow && unpacked_compare_magnitudes(x, largest) > 0)) {
        context->flags |= FLAG_OVERFLOW | FLAG_INEXACT;
        return round_and_pack(context, to, unpacked_special(FLOAT_INFINITE, x.negative));
    }
    if (own.flags)
        context->flags |=
            FLAG_INEXACT | (x.exponent < format->normal_exponent ? FLAG_UNDERFLOW : 0);
    return narrow && float_decode(to, packed).kind == FLOAT_ZERO ? 0 : packed;
}

uint64_t matrix_post_process(struct numeric_context *context, const struct post_process *process,
                             uint64_t value)
{
    struct unpacked x = unpack(process->from, value);
    struct unpacked scale = unpack_fp19(x.negative ? process->negative_scale : process->scale);
    /* A slope of zero gives +0, even for -infinity. */
    x = scale.kind == FLOAT_ZERO && !unpacked_is_nan(x) ? scale : unpacked_multiply(x, scale);
    return data_type_is_float(process->to) ? post_process_float(context, process->to, x)
                                           : post_process_integer(context, process, x);
}
