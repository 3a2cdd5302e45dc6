/* The floating-point kernels of an x86-64 host with AVX2 and FMA. Any other host has none. */
#include "model/numeric/lanes.h"

#if defined(__x86_64__)

#include <string.h>

#include "model/numeric/host_arithmetic.h"
#include "model/numeric/host_ordinary.h"

/* To nearest, with subnormal values, and no exception traps. */
enum { DEFAULT_MXCSR = 0x1f80 };

/* To gcc, _mm_getcsr is a function of memory alone, and two reads may become one. */
static unsigned read_mxcsr(void)
{
    unsigned mxcsr;
    __asm__ volatile("stmxcsr %0" : "=m"(mxcsr) : : "memory");
    return mxcsr;
}

static unsigned enter(void)
{
    unsigned environment = read_mxcsr();
    _mm_setcsr(DEFAULT_MXCSR);
    return environment;
}

static void leave(unsigned environment)
{
    _mm_setcsr(environment);
}

HOST_INLINE doubles compute(enum element_operation operation, int parameter, doubles a, doubles b,
                            doubles c)
{
    switch (operation) {
    case OP_RELU:
        return maximum_of(a, all(0));
    case OP_EXP:
        return exp_of(a);
    case OP_LOG:
        return log_of(a);
    case OP_RECIPROCAL:
        return quotient_of(all(1), a);
    case OP_SQRT:
        return _mm256_sqrt_pd(a);
    case OP_RSQRT:
        return reciprocal_root_of(a);
    case OP_ADD:
        return sum_of(a, b);
    case OP_SUBTRACT:
    case OP_EXP_DIFFERENCE:
        return sum_of(a, -b);
    case OP_MULTIPLY:
    case OP_SCALE:
        return a * b;
    case OP_DIVIDE:
        return quotient_of(a, b);
    case OP_REMAINDER:
        return remainder_of(a, b);
    case OP_MAXIMUM:
        return maximum_of(a, b);
    case OP_MINIMUM:
        return minimum_of(a, b);
    case OP_QUANTIZE:
        return sum_to_odd(a * b, all(parameter));
    case OP_DEQUANTIZE:
        return (a - all(parameter)) * b;
    case OP_MULTIPLY_ADD:
        return sum_to_odd(a * b, c);
    default:
        return a;
    }
}

HOST_INLINE struct rounded compare(const struct float_plan *plan, const uint32_t *left,
                                   const uint32_t *right)
{
    unsigned orders = plan->function.parameter;
    floats a = (floats)as_fp32(&plan->first, load_words(left));
    floats b = (floats)as_fp32(&plan->second, load_words(right));
    words holds = ((words)(a < b) & (uint32_t) !!(orders & ORDER_LESS)) |
                  ((words)(a == b) & (uint32_t) !!(orders & ORDER_EQUAL)) |
                  ((words)(a > b) & (uint32_t) !!(orders & ORDER_GREATER));
    return (struct rounded){holds, top_bits((words)_mm256_cmp_ps(a, b, _CMP_UNORD_Q))};
}

/* The difference is rounded to the result's type first. */
HOST_INLINE struct rounded exp_of_rounded(const struct float_plan *plan, struct rounded difference,
                                          struct raised *raised)
{
    words bits = {1, 2, 4, 8, 16, 32, 64, 128};
    struct group x =
        values_of(&plan->result, difference.lanes & (words)((bits & difference.deferred) == 0));
    struct rounded result =
        round_to_float(plan, ROUND_NEAREST_EVEN,
                       double_fields((struct group){exp_of(x.low), exp_of(x.high)}), raised);
    result.deferred |= difference.deferred;
    return result;
}

HOST_INLINE struct rounded run_group(const struct float_plan *plan,
                                     enum element_operation operation,
                                     const uint32_t *const in[MOST_OPERANDS], size_t lane,
                                     struct raised *raised)
{
    if (operation == OP_COMPARE)
        return compare(plan, in[0] + lane, in[1] + lane);
    if (operation == OP_CONVERT && plan->first.kind != LANE_INTEGER &&
        plan->result.kind != LANE_INTEGER)
        return round_to_float(plan, plan->rounding,
                              fp32_fields(as_fp32(&plan->first, load_words(in[0] + lane))), raised);
    unsigned count = operand_count(operation);
    int parameter = plan->function.parameter;
    struct group a = values_of(&plan->first, load_words(in[0] + lane));
    struct group b = count > 1 ? values_of(&plan->second, load_words(in[1] + lane)) : a;
    struct group c = count > 2 ? values_of(&plan->first, load_words(in[2] + lane)) : a;
    struct group x = {compute(operation, parameter, a.low, b.low, c.low),
                      compute(operation, parameter, a.high, b.high, c.high)};

    enum rounding rounding = takes_any_mode(operation) ? plan->rounding : ROUND_NEAREST_EVEN;
    if (operation == OP_QUANTIZE || (operation == OP_CONVERT && plan->result.kind == LANE_INTEGER))
        return round_to_integers(plan, rounding, x, raised);
    struct rounded result = round_to_float(plan, rounding, double_fields(x), raised);
    return operation == OP_EXP_DIFFERENCE ? exp_of_rounded(plan, result, raised) : result;
}

