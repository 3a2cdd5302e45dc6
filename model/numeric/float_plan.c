/* Which functions the host's floating-point unit may compute, and the constants that it needs. */
#include "model/numeric/lanes.h"
#include "model/numeric/unpacked.h"

enum { FP32_FRACTION_BITS = 23, FP32_BIAS = 127, HIF8_LEAST_EXPONENT = -22 };

static uint32_t fp32_infinity(void)
{
    return float_format(TYPE_FP32)->largest_rank + 1;
}

static void tabulate_hif8(uint32_t table[256])
{
    const struct float_format *format = float_format(TYPE_HIF8);
    table[0] = 0;
    table[format->canonical_nan] = float_format(TYPE_FP32)->canonical_nan;
    uint64_t rank = 1;
    for (int exponent = HIF8_LEAST_EXPONENT; rank <= format->largest_rank; exponent++) {
        unsigned fraction_bits = exponent - float_binade(TYPE_HIF8, exponent).unit;
        for (uint32_t fraction = 0; !(fraction >> fraction_bits); fraction++, rank++) {
            uint32_t bits = (uint32_t)(exponent + FP32_BIAS) << FP32_FRACTION_BITS |
                            fraction << (FP32_FRACTION_BITS - fraction_bits);
            if (rank > format->largest_rank)
                bits = fp32_infinity();
            table[float_encode(TYPE_HIF8, false, rank)] = bits;
            table[float_encode(TYPE_HIF8, true, rank)] = bits | float_sign_mask(TYPE_FP32);
        }
    }
}

static void tabulate_e8m0(uint32_t table[256])
{
    for (uint32_t code = 0; code < 256; code++)
        table[code] = code << FP32_FRACTION_BITS;
    table[0] = table[1] / 2;
    table[255] = float_format(TYPE_FP32)->canonical_nan;
}

static struct lane_format describe(enum data_type type)
{
    if (!data_type_is_float(type)) {
        struct integer_range range = integer_type_range(type);
        return (struct lane_format){LANE_INTEGER, .least = (int64_t)range.minimum,
                                    .greatest = (int64_t)range.maximum};
    }
    const struct float_format *format = float_format(type);
    unsigned exponent_bits = format->sign_bit - format->fraction_bits - format->padding_bits;
    return (struct lane_format){type == TYPE_HIF8 || type == TYPE_E8M0 ? LANE_TABLE
                                : exponent_bits == 8                   ? LANE_WIDE_FLOAT
                                                                       : LANE_NARROW_FLOAT,
                                .format = *format, .exponent_bits = exponent_bits};
}

bool float_lanes_plan(struct float_plan *plan, struct lane_tables *tables,
                      const struct element_function *function,
                      const struct numeric_context *numeric)
{
    plan->function = *function;
    plan->rounding = numeric->rounding;
    plan->saturate = numeric->saturate;
    plan->first = describe(function->from);
    plan->second = describe(operand_type(function, 1));
    plan->result = describe(function->to);
    bool nearest = numeric->rounding == ROUND_NEAREST_EVEN && !numeric->saturate;
    if (plan->result.kind == LANE_TABLE || !(nearest || takes_any_mode(function->operation)))
        return false;

    if (function->from == TYPE_HIF8)
        tabulate_hif8(plan->first.table = plan->second.table = tables->first);
    if (function->from == TYPE_E8M0)
        tabulate_e8m0(plan->first.table = plan->second.table = tables->first);
    if (function->operation == OP_SCALE)
        tabulate_e8m0(plan->second.table = tables->second);
    for (int negative = 0; negative < 2 && plan->result.kind != LANE_INTEGER; negative++) {
        struct numeric_context scratch = *numeric;
        plan->result.overflowed[negative] =
            round_and_pack(&scratch, function->to, unpacked_make(negative, 1, 2 * FP32_BIAS));
    }
    return true;
}
