/* From lanes to doubles, which is exact, and back, which is the one rounding. Flags come from the
 * bits that are lost, never from the host. */
#ifndef MODEL_NUMERIC_HOST_FORMAT_H
#define MODEL_NUMERIC_HOST_FORMAT_H

#include "model/numeric/host_vector.h"

/* What a batch has raised so far: some bit is set if some lane did. */
struct raised {
    words inexact, underflow, overflow;
};

struct rounded {
    words lanes;
    unsigned deferred;
};

/* A lane less its type's least value, made signed, is what the host can convert. */
HOST_INLINE struct group integer_values(const struct lane_format *type, words lanes)
{
    __m256i biased = (__m256i)(lanes ^ ((uint32_t)-type->least ^ UINT32_C(1) << 31));
    doubles offset = all((double)type->least + 0x1p31);
    return (struct group){_mm256_cvtepi32_pd(_mm256_castsi256_si128(biased)) + offset,
                          _mm256_cvtepi32_pd(_mm256_extracti128_si256(biased, 1)) + offset};
}

/* The value of a magnitude whose narrow fields are lined up with those of FP32. Read as normal, a
 * subnormal one has gained half a leading one; twice that less the least normal value is right. */
HOST_INLINE floats rebiased(words fields, int normal_exponent)
{
    floats as_normal = (floats)(fields + ((uint32_t)(126 + normal_exponent) << 23));
    floats least = (floats)all_words((uint32_t)(127 + normal_exponent) << 23);
    return _mm256_min_ps(as_normal, _mm256_fmsub_ps(as_normal, _mm256_set1_ps(2), least));
}

HOST_INLINE words as_fp32(const struct lane_format *type, words lanes)
{
    const struct float_format *format = &type->format;
    if (type->kind == LANE_TABLE)
        return (words)_mm256_i32gather_epi32((const int *)type->table, (__m256i)lanes, 4);
    words top = lanes << all_words(31 - format->sign_bit);
    if (type->kind == LANE_WIDE_FLOAT)
        return top & UINT32_MAX << format->padding_bits;
    words fields = (top & INT32_MAX) >> all_words(8 - type->exponent_bits);
    words special = (words)((signed_words)fields >
                            (int32_t)(format->largest_rank << (23 - format->fraction_bits)));
    return (words)rebiased(fields, format->normal_exponent) | (top & ~(uint32_t)INT32_MAX) |
           (special & 0x7f800000);
}

HOST_INLINE struct group values_of(const struct lane_format *type, words lanes)
{
    if (type->kind == LANE_INTEGER)
        return integer_values(type, lanes);
    return widened((floats)as_fp32(type, lanes));
}

/* What to add to a significand before the bits of `lost` are cut off. */
HOST_INLINE words increment(enum rounding rounding, words lost, words odd, words negative)
{
    switch (rounding) {
    case ROUND_NEAREST_EVEN:
        return (lost >> 1) + odd;
    case ROUND_NEAREST_AWAY:
        return (lost >> 1) + 1;
    case ROUND_NEAREST_UP:
        return (lost >> 1) + 1 + negative;
    case ROUND_DOWN:
        return lost & negative;
    case ROUND_UP:
        return lost & ~negative;
    case ROUND_ODD:
        return lost & (odd - 1);
    default:
        return all_words(0);
    }
}

enum { LEADING = 29 }; /* the place of a significand's leading one */

/* significand * 2^(exponent - LEADING). The significand's lowest bit is sticky. */
struct fields {
    words negative, special; /* masks: the second of an infinity or a NaN */
    words exponent, significand;
};

/* The double need not be the exact result, but must lie on the same side as it does of every
 * number of 25 bits, and equal one only if it does. No double here is subnormal. */
HOST_INLINE struct fields double_fields(struct group x)
{
    words high = in_order(high_words(x)), low = in_order(low_words(x)), one = all_words(1);
    words field = high << 1 >> 21;
    return (struct fields){
        (words)((signed_words)high >> 31), (words)(field == 0x7ff), field - DOUBLE_BIAS,
        high << 12 >> (32 - LEADING) | low >> (52 - LEADING) |
            least_of(low << (LEADING - 20), one) | least_of(field, one) << LEADING};
}

/* A subnormal value is below the normal range of every format, and so needs no leading one. */
HOST_INLINE struct fields fp32_fields(words x)
{
    words field = x << 1 >> 24, fraction = x << 9 >> (32 - LEADING);
    return (struct fields){
        (words)((signed_words)x >> 31), (words)(field == 0xff), field - 127,
        fraction + choose_words((words)(field == 0), fraction, all_words(1 << LEADING))};
}

