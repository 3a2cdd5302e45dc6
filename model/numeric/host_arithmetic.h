/*
 * Operations on doubles that hold values of FP32 or narrower: 24 bits at most, and so far inside
 * the range of a double that nothing here overflows or underflows. Each gives a double that rounds
 * to nearest as the exact result does, flags included, or else a NaN. An infinite result is exact.
 *
 * - A product has 48 bits, and is exact.
 * - A quotient or root that is no number of 25 bits differs from every one by 2^-51 of itself or
 *   more, so rounding to a double neither reaches nor crosses one.
 */
#ifndef MODEL_NUMERIC_HOST_ARITHMETIC_H
#define MODEL_NUMERIC_HOST_ARITHMETIC_H

#include "model/numeric/host_vector.h"

#define LN2 0x1.62e42fefa39efp-1

/* A sum is inexact only if one operand is below 2^-28 of the other. The larger is then the nearest
 * value, and a sticky bit need only tell that it is not the sum. */
HOST_INLINE doubles sum_of(doubles a, doubles b)
{
    doubles sum = a + b;
    double_words inexact = differ(sum - a, b) | differ(sum - b, a);
    return (doubles)((double_words)sum | inexact >> 63);
}

/* For any two doubles. Knuth's two-sum gives the error, and so the odd neighbour. */
HOST_INLINE doubles sum_to_odd(doubles a, doubles b)
{
    doubles sum = a + b, b_part = sum - a, error = (a - (sum - b_part)) + (b - b_part);
    double_words inexact = differ(error, all(0)) >> 63, bits = (double_words)sum;
    return (doubles)((bits - (((double_words)error ^ bits) >> 63 & inexact)) | inexact);
}

HOST_INLINE doubles quotient_of(doubles a, doubles b)
{
    return deferring(HOLDS(b, EQ_OQ, all(0)), a / b);
}

/* Below 2^24 the rounded quotient has the floor of the true one, and its product is exact. */
HOST_INLINE doubles remainder_of(doubles a, doubles b)
{
    doubles times = _mm256_floor_pd(a / b), rest = sum_to_odd(a, -(times * b));
    double_words sign = (double_words)b >> 63 << 63;
    return deferring(HOLDS(times * times, GE_OQ, all(0x1p48)),
                     (doubles)((double_words)rest << 1 >> 1 | sign));
}

/* Equal operands differ at most in the sign of a zero. */
HOST_INLINE doubles maximum_of(doubles a, doubles b)
{
    return (doubles)(((double_words)_mm256_max_pd(a, b) & (double_words)_mm256_max_pd(b, a)) |
                     HOLDS(a, UNORD_Q, b));
}

HOST_INLINE doubles minimum_of(doubles a, doubles b)
{
    return (doubles)((double_words)_mm256_min_pd(a, b) | (double_words)_mm256_min_pd(b, a) |
                     HOLDS(a, UNORD_Q, b));
}

/* The functions below are within 2^-45 of the truth, or 256 units of a double's last place. That
 * settles the rounding unless a number of 25 bits lies as near (Ziv's test). */
HOST_INLINE double_words too_close(doubles approximation)
{
    enum { MARGIN = 1024, BELOW_25_BITS = (1 << 28) - 1 };
    return (double_words)((((double_words)approximation + MARGIN) & BELOW_25_BITS & -2 * MARGIN) ==
                          0);
}

/* Only a power of two has an exact result. */
HOST_INLINE doubles reciprocal_root_of(doubles x)
{
    doubles result = quotient_of(all(1), _mm256_sqrt_pd(x));
    return deferring(too_close(result) & (double_words)((double_words)x << 12 != 0), result);
}

/* x = k ln 2 + r, and the terms of e^r that are left out come to less than 2^-51. From 200 on every
 * format has overflowed or vanished. */
HOST_INLINE doubles exp_of(doubles x)
{
    static const double inverse_factorials[] = {
        1,         1,          1. / 2,      1. / 6,       1. / 24,       1. / 120,      1. / 720,
        1. / 5040, 1. / 40320, 1. / 362880, 1. / 3628800, 1. / 39916800, 1. / 479001600};
    doubles bounded = _mm256_min_pd(all(200), _mm256_max_pd(all(-200), x));
    doubles shifted = _mm256_fmadd_pd(bounded, all(1 / LN2), all(INTEGER_SHIFTER));
    doubles r = _mm256_fnmadd_pd(shifted - INTEGER_SHIFTER, all(LN2), bounded);
    doubles series = all(inverse_factorials[12]);
#pragma GCC unroll 12
    for (int n = 11; n >= 0; n--)
        series = _mm256_fmadd_pd(series, r, all(inverse_factorials[n]));
    doubles result =
        series * (doubles)(((double_words)shifted + DOUBLE_BIAS) << DOUBLE_FRACTION_BITS);
    result = deferring(
        (too_close(result) & differ(x, all(0))) | HOLDS(x, EQ_OQ, all(__builtin_inf())), result);
    return (doubles)((double_words)result & ~HOLDS(x, EQ_OQ, all(-__builtin_inf())));
}

/* x = 2^k m with m within a factor of root 2 of 1, and ln m = 2 atanh((m - 1) / (m + 1)). The terms
 * that are left out come to less than 2^-49. */
HOST_INLINE doubles log_of(doubles x)
{
    double_words field = (double_words)(x * 0x1.6a09e667f3bcdp0) >> DOUBLE_FRACTION_BITS;
    doubles m = (doubles)((double_words)x - ((field - DOUBLE_BIAS) << DOUBLE_FRACTION_BITS));
    doubles k = (doubles)(field | (double_words)all(0x1p52)) - (0x1p52 + DOUBLE_BIAS);
    doubles z = (m - 1) / (m + 1), square = z * z, series = all(2. / 17);
#pragma GCC unroll 8
    for (int n = 15; n > 0; n -= 2)
        series = _mm256_fmadd_pd(series, square, all(2. / n));
    doubles result = _mm256_fmadd_pd(k, all(LN2), series * z);
    double_words ordinary = HOLDS(x, GT_OQ, all(0)) & HOLDS(x, LT_OQ, all(__builtin_inf()));
    return deferring((too_close(result) & differ(x, all(1))) | ~ordinary, result);
}

#endif
