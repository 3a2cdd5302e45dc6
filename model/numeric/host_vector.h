/* The vectors of AVX2, for float_lanes.c alone. A comparison gives all ones or 0 in each lane. */
#ifndef MODEL_NUMERIC_HOST_VECTOR_H
#define MODEL_NUMERIC_HOST_VECTOR_H

#include <immintrin.h>

#include "model/numeric/lanes.h"

#define HOST_CODE __attribute__((target("avx2,fma")))
#define HOST_INLINE static inline __attribute__((always_inline)) HOST_CODE

typedef uint32_t words __attribute__((vector_size(32)));
typedef int32_t signed_words __attribute__((vector_size(32)));
typedef uint64_t double_words __attribute__((vector_size(32)));
typedef __m256 floats;
typedef __m256d doubles;

/* A group of lanes. A NaN stands for any lane that is left to the exact routine. */
struct group {
    doubles low, high;
};

enum { DOUBLE_FRACTION_BITS = 52, DOUBLE_BIAS = 1023 };

/* Added to a double below 2^51, it rounds that to an integer, which the low bits then hold. */
#define INTEGER_SHIFTER 0x1.8p52

/* False for a NaN, but for UNORD. */
#define HOLDS(a, relation, b) ((double_words)_mm256_cmp_pd(a, b, _CMP_##relation))

/* False for a NaN. Valgrind takes NEQ_OQ, which says that at once, for NEQ_UQ. */
HOST_INLINE double_words differ(doubles a, doubles b)
{
    return HOLDS(a, LT_OQ, b) | HOLDS(a, GT_OQ, b);
}

HOST_INLINE doubles all(double value)
{
    return _mm256_set1_pd(value);
}

HOST_INLINE words all_words(uint32_t value)
{
    return (words)_mm256_set1_epi32((int)value);
}

HOST_INLINE words load_words(const uint32_t *lanes)
{
    return (words)_mm256_loadu_si256((const __m256i *)lanes);
}

HOST_INLINE doubles choose(double_words mask, doubles yes, doubles no)
{
    return _mm256_blendv_pd(no, yes, (doubles)mask);
}

/* By the top bit of the mask. */
HOST_INLINE words choose_words(words mask, words yes, words no)
{
    return (words)_mm256_blendv_ps((__m256)no, (__m256)yes, (__m256)mask);
}

HOST_INLINE doubles deferring(double_words mask, doubles x)
{
    return (doubles)((double_words)x | mask);
}

HOST_INLINE words least_of(words a, words b)
{
    return (words)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

HOST_INLINE words at_least_zero(words a)
{
    return (words)_mm256_max_epi32((__m256i)a, _mm256_setzero_si256());
}

HOST_INLINE unsigned top_bits(words mask)
{
    return _mm256_movemask_ps((__m256)mask);
}

HOST_INLINE bool any_set(words bits)
{
    return !_mm256_testz_si256((__m256i)bits, (__m256i)bits);
}

HOST_INLINE struct group widened(floats x)
{
    return (struct group){_mm256_cvtps_pd(_mm256_castps256_ps128(x)),
                          _mm256_cvtps_pd(_mm256_extractf128_ps(x, 1))};
}

/* These two give the lanes in the order 0 1 4 5 2 3 6 7, which `in_order` undoes. */
HOST_INLINE words low_words(struct group x)
{
    return (words)_mm256_shuffle_ps((__m256)x.low, (__m256)x.high, 0x88);
}

HOST_INLINE words high_words(struct group x)
{
    return (words)_mm256_shuffle_ps((__m256)x.low, (__m256)x.high, 0xdd);
}

HOST_INLINE words in_order(words shuffled)
{
    return (words)_mm256_permute4x64_epi64((__m256i)shuffled, 0xd8);
}

#endif
