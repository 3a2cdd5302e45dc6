/* The model's results and flags against MPFR. --whole leaves out no input of the small formats. */
#include "model/numeric/array.h"
#include "model/tile/rule.h"
#include "t/numeric/operands.h"

#include <math.h>
#include <string.h>

struct check {
    bool whole;
    uint64_t seed, comparisons, total, failures;
};

enum { FAILURES_SHOWN = 5 };

static void judge(struct check *check, const char *name, const struct layout *layout,
                  const uint64_t operands[3], struct numeric_context after, uint64_t observed,
                  struct expectation expected)
{
    check->comparisons++;
    if (oracle_accepts(layout, expected, observed) && after.flags == expected.flags)
        return;
    if (check->failures++ < FAILURES_SHOWN)
        printf("# %s(0x%" PRIx64 ", 0x%" PRIx64 ", 0x%" PRIx64 ") as %s, RMode %d, Sat %d: "
               "observed 0x%" PRIx64 " flags 0x%x, expected %a (integer 0x%" PRIx64
               ") flags 0x%x\n",
               name, operands[0], operands[1], operands[2], data_type_name(layout->type),
               after.rounding, after.saturate, observed, after.flags, expected.value, expected.bits,
               expected.flags);
}

/* The same through the fast paths of whole tiles. One element, so that the flags are its own. */
static void judge_array(struct check *check, struct element_function function,
                        const uint64_t operands[3], struct numeric_context mode,
                        struct expectation expected)
{
    union element rooms[1 + MOST_OPERANDS];
    struct array_map map = {function.operation, function.parameter, .rows = 1, .columns = 1,
                            .result = array_repeating(function.to, &rooms[MOST_OPERANDS], 0)};
    for (int i = 0; i < MOST_OPERANDS; i++)
        map.operands[i] = array_repeating(operand_type(&function, i), &rooms[i], operands[i]);
    map.result.across = 1;
    array_map(&mode, &map);
    judge(check, "array", layout_of(function.to), operands, mode, array_get(&map.result, 0, 0),
          expected);
}

static void report(struct check *check, const char *subject, const struct layout *layout)
{
    tap_ok(check->comparisons && !check->failures, "%s %s: %" PRIu64 " comparisons", subject,
           data_type_name(layout->type), check->comparisons);
    check->total += check->comparisons;
    check->comparisons = check->failures = 0;
}

/* How many tuples of operands to try, given the random ones of a quick run. */
struct plan {
    uint64_t systematic, count;
    bool exhaustive;
};

static struct plan plan_for(const struct check *check, const struct layout *layout, int arity,
                            uint64_t quick_count)
{
    int bits = layout->bits * arity;
    if (bits <= (check->whole ? 18 : 8))
        return (struct plan){1U << bits, 1U << bits, true};
    uint64_t edges = arity == 1 || check->whole ? (uint64_t)pow(EDGES, arity) : 0;
    return (struct plan){edges, edges + quick_count * (check->whole ? 100 : 1), false};
}

static void choose(struct check *check, const struct layout *layout, struct plan plan,
                   uint64_t index, int arity, uint64_t operands[3])
{
    bool systematic = index < plan.systematic;
    for (int i = 0; i < arity; i++) {
        if (plan.exhaustive) {
            operands[i] = encoding(layout, index >> i * layout->bits);
        } else if (systematic) {
            operands[i] = edge_operand(layout, index % EDGES);
            index /= EDGES;
        } else {
            uint64_t choice = next_random(&check->seed);
            operands[i] = choice % 4 ? random_operand(layout, &check->seed)
                                     : edge_operand(layout, (choice >> 8) % EDGES);
        }
    }
}

