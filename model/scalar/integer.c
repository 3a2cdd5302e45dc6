#include "model/scalar/integer.h"

#include "model/bits.h"

/* Division by zero gives 0. The one quotient that overflows wraps. */
static uint64_t signed_quotient(int64_t left, int64_t right)
{
    if (right == -1)
        return -(uint64_t)left;
    return right ? left / right : 0;
}

static uint64_t unsigned_quotient(uint64_t left, uint64_t right)
{
    return right ? left / right : 0;
}

static uint64_t compare(enum operation operation, uint64_t left, uint64_t right)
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
static uint64_t evaluate(enum operation operation, unsigned width, uint64_t left, uint64_t right)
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
        return low_bits(left, width) >> right % width;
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
        return unsigned_quotient(low_bits(left, width), low_bits(right, width));
    case REM:
        return left - right * signed_quotient(left, right);
    case REMU:
        return left - right * unsigned_quotient(low_bits(left, width), low_bits(right, width));
    default:
        return compare(operation, left, right);
    }
}

uint64_t operate(enum operation operation, unsigned width, uint64_t left, uint64_t right)
{
    uint64_t result =
        evaluate(operation, width, sign_extended(left, width), sign_extended(right, width));
    return sign_extended(result, width);
}

uint64_t modified(uint64_t value, enum modifier modifier, bool logical)
{
    switch (modifier) {
    case SIGNED_WORD:
        return sign_extended(value, 32);
    case UNSIGNED_WORD:
        return low_bits(value, 32);
    case INVERTED:
        return logical ? ~value : -value;
    default:
        return value;
    }
}
