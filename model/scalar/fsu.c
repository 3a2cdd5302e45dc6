/* Scalar floating point. Values live in the integer registers, and FP32 in their low halves. */
#include "model/bits.h"
#include "model/numeric/numeric.h"
#include "model/scalar/scalar.h"

enum shape { ABSOLUTE, UNARY, BINARY, FUSED, COMPARE, TO_FLOAT, TO_INTEGER };

static const struct rule {
    enum shape shape;
    enum data_type widest;  /* the source type that SrcType 0 selects; 1 selects the next */
    enum rounding rounding; /* if the form fixes one */
    unsigned orders;        /* that make a comparison true */
    float_unary *unary;
    float_binary *binary;
    bool signaling; /* a quiet NaN is invalid too */
    bool negates_product, negates_addend;
} rules[FORM_COUNT] = {
    [FORM_FABS] = {.shape = ABSOLUTE},
    [FORM_FEXP] = {UNARY, .unary = float_exp},
    [FORM_FRECIP] = {UNARY, .unary = float_reciprocal},
    [FORM_FSQRT] = {UNARY, .unary = float_sqrt},
    [FORM_FADD] = {BINARY, .binary = float_add},
    [FORM_FSUB] = {BINARY, .binary = float_subtract},
    [FORM_FMUL] = {BINARY, .binary = float_multiply},
    [FORM_FDIV] = {BINARY, .binary = float_divide},
    [FORM_FMIN] = {BINARY, .binary = float_minimum},
    [FORM_FMAX] = {BINARY, .binary = float_maximum},
    [FORM_FMADD] = {.shape = FUSED},
    [FORM_FMSUB] = {FUSED, .negates_addend = true},
    [FORM_FNMADD] = {FUSED, .negates_product = true, .negates_addend = true},
    [FORM_FNMSUB] = {FUSED, .negates_product = true},
    [FORM_FEQ] = {COMPARE, .orders = ORDER_EQUAL},
    [FORM_FEQS] = {COMPARE, .orders = ORDER_EQUAL, .signaling = true},
    /* Unlike a tile comparison, these two are false for a NaN. */
    [FORM_FNE] = {COMPARE, .orders = ORDER_LESS | ORDER_GREATER},
    [FORM_FNES] = {COMPARE, .orders = ORDER_LESS | ORDER_GREATER, .signaling = true},
    [FORM_FLT] = {COMPARE, .orders = ORDER_LESS},
    [FORM_FLTS] = {COMPARE, .orders = ORDER_LESS, .signaling = true},
    [FORM_FGE] = {COMPARE, .orders = ORDER_GREATER | ORDER_EQUAL},
    [FORM_FGES] = {COMPARE, .orders = ORDER_GREATER | ORDER_EQUAL, .signaling = true},
    [FORM_FCVT] = {.shape = TO_FLOAT},
    [FORM_SCVTF] = {TO_FLOAT, .widest = TYPE_S64},
    [FORM_UCVTF] = {TO_FLOAT, .widest = TYPE_U64},
    [FORM_FCVTA] = {TO_INTEGER, .rounding = ROUND_NEAREST_AWAY},
    [FORM_FCVTM] = {TO_INTEGER, .rounding = ROUND_DOWN},
    [FORM_FCVTN] = {TO_INTEGER, .rounding = ROUND_NEAREST_EVEN},
    [FORM_FCVTP] = {TO_INTEGER, .rounding = ROUND_UP},
    [FORM_FCVTZ] = {TO_INTEGER, .rounding = ROUND_TOWARD_ZERO},
};

static enum rounding active_rounding(uint64_t core_state)
{
    switch (core_state >> 37 & 7) {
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

/* DstType is a tile DataType, but for TF32, whose scalar carrier is 19 bits with no padding. */
static uint64_t to_float(struct numeric_context *context, enum data_type to, enum data_type from,
                         uint64_t bits)
{
    uint64_t result = numeric_convert(context, to, from, bits);
    return to == TYPE_TF32 ? result >> float_format(to)->padding_bits : result;
}

/* Codes 0 and 8 are U64 and S64, and each code after them halves the width, down to one bit. */
static uint64_t to_integer(struct numeric_context *context, unsigned code, enum data_type from,
                           uint64_t bits)
{
    bool is_signed = code >= 8;
    unsigned width = code == 7 ? 1 : 64 >> code % 8;
    uint64_t result = float_to_integer(context, width, is_signed, from, bits);
    return is_signed ? sign_extended(result, width) : result;
}

static uint64_t negated_if(bool negate, enum data_type type, uint64_t bits)
{
    return negate ? bits ^ float_sign_mask(type) : bits;
}

static uint64_t compute(const struct machine *m, const struct decoded *d, const struct rule *rule,
                        struct numeric_context *context)
{
    enum data_type type = rule->widest + field(d, FIELD_SrcType);
    uint64_t left = source(m, d, FIELD_SrcL), right = source(m, d, FIELD_SrcR);
    switch (rule->shape) {
    case ABSOLUTE:
        return left & (float_sign_mask(type) - 1);
    case UNARY:
        return rule->unary(context, type, left);
    case BINARY:
        return rule->binary(context, type, left, right);
    case FUSED:
        return float_fused_multiply_add(
            context, type, negated_if(rule->negates_product, type, left), right,
            negated_if(rule->negates_addend, type, source(m, d, FIELD_SrcA)));
    case TO_FLOAT:
        return to_float(context, field(d, FIELD_DstType), type, left);
    case TO_INTEGER:
        return to_integer(context, field(d, FIELD_DstType), type, left);
    default: {
        enum float_order order = float_compare(context, type, left, right);
        if (rule->signaling && order == ORDER_UNORDERED)
            context->flags |= FLAG_INVALID;
        return (order & rule->orders) != 0;
    }
    }
}

bool execute_fsu(struct machine *m, const struct decoded *d)
{
    const struct rule *rule = &rules[d->form->id];
    struct numeric_context context = {.rounding = rule->rounding ? rule->rounding
                                                                 : active_rounding(m->core_state)};
    write_result(m, d, compute(m, d, rule, &context));
    record_float_flags(m, context.flags);
    return true;
}