static void check_conversions(struct check *check, const struct layout *from)
{
    struct plan plan = plan_for(check, from, 1, 200);
    for (uint64_t index = 0; index < plan.count; index++) {
        uint64_t operands[3] = {0};
        choose(check, from, plan, index, 1, operands);
        for (const struct layout *to = layouts; to < layouts + LAYOUTS; to++)
            for (int saturate = 0; saturate < 2; saturate++)
                for (enum rounding rounding = ROUND_NEAREST_EVEN; rounding <= ROUND_NEAREST_UP;
                     rounding++) {
                    struct numeric_context mode = {rounding, saturate, 0}, context = mode;
                    uint64_t bits = numeric_convert(&context, to->type, from->type, operands[0]);
                    struct expectation expected = oracle_convert(to, from, operands[0], mode);
                    judge(check, data_type_name(from->type), to, operands, context, bits, expected);
                    judge_array(check,
                                (struct element_function){OP_CONVERT, to->type, from->type, 0},
                                operands, mode, expected);
                }
    }
    report(check, "conversions from", from);
}

/* IEEE 754 keeps the sign of a zero here, and MPFR does not. */
static int reference_rsqrt(mpfr_t result, mpfr_srcptr x, mpfr_rnd_t direction)
{
    return mpfr_zero_p(x) ? mpfr_ui_div(result, 1, x, direction)
                          : mpfr_rec_sqrt(result, x, direction);
}

static int reference_reciprocal(mpfr_t result, mpfr_srcptr x, mpfr_rnd_t direction)
{
    return mpfr_ui_div(result, 1, x, direction);
}

/* Keeps the result inside MPFR's own range, and outside that of every format. */
static int reference_exp(mpfr_t result, mpfr_srcptr x, mpfr_rnd_t direction)
{
    mpfr_set(result, x, direction);
    if (mpfr_regular_p(x) && mpfr_get_exp(x) > 20)
        mpfr_set_exp(result, 20);
    return mpfr_exp(result, result, direction);
}

static int reference_remainder(mpfr_t result, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t direction)
{
    mpfr_fmod(result, a, b, direction);
    if (mpfr_zero_p(result))
        return mpfr_copysign(result, result, b, direction);
    return mpfr_signbit(result) == mpfr_signbit(b) ? 0 : mpfr_add(result, result, b, direction);
}

