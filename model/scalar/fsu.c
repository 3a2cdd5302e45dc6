/* Scalar floating point. Values live in the integer registers, and FP32 in their low halves. */
#include "model/decoded.h"
#include "model/numeric/numeric.h"

static const unsigned range_flags = FLAG_OVERFLOW | FLAG_UNDERFLOW;

static enum rounding active_rounding(uint64_t core_state)
{
    switch (core_state >> CORE_STATE_ROUNDING & 7) {
    case 1:
        return ROUND_DOWN;
    case 2:
        return ROUND_UP;
    case 3:
        return ROUND_TOWARD_ZERO;
    default:
        return ROUND_NEAREST_EVEN;
    }
}

/* One instruction's operands, and the flags that it gathers. */
struct calculation {
    struct numeric_context context;
    enum data_type type;
    uint64_t left, right;
    unsigned open_flags;
};

/* SrcType 0 selects the type `widest`, and 1 the next. */
static struct calculation begin(const struct machine *m, const struct decoded *d,
                                enum data_type widest)
{
    return (struct calculation){.context.rounding = active_rounding(m->core_state),
                                .type = widest + field(d, FIELD_SrcType),
                                .left = source(m, d, FIELD_SrcL),
                                .right = source(m, d, FIELD_SrcR)};
}

static bool finish(struct machine *m, const struct decoded *d, const struct calculation *c,
                   uint64_t result)
{
    raise_float_flags(m, c->context.flags, c->open_flags);
    return write_result(m, d, result);
}

static bool absolute(struct machine *m, const struct decoded *d)
{
    struct calculation c = begin(m, d, TYPE_FP64);
    return write_result(m, d, c.left & (float_sign_mask(c.type) - 1));
}

static bool unary(struct machine *m, const struct decoded *d, float_unary *function)
{
    struct calculation c = begin(m, d, TYPE_FP64);
    return finish(m, d, &c, function(&c.context, c.type, c.left));
}

/* The profile states no accuracy for it, but from 2^10 on it overflows or vanishes. */
static bool exponential(struct machine *m, const struct decoded *d)
{
    struct calculation c = begin(m, d, TYPE_FP64);
    struct float_value argument = float_decode(c.type, c.left);
    if (argument.kind == FLOAT_FINITE) {
        if (argument.exponent + 63 - __builtin_clzll(argument.significand) < 10)
            note_open(m, PTO_OPEN_ACCURACY);
        c.open_flags = range_flags | FLAG_INEXACT;
    }
    return finish(m, d, &c, float_exp(&c.context, c.type, c.left));
}

static bool binary(struct machine *m, const struct decoded *d, float_binary *function)
{
    struct calculation c = begin(m, d, TYPE_FP64);
    return finish(m, d, &c, function(&c.context, c.type, c.left, c.right));
}

static uint64_t negated_if(bool negate, enum data_type type, uint64_t bits)
{
    return negate ? bits ^ float_sign_mask(type) : bits;
}

/* Negating after the rounding turns a directed one round, and gives a zero or a NaN another sign.
 */
static void note_negation(struct machine *m, struct calculation *c, uint64_t result)
{
    enum float_class kind = float_decode(c->type, result).kind;
    bool directed = c->context.rounding == ROUND_DOWN || c->context.rounding == ROUND_UP;
    if (directed && c->context.flags & FLAG_INEXACT)
        c->open_flags |= range_flags;
    else if (kind == FLOAT_FINITE || kind == FLOAT_INFINITE)
        return;
    note_open(m, PTO_OPEN_NEGATION);
}

enum negation { NEGATES_NOTHING, NEGATES_PRODUCT = 1, NEGATES_ADDEND = 2 };

static bool fused(struct machine *m, const struct decoded *d, unsigned negation)
{
    struct calculation c = begin(m, d, TYPE_FP64);
    uint64_t addend = negated_if(negation & NEGATES_ADDEND, c.type, source(m, d, FIELD_SrcA));
    uint64_t result = float_fused_multiply_add(
        &c.context, c.type, negated_if(negation & NEGATES_PRODUCT, c.type, c.left), c.right,
        addend);
    unsigned factors =
        1 << float_decode(c.type, c.left).kind | 1 << float_decode(c.type, c.right).kind;
    if (factors == (1 << FLOAT_ZERO | 1 << FLOAT_INFINITE) &&
        float_decode(c.type, addend).kind == FLOAT_QUIET_NAN)
        c.open_flags = FLAG_INVALID; /* IEEE 754 leaves it to the implementation */
    if (negation & NEGATES_PRODUCT)
        note_negation(m, &c, result);
    return finish(m, d, &c, result);
}

/* For a signaling comparison, a quiet NaN is invalid too. */
enum nan_rule { QUIET, SIGNALING };