HOST_INLINE struct rounded round_to_float(const struct float_plan *plan, enum rounding rounding,
                                          struct fields x, struct raised *raised)
{
    const struct float_format *format = &plan->result.format;
    words negative = x.negative, significand = x.significand, one = all_words(1);
    words exponent = x.exponent - (uint32_t)format->normal_exponent;
    words above = at_least_zero(exponent);
    words shift = least_of(above - exponent + (LEADING - format->fraction_bits), all_words(31));
    words lost = (one << shift) - 1, rest = significand & lost;
    words rank =
        (least_of(above, all_words(255)) << all_words(format->fraction_bits)) +
        ((significand + increment(rounding, lost, significand >> shift & 1, negative)) >> shift);
    words sign = negative & UINT32_C(1) << format->sign_bit;
    words lanes = sign | rank << all_words(format->padding_bits);

    words fits = (words)(least_of(rank, all_words(format->largest_rank)) == rank);
    words tiny = exponent & (words)(rest != 0); /* in the top bit */
    unsigned deferred = 0;
    if (__builtin_expect(top_bits(~fits | tiny), 0)) {
        words special = x.special, overflow = ~fits & ~special;
        words infinite = special & (words)(significand == 1 << LEADING) &
                         -(uint32_t)(format->has_infinity && !plan->saturate);
        /* Whether a value that rounds to the least normal one was tiny takes another rounding. */
        words borderline = tiny & (words)(rank == 1U << format->fraction_bits);
        deferred = top_bits((special & ~infinite) | borderline);
        raised->underflow |= (tiny & ~borderline) >> 31;
        raised->overflow |= overflow;
        rest &= ~special;
        words overflowed = choose_words(negative, all_words(plan->result.overflowed[1]),
                                        all_words(plan->result.overflowed[0]));
        words infinity = sign | (uint32_t)(format->largest_rank + 1) << format->padding_bits;
        lanes = choose_words(fits, lanes, choose_words(special, infinity, overflowed));
    }
    raised->inexact |= rest;
    return (struct rounded){lanes, deferred};
}

HOST_INLINE doubles whole(enum rounding rounding, doubles x)
{
    doubles below = _mm256_floor_pd(x), middle = below + 0.5;
    switch (rounding) {
    case ROUND_NEAREST_EVEN:
        return _mm256_round_pd(x, _MM_FROUND_TO_NEAREST_INT);
    case ROUND_TOWARD_ZERO:
        return _mm256_round_pd(x, _MM_FROUND_TO_ZERO);
    case ROUND_DOWN:
        return below;
    case ROUND_UP:
        return _mm256_ceil_pd(x);
    case ROUND_NEAREST_UP:
        return choose(HOLDS(x, GE_OQ, middle), below + 1, below);
    case ROUND_NEAREST_AWAY:
        return choose(HOLDS(x, GT_OQ, middle) | (HOLDS(x, EQ_OQ, middle) & HOLDS(x, GT_OQ, all(0))),
                      below + 1, below);
    default:
        return choose(HOLDS(x, EQ_OQ, below), x, 2 * _mm256_floor_pd(0.5 * x) + 1);
    }
}

/* Out of range, a conversion overflows or is invalid, and TQUANT clamps or wraps with no flag. The
 * integer comes back in the low bits of each double. */
HOST_INLINE doubles round_half_group(const struct float_plan *plan, enum rounding rounding,
                                     doubles x, struct raised *raised, unsigned *deferred)
{
    doubles rounded = whole(rounding, x);
    doubles clamped = _mm256_min_pd(_mm256_max_pd(rounded, all((double)plan->result.least)),
                                    all((double)plan->result.greatest));
    double_words settled = HOLDS(clamped, EQ_OQ, rounded);
    if (plan->function.operation == OP_QUANTIZE) {
        settled = HOLDS((doubles)((double_words)x << 1 >> 1), LT_OQ, all(0x1p50));
        clamped = plan->saturate ? clamped : rounded;
    } else if (plan->saturate) {
        raised->overflow |= (words)differ(clamped, rounded);
        settled = ~HOLDS(x, UNORD_Q, x);
    }
    raised->inexact |= (words)(differ(rounded, x) & settled);
    *deferred = *deferred << 4 | (_mm256_movemask_pd((doubles)settled) ^ 15);
    return clamped + INTEGER_SHIFTER;
}

HOST_INLINE struct rounded round_to_integers(const struct float_plan *plan, enum rounding rounding,
                                             struct group x, struct raised *raised)
{
    unsigned deferred = 0;
    x.high = round_half_group(plan, rounding, x.high, raised, &deferred);
    x.low = round_half_group(plan, rounding, x.low, raised, &deferred);
    uint32_t ones = plan->result.greatest - plan->result.least;
    return (struct rounded){in_order(low_words(x)) & ones, deferred};
}

#endif