static const struct rounded_operation {
    const char *name;
    enum element_operation code;
    int arity;
    float_unary *unary;
    int (*unary_reference)(mpfr_t, mpfr_srcptr, mpfr_rnd_t);
    float_binary *binary;
    int (*binary_reference)(mpfr_t, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
} operations[] = {
    {"sqrt", OP_SQRT, 1, float_sqrt, mpfr_sqrt, NULL, NULL},
    {"reciprocal", OP_RECIPROCAL, 1, float_reciprocal, reference_reciprocal, NULL, NULL},
    {"rsqrt", OP_RSQRT, 1, float_rsqrt, reference_rsqrt, NULL, NULL},
    {"exp", OP_EXP, 1, float_exp, reference_exp, NULL, NULL},
    {"log", OP_LOG, 1, float_log, mpfr_log, NULL, NULL},
    {"add", OP_ADD, 2, NULL, NULL, float_add, mpfr_add},
    {"subtract", OP_SUBTRACT, 2, NULL, NULL, float_subtract, mpfr_sub},
    {"multiply", OP_MULTIPLY, 2, NULL, NULL, float_multiply, mpfr_mul},
    {"divide", OP_DIVIDE, 2, NULL, NULL, float_divide, mpfr_div},
    {"remainder", OP_REMAINDER, 2, NULL, NULL, float_remainder, reference_remainder},
    {"minimum", OP_MINIMUM, 2, NULL, NULL, float_minimum, mpfr_min},
    {"maximum", OP_MAXIMUM, 2, NULL, NULL, float_maximum, mpfr_max},
    {"fused multiply-add", OP_MULTIPLY_ADD, 3, NULL, NULL, NULL, NULL},
};

static const struct rounded_operation *const fused =
    &operations[sizeof operations / sizeof *operations - 1];

/* Rounding down differs from the other modes in the sign of an exact cancellation. */
static struct expectation expect_result(const struct rounded_operation *operation,
                                        const struct layout *to, mpfr_t x[3], unsigned flags,
                                        enum rounding rounding)
{
    MPFR_DECL_INIT(result, ORACLE_PRECISION);
    mpfr_rnd_t direction = rounding == ROUND_DOWN ? MPFR_RNDD : MPFR_RNDZ;
    mpfr_clear_divby0();
    oracle_make_odd(result, operation->unary ? operation->unary_reference(result, x[0], direction)
                            : operation->binary
                                ? operation->binary_reference(result, x[0], x[1], direction)
                                : mpfr_fma(result, x[0], x[1], x[2], direction));
    /* Zero times infinity is invalid even where the addend is a quiet NaN. */
    bool propagates = mpfr_nan_p(x[0]) || (operation->arity > 1 && mpfr_nan_p(x[1]));
    if (operation == fused && mpfr_nan_p(x[2]))
        propagates |=
            !(mpfr_zero_p(x[0]) && mpfr_inf_p(x[1])) && !(mpfr_inf_p(x[0]) && mpfr_zero_p(x[1]));
    flags |= (mpfr_nan_p(result) && !propagates ? FLAG_INVALID : 0) |
             (mpfr_divby0_p() ? FLAG_DIVIDE_BY_ZERO : 0);
    struct expectation expected =
        oracle_round(to, result, (struct numeric_context){.rounding = rounding});
    expected.flags |= flags;
    return expected;
}

static unsigned load_all(mpfr_t x[3], const struct layout *layout, int arity,
                         const uint64_t operands[3])
{
    unsigned flags = 0;
    for (int i = 0; i < arity; i++)
        flags |= oracle_load(x[i], layout, operands[i]);
    return flags;
}

static void check_operation(struct check *check, const struct rounded_operation *operation,
                            const struct layout *layout, mpfr_t x[3])
{
    struct plan plan = plan_for(check, layout, operation->arity, operation->unary ? 300 : 1500);
    for (uint64_t index = 0; index < plan.count; index++) {
        uint64_t in[3] = {0};
        choose(check, layout, plan, index, operation->arity, in);
        if (operation == fused && index >= plan.systematic && index % 2) {
            /* An addend that all but cancels the product. */
            struct numeric_context cut = {.rounding = ROUND_TOWARD_ZERO};
            in[2] = float_subtract(&cut, layout->type, 0,
                                   float_multiply(&cut, layout->type, in[0], in[1]));
        }
        unsigned flags = load_all(x, layout, operation->arity, in);
        for (enum rounding rounding = ROUND_NEAREST_EVEN; rounding <= ROUND_NEAREST_UP;
             rounding++) {
            struct numeric_context context = {.rounding = rounding};
            enum data_type type = layout->type;
            uint64_t bits = operation->unary ? operation->unary(&context, type, in[0])
                            : operation->binary
                                ? operation->binary(&context, type, in[0], in[1])
                                : float_fused_multiply_add(&context, type, in[0], in[1], in[2]);
            struct expectation expected = expect_result(operation, layout, x, flags, rounding);
            judge(check, operation->name, layout, in, context, bits, expected);
            if (rounding == ROUND_NEAREST_EVEN)
                judge_array(check, (struct element_function){operation->code, type, type, 0}, in,
                            (struct numeric_context){.rounding = rounding}, expected);
        }
    }
    report(check, operation->name, layout);
}

static void check_comparison(struct check *check, const struct layout *layout, mpfr_t x[3])
{
    struct plan plan = plan_for(check, layout, 2, 3000);
    for (uint64_t index = 0; index < plan.count; index++) {
        uint64_t in[3] = {0};
        choose(check, layout, plan, index, 2, in);
        struct expectation expected = {.flags = load_all(x, layout, 2, in)};
        expected.bits = mpfr_unordered_p(x[0], x[1]) ? ORDER_UNORDERED
                        : mpfr_less_p(x[0], x[1])    ? ORDER_LESS
                        : mpfr_equal_p(x[0], x[1])   ? ORDER_EQUAL
                                                     : ORDER_GREATER;
        struct numeric_context context = {.rounding = ROUND_NEAREST_EVEN};
        uint64_t order = float_compare(&context, layout->type, in[0], in[1]);
        judge(check, "compare", layout_of(TYPE_U8), in, context, order, expected);
    }
    report(check, "compare", layout);
}

static int reference_relu(mpfr_t result, mpfr_srcptr x, mpfr_rnd_t direction)
{
    return mpfr_nan_p(x) || !mpfr_signbit(x) ? mpfr_set(result, x, direction)
                                             : mpfr_set_ui(result, 0, direction);
}

/* What tile operations do to elements with no rounding. The binary ones are for integers. */
static const struct exact_operation {
    const char *name;
    enum element_operation code;
    int (*unary)(mpfr_t, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_t, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
} exact_operations[] = {
    {"TABS", OP_ABSOLUTE, mpfr_abs, NULL},    {"TNEG", OP_NEGATE, mpfr_neg, NULL},
    {"TRELU", OP_RELU, reference_relu, NULL}, {"TADD", OP_ADD, NULL, mpfr_add},
    {"TSUB", OP_SUBTRACT, NULL, mpfr_sub},    {"TMUL", OP_MULTIPLY, NULL, mpfr_mul},
    {"TDIV", OP_DIVIDE, NULL, mpfr_div},      {"TREM", OP_REMAINDER, NULL, reference_remainder},
    {"TMIN", OP_MINIMUM, NULL, mpfr_min},     {"TMAX", OP_MAXIMUM, NULL, mpfr_max},
};

static void check_exact(struct check *check, const struct exact_operation *operation,
                        const struct layout *layout, mpfr_t x[3])
{
    int arity = operation->unary ? 1 : 2;
    struct plan plan = plan_for(check, layout, arity, 1000);
    for (uint64_t index = 0; index < plan.count; index++) {
        uint64_t in[3] = {0};
        choose(check, layout, plan, index, arity, in);
        unsigned flags = load_all(x, layout, arity, in);
        /* A zero divisor traps, and TABS and TNEG keep a NaN's payload, which MPFR lacks. */
        bool divides = operation->code == OP_DIVIDE || operation->code == OP_REMAINDER;
        if ((divides && !in[1]) || (mpfr_nan_p(x[0]) && operation->code != OP_RELU))
            continue;
        if (operation->unary)
            operation->unary(x[2], x[0], MPFR_RNDZ);
        else
            operation->binary(x[2], x[0], x[1], MPFR_RNDZ);
        struct numeric_context context = {.rounding = ROUND_NEAREST_EVEN};
        struct expectation expected = data_type_is_float(layout->type)
                                          ? oracle_round(layout, x[2], context)
                                          : oracle_wrap(layout, x[2]);
        expected.flags |= flags;
        uint64_t bits = element_apply(&context, operation->code, layout->type, in[0], in[1]);
        judge(check, operation->name, layout, in, context, bits, expected);
        judge_array(check,
                    (struct element_function){operation->code, layout->type, layout->type, 0}, in,
                    (struct numeric_context){.rounding = ROUND_NEAREST_EVEN}, expected);
    }
    report(check, operation->name, layout);
}

static struct matrix_factor random_factor(struct check *check, const struct layout *layout,
                                          mpfr_t x, unsigned *flags)
{
    uint64_t choice = next_random(&check->seed);
    struct matrix_factor factor = {layout->type, random_operand(layout, &check->seed),
                                   choice & 1 ? UNIT_SCALE : choice >> 8};
    *flags |= oracle_load(x, layout, factor.bits);
    mpfr_mul_d(x, x, oracle_value(layout_of(TYPE_E8M0), factor.scale), MPFR_RNDN);
    return factor;
}

static void check_matrix_terms(struct check *check, const struct layout *layout, mpfr_t x[3])
{
    const struct layout *fp32 = layout_of(TYPE_FP32);
    for (int index = 0; index < (check->whole ? 100000 : 1000); index++) {
        uint64_t sum = random_operand(fp32, &check->seed);
        unsigned flags = oracle_load(x[2], fp32, sum);
        struct matrix_factor left = random_factor(check, layout, x[0], &flags);
        struct matrix_factor right =
            random_factor(check, &layouts[index % FLOAT_LAYOUTS], x[1], &flags);
        for (enum rounding rounding = ROUND_NEAREST_EVEN; rounding <= ROUND_NEAREST_UP;
             rounding++) {
            struct numeric_context context = {.rounding = rounding};
            uint64_t bits = matrix_accumulate(&context, sum, left, right);
            judge(check, "matrix term", fp32, (uint64_t[]){left.bits, right.bits, sum}, context,
                  bits, expect_result(fused, fp32, x, flags, rounding));
        }
    }
    report(check, "matrix terms of", layout);
}

static uint64_t random_finite(struct check *check)
{
    const struct layout *fp32 = layout_of(TYPE_FP32);
    uint64_t bits;
    do
        bits = random_operand(fp32, &check->seed);
    while (!isfinite(oracle_value(fp32, bits)));
    return bits;
}

/* Every element with every zero point, when whole. A scale is positive and finite. */
static void check_quantization(struct check *check, const struct layout *layout)
{
    const struct layout *fp32 = layout_of(TYPE_FP32);
    int least = layout->type == TYPE_S8 ? INT8_MIN : 0;
    for (int index = 0; index < 1 << 20; index += check->whole ? 1 : 259) {
        uint64_t element = index & 0xff, value = random_finite(check);
        uint64_t scale = random_finite(check) & INT32_MAX;
        int zero = least + (index >> 8 & 0xff);
        for (enum rounding rounding = ROUND_NEAREST_EVEN; scale && rounding <= ROUND_NEAREST_UP;
             rounding++) {
            struct numeric_context mode = {.rounding = rounding}, context = mode;
            uint64_t bits = numeric_dequantize(&context, layout->type, element, scale, zero);
            judge(check, "dequantize", fp32, (uint64_t[]){element, scale, zero}, context, bits,
                  oracle_dequantize(layout, element, scale, zero, mode));
            for (int saturate = 0; saturate < 2; saturate++) {
                context = mode = (struct numeric_context){rounding, saturate, 0};
                bits = numeric_quantize(&context, layout->type, value, scale, zero);
                judge(check, "quantize", layout, (uint64_t[]){value, scale, zero}, context, bits,
                      oracle_quantize(layout, value, scale, zero, mode));
            }
        }
    }
    report(check, "quantization to and from", layout);
}

int main(int argc, char **argv)
{
    struct check check = {.whole = argc == 2 && !strcmp(argv[1], "--whole"), .seed = 1};
    if (argc > 1 && !check.whole) {
        fprintf(stderr, "usage: %s [--whole]\n", argv[0]);
        return 2;
    }
    mpfr_t x[3];
    mpfr_inits2(ORACLE_PRECISION, x[0], x[1], x[2], NULL);
    for (const struct layout *layout = layouts; layout < layouts + LAYOUTS; layout++) {
        check_conversions(&check, layout);
        for (size_t i = 0; i < sizeof exact_operations / sizeof *exact_operations; i++)
            if (type_in(exact_operations[i].unary ? ARITHMETIC : INTEGERS, layout->type))
                check_exact(&check, &exact_operations[i], layout, x);
        if (!data_type_is_float(layout->type) || layout->type == TYPE_E8M0)
            continue;
        for (const struct rounded_operation *operation = operations; operation <= fused;
             operation++)
            check_operation(&check, operation, layout, x);
        check_comparison(&check, layout, x);
        check_matrix_terms(&check, layout, x);
    }
    check_quantization(&check, layout_of(TYPE_S8));
    check_quantization(&check, layout_of(TYPE_U8));
    mpfr_clears(x[0], x[1], x[2], NULL);
    mpfr_free_cache();
    printf("# %" PRIu64 " comparisons\n", check.total);
    return tap_done();
}