/* The plan is a copy, so that the compiler can work its constants out before the loop. */
HOST_INLINE bool run_groups(struct float_plan plan, enum element_operation operation,
                            struct batch *restrict batch, unsigned *restrict flags)
{
    struct raised raised = {{0}, {0}, {0}};
    const uint32_t *in[] = {batch->operands[0], batch->operands[1], batch->operands[2]};
    uint32_t *restrict results = batch->results;
    unsigned deferred = 0;
    for (size_t lane = 0, count = batch->count; lane < count; lane += GROUP_LANES) {
        if (!batch->deferred[lane / GROUP_LANES])
            continue;
        struct rounded result = run_group(&plan, operation, in, lane, &raised);
        memcpy(results + lane, &result.lanes, sizeof result.lanes);
        batch->deferred[lane / GROUP_LANES] = result.deferred;
        deferred |= result.deferred;
    }
    *flags |= (any_set(raised.inexact) ? FLAG_INEXACT : 0) |
              (any_set(raised.underflow) ? FLAG_UNDERFLOW : 0) |
              (any_set(raised.overflow) ? FLAG_OVERFLOW | FLAG_INEXACT : 0);
    return deferred;
}

/* The commonest conversions get a loop with no choice left in it. */
HOST_INLINE bool run_conversion(struct float_plan plan, struct batch *restrict batch,
                                unsigned *restrict flags)
{
    if (plan.rounding != ROUND_NEAREST_EVEN || plan.result.kind == LANE_INTEGER)
        return run_groups(plan, OP_CONVERT, batch, flags);
    switch (plan.first.kind) {
    case LANE_INTEGER: /* NOLINT(bugprone-branch-clone) */
        return run_groups(plan, OP_CONVERT, batch, flags);
    case LANE_WIDE_FLOAT:
        return run_groups(plan, OP_CONVERT, batch, flags);
    case LANE_NARROW_FLOAT:
        return run_groups(plan, OP_CONVERT, batch, flags);
    default:
        return run_groups(plan, OP_CONVERT, batch, flags);
    }
}

/* The groups that are deferred so far. This and the other kernels are never inlined, so that no
 * arithmetic can move past the change of environment. */
static HOST_CODE __attribute__((noinline)) bool map_doubles(const struct float_plan *restrict plan,
                                                            struct batch *restrict batch,
                                                            unsigned *restrict flags)
{
#define LOOP_FOR(operation)                                                                        \
    case operation:                                                                                \
        return run_groups(*plan, operation, batch, flags)
    switch (plan->function.operation) {
        LOOP_FOR(OP_RELU);
        LOOP_FOR(OP_EXP);
        LOOP_FOR(OP_LOG);
        LOOP_FOR(OP_RECIPROCAL);
        LOOP_FOR(OP_SQRT);
        LOOP_FOR(OP_RSQRT);
        LOOP_FOR(OP_ADD);
        LOOP_FOR(OP_SUBTRACT);
        LOOP_FOR(OP_MULTIPLY);
        LOOP_FOR(OP_DIVIDE);
        LOOP_FOR(OP_REMAINDER);
        LOOP_FOR(OP_MAXIMUM);
        LOOP_FOR(OP_MINIMUM);
        LOOP_FOR(OP_EXP_DIFFERENCE);
        LOOP_FOR(OP_COMPARE);
        LOOP_FOR(OP_SCALE);
        LOOP_FOR(OP_QUANTIZE);
        LOOP_FOR(OP_DEQUANTIZE);
        LOOP_FOR(OP_MULTIPLY_ADD);
    default:
        return run_conversion(*plan, batch, flags);
    }
}

HOST_INLINE bool run_ordinary(struct float_plan plan, enum element_operation operation,
                              enum data_type type, struct batch *restrict batch,
                              unsigned *restrict flags)
{
    const uint32_t *a = batch->operands[0], *b = batch->operands[1], *c = batch->operands[2];
    uint32_t *restrict results = batch->results;
    words inexact = {0};
    unsigned deferred = 0;
    for (size_t lane = 0, count = batch->count; lane < count; lane += GROUP_LANES) {
        struct ordinary result =
            operation == OP_QUANTIZE
                ? quantize_ordinary(&plan, load_words(a + lane), load_words(b + lane))
                : compute_ordinary(operation, type, load_words(a + lane), load_words(b + lane),
                                   load_words(c + lane));
        memcpy(results + lane, &result.lanes, sizeof result.lanes);
        inexact |= result.inexact & result.taken;
        deferred |= batch->deferred[lane / GROUP_LANES] = ~top_bits(result.taken);
    }
    *flags |= any_set(inexact) ? FLAG_INEXACT : 0;
    return deferred;
}

HOST_INLINE bool defer_all(struct batch *batch)
{
    memset(batch->deferred, UINT8_MAX, sizeof batch->deferred);
    return true;
}

