/* exp and log by their series, carried to more than twice the precision of FP64. */
#include "model/numeric/unpacked.h"

/* Enough terms that the first one left out is below 2^-127 of the sum. */
enum { EXP_TERMS = 25, LOG_TERMS = 25 };

/* From 2^10 on, exp overflows or vanishes in every format. */
enum { EXP_LARGEST_EXPONENT = 10 };

static struct unpacked ln2(void)
{
    return unpacked_make(false, (wide_unsigned)0x58b90bfbe8e7bcd5 << 64 | 0xe4f1d9cc01f97b57, -127);
}

static struct unpacked sum(struct unpacked a, struct unpacked b)
{
    return unpacked_add(a, b, ROUND_NEAREST_EVEN);
}

static struct unpacked plus(struct unpacked x, int addend)
{
    return sum(x, unpacked_from_integer(addend));
}

static struct unpacked times_ln2(int factor)
{
    return unpacked_multiply(unpacked_from_integer(factor), ln2());
}

/* x = k ln 2 + r, and e^x = 2^k (1 + (e^r - 1)). Adding the 1 last keeps a tiny r's precision. */
static struct unpacked exponential(struct unpacked x)
{
    if (unpacked_is_nan(x))
        return x;
    if (x.kind == FLOAT_INFINITE)
        return x.negative ? unpacked_from_integer(0) : x;
    if (x.exponent > EXP_LARGEST_EXPONENT)
        x.exponent = EXP_LARGEST_EXPONENT;
    struct numeric_context nearest = {.rounding = ROUND_NEAREST_EVEN};
    int k = (int)round_to_integer(&nearest, unpacked_divide(x, ln2()));
    struct unpacked r = sum(x, times_ln2(-k));
    struct unpacked series = unpacked_from_integer(1);
    for (int n = EXP_TERMS; n; n--)
        series = plus(unpacked_divide(unpacked_multiply(series, r), unpacked_from_integer(n)), 1);
    series.exponent += k;
    return series;
}

uint64_t float_exp(struct numeric_context *context, enum data_type type, uint64_t a)
{
    return round_and_pack(context, type, exponential(unpack(type, a)));
}

/* x = 2^k m with m within a factor of root 2 of 1, and ln m = 2 atanh((m - 1) / (m + 1)). */
static struct unpacked logarithm(struct numeric_context *context, struct unpacked x)
{
    if (unpacked_is_nan(x))
        return x;
    if (x.kind == FLOAT_ZERO) {
        context->flags |= FLAG_DIVIDE_BY_ZERO;
        return unpacked_special(FLOAT_INFINITE, true);
    }
    if (x.negative)
        return unpacked_invalid();
    if (x.kind == FLOAT_INFINITE)
        return x;
    int k = unpacked_multiply(x, x).exponent - x.exponent;
    x.exponent -= k;
    struct unpacked z = unpacked_divide(plus(x, -1), plus(x, 1));
    struct unpacked square = unpacked_multiply(z, z), series = unpacked_from_integer(0);
    for (int n = LOG_TERMS; n; n--)
        series = sum(unpacked_multiply(series, square),
                     unpacked_divide(unpacked_from_integer(2), unpacked_from_integer(2 * n - 1)));
    return sum(times_ln2(k), unpacked_multiply(series, z));
}

uint64_t float_log(struct numeric_context *context, enum data_type type, uint64_t a)
{
    return round_and_pack(context, type, logarithm(context, unpack(type, a)));
}
