#include "model/numeric/element.h"

#include "isa/bits.h"

static uint64_t extended(enum data_type type, uint64_t value)
{
    unsigned bits = data_type_bits(type);
    return data_type_is_signed_integer(type) ? sign_extended(value, bits)
                                             : zero_extended(value, bits);
}

static bool integer_less(bool is_signed, uint64_t left, uint64_t right)
{
    return is_signed ? (int64_t)left < (int64_t)right : left < right;
}

/* The quotient rounds toward zero, but the remainder takes the sign of the divisor. */
static uint64_t integer_divide(bool is_signed, bool want_remainder, uint64_t left, uint64_t right)
{
    bool left_negative = integer_less(is_signed, left, 0);
    bool right_negative = integer_less(is_signed, right, 0);
    uint64_t quotient = (left_negative ? -left : left) / (right_negative ? -right : right);
    if (left_negative != right_negative)
        quotient = -quotient;
    if (!want_remainder)
        return quotient;
    uint64_t remainder = left - quotient * right;
    return remainder && left_negative != right_negative ? remainder + right : remainder;
}

static uint64_t integer_apply(enum element_operation operation, enum data_type type, uint64_t left,
                              uint64_t right)
{
    bool is_signed = data_type_is_signed_integer(type);
    bool negative = integer_less(is_signed, left, 0);
    unsigned shift = right % data_type_bits(type);
    switch (operation) {
    case OP_ADD:
        return left + right;
    case OP_SUBTRACT:
        return left - right;
    case OP_MULTIPLY:
        return left * right;
    case OP_DIVIDE:
    case OP_REMAINDER:
        return integer_divide(is_signed, operation == OP_REMAINDER, left, right);
    case OP_MAXIMUM:
    case OP_MINIMUM:
        return integer_less(is_signed, left, right) == (operation == OP_MINIMUM) ? left : right;
    case OP_AND:
        return left & right;
    case OP_OR:
        return left | right;
    case OP_XOR:
        return left ^ right;
    case OP_SHIFT_LEFT:
        return left << shift;
    case OP_SHIFT_RIGHT:
        return negative ? ~(~left >> shift) : left >> shift;
    case OP_ABSOLUTE:
        return negative ? -left : left;
    case OP_NOT:
        return ~left;
    case OP_NEGATE:
        return -left;
    default:
        return negative ? 0 : left;
    }
}

static uint64_t float_apply(struct numeric_context *numeric, enum element_operation operation,
                            enum data_type type, uint64_t left, uint64_t right)
{
    static float_binary *const binary[] = {
        [OP_ADD] = float_add,
        [OP_SUBTRACT] = float_subtract,
        [OP_MULTIPLY] = float_multiply,
        [OP_DIVIDE] = float_divide,
        [OP_REMAINDER] = float_remainder,
        [OP_MAXIMUM] = float_maximum,
        [OP_MINIMUM] = float_minimum,
    };
    static float_unary *const unary[] = {
        [OP_EXP] = float_exp,   [OP_LOG] = float_log,     [OP_RECIPROCAL] = float_reciprocal,
        [OP_SQRT] = float_sqrt, [OP_RSQRT] = float_rsqrt,
    };
    switch (operation) {
    case OP_ABSOLUTE:
        return left & ~float_sign_mask(type);
    case OP_NEGATE:
        return left ^ float_sign_mask(type);
    case OP_RELU:
        return float_maximum(numeric, type, left, float_is_nan(type, left) ? left : 0);
    default:
        return operation < OP_ADD ? unary[operation](numeric, type, left)
                                  : binary[operation](numeric, type, left, right);
    }
}

uint64_t element_apply(struct numeric_context *numeric, enum element_operation operation,
                       enum data_type type, uint64_t left, uint64_t right)
{
    if (data_type_is_float(type))
        return float_apply(numeric, operation, type, left, right);
    return zero_extended(
        integer_apply(operation, type, extended(type, left), extended(type, right)),
        data_type_bits(type));
}

static enum float_order element_order(struct numeric_context *numeric, enum data_type type,
                                      uint64_t left, uint64_t right)
{
    if (data_type_is_float(type))
        return float_compare(numeric, type, left, right);
    left = extended(type, left);
    right = extended(type, right);
    if (left == right)
        return ORDER_EQUAL;
    return integer_less(data_type_is_signed_integer(type), left, right) ? ORDER_LESS
                                                                        : ORDER_GREATER;
}

static uint64_t exp_difference(struct numeric_context *numeric, enum data_type to,
                               enum data_type from, uint64_t left, uint64_t right)
{
    left = numeric_convert(numeric, to, from, left);
    right = numeric_convert(numeric, to, from, right);
    return float_exp(numeric, to, float_subtract(numeric, to, left, right));
}

uint64_t element_evaluate(struct numeric_context *numeric, const struct element_function *function,
                          const uint64_t operands[MOST_OPERANDS])
{
    enum data_type to = function->to, from = function->from;
    uint64_t a = operands[0], b = operands[1], c = operands[2];
    switch (function->operation) {
    case OP_COPY:
        return a;
    case OP_SELECT:
        return c ? a : b;
    case OP_CONVERT:
        return numeric_convert(numeric, to, from, a);
    case OP_EXP_DIFFERENCE:
        return exp_difference(numeric, to, from, a, b);
    case OP_COMPARE:
        return (element_order(numeric, from, a, b) & function->parameter) != 0;
    case OP_SCALE:
        return matrix_scale(numeric, to, (struct matrix_factor){from, a, b});
    case OP_QUANTIZE:
        return numeric_quantize(numeric, to, a, b, function->parameter);
    case OP_DEQUANTIZE:
        return numeric_dequantize(numeric, from, a, b, function->parameter);
    case OP_MULTIPLY_ADD:
        return data_type_is_float(to) ? float_fused_multiply_add(numeric, to, a, b, c)
                                      : zero_extended(a * b + c, data_type_bits(to));
    default:
        return element_apply(numeric, function->operation, to, a, b);
    }
}

uint64_t element_one(enum data_type type)
{
    return numeric_convert(&(struct numeric_context){.rounding = ROUND_NEAREST_EVEN}, type, TYPE_U8,
                           1);
}