HOST_INLINE bool run_ordinary_type(const struct float_plan *plan, enum element_operation operation,
                                   struct batch *restrict batch, unsigned *restrict flags)
{
    enum data_type type = plan->function.to;
    if (type == TYPE_FP16)
        return run_ordinary(*plan, operation, TYPE_FP16, batch, flags);
    if (type == TYPE_BF16)
        return run_ordinary(*plan, operation, TYPE_BF16, batch, flags);
    if (type == TYPE_FP32)
        return run_ordinary(*plan, operation, TYPE_FP32, batch, flags);
    return defer_all(batch);
}

static HOST_CODE __attribute__((noinline)) bool
map_ordinary(const struct float_plan *plan, struct batch *restrict batch, unsigned *restrict flags)
{
#define ORDINARY_LOOP_FOR(operation)                                                               \
    case operation:                                                                                \
        return run_ordinary_type(plan, operation, batch, flags)
    switch (plan->function.operation) {
        ORDINARY_LOOP_FOR(OP_RELU);
        ORDINARY_LOOP_FOR(OP_ADD);
        ORDINARY_LOOP_FOR(OP_SUBTRACT);
        ORDINARY_LOOP_FOR(OP_MULTIPLY);
        ORDINARY_LOOP_FOR(OP_MAXIMUM);
        ORDINARY_LOOP_FOR(OP_MINIMUM);
        ORDINARY_LOOP_FOR(OP_MULTIPLY_ADD);
    case OP_QUANTIZE:
        return plan->rounding == ROUND_NEAREST_EVEN
                   ? run_ordinary(*plan, OP_QUANTIZE, TYPE_FP32, batch, flags)
                   : defer_all(batch);
    default:
        return defer_all(batch);
    }
}

static bool map(const struct float_plan *plan, struct batch *batch, unsigned *flags)
{
    return map_ordinary(plan, batch, flags) && map_doubles(plan, batch, flags);
}

/* A term is one fused multiply-add of FP32, so the host's differs only in the NaN that it gives.
 * Returns whether there is one. */
HOST_INLINE bool multiply_strip(uint32_t strip[STRIP_COLUMNS], const uint32_t *left,
                                const uint32_t *right, size_t terms, size_t pitch)
{
    enum { GROUPS = STRIP_COLUMNS / GROUP_LANES };
    floats sums[GROUPS];
    memcpy(sums, strip, sizeof sums);
    for (size_t k = 0; k < terms; k++, right += pitch)
#pragma GCC unroll 4
        for (size_t i = 0; i < GROUPS; i++)
            sums[i] = _mm256_fmadd_ps((floats)all_words(left[k]),
                                      (floats)load_words(right + i * GROUP_LANES), sums[i]);
    words nan = all_words(float_format(TYPE_FP32)->canonical_nan), any_nan = {0};
#pragma GCC unroll 4
    for (size_t i = 0; i < GROUPS; i++) {
        words unordered = (words)_mm256_cmp_ps(sums[i], sums[i], _CMP_UNORD_Q);
        words sum = choose_words(unordered, nan, (words)sums[i]);
        memcpy(strip + i * GROUP_LANES, &sum, sizeof sum);
        any_nan |= unordered;
    }
    return any_set(any_nan);
}

static HOST_CODE __attribute__((noinline)) bool multiply_strips(const struct product *product,
                                                                const uint32_t *left,
                                                                const uint32_t *right, size_t pitch)
{
    bool any_nan = false;
    for (size_t column = 0; column < product->n; column += STRIP_COLUMNS) {
        size_t width = product->n - column < STRIP_COLUMNS ? product->n - column : STRIP_COLUMNS;
        for (size_t row = 0; row < product->m; row++) {
            uint32_t strip[STRIP_COLUMNS] = {0}, *sums = product->sums + row * product->n + column;
            memcpy(strip, sums, width * sizeof *sums);
            any_nan |=
                multiply_strip(strip, left + row * product->k, right + column, product->k, pitch);
            memcpy(sums, strip, width * sizeof *sums);
        }
    }
    return any_nan;
}

/* Valgrind, for one, keeps none. */
static bool host_keeps_flags(void)
{
    __m128 third = _mm_set1_ps(1);
    __asm__ volatile("" : "+x"(third));
    third = third / 3;
    __asm__ volatile("" : "+x"(third));
    return read_mxcsr() & _MM_EXCEPT_INEXACT;
}

/* The host's flags are believed only where they say that the sums were exact or merely inexact. */
static unsigned multiply(const struct product *product, const uint32_t *left, const uint32_t *right,
                         size_t pitch)
{
    bool any_nan = multiply_strips(product, left, right, pitch);
    unsigned raised = read_mxcsr() & _MM_EXCEPT_MASK & ~_MM_EXCEPT_DENORM;
    if (any_nan || raised & ~_MM_EXCEPT_INEXACT || !host_keeps_flags())
        return FLAGS_UNKNOWN;
    return raised ? FLAG_INEXACT : 0;
}

const struct float_unit *host_float_unit(void)
{
    static const struct float_unit avx2 = {enter, leave, map, multiply};
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? &avx2 : NULL;
}

#else

const struct float_unit *host_float_unit(void)
{
    return NULL;
}

#endif
