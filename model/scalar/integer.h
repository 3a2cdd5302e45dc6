/* The integer operations that the ALU, the comparisons and the atomics share. */
#ifndef MODEL_SCALAR_INTEGER_H
#define MODEL_SCALAR_INTEGER_H

#include "model/machine.h"

enum integer_operation {
    ADD,
    SUB,
    AND,
    OR,
    XOR,
    REPLACE,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    SHIFT_RIGHT_SIGNED,
    MIN,
    MINU,
    MAX,
    MAXU,
    MUL,
    DIV,
    DIVU,
    REM,
    REMU,
    EQ,
    NE,
    LT,
    GE,
    LTU,
    GEU
};

/* The values are the SrcRType codes of comparisons and addresses. */
enum modifier { UNMODIFIED, SIGNED_WORD, UNSIGNED_WORD, INVERTED };

/* Division by zero gives 0. The one quotient that overflows wraps. */
ALWAYS_INLINE uint64_t signed_quotient(int64_t left, int64_t right)
{
    if (right == -1)
        return -(uint64_t)left;
    return right ? left / right : 0;
}

ALWAYS_INLINE uint64_t unsigned_quotient(uint64_t left, uint64_t right)
{
    return right ? left / right : 0;
}

ALWAYS_INLINE uint64_t compare(enum integer_operation operation, uint64_t left, uint64_t right)
{
    switch (operation) {
    case EQ:
        return left == right;
    case NE:
        return left != right;
    case LT:
        return (int64_t)left < (int64_t)right;
    case GE:
        return (int64_t)left >= (int64_t)right;
    case LTU:
        return left < right;
    default:
        return left >= right;
    }
}

/* The operands have been sign-extended, which keeps their unsigned order too. */
ALWAYS_INLINE uint64_t evaluate(enum integer_operation operation, unsigned width, uint64_t left,
                                uint64_t right)
{
    switch (operation) {
    case ADD:
        return left + right;
    case SUB:
        return left - right;
    case AND:
        return left & right;
    case OR:
        return left | right;
    case XOR:
        return left ^ right;
    case REPLACE:
        return right;
    case SHIFT_LEFT:
        return left << right % width;
    case SHIFT_RIGHT:
        return zero_extended(left, width) >> right % width;
    case SHIFT_RIGHT_SIGNED:
        return (int64_t)left >> right % width;
    case MIN:
        return compare(LT, left, right) ? left : right;
    case MINU:
        return compare(LTU, left, right) ? left : right;
    case MAX:
        return compare(LT, left, right) ? right : left;
    case MAXU:
        return compare(LTU, left, right) ? right : left;
    case MUL:
        return left * right;
    case DIV:
        return signed_quotient(left, right);
    case DIVU:
        return unsigned_quotient(zero_extended(left, width), zero_extended(right, width));
    case REM:
        return left - right * signed_quotient(left, right);
    case REMU:
        return left -
               right * unsigned_quotient(zero_extended(left, width), zero_extended(right, width));
    default:
        return compare(operation, left, right);
    }
}

/* Works on the low `width` bits, and sign-extends the result. A comparison gives 0 or 1. */
ALWAYS_INLINE uint64_t operate(enum integer_operation operation, unsigned width, uint64_t left,
                               uint64_t right)
{
    uint64_t result =
        evaluate(operation, width, sign_extended(left, width), sign_extended(right, width));
    return sign_extended(result, width);
}

/* INVERTED complements the operand of a logical operation, and negates any other. */
ALWAYS_INLINE uint64_t modified(uint64_t value, enum modifier modifier, bool logical)
{
    if (!RARELY(modifier != UNMODIFIED))
        return value;
    switch (modifier) {
    case SIGNED_WORD:
        return sign_extended(value, 32);
    case UNSIGNED_WORD:
        return zero_extended(value, 32);
    default:
        return logical ? ~value : -value;
    }
}

static inline bool is_logical(enum integer_operation operation)
{
    return operation == AND || operation == OR || operation == XOR;
}

#endif
