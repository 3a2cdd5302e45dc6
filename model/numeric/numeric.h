/*
 * Arithmetic by the hardware numeric profile; docs/numerics.md says what we chose where it is
 * silent. Values are raw bits, and a packed type is one lane. Bits above an operand's width are
 * ignored, and results are zero-extended, signed integers too.
 */
#ifndef MODEL_NUMERIC_NUMERIC_H
#define MODEL_NUMERIC_NUMERIC_H

#include "isa/float_format.h"

/* The values are the codes of B.DATR's RMode. The caller resolves code 0. */
enum rounding {
    ROUND_NEAREST_EVEN = 1,
    ROUND_TOWARD_ZERO,
    ROUND_DOWN,
    ROUND_UP,
    ROUND_NEAREST_AWAY,
    ROUND_ODD,
    ROUND_NEAREST_UP
};

/* In the order of CORE_STATE[36:32]. */
enum numeric_flag {
    FLAG_INVALID = 1,
    FLAG_DIVIDE_BY_ZERO = 2,
    FLAG_OVERFLOW = 4,
    FLAG_UNDERFLOW = 8,
    FLAG_INEXACT = 16,
    ALL_FLAGS = 31
};

/* Every operation ORs what it raises into flags. */
struct numeric_context {
    enum rounding rounding;
    bool saturate;
    unsigned flags;
};

/* Between any two of the 25 types. From integer to integer wraps or clamps, and raises nothing. */
uint64_t numeric_convert(struct numeric_context *context, enum data_type to, enum data_type from,
                         uint64_t bits);

/* For the scalar unit, whose integers are as narrow as one bit. */
uint64_t float_to_integer(struct numeric_context *context, unsigned width, bool is_signed,
                          enum data_type from, uint64_t bits);

/* Arithmetic is for every floating type but E8M0. Each operation rounds once. */
typedef uint64_t float_unary(struct numeric_context *context, enum data_type type, uint64_t a);
typedef uint64_t float_binary(struct numeric_context *context, enum data_type type, uint64_t a,
                              uint64_t b);

float_unary float_sqrt, float_reciprocal, float_rsqrt, float_exp, float_log;
float_binary float_add, float_subtract, float_multiply, float_divide;

/* a - floor(a / b) * b, so the result has the sign of b. */
float_binary float_remainder;

/* A number wins over a NaN, and -0 is below +0. */
float_binary float_minimum, float_maximum;

/* a * b + c. */
uint64_t float_fused_multiply_add(struct numeric_context *context, enum data_type type, uint64_t a,
                                  uint64_t b, uint64_t c);

/* One bit each, so that a comparison is the set of orders that make it true. */
enum float_order { ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4, ORDER_UNORDERED = 8 };

/* Only a signaling NaN is invalid. */
enum float_order float_compare(struct numeric_context *context, enum data_type type, uint64_t a,
                               uint64_t b);

static inline bool float_is_nan(enum data_type type, uint64_t bits)
{
    return float_decode(type, bits).kind >= FLOAT_QUIET_NAN;
}

/* XOR negates and AND NOT takes the magnitude. Not for HiF8 or E8M0. */
static inline uint64_t float_sign_mask(enum data_type type)
{
    return UINT64_C(1) << float_format(type)->sign_bit;
}

/* The E8M0 scale of an operand that has none. */
enum { UNIT_SCALE = 0x7f };

struct matrix_factor {
    enum data_type type;
    uint64_t bits;
    uint8_t scale;
};

/* The factor times its scale, rounded to a floating type. */
uint64_t matrix_scale(struct numeric_context *context, enum data_type to,
                      struct matrix_factor factor);

/* One term of a dot product: sum + left * right in FP32, with the scales applied exactly. */
uint64_t matrix_accumulate(struct numeric_context *context, uint64_t sum, struct matrix_factor left,
                           struct matrix_factor right);

/* TQUANT: an FP32 value times an FP32 scale, plus the zero point, rounded once to S8 or U8. */
uint64_t numeric_quantize(struct numeric_context *context, enum data_type to, uint64_t value,
                          uint64_t scale, int zero_point);

/* TDEQUANT: an S8 or U8 value less the zero point, times an FP32 scale, rounded once to FP32. */
uint64_t numeric_dequantize(struct numeric_context *context, enum data_type from, uint64_t value,
                            uint64_t scale, int zero_point);

enum { FP19_ONE = 0x1fc00 };

/* What B.FPATR does to one accumulator, in any mode but the shifts and a plain copy. */
struct post_process {
    enum data_type from, to;
    uint32_t scale;          /* FP19; FP19_ONE if the mode has none */
    uint32_t negative_scale; /* FP19, for a negative source: scale, 0 or the activation's slope */
    unsigned offset_bits;    /* the width of the intermediate: 5, 9, 17, or 0 for none */
    int offset;
};

/* Bit for bit as the ASL has it. The context holds the mode's effective rounding. */
uint64_t matrix_post_process(struct numeric_context *context, const struct post_process *process,
                             uint64_t value);

#endif
