/* The integer operations that the ALU, the comparisons and the atomics share. */
#ifndef REFERENCE_SCALAR_INTEGER_H
#define REFERENCE_SCALAR_INTEGER_H

#include <stdbool.h>
#include <stdint.h>

enum operation {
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

/* Works on the low `width` bits, and sign-extends the result. A comparison gives 0 or 1. */
uint64_t operate(enum operation operation, unsigned width, uint64_t left, uint64_t right);

/* INVERTED complements the operand of a logical operation, and negates any other. */
uint64_t modified(uint64_t value, enum modifier modifier, bool logical);

static inline bool is_logical(enum operation operation)
{
    return operation == AND || operation == OR || operation == XOR;
}

#endif
