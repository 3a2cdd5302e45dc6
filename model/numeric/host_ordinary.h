/*
 * The commonest operations on FP32, FP16 and BF16, in floats, which is twice as many lanes as in
 * doubles. They take only ordinary lanes, whose result is an exact zero or well inside the normal
 * range, and so can only be inexact.
 *
 * A float has at least 2p + 2 bits for the p of FP16 and BF16. So their products are exact in it,
 * and a sum that is rounded to it first still rounds as it should.
 */
#ifndef MODEL_NUMERIC_HOST_ORDINARY_H
#define MODEL_NUMERIC_HOST_ORDINARY_H

#include "model/numeric/host_format.h"

/* From here up, the error of a product is itself a float. */
#define LEAST_ORDINARY 0x1p-100F

struct ordinary {
    words lanes;
    words inexact; /* some bit is set if it is */
    words taken;   /* all ones where the two above hold */
};

HOST_INLINE floats all_floats(float value)
{
    return _mm256_set1_ps(value);
}

HOST_INLINE floats magnitudes(floats x)
{
    return (floats)((words)x & INT32_MAX);
}

/* An infinity or a NaN of FP16 comes out as a number of 2^16 or more. */
HOST_INLINE floats ordinary_values(enum data_type type, words lanes, words *taken)
{
    if (type != TYPE_FP16)
        return (floats)(type == TYPE_BF16 ? lanes << 16 : lanes);
    floats magnitude = rebiased((lanes & 0x7fff) << 13, -14);
    *taken &= (words)(magnitude < 0x1p16F);
    return (floats)((words)magnitude | lanes >> 15 << 31);
}

HOST_INLINE struct ordinary round_ordinary(enum data_type type, floats x, words exact_zero,
                                           struct ordinary so_far)
{
    floats magnitude = magnitudes(x);
    float least = type == TYPE_FP16 ? 0x1p-14F : LEAST_ORDINARY;
    float greatest = type == TYPE_FP16 ? 65504 : 0x1p127F;
    so_far.taken &= ((words)(magnitude >= least) & (words)(magnitude <= greatest)) | exact_zero;
    so_far.lanes = (words)x;
    if (type == TYPE_FP32)
        return so_far;
    unsigned cut = type == TYPE_FP16 ? 13 : 16, lost = (1U << cut) - 1;
    words bits =
        type == TYPE_FP16 ? at_least_zero((words)magnitude - ((127 - 15) << 23)) : (words)x;
    so_far.inexact |= bits & lost;
    so_far.lanes = (bits + lost / 2 + (bits >> cut & 1)) >> cut;
    if (type == TYPE_FP16)
        so_far.lanes |= (words)x >> 31 << 15;
    return so_far;
}

/* In the order of sign and magnitude, where -0 is below +0. */
HOST_INLINE struct ordinary ordinary_extreme(enum data_type type, bool greater, words a, words b)
{
    unsigned spare = type == TYPE_FP32 ? 0 : 16;
    int32_t infinity = type == TYPE_FP16 ? 0x7c000000 : 0x7f800000;
    signed_words left = (signed_words)(a << spare), right = (signed_words)(b << spare);
    signed_words nan = ((left & INT32_MAX) > infinity) | ((right & INT32_MAX) > infinity);
    words first = (words)((left > right) ^ (left & right));
    return (struct ordinary){greater ? choose_words(first, a, b) : choose_words(first, b, a),
                             .taken = (words)~nan};
}

/* If the sum is not p + c, it is off by a unit of one of them, which a double of that one shows. */
HOST_INLINE doubles misses(doubles sum, doubles p, doubles c)
{
    return (doubles)(HOLDS(sum - c, NEQ_UQ, p) | HOLDS(sum - p, NEQ_UQ, c));
}

HOST_INLINE struct ordinary fused_fp32(floats a, floats b, floats c, struct ordinary so_far)
{
    floats sum = _mm256_fmadd_ps(a, b, c);
    struct group left = widened(a), right = widened(b), addend = widened(c), total = widened(sum);
    so_far.inexact = in_order(
        low_words((struct group){misses(total.low, left.low * right.low, addend.low),
                                 misses(total.high, left.high * right.high, addend.high)}));
    return round_ordinary(TYPE_FP32, sum, (words)(sum == 0) & ~so_far.inexact, so_far);
}

/* A sum that rounds to neither an integer nor a half lay between the same two of those. */
HOST_INLINE struct ordinary quantize_ordinary(const struct float_plan *plan, words value,
                                              words scale)
{
    floats sum =
        _mm256_fmadd_ps((floats)value, (floats)scale, all_floats((float)plan->function.parameter));
    floats halves = _mm256_round_ps(sum + sum, _MM_FROUND_TO_NEAREST_INT);
    words taken = (words)_mm256_cmp_ps(halves, sum + sum, _CMP_NEQ_OQ);
    if (plan->saturate)
        sum = _mm256_min_ps(_mm256_max_ps(sum, all_floats((float)plan->result.least)),
                            all_floats((float)plan->result.greatest));
    uint32_t ones = plan->result.greatest - plan->result.least;
    return (struct ordinary){(words)_mm256_cvtps_epi32(sum) & ones, taken, taken};
}

HOST_INLINE struct ordinary compute_ordinary(enum element_operation operation, enum data_type type,
                                             words first, words second, words third)
{
    if (operation == OP_MAXIMUM || operation == OP_MINIMUM)
        return ordinary_extreme(type, operation == OP_MAXIMUM, first, second);
    if (operation == OP_RELU)
        return ordinary_extreme(type, true, first, all_words(0));
    struct ordinary result = {.taken = all_words(UINT32_MAX)};
    floats a = ordinary_values(type, first, &result.taken);
    floats b = ordinary_values(type, second, &result.taken);
    if (operation == OP_ADD || operation == OP_SUBTRACT) {
        b = operation == OP_SUBTRACT ? -b : b;
        floats sum = a + b;
        result.inexact = (words)(sum - a != b) | (words)(sum - b != a);
        return round_ordinary(type, sum, (words)(sum == 0), result);
    }
    floats product = a * b;
    words exact_zero = (words)(product == 0) & ((words)(a == 0) | (words)(b == 0));
    if (operation == OP_MULTIPLY) {
        if (type == TYPE_FP32)
            result.inexact = (words)(_mm256_fmsub_ps(a, b, product) != 0);
        return round_ordinary(type, product, exact_zero, result);
    }
    floats c = ordinary_values(type, third, &result.taken);
    if (type == TYPE_FP32)
        return fused_fp32(a, b, c, result);
    /* A sum with the exact product, rounded to odd as in sum_to_odd. */
    floats sum = product + c, c_part = sum - product;
    floats error = (product - (sum - c_part)) + (c - c_part);
    words inexact = (words)(error != 0) >> 31, bits = (words)sum;
    result.taken &= ((words)(magnitudes(product) >= LEAST_ORDINARY) | exact_zero) &
                    (words)(magnitudes(c) <= 0x1p126F);
    floats odd = (floats)((bits - (((words)error ^ bits) >> 31 & inexact)) | inexact);
    return round_ordinary(type, odd, (words)(sum == 0), result);
}

#endif
