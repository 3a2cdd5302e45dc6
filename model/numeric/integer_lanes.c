/* Plain loops over 32-bit lanes, which the compiler turns into the vector code of any host. */
#include "model/numeric/lanes.h"

bool integer_lanes_take(const struct element_function *function)
{
    enum element_operation operation = function->operation;
    return operation == OP_COPY || operation == OP_SELECT || operation == OP_ABSOLUTE ||
           operation == OP_NEGATE ||
           !(data_type_is_float(function->from) || data_type_is_float(function->to));
}

/* An element plus its type's bias counts up from 0, and the bias of a signed type is its sign bit:
 * so `lane ^ bias` sorts as the value does, and taking the bias off again extends the sign. */
struct integer_format {
    uint32_t ones, bias;
};

static struct integer_format integer_format(enum data_type type)
{
    uint32_t ones = UINT32_MAX >> (32 - data_type_bits(type));
    return (struct integer_format){ones, data_type_is_signed_integer(type) ? ones / 2 + 1 : 0};
}

static inline uint32_t extended(uint32_t lane, uint32_t bias)
{
    return (lane ^ bias) - bias;
}

static inline uint32_t magnitude(uint32_t lane, uint32_t bias)
{
    return lane & bias ? -extended(lane, bias) : lane;
}

static inline uint32_t quotient(uint32_t a, uint32_t b, uint32_t bias)
{
    uint32_t whole = magnitude(a, bias) / magnitude(b, bias), opposite = -!!((a ^ b) & bias);
    return (whole ^ opposite) - opposite;
}

static inline uint32_t floored_remainder(uint32_t a, uint32_t b, uint32_t bias)
{
    uint32_t rest = extended(a, bias) - quotient(a, b, bias) * extended(b, bias);
    return rest + (b & -((rest != 0) & (((a ^ b) & bias) != 0)));
}

static inline uint32_t clamped(uint32_t value, uint32_t least, uint32_t greatest)
{
    value = value < least ? least : value;
    return value > greatest ? greatest : value;
}

#define EACH_LANE(expression)                                                                      \
    for (size_t i = 0; i < count; i++)                                                             \
        results[i] = (expression)&ones;                                                            \
    return

static void convert(struct integer_format to, struct integer_format from, bool saturate,
                    size_t count, const uint32_t *a, uint32_t *restrict results)
{
    uint32_t ones = to.ones, bias = from.bias;
    if (!saturate) {
        EACH_LANE(extended(a[i], bias));
    }
    uint64_t largest = (uint64_t)to.ones - to.bias + bias;
    uint32_t least = bias > to.bias ? bias - to.bias : 0;
    uint32_t greatest = largest < from.ones ? largest : from.ones;
    EACH_LANE(clamped(a[i] ^ bias, least, greatest) - bias);
}

static void compare(unsigned orders, uint32_t bias, size_t count, const uint32_t *a,
                    const uint32_t *b, uint32_t *restrict results)
{
    uint32_t less = !!(orders & ORDER_LESS), equal = !!(orders & ORDER_EQUAL);
    uint32_t greater = !!(orders & ORDER_GREATER), ones = 1;
    EACH_LANE((less & ((a[i] ^ bias) < (b[i] ^ bias))) | (equal & (a[i] == b[i])) |
              (greater & ((a[i] ^ bias) > (b[i] ^ bias))));
}

static void change_sign(enum element_operation operation, enum data_type type, size_t count,
                        const uint32_t *a, uint32_t *restrict results)
{
    uint32_t sign = float_sign_mask(type);
    uint32_t ones = operation == OP_ABSOLUTE ? ~sign : UINT32_MAX;
    EACH_LANE(a[i] ^ sign);
}

static void compute(enum element_operation operation, struct integer_format format, size_t count,
                    const uint32_t *a, const uint32_t *b, const uint32_t *c,
                    uint32_t *restrict results)
{
    uint32_t ones = format.ones, bias = format.bias, shifts = 31 - __builtin_clz(ones);
    switch (operation) {
    case OP_ABSOLUTE:
        EACH_LANE(magnitude(a[i], bias));
    case OP_NOT:
        EACH_LANE(~a[i]);
    case OP_NEGATE:
        EACH_LANE(-a[i]);
    case OP_RELU:
        EACH_LANE(a[i] & bias ? 0 : a[i]);
    case OP_ADD:
        EACH_LANE(a[i] + b[i]);
    case OP_SUBTRACT:
        EACH_LANE(a[i] - b[i]);
    case OP_MULTIPLY:
        EACH_LANE(a[i] * b[i]);
    case OP_DIVIDE:
        EACH_LANE(quotient(a[i], b[i], bias));
    case OP_REMAINDER:
        EACH_LANE(floored_remainder(a[i], b[i], bias));
    case OP_MAXIMUM:
        EACH_LANE((a[i] ^ bias) < (b[i] ^ bias) ? b[i] : a[i]);
    case OP_MINIMUM:
        EACH_LANE((a[i] ^ bias) < (b[i] ^ bias) ? a[i] : b[i]);
    case OP_AND:
        EACH_LANE(a[i] & b[i]);
    case OP_OR:
        EACH_LANE(a[i] | b[i]);
    case OP_XOR:
        EACH_LANE(a[i] ^ b[i]);
    case OP_SHIFT_LEFT:
        EACH_LANE(a[i] << (b[i] & shifts));
    case OP_SHIFT_RIGHT:
        EACH_LANE(((a[i] ^ bias) >> (b[i] & shifts)) - (bias >> (b[i] & shifts)));
    case OP_MULTIPLY_ADD:
        EACH_LANE(a[i] * b[i] + c[i]);
    case OP_SELECT:
        EACH_LANE(b[i] ^ ((a[i] ^ b[i]) & -(c[i] != 0)));
    default:
        EACH_LANE(a[i]);
    }
}

void integer_lanes(const struct element_function *function, bool saturate, struct batch *batch)
{
    enum element_operation operation = function->operation;
    struct integer_format from = integer_format(function->from);
    const uint32_t *const *in = batch->operands;
    if (operation == OP_CONVERT)
        convert(integer_format(function->to), from, saturate, batch->count, in[0], batch->results);
    else if (operation == OP_COMPARE)
        compare(function->parameter, from.bias, batch->count, in[0], in[1], batch->results);
    else if (data_type_is_float(function->from) &&
             (operation == OP_ABSOLUTE || operation == OP_NEGATE))
        change_sign(operation, function->from, batch->count, in[0], batch->results);
    else
        compute(operation, from, batch->count, in[0], in[1], in[2], batch->results);
}
