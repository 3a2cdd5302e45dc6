/* The scalar instructions, a file to a family. */
#ifndef REFERENCE_SCALAR_SCALAR_H
#define REFERENCE_SCALAR_SCALAR_H

#include "model/decoded.h"
#include "model/scalar/integer.h"

/* Checks placement, reserved fields and queue sources, and then calls the form's family. */
executor execute_scalar;

executor execute_agu, execute_alu, execute_amo, execute_bru, execute_fsu, execute_sys;

/* The SETC forms, but for the two that set a target. */
bool sets_condition(const struct form *form);

/* SrcL. A compressed form without one reads T#1. */
static inline uint64_t left_operand(const struct machine *m, const struct decoded *d)
{
    return has_field(d, FIELD_SrcL) ? source(m, d, FIELD_SrcL) : read_register(m, SOURCE_T1);
}

#endif
