/* What a tile operation does to one element, exactly, on raw bits of any type that it takes. */
#ifndef MODEL_NUMERIC_ELEMENT_H
#define MODEL_NUMERIC_ELEMENT_H

#include "model/numeric/numeric.h"

enum element_operation {
    OP_COPY,
    OP_ABSOLUTE,
    OP_NOT,
    OP_NEGATE,
    OP_RELU,
    OP_EXP,
    OP_LOG,
    OP_RECIPROCAL,
    OP_SQRT,
    OP_RSQRT,
    OP_CONVERT,

    OP_ADD, /* the first with two operands */
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_MAXIMUM,
    OP_MINIMUM,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_EXP_DIFFERENCE, /* widens to the result's type, subtracts, and takes exp */
    OP_COMPARE,        /* 1 if the operands' order is in the parameter, else 0 */
    OP_SCALE,          /* by an E8M0 */
    OP_QUANTIZE,       /* by an FP32; the parameter is the zero point */
    OP_DEQUANTIZE,     /* likewise */

    OP_MULTIPLY_ADD, /* the first with three */
    OP_SELECT        /* the first operand where the third is not 0, else the second */
};

enum { MOST_OPERANDS = 3 };

static inline unsigned operand_count(enum element_operation operation)
{
    return 1 + (operation >= OP_ADD) + (operation >= OP_MULTIPLY_ADD);
}

struct element_function {
    enum element_operation operation;
    enum data_type to, from; /* of the result, and of the first operand */
    int parameter;
};

static inline enum data_type operand_type(const struct element_function *function,
                                          unsigned position)
{
    enum element_operation operation = function->operation;
    if (position == 1 && operation == OP_SCALE)
        return TYPE_E8M0;
    if (position == 1 && (operation == OP_QUANTIZE || operation == OP_DEQUANTIZE))
        return TYPE_FP32;
    return position == 2 && operation == OP_SELECT ? TYPE_U8 : function->from;
}

uint64_t element_evaluate(struct numeric_context *numeric, const struct element_function *function,
                          const uint64_t operands[MOST_OPERANDS]);

/* For one type and at most two operands. */
uint64_t element_apply(struct numeric_context *numeric, enum element_operation operation,
                       enum data_type type, uint64_t left, uint64_t right);

uint64_t element_one(enum data_type type);

#endif