static bool compare(struct machine *m, const struct decoded *d, unsigned orders, enum nan_rule rule)
{
    struct calculation c = begin(m, d, TYPE_FP64);
    enum float_order order = float_compare(&c.context, c.type, c.left, c.right);
    if (rule == SIGNALING && order == ORDER_UNORDERED)
        c.context.flags |= FLAG_INVALID;
    return finish(m, d, &c, (order & orders) != 0);
}

/* For a DstType that has a width and no format (erratum 23). */
static bool finish_open(struct machine *m, const struct decoded *d, struct calculation *c,
                        uint64_t result, unsigned width)
{
    c->open_flags = ALL_FLOAT_FLAGS;
    finish(m, d, c, result);
    note_result_open(m, PTO_OPEN_FORMAT, low_bits(width));
    return true;
}

/* DstType is a tile DataType, but for TF32, whose scalar carrier is 19 bits with no padding. */
static bool to_float(struct machine *m, const struct decoded *d, enum data_type widest)
{
    struct calculation c = begin(m, d, widest);
    enum data_type to = field(d, FIELD_DstType);
    unsigned padding = to == TYPE_TF32 ? float_format(to)->padding_bits : 0;
    uint64_t result = numeric_convert(&c.context, to, c.type, c.left) >> padding;
    return to > TYPE_FP32 ? finish_open(m, d, &c, result, data_type_bits(to) - padding)
                          : finish(m, d, &c, result);
}

/* Codes 0 and 8 are U64 and S64, and each code after them halves the width, down to one bit. */
static bool to_integer(struct machine *m, const struct decoded *d, enum rounding rounding)
{
    struct calculation c = begin(m, d, TYPE_FP64);
    unsigned code = field(d, FIELD_DstType), width = code == 7 ? 1 : 64 >> code % 8;
    bool is_signed = code >= 8;
    c.context.rounding = rounding;
    uint64_t result = float_to_integer(&c.context, width, is_signed, c.type, c.left);
    return code == 7 ? finish_open(m, d, &c, result, width)
                     : finish(m, d, &c, is_signed ? sign_extended(result, width) : result);
}

ROUTINE(FABS, absolute(m, d))
ROUTINE(FEXP, exponential(m, d))
ROUTINE(FRECIP, unary(m, d, float_reciprocal))
ROUTINE(FSQRT, unary(m, d, float_sqrt))
ROUTINE(FADD, binary(m, d, float_add))
ROUTINE(FSUB, binary(m, d, float_subtract))
ROUTINE(FMUL, binary(m, d, float_multiply))
ROUTINE(FDIV, binary(m, d, float_divide))
ROUTINE(FMIN, binary(m, d, float_minimum))
ROUTINE(FMAX, binary(m, d, float_maximum))

ROUTINE(FMADD, fused(m, d, NEGATES_NOTHING))
ROUTINE(FMSUB, fused(m, d, NEGATES_ADDEND))
ROUTINE(FNMADD, fused(m, d, NEGATES_PRODUCT | NEGATES_ADDEND))
ROUTINE(FNMSUB, fused(m, d, NEGATES_PRODUCT))

ROUTINE(FEQ, compare(m, d, ORDER_EQUAL, QUIET))
ROUTINE(FEQS, compare(m, d, ORDER_EQUAL, SIGNALING))
ROUTINE(FLT, compare(m, d, ORDER_LESS, QUIET))
ROUTINE(FLTS, compare(m, d, ORDER_LESS, SIGNALING))
ROUTINE(FGE, compare(m, d, ORDER_GREATER | ORDER_EQUAL, QUIET))
ROUTINE(FGES, compare(m, d, ORDER_GREATER | ORDER_EQUAL, SIGNALING))
/* Unlike a tile comparison, these two are false for a NaN (erratum 24). */
ROUTINE(FNE, compare(m, d, ORDER_LESS | ORDER_GREATER, QUIET))
ROUTINE(FNES, compare(m, d, ORDER_LESS | ORDER_GREATER, SIGNALING))

ROUTINE(FCVT, to_float(m, d, TYPE_FP64))
ROUTINE(SCVTF, to_float(m, d, TYPE_S64))
ROUTINE(UCVTF, to_float(m, d, TYPE_U64))
ROUTINE(FCVTA, to_integer(m, d, ROUND_NEAREST_AWAY))
ROUTINE(FCVTM, to_integer(m, d, ROUND_DOWN))
ROUTINE(FCVTN, to_integer(m, d, ROUND_NEAREST_EVEN))
ROUTINE(FCVTP, to_integer(m, d, ROUND_UP))
ROUTINE(FCVTZ, to_integer(m, d, ROUND_TOWARD_ZERO))
